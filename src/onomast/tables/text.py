"""Reads CSV and its kin, with every cell as text."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import duckdb

from onomast.errors import OnomastError
from onomast.quoting import file_literal, literal
from onomast.tables import MAX_CELL, Reading, Table, check_width
from onomast.tables.footer import ROWS_IN_FOOTER, Row, footer_length, only_records
from onomast.tables.header import ROWS_SEARCHED, IsHeader, find_header

SEPARATORS = ",;\t|"


def open_text(
    con: duckdb.DuckDBPyConnection, path: Path, name: str, workdir: Path, reading: Reading
) -> Table:
    """Load the file into DuckDB: directly if it is tidy UTF-8, and otherwise from a tidied copy."""
    csv.field_size_limit(MAX_CELL)
    with _lines(path, reading) as lines:
        sample = list(islice(lines, 2 * ROWS_SEARCHED))
        if any("\0" in line for line in sample):
            raise UnicodeError
        separator, position, headers = _layout(sample, reading.is_header)
    if not any(headers):
        raise OnomastError(f"{path} is empty. It needs a header row.")
    check_width(len(headers))
    table = Table(name, headers, "text")
    # With one column, DuckDB's threads cannot tell a row's start from a line in a quoted cell.
    if position == 0 and reading.encoding is None and len(headers) > 1:
        try:
            _load(con, table, path, f"delim = {literal(separator)}, max_line_size = {MAX_CELL}")
            if not _has_footer(con, table, reading):
                return table
            con.execute(f"drop view {name}; drop table {name}_rows")
        except (
            duckdb.InvalidInputException,
            duckdb.DataError,
            duckdb.NotSupportedError,
            duckdb.IOException,
        ):
            # DuckDB's message quotes the row. Tidying mends the file, or names the fault safely.
            pass
    copy = workdir / f"{name}.csv"
    with _lines(path, reading) as lines:
        try:
            _tidy(_numbered_rows(lines, separator, position), headers, reading, copy)
        except OnomastError as error:
            raise OnomastError(f"{path}: {error}") from None
    _load(con, table, copy, f"delim = ',', max_line_size = {5 * MAX_CELL}, parallel = false")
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


def _layout(sample: list[str], is_header: IsHeader | None) -> tuple[str, int, list[str]]:
    """The separator that gives most known headers and even rows; the header's row and cells."""
    sample[:1] = [line.removeprefix("\ufeff") for line in sample[:1]]
    layouts = []
    for separator in SEPARATORS:
        rows = list(csv.reader(sample, delimiter=separator)) or [[]]
        position, n_known = find_header(rows, is_header)
        body = [row for row in rows[position:] if row]
        even = sum(len(row) == len(rows[position]) for row in body) / max(len(body), 1)
        merit = (n_known, len(rows[position]) > 1 and even >= 0.5, even, len(rows[position]))
        layouts.append((merit, separator, position, rows[position]))
    return max(layouts, key=lambda layout: layout[0])[1:]


def _has_footer(con: duckdb.DuckDBPyConnection, table: Table, reading: Reading) -> bool:
    rows = f"{table.view}_rows"
    start = con.execute(f"select count(*) - {ROWS_IN_FOOTER} from {rows}").fetchall()[0][0]
    last_rows = con.execute(f"from {rows} where rowid >= {start}").fetchall()
    return footer_length(last_rows, reading.keep_totals) > 0


def _tidy(rows: Iterator[tuple[int, Row]], headers: Row, reading: Reading, copy: Path) -> None:
    with copy.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL)
        writer.writerow(headers)
        for line, row in only_records(rows, headers, reading.keep_totals):
            if len(row) != len(headers):
                raise OnomastError(
                    f"The row at line {line} has {len(row)} cells, but the header {len(headers)}. "
                    "Put quotes round any cell that holds the separator, and remove any footer."
                )
            writer.writerow(row)


def _numbered_rows(lines: TextIO, separator: str, position: int) -> Iterator[tuple[int, Row]]:
    """The rows below the header, each with the number of its first line."""
    top = csv.reader(lines, delimiter=separator)
    for _ in islice(top, position + 1):
        pass
    rows, start = csv.reader(lines, delimiter=separator, strict=True), top.line_num + 1
    try:
        for row in rows:
            if sum(map(len, row)) > MAX_CELL:
                raise csv.Error("limit")
            yield start, row
            start = top.line_num + rows.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise
        raise OnomastError(
            f"The row at line {start} has a quote that is not closed, or text after one. "
            'Write a quote inside a quoted cell twice ("").'
        ) from None


def _load(con: duckdb.DuckDBPyConnection, table: Table, path: Path, options: str) -> None:
    cells = [f"c{i}" for i in range(len(table.headers))]
    types = ", ".join(f"{cell}: 'varchar'" for cell in cells)
    # Nearly every cell starts above a space, which spares it the trim.
    has_text = " or ".join(f"{c} >= '!' or trim({c}, ' ' || chr(9)) <> ''" for c in cells)
    first, *rest = table.headers
    differs = [f"{c} <> {literal(header)}" for c, header in zip(cells[1:], rest, strict=True)]
    differs.append(f"ltrim(c0, chr(65279)) <> {literal(first)}" if rest else "true")
    # If DuckDB took empty cells for nulls, it would let a row end in one too many.
    compression = "gzip" if path.suffix.lower() == ".gz" else "none"
    con.execute(
        f"""
        create temp table {table.view}_rows ({", ".join(cells)}) as
        select nullif(columns(*), '') from read_csv(
            {file_literal(path)}, columns = {{{types}}}, {options},
            header = true, quote = '"', escape = '"', auto_detect = false, nullstr = chr(1),
            compression = '{compression}', hive_partitioning = false
        )
        where ({has_text}) and ({" or ".join(differs)});
        create temp view {table.view} as select rowid + 1 as record_id, * from {table.view}_rows
        """
    )
