"""The methods `birdie` and `birdie_me`: BISG and fBISG, updated by the first outcome."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from onomast.stats import Floats
from onomast.stats.birdie import Update, birdie
from onomast.stats.variables import combine
from onomast.steps.outcomes import Outcome, outcomes
from onomast.steps.records import Records, probability_rows
from onomast.steps.settings import StudySettings


def saturated(outcome: Outcome, p: Floats) -> Update:
    cells = combine(outcome.places, *outcome.cells())
    return birdie(p, outcome.y.codes, cells, outcome.sample.weights)


def score_birdie(
    analysed: DuckDBPyRelation, fbisg: DuckDBPyRelation, settings: StudySettings
) -> Any:
    """Probability rows for each dataset with the outcome. Where it is blank, nothing is updated.

    `disparities` reports whether these fits converged.
    """
    groups = settings.groups

    def scores() -> Iterator[tuple[Records, str, Floats]]:
        for outcome in outcomes(analysed, settings, settings.outcome_aliases[:1]):
            everyone = Records(analysed, outcome.dataset)
            rows = np.flatnonzero(everyone.ids.to_pandas().isin(outcome.ids.to_pandas()))
            for method, prefix, source in ("birdie", "p_bisg_", None), ("birdie_me", "p_", fbisg):
                p = everyone.numbers([prefix + g for g in groups], source)
                p[rows] = saturated(outcome, p[rows]).q
                yield everyone, method, p

    return probability_rows(analysed, groups, scores())
