"""ROC curves, and the multiclass AUC of Hand and Till (2001, Mach. Learn. 45:171)."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from scipy import special

from onomast.stats import Floats, Ints

# Scores that are equal but for rounding error must tie, on every engine.
DIGITS = 12
# The AUC uses every record. Its variance needs only this many from each group.
VARIANCE_SAMPLE = 2000


@dataclass(frozen=True)
class Area:
    """An AUC with its 95% interval."""

    auc: float
    low: float
    high: float


class _Scores:
    """One column of scores among the members of one group, in ascending order."""

    def __init__(self, scores: Floats, weights: Floats | None) -> None:
        # Both are None where all weigh 1, which is several times faster.
        self.weights, self._running = None, None
        if weights is None:
            self.values = np.sort(scores)
        else:
            order = np.argsort(scores)
            self.values, self.weights = scores[order], weights[order]
            self._running = np.concatenate([[0.0], np.cumsum(self.weights)])
        self.total = len(scores) if self._running is None else self._running[-1]

    def weight_below(self, scores: Floats, side: Literal["left", "right"] = "left") -> Floats:
        """The weight of members below each score; on the right side, at or below it."""
        counts = np.searchsorted(self.values, scores, side)
        return counts.astype(np.float64) if self._running is None else self._running[counts]

    def share_below(self, scores: Floats) -> Floats:
        """The share of members below each score, with ties counting half."""
        return (self.weight_below(scores) + self.weight_below(scores, "right")) / (2 * self.total)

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
        self._sizes: dict[int, float] = {}
        is_weighted = (weights != 1).any()
        for g, n in self.counts.items():
            scores, w = p.T.take(members[g], axis=1).round(DIGITS), weights[members[g]]
            for column in self.counts:
                self._scores[column, g] = _Scores(scores[column], w if is_weighted else None)
            # Evenly spaced ranks, so that the order of the records does not matter.
            size = min(n, VARIANCE_SAMPLE)
            picked = np.argsort(scores[g])[(2 * np.arange(size) + 1) * n // (2 * size)]
            self._samples[g] = scores[:, picked], w[picked]
            self._sizes[g] = w.sum() ** 2 / np.square(w).sum()
        self.pairs = list(combinations(self.counts, 2))
        ordered = [*self.pairs, *((b, a) for a, b in self.pairs)]
        self._auc = {(a, b): self._scores[a, a].outranks(self._scores[a, b]) for a, b in ordered}
        self._placements = {(a, b): self._place(a, b) for a, b in ordered}

    def _place(self, a: int, b: int) -> Floats:
        """For sampled members of a, the share of b that they are ranked rightly against."""
        scores, _ = self._samples[a]
        own = self._scores[a, b].share_below(scores[a])
        return (own + 1 - self._scores[b, b].share_below(scores[b])) / 2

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
        totals = [self._scores[g, g].total for g in rest]
        return float(np.average([self._auc[group, g] for g in rest], weights=totals))

    def rates(self, group: int, thresholds: Floats) -> tuple[Floats, Floats]:
        """True and false positive rates of calling `group` wherever p is at least a threshold."""
        own = self._scores[group, group]
        rest = [self._scores[group, g] for g in self.counts if g != group]
        rejected = np.sum([scores.weight_below(thresholds) for scores in rest], axis=0)
        others = np.sum([scores.total for scores in rest])
        return 1 - own.weight_below(thresholds) / own.total, np.maximum(1 - rejected / others, 0)


def _interval(auc: float, variance: float) -> tuple[float, float]:
    """A normal interval that leans away from 0 and 1, where errors are skewed."""
    reach = special.ndtri(0.975) * np.sqrt(variance)
    if reach >= min(auc, 1 - auc):
        return max(auc - reach, 0.0), min(auc + reach, 1.0)
    centre, reach = special.logit(auc), reach / (auc * (1 - auc))
    return special.expit(centre - reach), special.expit(centre + reach)
