"""Parquet, xlsx, Stata and frames keep their types."""

import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import onomast
from onomast.tables import sheets
from onomast.tables.reading import read_frame

FRAME = pd.DataFrame({"surname": ["NULL", "Tran", "Tran"], "zip": [2139, 19104, 19104]})


@pytest.mark.parametrize("source", ["csv", "parquet", "xlsx", "dta"])
@pytest.mark.parametrize("output", ["csv", "parquet", "xlsx", "dta"])
def test_every_format_gives_the_same_answer(impute, tmp_path, source, output):
    path = tmp_path / f"in.{source}"
    if source == "dta":
        FRAME.to_stata(path, write_index=False)
    else:
        getattr(FRAME, f"to_{source.replace('xlsx', 'excel')}")(path, index=False)
    result, expected = read_frame(impute(path, out=f"out.{output}")), onomast.impute(FRAME)
    assert list(result) == list(expected)
    assert list(result["surname"]) == list(FRAME["surname"])
    np.testing.assert_allclose(
        result["p_asian"].astype(float), expected["p_asian"], rtol=0, atol=1e-15
    )


def test_parquet_keeps_its_schema(impute, tmp_path):
    table = pa.table(
        {
            "surname": pa.array(["Tran", None]).dictionary_encode(),
            "zip": pa.array([2139.0, None]),
            "file_row_number": pa.array([9, 9], pa.int16()),
            "fee": [Decimal("1.50"), None],
            "filed": pa.array([0, None], pa.timestamp("ms", "America/Chicago")),
            "seen": pa.array([1, None], pa.timestamp("ns")),
            "day": [datetime.date(2026, 1, 2), None],
            "tags": [["a"], []],
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    result = pq.read_table(impute(tmp_path / "in.parquet", out="out.parquet"))
    assert result.select(table.column_names).equals(pq.read_table(tmp_path / "in.parquet"))
    assert result["place_match"].to_pylist() == ["zip", "none"]


def test_plain_parquet_keeps_its_types_and_the_pandas_index(impute, tmp_path):
    frame = FRAME.assign(n=pd.array([1, None, 3], "Int32"), ok=True).set_axis([7, 3, 5])
    frame.to_parquet(tmp_path / "in.parquet")
    path = impute(tmp_path / "in.parquet", out="out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(path)[list(frame)], frame)
    assert pq.read_schema(path).field("zip") == pa.field("zip", pa.int64())


def test_a_sheet_keeps_its_cells_and_gains_no_formula(impute, tmp_path):
    cells = [["Tran", 2139, "=1+1", datetime.datetime(2026, 1, 2)], [True, "19104", 7.5, None]]
    book = openpyxl.Workbook()
    book.create_sheet("Notes").append(["Made by the clerk"])
    for row in [["Filings"], [], ["surname", "zip", "=note", "filed"], cells[0], [], cells[1]]:
        book.active.append(row)
    book.active["C3"].data_type = book.active["C4"].data_type = "s"
    book.save(tmp_path / "in.xlsx")
    sheet = openpyxl.load_workbook(impute(tmp_path / "in.xlsx", out="out.xlsx")).active
    result = list(sheet.values)[1:]
    assert [list(row[:4]) for row in result] == cells
    assert [row[-2:] for row in result] == [("last", "zip")] * 2
    assert sheet["C1"].data_type == sheet["C2"].data_type == "s"


def test_sheets_past_the_limits_or_in_doubt_are_refused(impute, tmp_path, monkeypatch):
    with pd.ExcelWriter(path := tmp_path / "in.xlsx") as book:
        FRAME.to_excel(book, sheet_name="2025")
        FRAME.to_excel(book, sheet_name="2026")
    assert "Choose one with --sheet" in impute(path)
    assert impute(path, "--sheet", "2026").exists()
    assert "a sheet cannot hold" in impute("surname,x\nTran," + "x" * 40_000, out="out.xlsx")
    monkeypatch.setattr(sheets, "MAX_ROWS", 2)
    assert "holds 2 rows" in impute(path, "--sheet", "2026", out="out.xlsx")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "surname", "x"
    book.save(path)
    assert "past the limit" in impute(path)


def test_stata_keeps_codes_labels_and_dates(impute, tmp_path):
    frame = FRAME.assign(state=np.int8([25, 42, 42]), filed=pd.Timestamp("2026-01-02"))
    notes = {"value_labels": {"state": {25: "MA", 42: "PA"}}, "variable_labels": {"zip": "Home"}}
    frame.to_stata(tmp_path / "in.dta", write_index=False, convert_dates={"filed": "td"}, **notes)
    before = pd.read_stata(tmp_path / "in.dta", convert_categoricals=False)
    path = impute(tmp_path / "in.dta", out="out.dta")
    with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
        pd.testing.assert_frame_equal(reader.read()[list(before)], before)
        assert reader.value_labels() == notes["value_labels"]
        assert reader.variable_labels()["zip"] == "Home"


def test_stata_keeps_its_lettered_missing_values(impute, tmp_path):
    frame = FRAME.assign(code=np.int8([77, 78, 1]), pay=np.float32([1.5, 77, np.nan]))
    frame.to_stata(path := tmp_path / "in.dta", write_index=False, version=118)
    # Stata's manual (help dta): a byte's .a is 102 and .z 127, and a float's .b is 0x7f001000.
    data = path.read_bytes().replace(b"\x4d\0\0\xc0\x3f", b"\x66\0\0\xc0\x3f")
    path.write_bytes(data.replace(b"\x4e\0\0\x9a\x42", b"\x7f\0\x10\0\x7f"))
    result = pd.read_stata(impute(path, out="out.dta"), convert_missing=True)
    assert list(map(str, result["code"])) == [".a", ".z", "1"]
    assert list(map(str, result["pay"])) == ["1.5", ".b", "."]


def test_a_hidden_sheet_is_passed_over_and_macro_workbooks_are_read(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("Last year").sheet_state = "hidden"
    for sheet, surname in zip(book, ["Tran", "Bell"], strict=True):
        sheet["A1"], sheet["A2"] = "surname", surname
    book.save(path := tmp_path / "in.xlsm")
    assert list(read_frame(path)["surname"]) == ["Tran"]


@pytest.mark.parametrize("suffix", ["parquet", "xls", "xlsx", "dta", "csv.gz", "sav"])
def test_a_file_that_is_not_what_its_name_says_is_refused(impute, suffix):
    error = impute("surname\nZebedee\n", name=f"in.{suffix}")
    assert f"in.{suffix}" in error
    assert "Zebedee" not in error


def test_a_frame_keeps_its_index_order_and_types():
    frame = pd.DataFrame(
        {"LNAME": ["Tran", np.nan, "Yazzie"], "zip": ["02139", 19104, None], 7: [{}, [], 1]},
        index=[5, 2, 5],
    )
    before = frame.copy()
    result = onomast.impute(frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(result.iloc[:, :3], before)
    assert list(result["place_match"]) == ["zip", "zip", "none"]
    assert result["p_asian"].iloc[0] > 0.9 and result["p_aian"].iloc[2] > 0.8
    assert list(onomast.impute(frame[:0])) == list(result)


def test_an_arrow_table_comes_back_as_one():
    result = onomast.impute(pa.Table.from_pandas(FRAME))
    assert result["p_asian"].to_pylist() == list(onomast.impute(FRAME)["p_asian"])


def test_a_mistyped_keyword_is_refused():
    with pytest.raises(onomast.OnomastError, match="lastname is not an option"):
        onomast.impute(FRAME, lastname="surname")
