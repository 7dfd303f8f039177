"""Reads and writes Excel workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from onomast.core.errors import OnomastError
from onomast.tables import Reading, is_empty
from onomast.tables.header import find_header

MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 50_000_000
MAX_ROWS = 1_048_575
MAX_TEXT = 32_767


def read_sheet(path: Path, reading: Reading) -> tuple[list[int], list[str], dict[int, list[Any]]]:
    """Of the one sheet with records: its titles' lines, its headers, and its rows by line.

    An empty cell is ''.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    from onomast.tables.cells import sheet_rows

    sheet = reading.sheet
    try:
        # The old format holds at most 65,536 rows of 256 cells.
        if path.suffix.lower() != ".xls":
            _check_size(path)
        book = CalamineWorkbook.from_path(path)
        if sheet is not None and sheet not in book.sheet_names:
            raise OnomastError(
                f"{path} has no sheet {sheet}. It has {', '.join(book.sheet_names)}."
            )
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = shown if sheet is None else [sheet]
        sheets = {name: sheet_rows(book, name) for name in names}
    except (CalamineError, zipfile.BadZipFile):
        raise OnomastError(
            f"{path} is damaged, locked by a password, or no workbook. Save it again as xlsx."
        ) from None
    filled = {name: _used_range(rows) for name, rows in sheets.items()}
    found = {
        name: find_header(rows, reading.is_header) for name, (_, rows) in filled.items() if rows
    }
    found = {name: at for name, at in found.items() if at[1]} or found
    if not found:
        raise OnomastError(f"{path} is empty. It needs a header row.")
    if len(found) > 1:
        cure = (
            "Save one in a file of its own" if reading.is_side_file else "Choose one with --sheet"
        )
        raise OnomastError(f"{path} has the sheets {', '.join(found)}. {cure}.")
    ((name, (position, _)),) = found.items()
    first, rows = filled[name]
    numbered = {line: row for line, row in enumerate(rows, first) if not is_empty(row)}
    titles = [line for line in range(first, first + position + 1) if numbered.pop(line, None)]
    return titles[:-1], [cell_text(cell) for cell in rows[position]], numbered


def _used_range(rows: list[list[Any]]) -> tuple[int, list[list[Any]]]:
    """The first line that is not empty, and the rows from there, less empty columns to the left."""
    top = next((i for i, row in enumerate(rows) if not is_empty(row)), len(rows))
    columns = range(len(rows[0]) if rows else 0)
    left = next((i for i in columns if any(row[i] != "" for row in rows)), 0)
    return top + 1, [row[left:] for row in rows[top:]] if left else rows[top:]


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        n_cells = 0
        for member in archive.namelist():
            with archive.open(member) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                width = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                n_cells += width * int(corner[2])
        n_bytes = sum(member.file_size for member in archive.infolist())
    if n_bytes > MAX_UNPACKED_BYTES or n_cells > MAX_CELLS:
        raise OnomastError(
            f"{path} is past the limit of {MAX_CELLS:,} cells, or 1 GiB unpacked. Save it as CSV."
        )


def cell_text(cell: Any) -> str:
    """A cell as Excel shows it: 19104, not 19104.0, and TRUE, which is also a surname."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def typed_column(cells: Sequence[Any]) -> list[Any]:
    """A column's values if they have one type, and otherwise their text. Empty cells are None."""
    kinds = {type(cell) for cell in cells if cell != ""}
    if kinds <= {float, int} and all(c == "" or (c == int(c) and abs(c) < 2**53) for c in cells):
        return [None if cell == "" else int(cell) for cell in cells]
    if len(kinds) == 1 or kinds == {float, int}:
        return [None if cell == "" else cell for cell in cells]
    return [cell_text(cell) or None for cell in cells]


def check_height(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise OnomastError(
            f"A sheet holds {MAX_ROWS:,} rows, not {n_rows:,}. Write CSV or Parquet."
        )


def write_sheet(path: Path, headers: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write one sheet, in which text is always text and never a formula or a link."""
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(path, options) as book:
            sheet = book.add_worksheet()
            formats = {
                kind: book.add_format({"num_format": pattern})
                for kind, pattern in (
                    (datetime.date, "yyyy-mm-dd"),
                    (datetime.datetime, "yyyy-mm-dd hh:mm:ss"),
                    (datetime.time, "hh:mm:ss"),
                    (datetime.timedelta, "[h]:mm:ss"),
                )
            }
            for column, header in enumerate(headers):
                sheet.write_string(0, column, header)
            for r, row in enumerate(rows, 1):
                for c, cell in enumerate(row):
                    if cell is None or cell == "" or cell != cell:
                        continue
                    if isinstance(cell, bool):
                        sheet.write_boolean(r, c, cell)
                    elif _fits_a_number(cell):
                        sheet.write_number(r, c, cell)
                    elif type(cell) in formats and _fits_a_date(cell):
                        sheet.write_datetime(r, c, cell, formats[type(cell)])
                    elif sheet.write_string(r, c, str(cell)):
                        raise OnomastError(
                            f'Record {r} has over {MAX_TEXT:,} characters in "{headers[c]}", '
                            "which a sheet cannot hold. Write CSV or Parquet."
                        )
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from None


def _fits_a_number(cell: Any) -> bool:
    """Excel keeps 15 digits, so a longer identifier goes in as text."""
    if isinstance(cell, float):
        return abs(cell) != float("inf")
    return isinstance(cell, int | Decimal) and len(Decimal(cell).as_tuple().digits) <= 15


def _fits_a_date(cell: Any) -> bool:
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1900) >= 1900
