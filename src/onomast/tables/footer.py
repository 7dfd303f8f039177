"""Tells records from the totals and notes that reports put among and below them."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

ROWS_IN_FOOTER = 20
# Count, Mean and Sum are also surnames, so they need a colon.
TOTAL = (
    r"(?i)(grand |sub-? ?)?totals?( (for|of) .+| (records|rows|cases|count))?[:\s]*[\d,]*"
    r"|.+ (sub)?total:?|average:?|(sum|mean|median|(record |row )?count):"
)
FIGURE = r"[^A-Za-z]+|(?i:[\d,]+ (records|rows|cases))"
# These may have their text in the next cell, or be cut at each comma.
HEADING = r"(?is)(data )?(source|note)s?:.*|(run|printed|generated|prepared|exported)[a-z ]*:"
NOTE = (
    r"(?is)[*†©#].* .*|[a-z][a-z ()]{2,30}:(\s.*)?|\(?[\d,]+ (row|record|case)s?\b.*"
    r"|page \d+( of \d+)?|\W*end of \w+\W*|(report )?(generated|printed|exported|extracted) .+"
    r"|(report )?(run|prepared|created) (on|at|by|date)\b.*|(?-i:.*( [a-z]+){3} .*[a-z\d]{4}[.])"
)

Row = Sequence[Any]


def footer_length(last_rows: Sequence[Row], keep_totals: bool) -> int:
    """How many of a table's last rows are its footer: a total or a note, and the lines below."""
    length = 0
    for n, row in enumerate(reversed(last_rows), 1):
        cells = list(_filled(row))
        if not keep_totals and _is_total(row):
            length = n
        elif cells and (
            re.fullmatch(HEADING, cells[0]) or (len(cells) == 1 and re.fullmatch(NOTE, cells[0]))
        ):
            # In another column, it is a remark on a record that has nothing else.
            length = n if any(_filled(row[:1])) else length
        elif len(cells) > 1:
            break
    return length


def only_records(
    rows: Iterable[tuple[int, Row]], header: Row, keep_totals: bool
) -> Iterator[tuple[int, Row]]:
    """Numbered rows, without blank ones, repeats of the header, subtotals and the footer."""
    held: deque[tuple[int, Row]] = deque()

    def release(n_rows: int) -> Iterator[tuple[int, Row]]:
        for _ in range(n_rows):
            number, row = held.popleft()
            has_gap = len(row) < len(header) or "" in row
            if keep_totals or not (has_gap and _is_total(row)):
                yield number, row

    for number, row in rows:
        if any(_filled(row)) and not _repeats(row, header):
            held.append((number, row))
            if len(held) == 100 * ROWS_IN_FOOTER:
                yield from release(len(held) - ROWS_IN_FOOTER)
    last_rows = [row for _, row in held][-ROWS_IN_FOOTER:]
    yield from release(len(held) - footer_length(last_rows, keep_totals))


def _repeats(row: Row, header: Row) -> bool:
    """Files that were joined end to end keep their headers, and their byte-order marks."""
    return (
        len(header) > 1
        and row[1:] == header[1:]
        and str(row[0]).removeprefix("\ufeff") == str(header[0])
    )


def _is_total(row: Row) -> bool:
    """Whether the row is a word such as Total, and then only figures."""
    cells = _filled(row)
    return bool(re.fullmatch(TOTAL, next(cells, ""))) and all(
        re.fullmatch(FIGURE, cell) for cell in cells
    )


def _filled(row: Row) -> Iterator[str]:
    for cell in row:
        if cell is not None and (text := str(cell).strip(" \t\x1a")):
            yield text[:1000]
