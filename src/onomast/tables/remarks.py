"""Columns that a table of counts can do without: copies of another, and remarks."""

import re

import pandas as pd

from onomast.core.roles import squash
from onomast.tables.numbers import read_numbers

REMARK_HEADERS = r"notes?|sources?|comments?|remarks?"
SENTENCE_WORDS = 5


def repeated_headers(table: pd.DataFrame) -> dict[str, str]:
    """Each column whose header an earlier one has, and that one. The reader numbered the later."""
    first = {header.lower(): header for header in table.columns}
    stems = {h: h.removesuffix(f"_{n}").lower() for n, h in enumerate(table.columns, 1)}
    return {h: first[stem] for h, stem in stems.items() if stem != h.lower() and stem in first}


def without_copies(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that repeat an earlier one, header and cells alike."""
    repeats = repeated_headers(table).items()
    return table.drop(columns=[late for late, early in repeats if table[late].equals(table[early])])


def is_headed_as_remarks(column: pd.Series) -> bool:
    return re.fullmatch(REMARK_HEADERS, squash(column.name)) is not None


def is_text(column: pd.Series) -> bool:
    """Whether it has no number or is mostly words. Counts may be mostly marks, such as <10."""
    filled = column[column != ""]
    has_word = filled.map(lambda cell: re.search(r"[^\W\d_]{2}", cell) is not None)
    return bool(has_word.mean() > 0.5 or read_numbers(filled).isna().all())


def is_prose(column: pd.Series) -> bool:
    """Whether most filled cells read as phrases, which a name or a code seldom does."""
    return bool(column[column != ""].map(_is_phrase).mean() > 0.5)


def _is_phrase(cell: str) -> bool:
    words = cell.split()
    is_plain = any(word.islower() or re.search(r"\b(19|20)\d\d\b", word) for word in words)
    return len(words) >= SENTENCE_WORDS or (len(words) > 1 and is_plain)
