"""What names alone say of how the groups differ in an outcome, and how far to believe it."""

import numpy as np

from onomast.stats import Floats, Ints
from onomast.stats.sampling import sum_by
from onomast.stats.tilt import Belief, fit_totals, log_odds, open_covariance

# Weighting takes race to add nothing to names and place, and understates. An instrument takes
# names to add nothing to race, and overstates. The estimate stops short of the instrument's by up
# to this share of the way between them,
_SHORTFALL = 0.25
# all of it once names explain this much beyond race, as a share of what race explains.
_PLAIN_MISFIT = 0.1
# The share's standard deviation, for all groups at once and again for each.
_SHORTFALL_SPREAD = 0.15
# Standard deviations of one group's log odds ratio: before any data,
_EFFECT = 0.8
# of given names' own effect, since they also carry age, sex and class,
_GIVEN_NAME_EFFECT = 0.4
# and of the bias that remains when names show no effect at all.
_RESIDUAL_BIAS = 0.15
# Names have small effects of their own, which more records do not average away. They blur the
# regression as sampling would with this many records of an evenly split outcome.
_SHARPEST = 5_000
# Below this share of a group's membership explained by the evidence, what seems to be the group's
# effect is mostly that of rare names, and is scaled down in proportion.
_WELL_MARKED = 0.1
# Records in a place at which half of the place's mean is taken out.
_PLACE_POOLING = 10


def instrument_tilt(
    stages: tuple[Floats, Floats, Floats],
    features: Floats,
    weights: Floats,
    places: Ints,
    centre: Floats | float,
) -> Belief:
    """The tilt of the probabilities by `features`, whose first column is 1 and the rest centred.

    `stages` are the probabilities given the place; given also first and middle names; and given
    also the surname. A ridge regression of each feature on these steps finds the groups'
    differences from the surname's step, and from given names only where surnames are weak.
    `weights` sum to the effective number of records. `centre` is the tilt expected beforehand.
    """
    at_place, at_given, p = stages
    n_groups, n = p.shape[1], weights.sum()
    columns = [p - at_place, at_given - at_place, at_place, *map(log_odds, stages)]
    steps = _within_places(np.hstack(columns), weights, places)
    targets = _within_places(features[:, 1:], weights, places)
    # On its principal axes the features' noise is independent, and a difference of means is the
    # axis's variance times the log odds ratio.
    variances, axes = np.linalg.eigh((targets.T * weights) @ targets / n)
    variances = np.maximum(variances, 0)
    weighted = steps.T * weights
    gram, cross = weighted @ steps, weighted @ targets @ axes
    varies = variances > 1e-9
    trust = _trust(gram, cross[:, varies] / np.sqrt(variances[varies]), n_groups)

    used = slice(3 * n_groups)
    precision = np.diag(np.repeat([_EFFECT, _GIVEN_NAME_EFFECT, 10 * _EFFECT], n_groups) ** -2.0)
    sharpness = variances / (1 + 4 * variances * n / _SHARPEST)
    inverses = np.linalg.inv(sharpness[:, None, None] * gram[used, used] + precision)[:, :n_groups]
    expected = axes.T @ np.broadcast_to(centre, (len(axes), n_groups)) / trust
    moments = (cross[used] * sharpness).T
    moments[:, :n_groups] += variances[:, None] * expected / _EFFECT**2
    differences = axes @ np.einsum("ags,as->ag", inverses, moments)
    noise = np.einsum("fa,agh,ea->fgeh", axes, inverses[:, :, :n_groups], axes)

    # Weighting misses the covariance of group and feature among records with equal evidence.
    within = open_covariance(p, weights)
    totals = (features.T * weights) @ p
    shares = totals[0] / n
    marked = np.clip((1 - np.diag(within) / (n * shares * (1 - shares))) / _WELL_MARKED, 0, 1)
    totals[1:] += trust * marked * (differences - differences @ shares[:, None]) @ within
    # A slight penalty keeps the tilt finite where a total is out of reach, such as a rate below 0.
    penalty = 0.02 * np.outer(weights @ np.square(features) / n, np.diag(within)) + 1e-3
    fit = fit_totals(p, totals, features, weights, penalty)

    bias = (fit.mean[1:] - fit.mean[1:] @ (weights @ p)[:, None] / n) * _SHORTFALL_SPREAD / trust
    covariance = np.zeros((fit.mean.size, fit.mean.size))
    covariance[n_groups:, n_groups:] = (
        noise.reshape(bias.size, bias.size)
        + np.outer(bias, bias) * (1 + np.tile(np.eye(n_groups), (len(bias), len(bias))))
        + _RESIDUAL_BIAS**2 * np.eye(bias.size)
    )
    return Belief(fit.mean, covariance, fit.is_converged)


def _trust(gram: Floats, cross: Floats, n_groups: int) -> float:
    """How far to go towards the instrument, by a test of its assumption.

    If names act only through race, the outcome is linear in the final probabilities, and neither
    given names nor log odds explain any more. Trust rises only as far as the data rule that out.
    """

    def explained(*blocks: int) -> float:
        kept = np.flatnonzero(np.isin(np.arange(len(gram)) // n_groups, blocks))
        ridge = gram[np.ix_(kept, kept)] + 1e-3 * np.eye(len(kept))
        return float(np.vdot(cross[kept], np.linalg.solve(ridge, cross[kept])))

    by_place, with_race, with_names = explained(2, 3), explained(0, 2, 3), explained(*range(6))
    freedom = (3 * n_groups - 1) * cross.shape[1]
    misfit_at_most = max(with_names - with_race - freedom, 0) + 2 * (2 * freedom) ** 0.5
    share = misfit_at_most / max(with_race - by_place, 1e-9)
    return 1 - _SHORTFALL * min(1.0, float(share) / _PLAIN_MISFIT)


def _within_places(values: Floats, weights: Floats, places: Ints) -> Floats:
    """Centre the columns, and take out each place's mean as far as its records determine it."""
    centred: Floats = values - weights @ values / weights.sum()
    sizes = np.bincount(places, weights) + _PLACE_POOLING
    centred -= (sum_by(places, centred * weights[:, None]) / sizes[:, None])[places]
    return centred
