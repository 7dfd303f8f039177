"""Numbers as people type them and spreadsheets show them."""

import pandas as pd

DECORATION = "[\\s'%$£€\u00a0\u202f\u2019]"
# A comma that could not be parting thousands, or two points that could be doing nothing else.
DECIMAL_COMMA = r"^-?0?,|,(?:\d{1,2}|\d{4,})$|\..*,|^-?[1-9]\d{0,2}(?:\.\d{3}){2,}$"
GROUPED = r"-?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?"
POINTED_THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3})+"


def bare_numbers(text: pd.Series) -> pd.Series:
    """Without signs of currency and per cent, or spaces. An accountant's (300) is -300."""
    bare = text.str.replace(DECORATION, "", regex=True).str.replace("\u2212", "-")
    return bare.str.replace(r"^\((.*)\)$", r"-\1", regex=True)


def has_decimal_comma(bare: pd.Series) -> bool:
    """Whether commas are the decimal marks of these numbers. Points then part thousands."""
    return bool(bare[bare.str.fullmatch(r"-?[\d.,]+")].str.contains(DECIMAL_COMMA).any())


def read_numbers(text: pd.Series) -> pd.Series:
    """Cells that share one decimal mark as floats, with NaN for any that is not a number."""
    bare = bare_numbers(text)
    if has_decimal_comma(bare):
        bare = bare.str.translate(str.maketrans(",.", ".,"))
    plain = bare.mask(bare.str.fullmatch(GROUPED), bare.str.replace(",", ""))
    return pd.to_numeric(plain, errors="coerce").astype(float)
