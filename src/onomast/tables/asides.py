"""Tells records from the totals, notes and repeated headers that reports put among them."""

import logging
from collections.abc import Callable, Sequence

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.quoting import literal
from onomast.tables import Table

ROWS_IN_FOOTER = 20
LINES_TOLD = 30
# Count, Mean and Sum are also surnames, so they need a colon.
TOTAL = (
    r"(?i)(grand |sub-? ?)?totals?( (for|of) .+| (records|rows|cases|count))?[:\s\d,.$]*"
    r"|.+ (sub)?total:?|average:?|(sum|mean|median|(record |row )?count):"
)
FIGURE = r"[^A-Za-z]+|(?i:[\d,]+ (records|rows|cases))"
# These may have their text in the next cell, or be cut at each comma.
HEADING = r"(?is)(data )?(source|note)s?:(\s.*)?|(run|printed|generated|prepared|exported)[a-z ]*:"
NOTE = (
    r"(?is)[*†©#].* (?-i:[a-z]+|\d+)\W*|[a-z][a-z ()]{2,30}:(\s.*)?"
    r"|\(?[\d,]+ (row|record|case)s?\b.*"
    r"|page \d+( of \d+)?|\W*end of \w+\W*|(report )?(generated|printed|exported|extracted) .+"
    r"|(report )?(run|prepared|created) (on|at|by|date)\b.*|(?-i:[A-Z]\S* .*( [a-z]+){3}.*)"
)

log = logging.getLogger("onomast")


def leave_out_asides(
    con: duckdb.DuckDBPyConnection, table: Table, usable: Callable[[Table], str] | None = None
) -> list[int]:
    """Take the rows that are no records out of a text file or sheet, and give their lines.

    `usable` gives a query for the record_id of those doubtful rows that have a name or a place,
    which always stay. Without it the table is one of counts, whose totals stay too.
    """
    if table.origin is None:
        return []
    ids = _asides(con, table, usable)
    if strays := table.origin.ragged.keys() - set(ids):
        raise OnomastError(table.origin.ragged[min(strays)])
    lines = table.origin.title_lines + (table.origin.remove(ids) if ids else [])
    if lines:
        log.warning(
            f"{table.origin.name}: left out {len(lines):,} rows that are titles, totals, notes or "
            f"repeated headers, at lines {line_ranges(lines, LINES_TOLD)}."
        )
    return lines


def line_ranges(lines: Sequence[int], limit: int | None = None) -> str:
    """Such as "1-3, 70"."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and runs[-1][-1] == line - 1:
            runs[-1][1:] = [line]
        else:
            runs.append([line])
    more = " and later" * (len(runs[:limit]) < len(runs))
    return ", ".join("-".join(map(str, run)) for run in runs[:limit]) + more


def _asides(
    con: duckdb.DuckDBPyConnection, table: Table, usable: Callable[[Table], str] | None
) -> list[int]:
    cells = [f"c{i}::varchar" for i in range(len(table.headers))]
    lead = ", ".join(f"nullif(trim({cell}), '')" for cell in cells)
    # Files that were joined end to end keep their headers, and their byte-order marks.
    same = [f"coalesce({c}, '') = {literal(h)}" for c, h in zip(cells, table.headers, strict=True)]
    same[0] = same[0].replace(cells[0], f"ltrim({cells[0]}, chr(65279))", 1)
    is_repeat = " and ".join(reversed(same)) if len(cells) > 1 else "false"
    any_lead = f"coalesce({', '.join(cells[:5])})"
    footer = con.sql(f"select count(*) from {table.view}").fetchall()[0][0] - ROWS_IN_FOOTER
    con.execute(
        f"""
        create or replace temp table doubtful_rows as
        select
            * exclude (filled),
            len(filled) as n_filled,
            filled[1] as lead,
            {usable is not None} and lead ~ {literal(TOTAL)}
                and list_bool_and([cell ~ {literal(FIGURE)} for cell in filled[2:] || ['0']])
                as is_total,
            -- In another column, it is a remark on a record that has nothing else.
            c0 is not null
                and (lead ~ {literal(HEADING)} or n_filled = 1 and lead ~ {literal(NOTE)})
                as is_note
        from (
            select
                *,
                {is_repeat} as is_repeat,
                [trim(cell) for cell in [{", ".join(cells)}] if trim(cell) <> ''] as filled
            from {table.view}
            where record_id > {footer} or ({is_repeat})
                or contains({any_lead}, 'otal') or contains({any_lead}, 'OTAL')
        )
        """
    )
    if not con.sql("from doubtful_rows where is_total or is_note or is_repeat limit 1").fetchall():
        return []
    kept = usable(Table("doubtful_rows", table.headers, "frame")) if usable else "select 0"
    found = con.sql(
        f"""
        with suspects as (
            from doubtful_rows
            where (is_total and (record_id > {footer} or n_filled < {len(cells)})
                or record_id > {footer} and (is_note or n_filled = 1))
                and record_id not in ({kept})
        ),
        -- Total is an ordinary value if it also starts a record.
        asides as (
            from suspects where lead not in (
                select coalesce({lead}, '') from {table.view} anti join suspects using (record_id)
            )
        ),
        last_record as (
            select coalesce(max(record_id), 0) as id
            from doubtful_rows anti join asides using (record_id)
            where n_filled > 1 and not is_repeat
        )
        select record_id from asides
        where is_total and n_filled < {len(cells)} or record_id >= (
            select min(record_id) from asides, last_record
            where (is_total or is_note) and record_id > greatest(last_record.id, {footer})
        )
        union select record_id from doubtful_rows where is_repeat
        order by 1
        """
    )
    return [record_id for (record_id,) in found.fetchall()]
