"""Runs killed at random moments: python -m benchmarks.kills duckdb|postgres [KILLS] [ROWS]

Two sets of records take turns, so that each run replaces a study with a different one. DuckDB's
runs read a file, and Postgres's rescore a table by its key.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path

import pandas as pd

from benchmarks.common import ONOMAST
from benchmarks.comparing import largest_difference
from benchmarks.scale import STUDY, write_records
from benchmarks.servers import Server, postgres
from onomast.publish.study import Study

Tables = dict[str, pd.DataFrame]


def read_results(out: Path, server: Server | None) -> dict[str, Tables]:
    """Every table of the folder, and of the warehouse."""
    study = Study(out)
    assert "</html>" in study.report.read_text(encoding="utf-8")
    found = {"folder": {name: study.table(name) for name in study.tables()}}
    found["folder"] |= {path.name: pd.read_csv(path) for path in sorted(out.glob("*.csv"))}
    if server:
        names = [*study.tables(), "probabilities", "completed_records"]
        found["warehouse"] = {n: server.sql(f"select * from analytics_onomast.{n}") for n in names}
    return found


def are_equal(found: Tables, expected: Tables) -> bool:
    with suppress(AssertionError):
        assert found.keys() == expected.keys()
        return all(largest_difference(found[name], expected[name]) <= 1e-9 for name in expected)
    return False


def kill_runs(folder: Path, server: Server | None, n_kills: int, n_rows: int) -> Counter[str]:
    files = [write_records(folder / f"{i}.parquet", n_rows + i, i, labelled=0.3) for i in (0, 1)]
    out, rng = folder / "study", random.Random(0)
    command = [*ONOMAST, "run", "--out", str(out), "--key", "id", *STUDY]

    def start(turn: int) -> subprocess.Popen[bytes]:
        source = [str(shutil.copyfile(files[turn], folder / "records.parquet"))]
        if server:
            server.load("records", files[turn])
            source = [*server.profile(folder), "--relation", "raw.records"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([*command, *source], start_new_session=True, **quiet)

    def finish(turn: int) -> float:
        run, began = start(turn), time.monotonic()
        assert run.wait() == 0
        return time.monotonic() - began

    clean = []
    for turn in 0, 1:
        if server:
            server.sql("drop schema if exists analytics_onomast, analytics_onomast_work cascade")
        shutil.rmtree(out, ignore_errors=True)
        seconds = finish(turn)
        clean.append(read_results(out, server))

    seen: Counter[str] = Counter()
    while seen["killed"] < n_kills:
        turn = 1 - turn
        run, moment = start(turn), rng.uniform(0, seconds)
        with suppress(subprocess.TimeoutExpired):
            run.wait(moment)
            continue
        # Every other kill spares dbt's process, as the kernel would when memory runs out.
        (os.killpg if seen["killed"] % 2 else os.kill)(run.pid, signal.SIGKILL)
        run.wait()
        seen["killed"] += 1
        for place, tables in read_results(out, server).items():
            studies = {"the last study": clean[1 - turn], "the new study": clean[turn]}
            held = [name for name, study in studies.items() if are_equal(tables, study[place])]
            seen[f"{place} held {held[0] if held else 'NEITHER study'}"] += 1
        seconds = finish(turn)
        rerun = read_results(out, server)
        is_clean = all(are_equal(rerun[place], clean[turn][place]) for place in rerun)
        seen["rerun was clean" if is_clean else "rerun was NOT clean"] += 1
        print(f"At {moment:.1f} s of about {seconds:.0f}: {dict(seen)}", file=sys.stderr)
    return seen


def main(engine: str, kills: str = "20", rows: str = "2000") -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        {"duckdb": nullcontext, "postgres": postgres}[engine]() as server,
    ):
        for what, n in kill_runs(Path(folder), server, int(kills), int(rows)).items():
            print(f"{what}: {n}")


if __name__ == "__main__":
    main(*sys.argv[1:])
