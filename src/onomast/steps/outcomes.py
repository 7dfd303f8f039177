"""The records that have one outcome, with what the estimators need to know of them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from duckdb import DuckDBPyRelation

from onomast.stats import Floats, Ints
from onomast.stats.sampling import Sample
from onomast.stats.variables import Category, Number, Variable
from onomast.steps.records import Records, datasets
from onomast.steps.settings import StudySettings
from onomast.tables.arrays import position


class Outcome(Records):
    """Of int_records__analysed: one dataset's people who have weight, and a value of `alias`."""

    def __init__(
        self,
        rows: DuckDBPyRelation,
        dataset: str,
        alias: str,
        levels: set[str],
        settings: StudySettings,
    ) -> None:
        super().__init__(rows, dataset)
        self.alias, self._levels, self._settings = alias, levels, settings
        self.groups: list[str] = settings.groups

    def probabilities(self, prefix: str, other: DuckDBPyRelation | None = None) -> Floats:
        return self.numbers([prefix + g for g in self.groups], other)

    @cached_property
    def y(self) -> Variable:
        """With the `levels` of the whole study: one that nobody here has is a rate of zero."""
        y = self._variable(self.alias)
        if isinstance(y, Number):
            return y
        return Category(y.codes, [*y.levels, *sorted(self._levels.difference(y.levels))])

    @cached_property
    def controls(self) -> list[Variable]:
        return [self._variable(alias) for alias in self._settings.control_aliases]

    @cached_property
    def strata(self) -> list[Category]:
        """The --by column, if there is one."""
        return [Category(*self.codes("stratum"))] if self._settings.by else []

    @cached_property
    def places(self) -> Ints:
        return self.codes("place_id")[0] + 1

    @cached_property
    def sample(self) -> Sample:
        weights = self.numbers(["weight"])[:, 0]
        named = [
            self.codes(role)[0] for role in ("cluster", "case_id") if role in self._settings.roles
        ]
        # A blank joins no cluster.
        apart = [np.where(c < 0, c.max() + np.cumsum(c < 0), c) for c in named]
        return Sample(weights / weights.mean(), tuple(apart))

    def cells(self) -> list[Ints]:
        """The codes of everything but the place that BIRDiE conditions on."""
        return [variable.codes for variable in [*self.strata, *self.controls]]

    def labels(self) -> Ints:
        """Each record's group, by its position, or -1 if its label cannot judge a method."""
        label = position("case when has_label then group_label end", self.groups)
        return self.numbers([label])[:, 0].astype(np.int64)

    def _variable(self, alias: str) -> Variable:
        codes, levels = self.codes(f"{alias}_level")
        if not len(levels):
            return Number(self.numbers([f"{alias}_number"])[:, 0])
        # Only a control can be blank, and its blanks are a level.
        return Category(codes + 1, ["", *levels]) if codes.min() < 0 else Category(codes, levels)


def outcomes(
    analysed: DuckDBPyRelation, settings: StudySettings, aliases: Sequence[str]
) -> Iterator[Outcome]:
    """Each outcome of `aliases`, in each dataset that has it."""
    for alias in aliases:
        has_value = f"({alias}_level is not null or {alias}_number is not null)"
        rows = analysed.filter(f"{has_value} and not is_business and weight > 0")
        levels = {level for (level,) in analysed.select(f"{alias}_level").distinct().fetchall()}
        for dataset in datasets(rows):
            yield Outcome(rows, dataset, alias, levels - {None}, settings)
