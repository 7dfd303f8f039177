"""BIRDiE with each group's rates partially pooled over places."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import optimize, sparse

from onomast.stats import Floats, Ints, normalise
from onomast.stats.birdie import MAX_CYCLES, Mixture, Update
from onomast.stats.sampling import sum_by, thin
from onomast.stats.variables import combine, indicators

# Prior standard deviations, in log odds.
_INTERCEPT, _COVARIATE, _PLACE = 2.0, 0.2, 0.3
_FIT_RECORDS = 200_000


def birdie_mixed(
    p: Floats, y: Ints, places: Ints, covariates: Sequence[Ints], weights: Floats
) -> Update:
    """Pr(y | group) is a softmax of the group's intercept, covariate effects and place effect."""
    cells = combine(places, *covariates)
    example = np.empty(cells.max() + 1, dtype=np.int64)
    example[cells] = np.arange(len(cells))
    terms = [(np.zeros_like(places), _INTERCEPT), (places, _PLACE)]
    terms += [(codes, _COVARIATE) for codes in covariates]
    design = sparse.hstack([indicators(c[example]) * sd for c, sd in terms], format="csr")

    rows, _ = thin(np.arange(len(p)), _FIT_RECORDS)
    seen, fit_cells = np.unique(cells[rows], return_inverse=True)
    x, n_levels = design[seen], int(y.max()) + 1
    mixture = Mixture(p[rows].astype(np.float64), y[rows], fit_cells, weights[rows], n_levels)
    # Effects are scaled by their rough curvature, which spares L-BFGS most of its steps.
    mass = x.power(2).T @ sum_by(fit_cells, p[rows] * weights[rows, None])
    scale = np.tile((1 + mass / (4 * n_levels)) ** -0.5, n_levels)

    def rates(x: sparse.csr_array, effects: Floats) -> Floats:
        odds = np.exp(np.clip(x @ effects, -100, 100)).reshape(-1, *mixture.shape[1:])
        return np.asarray(odds / np.einsum("cyr->cr", odds)[:, None])

    def loss(scaled: Floats) -> tuple[float, Floats]:
        effects = scaled.reshape(scale.shape) * scale
        theta = rates(x, effects)
        counts, fits = mixture.expect(theta)
        counts -= theta * np.einsum("cyr->cr", counts)[:, None]
        slope = effects - x.T @ counts.reshape(len(counts), -1)
        return np.vdot(effects, effects) / 2 - fits.sum(), (slope * scale).ravel()

    options: Any = {"maxiter": MAX_CYCLES, "maxcor": 4, "gtol": 0.02, "ftol": 1e-12}
    fit = optimize.minimize(
        loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options
    )
    theta = rates(design, fit.x.reshape(scale.shape) * scale)
    return Update(normalise(p * theta[cells, y]), bool(fit.success))
