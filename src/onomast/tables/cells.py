"""The cells of one sheet of a workbook."""

from typing import Any

from python_calamine import CalamineWorkbook, CellError


def sheet_rows(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    """Every row from the sheet's first. An empty cell is '', and an error is its text, as #N/A."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        if CellError in map(type, row):
            row[:] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
    return rows
