"""Multinomial tilts: probabilities proportional to exp(offset + features @ coefficients).

Coefficients have the shape (features, groups), and are flattened in that order in every matrix.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from onomast.stats import Floats
from onomast.stats.sampling import positive_part

_CHUNK = 10_000
# A log-likelihood, its gradient, and a function that gives its information.
_Terms = tuple[float, Floats, Callable[[], Floats]]


@dataclass(frozen=True)
class Belief:
    """A normal distribution over a tilt's coefficients. `peak` is a posterior's log height."""

    mean: Floats
    covariance: Floats
    is_converged: bool = True
    peak: float = 0.0


def normalise(p: Floats) -> Floats:
    """Scale each row to sum to one, in place."""
    p /= (p @ np.ones(p.shape[1]))[:, None]
    return p


def log_odds(p: Floats) -> Floats:
    """Bounded at about 1,000 to 1, past which no probability from names can be believed."""
    return np.log((p + 1e-3) / (1 - p + 1e-3))


def _inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix))


def exponential_tilt(p: Floats, shift: Floats) -> Floats:
    """Multiply the odds of `p` by exp(`shift`)."""
    return normalise(p * np.exp(np.clip(shift, -300, 300)))


def open_covariance(p: Floats, weights: Floats) -> Floats:
    """The covariance of the groups that `p` leaves open: how its weighted sum answers a tilt."""
    return np.asarray(np.diag(weights @ p) - (p.T * weights) @ p)


def information(p: Floats, features: Floats, weights: Floats) -> Floats:
    """The Fisher information on the coefficients, were each record's group observed."""
    n_features, n_groups = features.shape[1], p.shape[1]
    total = np.zeros((n_features * n_groups, n_features * n_groups))
    for start in range(0, len(p), _CHUNK):
        rows = slice(start, start + _CHUNK)
        x = features[rows] * np.sqrt(weights[rows, None])
        both = (x[:, :, None] * p[rows, None, :]).reshape(len(x), -1)
        total -= both.T @ both
        own = x.T @ both
        for group in range(n_groups):
            total[group::n_groups, group::n_groups] += own[:, group::n_groups]
    return total


def label_information(p: Floats, likelihood: Floats, features: Floats, weights: Floats) -> Floats:
    """The information in labels, less what the partial ones leave open."""
    partial = np.count_nonzero(likelihood, axis=1) > 1
    q = normalise(p[partial] * likelihood[partial])
    lost = information(q, features[partial], weights[partial])
    return positive_part(information(p, features, weights) - lost)


def fit_labels(
    p: Floats, likelihood: Floats, features: Floats, weights: Floats, prior: Belief
) -> Belief:
    """The posterior of the tilt that takes positive `p` to the labels, by Laplace's method.

    `likelihood` is Pr(what was recorded | group): a row of the identity matrix for a whole label.
    """

    def terms(b: Floats) -> _Terms:
        m = exponential_tilt(p, features @ b)
        joint = m * likelihood
        value = weights @ np.log(joint.sum(axis=1))
        slope = (features.T * weights) @ (normalise(joint) - m)
        return value, slope, lambda: label_information(m, likelihood, features, weights)

    return _maximise(terms, prior.mean, _inverse(prior.covariance))


def fit_labels_warily(
    p: Floats,
    likelihood: Floats,
    features: Floats,
    weights: tuple[Floats, Floats],
    priors: Sequence[tuple[float, Belief]],
) -> Belief:
    """`fit_labels` under a mixture of priors, each given with its chance.

    `weights` are the records' weights, which need not be counts, and their clusters' totals.
    """
    own, shared = weights
    fits, log_chances = [], []
    for chance, prior in priors:
        fit = fit_labels(p, likelihood, features, own, prior)
        volume = np.linalg.slogdet(fit.covariance)[1] - np.linalg.slogdet(prior.covariance)[1]
        log_chances.append(np.log(chance) + fit.peak + volume / 2)
        fitted = exponential_tilt(p, features @ fit.mean)
        noise = label_information(fitted, likelihood, features, own * shared)
        sandwich = fit.covariance @ (noise + _inverse(prior.covariance)) @ fit.covariance
        fits.append(Belief(fit.mean, sandwich, fit.is_converged and prior.is_converged))
    chances = special.softmax(log_chances)
    mean = np.average([fit.mean for fit in fits], 0, chances)
    spreads = [fit.covariance + np.outer(fit.mean - mean, fit.mean - mean) for fit in fits]
    return Belief(mean, np.average(spreads, 0, chances), all(fit.is_converged for fit in fits))


def fit_totals(
    p: Floats, totals: Floats, features: Floats, weights: Floats, penalty: Floats
) -> Belief:
    """The least tilt of `p` that brings each group's weighted feature sums near to `totals`."""

    def terms(b: Floats) -> _Terms:
        m = p * np.exp(np.clip(features @ b, -300, 300))
        value = np.sum(totals * b) - weights @ np.log(m.sum(axis=1))
        slope = totals - (features.T * weights) @ normalise(m)
        return value, slope, lambda: information(m, features, weights)

    return _maximise(terms, np.zeros_like(totals), np.diag(penalty.ravel()))


def _maximise(terms: Callable[[Floats], _Terms], centre: Floats, precision: Floats) -> Belief:
    """Newton's method with step halving, on a log-likelihood plus a normal log prior.

    It stops within a tenth of a standard error, so another optimiser would change the estimates.
    """
    best, step, reached = centre, np.zeros_like(centre), -np.inf
    covariance = _inverse(precision)
    for _ in range(100):
        trial = best + step
        value, slope, curvature = terms(trial)
        ridge = precision @ (trial - centre).ravel()
        value -= float((trial - centre).ravel() @ ridge) / 2
        if not value >= reached:
            step /= 2
            continue
        best, reached = trial, value
        covariance = _inverse(curvature() + precision)
        gradient = slope.ravel() - ridge
        step = (covariance @ gradient).reshape(centre.shape)
        if gradient @ step.ravel() < 0.01:  # the Newton decrement
            return Belief(best + step, covariance, True, reached)
        step /= max(1.0, np.abs(step).max() / 3)
    return Belief(best, covariance, False, reached)
