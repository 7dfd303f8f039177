"""Numbers as people type them and spreadsheets show them."""

import pandas as pd

DECORATION = "[\\s'%$£€\u00a0\u202f\u2019]"
GROUPED = r"-?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?"
POINTED_THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3})+"


def bare_numbers(text: pd.Series) -> pd.Series:
    """Without signs of currency and per cent, or spaces. An accountant's (300) is -300."""
    bare = text.str.replace(DECORATION, "", regex=True).str.replace("\u2212", "-")
    return bare.str.replace(r"^\((.*)\)$", r"-\1", regex=True)


def has_decimal_comma(bare: pd.Series) -> bool:
    """Whether more cells are numbers if commas mark decimals, and points part thousands."""
    return bool(_read(_swapped(bare)).count() > _read(bare).count())


def read_numbers(text: pd.Series) -> pd.Series:
    """Cells that share one decimal mark as floats, with NaN for any that is not a number."""
    bare = bare_numbers(text)
    return _read(_swapped(bare) if has_decimal_comma(bare) else bare)


def _swapped(bare: pd.Series) -> pd.Series:
    return bare.str.replace(",", "\0").str.replace(".", ",").str.replace("\0", ".")


def _read(bare: pd.Series) -> pd.Series:
    plain = bare.mask(bare.str.fullmatch(GROUPED), bare.str.replace(",", ""))
    return pd.to_numeric(plain, errors="coerce").astype(float)
