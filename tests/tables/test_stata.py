"""Stata's stored values and display formats. The dates are those of its manual (help datetime)."""

import re

import numpy as np
import pandas as pd
import pytest

# By variable: its format, its stored value and type, and what other formats get.
VARIABLES = {
    "year": ("%ty", 2020, "Int16", 2020),
    "half": ("%th", 121, "Int16", "2020-07-01"),
    "quarter": ("%tq", 243, "Int32", "2020-10-01"),
    "month": ("%tmMon_CCYY", 721, "float32", "2020-02-01"),
    "week": ("%tw", 3121, "Int16", "2020-01-08"),
    "day": ("%-tdDD/NN/CCYY", 21915, "Int32", "2020-01-01"),
    "noon": ("%td", -0.5, "float64", "1959-12-31"),
    "old": ("%d", 1, "Int8", "1960-01-02"),
    "time": ("%tc", 21915 * 86_400_000 + 1_500, "float64", "2020-01-01 00:00:01.5"),
    "midnight": ("%tcHH:MM", 86_400_000, "float64", "1960-01-02"),
    "leap": ("%tC", 1_893_456_027_000, "float64", 1_893_456_027_000),
    "trading": ("%tbnyse", 17, "Int8", 17),
    "no_date": ("%td", 20200131, "Int32", 20200131),
    "pay": ("%12.2fc", 1234.5, "float32", 1234.5),
    "zip": ("%05.0f", 2139, "Int32", 2139),
}


def section(path, tag):
    return re.search(f"<{tag}>(.*?)</{tag}>".encode(), path.read_bytes(), re.DOTALL)[1]


@pytest.fixture
def source(tmp_path):
    columns = {name: pd.array([v[1], None], v[2]) for name, v in VARIABLES.items()}
    frame = pd.DataFrame(columns).assign(surname=["Tran", "Bell"], kase=np.int8([1, 2]))
    frame.to_stata(path := tmp_path / "in.dta", write_index=False, version=118)
    formats = [*(v[0] for v in VARIABLES.values()), "%-20s", "%8.0g"]
    padded = b"".join(text.encode().ljust(57, b"\0") for text in formats)
    data = path.read_bytes().replace(section(path, "formats"), padded)
    path.write_bytes(data.replace(b"kase", b"case"))
    return path


def test_every_name_type_format_and_byte_comes_back(impute, source):
    result = impute(source, out="out.dta")
    for tag in "varnames", "variable_types", "formats":
        assert section(result, tag).startswith(section(source, tag))
    before, after = section(source, "data"), section(result, "data")
    for row in 0, 1:
        assert after[row * len(after) // 2 :].startswith(
            before[row * len(before) // 2 :][: len(before) // 2]
        )


def test_other_formats_get_dates_and_plain_years(impute, source):
    result = pd.read_parquet(impute(source, out="out.parquet"))
    for name, (*_, shown) in VARIABLES.items():
        assert result.loc[0, name] == (pd.Timestamp(shown) if isinstance(shown, str) else shown)
        assert pd.isna(result.loc[1, name])
    assert impute(source).read_text().splitlines()[1].startswith("2020,")
