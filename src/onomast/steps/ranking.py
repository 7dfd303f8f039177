"""AUC and ROC curves for each dataset and method."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.stats import Floats
from onomast.stats.auc import Ranking
from onomast.steps.settings import StudySettings
from onomast.tables.arrays import only, position, stacked

# Steps of a point, and finer ones at the ends, where the curves of rare groups bend.
TAIL = np.array([0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005])
GRID = np.concatenate([np.arange(101) / 100, TAIL, (1 - TAIL).round(4)])

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("dataset", "method", "kind", "group_name", "other_group")]
    + [(name, pa.int64()) for name in ("n", "n_other")]
    + [(name, pa.float64()) for name in ("auc", "low", "high", "threshold")]
    + [(name, pa.float64()) for name in ("true_positive_rate", "false_positive_rate")]
)


def rank_methods(
    judged: DuckDBPyRelation, methods: DuckDBPyRelation, settings: StudySettings
) -> Any:
    """One method of one dataset is in memory at a time."""
    groups = settings.groups
    thresholds = np.union1d(GRID, np.asarray(settings.roc_thresholds, dtype=float))
    scores = [f"p_{g}" for g in groups]
    rows = []
    for dataset, method in methods.select("dataset", "method").order("all").fetchall():
        columns = (
            only(judged, dataset=dataset, method=method)
            .select(", ".join([*scores, "weight", f"{position('group_label', groups)} as truth"]))
            .to_arrow_table()
        )
        ranking = Ranking(
            stacked(columns, scores), columns["truth"].to_numpy(), columns["weight"].to_numpy()
        )
        key = {"dataset": dataset, "method": method}
        rows += [key | row for row in _rows(ranking, groups, thresholds)]
    return pa.Table.from_pylist(rows, SCHEMA)


def _rows(ranking: Ranking, groups: list[str], thresholds: Floats) -> Iterator[dict[str, Any]]:
    if not ranking.pairs:
        return
    counts = ranking.counts
    yield {"kind": "overall", **asdict(ranking.area(ranking.pairs))}
    for a, b in ranking.pairs:
        pair = {"kind": "pair", "group_name": groups[a], "other_group": groups[b]}
        yield pair | {"n": counts[a], "n_other": counts[b], **asdict(ranking.area([(a, b)]))}
    for g, n in counts.items():
        curve = {"kind": "curve", "group_name": groups[g], "n": n}
        curve["auc"] = ranking.one_against_rest(g)
        for threshold, true, false in zip(thresholds, *ranking.rates(g, thresholds), strict=True):
            rates = {"true_positive_rate": true, "false_positive_rate": false}
            yield curve | rates | {"threshold": threshold}
