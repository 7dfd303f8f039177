"""Puts a query's rows back in the order of their records, without a sort.

DuckDB joins in parallel only if the order is free. Its threads then give long runs of consecutive
records, which need only be queued. A sort would double the time of a large table.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import duckdb
import numpy as np
import pyarrow as pa

BATCH = 120_000
MOST_RUNS = 2_000

Result = TypeVar("Result")


class _SortNeededError(OSError):
    """The runs are too short to queue, as when a join spills to disk, or the stream broke."""


def in_order(
    con: duckdb.DuckDBPyConnection,
    query: str,
    use: Callable[[pa.Schema, Iterator[pa.Table]], Result],
) -> Result:
    """What `use` makes of the rows, less their first column: record_id, which counts from 1.

    `use` may be stopped and called again.
    """
    # The threads work on while `use` is busy.
    con.execute("set streaming_buffer_size = '32MB'")
    try:
        with con.sql(query).to_arrow_reader(BATCH) as stream:
            return use(stream.schema.remove(0), _queued(stream))
    except _SortNeededError:
        with con.sql(f"from ({query}) order by #1").to_arrow_reader(BATCH) as stream:
            return use(stream.schema.remove(0), _queued(stream))


def _queued(stream: pa.RecordBatchReader) -> Iterator[pa.Table]:
    waiting: dict[int, pa.RecordBatch] = {}
    ready: list[pa.RecordBatch] = []
    n_given, n_ready = 0, 0
    for batch in _batches(stream):
        # Array.to_numpy would load pandas.
        ids, cells = np.from_dlpack(batch.column(0)), batch.remove_column(0)
        starts = [0, *(np.flatnonzero(np.diff(ids) != 1) + 1).tolist()]
        if len(starts) > MOST_RUNS:
            raise _SortNeededError
        for start, end in zip(starts, [*starts[1:], len(ids)], strict=True):
            waiting[int(ids[start])] = cells[start:end]
        while n_given + n_ready + 1 in waiting:
            ready.append(waiting.pop(n_given + n_ready + 1))
            n_ready += len(ready[-1])
            if n_ready >= BATCH:
                yield pa.Table.from_batches(ready)
                ready, n_given, n_ready = [], n_given + n_ready, 0
    if waiting:
        raise RuntimeError(f"Record {n_given + n_ready + 1} was lost in scoring.")
    if ready:
        yield pa.Table.from_batches(ready)


def _batches(stream: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    try:
        yield from stream
    except (OSError, pa.ArrowException) as error:
        if str(error).startswith("INTERRUPT"):
            raise KeyboardInterrupt from None
        # Arrow keeps only the message, which may quote a name. A sort meets the same fault before
        # it streams, and so raises DuckDB's own kind of error.
        raise _SortNeededError("The result could not be read. Check memory and disk.") from None
