"""Takes in a file or a frame: its columns' roles, its records, and what is wrong with them."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.core.errors import OnomastError
from onomast.core.headers import read_header, usual_role
from onomast.core.roles import LABEL_ROLES, NAME_ROLES, PLACE_ROLES, find_column, flag, squash
from onomast.core.settings import Settings
from onomast.core.workspace import readable
from onomast.engine import Engine
from onomast.records.checking import check_cells, check_column, known_zips
from onomast.records.columns import Look, Profile, find_roles, refuse_names, refuse_unused_names
from onomast.records.labels import read_labels, with_labels
from onomast.records.places import Finding, assumed_place, follow_findings
from onomast.reference.manifest import Manifest, level_names
from onomast.tables import READ_FORMATS, Reading, Table, file_format
from onomast.tables.asides import leave_out_asides
from onomast.tables.reading import open_frame, open_table

CELLS_SAMPLED = 20_000

log = logging.getLogger("onomast")


@dataclass
class Records:
    """A table that is fit to score."""

    table: Table
    roles: dict[str, str]
    columns: dict[str, str]  # the other headers that were asked for, as the table spells them
    n_records: int
    left_out: list[int]  # the lines of rows that are no records
    notes: list[str]

    @property
    def has_labels(self) -> bool:
        return any(role in self.roles for role in LABEL_ROLES)

    @property
    def weight(self) -> str:
        """SQL for a record's weight."""
        return f"{self.table.column(self.roles['weight']) if 'weight' in self.roles else 1}::double"

    def text(self, header: str) -> str:
        """SQL for a column's trimmed text, which is null where it is blank."""
        return f"nullif(trim({self.table.column(header)}::varchar), '')"

    def with_labels(self, rows: str) -> str:
        """A query of the table's columns, with its labels. It holds until the next is taken in."""
        return with_labels(rows, self.table, self.roles)


def take_in(
    engine: Engine,
    source: Any,
    settings: Settings,
    others: Collection[str] = (),
    dataset: str | None = None,
    view: str = "source",
) -> Records:
    """Open a path or a frame. `others` are more headers to find.

    A `dataset` is one input of several, which need not have every column that the settings name.
    """
    if dataset is None:
        refuse_idle_reading([source], settings)
    expected = [*settings.roles.values(), *settings.ignore, *others]
    with readable(Path(source).name if isinstance(source, str | PathLike) else "The frame"):
        table = _open(engine, source, view, settings, expected)
        headers = _without_copies(engine, table)
        found = {header: c for header in expected if (c := find_column(headers, header))}
        named = {r: h for r, h in settings.roles.items() if dataset is None or h in found}
        ignore = [h for h in settings.ignore if dataset is None or h in found]
        look = _looker(engine, table)
        roles = choose_columns(
            headers, named, ignore, found.values(), settings, engine.manifest, look
        )
        assumed = assumed_place(engine, settings.assume)
        left_out = leave_out_asides(engine.con, table, partial(_usable, engine, roles))
        n_records = check_cells(engine, table, roles)
        table.variables["assumed"] = assumed
        findings = place_findings(engine, table, roles)
        table.variables["is_displayed"] = any(f.verdict == "displayed" for f in findings)
        roles, notes = follow_findings(findings, roles, named)
        columns = {header: found[header] for header in others if header in found}
        records = Records(table, roles, columns, n_records, left_out, notes)
        refuse_names(roles, {roles[role]: flag(role) for role in LABEL_ROLES if role in roles})
        if "weight" in roles and n_records:
            check_column(engine, table, roles["weight"], "weight")
        if records.has_labels:
            notes += read_labels(engine, table, roles, settings.label_map)
        elif settings.label_map and dataset is None:
            raise OnomastError("--label needs labels. Name their column, or leave it out.")
    tell_columns(f"{dataset}: {n_records:,} records. " * bool(dataset), roles, notes)
    return records


def choose_columns(
    headers: Sequence[str],
    named: Mapping[str, str],
    ignore: Collection[str],
    used: Collection[str],
    settings: Settings,
    manifest: Manifest,
    look: Look,
) -> dict[str, str]:
    """The roles of a table, here or in a warehouse. The `used` columns serve other options."""
    roles = find_roles(headers, named, ignore, manifest, look)
    has_features = settings.model is not None or settings.features
    if not any(role in roles for role in NAME_ROLES + PLACE_ROLES) and not has_features:
        # No header is quoted: in a file that lacks a header row, they are someone's name.
        raise OnomastError(
            f"None of the {len(headers)} columns has a usual header for a name or a place. Name "
            "them, as in --last-name COL --zip COL, and check that there is a header row."
        )
    if roles and settings.method != "geography":
        spare = [header for header in headers if header not in {*used, *roles.values()}]
        refuse_unused_names(spare, roles, look)
    return roles


