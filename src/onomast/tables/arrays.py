"""From a relation's columns to arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation

from onomast.stats import Floats

# Rows that pass between DuckDB and numpy at a time.
BATCH = 200_000


def only(rows: DuckDBPyRelation, **values: str) -> DuckDBPyRelation:
    """The rows whose columns have these values, which stay text whatever they hold."""
    for column, value in values.items():
        rows = rows.filter(ColumnExpression(column) == ConstantExpression(value))
    return rows


def position(column: str, slugs: Sequence[str]) -> str:
    """SQL for a slug's position from 0, or -1. Numbers reach numpy far faster than text does."""
    cases = " ".join(f"when '{slug}' then {i}" for i, slug in enumerate(slugs))
    return f"case {column} {cases} else -1 end"


def stacked(table: Any, columns: Sequence[str]) -> Floats:
    """The named columns of an Arrow table or batch, as (records, columns)."""
    return np.stack([table[column].to_numpy() for column in columns]).T
