"""The user's feature columns, as numbers that are the same however the file was saved."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.stats import Floats, Ints
from onomast.tables.numbers import read_numbers

MAX_FEATURES = 50
MAX_LEVELS = 5000
# A rarer value tells little, and could point to a person from inside a model file.
MIN_LEVEL_SIZE = 11
BINS = 10
# The share of filled cells that must be numbers; the rest, such as "unknown", count as blank.
NUMERIC_SHARE = 0.9
BLANKS = ("", "na", "n/a", "nan", "null", ".")
TRUTHS = {"yes": "true", "y": "true", "no": "false", "n": "false"}


def check_count(features: Sequence[str]) -> None:
    if len(features) > MAX_FEATURES:
        raise OnomastError(f"There are {len(features)} features. Name at most {MAX_FEATURES}.")


@dataclass(frozen=True)
class Feature:
    """How a column is read: as numbers if it has `edges`, and otherwise as categories."""

    edges: list[float]  # quantiles, from the lowest to the highest
    levels: list[str]  # the common values in order, as digests, so that no cell's text is kept

    @classmethod
    def describe(cls, column: pd.Series) -> "Feature":
        numbers, n_filled = _numbers(column)
        numbers = numbers[~np.isnan(numbers)]
        if len(numbers) and len(numbers) >= NUMERIC_SHARE * n_filled and not _holds_codes(column):
            edges = np.quantile(numbers, np.linspace(0.01, 0.99, BINS + 1), method="nearest")
            if len(np.unique(edges)) > 2:
                return cls(np.unique(edges).tolist(), [])
        codes, texts = _distinct(column)
        sizes = pd.Series(np.bincount(codes, minlength=len(texts))).groupby(texts).sum()
        common = sizes[sizes >= MIN_LEVEL_SIZE].nlargest(MAX_LEVELS)
        return cls([], [_digest(text) for text in sorted(common.index)])

    def __str__(self) -> str:
        if self.edges:
            return "numbers"
        return f"categories, of which {len(self.levels):,} have {MIN_LEVEL_SIZE} labels or more"

    @property
    def n_slots(self) -> int:
        return len(self.edges) + 1 if self.edges else len(self.levels)

    def read(self, column: pd.Series) -> Floats:
        """Each cell's number or level. NaN is a blank number, or a rare or new category."""
        if self.edges:
            return _numbers(column)[0]
        codes, texts = _distinct(column)
        levels = pd.Index(self.levels).get_indexer(pd.Index([_digest(text) for text in texts]))
        return np.where(levels < 0, np.nan, levels)[codes]

    def is_foreign(self, column: pd.Series) -> bool:
        """Whether the column is surely coded in another way, such as 1 and 2 for M and F."""
        if not self.edges and not 0 < len(self.levels) <= BINS:
            return False  # a long list, such as of states, may well gain new members
        codes, texts = _distinct(column)
        filled = column[(texts != "").to_numpy()[codes]]
        return len(filled) >= 100 and bool(np.isnan(self.read(filled)).all())

    def slots(self, values: Floats) -> Ints:
        """The bin or level of each value from `read`, or -1 for none."""
        if not self.edges:
            return np.nan_to_num(values, nan=-1).astype(np.int64)
        return np.where(np.isnan(values), len(self.edges), np.searchsorted(self.edges[:-1], values))

    def centred(self, values: Floats) -> Floats:
        """Numbers less their median, as trees that never met a blank read one as zero."""
        return values - self.edges[len(self.edges) // 2] if self.edges else values

    def ranks(self, values: Floats) -> Floats:
        """Numbers by their rank, from -1 to 1, so that neither units nor outliers matter."""
        return np.nan_to_num(np.interp(values, self.edges, np.linspace(-1, 1, len(self.edges))))


def tidy_codes(values: pd.Series) -> pd.Series:
    """Text without what saving a file may change: case, blanks, leading zeros and a ".0"."""
    text = values.astype("str").fillna("").str.strip().str.lower()
    return text.str.replace(r"^0*(\d+?)(\.0*)?$", r"\1", regex=True)


def _distinct(column: pd.Series) -> tuple[Ints, pd.Series]:
    """Each cell's place among the distinct values, and those values as tidy text."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    texts = tidy_codes(pd.Series(values)).replace(TRUTHS)
    return codes, texts.mask(texts.isin(BLANKS), "")


def _numbers(column: pd.Series) -> tuple[Floats, int]:
    """The column as finite numbers or NaN, and how many of its cells are filled."""
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        n_filled = column.count()
    else:
        codes, texts = _distinct(column)
        numbers = read_numbers(texts).to_numpy()[codes]
        n_filled = (texts != "").to_numpy()[codes].sum()
    return np.where(np.isfinite(numbers), numbers, np.nan), int(n_filled)


def _holds_codes(column: pd.Series) -> bool:
    """Whether its numbers are only names: the user said so, or they have leading zeros."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    return bool(pd.Series(column.unique()).astype("str").str.match(r"0\d").any())


@lru_cache(2**16)  # each batch of records has much the same places
def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
