"""Refuses cells that could not give a right result."""

from collections.abc import Mapping

from onomast.core.errors import OnomastError
from onomast.engine import Engine
from onomast.tables import Table
from onomast.tables.survey import take_survey

MAX_NAME = 1_000


def check_cells(engine: Engine, table: Table, roles: Mapping[str, str]) -> int:
    """The number of records, once their names and places are known to be within the limit."""
    survey = take_survey(engine.con, table, roles)
    for header, length in survey.longest.items():
        if length > MAX_NAME:
            raise OnomastError(
                f'Column "{header}" has a cell of {length:,} bytes, and the limit for a '
                f"name or place is {MAX_NAME:,}. Check that it is the right column."
            )
        # Three digits are a Puerto Rican ZIP that lost its zeros, or a ZIP cut for privacy.
        if (
            length == 3
            and header == roles.get("zip")
            and known_zips(engine, table, header, 3) < 0.9
        ):
            raise OnomastError(
                f'Column "{header}" seems to hold only the first three digits of each ZIP, which '
                f'the pack has no counts for. Give whole ZIPs, or use --ignore "{header}".'
            )
    return survey.n_records


def known_zips(engine: Engine, table: Table, header: str, digits: int) -> float:
    """The share that the pack knows, of the first cells with so many digits; NaN if none has."""
    code = f"{table.column(header)}::varchar"
    (share,) = engine.row(
        "select avg((ltrim(code, '0') in (select lookup_key from ref_place_lookups "
        f"where lookup_level = 'zip'))::int) from (select {code} as code from {table.view} "
        f"where {code} ~ '[0-9]{{{digits}}}' limit 1000)"
    )
    return float("nan" if share is None else share)


def check_column(engine: Engine, table: Table, header: str, kind: str) -> None:
    """Refuse a key, a weight or another tool's probability that the macro `cell_problems` would."""
    engine.con.execute(
        "create or replace temp view checked_cells as select '' as dataset, record_id as "
        f"record_position, {table.column(header)}::varchar as cell from {table.view}"
    )
    for _, problem in engine.con.execute(engine.stored(f"{kind}_problems")).fetchall():
        raise OnomastError(problem.replace("{column}", f'"{header}"'))
