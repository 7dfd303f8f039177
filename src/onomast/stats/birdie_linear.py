"""BIRDiE's normal linear model, for a numeric outcome."""

import numpy as np
from scipy import sparse

from onomast.stats import Floats, normalise
from onomast.stats.birdie import MAX_CYCLES, Update
from onomast.stats.sampling import thin
from onomast.stats.squarem import squarem_cycle

_FIT_RECORDS = 100_000


def birdie_linear(p: Floats, y: Floats, covariates: sparse.csr_array, weights: Floats) -> Update:
    """y is normal about each group's own line, with one variance.

    y is standardised first, so that the priors do not depend on its units.
    """
    y = (y - y.mean()) / (y.std() or 1)
    design = sparse.hstack([np.ones((len(y), 1)), covariates], format="csr")  # type: ignore[call-overload]
    rows, _ = thin(np.arange(len(y)), _FIT_RECORDS)
    x, w, prior, target = design[rows], weights[rows], p[rows], y[rows]
    ridge = np.r_[5.0, np.full(covariates.shape[1], 2.5)] ** -2

    def expect(p: Floats, y: Floats, x: sparse.csr_array, theta: Floats) -> tuple[Floats, Floats]:
        """The joint densities over each record's largest, and the log of that divisor."""
        misses = np.square(y[:, None] - x @ theta[:-1].reshape(-1, p.shape[1]))
        misses /= 2 * np.exp(theta[-1])
        least = misses.min(axis=1)
        return p * np.exp(np.maximum(least[:, None] - misses, -300)), -least - theta[-1] / 2

    def maximise(q: Floats) -> Floats:
        mass = q * w[:, None]
        grams = np.array([((x.T * column) @ x).toarray() + np.diag(ridge) for column in mass.T])
        lines = np.linalg.solve(grams, (x.T @ (mass * target[:, None])).T[:, :, None])[:, :, 0].T
        squares = np.vdot(mass, np.square(target[:, None] - x @ lines))
        return np.append(lines, np.log((3 + squares) / (w.sum() + 7)))

    def step(batch: Floats) -> tuple[Floats, Floats]:
        joint, log_divisor = expect(prior, target, x, np.clip(batch[0], -50, 50))
        objective = w @ (np.log(joint.sum(axis=1)) + log_divisor)
        return maximise(normalise(joint))[None], np.array([objective])

    theta = maximise(prior)[None]
    for _ in range(MAX_CYCLES):
        theta, distance = squarem_cycle(step, theta)
        if distance[0] < 1e-3:
            break
    return Update(normalise(expect(p, y, design, theta[0])[0]), bool(distance[0] < 1e-3))
