"""How records were sampled: their weights, and which of them are not independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onomast.stats import Floats, Ints


def sum_by(codes: Ints, values: Floats, size: int = 0) -> Floats:
    """Sum the rows of `values` that share a code."""
    return np.column_stack([np.bincount(codes, column, size) for column in values.T])


def thin(rows: Ints, limit: int) -> tuple[Ints, float]:
    """At most `limit` of the rows, drawn with a fixed seed, and how many each stands for."""
    if len(rows) <= limit:
        return rows, 1.0
    drawn = np.random.default_rng(0).choice(rows, limit, replace=False)
    return np.sort(drawn), len(rows) / limit


@dataclass(frozen=True)
class Sample:
    """Positive weights, and one array of codes for each way in which records are clustered."""

    weights: Floats
    clusterings: tuple[Ints, ...] = ()

    def take(self, rows: Ints | slice) -> "Sample":
        return Sample(self.weights[rows], tuple(codes[rows] for codes in self.clusterings))

    @cached_property
    def shared_weights(self) -> Floats:
        """The total weight of each record's largest cluster."""
        totals = [np.bincount(codes, self.weights)[codes] for codes in self.clusterings]
        return np.asarray(np.max([self.weights, *totals], axis=0))

    def effective_weights(self) -> Floats:
        """The weights rescaled to sum to Kish's effective number of independent records."""
        return self.weights * float(self.weights.sum() / (self.weights @ self.shared_weights))

    def covariance(self, influence: Floats) -> Floats:
        """Cluster-robust covariance of the weighted column sums of `influence`.

        Each clustering adds its excess over independence. Only the excess's positive part counts,
        so that a few large clusters cannot narrow an interval by chance.
        """
        terms = influence * self.weights[:, None]
        independent = terms.T @ terms
        total = independent.copy()
        for codes in self.clusterings:
            sums = sum_by(codes, terms)
            scale = np.sqrt(np.diag(independent)) + 1e-100
            units = np.outer(scale, scale)
            total += positive_part((sums.T @ sums - independent) / units) * units
        return total


def positive_part(matrix: Floats) -> Floats:
    """The nearest positive semi-definite matrix to a symmetric one."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray((vectors * np.maximum(values, 0)) @ vectors.T)


def blocks(codes: Ints, size: int = 50_000) -> list[Ints]:
    """The rows, sorted by code, in runs of about `size` that never part equal codes."""
    order = np.argsort(codes, kind="stable")
    ordered = codes[order]
    cuts = np.unique(np.searchsorted(ordered, ordered[::size]))
    return np.split(order, cuts[1:])
