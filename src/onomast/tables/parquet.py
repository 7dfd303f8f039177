"""Writes Parquet with Arrow, which takes a moment to load but is faster and keeps every type."""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

BATCH = 250_000


def write_parts(
    path: Path,
    headers: list[str],
    notes: dict[str, str],
    is_final: bool,
    schema: pa.Schema,
    parts: Iterator[pa.Table],
) -> None:
    """Write each part as a row group. A file that is only a step on the way is not compressed."""
    schema = pa.schema(zip(headers, schema.types, strict=True))
    # Probabilities seldom repeat, and a category is written as a dictionary in any case.
    repeating = [
        field.name
        for field in schema
        if pa.types.is_dictionary(field.type) or (is_final and field.type != pa.float64())
    ]
    options = {"use_dictionary": repeating, "write_statistics": is_final, "store_schema": False}
    compression = "snappy" if is_final else "none"
    with pq.ParquetWriter(path, schema, compression=compression, **options) as writer:
        writer.add_key_value_metadata(notes)
        for part in parts:
            writer.write_table(part.rename_columns(headers))


def write_beside(source: Path, added: duckdb.DuckDBPyRelation, path: Path) -> None:
    """Copy a Parquet file, with its time zones and categories, and more columns in its order."""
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
