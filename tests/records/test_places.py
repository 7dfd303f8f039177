"""What only a whole column of places can show, and the place that is assumed."""

import pandas as pd
import pytest

import onomast
from onomast import OnomastError


def shares(assume=None, **columns):
    scored = onomast.impute(pd.DataFrame(columns), "geography", assume=assume)
    return scored["p_white"].round(12).tolist()


@pytest.mark.parametrize(
    ("typed", "tracts"),
    [
        (["301", "3.01"], ["030100", "000301"]),
        ([301.0, 3.01], ["030100", "000301"]),
        (["301", "7", "9"], ["030100", "000700", "000900"]),
        ([301, 700, 30100], ["000301", "000700", "030100"]),
    ],
)
def test_short_tracts_are_read_as_their_column_writes_them(typed, tracts):
    assert shares(tract=typed, county="36047") == shares(tract=[f"36047{t}" for t in tracts])


def test_a_state_s_own_county_numbers_are_not_fips_codes(take):
    records = pd.DataFrame({"county": range(1, 9), "state": "OH"})
    taken = take(records)
    assert (taken.roles, "not FIPS" in taken.notes[0]) == ({"state": "state"}, True)
    with pytest.raises(OnomastError, match="not FIPS"):
        take(records, county="county")
    assert "county" in take(records.assign(county=range(1, 17, 2))).roles


def test_one_county_s_own_number_is_known_by_its_zips(take):
    greensboro = pd.DataFrame({"zip": ["27401", "27403", "27405", None], "state": "NC"})
    assert "county" not in take(greensboro.assign(county=41)).roles
    assert "county" in take(greensboro.assign(county=81)).roles


def test_tracts_of_2010_are_told(take):
    # Autauga's 205 and 208 were split in 2020.
    tracts = ["01001020100", "01001020200", "01001020500", "01001020802"]
    assert "50% of the tracts" in take(pd.DataFrame({"tract": tracts})).notes[0]
    assert take(pd.DataFrame({"tract": tracts[:2]})).notes == []


def test_foreign_postcodes_are_counted(take):
    records = pd.DataFrame({"zip": ["28001", "19104"], "country": ["Spain", "USA"]})
    assert take(records).notes[0].startswith("1 records have a foreign")


def test_an_assumed_place_serves_only_the_records_that_have_none():
    given = shares("county=12011", zip=["19104", None, "99999", None], state=[None] * 3 + ["GA"])
    assert given == shares(zip=["19104"]) + shares(county=["12011"]) * 2 + shares(state=["GA"])
    assert shares({"county": "Broward", "state": "FL"}, zip=[None]) == given[1:2]


def test_an_assumed_place_completes_short_codes():
    assert shares("state=NC", county=["Orange", "1"]) == shares(county=["37135", "37001"])
    assert shares("county=36047", tract=["3.01"]) == shares(tract=["36047000301"])


@pytest.mark.parametrize("assume", ["county=Orange", "county=12999", "town=Troy", "12011"])
def test_a_place_that_is_not_known_is_not_assumed(assume):
    with pytest.raises(OnomastError, match="--assume"):
        shares(assume, zip=["19104"])


def test_ids_that_match_a_few_counties_by_chance_are_no_counties(take):
    assert "county" not in take(pd.DataFrame({"county": range(39170, 39270), "state": "OH"})).roles
    assert "county" in take(pd.DataFrame({"county": range(39001, 39176, 2), "state": "OH"})).roles
