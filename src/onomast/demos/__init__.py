"""Studies on generated records. Each module has `run_demo(out)`, which returns its report."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from onomast.core.errors import OnomastError


def write_records(out: Path, tables: Mapping[str, pd.DataFrame]) -> list[Path]:
    """Save tables as `out`/generated/<name>.csv, but never over a file that holds anything else."""
    texts = {
        out / "generated" / f"{name}.csv": table.to_csv(index=False, lineterminator="\n").encode()
        for name, table in tables.items()
    }
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text:
            raise OnomastError(f"{path} is not this demo's file. Move it, or choose another --out.")
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
    return list(texts)
