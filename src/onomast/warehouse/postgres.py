"""Rows in and out of PostgreSQL, by COPY."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from dbt.adapters.contracts.connection import Connection
from pyarrow import csv

from onomast.core.errors import OnomastError
from onomast.warehouse.transfer import Transfer


class PostgresTransfer(Transfer):
    TEXT = "text"
    ROWS_PER_WRITE = 100_000

    def fetch(self, cells: str, source: str, schema: Any) -> Iterator[Any]:
        # A null is an empty cell, and empty text is quoted.
        nulls = {"null_values": [""], "quoted_strings_can_be_null": False}
        booleans = {"true_values": ["t"], "false_values": ["f"]}
        with tempfile.TemporaryFile(dir=self.workdir) as spool:
            cursor = self.execute("set extra_float_digits = 3; set client_encoding = 'UTF8'")
            self._copy(cursor, f"(select {cells} from {source}) to stdout csv header", spool)
            spool.seek(0)
            yield from csv.open_csv(
                spool,
                csv.ReadOptions(block_size=2**24),
                csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=schema, strings_can_be_null=True, **nulls, **booleans
                ),
            )

    def append(self, table: str, batch: Any) -> None:
        text = io.BytesIO()
        csv.write_csv(batch, text)
        text.seek(0)
        cursor = self.execute("set client_encoding = 'UTF8'")
        self._copy(cursor, f"{table} from stdin csv header", text)

    @contextmanager
    def lock(self, schema: str) -> Iterator[None]:
        """The lock ends with its connection, which is apart from those that dbt closes."""
        own = Connection("postgres", "onomast_lock", self.adapter.config.credentials)
        with closing(self.adapter.connections.open(own).handle) as handle:
            handle.autocommit = True
            cursor = handle.cursor()
            cursor.execute("select pg_try_advisory_lock(hashtext(%s))", [f"onomast {schema}"])
            if not cursor.fetchone()[0]:
                raise OnomastError(
                    f"Another run is writing {schema}. Wait for it, or choose another --schema."
                )
            yield

    def _copy(self, cursor: Any, what: str, file: Any) -> None:
        with self.adapter.connections.exception_handler(what):
            cursor.copy_expert(f"copy {what}", file)
