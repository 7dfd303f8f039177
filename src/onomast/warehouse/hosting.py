"""Runs the Python models here, for a warehouse that cannot run them."""

import threading
from pathlib import Path
from typing import Any

import duckdb
from pyarrow import parquet

from onomast.warehouse.connection import Connection


class Host:
    """Listens to a dbt command, and acts as each Python model's turn comes.

    The model gets DuckDB relations over copies of what it refers to, as it would on DuckDB.
    Its result is left where the materialization `onomast_python` expects it.
    """

    def __init__(
        self, connection: Connection, manifest: Any, con: duckdb.DuckDBPyConnection, folder: Path
    ) -> None:
        self._connection, self._nodes, self._con = connection, manifest.nodes, con
        self._folder = folder
        self._copies: dict[str, Path] = {}
        self._turn = threading.Lock()
        self.error: Exception | None = None

    def __call__(self, event: Any) -> None:
        if event.info.name != "NodeExecuting":
            return
        node = self._nodes[event.data.node_info.unique_id]
        if getattr(node, "language", None) == "python":
            try:
                with self._turn:
                    self._run(node)
            except Exception as error:
                # dbt would keep only the text.
                self.error = self.error or error
                raise

    def _run(self, node: Any) -> None:
        code: dict[str, Any] = {}
        exec(node.compiled_code, code)
        with self._con.cursor() as reader, self._con.cursor() as writer:
            dbt = code["dbtObj"](lambda relation: reader.read_parquet(str(self._copy(relation))))
            writer.register("result", code["model"](dbt, reader))
            writer.execute("create or replace temp table finished as from result")
            relation = self._connection.adapter.Relation.create
            table = relation(node.database, node.schema, f"{node.alias}__dbt_tmp")
            records = self._nodes["model.onomast.int_records__scored"].relation_name
            self._connection.transfer.write(str(table), writer.table("finished"), records)

    def _copy(self, relation: str) -> Path:
        if relation not in self._copies:
            path = self._folder / f"copy_{len(self._copies)}.parquet"
            batches = self._connection.transfer.read(relation)
            with parquet.ParquetWriter(path, batches.schema) as file:
                for batch in batches:
                    file.write_batch(batch)
            self._copies[relation] = path
        return self._copies[relation]
