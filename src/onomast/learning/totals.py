"""Group totals that the user knows (`--rake-to`), overall or for each value of one column."""

from dataclasses import dataclass
from os import PathLike
from typing import cast

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.learning.features import tidy_codes
from onomast.reference.distributions import read_distributions
from onomast.reference.manifest import Manifest
from onomast.stats import Floats
from onomast.stats.raking import rake

# A place's shares may miss their targets by this much, as a limit is only ever approached.
MAX_MISS = 1e-3


@dataclass(frozen=True)
class Totals:
    by: str | None  # the column of the records that the totals are split by
    shares: pd.DataFrame  # a row for each place, and a column for each group

    def rake(
        self, p: Floats, places: pd.Series | None = None, weights: Floats | None = None
    ) -> Floats:
        """Rake `p`. Records of places that have no totals, or of no weight, stay as they are."""
        weights = np.ones(len(p)) if weights is None else np.asarray(weights, np.float64)
        rows = np.zeros(len(p), np.int64)
        if places is not None:
            codes, values = pd.factorize(places, use_na_sentinel=False)
            rows = self.shares.index.get_indexer(pd.Index(tidy_codes(pd.Series(values))))[codes]
            if len(rows) and rows.max() < 0:
                raise OnomastError(
                    f'No value of "{self.by}" in the records has a row in the totals. '
                    "Write the places in the same way in both."
                )
        used = (rows >= 0) & (weights > 0)
        raked = p.copy()
        raked[used], misses = rake(p[used], rows[used], self.shares.to_numpy(), weights[used])
        if misses.max() > MAX_MISS:
            worst = self.shares.index[int(misses.argmax())]
            where = f' where "{self.by}" is {worst}' if self.by else ""
            raise OnomastError(
                f"The totals cannot be met{where}: a share stays {100 * misses.max():.1f} points "
                "off, because recorded labels or probabilities of zero rule them out. Check that "
                "the totals describe these records."
            )
        return raked


def read_totals(source: pd.DataFrame | str | PathLike[str], manifest: Manifest) -> Totals:
    """Totals from counts, shares or percentages. Only their proportions matter."""
    shares = read_distributions(source, manifest)
    places = tidy_codes(shares.index.to_series())
    if places.duplicated().any() or (len(shares) > 1 and shares.index.name is None):
        raise OnomastError(
            "The totals give more than one set for the same records. Keep one, or one for each "
            "value of a column that the records have too."
        )
    return Totals(cast("str | None", shares.index.name), shares.set_axis(places.array))
