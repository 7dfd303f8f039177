"""The learner: a ridge correction of `full`, then boosted trees on what that leaves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from onomast.learning.inputs import BUILT_IN, Inputs, Layout
from onomast.learning.people import count_people
from onomast.stats import Floats, Ints
from onomast.stats.multinomial import fit_multinomial

if TYPE_CHECKING:
    from lightgbm import Booster

BATCH = 60_000
PEOPLE_FOR_FULL_FREEDOM = 1000
# The ridge fit stops when a step lowers the loss by this share, far below sampling noise.
STOPPING = {"ftol": 1e-5, "maxiter": 100}
MIN_PEOPLE_FOR_TREES = 5000
MIN_ROUNDS = 5
MAX_ROUNDS = 200
PATIENCE = 10
MAX_KEPT_BACK = 15_000
# Nats a record. Trees that gain less on the people kept back are not worth their time.
MIN_GAIN = 1e-3


@dataclass(frozen=True)
class Learner:
    layout: Layout
    coefficients: Floats
    trees: "Booster | None" = None

    def predict(self, records: pd.DataFrame, threads: int = 0) -> Floats:
        """Probabilities, as (records, groups). No `threads` means one for each core."""
        p = np.empty((len(records), len(self.layout.groups)))
        for start in range(0, len(records), BATCH):
            inputs = self.layout.read(records.iloc[start : start + BATCH])
            scores = inputs.design.scores(self.coefficients)
            if self.trees:
                columns = inputs.tree_columns()
                scores += self.trees.predict(columns, raw_score=True, num_threads=threads).T
            p[start : start + BATCH] = special.softmax(scores, axis=0).T
        return p


def no_correction(layout: Layout) -> Learner:
    """The learner that returns `full`."""
    return Learner(layout, np.zeros_like(layout.prior_sd()))


def fit_learner(layout: Layout, labelled: pd.DataFrame, rounds: int = MAX_ROUNDS) -> Learner:
    """Fit to records that have a `label` (the group's position), a `weight` and a `person`."""
    if not labelled["weight"].any():
        return no_correction(layout)
    labels, weights = labelled["label"].to_numpy(np.int64), labelled["weight"].to_numpy(np.float64)
    # Neither duplicates nor large weights may pass for more evidence than there is.
    n_people = count_people(labelled)
    weights = weights * n_people / len(weights) * weights.sum() / np.square(weights).sum()
    inputs = layout.read(labelled)
    # Most populations need only a small correction, so large ones must wait for many labels.
    prior_sd = layout.prior_sd() * np.sqrt(min(weights.sum() / PEOPLE_FOR_FULL_FREEDOM, 1))
    design, counts = inputs.design, np.eye(len(layout.groups)).take(labels, axis=1) * weights
    coefficients = fit_multinomial(
        design, counts, weights, design.information(weights), prior_sd**-2, **STOPPING
    )
    if n_people < MIN_PEOPLE_FOR_TREES or rounds < MIN_ROUNDS:
        return Learner(layout, coefficients)
    scores = design.scores(coefficients)
    trees = _boost(inputs, scores, labels, weights, labelled["person"].to_numpy(), rounds)
    return Learner(layout, coefficients, trees)


def _boost(
    inputs: Inputs, scores: Floats, labels: Ints, weights: Floats, people: Ints, rounds: int
) -> "Booster | None":
    """Add trees to `scores` for as long as they help on some people who are kept back."""
    import lightgbm

    kept_back = pd.factorize(people)[0] % max(8, len(people) // MAX_KEPT_BACK) == 0
    if kept_back.all():  # everyone is in one cluster
        return None
    columns = inputs.tree_columns()
    train, check = (
        lightgbm.Dataset(
            columns[rows],
            labels[rows],
            weight=weights[rows],
            init_score=scores.T[rows],
            categorical_feature=inputs.tree_categories(),
        )
        for rows in (~kept_back, kept_back)
    )
    settings = {
        "objective": "multiclass",
        "num_class": len(scores),
        # Many labels bear longer steps, and so fewer trees.
        "learning_rate": float(np.clip(max(6 / rounds, len(labels) / 10**6), 0.1, 0.6)),
        "num_leaves": int(np.clip(len(labels) // 2000, 15, 127)),
        "lambda_l2": float(np.clip(len(labels) / 2000, 20, 100)),
        "feature_fraction": 0.6,
        # Features that matter only together gain nothing at the first cut, where chance cuts in
        # the many columns of evidence would crowd them out.
        "feature_contri": [
            1 if len(BUILT_IN) <= i < len(inputs.columns) else 0.4 for i in range(columns.shape[1])
        ],
        "max_cat_to_onehot": 8,
        "min_data_per_group": 50,
        "cat_l2": 0,
        "deterministic": True,
        "force_col_wise": True,
        # Folds are fitted side by side instead, which is faster and gives the same trees anywhere.
        "num_threads": 1,
        "verbose": -1,
    }
    stop = lightgbm.early_stopping(PATIENCE, verbose=False, min_delta=MIN_GAIN / PATIENCE)
    trees = lightgbm.train(settings, train, rounds, [check], ["check"], callbacks=[stop])
    losses = -np.log(special.softmax(scores, axis=0)[labels, np.arange(len(labels))])
    before = np.average(losses[kept_back], weights=weights[kept_back])
    return trees if before - trees.best_score["check"]["multi_logloss"] > MIN_GAIN else None
