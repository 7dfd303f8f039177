"""Calls the project's macros on a frame, with dbt alone, as a user's own model would."""

import os
import shutil
from pathlib import Path
from unittest import mock

import duckdb
import pandas as pd
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from onomast.backends.cache import reference_database
from onomast.backends.dbt_runner import invoke, vars_flag
from onomast.core.project import PROJECT


class Warehouse:
    """A DuckDB file with a pack's reference tables, and one table of the user's, `records`."""

    def __init__(self, folder: Path, pack: str = "us") -> None:
        self.database = Path(shutil.copy(reference_database(pack), folder))
        self._variables = {"pack": pack, "relation": "records", "python_models": False}
        self._flags = [
            *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT)),
            *("--target-path", str(folder / "target"), "--log-path", str(folder / "logs")),
        ]
        self._manifest = None
        self._manifest = self.dbt("parse")

    def flags(self, **variables: object) -> list[str]:
        return [*self._flags, *vars_flag(self._variables | variables)]

    def dbt(self, *arguments: str, **variables: object) -> object:
        with mock.patch.dict(os.environ, ONOMAST_DATABASE=str(self.database)):
            try:
                return invoke([*arguments, *self.flags(**variables)], self._manifest)
            finally:
                DuckDBConnectionManager.close_all_connections()

    def load(self, records: pd.DataFrame) -> None:
        with duckdb.connect(self.database) as con:
            con.register("frame", records).execute("create or replace table records as from frame")

    def sql(self, query: str) -> pd.DataFrame:
        with duckdb.connect(self.database) as con:
            return con.sql(query).df()

    def compiled(self, macro: str, **arguments: object) -> str:
        """The macro's SQL for the records that are loaded. It serves any with the same levels."""
        call = f"{{{{ onomast.{macro}('records', **{arguments!r}) }}}}"
        # dbt hides a refusal that comes while it parses, so it parses a call that has none.
        parsed = "{{ onomast.group_shares('records') }}"
        model = "{% if execute %}" + call + "{% else %}" + parsed + "{% endif %}"
        return self.dbt("compile", "--inline", model).results[-1].node.compiled_code

    def ask(self, macro: str, records: pd.DataFrame, **arguments: object) -> pd.DataFrame:
        self.load(records)
        return self.sql(self.compiled(macro, **arguments))
