"""Writes Parquet whose types DuckDB would change, such as time zones and categories."""

from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

BATCH = 250_000


def write_beside(source: Path, added: duckdb.DuckDBPyRelation, path: Path) -> None:
    """Copy a Parquet file with more columns, which come in the order of its rows."""
    stream = added.to_arrow_reader(BATCH)
    waiting = stream.schema.empty_table()
    with pq.ParquetFile(source) as own:
        schema = pa.schema([*own.schema_arrow, *stream.schema], own.schema_arrow.metadata)
        with pq.ParquetWriter(path, schema) as writer:
            for batch in own.iter_batches(BATCH):
                while len(waiting) < len(batch):
                    waiting = pa.concat_tables([waiting, pa.table(stream.read_next_batch())])
                columns = [*batch.columns, *waiting[: len(batch)].columns]
                writer.write_table(pa.table(columns, schema=schema))
                waiting = waiting[len(batch) :]
