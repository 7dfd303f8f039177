import datetime

import openpyxl
import xlsxwriter
from python_calamine import CalamineWorkbook

from onomast.tables.cells import sheet_rows

# The error values of ECMA-376, part 1, 18.17.3.
ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"]


def rows_of(path):
    book = CalamineWorkbook.from_path(path)
    return sheet_rows(book, book.sheet_names[0])


def test_errors_keep_their_text_and_every_cell_its_place(tmp_path):
    book = openpyxl.Workbook()
    others = ["text", 1.5, True, datetime.date(2020, 2, 29)]
    for row in [], [None, *ERRORS], [None, *others, None, None, "#N/A"]:
        book.active.append(row)
    assert {cell.data_type for cell in book.active[2][1:]} == {"e"}
    book.save(path := tmp_path / "in.xlsx")
    assert rows_of(path) == [[""] * 8, ["", *ERRORS], ["", *others, "", "", "#N/A"]]


def test_a_formula_gives_the_error_that_it_last_gave(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "in.xlsx") as book:
        book.add_worksheet().write_formula("B1", "=1/0", None, "#DIV/0!")
    assert rows_of(path) == [["", "#DIV/0!"]]


def test_an_empty_sheet_has_no_rows(tmp_path):
    openpyxl.Workbook().save(path := tmp_path / "in.xlsx")
    assert rows_of(path) == []
