"""What reports put among and below their records."""

import csv

import openpyxl
import pytest

from onomast.core.errors import OnomastError
from onomast.core.workspace import workspace
from onomast.tables.reading import open_table, read_frame

HEADER = "buyer,zip,price\n"
RECORDS = "Bell,19104,100\nTran,19104,200\n"


@pytest.fixture(params=["csv", "xlsx"])
def buyers(request, tmp_path):
    def read(text):
        path = tmp_path / f"sales.{request.param}"
        path.write_text(text, encoding="utf-8")
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for row in csv.reader(text.splitlines()):
                book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
            book.save(path)
        with workspace() as (con, workdir):
            open_table(con, path, "sales", workdir)
            rows = con.sql("select record_id, c0 from sales order by 1").fetchall()
        assert [n for n, _ in rows] == list(range(1, len(rows) + 1))
        return [buyer for _, buyer in rows]

    return read


@pytest.mark.parametrize(
    "footer",
    [
        "Total,,300",
        ',Grand Total:,"$1,300.00"',
        "TOTAL,2,300\nAverage,,150\nCount:,2,",
        "\nTotal records: 2",
        "\n(2 rows affected)\n\nCompletion time: 2026-01-02T10:00",
        "Source: County Recorder, Deeds, January, 2026",
        ",,\nNotes:,,\nSales of $1 are left out,,\nConfidential,,",
        "* Provisional figures,,",
        "Printed by:,clerk,\nPage 1 of 1,,",
        "These records are not an official copy of the register.",
    ],
)
def test_a_footer_is_no_record(buyers, footer):
    assert buyers(HEADER + RECORDS + footer) == ["Bell", "Tran"]


@pytest.mark.parametrize(
    "record",
    ["Total Wine,19104,5", "Count,,5", "Page,,", "Ana de la Cruz,,", "Oak Homes of Troy Inc.,,"],
)
def test_a_last_record_that_looks_like_one_stays(buyers, record):
    assert buyers(HEADER + RECORDS + record) == ["Bell", "Tran", record.split(",")[0]]


def test_subtotals_and_repeated_headers_are_no_records(buyers):
    pages = (HEADER + RECORDS + "Adams Total,,300\n") * 800 + "Grand Total,,240000"
    assert buyers(pages) == ["Bell", "Tran"] * 800
    assert buyers(HEADER + RECORDS + "\ufeff" + HEADER + RECORDS) == ["Bell", "Tran"] * 2


def test_a_table_of_counts_keeps_its_total_and_loses_its_notes(tmp_path):
    (path := tmp_path / "counts.csv").write_text("place,a,b\nNorth,1,2\nTotal,1,2\nSource: census")
    assert list(read_frame(path)["place"]) == ["North", "Total"]


def test_a_side_file_is_not_sent_to_a_flag_that_does_not_reach_it(tmp_path):
    (path := tmp_path / "mix.csv").write_text("group,total\nM\u00e9tis,1", encoding="cp1252")
    with pytest.raises(OnomastError, match="Save it as UTF-8"):
        read_frame(path, is_side_file=True)
