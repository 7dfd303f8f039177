import pandas as pd
import pytest

from onomast.cli import main


@pytest.fixture
def command(capsys):
    """Run `onomast pack ...`, and return its exit status and all that it printed."""

    def run(*arguments):
        status = main(["pack", *map(str, arguments)])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


@pytest.fixture
def stored():
    """Read one table of a pack folder as another program would."""

    def read(folder, table):
        text = dict.fromkeys(["code", "parent_code", "to_code"], str)
        rows = pd.read_csv(folder / f"{table}.csv", dtype=text, keep_default_na=False)
        return rows.set_index(["level", "code"] if "code" in rows else rows.columns[0])

    return read
