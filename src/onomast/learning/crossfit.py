"""Cross-fitting at a bounded cost: each record is scored by a model that never saw its person."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from onomast.learning.inputs import Layout
from onomast.learning.learner import BATCH, MAX_ROUNDS, Learner, fit_learner
from onomast.stats import Floats, Ints

MAX_FOLDS = 5
# Each thread holds a copy of its training records.
MAX_THREADS = 3


@dataclass(frozen=True)
class Effort:
    """Limits on the work, both in records times groups."""

    training: int
    tree_passes: int  # summed over the rounds of boosting


# Every study with labels pays for the first. Naming a feature, or calling `fit`, asks for more.
QUICK = Effort(training=200_000, tree_passes=60_000_000)
THOROUGH = Effort(training=1_600_000, tree_passes=300_000_000)


def sample(records: pd.DataFrame, rows: Ints, size: int) -> pd.DataFrame:
    """At most `size` of the rows, taken by person, so that the file's order does not matter."""
    return records.take(rows[np.argsort(records["person"].to_numpy()[rows])[:size]])


def train(
    records: pd.DataFrame,
    rows: Ints,
    groups: Sequence[str],
    features: Sequence[str],
    effort: Effort,
) -> Learner:
    """A learner fitted to the labelled `rows`, and cheap enough to score all the records."""
    labelled = sample(records, rows, effort.training // len(groups))
    rounds = min(MAX_ROUNDS, effort.tree_passes // (len(records) * len(groups)))
    return fit_learner(Layout.describe(labelled, groups, features), labelled, rounds)


def cross_fit(
    records: pd.DataFrame, groups: Sequence[str], features: Sequence[str], effort: Effort
) -> Floats:
    """Probabilities for records with a `label` (-1 for none), a `weight` and a `person`.

    Unlabelled records get a fold too, since they may be duplicates of labelled ones.
    """
    has_label = (records["label"] >= 0).to_numpy()
    # The fewest folds that still give each model all the labels that it can use.
    spare = max(1 - effort.training / len(groups) / has_label.sum(), 1 / MAX_FOLDS)
    n_folds = math.ceil(1 / spare)
    # The highest digits pick who is sampled, so the lowest pick the fold.
    folds = records["person"].to_numpy() % n_folds
    p = np.empty((len(records), len(groups)), order="F")

    def score(fold: int) -> None:
        is_scored = folds == fold
        learner = train(records, np.flatnonzero(has_label & ~is_scored), groups, features, effort)
        for start in range(0, len(records), n_folds * BATCH):
            span = slice(start, start + n_folds * BATCH)
            p[span][is_scored[span]] = learner.predict(records.iloc[span][is_scored[span]], 1)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        list(pool.map(score, range(n_folds)))
    return p
