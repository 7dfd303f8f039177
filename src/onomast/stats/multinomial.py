"""Ridge multinomial regression with an offset, to which the fit shrinks."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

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
        scores = self.offset.copy(order="K")
        scores += dense.T @ self.dense
        scores += np.tensordot(tied, self.tied, 1)
        scores += (self.indicators @ indicators).T
        return scores

    def project(self, residuals: Floats) -> Floats:
        """Each coefficient's term, summed against `residuals` (groups, records)."""
        by_group = np.vstack([self.dense @ residuals.T, self.indicators.T @ residuals.T])
        return np.concatenate([np.tensordot(self.tied, residuals, 2), by_group.ravel()])

    def information(self, weights: Floats) -> Floats:
        """The diagonal of the Fisher information, where every coefficient is zero."""
        p = special.softmax(self.offset, axis=0)
        squared = Design(self.offset, self.tied**2, self.dense**2, self.indicators)
        return squared.project(weights * p * (1 - p))


def fit_multinomial(
    design: Design,
    counts: Floats,
    weights: Floats | float,
    information: Floats,
    precision: Floats | float,
    **options: float,
) -> Floats:
    """The posterior mode under normal priors around zero, by L-BFGS-B with `options`.

    `counts` (groups, records) sum to `weights`. A long search amplifies rounding error, so even
    the order of these sums shows in the second decimal of a pack's spelling weights.
    """
    # Searching in units of each coefficient's standard error takes several times fewer steps.
    unit = 1 / np.sqrt(information + precision)

    def objective(x: Floats) -> tuple[float, Floats]:
        coefficients = x * unit
        log_p = special.log_softmax(design.scores(coefficients), axis=0)
        gradient = design.project(np.exp(log_p) * weights - counts) + precision * coefficients
        log_p *= counts
        return (precision * coefficients**2).sum() / 2 - log_p.sum(), gradient * unit

    fit = optimize.minimize(objective, 0 * unit, jac=True, method="L-BFGS-B", options=options)  # type: ignore[call-overload]
    return np.asarray(fit.x * unit)
