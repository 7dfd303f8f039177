"""A finished study."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.project import DATABASE
from onomast.core.quoting import identifier, literal
from onomast.publish.databases import explaining
from onomast.publish.folder import StudyFolder

# Those of these that a table has put its rows in order.
KEYS = (
    *("dataset", "record_id", "method", "outcome", "level", "stratum", "estimator", "rule"),
    *("benchmark", "group_name", "true_group", "other_group", "predicted_group", "race", "bin"),
    *("threshold", "setting", "assumption", "value"),
)


class Study:
    """The results in a folder that `run` wrote. It keeps no file open."""

    def __init__(self, path: str | PathLike[str]) -> None:
        folder = StudyFolder(path)
        folder.recover()
        folder.files()  # refuses another format
        self.path = folder.path
        self.database, self.report = self.path / DATABASE, self.path / "report.html"
        if not self.database.is_file():
            raise OnomastError(f"There is no study in {self.path}. Make one with `onomast run`.")

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def tables(self) -> list[str]:
        with self._connect() as con:
            return [name for (name,) in con.execute("show tables").fetchall()]

    def table(self, name: str) -> Any:
        """A table as a pandas frame. Unlike the CSV files, it shows small cells."""
        if name not in (names := self.tables()):
            raise OnomastError(f'The study has no table "{name}". It has {", ".join(names)}.')
        with self._connect() as con:
            rows = con.sql(f"from {identifier(name)}")
            keys = ", ".join(identifier(key) for key in KEYS if key in rows.columns)
            return (rows.order(keys) if keys else rows).df()

    @contextmanager
    def _connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with (
            explaining(self.database),
            duckdb.connect(config={"autoinstall_known_extensions": False}) as con,
        ):
            con.execute(f"attach {literal(self.database)} as onomast (read_only); use onomast")
            yield con
