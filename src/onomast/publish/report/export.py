"""Aggregate tables as CSV files that a spreadsheet will not run."""

from pathlib import Path

import pandas as pd

# A spreadsheet runs a cell that starts so, unless it is just a signed number.
FORMULA = r"^(?![+-]?\d+\.?\d*\Z)(?=[\t\r]|\s*[=+\-@])"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    texts = table.select_dtypes(exclude=["number", "bool", "boolean"]).astype("str")
    table = table.assign(**texts.replace(FORMULA, "'", regex=True))
    # With both characters as the line's end, the writer quotes a cell that holds either.
    table.to_csv(path, index=False, lineterminator="\r\n", float_format="%.10g")
