"""A ridge multinomial regression that corrects existing scores, and shrinks to no correction."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse

from onomast.stats import Floats, Ints

MAX_ITERATIONS = 100
# Stop when a step lowers the loss by less than this share, which is far below sampling noise.
TOLERANCE = 1e-5


@dataclass(frozen=True)
class Design:
    """The terms of a correction. Records lie along the last axis, where numpy is fastest."""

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


def softmax(scores: Floats) -> Floats:
    """Probabilities from scores, both as (groups, records)."""
    p: Floats = np.exp(scores - scores.max(axis=0))
    p /= p.sum(axis=0)
    return p


def fit_correction(design: Design, labels: Ints, weights: Floats, prior_sd: Floats) -> Floats:
    """The posterior mode of the coefficients, under independent normal priors around zero."""
    own = (labels, np.arange(len(labels)))
    start = softmax(design.offset)
    squared = Design(design.offset, design.tied**2, design.dense**2, design.indicators)
    # Searching in units of each coefficient's standard error takes several times fewer steps.
    unit = (squared.project(weights * start * (1 - start)) + prior_sd**-2) ** -0.5

    def objective(x: Floats) -> tuple[float, Floats]:
        coefficients = x * unit
        residuals = softmax(design.scores(coefficients))
        loss = -weights @ np.log(residuals[own] + 1e-300)
        residuals[own] -= 1
        residuals *= weights
        pull = coefficients / prior_sd**2
        return float(loss + pull @ coefficients / 2), (design.project(residuals) + pull) * unit

    result = optimize.minimize(
        objective,
        np.zeros(len(prior_sd)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MAX_ITERATIONS, "ftol": TOLERANCE},
    )
    coefficients: Floats = result.x * unit
    return coefficients
