"""What must hold of any records."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import onomast
from onomast.core.roles import NAME_ROLES, PLACE_ROLES
from onomast.core.settings import SQL_METHODS
from onomast.records.columns import Profile, find_roles
from onomast.reference.manifest import read_manifest

WORDS = [
    "Jr",
    "Dr.",
    "de",
    "la",
    "&",
    "and",
    ",",
    "-",
    "'",
    "O",
    "LLC",
    "aka",
    "Ann",
    "LEE",
    "37",
    ".",
]
TRACT = "42101017601"
KNOWN_PLACES = {"block": f"{TRACT}1000", "block_group": f"{TRACT}1", "tract": TRACT}
KNOWN_PLACES |= {"county": "42101", "zip": "19133", "state": "PA"}
CELLS = st.one_of(
    st.text(st.characters(codec="utf-8"), max_size=30),
    st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join),
    st.text("0123456789.- ", max_size=16),
)
FIRST = ["José", "Ann", "Keisha", "Wei", "Zyqua", "Mary Beth", "J"]
LAST = ["Muñoz", "O'Neil", "Tran", "Ruiz-Soto", "De La Cruz", "Quillfeather", "Washington"]


def p(frame, method="full"):
    return onomast.impute(frame, method).filter(regex="^p_")


@pytest.fixture(scope="module")
def records():
    rng = np.random.default_rng(1)
    choices = {
        "first_name": FIRST,
        "middle_name": [*FIRST, ""],
        "last_name": LAST,
        "zip": ["02139", "60619", ""],
    }
    return pd.DataFrame({role: rng.choice(values, 300) for role, values in choices.items()})


@pytest.mark.parametrize("method", SQL_METHODS)
def test_order_and_batch_change_nothing(records, method):
    some = records.sample(40, random_state=2)
    pd.testing.assert_frame_equal(
        p(some, method), p(records, method).loc[some.index], check_exact=True
    )


def test_a_table_scored_in_slices_gets_the_same_answers(records, monkeypatch):
    whole = p(records)
    monkeypatch.setattr("onomast.engine.NAMES_AT_ONCE", 8)
    pd.testing.assert_frame_equal(p(records), whole, check_exact=True)


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        str.lower,
        lambda name: unicodedata.normalize("NFD", name),
        lambda name: f" {name}\t",
        lambda name: name.replace("-", " – ").replace("'", "’"),
    ],
)
def test_equivalent_spellings_agree(records, respell):
    pd.testing.assert_frame_equal(p(records.map(respell)), p(records), check_exact=True)


def test_a_full_name_agrees_with_its_parts(records):
    people = records[~records["first_name"].str.contains(" ")]
    first, middle, last = (people[f"{kind}_name"] for kind in ("first", "middle", "last"))
    for name in last + ", " + first + " " + middle, first + " " + middle + " " + last:
        pd.testing.assert_frame_equal(p(people[["zip"]].assign(name=name)), p(people))


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.lists(CELLS, min_size=60, max_size=60))
def test_any_text_is_scored(cells):
    rng = np.random.default_rng(0)
    roles = [role for role in NAME_ROLES + PLACE_ROLES if role != "place"]
    for used in roles, ["full_name"]:
        frame = pd.DataFrame({role: rng.permutation(np.array(cells, object)) for role in used})
        # A column of places in which nothing matches would be refused.
        frame.loc[len(frame)] = pd.Series(KNOWN_PLACES)
        # Numbers that are no FIPS codes are refused too, in a column that is named.
        named = {role: role for role in used if role not in ("county", "state")}
        result = onomast.impute(frame, **named).filter(regex="^p_")
        assert (result > 0).all(axis=None)
        np.testing.assert_allclose(result.sum(axis=1), 1)


@settings(max_examples=200, derandomize=True)
@given(
    st.lists(
        st.text(max_size=8) | st.sampled_from(["ZIP", "zip code", "Name", "LNAME"]), max_size=6
    )
)
def test_any_headers_give_distinct_columns_or_a_clear_refusal(headers):
    def look(columns):
        return dict.fromkeys(columns, Profile(9, 9, 1, 1, people=1))

    headers = list(dict.fromkeys(headers))
    try:
        roles = find_roles(headers, {}, (), read_manifest("us"), look)
    except onomast.OnomastError as error:
        assert "could each be" in str(error)
    else:
        assert all(headers.count(header) == 1 for header in roles.values())
        assert len(set(roles.values())) == len(roles)
