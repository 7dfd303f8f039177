"""The published estimators, on planted effects in seeded simulations."""

import numpy as np
import pytest
from scipy import sparse

from onomast.stats import birdie as birdie_module
from onomast.stats.birdie import birdie
from onomast.stats.birdie_linear import birdie_linear
from onomast.stats.birdie_mixed import birdie_mixed
from onomast.stats.fbisg import fbisg
from onomast.stats.means import ols_means, threshold_means, updated_means
from onomast.stats.sampling import Sample
from onomast.stats.variables import Category, Number

RATES = np.array([0.2, 0.5, 0.35])


class World:
    """Three groups in 30 places, with names that follow the model exactly."""

    def __init__(self, n, seed=0):
        self.rng = rng = np.random.default_rng(seed)
        self.places = rng.integers(30, size=n)
        prior = rng.dirichlet([4, 2, 1.5], 30)[self.places]
        self.group = (prior.cumsum(axis=1) > rng.random((n, 1))).argmax(axis=1)
        self.known = np.eye(3)[self.group]
        surname, given = (np.exp(s * rng.normal(s * self.known)) for s in (1.2, 0.8))
        self.p = prior * surname * given
        self.p /= self.p.sum(axis=1, keepdims=True)
        self.sample = Sample(np.ones(n))
        self.y = self.draw(RATES[self.group])

    def draw(self, chance):
        return (self.rng.random(len(self.group)) < chance).astype(int)

    def means(self, y, q=None):
        q = self.known if q is None else q
        return y @ q / q.sum(axis=0)


def yes_no(y):
    return Category(y, ["no", "yes"])


def errors(estimate):
    return np.sqrt(np.diag(estimate.covariance))


@pytest.fixture
def world():
    return World(40_000)


def test_instruments_recover_the_gap_that_weighting_misses(world):
    y, p, ones = world.y, world.p, world.sample.weights
    assert np.ptp(world.means(y, p)) < 0.2
    for means in (
        ols_means(p, 1.0 * y, world.sample).means,
        world.means(y, birdie(p, y, 0 * y, ones).q),
        world.means(y, birdie(p, y, world.places, ones).q),
        world.means(y, birdie_mixed(p, y, world.places, [], ones).q),
    ):
        np.testing.assert_allclose(means, RATES, atol=0.02)


def test_an_effect_of_place_is_not_taken_for_one_of_group(world):
    mix = (np.bincount(world.places, world.known[:, 1]) / np.bincount(world.places))[world.places]
    y, ones = world.draw(mix), world.sample.weights
    assert np.abs(world.means(y, birdie(world.p, y, 0 * y, ones).q) - world.means(y)).max() > 0.04
    for means in (
        world.means(y, birdie(world.p, y, world.places, ones).q),
        world.means(y, birdie_mixed(world.p, y, world.places, [], ones).q),
    ):
        np.testing.assert_allclose(means, world.means(y), atol=0.02)


def test_the_linear_model_recovers_a_numeric_outcome(world):
    y = world.rng.normal(np.array([0, 0.8, -0.4])[world.group])
    none = sparse.csr_array((len(y), 0))
    linear = birdie_linear(world.p, y, none, world.sample.weights)
    np.testing.assert_allclose(world.means(y, linear.q), world.means(y), atol=0.03)


def test_birdie_errors_match_the_spread_of_its_estimates():
    estimates = []
    for seed in range(80):
        world = World(2_000, seed)
        q = birdie(world.p, world.y, 0 * world.y, world.sample.weights).q
        estimates.append(updated_means(q, 1.0 * world.y, world.sample))
    spread = np.std([e.means for e in estimates], axis=0)
    np.testing.assert_allclose(np.mean([errors(e) for e in estimates], axis=0), spread, rtol=0.25)


def test_threshold_keeps_only_sure_records():
    p = np.array([[0.9, 0.1, 0], [0.8, 0.2, 0], [0.5, 0.5, 0], [0.1, 0.9, 0]])
    estimate = threshold_means(p, np.array([1.0, 0, 1, 1]), Sample(np.array([3.0, 1, 1, 1])))
    np.testing.assert_array_equal(estimate.means, [0.75, 1, np.nan])


def test_a_fit_that_stops_early_says_so(world, monkeypatch):
    monkeypatch.setattr(birdie_module, "MAX_CYCLES", 1)
    assert not birdie(world.p, world.y, world.places, world.sample.weights).is_converged


def test_fbisg_by_hand():
    # Alone in a place: (3 + 1) * 1 against (0 + 1) * 2. Twins with even names, in an empty place,
    # stay even. Beside someone surely in the second group: (1 + 1) against (0 + 1 + 1).
    likelihood = np.array([[1.0, 2], [1, 1], [1, 1], [0, 1], [1, 1]])
    q, is_converged = fbisg(
        likelihood, np.array([0, 1, 1, 2, 2]), np.array([[3.0, 0], [0, 0], [1, 0]])
    )
    assert is_converged
    np.testing.assert_allclose(q[:, 0], [2 / 3, 0.5, 0.5, 0, 0.5], atol=1e-7)


@pytest.mark.parametrize("seed", range(60))
def test_no_estimator_fails_on_degenerate_records(seed):
    world = World(1 + seed % 7, seed)
    n, rng = len(world.y), world.rng
    p = world.p * rng.choice([0, 1e-200, 1], (n, 3)) + 1e-3 * world.known
    p = (p / p.sum(axis=1, keepdims=True))[np.arange(n) * (seed % 3 > 0)]
    y = [yes_no(world.y), Number(1e9 + 1e5 * world.y), Number(rng.normal(size=n))][seed % 5 % 3]
    w = rng.lognormal(0, seed % 4, n)
    sample, values = Sample(w / w.mean(), (world.places // 15,)), next(y.targets())[1]
    updates = [
        birdie(p, y.codes, world.places, sample.weights),
        birdie_mixed(p, y.codes, world.places, [world.y], sample.weights),
        birdie_linear(p, values, yes_no(world.y).regressors(), sample.weights),
    ]
    estimates = [updated_means(update.q, values, sample) for update in updates]
    estimates += [means(p, values, sample) for means in (ols_means, threshold_means)]
    for estimate in estimates:
        assert np.isfinite(estimate.covariance).all()
        assert np.isfinite(estimate.sizes).all()
