"""dbt on a warehouse, beside DuckDB: python -m benchmarks.warehouses postgres|spark ROWS"""

import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from benchmarks.comparing import largest_difference
from benchmarks.scale import write_records
from benchmarks.servers import SERVERS, Server
from onomast.backends.dbt_runner import QUIET_FLAGS, vars_flag
from onomast.core.project import PROJECT

SETTINGS = {
    **{"relation": "raw.records", "key": "id", "race_ethnicity": "label", "outcomes": ["evicted"]},
    **{"python_models": False, "schema": "study"},
}
SERVER_SETTINGS: dict[str, dict[str, Any]] = {
    "postgres": {"shared_buffers": "1GB", "max_wal_size": "8GB"},
    # A job that brought the records to the driver would pass this limit, and fail.
    "spark": {
        **{"executor_mb": 5120, "spark.driver.maxResultSize": "128m"},
        **{"spark.sql.shuffle.partitions": "32"},
    },
}
SCORING = "stg_onomast__records int_records__scored"
STEPS = {
    "seeds": ["seed"],
    "reference tables": ["run", "-s", "path:models/reference"],
    "scoring": ["run", "-s", SCORING],
    "other SQL models": ["run", "--exclude", "path:models/reference", SCORING],
    "scoring, 1% changed": ["run", "-s", SCORING],
}
COMPARED = {
    "probabilities": "where record_id % 1000 < 2",
    **dict.fromkeys(["method_scores", "calibration", "group_shares", "disparities"], ""),
}


def measure(engine: str, folder: Path) -> tuple[dict[str, float], dict[str, pd.DataFrame]]:
    """Each step's seconds, less dbt's start, and the tables to compare."""
    seconds, tables = {}, {}
    with SERVERS[engine](**SERVER_SETTINGS.get(engine, {})) as server:
        flags = [*server.profile(folder), "--project-dir", str(PROJECT), *QUIET_FLAGS]
        flags += [*vars_flag(SETTINGS), "--target-path", str(folder / engine)]
        flags += ["--log-path", str(folder)]
        server.load("records", folder / "records.parquet")
        manifest = dbtRunner().invoke(["parse", *flags]).result
        for step, command in STEPS.items():
            if "changed" in step:
                for name, where in COMPARED.items():
                    tables[name] = server.sql(f"select * from study.{name} {where}")
                server.load("records", folder / "changed.parquet")
            start = time.perf_counter()
            done = dbtRunner(manifest).invoke([*command, *flags])
            seconds[step] = time.perf_counter() - start
            DuckDBConnectionManager.close_all_connections()
            assert done.success, done.exception
            print(f"{engine}, {step}: {seconds[step]:.1f} s", file=sys.stderr)
            if (engine, step) == ("spark", "scoring"):
                n, shuffled = unbroadcast_scans(server, done.result[-1].node.compiled_code)
                print(f"Of {n} scans of reference tables, {len(shuffled)} are not broadcast.")
                files = server.sql("describe table extended study.int_records__scored")
                home = files.set_index("col_name")["data_type"]["Location"].removeprefix("file:")
                size = sum(path.stat().st_size for path in Path(home).iterdir())
                print(f"The scores take {size / 1e9:.1f} GB of Parquet.")
    return seconds, tables


def unbroadcast_scans(server: Server, query: str) -> tuple[int, list[str]]:
    """How often Spark's plan scans a reference table, and those that it then shuffles."""
    n_scans, shuffled, above = 0, [], []
    for line in server.sql(f"explain {query}").iloc[0, 0].splitlines():
        depth = len(line) - len(line.lstrip(" :+-"))
        above = [*((d, node) for d, node in above if d < depth), (depth, line)]
        if scan := re.search(r"Scan \w+ [\w.]+\.(ref_\w+)", line):
            n_scans += 1
            exchanges = [node for _, node in above if "Exchange" in node]
            shuffled += [] if exchanges and "BroadcastExchange" in exchanges[-1] else [scan[1]]
    return n_scans, shuffled


def main(engine: str, rows: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = write_records(folder / "records.parquet", int(rows))
        duckdb.sql(
            "select * replace (if(id % 100 = 0, first_name, last_name) as last_name) "
            f"from '{source}'"
        ).to_parquet(str(folder / "changed.parquet"))
        (ours, expected), (theirs, found) = (measure(name, folder) for name in ("duckdb", engine))
    print(pd.DataFrame({"duckdb": ours, engine: theirs}).round(1))
    for name in COMPARED:
        print(f"{name} differs by {largest_difference(found[name], expected[name]):.1e}")


if __name__ == "__main__":
    main(*sys.argv[1:])
