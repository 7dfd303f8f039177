"""Output appears whole, in order, or not at all."""

import os
import resource
import signal
import subprocess
import sys
import time
from datetime import date

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from onomast.core.workspace import workspace
from onomast.tables import Reading
from onomast.tables.reading import open_table
from onomast.tables.writing import write_in_order

ROWS = 400_000


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "in.csv"
    duckdb.sql(f"select i, 'Bell' || i % 5000 as surname from range({ROWS}) t(i)").to_csv(str(path))
    return path


def start(source, folder, out="out.csv", env=None, **popen):
    (folder / "scratch").mkdir(exist_ok=True)
    return subprocess.Popen(
        [sys.executable, "-m", "onomast", "impute", source, "-o", folder / out],
        env=os.environ | {"TMPDIR": str(folder / "scratch")} | (env or {}),
        stderr=subprocess.PIPE,
        text=True,
        **popen,
    )


def left_behind(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_a_large_file_keeps_its_order(impute, large):
    assert duckdb.read_csv(impute(large)).fetchnumpy()["i"].tolist() == list(range(ROWS))


@pytest.mark.parametrize("order", ["hash(record_id)", "hash(record_id // 999), record_id"])
def test_rows_that_lose_their_order_regain_it(large, tmp_path, order):
    with workspace() as (con, workdir):
        table = open_table(con, large, "source", workdir, Reading())
        shuffled = f"select *, 1 as one from source order by {order}"
        written = write_in_order(con, table, ROWS, shuffled, ["one"], tmp_path / "out.parquet")
        assert con.sql(f"select c0::int from {written}").fetchall() == [(i,) for i in range(ROWS)]


def test_a_fault_late_in_a_large_file_is_not_quoted(impute, tmp_path):
    notes = pa.array([b"ok"] * ROWS + [b"Secret\xff"]).view(pa.string())
    records = pa.table({"surname": ["Bell"] * len(notes), "note": notes})
    path = tmp_path / "in.parquet"
    pq.write_table(records, path, 20_000, use_dictionary=False, write_statistics=False)
    message = impute(path, out="out.parquet")
    assert "damaged" in message and "Secret" not in message


def test_a_large_parquet_file_comes_back_as_pandas_wrote_it(impute, tmp_path):
    numbers = pd.Series(range(ROWS), pd.RangeIndex(5, ROWS + 5), "Int32").mask(lambda n: n % 7 == 0)
    records = pd.DataFrame({"surname": "Bell", "record_id": numbers, "day": date(2020, 1, 2)})
    records.to_parquet(path := tmp_path / "in.parquet", row_group_size=30_000)
    result = pd.read_parquet(impute(path, out="out.parquet"))
    pd.testing.assert_frame_equal(result[list(records)], records)
    assert result["name_match"].dtype == "str"


@pytest.mark.parametrize(
    "cell", ["interval 3 day", "[1, 2]", "1.50", "timestamp '2020-01-02 03:04:05.678'"]
)
def test_a_large_file_may_have_any_type(impute, tmp_path, cell):
    path = tmp_path / "in.parquet"
    duckdb.sql(f"select 'Bell' as surname, {cell} as x from range(210000)").to_parquet(str(path))
    found = duckdb.read_csv(impute(path), all_varchar=True).select("x").distinct()
    assert found.fetchall() == duckdb.sql(f"select ({cell})::varchar").fetchall()


def test_the_input_is_never_replaced(impute, tmp_path):
    assert "is the input" in impute("surname\nBell\n", out="in.csv")
    (tmp_path / "link.csv").symlink_to("in.csv")
    assert "is the input" in impute(tmp_path / "in.csv", out="link.csv")
    assert (tmp_path / "in.csv").read_text() == "surname\nBell\n"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_old_output_and_no_scratch(large, tmp_path, stop):
    (tmp_path / "out.csv").write_text("old")
    process = start(
        large, tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    while not list(tmp_path.glob("scratch/*/scored.parquet")) and process.poll() is None:
        time.sleep(0.002)
    modes = {path.stat().st_mode & 0o777 for path in tmp_path.glob("**/*onomast-*")}
    process.send_signal(stop)
    assert process.communicate()[1].endswith("onomast: interrupted.\n")
    assert (process.returncode, modes) == (130, {0o700})
    assert left_behind(tmp_path) == ["out.csv", "scratch"]
    assert (tmp_path / "out.csv").read_text() == "old"


def test_a_full_disk_leaves_nothing(large, tmp_path):
    process = start(
        large,
        tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, 10**7)),
    )
    assert "File too large" in process.communicate()[1]
    assert (process.returncode, left_behind(tmp_path)) == (1, ["scratch"])


def test_two_first_runs_at_once_both_succeed(tmp_path):
    (source := tmp_path / "in.csv").write_text("surname\nBell\n")
    cache = {"ONOMAST_CACHE": str(tmp_path / "it's a cache")}
    for process in [start(source, tmp_path, out, cache) for out in ("a.csv", "b.csv")]:
        assert process.wait() == 0, process.communicate()[1]
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
