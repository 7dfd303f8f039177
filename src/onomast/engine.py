"""Runs the scoring SQL that dbt compiled, on a user's table."""

import json
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from onomast.backends.cache import reference_database
from onomast.core.quoting import file_literal, literal
from onomast.core.roles import NAME_ROLES, PLACE_ROLES
from onomast.core.workspace import JOIN_OPTIMIZERS, workspace
from onomast.reference.manifest import Manifest, PackName, read_manifest
from onomast.tables import Table
from onomast.tables.survey import take_survey
from onomast.tables.writing import PARQUET_OPTIONS

MATCHES = ("name_match", "place_match")
ADDED = {False: "added_columns", True: "explained_columns"}
# DuckDB cannot spill all that it builds for unlisted names.
NAMES_AT_ONCE = 2_000_000
# The first two only add planning time, and statistics would mark a user's Parquet column as
# required whenever it happens to have no nulls.
NEEDLESS_OPTIMIZERS = f"common_subplan,regex_range,statistics_propagation,{JOIN_OPTIMIZERS}"


@dataclass
class Engine:
    """A connection on which the pack's ref_ tables can be read. It scores one table at a time."""

    con: duckdb.DuckDBPyConnection
    workdir: Path
    manifest: Manifest

    def scored(
        self,
        table: Table,
        roles: Mapping[str, str],
        method: str = "full",
        explain: bool = False,
        evidence: bool = False,
    ) -> str:
        """A query for record_id, the table's columns, then those that scoring adds, in no order.

        name_match and place_match may be enums. `evidence` makes them text, and adds is_business,
        place_id, person_hash, and last_key, first_key and middle_key: the cleaned names.
        """
        ctes, added, evidence_columns = self._prepare(table, roles, method, explain)
        columns = ["record_id", *(f"c{i}" for i in range(len(table.headers)))]
        for name, column in added.items():
            columns.append(f"{column}{'::varchar' * (evidence and name in MATCHES)} as {name}")
        if evidence:
            keys = (f"onomast_{kind}_key as {kind}_key" for kind in ("last", "first", "middle"))
            columns += [evidence_columns, *keys]
        query = f"with {ctes} select {', '.join(columns)} from posteriors"
        return self._in_slices(query, table, roles)

    def added_columns(self, explain: bool = False) -> list[str]:
        """The columns that scoring adds."""
        (columns,) = self.row(f"select {ADDED[explain]} from ref_scoring_queries limit 1")
        return list(json.loads(columns))

    def stored(
        self, name: str, table: Table | None = None, roles: Mapping[str, str] | None = None
    ) -> str:
        """A query of ref_intake_queries. Some read the `roles` of a table."""
        covered, query = self.row(
            f"select roles, query_text from ref_intake_queries where query_name = {literal(name)} "
            f"and {_covers(roles or {})} order by preference limit 1"
        )
        if table:
            self._show(table, roles or {}, covered)
        return str(query)

    def row(self, query: str) -> tuple[Any, ...]:
        """The one row of a query."""
        return self.con.execute(query).fetchall()[0]

    def _in_slices(self, query: str, table: Table, roles: Mapping[str, str]) -> str:
        """The query or, if the table has too many distinct names to hold, its result in files."""
        survey = take_survey(self.con, table, roles)
        n_records, n_names = survey.n_records, survey.n_names
        # Where names seldom repeat, small slices cost nothing more, and fit the processor's cache.
        at_once = NAMES_AT_ONCE // (4 if n_names > n_records else 1)
        if n_names <= at_once:
            return query
        size = max(n_records * at_once // n_names, 1)
        folder, files = Path(tempfile.mkdtemp(dir=self.workdir)), []
        for start in range(0, n_records, size):
            files.append(folder / f"{start}.parquet")
            self.con.execute(
                f"create or replace temp view records as from all_records "
                f"where record_id between {start + 1} and {start + size}; "
                f"copy ({query}) to {literal(files[-1])} "
                f"({PARQUET_OPTIONS}, compression uncompressed)"
            )
        paths = ", ".join(map(file_literal, files))
        return f"select * from read_parquet([{paths}], hive_partitioning = false)"

    def _prepare(
        self, table: Table, roles: Mapping[str, str], method: str, explain: bool
    ) -> tuple[str, dict[str, str], str]:
        """Choose the leanest stored query, and make the view `records` that it reads."""
        covered, ctes, added, evidence_columns = self.row(
            f"select roles, ctes, {ADDED[explain]}, evidence_columns from ref_scoring_queries "
            f"where method = {literal(method)} and has_steps >= {explain} and {_covers(roles)} "
            "order by preference limit 1"
        )
        self._show(table, roles, covered)
        return ctes, json.loads(added), evidence_columns

    def _show(self, table: Table, roles: Mapping[str, str], covered: str) -> None:
        """Make the view `records`, with a column for each role that is `covered`."""
        columns = "".join(
            f", {table.column(roles[role]) if role in roles else 'null::varchar'} as {role}"
            for role in covered.split()
        )
        assumed = table.variables.get("assumed")
        self.con.execute(
            f"create or replace temp view all_records as select *{columns} from {table.view}; "
            "create or replace temp view records as from all_records; "
            f"set variable is_displayed = {table.variables.get('is_displayed', False)}; "
            f"set variable assumed = {literal(assumed) if assumed else 'null'}"
        )


def _covers(roles: Collection[str]) -> str:
    needed = ", ".join(literal(role) for role in roles if role in NAME_ROLES + PLACE_ROLES)
    return f"list_has_all(string_split(roles, ' '), [{needed}])"


@contextmanager
def open_engine(pack: PackName = "us") -> Iterator[Engine]:
    """An engine for the pack, in a private workspace."""
    database = reference_database(pack)
    with workspace() as (con, workdir):
        con.execute(
            f"attach {literal(database)} as onomast (read_only); "
            "set search_path = 'memory.main,onomast.main'; "
            f"set disabled_optimizers = '{NEEDLESS_OPTIMIZERS}'"
        )
        yield Engine(con, workdir, read_manifest(pack))
