"""The SQL on the US pack. Cells of several people are held against the same people typed apart."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.backends.cache import reference_database
from onomast.backends.dbt_process import run_dbt

# Each person is "last,first,middle".
FULL_NAMES = {
    "LI & JONES": ["Li", "Jones"],
    "A and B Smith": ["Smith,A", "Smith,B"],
    "A, B and C Smith": ["Smith,A", "Smith,B", "Smith,C"],
    "José and Mei Ling Chen": ["Chen,Jose", "Chen,Mei,Ling"],
    "Jose Garcia & Mei Chen": ["Garcia,Jose", "Chen,Mei"],
    "Jose Garcia, Mei Chen, and Jamal Bell": ["Garcia,Jose", "Chen,Mei", "Bell,Jamal"],
    "Jose & Ana Garcia; Wei & Mei Chen": ["Garcia,Jose", "Garcia,Ana", "Chen,Wei", "Chen,Mei"],
    "Jamal & Ana de la Cruz": ["De la Cruz,Jamal", "De la Cruz,Ana"],
    "BELL, JAMAL & ANA MARIA": ["Bell,Jamal", "Bell,Ana,Maria"],
    "DE LA CRUZ, JOSE LUIS & ANA MARIA": ["De la Cruz,Jose,Luis", "De la Cruz,Ana,Maria"],
    "BELL, JAMAL & CHEN, MEI": ["Bell,Jamal", "Chen,Mei"],
    "BELL JAMAL A & KEISHA B": ["Bell,Jamal,A", "Bell,Keisha,B"],
    "BELL JAMAL A & KEISHA B TR": ["Bell,Jamal,A", "Bell,Keisha,B"],
    "SMITH JAMAL & KEISHA MARIE H&W": ["Smith,Jamal", "Smith,Keisha,Marie"],
    "SMITH JAMAL & KEISHA & GARCIA JOSE TRS": ["Smith,Jamal", "Smith,Keisha", "Garcia,Jose"],
    "Jamal Bell, Jr. & Mei Chen": ["Bell,Jamal", "Chen,Mei"],
    "Mr. and Mrs. Nguyen": ["Nguyen", "Nguyen"],
    "Mr Li & Mrs Jones": ["Li", "Jones"],
    "Li & Van Der Berg": ["Li", "Van der Berg"],
    "Jamal Bell and Mei Chen et al.": ["Bell,Jamal", "Chen,Mei"],
    "Jamal Bell and any and all other occupants": [],
    "Jamal Bell &": [],
    "Sandra Anderson": [],
}
LAST_NAMES = {
    "LI &amp; JONES": ["Li", "Jones"],
    "Li, Jones & Garcia Lopez": ["Li", "Jones", "Garcia Lopez"],
    "Li;Jones": ["Li", "Jones"],
    "Li / O'Brien + Li": ["Li", "O'Brien", "Li"],
    "A and B Smith": ["Smith,A", "Smith,B"],
    "Smith, Jr. & Li & Ors": ["Smith", "Li"],
    "Li & Anor": [],
    "Garcia/Lopez": [],
    "And": [],
}
PARTS = {
    ("Chen", "Jose & Mei"): ["Chen,Jose", "Chen,Mei"],
    ("Garcia & Chen", "Jose and Mei"): ["Garcia,Jose", "Chen,Mei"],
    ("Garcia & Chen", "Jose"): ["Garcia,Jose", "Chen"],
    ("Chen", "Mei & all others"): [],
}
CELLS = [
    *(({"full_name": cell}, people) for cell, people in FULL_NAMES.items()),
    *(({"last_name": cell}, people) for cell, people in LAST_NAMES.items()),
    *(({"last_name": a, "first_name": b}, people) for (a, b), people in PARTS.items()),
]


OTHERS = pd.DataFrame(
    {
        "last_name": "Li",
        "dataset": ["placed"] * 4 + ["nowhere"],
        "zip": ["19104", "19104", "10002", None, None],
    }
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """What dbt makes of the cells and the others, without Python models."""
    folder = tmp_path_factory.mktemp("cells")
    database = folder / "onomast.duckdb"
    reference = reference_database("us")
    database.write_bytes(reference.read_bytes())
    cells = pd.DataFrame([cell for cell, _ in CELLS]).assign(zip="19104", dataset="cells")
    with duckdb.connect(database) as con:
        con.from_df(pd.concat([cells, OTHERS], ignore_index=True).reset_index()).create("cells")
    settings = {"relation": "cells", "key": "index", "dataset": "dataset", "python_models": False}
    command = ["run", "-s", "+group_shares", "--exclude", "path:models/reference"]
    run_dbt(command, settings, folder)
    with duckdb.connect(database) as con:
        yield con


@pytest.fixture(scope="module")
def scored(built):
    return built.sql("from int_cells__scored order by record_id, person").df()


@pytest.fixture(scope="module")
def alone():
    people = sorted({person for _, people in CELLS for person in people})
    parts = [[*person.split(","), "", ""][:3] for person in people]
    names = pd.DataFrame(parts, people, ["last_name", "first_name", "middle_name"])
    return onomast.impute(names.assign(zip="19104")).filter(regex="^p_")


@pytest.mark.parametrize("row", range(len(CELLS)), ids=[str(cell) for cell, _ in CELLS])
def test_each_person_is_scored_as_if_alone(scored, alone, row):
    people, found = CELLS[row][1], scored[scored["record_id"] == row]
    assert found["n_people"].tolist() == [len(people)] * len(people)
    np.testing.assert_allclose(found[alone.columns], alone.loc[people], atol=1e-9)


def test_no_name_is_stored(scored):
    assert list(scored.select_dtypes(exclude="number")) == ["dataset"]


def test_the_default_benchmark_is_each_records_own_place_or_else_everyone(built):
    places = built.sql("from ref_places where place_level in ('zip', 'state')").df()
    counts = places.set_index("place_id").filter(regex="^n_").rename(columns=lambda c: c[2:])
    mix = counts.div(counts.sum(axis=1), axis=0)
    everyone = counts[counts.index.str.startswith("state")].sum()
    expected = {
        ("placed", "residents"): (2 * mix.loc["zip:19104"] + mix.loc["zip:10002"]) / 3,
        ("nowhere", "whole_population"): everyone / everyone.sum(),
    }
    shares = built.sql("from group_shares where is_recommended").df()
    shares = shares.set_index(["dataset", "benchmark", "group_name"])
    for key, benchmark in expected.items():
        found = shares.sort_index().loc[key, "benchmark_share"][benchmark.index]
        np.testing.assert_allclose(found, benchmark)
    assert set(shares["estimator"]) == {"combined"}
