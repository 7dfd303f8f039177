"""Outcomes and covariates as arrays: codes for cells, and columns for regressions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from onomast.stats import Floats, Ints
from onomast.stats.sampling import compact

_BINS = 5


def combine(*codes: Ints) -> Ints:
    """One code, counted from 0 without gaps, for each combination of codes that occurs."""
    combined = np.zeros(len(codes[0]), dtype=np.int64)
    for more in codes:
        combined = compact(combined * (more.max() + 1) + more)
    return combined


def indicators(codes: Ints, size: int = 0) -> sparse.csr_array:
    """A column for each code, and at least `size` of them."""
    shape = len(codes), max(size, codes.max() + 1)
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), shape)


@dataclass(frozen=True)
class Category:
    """Codes from 0 that index `levels`."""

    codes: Ints
    levels: Sequence[str]

    def take(self, rows: Ints | slice) -> "Category":
        return Category(self.codes[rows], self.levels)

    def targets(self) -> Iterator[tuple[str | None, Floats]]:
        """Each quantity whose mean is wanted, with its level."""
        for code, level in enumerate(self.levels):
            yield level, (self.codes == code).astype(np.float64)

    def regressors(self) -> sparse.csr_array:
        return indicators(self.codes)


@dataclass(frozen=True)
class Number:
    """Values, of which a covariate's may be NaN."""

    values: Floats

    def take(self, rows: Ints | slice) -> "Number":
        return Number(self.values[rows])

    def targets(self) -> Iterator[tuple[str | None, Floats]]:
        yield None, self.values

    @cached_property
    def _shares_below(self) -> Floats:
        """Mid-ranks on (0, 1), and one half for a blank."""
        known = ~np.isnan(self.values)
        _, positions, counts = np.unique(self.values[known], False, True, True)
        shares = np.full(len(known), 0.5)
        shares[known] = ((counts.cumsum() - counts / 2) / max(known.sum(), 1))[positions]
        return shares

    @cached_property
    def codes(self) -> Ints:
        """Fifths by rank, with ties kept together and blanks apart."""
        bins = (self._shares_below * _BINS).astype(np.int64)
        return np.where(np.isnan(self.values), _BINS, bins)

    def regressors(self) -> sparse.csr_array:
        """A slope, and a step at each fifth in case the effect is not straight."""
        slope = sparse.csr_array(self._standard()[:, None])
        return sparse.csr_array(sparse.hstack([slope, indicators(self.codes)], format="csr"))

    def _standard(self) -> Floats:
        known = self.values[~np.isnan(self.values)]
        if not known.size or not np.ptp(known):
            return np.zeros(len(self.values))
        return np.where(np.isnan(self.values), 0, (self.values - known.mean()) / known.std())


Variable = Category | Number
