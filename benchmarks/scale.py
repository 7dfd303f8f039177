"""Time and memory on one machine: python -m benchmarks.scale impute|run|combined [ROWS]

`impute` is timed on ROWS (100 million) and on a tenth of them, and `run` on ROWS (10 million).
`combined` times the estimator's models in plain dbt, on up to ROWS (100 million) scored records.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

import onomast
from benchmarks.asking import Warehouse
from benchmarks.common import ONOMAST, P, drawn_groups, recombined, timed

CHUNK = 2_000_000
STUDY = ["--race-ethnicity", "label", "--outcome", "evicted"]


def write_records(path: Path, n: int, seed: int = 0, labelled: float = 0.05) -> Path:
    """Recombined names and ZIPs, with an id, an outcome, and some labels drawn from `full`."""
    text = dict.fromkeys(["first_name", "last_name", "zip", "label"], pa.string())
    schema, rng = (
        pa.schema(text | {"id": pa.int64(), "evicted": pa.bool_()}),
        np.random.default_rng(seed + 1),
    )
    with parquet.ParquetWriter(path, schema) as file:
        for start in range(0, n, CHUNK):
            records = recombined(min(CHUNK, n - start), seed + start)
            p = onomast.impute(records[: 1 + int(labelled * len(records))])[P]
            records.loc[p.index, "label"] = drawn_groups(p.to_numpy(), seed + start)
            records["id"] = records.index + start + 1
            records["evicted"] = rng.random(len(records)) < 0.3
            file.write_table(pa.Table.from_pandas(records, schema), row_group_size=122_880)
    return path


def impute(folder: Path, rows: str = "100000000") -> None:
    seconds = []
    for n in int(rows) // 10, int(rows):
        source, output = write_records(folder / "in.parquet", n, labelled=0), folder / "out.parquet"
        timing = timed([*ONOMAST, "impute", source, "-o", output])
        assert parquet.read_metadata(output).num_rows == n
        print(f"impute, {n:,} rows: {timing.seconds:.1f} s, {timing.peak_gb:.2f} GB")
        seconds.append(timing.seconds)
        output.unlink()
    print(f"Ten times the rows took {seconds[1] / seconds[0]:.1f} times as long.")


def run(folder: Path, rows: str = "10000000") -> None:
    source = write_records(folder / "in.parquet", int(rows))
    timing = timed([*ONOMAST, "run", source, "--out", folder / "study", *STUDY])
    print(f"run, {int(rows):,} rows: {timing.seconds:.1f} s, {timing.peak_gb:.2f} GB")


def combined(folder: Path, rows: str = "100000000") -> None:
    """A million records are scored, and then repeated under new ids."""
    warehouse, n = Warehouse(folder), 1_000_000
    source = write_records(folder / "in.parquet", n)
    warehouse.sql(f"create table records as from '{source}'; select 1")
    options = {"race_ethnicity": "label", "outcomes": ["evicted"]}
    warehouse.dbt("run", "-s", "+int_records__prepared", "--exclude", "ref_*", **options)
    warehouse.sql(
        "create table once as from int_records__scored; drop table int_records__scored; select 1"
    )
    command = [Path(sys.executable).with_name("dbt"), "run", *warehouse.flags(**options), "-s"]
    command += ["int_fit__*", "int_records__tilted", "int_disparities__combined"]
    environment = os.environ | {
        "ONOMAST_DATABASE": str(warehouse.database),
        "ONOMAST_MEMORY": "3GB",
    }
    while n <= int(rows):
        warehouse.sql(
            "create or replace view int_records__scored as "
            "select once.* replace (record_id + 1000000 * copy as record_id) "
            f"from once, range({n // 1_000_000}) as copies (copy); select 1"
        )
        timing = timed(command, env=environment)
        print(f"combined, {n:,} rows: {timing.seconds:.1f} s, {timing.peak_gb:.2f} GB", flush=True)
        n *= 10


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"impute": impute, "run": run, "combined": combined}[sys.argv[1]](
            Path(scratch), *sys.argv[2:]
        )