def refuse_idle_reading(sources: Collection[Any], settings: Settings) -> None:
    """Refuse an option for a kind of file that is not among the inputs."""
    kinds = {file_format(Path(s), READ_FORMATS) for s in sources if isinstance(s, str | PathLike)}
    for name, kind in {"sheet": "xlsx", "encoding": "text", "quoting": "text"}.items():
        if getattr(settings, name) is not None and kind not in kinds:
            raise OnomastError(
                f"{flag(name)} is for {kind} files, and there is none. Leave it out."
            )


def tell_columns(start: str, roles: Mapping[str, str], notes: Sequence[str]) -> None:
    log.info(f"{start}Columns: " + ", ".join(f'{role} = "{c}"' for role, c in roles.items()))
    for note in notes:
        log.warning(note)


def place_findings(engine: Engine, table: Table, roles: Mapping[str, str]) -> list[Finding]:
    places = {role: header for role, header in roles.items() if role in PLACE_ROLES}
    # A ZIP alone is read in one way only, so it is enough that some of them match.
    if not places or (list(places) == ["zip"] and known_zips(engine, table, places["zip"], 5) > 0):
        return []
    rows = engine.con.execute(engine.stored("place_findings", table, places)).fetchall()
    return [Finding(*row[1:]) for row in rows]


def _open(
    engine: Engine, source: Any, view: str, settings: Settings, expected: Collection[str]
) -> Table:
    named = set(map(squash, expected))
    if isinstance(source, str | PathLike):

        def is_header(cell: str) -> bool:
            header = read_header(cell) if len(cell) < 60 else None
            return squash(cell) in named or bool(header and (header.is_plain or header.is_usual))

        reading = Reading(settings.encoding, settings.sheet, settings.quoting, is_header)
        return open_table(engine.con, source, view, engine.workdir, reading)
    from onomast.tables.frames import as_frame, frame_headers

    # Copying a column may be dear, so with a plain surname those that cannot matter stay out.
    frame = as_frame(source)
    headers = frame_headers(frame)
    is_plain = "last_name" in [*settings.roles, *map(usual_role, headers)]
    named |= {"place", *map(squash, level_names(engine.manifest))}
    needed = [h for h in headers if not is_plain or squash(h) in named or read_header(h)]
    return open_frame(engine.con, frame, view, needed)


def _without_copies(engine: Engine, table: Table) -> list[str]:
    """The headers, less those of columns that repeat an earlier one, header and all."""
    firsts: dict[str, int] = {}
    headers = []
    for i, header in enumerate(table.headers):
        first = firsts.setdefault(squash(header), i)
        differs = (
            f"from {table.view} where c{i}::varchar is distinct from c{first}::varchar limit 1"
        )
        if first == i or not squash(header) or engine.con.sql(differs).fetchall():
            headers.append(header)
    return headers


def _looker(engine: Engine, table: Table) -> Look:
    seen: dict[str, Profile] = {}

    def look(headers: Sequence[str]) -> dict[str, Profile]:
        if new := [header for header in dict.fromkeys(headers) if header not in seen]:
            cells = ", ".join(f"{table.column(header)}::varchar" for header in new)
            n_rows = max(100, min(2000, CELLS_SAMPLED // len(new)))
            engine.con.execute(
                f"create or replace temp table sampled_cells as select unnest(range({len(new)})) "
                f"as column_id, unnest([{cells}]) as cell from (from {table.view} limit {n_rows})"
            )
            rows = engine.con.execute(engine.stored("column_profiles")).fetchall()
            seen.update(dict.fromkeys(new, Profile()) | {new[i]: Profile(*row) for i, *row in rows})
        return {header: seen[header] for header in headers}

    return look


def _usable(engine: Engine, roles: Mapping[str, str], rows: Table) -> str:
    """A query for the rows that have a name or a place. A note in a column of names is neither,
    unless it holds a common first name and a listed surname."""
    evidence = {role: roles[role] for role in NAME_ROLES + PLACE_ROLES if role in roles}
    names = ", ".join(f"trim(d.{rows.column(roles[r])}::varchar)" for r in NAME_ROLES if r in roles)
    return f"""
        select d.record_id
        from ({engine.scored(rows, evidence, evidence=True)}) as s
        join {rows.view} as d on s.record_id = d.record_id
        where s.place_id is not null or case
            when (d.is_total or d.is_note) and list_contains([{names}]::varchar[], d.lead)
                then d.lead !~ '.*[:0-9].*' and s.name_match not like 'last_unlisted%'
                    and s.first_key in ({engine.stored("common_first_names")})
            else s.name_match <> 'none'
        end
    """
