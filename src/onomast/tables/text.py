"""Reads CSV and its kin, with every cell as text."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.quoting import file_literal, literal
from onomast.tables import BLANKS, MAX_CELL, Origin, Reading, Table, check_width, is_empty
from onomast.tables.asides import HEADING
from onomast.tables.header import ROWS_SEARCHED, find_header

SEPARATORS = ",;\t|"
# More rows of the wrong width than this are no subtotals.
MAX_RAGGED = 50_000


def open_text(
    con: duckdb.DuckDBPyConnection, path: Path, name: str, workdir: Path, reading: Reading
) -> Table:
    """Load the file into DuckDB: directly if it is tidy UTF-8, and otherwise from a tidied copy."""
    csv.field_size_limit(MAX_CELL)
    with _lines(path, reading) as lines:
        sample = list(islice(lines, 2 * ROWS_SEARCHED))
        if any("\0" in line for line in sample):
            raise UnicodeError
        separator, position, headers = _layout(sample, reading)
    if not any(headers):
        raise OnomastError(f"{path} is empty. It needs a header row.")
    check_width(len(headers))

    def rows() -> Iterator[tuple[int, list[str]]]:
        with _lines(path, reading) as lines:
            yield from _numbered_rows(lines, path, separator, position, reading)

    def remove(ids: list[int]) -> list[int]:
        con.execute(
            f"create or replace temp table {name}_rows as from {name}_rows "
            "where rowid + 1 not in (select unnest(?::bigint[])) order by rowid",
            [ids],
        )
        wanted = set(ids)
        return [line for n, (line, _) in enumerate(islice(rows(), max(ids)), 1) if n in wanted]

    titles = islice(_reader(sample, separator, reading), position)
    origin = Origin(path.name, [n for n, row in enumerate(titles, 1) if not is_empty(row)], remove)
    table = Table(name, headers, "text", origin=origin)
    # With one column, DuckDB's threads cannot tell a row's start from a line in a quoted cell.
    is_tidy = position == 0 and reading.encoding is None and len(headers) > 1
    try:
        if is_tidy:
            quote = "" if reading.quoting == "none" else '"'
            _load(con, table, path, separator, quote, f"max_line_size = {MAX_CELL}")
    except (
        duckdb.InvalidInputException,
        duckdb.DataError,
        duckdb.NotSupportedError,
        duckdb.IOException,
    ):
        # DuckDB's message quotes the row. Tidying mends the file, or names the fault safely.
        is_tidy = False
    if not is_tidy:
        copy = workdir / f"{name}.csv"
        origin.ragged = _tidy(rows(), path, headers, copy)
        _load(con, table, copy, ",", '"', f"max_line_size = {5 * MAX_CELL}, parallel = false")
    if reading.quoting is None and len(headers) > 1 and _swallows_rows(con, table, separator):
        raise OnomastError(
            f"{path} has quotes that run over several lines, each of which could be a whole row. "
            + _quoting_cure(reading, "If its cells do hold line breaks, add --quoting csv.")
        )
    return table


@contextmanager
def _lines(path: Path, reading: Reading) -> Iterator[TextIO]:
    encoding = reading.encoding
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding or "utf-8-sig", newline="") as lines:
            yield lines
    except UnicodeError:
        cure = (
            "Save it as UTF-8 (in Excel, CSV UTF-8) or as xlsx."
            if reading.is_side_file
            else "Name its encoding, such as --encoding cp1252 or --encoding utf-16."
        )
        raise OnomastError(f"{path} is not {encoding or 'UTF-8'} text. {cure}") from None
    except LookupError:
        raise OnomastError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise OnomastError(f"{path} is cut short, or is not gzip. Copy it again.") from None
    except csv.Error:
        raise OnomastError(
            f"{path} has a cell or row of over {MAX_CELL:,} characters, which is the limit. "
            "Shorten it, or close the quote that opens it."
        ) from None


def _reader(lines: Iterable[str], separator: str, reading: Reading, strict: bool = False) -> Any:
    if reading.quoting == "none":
        return csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    return csv.reader(lines, delimiter=separator, strict=strict)


def _layout(sample: list[str], reading: Reading) -> tuple[str, int, list[str]]:
    """The separator that gives even rows and most known headers; the header's row and cells."""
    sample[:1] = [line.removeprefix("\ufeff") for line in sample[:1]]
    layouts = []
    for separator in SEPARATORS:
        rows = list(_reader(sample, separator, reading)) or [[]]
        position, n_known = find_header(rows, reading.is_header)
        body = [row for row in rows[position:] if row]
        even = sum(len(row) == len(rows[position]) for row in body) / max(len(body), 1)
        merit = (n_known, len(rows[position]) > 1 and even >= 0.5, even, len(rows[position]))
        layouts.append((merit, separator, position, rows[position]))
    return max(layouts, key=lambda layout: layout[0])[1:]


