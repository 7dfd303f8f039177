"""fBISG (Imai, Olivella and Rosenman 2022), by the deterministic CVB0 updates."""

import numpy as np

from onomast.stats import Floats, Ints, normalise
from onomast.stats.sampling import blocks

_TOLERANCE = 1e-8
_MAX_STEPS = 20_000


def fbisg(likelihood: Floats, places: Ints, counts: Floats) -> tuple[Floats, bool]:
    """Each record's probabilities when census counts are a noisy sample, and whether they settled.

    `likelihood` is Pr(name | group), up to a factor for each record. `places` index the rows of
    `counts`. Places are independent, so they are solved a block at a time.
    """
    q = np.empty(likelihood.shape)
    mixer = np.random.default_rng(0).random(likelihood.shape[1])
    is_converged = True
    for rows in blocks(places):
        # Records with one place and one likelihood form a cell, and are updated once.
        key = places[rows] + 1j * (likelihood[rows] @ mixer)
        _, first, cell, sizes = np.unique(key, True, True, True)
        cells = rows[first]
        solved, settled = _solve(likelihood[cells], places[cells], counts, sizes)
        q[rows] = solved[cell]
        is_converged &= settled
    return q, is_converged


def _solve(likelihood: Floats, places: Ints, counts: Floats, sizes: Ints) -> tuple[Floats, bool]:
    """Iterate on cells sorted by place, leaving out each place once it has settled."""
    solved = normalise((counts[places] + 1) * likelihood)
    active = np.arange(len(places))
    for _ in range(_MAX_STEPS // 4):
        starts = np.flatnonzero(np.diff(places[active], prepend=-1))
        lengths = np.diff(starts, append=len(active))
        census = counts[places[active[starts]]] + 1
        q, names, size = solved[active], likelihood[active], sizes[active, None].astype(np.float64)
        for _ in range(4):
            last = q
            q = np.repeat(np.add.reduceat(size * last, starts) + census, lengths, axis=0)
            q -= last
            q *= names
            normalise(q)
        solved[active] = q
        change = np.maximum.reduceat(np.abs(q - last), starts).max(axis=1)
        active = active[np.repeat(change >= _TOLERANCE, lengths)]
        if not len(active):
            return solved, True
    return solved, False
