"""Numbers as people type them and spreadsheets show them.

SQL reads them by these same rules, which scripts/write_spec.py gives to the macros. So the
patterns keep to what every engine shares, and $1 is the first bracket.
"""

import pandas as pd

# How R, pandas, Stata, SQL and spreadsheets write a blank.
BLANKS = ["", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "-"]
# For lower-case text. Accounts write 0 as "$ -", and -3 as (3) or 3-.
REWRITES = [
    ("^[$£€] *-$|^- *€$", "0"),
    ("(us|nz|au?|ca?)[$]|usd|nzd|aud|cad|eur|gbp|[$£€% \t\u00a0\u202f'\u2019]", ""),
    ("^[(](.+)[)]$", "-$1"),
    ("^(.+)-$", "-$1"),
    ("\u2212", "-"),
]
# By the decimal mark. The other mark may group thousands, or India's lakhs.
NUMBERS = {
    mark: (
        f"^[-+]?(([0-9]{{1,30}}|[1-9][0-9]{{0,2}}([{other}][0-9]{{2,3}}){{0,8}}[{other}][0-9]{{3}})"
        f"([{mark}][0-9]{{0,30}})?|[{mark}][0-9]{{1,30}})(e[-+]?[0-9]{{1,2}})?$"
    )
    for mark, other in [(".", ","), (",", ".")]
}
POINTED_THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3})+"


def bare_numbers(text: pd.Series) -> pd.Series:
    """Without signs of currency and per cent, or spaces, and with any minus in front."""
    text = text.str.lower()
    for pattern, replacement in REWRITES:
        text = text.str.replace(pattern, replacement.replace("$", "\\"), regex=True)
    return text


def has_decimal_comma(bare: pd.Series) -> bool:
    """Whether more cells are numbers if commas mark decimals, and points part thousands."""
    return bool(_read(bare, ",").count() > _read(bare, ".").count())


def read_numbers(text: pd.Series) -> pd.Series:
    """Cells that share one decimal mark as floats, with NaN for any that is not a number."""
    bare = bare_numbers(text)
    return _read(bare, "," if has_decimal_comma(bare) else ".")


def _read(bare: pd.Series, mark: str) -> pd.Series:
    plain = bare.str.replace(".,".replace(mark, ""), "").str.replace(",", ".")
    return pd.to_numeric(plain.where(bare.str.fullmatch(NUMBERS[mark]))).astype(float)
