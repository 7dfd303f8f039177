"""The spelling model: what a name's letters say of its bearer's group."""

import numpy as np
import pandas as pd
from scipy import sparse

from onomast.reference.store import ALL_OTHER_NAMES
from onomast.stats import Floats
from onomast.stats.multinomial import Design, fit_multinomial

# macros/scoring/spelling_evidence.sql cuts names into the same pieces.
GRAM_LENGTHS = (2, 3, 4)
MIN_NAMES = 4
RIDGE = 2.0


def grams(name: str) -> list[str]:
    """The runs of letters in ^NAME$. The lone ^ that every name has is the intercept."""
    marked = f"^{name}$"
    return ["^", *(marked[i : i + n] for n in GRAM_LENGTHS for i in range(len(marked) - n + 1))]


def fit_spelling(names: pd.DataFrame, slugs: list[str], min_people: float = 0) -> pd.DataFrame:
    """Fit a ridge multinomial regression of each name's group shares on its grams.

    `names` has a column `name`, already cleaned, and a count for each slug. Every name counts
    once, since the unlisted names that the model is for resemble the rare ones. The result has a
    row of weights for each gram; summed over a name, they are log Pr(spelling | group) up to a
    constant. A gram is left out unless several names and `min_people` people have it.
    """
    names = names[(names["name"] != ALL_OTHER_NAMES) & (names[slugs].sum(axis=1) > 0)]
    counts = names[slugs].to_numpy(float)
    shares = counts / counts.sum(axis=1, keepdims=True)
    pieces = _pieces(names["name"])
    held = pieces.reset_index(name="gram").drop_duplicates()
    holders = pd.Series(counts.sum(axis=1)[held["index"]]).groupby(held["gram"].to_numpy())
    is_common = (holders.size() >= MIN_NAMES) & (holders.sum() >= min_people)
    pieces = pieces[pieces.isin(is_common.index[is_common])]
    if pieces.empty:
        return pd.DataFrame(columns=["gram", *slugs])
    column, vocabulary = pd.factorize(pieces, sort=True)
    n = len(names)
    holds = sparse.csr_array((np.ones(len(column)), (pieces.index, column)), (n, len(vocabulary)))
    prior = (shares.sum(axis=0) + 0.5) / (n + 0.5 * len(slugs))
    offset = np.tile(np.log(prior), (n, 1)).T
    design = Design(offset, np.empty((0, *offset.shape)), np.empty((0, n)), holds)
    information = np.outer(holds.sum(axis=0), prior * (1 - prior))
    weights = fit_multinomial(design, shares.T, 1, information.ravel(), RIDGE, ftol=1e-7)
    table = pd.DataFrame(weights.reshape(information.shape).round(2) + 0.0, columns=slugs)
    table.insert(0, "gram", vocabulary)
    return table[table[slugs].any(axis=1)].reset_index(drop=True)


def spelling_evidence(weights: pd.DataFrame, names: pd.Series, slugs: list[str]) -> Floats:
    """The sum of a fitted model's weights over each name, with a column for each slug."""
    pieces = _pieces(names)
    row = pd.Index(weights["gram"]).get_indexer(pieces)
    shape = (len(names), len(weights))
    design = sparse.csr_array(
        (np.ones((row >= 0).sum()), (pieces.index[row >= 0], row[row >= 0])), shape
    )
    return np.asarray(design @ weights[slugs].to_numpy(float))


def _pieces(names: pd.Series) -> pd.Series:
    """Every gram of every name, indexed by the name's position."""
    return pd.Series([grams(name) for name in names], dtype=object).explode()
