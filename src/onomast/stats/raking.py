"""Raking: the smallest change to probabilities, in relative entropy, that meets known totals."""

import numpy as np
from scipy import sparse

from onomast.stats import Floats, Ints

MAX_STEPS = 500
TOLERANCE = 1e-9


def rake(p: Floats, places: Ints, shares: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Rescale `p` (records, groups) until each place's mean is its row of `shares`.

    Returns the probabilities and each place's largest miss. Zeros stay zero, so a target may be
    out of reach. Within a place, every record's odds change by the same factors.
    """
    n = len(p)
    totals = np.bincount(places, weights, len(shares))
    by_place = sparse.csc_array((weights, places, np.arange(n + 1)), shape=(len(shares), n))
    targets = shares * totals[:, None]
    raked, factors = p, np.ones_like(shares)
    for _ in range(MAX_STEPS):
        sums = np.asarray(by_place @ raked)
        misses = np.abs(sums - targets).max(axis=1) / np.where(totals > 0, totals, 1)
        if misses.max() < TOLERANCE:
            break
        factors *= np.divide(targets, sums, out=np.ones_like(sums), where=sums > 0)
        # The floor keeps a record that only groups with a zero target could claim.
        factors = np.maximum(factors / (factors.max(axis=1, keepdims=True) + 1e-300), 1e-150)
        raked = p * factors[places]
        raked /= raked.sum(axis=1, keepdims=True)
    return raked, misses
