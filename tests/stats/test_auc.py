import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from onomast.stats.auc import Ranking


def calibrated(rng, n, groups=4, distinct=None):
    """Probabilities, and groups drawn from them. Few distinct rows make many ties."""
    rows = rng.dirichlet(np.linspace(1, 0.3, groups), distinct or n)
    p = rows[rng.integers(len(rows), size=n)]
    return p, (rng.random((n, 1)) > p.cumsum(axis=1)[:, :-1]).sum(axis=1)


def test_a_pair_by_hand():
    # Of the four (a, b) couples, two are in order and one is tied.
    a = np.array([0.9, 0.4, 0.4, 0.6])
    ranking = Ranking(np.column_stack([a, 1 - a]), np.array([0, 0, 1, 1]))
    assert ranking.area([(0, 1)]).auc == 2.5 / 4


@pytest.mark.parametrize(("n", "distinct"), [(300, None), (300, 7), (30_000, 500)])
def test_hand_till_equals_scikit_learn(n, distinct):
    p, truth = calibrated(np.random.default_rng(n), n, distinct=distinct)
    ranking = Ranking(p, truth)
    expected = roc_auc_score(truth, p, multi_class="ovo")
    assert ranking.area(ranking.pairs).auc == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_weighted_pairs_and_curves_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    p, truth = calibrated(rng, 400, distinct=40)
    p, w = p.round(6), rng.exponential(size=400) * (rng.random(400) > 0.1)
    ranking = Ranking(p, truth, w)
    for a, b in ranking.pairs:
        rows = np.isin(truth, [a, b])
        both = [roc_auc_score(truth[rows] == g, p[rows, g], sample_weight=w[rows]) for g in (a, b)]
        assert ranking.area([(a, b)]).auc == pytest.approx(np.mean(both), abs=1e-12)
    for g in range(4):
        false, true, thresholds = roc_curve(truth == g, p[:, g], sample_weight=w)
        np.testing.assert_allclose(ranking.rates(g, thresholds), [true, false], atol=1e-12)
        expected = roc_auc_score(truth == g, p[:, g], sample_weight=w)
        assert ranking.one_against_rest(g) == pytest.approx(expected, abs=1e-12)


def test_absent_and_weightless_groups_are_left_out():
    p, truth = calibrated(np.random.default_rng(0), 200)
    assert Ranking(p[truth != 1], truth[truth != 1], 1.0 * (truth[truth != 1] != 2)).pairs == [
        (0, 3)
    ]
    assert Ranking(p, np.zeros(200, dtype=int)).pairs == []


def test_rounding_error_does_not_break_a_tie():
    a = np.array([0.1 + 0.2, 0.3])
    assert Ranking(np.column_stack([a, 1 - a]), np.array([0, 1])).area([(0, 1)]).auc == 0.5


def test_two_records_in_order_prove_nothing():
    area = Ranking(np.eye(2), np.array([0, 1])).area([(0, 1)])
    assert (area.auc, area.high) == (1, 1)
    assert area.low < 0.5


@pytest.mark.parametrize("weighted", [False, True])
def test_intervals_cover_and_are_not_wasteful(weighted):
    rng = np.random.default_rng(1)
    p, truth = calibrated(rng, 100_000)
    target = roc_auc_score(truth, p, multi_class="ovo")
    areas = []
    for rows in np.arange(100_000).reshape(200, 500):
        ranking = Ranking(p[rows], truth[rows], rng.uniform(0.2, 3, 500) if weighted else None)
        areas.append(ranking.area(ranking.pairs))
    assert np.mean([a.low < target < a.high for a in areas]) > 0.92
    ideal = 2 * 1.96 * np.std([a.auc for a in areas])
    assert np.mean([a.high - a.low for a in areas]) == pytest.approx(ideal, rel=0.2)


def test_the_order_of_records_does_not_matter():
    rng = np.random.default_rng(2)
    p, truth = calibrated(rng, 40_000, distinct=900)
    order = rng.permutation(40_000)
    first, second = Ranking(p, truth), Ranking(p[order], truth[order])
    assert first.area(first.pairs) == second.area(second.pairs)
