"""The chance that a record has a label, for making the labelled records stand for the rest."""

import operator
from collections.abc import Sequence

import numpy as np
from scipy import sparse, special

from onomast.stats import Bools, Floats, Ints
from onomast.stats.sampling import thin
from onomast.stats.tilt import Belief, fit_labels

_FIT_RECORDS = 25_000


def label_propensity(
    has_label: Bools, features: Sequence[Floats | sparse.csr_array], places: Ints
) -> Floats:
    """Pr(label) by ridge logistic regression on `features`, with a random effect for each place.

    Features come in blocks of columns, on the scale of an indicator. The variance of the place
    effects is estimated by moments, so labels that are spread at random give almost none.
    """
    drawn = [thin(np.flatnonzero(has_label == value), _FIT_RECORDS) for value in (False, True)]
    rows = np.concatenate([rows for rows, _ in drawn])
    weights = np.concatenate([np.full(len(rows), factor) for rows, factor in drawn])
    x = np.column_stack(
        [np.ones(len(rows)), *(sparse.csr_array(block[rows]).toarray() for block in features)]
    )
    share = (has_label.sum() + 0.5) / (len(has_label) + 1)
    fit = fit_labels(
        np.tile([1 - share, share], (len(rows), 1)),
        np.eye(2)[has_label[rows].astype(np.int64)],
        x,
        weights,
        Belief(np.zeros((x.shape[1], 2)), np.eye(2 * x.shape[1])),
    )
    slopes = fit.mean[:, 1] - fit.mean[:, 0]
    parts = np.split(slopes[1:], np.cumsum([block.shape[1] for block in features])[:-1])
    log_odds = special.logit(share) + slopes[0] + sum(map(operator.matmul, features, parts))

    effects = np.zeros(places.max() + 1)
    precision = 0.0
    for _ in range(6):
        chance = special.expit(log_odds + effects[places])
        excess = np.bincount(places, has_label - chance)
        noise = np.bincount(places, chance * (1 - chance))
        precision = precision or 1 / np.clip(
            (excess @ excess - noise.sum()) / (noise @ noise), 1e-9, 9
        )
        effects += np.clip((excess - precision * effects) / (noise + precision), -1, 1)
    return np.asarray(special.expit(log_odds + effects[places]))


def label_odds(propensity: Floats) -> Floats:
    """How many unlabelled records each labelled one stands for, given the labelled ones' chances.

    No record may carry more than the square root of their number times the mean (Ionides's
    truncation), which costs a little bias and bounds the variance.
    """
    chance = np.clip(propensity, 1e-9, 0.99)
    odds = (1 - chance) / chance
    return np.asarray(np.minimum(odds, odds.mean() * np.sqrt(len(odds))))
