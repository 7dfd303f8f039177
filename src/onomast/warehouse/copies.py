"""A warehouse's small tables in a DuckDB file, which is what the checks and the report read."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from onomast.core.project import DATABASE
from onomast.core.quoting import identifier
from onomast.core.settings import Settings
from onomast.warehouse.connection import Connection, connect


def copy_tables(connection: Connection, schema: str, names: Iterable[str], database: Path) -> None:
    """Copy those of the tables that do not have a row for each record."""
    cure = (
        f"{schema} does not hold a finished study. Build one with `dbt build` or `onomast run`, "
        "or name its schema with --schema."
    )
    with duckdb.connect(database) as con, connection.between_commands(cure) as transfer:
        database.chmod(0o600)
        for name in names:
            relation = f"{transfer.adapter.quote(schema)}.{name}"
            if "record_id" not in transfer.headers(relation):
                con.register("copied", transfer.read(relation).read_all())
                con.execute(f"create table {identifier(name)} as from copied")


@contextmanager
def warehouse_copy(settings: Settings, names: Iterable[str]) -> Iterator[Path]:
    """A temporary file with these tables of the warehouse's results."""
    with tempfile.TemporaryDirectory(prefix="onomast-") as folder:
        with connect(settings, Path(folder)) as connection:
            copy_tables(connection, connection.schema, names, Path(folder, DATABASE))
        yield Path(folder, DATABASE)