def _tidy(
    rows: Iterator[tuple[int, list[str]]], path: Path, headers: list[str], copy: Path
) -> dict[int, str]:
    """Write the rows at the header's width, and say what was wrong with those of another."""
    ragged = {}
    with copy.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL)
        writer.writerow(headers)
        for record_id, (line, row) in enumerate(rows, 1):
            if len(row) != len(headers):
                ragged[record_id] = (
                    f"{path}: The row at line {line} has {len(row)} cells, but the header "
                    f"{len(headers)}. Put quotes round any cell that holds the separator."
                )
                if len(ragged) > MAX_RAGGED:
                    raise OnomastError(ragged[min(ragged)])
                # A note is cut at each of its commas.
                if len(row) > len(headers) or re.fullmatch(HEADING, row[0]):
                    row = [" ".join(filter(None, row))]
            writer.writerow(row + [""] * (len(headers) - len(row)))
    return ragged


def _numbered_rows(
    lines: TextIO, path: Path, separator: str, position: int, reading: Reading
) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header that are not empty, each with the number of its first line."""
    top = _reader(lines, separator, reading)
    for _ in islice(top, position + 1):
        pass
    rows, start = _reader(lines, separator, reading, strict=True), top.line_num + 1
    try:
        for row in rows:
            if sum(map(len, row)) > MAX_CELL:
                raise csv.Error("limit")
            if not is_empty(row):
                yield start, row
            start = top.line_num + rows.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise
        raise OnomastError(
            f"{path}: The row at line {start} has a quote that is not closed, or text after one. "
            + _quoting_cure(reading, 'Write a quote inside a quoted cell twice ("").')
        ) from None


def _quoting_cure(reading: Reading, otherwise: str) -> str:
    if reading.is_side_file:
        return "Remove the quotes, or save it as xlsx."
    return f"If the file does not quote its cells, add --quoting none. {otherwise}"


def _swallows_rows(con: duckdb.DuckDBPyConnection, table: Table, separator: str) -> bool:
    """Whether every row of several lines is made of lines that each have the header's width."""
    cells = [f"c{i}" for i in range(len(table.headers))]
    mark, texts = literal(separator), ", ".join(f"coalesce({c}, '')" for c in cells)
    lines = f"split(concat_ws({mark}, {texts}), chr(10))"
    are_whole = f"list_bool_and([len(split(line, {mark})) = {len(cells)} for line in {lines}])"
    has_break = " or ".join(f"contains({c}, chr(10))" for c in cells)
    query = f"select bool_and({are_whole}) from {table.view}_rows where {has_break}"
    return bool(con.sql(query).fetchall()[0][0])


def _load(
    con: duckdb.DuckDBPyConnection, table: Table, path: Path, separator: str, quote: str, more: str
) -> None:
    cells = [f"c{i}" for i in range(len(table.headers))]
    types = ", ".join(f"{cell}: 'varchar'" for cell in cells)
    # Nearly every cell starts above a space, which spares it the trim.
    has_text = " or ".join(f"{c} >= '!' or trim({c}, {literal(BLANKS)}) <> ''" for c in cells)
    # If DuckDB took empty cells for nulls, it would let a row end in one too many.
    compression = "gzip" if path.suffix.lower() == ".gz" else "none"
    con.execute(
        f"""
        create temp table {table.view}_rows ({", ".join(cells)}) as
        select nullif(columns(*), '') from read_csv(
            {file_literal(path)}, columns = {{{types}}}, delim = {literal(separator)}, {more},
            header = true, quote = '{quote}', escape = '{quote}', auto_detect = false,
            nullstr = chr(1), compression = '{compression}', hive_partitioning = false
        )
        where {has_text};
        create temp view {table.view} as select rowid + 1 as record_id, * from {table.view}_rows
        """
    )
