import csv

import openpyxl
import pytest

from onomast.core.settings import Settings
from onomast.engine import open_engine
from onomast.records.intake import take_in


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    """Takes in a frame, or text saved as CSV or xlsx, with the keywords of `impute`."""
    folder, taken = tmp_path_factory.mktemp("records"), []
    with open_engine() as engine:

        def take(source, suffix="csv", **keywords):
            if isinstance(source, str):
                text, source = source, folder / f"{len(taken)}.{suffix}"
                source.write_text(text, encoding="utf-8")
            if suffix == "xlsx":
                book = openpyxl.Workbook()
                for row in csv.reader(text.splitlines()):
                    book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
                book.save(source)
            taken.append(source)
            settings = Settings.of("impute", keywords)
            records = take_in(engine, source, settings, view=f"source_{len(taken)}")
            take.rows = engine.con.sql(f"from {records.table.view} order by 1").fetchall()
            return records

        yield take
