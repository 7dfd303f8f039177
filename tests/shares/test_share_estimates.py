"""The recommended share on simulated people, whose planted mix differs from their places'."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from onomast.stats.shares import share_shift
from onomast.steps import shares as step
from onomast.steps.settings import StudySettings

GROUPS = ["a", "b", "c"]
RESIDENTS, PLANTED = np.array([0.7, 0.2, 0.1]), np.array([0.4, 0.2, 0.4])


def simulate(rng, n, mix=PLANTED, signal=2.0):
    """Groups, and probabilities that would be calibrated for the residents."""
    groups = rng.choice(3, n, p=mix)
    p = RESIDENTS * np.exp(signal * (rng.normal(size=(n, 3)) + signal * np.eye(3)[groups]))
    return groups, p / p.sum(axis=1, keepdims=True)


def corrected(groups, p, has_label, outcome=None, ruled_out=None):
    """The step's answer. `ruled_out` marks people who are recorded only as not being in a."""
    n, ruled_out = len(p), np.zeros(len(p), bool) if ruled_out is None else ruled_out
    keys = pd.DataFrame({"dataset": "d", "record_id": np.arange(n)})
    people = keys.assign(
        **{f"p_{g}": p[:, i] for i, g in enumerate(GROUPS)},
        **{f"p_after_place_{g}": RESIDENTS[i] for i, g in enumerate(GROUPS)},
        **dict.fromkeys(["person", "weight", "portion_every_person"], 1.0),
        **dict.fromkeys(["case_id", "cluster", "place_id", "race_label"]),
        record_position=np.arange(n),
        method="full",
        has_label=has_label,
        group_label=pd.Series(np.array(GROUPS)[groups]).where(has_label),
        is_hispanic=pd.Series(False, range(n), "boolean").where(ruled_out),
    )
    filled = np.where(has_label[:, None], np.eye(3)[groups], p).mean(axis=0)
    tally = pd.DataFrame({"group_name": GROUPS, "filled_share": filled, "n_effective": n})
    rest = p * np.where(ruled_out[:, None], [0, 1, 1], 1)
    completed = keys.join(
        pd.DataFrame(rest / rest.sum(axis=1)[:, None], columns=["p_a", "p_b", "p_c"])
    )
    analysed = keys.assign(outcome_1_level=outcome, outcome_1_number=np.nan)
    outcomes = [] if outcome is None else ["outcome_1"]
    settings = StudySettings(groups=GROUPS, outcomes=outcomes, outcome_aliases=outcomes)
    frames = people, tally.assign(dataset="d", rule="every_person"), completed, analysed
    found = step.correct_shares(*map(duckdb.connect().from_df, frames), settings).to_pandas()
    found["margin"] = 1.96 * np.sqrt(found["share"] * (1 - found["share"]) / found["n_effective"])
    return found


def test_telling_names_recover_a_mix_that_weighting_misses():
    groups, p = simulate(np.random.default_rng(0), 5_000)
    found = corrected(groups, p, np.zeros(len(p), bool))
    assert np.abs(p.mean(axis=0) - PLANTED).max() > 0.06
    np.testing.assert_allclose(found["share"], PLANTED, atol=0.02)


def test_weak_names_move_little_and_leave_a_wide_posterior():
    _, p = simulate(np.random.default_rng(1), 5_000, signal=0.15)
    belief = share_shift(p, np.tile(RESIDENTS, (len(p), 1)), np.ones(len(p)), 0.1)
    assert np.abs(belief.mean).max() < 0.05
    assert np.diag(belief.covariance).min() > 0.5**2


@pytest.mark.parametrize("seed", range(5))
def test_residents_themselves_are_not_shifted(seed):
    groups, p = simulate(np.random.default_rng(seed), 5_000, RESIDENTS)
    found = corrected(groups, p, np.zeros(len(p), bool))
    np.testing.assert_allclose(found["share"], p.mean(axis=0), atol=0.006)


def test_intervals_cover_when_labels_go_missing_by_outcome():
    rng, misses, margins, naive = np.random.default_rng(2), [], [], []
    for _ in range(20):
        groups, p = simulate(rng, 3_000, signal=0.8)
        outcome = rng.random(len(p)) < np.array([0.15, 0.5, 0.8])[groups]
        has_label = rng.random(len(p)) < np.where(outcome, 0.4, 0.08)
        found = corrected(
            groups, p**1.5 / (p**1.5).sum(axis=1)[:, None], has_label, outcome.astype(str)
        )
        misses.append(found["share"] - PLANTED)
        margins.append(found["margin"])
        naive.append(np.mean(groups[has_label] == 0) - PLANTED[0])
    assert np.mean(np.abs(misses) < margins) >= 0.9
    # They also allow for labels that go missing in unseen ways, which these do not.
    needed = 1.96 * np.sqrt(np.mean(np.square(misses), axis=0))
    assert (np.mean(margins, axis=0) < 2.5 * needed).all()
    assert abs(np.mean(misses, axis=0)[0]) < 0.015 < 0.1 < abs(np.mean(naive))


def test_the_labels_said_to_halve_an_interval_do():
    groups, p = simulate(np.random.default_rng(3), 10_000, signal=1.0)
    before = corrected(groups, p, np.zeros(len(p), bool)).iloc[0]
    after = corrected(groups, p, np.arange(len(p)) < before["labels_to_halve"]).iloc[0]
    assert after["margin"] / before["margin"] == pytest.approx(0.5, abs=0.1)


def test_a_partial_label_rules_groups_out():
    groups, p = simulate(np.random.default_rng(4), 4_000, signal=0.5)
    found = corrected(groups, p, groups == 0, ruled_out=groups > 0)
    assert found["share"][0] == pytest.approx(np.mean(groups == 0), abs=1e-6)


def test_a_sample_of_a_large_file_gives_nearly_the_same(monkeypatch):
    groups, p = simulate(np.random.default_rng(5), 20_000)
    has_label = np.arange(len(p)) < 500
    whole = corrected(groups, p, has_label)
    monkeypatch.setattr(step, "SAMPLE", 4_000)
    columns = ["share", "margin"]
    np.testing.assert_allclose(corrected(groups, p, has_label)[columns], whole[columns], atol=0.005)
