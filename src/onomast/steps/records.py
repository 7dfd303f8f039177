"""One dataset's records as arrays, in the order of their ids whatever order the engine gives."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.stats import Floats, Ints
from onomast.tables.arrays import BATCH, only, stacked


def datasets(relation: DuckDBPyRelation) -> list[str]:
    return sorted(name for (name,) in relation.select("dataset").distinct().fetchall())


class Records:
    """The rows of `relation` that are in one dataset."""

    def __init__(self, relation: DuckDBPyRelation, dataset: str) -> None:
        self.dataset = dataset
        self._relation = only(relation, dataset=dataset)
        ids = self._relation.select("record_id").order("record_id").to_arrow_table()
        self.ids = ids["record_id"].combine_chunks()
        self._index = pd.Index(self.ids.to_pandas())

    def numbers(self, expressions: Sequence[str], other: DuckDBPyRelation | None = None) -> Floats:
        """(records, expressions), of these rows or of the same records in `other`. Null is NaN."""
        names = [f"x{i}" for i in range(len(expressions))]
        cells = [f"cast({e} as double) as {n}" for e, n in zip(expressions, names, strict=True)]
        source = self._relation if other is None else only(other, dataset=self.dataset)
        values: Floats = np.full((len(self.ids), len(names)), np.nan)
        for batch in source.select(f"record_id, {', '.join(cells)}").to_arrow_reader(BATCH):
            rows = self._index.get_indexer(batch["record_id"].to_pandas())
            found = slice(None) if (rows >= 0).all() else rows >= 0
            values[rows[found]] = stacked(pa.table(batch), names)[found]
        return values

    def codes(self, column: str) -> tuple[Ints, Sequence[str]]:
        """A text column as positions among its sorted values, with -1 for null; and the values."""
        table = self._relation.select(f"record_id, cast({column} as varchar) as x").to_arrow_table()
        found, values = pd.factorize(table["x"].to_pandas(), sort=True)
        codes = np.empty(len(self.ids), dtype=np.int64)
        codes[self._index.get_indexer(table["record_id"].to_pandas())] = found
        return codes, values


def probability_rows(
    like: DuckDBPyRelation, groups: Sequence[str], scores: Iterable[tuple[Records, str, Floats]]
) -> Any:
    """An Arrow stream of dataset, record_id, method and p_<group>, with ids typed as in `like`."""
    key = like.select("record_id").limit(0).to_arrow_table().schema.field(0)
    texts = [("dataset", pa.string()), key, ("method", pa.string())]
    schema = pa.schema([*texts, *((f"p_{g}", pa.float64()) for g in groups)])
    parts = [(records.dataset, records.ids, method, p) for records, method, p in scores]

    def batches() -> Iterator[Any]:
        for dataset, ids, method, p in parts:
            for start in range(0, len(p), BATCH):
                here = ids[start : start + BATCH]
                keys = [pa.repeat(dataset, len(here)), here, pa.repeat(method, len(here))]
                yield pa.record_batch([*keys, *p[start : start + BATCH].T], schema=schema)

    return pa.RecordBatchReader.from_batches(schema, batches())
