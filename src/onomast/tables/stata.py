"""Reads and writes Stata files."""

import struct
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from onomast.errors import OnomastError


def read_stata(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The data as Stata shows it, and what `write_stata` needs to store it as it was."""
    try:
        with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
            stored = reader.read()
            sets = reader.value_labels()
            # pandas has no public way to tell which set of labels a variable uses.
            uses = zip(stored.columns, reader._lbllist, strict=True)
            labels = {column: sets[name] for column, name in uses if name in sets}
            notes = {"variable_labels": reader.variable_labels(), "data_label": reader.data_label}
    except (ValueError, struct.error, StopIteration):
        raise OnomastError(f"{path} is damaged or is not a Stata file. Save it again.") from None
    shown = stored.copy()
    for column, names in labels.items():
        codes = stored[column].convert_dtypes().astype("string")
        shown[column] = stored[column].map(names).astype("string").fillna(codes)
    return shown, {"frame": stored, "value_labels": labels, **notes}


def write_stata(path: Path, frame: pd.DataFrame, **notes: Any) -> None:
    """Write Stata 14 or later. Headers that Stata forbids get underscores."""
    texts = frame.select_dtypes(["object", "string"]).columns
    frame = frame.assign(**{c: frame[c].astype("string").fillna("").astype(object) for c in texts})
    dates = {
        column: "td" if times.dropna().dt.normalize().equals(times.dropna()) else "tc"
        for column, times in frame.select_dtypes("datetime").items()
    }
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.InvalidColumnName):
            frame.to_stata(path, write_index=False, version=118, convert_dates=dates, **notes)
    except (ValueError, NotImplementedError):
        raise OnomastError("Stata cannot hold one of the columns. Write Parquet.") from None
