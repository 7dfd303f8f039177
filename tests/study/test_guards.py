"""The guards in staging, as plain dbt meets them, and what a study tells of its inputs."""

import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.backends.cache import reference_database
from onomast.backends.dbt_process import run_dbt

SURNAMES, FIRST_NAMES = ["Kowalski", "Tran", "Ruiz", "Bell"], ["Dana", "Linh", "Jose", "Leon"]
RECORDS = pd.DataFrame(
    [(last, f"{first} {last}") for last in SURNAMES for first in FIRST_NAMES],
    columns=["last_name", "who"],
).assign(label="White", y=["yes", "no"] * 8, n=range(16), state="OH", county=range(1, 17))
STUDY = {"race_ethnicity": "label", "outcomes": ["y"], "python_models": True}


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"features": ["LABEL"]}, "holds labels"),
        ({"controls": ["label"]}, "holds labels"),
        ({"features": ["y"]}, "is an outcome"),
        ({"features": ["n"], "python_models": False}, "needs Python models"),
        ({"by": ["n", "who"]}, '"who" holds names'),
        ({"by": "n", "outcomes": []}, "Add --outcome"),
        ({"outcomes": ["y:binary"]}, "the types are"),
        ({"key": "who"}, '"who" holds names'),
        ({"last_name": "last_name", "state": "state", "county": "county"}, "not FIPS"),
        ({"assume": "county=Orange"}, "names no place"),
    ],
    ids=str,
)
def test_plain_dbt_meets_the_guards(tmp_path, variables, message):
    reference = reference_database()
    with duckdb.connect(shutil.copy(reference, tmp_path)) as con:
        con.from_df(RECORDS).create("cases")
    command = ["run", "--select", "stg_onomast__records", "int_records__scored"]
    with pytest.raises(onomast.OnomastError, match=message) as error:
        run_dbt(command, STUDY | variables | {"relation": "cases"}, tmp_path)
    assert "Kowalski" not in str(error.value)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Two files that write their tracts in different ways. The first has a footer."""
    folder, rng = tmp_path_factory.mktemp("guards"), np.random.default_rng(0)
    shown = pd.DataFrame({"surname": rng.choice(SURNAMES, 200), "tract": ["301", "3.01"] * 100})
    shown["result"] = ["Sealed for Zebedee"] * 2 + ["paid"] * 20 + ["won", "lost"] * 89
    shown["label"] = ["MENA", "Black", "White", ""] * 50
    coded = shown.assign(tract=["30100", "301"] * 100)
    paths = [folder / "shown.csv", folder / "coded.csv"]
    paths[0].write_text(shown.to_csv(index=False) + "\nTotal,200,,\n")
    coded.to_csv(paths[1], index=False)
    keywords = {"outcomes": "result", "race_ethnicity": "label", "assume": "county=36047"}
    return onomast.run(paths, folder / "out", cluster="tract", **keywords)


def test_each_file_s_tracts_are_read_in_its_own_way(study):
    p = study.table("probabilities").query("method == 'geography'")
    tracts = pd.DataFrame({"tract": ["36047030100", "36047000301"] * 200})
    np.testing.assert_allclose(p["p_white"], onomast.impute(tracts, "geography")["p_white"])


def test_provenance_gives_the_rows_that_were_left_out(study):
    facts = study.table("provenance").set_index(["dataset", "setting"])["value"]
    assert facts["shown", "lines_left_out"] == "203"
    assert (facts["shown", "n_rows_left_out"], facts["coded", "n_rows_left_out"]) == ("1", "0")


def test_a_rare_level_is_hidden_text_and_all(study):
    for path in [study.report, *study.path.glob("*.csv")]:
        assert "Zebedee" not in path.read_text(encoding="utf-8")
    public = pd.read_csv(study.path / "disparities.csv").groupby("level")["estimate"].count()
    assert (public["paid"], public["won"] > 0) == (0, True)  # or subtraction would give it back
    assert study.table("disparities").query("level == 'Sealed for Zebedee'")["is_suppressed"].all()


def test_the_report_says_how_middle_eastern_answers_were_counted(study):
    assert "counted as White, as the 2020 census" in study.report.read_text(encoding="utf-8")
