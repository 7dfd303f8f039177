"""Rows in and out of Spark: as Arrow through a session, and as SQL through any other method."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from onomast.warehouse.transfer import Transfer

# As many as the driver holds at once.
CELLS_PER_READ = 20_000_000


class SparkTransfer(Transfer):
    TEXT = "string"
    DOUBLE = "double"
    ROWS_PER_WRITE = 200_000

    def fetch(self, cells: str, source: str, schema: Any) -> Iterator[Any]:
        parts = [source]
        if "record_id" in schema.names:
            ((n_rows,),) = self.execute(f"select count(*) from {source}").fetchall()
            n = 1 + n_rows * len(schema) // CELLS_PER_READ
            parts = [f"{source} where pmod(hash(record_id), {n}) = {i}" for i in range(n)]
        for part in parts:
            if session := self._session():
                rows = session.sql(f"select {cells} from {part}").toArrow()
                yield from rows.cast(schema).to_batches()
            else:
                yield from super().fetch(cells, part, schema)

    def append(self, table: str, batch: Any) -> None:
        if session := self._session():
            rows = session.createDataFrame(pa.table(batch))
            cast = (rows[field.name].cast(field.dataType) for field in session.table(table).schema)
            rows.select(*cast).write.insertInto(table)
        else:
            for start in range(0, len(batch), Transfer.ROWS_PER_WRITE):
                super().append(table, batch.slice(start, Transfer.ROWS_PER_WRITE))

    def placeholder(self) -> str:
        return "?" if self.adapter.config.credentials.method == "odbc" else "%s"

    def _session(self) -> Any:
        if self.adapter.config.credentials.method != "session":
            return None
        from pyspark.sql import SparkSession

        return SparkSession.builder.getOrCreate()
