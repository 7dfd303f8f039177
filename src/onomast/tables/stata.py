"""Reads and writes Stata files."""

import re
import struct
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.io.stata import StataMissingValue, StataWriterUTF8  # type: ignore[attr-defined]

from onomast.core.errors import OnomastError

AS_STORED: dict[str, Any] = {"convert_categoricals": False, "convert_dates": False}
# The kinds of date that are shown as dates: the unit that each counts from 1960, and its step.
DATE_STEPS = {"c": ("ms", 1), "d": ("D", 1), "m": ("M", 1), "q": ("M", 3), "h": ("M", 6)}
DATE_RANGE = np.datetime64("0100-01-01"), np.datetime64("10000-01-01")
RESERVED_WORDS = {
    *("_all", "_b", "_coef", "_cons", "_n", "_N", "_pi", "_pred", "_rc", "_se", "_skip"),
    *("byte", "double", "float", "if", "in", "int", "long", "strL", "using", "with"),
}


def read_stata(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The data as Stata shows it, and what `write_stata` needs to store it as it was."""
    try:
        with pd.read_stata(path, iterator=True, **AS_STORED) as reader:
            stored = reader.read()  # type: ignore[attr-defined]
            sets = reader.value_labels()
            # pandas has no public way to tell a variable's set of labels, format or type.
            uses = zip(stored.columns, reader._lbllist, strict=True)  # type: ignore[attr-defined]
            labels = {column: sets[name] for column, name in uses if name in sets}
            formats, types = list(reader._fmtlist), list(reader._dtyplist)  # type: ignore[attr-defined]
            notes = {"variable_labels": reader.variable_labels(), "data_label": reader.data_label}
        notes["missing_codes"] = _missing_codes(path, list(stored.columns[stored.isna().any()]))
    except (ValueError, struct.error, StopIteration):
        raise OnomastError(f"{path} is damaged or is not a Stata file. Save it again.") from None
    shown = stored.copy()
    for column, display, kind in zip(stored.columns, formats, types, strict=True):
        if column in labels:
            codes = stored[column].convert_dtypes().astype("string")
            shown[column] = stored[column].map(labels[column]).astype("string").fillna(codes)
        elif date := re.match(r"%-?(?:t(\w)|d)", display):
            shown[column] = _shown_dates(stored[column], date[1] or "d")
        if isinstance(kind, np.dtype) and kind.kind == "i":
            # pandas reads whole numbers with a gap as doubles.
            stored[column] = stored[column].astype(kind.name.capitalize())
    return shown, {"frame": stored, "value_labels": labels, "formats": formats, **notes}


def _shown_dates(numbers: pd.Series, kind: str) -> pd.Series:
    """The moment at which each period starts. Years, and what no calendar can show, are numbers."""
    if kind not in (*DATE_STEPS, "w") or (numbers.abs() > (1e15 if kind == "c" else 1e7)).any():
        return numbers.convert_dtypes()
    whole = np.floor(numbers.fillna(0).to_numpy(float)).astype(np.int64)
    if kind == "w":
        # Each year has 52 weeks, of which the last is longer.
        dates = np.datetime64("1960") + whole // 52 + (whole % 52 * 7).astype("timedelta64[D]")
    else:
        unit, step = DATE_STEPS[kind]
        dates = np.datetime64("1960") + (whole * step).astype(f"timedelta64[{unit}]")
    dates = dates.astype("datetime64[ms]" if kind == "c" else "datetime64[s]")
    if ((dates < DATE_RANGE[0]) | (dates >= DATE_RANGE[1])).any():
        return numbers.convert_dtypes()
    return pd.Series(dates, numbers.index).mask(numbers.isna())


def _missing_codes(path: Path, columns: list[str]) -> dict[str, pd.Series]:
    """For each column that has any of .a to .z, their letters, indexed by row."""
    if not columns:
        return {}
    cells = pd.read_stata(path, columns=columns, convert_missing=True, **AS_STORED)
    letters = {
        name: column.map(lambda v: v.string[1:] if isinstance(v, StataMissingValue) else "")
        for name, column in cells.items()
    }
    return {name: found[found != ""] for name, found in letters.items() if (found != "").any()}


class _Writer(StataWriterUTF8):  # type: ignore[misc]
    """pandas writes every missing value as a plain dot, so the others are put in afterwards."""

    missing_codes: Mapping[str, pd.Series]

    def _check_column_names(self, data: pd.DataFrame) -> pd.DataFrame:
        # pandas would also rename words such as `case` and `class`, which Stata allows.
        self.RESERVED_WORDS = RESERVED_WORDS
        return super()._check_column_names(data)  # type: ignore[no-any-return]

    def _prepare_data(self) -> Any:
        records = super()._prepare_data()
        for name, letters in self.missing_codes.items():
            # .a to .z follow the dot at even steps, which in a float are wider than one.
            kind = records[name].dtype
            size, shift = kind.itemsize, {"float64": 40, "float32": 11}.get(kind.name, 0)
            steps = (letters.map(ord).to_numpy() - 96).astype(np.uint64) << shift
            records[name].view(f"u{size}")[letters.index] += steps.astype(f"u{size}")
        return records


def write_stata(
    path: Path,
    frame: pd.DataFrame,
    missing_codes: Mapping[str, pd.Series] | None = None,
    formats: Sequence[str] = (),
    **notes: Any,
) -> None:
    """Write Stata 14 or later. Headers that Stata forbids get underscores.

    `formats` are the display formats of the first columns, whose values are as Stata stores them.
    """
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
            writer.fmtlist[: len(formats)] = formats
            writer.write_file()
    except (ValueError, NotImplementedError):
        raise OnomastError("Stata cannot hold one of the columns. Write Parquet.") from None
