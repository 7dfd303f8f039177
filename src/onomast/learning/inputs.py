"""What the learner sees of some records: the evidence of `full`, and features, but no names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from onomast.learning.features import Feature
from onomast.stats import Floats
from onomast.stats.multinomial import Design

# The prefixes of the columns that hold `full` after each piece of evidence.
STEPS = ("p_after_place_", "p_after_last_", "p_after_first_", "p_")
# Every model has these features, before the user's own.
BUILT_IN = ("place_id", "name_match")
FLOOR = 1e-5
SOFT_FLOOR = 0.01

# Prior standard deviations in log-odds: how far a term may move before labels bear it out.
SD_TIED = 0.2
SD_INTERCEPT = 0.7
SD_EVIDENCE = 0.15
SD_PLACE = 0.2
SD_FEATURE = 0.4


def evidence_columns(groups: Sequence[str]) -> list[str]:
    return [step + group for step in STEPS for group in groups]


def feature_aliases(features: Sequence[str]) -> list[str]:
    """Names for the user's features that cannot clash with ours. Staging uses the same."""
    return [f"feature_{i}" for i in range(1, len(features) + 1)]


@dataclass(frozen=True)
class Layout:
    """Which columns a model reads, and how."""

    groups: list[str]
    features: dict[str, Feature]

    @classmethod
    def describe(
        cls, records: pd.DataFrame, groups: Sequence[str], features: Sequence[str]
    ) -> "Layout":
        columns = [*BUILT_IN, *features]
        return cls(list(groups), {name: Feature.describe(records[name]) for name in columns})

    def read(self, records: pd.DataFrame) -> "Inputs":
        # Single precision, so that a study can hold the evidence in half the memory.
        evidence = [records[name].to_numpy(np.float32) for name in evidence_columns(self.groups)]
        steps = np.array(evidence, np.float64).reshape(len(STEPS), len(self.groups), len(records))
        columns = [
            (feature, feature.read(records[name])) for name, feature in self.features.items()
        ]
        return Inputs(steps, columns)

    def prior_sd(self) -> Floats:
        """One for each coefficient of `Inputs.design`, in its order."""
        n_tied, n_groups = len(STEPS) + 1, len(self.groups)
        place, *others = self.features.values()
        terms = [
            (SD_INTERCEPT, 1),
            (SD_EVIDENCE, n_tied * n_groups),
            (SD_FEATURE, sum(bool(feature.edges) for feature in self.features.values())),
            (SD_PLACE, place.n_slots),
            (SD_FEATURE, sum(feature.n_slots for feature in others)),
        ]
        by_group = [np.full(count * n_groups, sd) for sd, count in terms]
        return np.concatenate([np.full(n_tied, SD_TIED), *by_group])


@dataclass(frozen=True)
class Inputs:
    steps: Floats  # (steps, groups, records)
    columns: list[tuple[Feature, Floats]]

    @cached_property
    def design(self) -> Design:
        """The terms of the ridge correction."""
        n_steps, n_groups, n = self.steps.shape
        logs = np.log(self.steps + FLOOR)
        ranks = [feature.ranks(values) for feature, values in self.columns if feature.edges]
        dense = np.ones((1 + (n_steps + 1) * n_groups + len(ranks), n))
        tied = dense[1 : len(dense) - len(ranks)].reshape(n_steps + 1, n_groups, n)
        # The place's log-odds, then how each name moved them.
        tied[0] = logs[0]
        tied[1:-1] = np.diff(logs, axis=0)
        # These ignore how small a small probability is, as marriages and mistaken labels do.
        tied[-1] = np.log(self.steps[-1] + SOFT_FLOOR)
        tied -= tied.mean(axis=1, keepdims=True)
        dense[len(dense) - len(ranks) :] = np.reshape(ranks, (len(ranks), n))
        return Design(logs[-1].copy(), tied, dense, self._indicators())

    def _indicators(self) -> sparse.csr_array:
        slots = np.column_stack([feature.slots(values) for feature, values in self.columns])
        starts = np.cumsum([0] + [feature.n_slots for feature, _ in self.columns])
        is_set = slots >= 0
        ends = np.append(0, is_set.sum(axis=1).cumsum())
        entries = np.ones(ends[-1]), (slots + starts[:-1])[is_set], ends
        return sparse.csr_array(entries, shape=(len(slots), starts[-1]))

    def tree_columns(self) -> Floats:
        """The features, then the evidence, as (records, columns)."""
        features = [feature.centred(values) for feature, values in self.columns]
        return np.vstack([*features, *self.design.tied[:-1], self.steps[-1]]).T

    def tree_categories(self) -> list[int]:
        """Places stay numbers: codes in order put neighbours together, which trees can cut."""
        return [i for i, (feature, _) in enumerate(self.columns) if i and not feature.edges]
