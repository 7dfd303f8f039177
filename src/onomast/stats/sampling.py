"""How records were sampled: their weights, and which of them are not independent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onomast.stats import Floats, Ints

_CHUNK = 50_000


def compact(codes: Ints) -> Ints:
    """The same codes, renumbered from 0 without gaps."""
    if codes.max() > 10 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return np.asarray((np.bincount(codes) > 0).cumsum()[codes] - 1)


def sum_by(codes: Ints, values: Floats) -> Floats:
    """Sum the rows of `values` that share a code."""
    return np.column_stack([np.bincount(codes, column) for column in values.T])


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

    def covariance(self, influence: Callable[[slice], Floats]) -> Floats:
        """Cluster-robust covariance of the weighted column sums of `influence`, asked for in parts.

        Each clustering adds its excess over independence. Only the excess's positive part counts,
        so that a few large clusters cannot narrow an interval by chance.
        """
        width = influence(slice(1)).shape[1]
        independent = np.zeros((width, width))
        clusters = [compact(codes) for codes in self.clusterings]
        cluster_sums = [np.zeros((codes.max() + 1, width)) for codes in clusters]
        for start in range(0, len(self.weights), _CHUNK):
            rows = slice(start, start + _CHUNK)
            terms = influence(rows) * self.weights[rows, None]
            independent += terms.T @ terms
            for codes, sums in zip(clusters, cluster_sums, strict=True):
                np.add.at(sums, codes[rows], terms)
        total = independent.copy()
        for sums in cluster_sums:
            scale = np.sqrt(np.diag(independent)) + 1e-100
            units = np.outer(scale, scale)
            total += positive_part((sums.T @ sums - independent) / units) * units
        return total


def positive_part(matrix: Floats) -> Floats:
    """The nearest positive semi-definite matrix to a symmetric one."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray((vectors * np.maximum(values, 0)) @ vectors.T)


def blocks(codes: Ints) -> list[Ints]:
    """The rows, sorted by code, in runs of about one size that never part equal codes."""
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    ordered = codes[order]
    cuts = np.unique(np.searchsorted(ordered, ordered[::_CHUNK]))
    return np.split(order, cuts[1:])
