"""Frames in memory: pandas, or anything that speaks Arrow."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from onomast.core.errors import OnomastError


def is_pandas(frame: Any) -> bool:
    return "pandas" in sys.modules and isinstance(frame, sys.modules["pandas"].DataFrame)


def as_frame(source: Any) -> Any:
    """A pandas frame as it is, and any other as an Arrow table."""
    if is_pandas(source):
        return source
    try:
        return pa.table(source)
    except (TypeError, ValueError):
        raise OnomastError(
            f"A {type(source).__name__} is not a table. Give a pandas or Arrow-compatible frame."
        ) from None


def frame_headers(frame: Any) -> list[str]:
    return [str(name) for name in frame.columns] if is_pandas(frame) else frame.column_names


def numbered(frame: Any, positions: list[int]) -> pa.Table:
    """record_id, and the columns at these positions as c0, c1 and so on."""
    columns = {"record_id": np.arange(1, len(frame) + 1)}
    for i, position in enumerate(positions):
        if is_pandas(frame):
            column = frame.iloc[:, position]
            # These may mix numbers with text, which Arrow cannot.
            is_mixed = column.dtype == object or column.dtype == "category"
            columns[f"c{i}"] = pa.array(column.astype("string") if is_mixed else column)
        else:
            columns[f"c{i}"] = frame.column(position)
    return pa.table(columns)


def whole_table(schema: pa.Schema, parts: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *parts])


def with_columns(source: Any, frame: Any, added: pa.Table) -> Any:
    """`frame` with more columns, as the same kind of frame as `source` where that is known."""
    if is_pandas(frame):
        result = frame.copy(deep=False)
        for name, column in added.to_pandas().items():
            result[name] = column.array
        return result
    if type(source).__module__.startswith("polars"):
        return source.hstack(type(source)(added))
    for name in added.column_names:
        frame = frame.append_column(name, added[name])
    return frame
