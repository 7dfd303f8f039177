"""BIRDiE (McCartan, Fisher, Goldin, Ho and Imai 2025) for a categorical outcome, by cells."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from onomast.stats import Floats, Ints, normalise
from onomast.stats.sampling import blocks, compact, sum_by
from onomast.stats.squarem import squarem_cycle

MAX_CYCLES = 300
# A fit has converged when no cell's rates seem further than this from their solution. Up to
# `_FEW` records, going on to full precision costs next to nothing.
_TOLERANCE, _FULL_PRECISION, _FEW = 1e-3, 1e-9, 10_000


@dataclass(frozen=True)
class Update:
    """Probabilities given the outcome as well. They are valid only for that outcome."""

    q: Floats
    is_converged: bool


class Mixture:
    """The likelihood of outcomes when theta[cell, level, group] is Pr(level | group, cell)."""

    def __init__(self, p: Floats, y: Ints, cells: Ints, weights: Floats, n_levels: int) -> None:
        n, n_groups = p.shape
        self.shape = (int(cells.max()) + 1, n_levels, n_groups)
        columns = ((cells * n_levels + y) * n_groups)[:, None] + np.arange(n_groups)
        self._matrix = sparse.csr_array(
            (p.ravel(), columns.ravel(), np.arange(n + 1) * n_groups), (n, np.prod(self.shape))
        )
        self._transposed, self._weights = self._matrix.T, weights

    def expect(self, theta: Floats) -> tuple[Floats, Floats]:
        """The expected counts in theta's shape, and each record's weighted log-likelihood."""
        likelihood = self._matrix @ theta.ravel()
        counts = theta * (self._transposed @ (self._weights / likelihood)).reshape(self.shape)
        return counts, self._weights * np.log(likelihood)


def birdie(
    p: Floats,
    y: Ints,
    cells: Ints,
    weights: Floats,
    prior: Floats | None = None,
) -> Update:
    """The saturated model, with free rates in each cell. With one cell it is the pooled model.

    `prior` holds pseudo-records by level and group: by default one for each cell and group, spread
    as the weighting estimate.
    """
    if prior is None:
        prior = sum_by(y, p) + 1e-12
        prior /= prior.sum(axis=0)
    q = np.empty(p.shape)
    goal, is_converged = _TOLERANCE if len(p) > _FEW else _FULL_PRECISION, True
    for rows in blocks(cells):
        here = compact(cells[rows])
        block = p[rows].astype(np.float64)
        theta, settled = _solve(block, y[rows], here, weights[rows], prior, goal)
        q[rows] = normalise(block * theta[here, y[rows]])
        is_converged &= settled
    return Update(q, is_converged)


def _solve(
    p: Floats, y: Ints, cells: Ints, weights: Floats, prior: Floats, goal: float
) -> tuple[Floats, bool]:
    """Iterate on records sorted by cell, leaving out the cells that have settled."""
    theta = np.tile(_shares(prior[None]), (cells[-1] + 1, 1, 1))
    active = np.arange(len(theta))
    problem = _Cells(p, y, cells, weights, prior)
    for _ in range(MAX_CYCLES):
        moved, distance = squarem_cycle(
            problem.step, theta[active].reshape(len(active), -1), problem.repair
        )
        theta[active] = moved.reshape(-1, *prior.shape)
        is_open = distance >= goal
        if not is_open.any():
            return theta, True
        kept = is_open[cells]
        if kept.mean() < 0.6:
            active, cells = active[is_open], (is_open.cumsum() - 1)[cells[kept]]
            p, y, weights = p[kept], y[kept], weights[kept]
            problem = _Cells(p, y, cells, weights, prior)
    return theta, bool(distance.max() < _TOLERANCE)


class _Cells:
    """The EM step, with each cell's rates as one row."""

    def __init__(self, p: Floats, y: Ints, cells: Ints, weights: Floats, prior: Floats) -> None:
        self._mixture = Mixture(p, y, cells, weights, len(prior))
        self._starts = np.flatnonzero(np.diff(cells, prepend=-1))
        self._prior = prior

    def step(self, rows: Floats) -> tuple[Floats, Floats]:
        counts, fits = self._mixture.expect(rows.reshape(self._mixture.shape))
        objective = np.add.reduceat(fits, self._starts) + np.log(rows) @ self._prior.ravel()
        return _shares(counts + self._prior).reshape(rows.shape), objective

    def repair(self, jump: Floats, safe: Floats) -> Floats:
        return _shares(np.maximum(jump, safe / 10).reshape(self._mixture.shape)).reshape(jump.shape)


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / np.einsum("cyr->cr", counts)[:, None])
