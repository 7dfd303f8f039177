"""The `disparities` of one whole study, on generated people whose groups are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import onomast
from tests.estimates.people import GROUPS, RATES, generate


@pytest.fixture(scope="module")
def files():
    known, hidden = generate(1_500, 1), generate(20_000, 2)
    known.loc[:49, "evicted"] = ""
    known = known.assign(
        race=known.group.replace("hispanic", "white"), ethnicity=known.group == "hispanic"
    )
    known["action"] = np.arange(len(known)) % 3 + 1
    firm = known[100:110].assign(first_name=None, last_name="Acme Holdings LLC")
    return {
        "hidden": hidden.assign(w=1),
        "known": pd.concat([known, firm], ignore_index=True),
        "twice": pd.concat([known, known], ignore_index=True).drop(columns=["pay", "action"]),
        "race only": hidden[:5_000]
        .assign(race=hidden.group.replace("hispanic", "white"), w=1)
        .drop(columns="pay"),
    }


@pytest.fixture(scope="module")
def study(files, tmp_path_factory):
    return onomast.run(
        files,
        tmp_path_factory.mktemp("disparities"),
        outcomes=["evicted", "pay", "action:category"],
        controls=["grade"],
        by="court",
        reference="White",
        method="full",  # or "known" and "twice" might rest on different methods
        **{"race": "race", "ethnicity": "ethnicity", "weight": "w", "cluster": "person"},
    )


@pytest.fixture(scope="module")
def table(study):
    return study.table("disparities").fillna({"stratum": "", "level": ""})


def rows(table, dataset, estimator, outcome="evicted", level="yes", stratum=""):
    keys = ["dataset", "estimator", "outcome", "level", "stratum"]
    found = table[(table[keys] == [dataset, estimator, outcome, level, stratum]).all(axis=1)]
    return found.set_index("group_name").loc[GROUPS]


def plain(people, y):
    return ((y * people.w).groupby(people.group).sum() / people.w.groupby(people.group).sum())[
        GROUPS
    ]


def test_the_planted_gap_is_found_without_labels(table):
    found = rows(table, "hidden", "combined")
    np.testing.assert_allclose(found.estimate, RATES, atol=0.025)
    assert ((found.gap_low <= RATES - 0.2) & (found.gap_high >= RATES - 0.2)).all()
    assert ((found.ratio_low <= RATES / 0.2) & (found.ratio_high >= RATES / 0.2)).all()
    assert (found.gap_high - found.gap_low < 0.15).all()
    assert (found.ratio_high < 1.8 * found.ratio_low).all()
    assert rows(table, "hidden", "weighting").gap["black"] < 0.21
    for estimator in "ols", "birdie", "birdie_me", "birdie_pooled", "birdie_mixed":
        assert rows(table, "hidden", estimator).gap["black"] == pytest.approx(0.25, abs=0.04)


def test_the_recommended_gap_is_the_adjusted_one(table):
    assert rows(table, "hidden", "combined", "pay", "").gap["black"] == pytest.approx(-6, abs=0.7)
    assert rows(table, "hidden", "adjusted", "pay", "").gap.abs().max() < 0.5
    recommended = table.groupby(
        ["dataset", "outcome", "level", "stratum", "group_name"]
    ).is_recommended
    assert set(recommended.sum()) == {1}
    assert set(table.estimator[table.is_recommended]) == {"adjusted"}


def test_labelled_files_give_plain_rates_without_blanks_or_businesses(files, table):
    people = files["known"][:-10]
    answered = people[people.evicted != ""]
    for stratum, part in [("", answered), *answered.fillna("(blank)").groupby("court")]:
        expected = plain(part, part.evicted == "Y")
        found = rows(table, "known", "combined", stratum=stratum)
        np.testing.assert_allclose(found.estimate, expected)
        np.testing.assert_allclose(found.gap, expected - expected["white"], atol=1e-12)
        np.testing.assert_allclose(found.ratio, expected / expected["white"])
        np.testing.assert_allclose(found.n_expected, part.group.value_counts()[GROUPS])
    np.testing.assert_allclose(
        rows(table, "known", "combined", "pay", "").estimate, plain(people, people.pay)
    )
    np.testing.assert_allclose(
        rows(table, "known", "combined", "action", "3").estimate, plain(people, people.action == 3)
    )


def test_weighting_is_the_weighted_mean_with_wilsons_interval(files, study, table):
    people = files["hidden"]
    p = (
        study.table("probabilities")
        .query("dataset == 'hidden' and method == 'full'")
        .p_black.to_numpy()
    )
    rate, size = np.average(people.evicted == "Y", weights=p), p.sum() ** 2 / (p @ p)
    found = rows(table, "hidden", "weighting").loc["black"]
    assert found.estimate == pytest.approx(rate, abs=1e-9)
    wilson = stats.binomtest(round(rate * size), round(size)).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(wilson, abs=1e-4)
    pay = rows(table, "hidden", "weighting", "pay", "").estimate["black"]
    assert pay == pytest.approx(np.average(people.pay, weights=p))


@pytest.mark.parametrize("estimator", ["combined", "weighting", "ols"])
def test_a_persons_second_row_does_not_narrow_the_interval(table, estimator):
    once, twice = (rows(table, dataset, estimator) for dataset in ("known", "twice"))
    np.testing.assert_allclose(twice.high - twice.low, once.high - once.low, rtol=0.05)


def test_recorded_race_counts_without_ethnicity(files, table):
    people, found = files["race only"], rows(table, "race only", "combined")
    truth = plain(people, people.evicted == "Y")
    np.testing.assert_allclose(
        found.estimate[["black", "asian"]], truth[["black", "asian"]], atol=0.005
    )
    assert ((found.low < truth) & (found.high > truth)).all()
    assert (found.high - found.low < 0.1).all()


def test_small_groups_are_marked_and_levels_sum_to_one(table):
    assert table.query("dataset == 'known' and group_name == 'aian'").is_suppressed.all()
    assert not rows(table, "known", "combined").is_suppressed.any()
    rates = table.query("level != '' and estimator != 'adjusted'").dropna(subset="estimate")
    totals = rates.groupby(
        ["dataset", "outcome", "stratum", "estimator", "group_name"]
    ).estimate.sum()
    np.testing.assert_allclose(totals, 1)


def test_each_estimator_states_its_assumption(study, table):
    described = study.table("disparity_estimators").set_index(["dataset", "outcome", "estimator"])
    assert set(described.index) == set(
        zip(table.dataset, table.outcome, table.estimator, strict=True)
    )
    assert described.is_converged.all()
    assert "nothing is imputed" in described.assumption["known", "evicted", "combined"]
    assert "datasets that are alike" in described.assumption["hidden", "evicted", "combined"]
    assert described.n_records["known", "evicted", "combined"] == 1_450


def test_birdie_sharpens_bisg_and_keeps_it_where_the_outcome_is_blank(files, study):
    judged = set(study.table("method_scores").query("dataset == 'known'").method)
    assert judged >= {"bisg", "fbisg", "birdie", "birdie_me"}
    p = study.table("probabilities").set_index(["dataset", "method"]).sort_index()
    for before, after in ("bisg", "birdie"), ("fbisg", "birdie_me"):
        old, new = (
            p.loc["hidden", m].sort_values("record_id").p_black.to_numpy() for m in (before, after)
        )
        is_black = files["hidden"].group == "black"
        assert np.square(new - is_black).mean() < np.square(old - is_black).mean()
        blank = (p.loc["known", m].sort_values("record_id").p_black[:50] for m in (before, after))
        np.testing.assert_allclose(*blank)


def test_every_recommended_figure_is_a_sum_over_completed_records(files, study, table):
    shares = study.table("group_shares").query("is_recommended")
    for dataset in "hidden", "race only":
        people = files[dataset]
        p = study.table("completed_records").query("dataset == @dataset")
        p = p[[f"p_{g}" for g in GROUPS]].set_axis(people.index)
        found = shares.query("dataset == @dataset").set_index("group_name").loc[GROUPS]
        np.testing.assert_allclose(found.share, p.mean())
        np.testing.assert_allclose(found.n_expected, p.sum())
        for stratum, part in [("", people), *people.fillna("(blank)").groupby("court")]:
            found, q = rows(table, dataset, "combined", stratum=stratum), p.loc[part.index]
            np.testing.assert_allclose(
                found.estimate, (part.evicted == "Y").astype(float) @ q / q.sum()
            )
            np.testing.assert_allclose(found.n_expected, q.sum())


def test_completed_records_take_in_the_controls(files, study):
    people = files["hidden"]
    p = study.table("completed_records").query("dataset == 'hidden'").p_black.to_numpy()
    assert np.average(people.grade == "senior", weights=p) == pytest.approx(0.3, abs=0.025)


def test_no_assumption_moves_a_gap_that_is_all_recorded(study, table):
    varied = study.table("sensitivity").query("outcome == 'evicted' and level == 'yes'")
    gaps = varied.query("dataset == 'known' and group_name == 'black'").gap
    np.testing.assert_allclose(gaps, [rows(table, "known", "adjusted").gap["black"]] * 10)
