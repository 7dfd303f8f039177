"""Runs the scoring SQL that dbt compiled, on a user's table."""

import json
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from onomast.cache import reference_database
from onomast.errors import OnomastError
from onomast.packs.manifest import Manifest, PackName, read_manifest
from onomast.quoting import file_literal, literal
from onomast.roles import NAME_ROLES, PLACE_ROLES, flag, squash, usual_role
from onomast.survey import take_survey
from onomast.tables import Table
from onomast.tables.reading import open_table
from onomast.tables.writing import PARQUET_OPTIONS
from onomast.workspace import workspace

SQL_METHODS = ("surname", "geography", "bisg", "bifsg", "full")
MATCHES = ("name_match", "place_match")
ADDED = {False: "added_columns", True: "explained_columns"}
MAX_NAME = 1_000
ENOUGH_PLACES = 100
# DuckDB cannot spill all that it builds for unlisted names.
NAMES_AT_ONCE = 2_000_000
# The joins are written in the best order; the next two only add planning time; and statistics
# would mark a user's Parquet column as required whenever it happens to have no nulls.
NEEDLESS_OPTIMIZERS = (
    "join_order,build_side_probe_side,common_subplan,regex_range,statistics_propagation"
)


@dataclass
class Engine:
    """A connection on which the pack's ref_ tables can be read. It scores one table at a time."""

    con: duckdb.DuckDBPyConnection
    workdir: Path
    manifest: Manifest

    def open(
        self,
        source: Any,
        name: str = "source",
        encoding: str | None = None,
        sheet: str | None = None,
        expected: Collection[str | None] = (),
    ) -> Table:
        """Open a path or frame of records. `expected` are headers that the user has named."""
        named = {squash(header) for header in expected if header}

        def is_header(cell: str) -> bool:
            return squash(cell) in named or usual_role(cell) is not None

        return open_table(self.con, source, name, self.workdir, encoding, sheet, is_header)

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

    def count(self, table: Table, roles: Mapping[str, str]) -> int:
        """The number of records, once their names and places are known to be within the limit."""
        survey = take_survey(self.con, table, roles)
        for header, length in survey.longest.items():
            if length > MAX_NAME:
                raise OnomastError(
                    f'Column "{header}" has a cell of {length:,} bytes, and the limit for a '
                    f"name or place is {MAX_NAME:,}. Check that it is the right column."
                )
            if length == 3 and header == roles.get("zip"):
                self._check_short_zips(table, header)
        return survey.n_records

    def check_places(
        self, table: Table, roles: Mapping[str, str], seen: Collection[str] = ()
    ) -> None:
        """Refuse a place column in which none of many values matches. Levels `seen` did match."""
        places = {role: header for role, header in roles.items() if role in PLACE_ROLES}
        doubtful = [role for role in places if role not in seen]
        if not doubtful:
            return
        ctes, _, _ = self._prepare(table, places, "geography", False)
        found = self.con.execute(f"with {ctes} select distinct place_role from place_matches")
        for role in set(doubtful) - {role for (role,) in found.fetchall()}:
            filled = f"trim({table.column(places[role])}::varchar) <> ''"
            (n_values,) = self.row(f"select count(*) from {table.view} where {filled}")
            if n_values >= ENOUGH_PLACES:
                raise OnomastError(
                    f'None of the {n_values:,} values in column "{places[role]}" is a {role} that '
                    "the pack knows. Export whole codes as text (a county's name or short code "
                    f"needs a state column), name another column with {flag(role)}, or leave this "
                    f'one out with --ignore "{places[role]}".'
                )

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

    def _check_short_zips(self, table: Table, header: str) -> None:
        """Three digits are a Puerto Rican ZIP that lost its zeros, or a ZIP cut for privacy."""
        known = "select lookup_key from ref_place_lookups where lookup_level = 'zip'"
        code = f"{table.column(header)}::varchar"
        (share,) = self.row(
            f"select avg(({code} in ({known}))::int) from {table.view} where {code} ~ '[0-9]{{3}}'"
        )
        if share is not None and share < 0.9:
            raise OnomastError(
                f'Column "{header}" seems to hold only the first three digits of each ZIP, which '
                f'the pack has no counts for. Give whole ZIPs, or use --ignore "{header}".'
            )

    def _prepare(
        self, table: Table, roles: Mapping[str, str], method: str, explain: bool
    ) -> tuple[str, dict[str, str], str]:
        """Choose the leanest stored query, and make the view `records` that it reads."""
        needed = ", ".join(literal(role) for role in roles if role in NAME_ROLES + PLACE_ROLES)
        covered, ctes, added, evidence_columns = self.row(
            f"select roles, ctes, {ADDED[explain]}, evidence_columns from ref_scoring_queries "
            f"where method = {literal(method)} and has_steps >= {explain} "
            f"and list_has_all(string_split(roles, ' '), [{needed}]) order by preference limit 1"
        )
        columns = ", ".join(
            f"{table.column(roles[role]) if role in roles else 'null::varchar'} as {role}"
            for role in covered.split()
        )
        self.con.execute(
            f"create or replace temp view all_records as select *, {columns} from {table.view}; "
            "create or replace temp view records as from all_records"
        )
        return ctes, json.loads(added), evidence_columns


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
