"""No record is lost, and every row that is left out is told."""

import random

import openpyxl
import pandas as pd
import pytest

from onomast import OnomastError
from onomast.cli import main
from onomast.tables.reading import read_frame

HEADER = "buyer name,zip,price\n"
RECORDS = "Bell,19104,100\nTran,19104,200\n"
FOOTERS = [
    "Total,,300",
    ',Grand Total:,"$1,300.00"',
    "TOTAL,2,300\nAverage,,150\nCount:,2,",
    "\nTotal records: 2",
    "\n(2 rows affected)\n\nCompletion time: 2026-01-02T10:00",
    "Source: County Recorder; Deeds; January 2026",
    ",,\nNotes:,,\nSales of $1 are left out,,\nConfidential,,",
    "* Provisional figures,,",
    "Printed by:,clerk,\nPage 1 of 1,,",
    "These records are not an official copy of the register.",
]
LOOK_ALIKES = [
    *("Total Wine,19104,5", "Count,,5", "Page,,", "Ana de la Cruz,,", "Oak Homes of Troy Inc.,,"),
    *("Total,19104,5", "*Leon Bell,,", "*leon bell,,", "Note: see file,19104,"),
    "Maria elena del rosario ruiz,,",
]
both = pytest.mark.parametrize("suffix", ["csv", "xlsx"])


@both
@pytest.mark.parametrize("footer", FOOTERS)
def test_a_footer_is_no_record(take, suffix, footer):
    left_out = take(HEADER + RECORDS + footer, suffix).left_out
    assert [row[:2] for row in take.rows] == [(1, "Bell"), (2, "Tran")]
    assert left_out == [n for n, line in enumerate(footer.split("\n"), 4) if line.strip(",")]


@both
@pytest.mark.parametrize("record", LOOK_ALIKES)
def test_a_row_with_a_name_or_a_place_is_a_record(take, suffix, record):
    assert take(HEADER + RECORDS + record, suffix).left_out == []
    assert take.rows[-1][:2] == (3, record.split(",")[0])


def test_a_note_cut_at_its_commas_is_one_note(take):
    assert take(HEADER + RECORDS + "Source: Recorder, Deeds, January, 2026").left_out == [4]


@both
def test_total_is_an_ordinary_value_where_it_starts_a_record(take, suffix):
    text = "loss,zip,amount\nTotal,,9\nTotal,19104,\nPartial,19104,3\nTotal,,\nPartial,,\n"
    assert take(text, suffix).n_records == 5


@both
@pytest.mark.parametrize("seed", range(6))
def test_rows_in_are_rows_out_and_rows_told(take, suffix, seed):
    rng = random.Random(seed)
    records = [*RECORDS.split(), *LOOK_ALIKES]
    body = rng.choices([*records * 3, "Adams Total,,300", HEADER.strip(), "", ",,"], k=60)
    titles = rng.choice([[], ["Sales of 2026"], ["County:,Troy", ""]])
    lines = [*titles, HEADER.strip(), *body, *rng.choice(["", *FOOTERS[1:]]).split("\n")]
    taken = take("\n".join(lines), suffix)
    filled = [n for n, line in enumerate(lines, 1) if line.strip(",") and n != len(titles) + 1]
    assert len(filled) == taken.n_records + len(taken.left_out)
    kept = [lines[n - 1] for n in filled if n not in taken.left_out]
    assert [line.split(",")[0] or None for line in kept] == [row[1] for row in take.rows]
    assert [line for line in kept if line in records] == [r for r in body if r in records]


def test_lines_count_the_breaks_inside_cells(take):
    assert take(HEADER + 'Bell,19104,"1\n2"\n\nTotal,,3').left_out == [5]


@pytest.mark.parametrize(
    "text",
    [
        "court,ST,zip\nCounty,MI,48201\nCity,OH,43201",
        "court,state\nCounty,MI\nCity,OH",
        ",ST,zip,court\na,MI,48201,County\nb,OH,43201,City",
    ],
)
def test_values_never_outvote_the_header(take, text):
    assert take(text).n_records == 2


@pytest.mark.parametrize("cell", ['"RETIRED', '"A" TEAM'])
def test_a_file_that_does_not_quote_is_read_by_the_option_that_its_refusal_names(take, cell):
    text = f'name|employer|zip\nAnn Lee|{cell}|19104\nBo Tran|none|19104\nAl Ruiz|6 FT 2"|19104\n'
    with pytest.raises(OnomastError, match="--quoting none"):
        take(text)
    assert take(text, quoting="none").n_records == 3
    assert take.rows[0][2] == cell


def test_the_command_and_the_log_give_the_lines(tmp_path, capsys, caplog):
    (path := tmp_path / "sales.csv").write_text(f"Sales\n{HEADER}{RECORDS}Total,,3\nPage 1 of 1")
    assert main(["impute", str(path), "-o", str(tmp_path / "out.csv")]) == 0
    for said in capsys.readouterr().out, caplog.text:
        assert "sales.csv: left out 3 rows" in said
        assert "lines 1, 5-6." in said


def test_a_sheet_s_errors_are_kept_and_are_no_names(tmp_path):
    book = openpyxl.Workbook()
    for row in ["surname", "rate"], ["#NULL!", "#DIV/0!"], ["Null", 2]:
        book.active.append(row)
    book.save(path := tmp_path / "in.xlsx")
    assert main(["impute", str(path), "-o", str(tmp_path / "out.csv")]) == 0
    out = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert out[["rate", "name_match"]].to_numpy().tolist() == [["#DIV/0!", "none"], ["2", "last"]]


def test_a_table_of_counts_keeps_its_total_and_loses_its_notes(tmp_path):
    (path := tmp_path / "counts.csv").write_text("place,a,b\nNorth,1,2\nTotal,1,2\nSource: census")
    assert list(read_frame(path)["place"]) == ["North", "Total"]


def test_a_side_file_is_not_sent_to_a_flag_that_does_not_reach_it(tmp_path):
    (path := tmp_path / "mix.csv").write_text("group,total\nM\u00e9tis,1", encoding="cp1252")
    with pytest.raises(OnomastError, match="Save it as UTF-8"):
        read_frame(path, is_side_file=True)
