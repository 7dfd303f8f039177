"""What `full` knows beyond the textbook tables, against hand arithmetic and the first edition."""

import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.packs.store import save_pack
from onomast.reference.store import Pack, load_pack

NONE = np.nan
COLUMNS = ["name", "a", "b", "full_a", "full_b", "female_percent"]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    """The country is half a and half b, and each list has 100 people of each."""
    last = [
        ("Ash", 30, 10, NONE, NONE, NONE),
        ("Elm", 20, 20, 10, 40, NONE),
        ("Yew", 0, 0, 8, 2, NONE),
        ("Kit", 5, 45, NONE, NONE, NONE),
        ("ALL OTHER NAMES", 45, 25, NONE, NONE, NONE),
    ]
    first = [
        ("Ann", 10, 10, NONE, NONE, 100),
        ("Bob", 10, 10, NONE, NONE, 0),
        ("Kit", 40, 10, NONE, NONE, NONE),
        ("ALL OTHER NAMES", 40, 70, NONE, NONE, NONE),
    ]
    places = [
        ("town", "Hill", "shire", "South", 25, 25),
        ("town", "Dale", "shire", "North", 25, 25),
        ("shire", "South", "", "", 50, 50),
        ("shire", "North", "", "", 50, 50),
    ]
    manifest = {
        "format": 1,
        "name": "test",
        "groups": [{"name": g, "slug": g} for g in "ab"],
        "levels": [{"name": "town"}, {"name": "shire"}],
        "smoothing": {"names": 1e-9, "spouses": 0.2, "middle_surnames": 0.25},
        "shared_surnames": {"odds": {"a": 2}, "level": "shire", "codes": ["South"]},
    }
    tables = {
        "last_names": pd.DataFrame(last, columns=COLUMNS),
        "first_names": pd.DataFrame(first, columns=COLUMNS),
        "places": pd.DataFrame(
            places, columns=["level", "code", "parent_level", "parent_code", *"ab"]
        ),
    }
    save_pack(Pack(manifest, tables), folder := tmp_path_factory.mktemp("pack"))
    return folder


def odds(pack, method="full", **record):
    row = onomast.impute(pd.DataFrame([record]), method, pack=pack).iloc[0]
    return row["p_a"] / row["p_b"], row["name_match"]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        # Ash's ratios are 1.5 and 0.5. A fifth of women, and so a tenth of anyone, have 1 instead.
        ({"first_name": "Bob", "last_name": "Ash"}, 1.5 / 0.5),
        ({"first_name": "Ann", "last_name": "Ash"}, 1.4 / 0.6),
        ({"last_name": "Ash"}, 1.45 / 0.55),
        ({"first_name": "Bob", "last_name": "Elm"}, 10 / 40),
        ({"first_name": "Bob", "last_name": "Yew"}, 8 / 2),
        ({"middle_name": "Kit"}, (0.75 * 40 + 0.25 * 5) / (0.75 * 10 + 0.25 * 45)),
        ({"middle_name": "Ash"}, 30 / 10),
        ({"middle_name": "Oak"}, 40 / 70),
        ({"first_name": "Bob", "last_name": "Ash", "place": "Hill"}, 3 * 2),
        ({"first_name": "Bob", "last_name": "Ash", "place": "South"}, 3 * 2),
        ({"first_name": "Bob", "last_name": "Ash", "place": "Dale"}, 3),
        ({"first_name": "Bob", "last_name": None, "place": "Hill"}, 1),
    ],
)
def test_full(pack, record, expected):
    assert odds(pack, **record)[0] == pytest.approx(expected)


def test_textbook_methods_see_none_of_it(pack):
    assert odds(pack, "bisg", last_name="Elm", place="Hill") == (pytest.approx(1), "last")
    assert odds(pack, "bisg", last_name="Yew") == (pytest.approx(45 / 25), "last_unlisted")


def test_a_pack_keeps_its_optional_columns(pack):
    names = load_pack(pack).tables["last_names"].set_index("name")
    assert names["full_a"].dropna().to_dict() == {"Elm": 10, "Yew": 8}


def test_us_census_knows_no_name_that_the_census_lacks():
    names = load_pack("us").tables["last_names"]
    rare = names.loc[names.loc[:, "white":"other"].sum(axis=1) == 0, ["name"]].sample(
        50, random_state=0
    )
    records = rare.rename(columns={"name": "last_name"})
    assert (onomast.impute(records)["name_match"] == "last").all()
    assert (onomast.impute(records, pack="us_census")["name_match"] != "last").all()
