"""`impute` with labels, the split and raking."""

import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.cli import main

GROUPS = ["white", "black", "hispanic", "asian", "aian", "other"]
RACES = ["white", "black", "asian", "aian", "other"]
P, P_RACE = [f"p_{g}" for g in GROUPS], [f"p_race_{r}" for r in RACES]
# Hispanic adults by race in the 2020 Census, tables P3 and P4.
CENSUS = np.array([8429037, 676655, 165873 + 43288, 1056777, 18746326 + 14204836]) / 43322792


@pytest.fixture(scope="module")
def people():
    columns = {
        "last_name": ["Garcia", "Silva", "Silva", "Lee", "Martin"],
        "zip": ["19104", "02134", "02134", "94112", "78521"],
        "race": [None, "W", "B", None, "Asian"],
        "origin": [None, None, "Hispanic", "No", "No"],
    }
    return pd.DataFrame(columns, index=[9, 3, 3, 1, 0])


def test_with_no_labels_the_split_shares_hispanics_out_as_the_census_does(people):
    plain, split = onomast.impute(people), onomast.impute(people, split=True)
    assert list(split.columns) == [*plain.columns, *P_RACE]
    pd.testing.assert_frame_equal(split[plain.columns], plain)
    expected = plain[[f"p_{r}" for r in RACES]] + np.outer(plain["p_hispanic"], CENSUS)
    np.testing.assert_allclose(split[P_RACE], expected, atol=1e-6)


@pytest.mark.parametrize("rule", ["bayes", "simple"])
def test_only_what_is_missing_is_imputed(people, rule):
    plain = onomast.impute(people)[P].to_numpy()
    done = onomast.impute(people, race="race", ethnicity="origin", split=True, split_rule=rule)
    p, races = done[P].to_numpy(), done[P_RACE].to_numpy()
    np.testing.assert_allclose(p[0], plain[0])
    assert p[1, 0] + p[1, 2] == pytest.approx(1)
    assert (p[1, 2] == plain[1, 2]) == (rule == "simple")
    assert (p[[2, 4]] == np.eye(6)[[2, 3]]).all()
    np.testing.assert_allclose(p[3], plain[3] * (np.arange(6) != 2) / (1 - plain[3, 2]))
    assert (races[[1, 2, 4]] == np.eye(5)[[0, 1, 2]]).all()


def test_the_command_gives_what_python_gives(people, tmp_path):
    people.to_csv(tmp_path / "in.csv", index=False)
    flags = ["--split", "--race", "race", "--ethnicity", "origin", "--label", "W=other"]
    assert main(["impute", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv"), *flags]) == 0
    expected = onomast.impute(
        people, split=True, race="race", ethnicity="origin", label_map={"W": "other"}
    )
    written = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(written[P + P_RACE], expected[P + P_RACE], atol=1e-9)
    assert written["p_race_other"][1] == 1


def test_raking_keeps_labels_and_the_races_follow(people):
    totals = pd.DataFrame([[10, 5, 35, 40, 5, 5]], columns=GROUPS).assign(court="A")
    done = onomast.impute(
        people.assign(court="A"), race="race", ethnicity="origin", split=True, rake_to=totals
    )
    assert list(done[P].mean()) == pytest.approx([0.1, 0.05, 0.35, 0.4, 0.05, 0.05], abs=1e-4)
    assert (done["p_hispanic"].iloc[2], done["p_race_white"].iloc[1]) == (1, 1)
    np.testing.assert_allclose(done[P_RACE].iloc[3], done[[f"p_{r}" for r in RACES]].iloc[3])


def test_fbisg_is_bisg_where_the_census_counts_are_large(people):
    fbisg, bisg = onomast.impute(people, "fbisg"), onomast.impute(people, "bisg")
    np.testing.assert_allclose(fbisg[P], bisg[P], atol=0.005)
    pd.testing.assert_frame_equal(fbisg.drop(columns=P), bisg.drop(columns=P))


def test_no_records_give_no_rows(people):
    assert onomast.impute(people[:0], race="race", split=True)[P + P_RACE].shape == (0, 11)
