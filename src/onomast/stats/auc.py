"""ROC curves, and the multiclass AUC of Hand and Till (2001, Mach. Learn. 45:171)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from onomast.stats import Floats, Ints

# Scores that are equal but for rounding error must tie, on every engine.
DIGITS = 12
# The AUC uses every record. Its variance needs only this many from each group.
VARIANCE_SAMPLE = 5000
Z = 1.959963984540054


@dataclass(frozen=True)
class Area:
    """An AUC with its 95% interval."""

    auc: float
    low: float
    high: float


class _Scores:
    """One column of scores among the members of one group, in ascending order."""

    def __init__(self, scores: Floats, weights: Floats) -> None:
        if np.ptp(weights) == 0:  # several times faster than sorting by index
            self.values = np.sort(scores)
        else:
            order = np.argsort(scores)
            self.values, weights = scores[order], weights[order]
        self.weights = weights
        self.running = np.concatenate([[0.0], np.cumsum(weights)])

    def share_below(self, scores: Floats) -> Floats:
        """The share of members below each score, with ties counting half."""
        left = self.running[np.searchsorted(self.values, scores, "left")]
        right = self.running[np.searchsorted(self.values, scores, "right")]
        shares: Floats = (left + right) / (2 * self.running[-1])
        return shares

    def weight_from(self, thresholds: Floats) -> Floats:
        weights: Floats = self.running[-1] - self.running[np.searchsorted(self.values, thresholds)]
        return weights

    def outranks(self, other: "_Scores") -> float:
        """The chance that one of these scores exceeds one of the other's."""
        if len(self.values) > len(other.values):
            return 1 - other.outranks(self)
        return float(np.average(other.share_below(self.values), weights=self.weights))


class Ranking:
    """How well probabilities `p` (records, groups) rank records by their true group.

    Groups that no record of positive weight belongs to are left out of everything.
    """

    def __init__(self, p: Floats, truth: Ints, weights: Floats | None = None) -> None:
        weights = np.ones(len(truth)) if weights is None else weights
        members = {g: np.flatnonzero((truth == g) & (weights > 0)) for g in range(p.shape[1])}
        self.counts = {g: len(rows) for g, rows in members.items() if len(rows)}
        self._scores: dict[tuple[int, int], _Scores] = {}  # by column, then true group
        self._samples: dict[int, tuple[Floats, Floats]] = {}
        for g, n in self.counts.items():
            scores, w = p[members[g]].round(DIGITS), weights[members[g]]
            for column in self.counts:
                self._scores[column, g] = _Scores(scores[:, column], w)
            # Evenly spaced ranks, so that the order of the records does not matter.
            size = min(n, VARIANCE_SAMPLE)
            picked = np.argsort(scores[:, g])[(2 * np.arange(size) + 1) * n // (2 * size)]
            self._samples[g] = scores[picked], w[picked]
        self._sizes = {g: _effective_size(self._scores[g, g].weights) for g in self.counts}
        self.pairs = list(combinations(self.counts, 2))
        ordered = [*self.pairs, *((b, a) for a, b in self.pairs)]
        self._auc = {(a, b): self._scores[a, a].outranks(self._scores[a, b]) for a, b in ordered}
        self._placements = {(a, b): self._place(a, b) for a, b in ordered}

    def _place(self, a: int, b: int) -> Floats:
        """For sampled members of a, the share of b that they are ranked rightly against."""
        scores, _ = self._samples[a]
        own = self._scores[a, b].share_below(scores[:, a])
        return (own + 1 - self._scores[b, b].share_below(scores[:, b])) / 2

    def area(self, pairs: list[tuple[int, int]]) -> Area:
        """The mean of A(a|b) and A(b|a) over the pairs; over `self.pairs`, Hand and Till's AUC."""
        both_ways = [*pairs, *((b, a) for a, b in pairs)]
        auc = float(np.mean([self._auc[pair] for pair in both_ways]))
        variance = 0.0
        for g in {a for a, _ in both_ways}:
            # The variance of a U-statistic, from each record's part in it.
            parts = np.sum([self._placements[a, b] for a, b in both_ways if a == g], axis=0)
            _, w = self._samples[g]
            spread = np.average((parts - np.average(parts, weights=w)) ** 2, weights=w**2)
            # A few records that happen to be ranked perfectly must not close the interval, so the
            # spread is at least what one record ranked at random would add.
            size, rivals = self._sizes[g], sum(a == g for a, _ in both_ways)
            variance += max(spread, rivals**2 / 4 / size) / size / len(pairs) ** 2
        return Area(auc, *_interval(auc, variance))

    def one_against_rest(self, group: int) -> float:
        """The area under the group's ROC curve."""
        rest = [g for g in self.counts if g != group]
        totals = [self._scores[g, g].running[-1] for g in rest]
        return float(np.average([self._auc[group, g] for g in rest], weights=totals))

    def rates(self, group: int, thresholds: Floats) -> tuple[Floats, Floats]:
        """True and false positive rates of calling `group` wherever p is at least a threshold."""
        own = self._scores[group, group]
        rest = [self._scores[group, g] for g in self.counts if g != group]
        false = np.sum([scores.weight_from(thresholds) for scores in rest], axis=0)
        rest_total = np.sum([scores.running[-1] for scores in rest])
        return own.weight_from(thresholds) / own.running[-1], false / rest_total


def _effective_size(weights: Floats) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


def _interval(auc: float, variance: float) -> tuple[float, float]:
    """A normal interval that leans away from 0 and 1, where errors are skewed."""
    reach = Z * np.sqrt(variance)
    if reach >= min(auc, 1 - auc):
        return max(auc - reach, 0.0), min(auc + reach, 1.0)
    odds, factor = auc / (1 - auc), np.exp(reach / (auc * (1 - auc)))
    return odds / (odds + factor), odds * factor / (odds * factor + 1)
