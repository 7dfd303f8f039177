"""Ridge multinomial regression with an offset, to which the fit shrinks."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse

from onomast.stats import Floats


@dataclass(frozen=True)
class Design:
    """The terms of a regression. Records lie along the last axis, where numpy is fastest."""

    offset: Floats  # (groups, records): the log-probabilities to correct
    tied: Floats  # (terms, groups, records): one coefficient a term, shared by the groups
    dense: Floats  # (terms, records): one coefficient a term and group
    indicators: sparse.csr_array  # (records, terms): likewise

    def scores(self, coefficients: Floats) -> Floats:
        """Log-probabilities up to a constant, as (groups, records)."""
        tied, rest = np.split(coefficients, [len(self.tied)])
        dense, indicators = np.split(rest.reshape(-1, len(self.offset)), [len(self.dense)])
        scores: Floats = dense.T @ self.dense
        scores += self.offset
        scores += np.tensordot(tied, self.tied, 1)
        scores += (self.indicators @ indicators).T
        return scores

    def project(self, residuals: Floats) -> Floats:
        """Each coefficient's term, summed against `residuals` (groups, records)."""
        by_group = np.vstack([self.dense @ residuals.T, self.indicators.T @ residuals.T])
        return np.concatenate([np.tensordot(self.tied, residuals, 2), by_group.ravel()])


def log_partition(scores: Floats) -> tuple[Floats, Floats]:
    """Each record's log-sum-exp of `scores` (groups, records), and its gradient, the softmax.

    SciPy's two functions would each take the exponentials, which are most of a fit's time.
    """
    peak = scores.max(axis=0)
    p = np.exp(scores - peak)
    total = p.sum(axis=0)
    p /= total
    return peak + np.log(total), p


def fit_multinomial(
    design: Design, shares: Floats, weights: Floats, prior_sd: Floats, **options: float
) -> Floats:
    """The posterior mode of the coefficients, under independent normal priors around zero.

    `shares` (groups, records) sum to one for each record. `options` are those of L-BFGS-B.
    """
    _, start = log_partition(design.offset)
    squared = Design(design.offset, design.tied**2, design.dense**2, design.indicators)
    # Searching in units of each coefficient's standard error takes several times fewer steps.
    unit = (squared.project(weights * start * (1 - start)) + prior_sd**-2) ** -0.5

    def objective(x: Floats) -> tuple[float, Floats]:
        coefficients = x * unit
        scores = design.scores(coefficients)
        log_total, residuals = log_partition(scores)
        loss = weights @ (log_total - np.einsum("gi,gi->i", shares, scores))
        residuals -= shares
        residuals *= weights
        ridge = coefficients / prior_sd**2
        return float(loss + ridge @ coefficients / 2), (design.project(residuals) + ridge) * unit

    fit = optimize.minimize(objective, 0 * unit, jac=True, method="L-BFGS-B", options=options)
    return np.asarray(fit.x * unit)
