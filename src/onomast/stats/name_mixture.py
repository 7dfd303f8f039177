"""Learn which groups hold which names, from records whose groups are known only in probability.

The model is BISG's: a record's group comes from its prior, and its names from its group. Plain EM
would give each rare name wholly to one group, on the word of its own holders. So every record is
scored on the counts of the other records, which start from those of names that end the same way.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from onomast.stats import Floats, Ints

# Single precision halves the memory of a roll of millions.
Shares = NDArray[np.float32]

PRIOR_PEOPLE = 5.0
TOLERANCE = 2e-3
MAX_ROUNDS = 150
CHUNK = 8192
SHAPES = (0.1, 20.0)


@dataclass(frozen=True)
class NameColumn:
    """One kind of name, such as the surname, of every record."""

    codes: Ints  # for each record, its name's index, or -1 for none
    endings: Ints  # for each name, the index of its last letters
    known: Floats  # for each name and group, 1 where the user vouches for the pair


def name_counts(column: NameColumn, shares: Shares, weights: Floats) -> Floats:
    """The expected number of people for each name and group."""
    return np.asarray(_adder(column.codes, weights, len(column.endings)) @ shares, dtype=float)


def fit_mixture(prior: Shares, weights: Floats, columns: Sequence[NameColumn]) -> Shares:
    """Each record's group probabilities at the fixed point. A prior of 0 or 1 is never moved.

    A weight is the number of people that a record stands for. The columns must be independent
    given the group: first and middle names together would sort people by sex.
    """
    adders = [_adder(column.codes, weights, len(column.endings)) for column in columns]
    own_weight = np.minimum(weights, 1).astype(np.float32)[:, None]
    shares, previous = prior.copy(), None
    for _ in range(MAX_ROUNDS):
        counts = [np.asarray(adder @ shares, dtype=float) for adder in adders]
        stacked = np.vstack(counts)
        sizes = stacked.sum(axis=0) + 1e-6
        if previous is not None and (abs(stacked - previous).sum(axis=0) < TOLERANCE * sizes).all():
            break
        previous = stacked
        tables = [_with_prior(n, column) for n, column in zip(counts, columns, strict=True)]
        for start in range(0, len(shares), CHUNK):
            rows = slice(start, start + CHUNK)
            own, updated = shares[rows] * own_weight[rows], prior[rows].copy()
            for column, (table, scale) in zip(columns, tables, strict=True):
                codes = column.codes[rows]
                likelihood = np.maximum(table.take(codes, axis=0) - own, 1e-9) * scale
                likelihood[codes < 0] = 1
                updated *= likelihood
            shares[rows] = updated / np.einsum("ij->i", updated)[:, None]
    return shares


def _with_prior(counts: Floats, column: NameColumn) -> tuple[Shares, Shares]:
    """Counts plus pseudo-counts, and the factor that turns them into likelihoods."""
    holders = counts.sum(axis=1, keepdims=True)
    overall = (counts.sum(axis=0) + 1e-6) / (holders.sum() + 1e-6)
    # A name has one vote at most on its ending, and none on its own start.
    votes = counts / np.maximum(holders, PRIOR_PEOPLE)
    by_ending = _adder(column.endings, np.ones(len(votes)), len(votes)) @ votes
    start = np.maximum(by_ending[column.endings] - votes, 0) + overall
    start *= PRIOR_PEOPLE / start.sum(axis=1, keepdims=True)
    # The user's word weighs as much as all the holders, who can still show the name to be shared.
    table = counts + start + column.known * holders
    return table.astype(np.float32), (1 / overall).astype(np.float32)


def _adder(codes: Ints, weights: Floats, size: int) -> sparse.csc_array:
    """The matrix that sums rows by code, weighted. A negative code counts nowhere."""
    values = np.where(codes < 0, 0, weights).astype(np.float32)
    layout = (values, np.maximum(codes, 0), np.arange(len(codes) + 1))
    return sparse.csc_array(layout, shape=(size, len(codes)))


def smooth_counts(counts: Floats, shares: Floats) -> Floats:
    """Draw each name's counts towards `shares`, as far as chance can explain the difference.

    A count is Poisson around its expectation times a gamma variable of mean 1. The gamma's shape
    is fitted for each group, so a group with few people or no names of its own is drawn further.
    """
    holders = counts.sum(axis=1, keepdims=True)
    expected = np.maximum(holders * shares, 1e-12)
    shapes = [_gamma_shape(n, mean) for n, mean in zip(counts.T, expected.T, strict=True)]
    posterior = expected * (counts + shapes) / (expected + shapes)
    # Smoothing moves people between names: no group, and no name, gains or loses any.
    for _ in range(20):
        posterior *= counts.sum(axis=0) / posterior.sum(axis=0)
        posterior *= holders / posterior.sum(axis=1, keepdims=True)
    return np.asarray(posterior)


def _gamma_shape(counts: Floats, expected: Floats) -> float:
    def loss(log_shape: float) -> float:
        """The negative binomial's log-likelihood, negated, without what is constant."""
        a = np.exp(log_shape)
        ways = special.gammaln(counts + a) - special.gammaln(a)
        return float(((counts + a) * np.log(expected + a) - a * log_shape - ways).sum())

    low, high = np.log(SHAPES)
    fit = optimize.minimize_scalar(loss, bounds=(low, high), options={"xatol": 0.05})
    return float(np.exp(fit.x))
