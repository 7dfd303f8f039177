"""Planted effects in seeded simulations, where the true group of every record is known."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy import sparse, special
from sklearn.linear_model import LinearRegression

from onomast.stats import birdie as birdie_module
from onomast.stats.birdie import birdie
from onomast.stats.birdie_linear import birdie_linear
from onomast.stats.birdie_mixed import birdie_mixed
from onomast.stats.combined import Combined, Evidence, names_prior
from onomast.stats.fbisg import fbisg
from onomast.stats.means import GroupMeans, ols_means, threshold_means, updated_means
from onomast.stats.propensity import label_propensity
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
        self.evidence = Evidence(
            self.p, surname, given, np.ones((n, 3)), np.zeros(n, bool), self.places
        )
        self.sample = Sample(np.ones(n))
        self.y = self.draw(RATES[self.group])

    def draw(self, chance):
        return (self.rng.random(len(self.group)) < chance).astype(int)

    def labelled(self, chance):
        has = self.draw(chance) > 0
        return replace(
            self.evidence, recorded=np.where(has[:, None], self.known, 1), is_training=has
        )

    def means(self, y, q=None):
        q = self.known if q is None else q
        return y @ q / q.sum(axis=0)

    def combined(self, y, evidence=None):
        return Combined(evidence or self.evidence, [yes_no(y)], self.sample).estimate(1.0 * y)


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
        world.combined(y).means,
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
        world.combined(y).means,
        world.means(y, birdie(world.p, y, world.places, ones).q),
        world.means(y, birdie_mixed(world.p, y, world.places, [], ones).q),
    ):
        np.testing.assert_allclose(means, world.means(y), atol=0.02)


def test_an_effect_of_first_names_misleads_birdie_but_not_the_combined_estimate(world):
    given = world.evidence.given
    y = world.draw(0.2 + 0.4 * given[:, 1] / given.sum(axis=1))
    naive = world.means(y, birdie(world.p, y, world.places, world.sample.weights).q)
    assert np.abs(naive - world.means(y)).max() > 0.04
    np.testing.assert_allclose(world.combined(y).means, world.means(y), atol=0.015)


def test_a_rare_outcome_keeps_its_ratio():
    world = World(150_000)
    y = world.draw(RATES[world.group] / 20)
    np.testing.assert_allclose(world.combined(y).means, world.means(y), rtol=0.15)


def test_numeric_outcomes_are_recovered_in_any_units(world):
    y = world.rng.normal(np.array([0, 0.8, -0.4])[world.group])
    none = sparse.csr_array((len(y), 0))
    linear = birdie_linear(world.p, y, none, world.sample.weights)
    np.testing.assert_allclose(world.means(y, linear.q), world.means(y), atol=0.03)
    skewed = np.exp(y / 2)
    plain, dollars = (
        Combined(world.evidence, [Number(v)], world.sample).estimate(v)
        for v in (skewed, 1e6 + 1e4 * skewed)
    )
    np.testing.assert_allclose(plain.means, world.means(skewed), atol=0.04)
    np.testing.assert_allclose(dollars.means, 1e6 + 1e4 * plain.means)


def test_controls_remove_a_gap_that_they_explain(world):
    x = world.draw(np.array([0.2, 0.7, 0.4])[world.group])
    y = world.draw(0.1 + 0.5 * x)
    model = Combined(world.evidence, [yes_no(y), yes_no(x)], world.sample)
    assert np.ptp(model.estimate(1.0 * y).means) == pytest.approx(0.25, abs=0.03)
    assert np.ptp(model.estimate(1.0 * y, yes_no(x).regressors()).means) < 0.025


def test_adjusted_means_and_errors_are_those_of_least_squares():
    world = World(500)
    x, w = world.rng.normal(world.group[:, None], size=(500, 2)), world.rng.uniform(0.5, 2, 500)
    y = x[:, 0] + world.rng.normal(world.group)
    design = np.hstack([world.known, x - np.average(x, 0, w)])
    fit = LinearRegression(fit_intercept=False).fit(design, y, w)
    terms = (design * (w * (y - fit.predict(design)))[:, None]) @ np.linalg.inv(
        (design.T * w) @ design
    )
    estimate = GroupMeans(world.known, y, Sample(w), sparse.csr_array(x)).estimate()
    np.testing.assert_allclose(estimate.means, fit.coef_[:3])
    gap = np.array([-1, 1, 0])
    assert gap @ estimate.covariance @ gap == pytest.approx(np.square(terms[:, :3] @ gap).sum())


def test_with_every_label_it_is_the_plain_rate(world):
    estimate, rates = world.combined(world.y, world.labelled(1)), world.means(world.y)
    np.testing.assert_allclose(estimate.means, rates, atol=1e-12)
    np.testing.assert_allclose(errors(estimate) ** 2, rates * (1 - rates) / world.known.sum(axis=0))
    assert np.isnan(estimate.labels_to_halve).all()


def test_labels_that_follow_the_outcome_correct_wrong_probabilities(world):
    # Surnames have an effect of their own, and the priors are for another population.
    surname = world.evidence.surname
    y = world.draw(0.1 + 0.6 * surname[:, 1] / surname.sum(axis=1))
    wrong = special.softmax(np.log(world.p) + np.array([0, -1, 0.5]), axis=1)
    evidence = replace(world.labelled(0.03 + 0.15 * y), p=wrong)
    truth, has = world.means(y), evidence.is_training
    assert np.abs(world.combined(y, replace(world.evidence, p=wrong)).means - truth).max() > 0.2
    assert np.abs(world.means(y[has], world.known[has]) - truth).min() > 0.2
    np.testing.assert_allclose(world.combined(y, evidence).means, truth, atol=0.04)


def test_labels_that_skip_the_largest_group_do_not_speak_for_the_rest(world):
    model = Combined(world.labelled(world.group > 0), [yes_no(world.y)], world.sample)
    assert not model.uses_labels
    assert model.q[world.group == 0, 0].mean() > 0.6


def test_partial_labels_settle_what_they_can(world):
    is_second = world.known[:, 1:2]
    recorded = is_second * [0, 1, 0] + (1 - is_second) * [1, 0, 1]
    evidence = replace(world.evidence, recorded=recorded, is_training=np.ones(len(recorded), bool))
    estimate = world.combined(world.y, evidence)
    assert estimate.means[1] == pytest.approx(world.means(world.y)[1])
    np.testing.assert_allclose(estimate.means, world.means(world.y), atol=0.02)


@pytest.mark.parametrize("share", [0, 0.1])
def test_intervals_cover_the_planted_rates_and_are_not_wasteful(share):
    misses, margins = [], []
    for seed in range(40):
        world = World(2_000, seed)
        estimate = world.combined(world.y, world.labelled(share * (0.5 + 2 * world.y)))
        misses.append(estimate.means - RATES)
        margins.append(1.96 * errors(estimate))
    assert np.mean(np.abs(misses) < margins) >= 0.93
    # They also allow for names that mislead, which these do not.
    needed = 1.96 * np.sqrt(np.mean(np.square(misses), axis=0))
    assert (np.mean(margins, axis=0) < 1.75 * needed).all()


def test_birdie_errors_match_the_spread_of_its_estimates():
    estimates = []
    for seed in range(80):
        world = World(2_000, seed)
        q = birdie(world.p, world.y, 0 * world.y, world.sample.weights).q
        estimates.append(updated_means(q, 1.0 * world.y, world.sample))
    spread = np.std([e.means for e in estimates], axis=0)
    np.testing.assert_allclose(np.mean([errors(e) for e in estimates], axis=0), spread, rtol=0.25)


def test_the_labels_asked_for_do_halve_the_interval(world):
    before = world.combined(world.y)
    after = world.combined(world.y, world.labelled(before.labels_to_halve[1] / len(world.y)))
    assert errors(after)[1] / errors(before)[1] == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_copies_in_a_cluster_add_no_precision(share):
    world = World(2_000)
    evidence, rows = world.labelled(share), np.repeat(np.arange(2_000), 5)
    y, sample = world.y[rows], Sample(np.ones(len(rows)), (rows,))
    copied = Combined(evidence.take(rows), [yes_no(y)], sample).estimate(1.0 * y)
    np.testing.assert_allclose(errors(copied), errors(world.combined(world.y, evidence)), rtol=0.05)


def test_without_names_the_interval_admits_it(world):
    flat = np.ones_like(world.p)
    blind = replace(world.evidence, p=world.evidence.stages()[0], surname=flat, given=flat)
    estimate = world.combined(world.y, blind)
    np.testing.assert_allclose(estimate.means, world.means(world.y, blind.p), atol=1e-3)
    assert (np.abs(estimate.means - RATES) < 1.96 * errors(estimate)).all()
    assert errors(estimate).max() < 0.2


def test_a_small_stratum_leans_on_the_whole_file(world):
    whole, rows = Combined(world.evidence, [yes_no(world.y)], world.sample), np.arange(40)
    part = world.evidence.take(rows), [yes_no(world.y[rows])], world.sample.take(rows)
    alone, leaning = Combined(*part), Combined(*part, partial(names_prior, centre=whole.effects))
    assert (
        np.abs(leaning.effects - whole.effects).sum() < np.abs(alone.effects - whole.effects).sum()
    )


@pytest.mark.parametrize("seed", range(30))
def test_any_tiny_file_gives_rates_and_finite_errors(seed):
    world = World(1 + seed // 2, seed)
    y = world.y * (seed % 3 > 0)
    sample = Sample(world.rng.lognormal(0, 2, len(y)), (world.places // 10,))
    control = Number(np.where(world.draw(0.3), np.nan, world.group))
    model = Combined(world.labelled(seed % 4 / 4), [yes_no(y), control], sample)
    assert model.is_converged
    plain = model.estimate(1.0 * y)
    assert not (np.abs(plain.means - 0.5) > 0.5 + 1e-9).any()
    for estimate in (plain, model.estimate(1.0 * y, control.regressors())):
        assert np.isfinite(estimate.covariance).all()


def test_propensity_finds_a_place_that_records_nothing(world):
    chance = (0.1 + 0.3 * world.y) * (world.places > 2)
    fitted = label_propensity(world.draw(chance) > 0, [world.y[:, None]], world.places)
    assert np.abs(fitted - chance).mean() < 0.02
    assert fitted[world.places <= 2].max() < 0.04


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


def test_how_an_ethnic_group_marks_its_race_does_not_bend_its_estimate(world):
    # The third group marks one of the two races, and which depends on the outcome.
    race = np.where(world.group == 2, world.draw(0.05 + 0.5 * world.y), world.group)
    recorded = np.array([[1, 0, 0.775], [0, 1, 0.225]])[race]
    evidence = replace(world.evidence, recorded=recorded, is_training=np.ones(len(race), bool))
    estimate = world.combined(world.y, evidence)
    assert abs(estimate.means[2] - RATES[2]) < 1.96 * errors(estimate)[2] < 0.07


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
    model = Combined(
        replace(world.labelled(seed % 2 / 2), p=p), [y, Number(np.full(n, np.nan))], sample
    )
    for estimate in [*estimates, model.estimate(values)]:
        assert np.isfinite(estimate.covariance).all()
        assert np.isfinite(estimate.sizes).all()
