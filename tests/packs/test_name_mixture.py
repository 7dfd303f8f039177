import numpy as np
import pytest
from scipy import optimize, stats

from onomast.stats.name_mixture import NameColumn, fit_mixture, name_counts, smooth_counts

NAMES_A_GROUP = 30


def planted(rng, n_groups, n_people, segregation):
    """People whose two names each come from their own group's names nine times in ten."""
    mixes = rng.dirichlet(np.full(n_groups, 1 / segregation), 200)
    prior = mixes[rng.integers(200, size=n_people)]
    groups = (rng.random((n_people, 1)) > prior.cumsum(axis=1)).sum(axis=1)
    n_names = n_groups * NAMES_A_GROUP
    columns = []
    for _ in range(2):
        source = np.where(rng.random(n_people) < 0.9, groups, rng.integers(n_groups, size=n_people))
        codes = source * NAMES_A_GROUP + rng.integers(NAMES_A_GROUP, size=n_people)
        columns.append(NameColumn(codes, np.arange(n_names), np.zeros((n_names, n_groups))))
    return prior.astype(np.float32), groups, columns


@pytest.mark.parametrize("n_groups", [2, 12])
def test_planted_name_counts_are_recovered_from_places_alone(n_groups):
    prior, groups, columns = planted(np.random.default_rng(n_groups), n_groups, 40_000, 0.5)
    weights = np.ones(len(groups))
    shares = fit_mixture(prior, weights, columns)
    true = np.zeros((n_groups * NAMES_A_GROUP, n_groups))
    np.add.at(true, (columns[0].codes, groups), 1)

    def misplaced(p):
        return np.abs(name_counts(columns[0], p, weights) - true).sum() / 2 / len(groups)

    assert misplaced(shares) < 0.08 < 0.3 < misplaced(prior)


@pytest.mark.parametrize("seed", range(5))
def test_labels_stay_and_rows_sum_to_one_with_any_weights_and_gaps(seed):
    rng = np.random.default_rng(seed)
    prior, groups, columns = planted(rng, 4, 500, 2)
    prior[:100] = np.eye(4)[groups[:100]]
    columns[0].codes[::3] = columns[1].codes[::2] = -1
    shares = fit_mixture(prior, rng.exponential(size=500), columns)
    np.testing.assert_array_equal(shares[:100], prior[:100])
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(shares[::6], prior[::6], atol=1e-6)


def test_a_name_with_one_holder_is_no_evidence_about_that_holder():
    prior = np.random.default_rng(0).dirichlet([2, 2, 2], 300).astype(np.float32)
    unique = NameColumn(np.arange(300), np.arange(300), np.zeros((300, 3)))
    np.testing.assert_allclose(fit_mixture(prior, np.ones(300), [unique]), prior, atol=1e-4)


def test_known_names_part_groups_that_live_alike():
    _, groups, columns = planted(np.random.default_rng(1), 3, 6_000, 0.5)
    flat = np.full((len(groups), 3), 1 / 3, dtype=np.float32)
    assert np.ptp(fit_mixture(flat, np.ones(len(groups)), columns)) < 1e-3
    columns[0].known[np.arange(3) * NAMES_A_GROUP, np.arange(3)] = 1
    assert (fit_mixture(flat, np.ones(len(groups)), columns).argmax(axis=1) == groups).mean() > 0.88


def test_smoothing_is_the_gamma_poisson_posterior_with_the_totals_kept():
    rng = np.random.default_rng(2)
    counts = np.array([rng.multinomial(30, p) for p in rng.dirichlet([1.6, 0.4], 400)], float)
    shares = np.tile([0.8, 0.2], (400, 1))
    posterior = []
    for n, mean in zip(counts.T, (24, 6), strict=True):
        a = optimize.minimize_scalar(
            lambda a, n=n, mean=mean: -stats.nbinom.logpmf(n, a, a / (a + mean)).sum(),
            bounds=(0.1, 20),
        ).x
        posterior.append(mean * (n + a) / (mean + a))
    smoothed = smooth_counts(counts, shares)
    for axis in 0, 1:
        np.testing.assert_allclose(smoothed.sum(axis), counts.sum(axis), rtol=1e-3)
    # Keeping the totals multiplies every name's odds by one factor.
    assert np.ptp(np.log(smoothed[:, 0] / smoothed[:, 1] * posterior[1] / posterior[0])) < 0.05
