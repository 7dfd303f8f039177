"""Raking to known totals."""

import numpy as np
import pandas as pd
import pytest

import onomast
from onomast import OnomastError
from onomast.learning.totals import read_totals
from onomast.reference.manifest import read_manifest
from onomast.stats.raking import rake

US4 = read_manifest("us4")
GROUPS = ["white", "black", "hispanic", "other"]
P = [f"p_{g}" for g in GROUPS]


def totals(tmp_path, text):
    (tmp_path / "totals.csv").write_text(text)
    return read_totals(tmp_path / "totals.csv", US4)


def test_two_records_rake_as_worked_by_hand():
    # Odds of 1 and 1/3, tripled, are 3 and 1: probabilities of 3/4 and 1/2, whose mean is 5/8.
    p = np.array([[0.5, 0.5], [0.25, 0.75]])
    raked, _ = rake(p, np.zeros(2, int), np.array([[5 / 8, 3 / 8]]), np.ones(2))
    np.testing.assert_allclose(raked, [[0.75, 0.25], [0.5, 0.5]], atol=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_each_place_meets_its_totals_by_one_factor_a_group(seed):
    rng = np.random.default_rng(seed)
    p, shares = rng.dirichlet([0.3] * 5, 600), rng.dirichlet([2] * 5, 3)
    places, weights = rng.integers(3, size=600), rng.uniform(0.1, 5, 600)
    raked, _ = rake(p, places, shares, weights)
    np.testing.assert_allclose(raked.sum(axis=1), 1)
    for place in range(3):
        rows = places == place
        np.testing.assert_allclose(
            np.average(raked[rows], 0, weights[rows]), shares[place], atol=1e-7
        )
        factors = raked[rows] / p[rows]
        assert np.ptp(np.log(factors / factors[:, :1]), axis=0).max() < 1e-9


def test_places_match_without_their_zeros_and_others_are_left_alone(tmp_path):
    known = totals(tmp_path, "county,white,black,hispanic,asian,aian,other\n1001,4,3,0,1,1,1\n")
    raked = known.rake(np.full((3, 4), 0.25), pd.Series(["01001", "48201", None]))
    np.testing.assert_allclose(raked, [[0.4, 0.3, 0, 0.3], [0.25] * 4, [0.25] * 4], atol=1e-8)
    with pytest.raises(OnomastError, match='No value of "county"'):
        known.rake(np.full((1, 4), 0.25), pd.Series(["Autauga"]))


def test_totals_that_the_labels_rule_out_are_refused(tmp_path):
    known = totals(tmp_path, "group,total\nwhite,1\nblack,1\nhispanic,1\nother,1\n")
    with pytest.raises(OnomastError, match=r"cannot be met: a share stays 25\.0 points"):
        known.rake(np.array([[1.0, 0, 0, 0], [0.25] * 4]))


@pytest.mark.parametrize(
    "text",
    [
        "zip,white,black,hispanic,other\n02134,1,1,1,1\n2134,1,1,1,1\n",
        "group,old,new\nwhite,1,1\nblack,1,1\nhispanic,1,1\nother,1,1\n",
    ],
)
def test_two_sets_of_totals_for_the_same_records_are_refused(tmp_path, text):
    with pytest.raises(OnomastError, match="more than one set"):
        totals(tmp_path, text)


def test_impute_rakes_around_recorded_labels_and_leaves_businesses_out():
    records = pd.DataFrame(
        {
            "last_name": ["Garcia", "Smith", "Nguyen", "Washington", "Acme Holdings LLC"],
            "label": [None, "white", None, None, None],
        }
    )
    known = pd.DataFrame({"group": GROUPS, "share": [0.4, 0.2, 0.3, 0.1]})
    raked = onomast.impute(records, pack="us4", rake_to=known, race_ethnicity="label")
    np.testing.assert_allclose(raked[P][:4].mean(), known.share, atol=1e-6)
    assert raked.p_white[1] == 1
