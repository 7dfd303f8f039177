"""Group shares: the mix of a file's names moves its probabilities, and its labels correct them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import linalg, special

from onomast.stats import Floats
from onomast.stats.combined import Combined, Evidence
from onomast.stats.sampling import Sample
from onomast.stats.tilt import Belief, exponential_tilt, open_covariance
from onomast.stats.variables import Category, Variable

# Standard deviations in log odds. A file's groups differ from its places' residents,
_SHIFT = 0.5
# its people's names are not quite the pack's, which may pass for such a shift or go unseen,
_NAME_ERROR, _UNSEEN_ERROR = 0.1, 0.25
# though far less so if the pack's names are those of the region's own roll,
_LOCAL_NAME_ERROR = 0.02
# and an outcome may be strongly tied to the group.
_OUTCOME = 1.0
# How well names tell groups apart is measured on the file, and fewer people cannot show it.
MIN_PEOPLE = 100
_STEPS = 20


def share_shift(p: Floats, at_place: Floats, weights: Floats, name_error: float) -> Belief:
    """How far, in log odds, a file's groups are from the priors `at_place` that gave `p`.

    With the right shift, names leave the mean probability where the prior had it. Solving for
    that outright is the EM estimate, which mistakes regional fashions in names for groups. So
    this is a Kalman update whose noise grows in the directions where names say little.
    `weights` sum to the effective number of people.
    """
    n, identity = weights.sum(), np.eye(p.shape[1])
    shift, covariance = np.zeros(len(identity)), _SHIFT**2 * identity
    for _ in range(_STEPS if n >= MIN_PEOPLE else 0):
        q = exponential_tilt(p, shift)
        told = q - exponential_tilt(at_place, shift)
        excess = weights @ told / n
        known = (told.T * weights) @ told / n - np.outer(excess, excess)
        hidden = open_covariance(q, weights / n)
        blur = hidden @ linalg.pinvh(known + 1e-6 * hidden, atol=1e-14) @ hidden
        noise = name_error**2 * blur + known / n
        gain = known @ linalg.pinvh(known @ known + noise / _SHIFT**2, atol=1e-14)
        step = gain @ (excess + known @ shift) - shift
        shift = shift + step / max(1, np.abs(step).max())
        covariance = _SHIFT**2 * (identity - gain @ known)
        if np.abs(step).max() < 1e-3:
            break
    return Belief(shift[None], (covariance + covariance.T) / 2 + _UNSEEN_ERROR**2 * identity)


class Shares:
    """Probabilities `q` given everything known, and how uncertain their mean is."""

    def __init__(
        self, evidence: Evidence, outcomes: Sequence[Variable], sample: Sample, is_local: bool
    ) -> None:
        """Labels are taken to be missing at random, given `outcomes`, place and probabilities."""
        if not (outcomes and evidence.is_training.any()):
            outcomes = [Category(np.zeros(len(evidence.p), np.int64), [""])]
        name_error = _LOCAL_NAME_ERROR if is_local else _NAME_ERROR
        self._model = Combined(evidence, outcomes, sample, partial(_prior, name_error))
        self._weights, self.q = sample.weights, self._model.q
        self._selection = _selection(evidence, sample.weights)

    def uncertainty(self, portions: Floats, sampling: Floats) -> tuple[Floats, Floats]:
        """Each share's variance, and the labels that would halve its interval (NaN if none).

        Each person counts by their portion, and `sampling` is the variance were all labelled.
        """
        rows, total = self._model.open_rows, self._weights @ portions
        jacobian = np.eye(len(sampling)) - self.q[rows, None, :]
        jacobian *= portions[rows, None, None] / total
        hidden = open_covariance(self.q, self._weights * portions / total)
        variance = sampling + np.square(hidden) @ np.square(self._selection)
        covariance, needed = self._model.uncertainty(jacobian, np.diag(variance))
        return np.diag(covariance), needed


def _prior(name_error: float, evidence: Evidence, features: Floats, sample: Sample) -> Belief:
    at_place, _, p = evidence.stages()
    shift = share_shift(p, at_place, sample.effective_weights(), name_error)
    slopes = np.zeros((features.shape[1] - 1, p.shape[1]))
    covariance = linalg.block_diag(shift.covariance, _OUTCOME**2 * np.eye(slopes.size))
    return Belief(np.vstack([shift.mean, slopes]), covariance)


def _selection(evidence: Evidence, weights: Floats) -> Floats:
    """How far labelled people's probabilities are from the rest's, in log odds, beyond chance.

    The two are taken to differ about as much again in what names and places do not show.
    """
    sides = evidence.is_training, ~evidence.is_training
    if not all(side.any() for side in sides):
        return np.zeros(evidence.p.shape[1])
    means = np.array([np.average(evidence.p[side], 0, weights[side]) for side in sides])
    labelled, rest = special.logit(np.clip(means, 1e-4, 1 - 1e-4))
    gap, middle = labelled - rest, special.expit((labelled + rest) / 2)
    chance = evidence.p.var(axis=0) * sum(1 / side.sum() for side in sides)
    chance /= (middle * (1 - middle)) ** 2
    return np.asarray(np.sqrt(np.maximum(gap**2 - chance, 0)))
