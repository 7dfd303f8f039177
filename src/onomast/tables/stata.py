"""Reads and writes Stata files."""

import struct
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.io.stata import StataMissingValue, StataWriterUTF8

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
        notes["missing_codes"] = _missing_codes(path, list(stored.columns[stored.isna().any()]))
    except (ValueError, struct.error, StopIteration):
        raise OnomastError(f"{path} is damaged or is not a Stata file. Save it again.") from None
    shown = stored.copy()
    for column, names in labels.items():
        codes = stored[column].convert_dtypes().astype("string")
        shown[column] = stored[column].map(names).astype("string").fillna(codes)
    return shown, {"frame": stored, "value_labels": labels, **notes}


def _missing_codes(path: Path, columns: list[str]) -> dict[str, pd.Series]:
    """For each column that has any of .a to .z, their letters, indexed by row."""
    if not columns:
        return {}
    plain = {"convert_categoricals": False, "convert_dates": False}
    cells = pd.read_stata(path, columns=columns, convert_missing=True, **plain)
    letters = {
        name: column.map(lambda v: v.string[1:] if isinstance(v, StataMissingValue) else "")
        for name, column in cells.items()
    }
    return {name: found[found != ""] for name, found in letters.items() if (found != "").any()}


class _Writer(StataWriterUTF8):  # type: ignore[misc]
    """pandas writes every missing value as a plain dot, so the others are put in afterwards."""

    missing_codes: Mapping[str, pd.Series]

    def _prepare_data(self) -> Any:
        records = super()._prepare_data()
        for name, letters in self.missing_codes.items():
            # A column with a gap is a float, in which .a to .z follow the dot at even steps.
            size = records[name].dtype.itemsize
            steps = (letters.map(ord).to_numpy() - 96).astype(np.uint64) << (
                40 if size == 8 else 11
            )
            records[name].view(f"u{size}")[letters.index] += steps.astype(f"u{size}")
        return records


def write_stata(
    path: Path,
    frame: pd.DataFrame,
    missing_codes: Mapping[str, pd.Series] | None = None,
    **notes: Any,
) -> None:
    """Write Stata 14 or later. Headers that Stata forbids get underscores."""
    texts = frame.select_dtypes(["object", "string"]).columns
    frame = frame.assign(**{c: frame[c].astype("string").fillna("").astype(object) for c in texts})
    dates = {
        column: "td" if times.dropna().dt.normalize().equals(times.dropna()) else "tc"
        for column, times in frame.select_dtypes("datetime").items()
    }
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.InvalidColumnName):
            writer = _Writer(path, frame, dates, write_index=False, version=118, **notes)
            writer.missing_codes = missing_codes or {}
            writer.write_file()
    except (ValueError, NotImplementedError):
        raise OnomastError("Stata cannot hold one of the columns. Write Parquet.") from None
