"""A study whose database is in use, or damaged."""

import subprocess
import sys

import duckdb
import pytest

from onomast import OnomastError, Study
from onomast.cli import main
from onomast.publish.folder import StudyFolder
from onomast.publish.reading import read_tables

HOLDER = """
import duckdb, sys
con = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
print(flush=True)
sys.stdin.read()
"""


def write(folder, n_rows=50_000):
    with (
        StudyFolder(folder).replacing() as (_, staged),
        duckdb.connect(staged / "onomast.duckdb") as con,
    ):
        con.execute(f"create table people as select md5(n::text) from range({n_rows}) as t(n)")


@pytest.fixture
def study(tmp_path):
    write(tmp_path)
    return Study(tmp_path)


def held(study, mode):
    command = [sys.executable, "-c", HOLDER, study.database, mode]
    holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    holder.stdout.readline()
    return holder


def test_a_study_that_another_program_is_writing_is_neither_read_nor_replaced(study, capsys):
    with held(study, "write"):
        for use in study.tables, lambda: study.table("people"), lambda: write(study.path, 1):
            with pytest.raises(OnomastError, match=r"onomast\.duckdb is open for writing"):
                use()
        assert main(["check", str(study.path)]) == 1
        assert "is open for writing" in capsys.readouterr().err
    assert len(study.table("people")) == 50_000


def test_a_reader_stops_nothing(study):
    with held(study, "read"):
        assert study.tables() == ["people"]
        write(study.path, 1)
    assert len(study.table("people")) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"x" * len(data),
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2] + bytes(99) + data[len(data) // 2 + 99 :],
    ],
)
def test_a_damaged_study_is_called_so_and_can_be_run_again(study, damage):
    study.database.write_bytes(damage(study.database.read_bytes()))
    for use in lambda: study.table("people"), lambda: read_tables(study.database, ["people"]):
        with pytest.raises(OnomastError, match=r"is damaged.*run the study again"):
            use()
    write(study.path, 1)
    assert len(study.table("people")) == 1


def test_another_database_is_not_called_damaged(study):
    with pytest.raises(OnomastError, match="lacks tables"):
        read_tables(study.database, ["provenance"])
