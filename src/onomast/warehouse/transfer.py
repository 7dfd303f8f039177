"""Rows in and out of a warehouse, as Arrow batches. This way is slow, but asks only for SQL."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import pyarrow as pa

# By the ends of the names that drivers give to types. Any other type travels as text.
ARROW_TYPES = {
    r"bool(ean)?(_type)?$": pa.bool_(),
    r"int(eger)?(_type)?$": pa.int64(),
    r"^(double|float|real|numeric|decimal)": pa.float64(),
}
# Hashes of names, which no Python model reads.
KEPT_INSIDE = ("input_hash", "scoring_hash")


class Transfer:
    """Works on the calling thread's dbt connection. Relations are given as SQL."""

    TEXT = "varchar"
    DOUBLE = "double precision"
    ROWS_PER_WRITE = 1_000

    def __init__(self, adapter: Any, workdir: Path) -> None:
        self.adapter, self.workdir = adapter, workdir

    def execute(self, sql: str, bindings: list[Any] | None = None) -> Any:
        """Run a statement, and return its cursor."""
        return self.adapter.connections.add_query(sql, False, bindings, abridge_sql_log=True)[1]

    def headers(self, relation: str) -> list[str]:
        return [name for name, *_ in self.execute(f"select * from {relation} limit 0").description]

    def read(self, relation: str) -> Any:
        """The relation as a stream of batches."""
        columns = self.adapter.get_column_schema_from_query(f"select * from {relation} limit 0")
        schema = pa.schema(
            (column.name, _arrow_type(column.name, column.dtype))
            for column in columns
            if column.name not in KEPT_INSIDE
        )
        cells = ", ".join(self._cast(self.adapter.quote(field.name), field) for field in schema)
        return pa.RecordBatchReader.from_batches(schema, self.fetch(cells, relation, schema))

    def write(self, table: str, rows: Any, records: str) -> None:
        """Make a table of a DuckDB relation. Its record_id gets the type that `records` has."""
        batches = rows.to_arrow_reader(self.ROWS_PER_WRITE)
        cells = ", ".join(
            "record_id" if field.name == "record_id" else self._cast("null", field)
            for field in batches.schema
        )
        self.execute(f"drop table if exists {table}")
        self.execute(f"create table {table} as select {cells} from {records} where 1 = 0")
        for batch in batches:
            self.append(table, batch)

    def fetch(self, cells: str, source: str, schema: Any) -> Iterator[Any]:
        """The batches of `select cells from source`."""
        if rows := self.execute(f"select {cells} from {source}").fetchall():
            yield pa.record_batch([list(column) for column in zip(*rows, strict=True)], schema)

    def append(self, table: str, batch: Any) -> None:
        rows = ", ".join([f"({', '.join([self.placeholder()] * batch.num_columns)})"] * len(batch))
        cells = [cell for row in batch.to_pylist() for cell in row.values()]
        self.execute(f"insert into {table} values {rows}", cells)

    def placeholder(self) -> str:
        """What stands for a value in the driver's statements."""
        return "%s"

    def lock(self, schema: str) -> AbstractContextManager[None]:
        """Keeps a second run out of the schema, on an engine that has locks."""
        return nullcontext()

    def _cast(self, cell: str, field: Any) -> str:
        tests = {
            "boolean": pa.types.is_boolean,
            "bigint": pa.types.is_integer,
            self.DOUBLE: pa.types.is_floating,
        }
        name = next((name for name, fits in tests.items() if fits(field.type)), self.TEXT)
        return f"cast({cell} as {name}) as {self.adapter.quote(field.name)}"


def _arrow_type(column: str, name: str) -> Any:
    found = next((t for p, t in ARROW_TYPES.items() if re.search(p, name.lower())), pa.string())
    # A key may have more digits than a double.
    return pa.string() if column == "record_id" and found == pa.float64() else found
