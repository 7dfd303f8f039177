"""The recommended estimator: names give a prior, and the user's labels update it.

One tilt takes the probabilities to Pr(group | evidence, outcome, controls). Its prior comes from
`instrument`, and its likelihood from the labels, weighted to stand for the unlabelled records.
Labelled records keep their labels, so with every record labelled the result is the plain mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, sparse

from onomast.stats import Bools, Floats, Ints
from onomast.stats.instrument import instrument_tilt
from onomast.stats.means import Estimate, GroupMeans
from onomast.stats.propensity import label_odds, label_propensity
from onomast.stats.sampling import Sample, thin
from onomast.stats.tilt import (
    Belief,
    fit_labels,
    information,
    label_information,
    log_odds,
    normalise,
    tilted,
)
from onomast.stats.variables import Variable

# Past these sizes the tilt's sampling error is far below its other errors. Means use every record.
_FIT_RECORDS = 200_000
_LABEL_RECORDS = 50_000
_VARIANCE_RECORDS = 50_000
# Standard deviations in log odds. A file's groups differ from its places' residents,
_SHARE_SHIFT = 0.5
# the log-probabilities are somewhat too sure or too timid, each group's own the most,
_OWN_SLOPE, _OTHER_SLOPE = 0.15, 0.04
# and unlabelled records differ from labelled ones in ways that no number of labels reveals.
_UNSEEN_SHIFT = 0.08
# A partial label is read through an estimated table, so all of them count as at most this many.
_PARTIAL_LABELS = 2_000
_FLOOR = 1e-5


@dataclass(frozen=True)
class Evidence:
    """What is known of each record's group. Arrays are (records, groups).

    `surname` and `given` are those names' likelihoods, up to a factor for each record.
    `recorded` is Pr(the record's labels | group), likewise: a row of ones where there are none.
    `teaches` marks the records whose labels may be taken to speak for other records.
    """

    p: Floats
    surname: Floats
    given: Floats
    recorded: Floats
    teaches: Bools
    places: Ints

    def take(self, rows: Ints) -> "Evidence":
        return Evidence(*(values[rows] for values in vars(self).values()))


class Combined:
    """Probabilities `q` given everything known, and group means with their whole uncertainty."""

    def __init__(self, evidence: Evidence, variables: Sequence[Variable], sample: Sample) -> None:
        """`variables` are the outcome, then any controls."""
        self._evidence, self._sample = evidence, sample
        self._features = sparse.hstack([v.features() for v in variables], format="csr")
        everyone = np.arange(len(evidence.p))
        rows, _ = thin(everyone, _FIT_RECORDS)
        self._centre = np.average(self._raw_design(rows), axis=0, weights=sample.weights[rows])
        self._centre[0] = 0
        self._tilt = self._prior(rows)
        self._unseen = np.zeros_like(self._tilt.covariance)

        is_open = np.count_nonzero(evidence.recorded, axis=1) > 1
        self._n_open = int(is_open.sum())
        self.uses_labels = bool(self._n_open) and _labels_can_teach(evidence)
        if self.uses_labels:
            self._learn(variables[0].codes, is_open)
        self.is_converged = self._tilt.is_converged

        self.q: Floats = np.empty(evidence.p.shape)
        for chunk in np.array_split(everyone, 1 + len(everyone) // _VARIANCE_RECORDS):
            p = self._p(chunk) * evidence.recorded[chunk]
            self.q[chunk] = tilted(p, self._design(chunk) @ self._tilt.mean)

        self._open, self._stands_for = thin(np.flatnonzero(is_open), _VARIANCE_RECORDS)
        self._open_design = self._design(self._open)
        each = np.full(len(self._open), 1 / max(len(self._open), 1))
        # In this basis the tilt's covariance is the identity, and one more label adds `_gains`.
        root = np.linalg.cholesky(self._tilt.covariance)
        gain = information(self.q[self._open], self._open_design, each)
        self._gains, axes = np.linalg.eigh(root.T @ gain @ root)
        self._basis = root @ axes

    def estimate(self, y: Floats, controls: sparse.csr_array | None = None) -> Estimate:
        """Group means of y, whose covariance adds the tilt's error to sampling's."""
        means = GroupMeans(self.q, y, self._sample, controls)
        rows, n_groups = self._open, self.q.shape[1]
        swings = means.swings(rows)
        mass = self.q[rows] * (self._sample.weights[rows] * self._stands_for)[:, None]
        moves = swings * mass[:, :, None]
        slopes = np.tensordot(self._open_design, moves, (0, 0)).reshape(-1, n_groups)
        # Sampling would vary the unknown groups too, and a cluster's records all together.
        moves *= self._sample.shared_weights[rows, None, None]
        fixed = self._sample.covariance(means.influence())
        fixed += np.tensordot(moves, swings, ((0, 1), (0, 1)))
        unseen = slopes.T @ self._unseen @ slopes
        loadings = self._basis.T @ slopes
        covariance = fixed + unseen + loadings.T @ loadings

        extra = np.unique(np.geomspace(1, max(self._n_open, 1), 400).round())[:, None]
        doubt = 1 / (1 + extra * self._gains) @ np.square(loadings) + np.diag(unseen)
        left = np.diag(fixed) + doubt * (1 - extra / max(self._n_open, 1)) ** 2
        is_halved = left < np.diag(covariance) / 4
        needed = np.where(is_halved.any(axis=0), extra[is_halved.argmax(axis=0), 0], np.nan)
        return replace(means.estimate(covariance), labels_to_halve=needed)

    def _p(self, rows: Ints) -> Floats:
        """No group is ruled out, so that any label can be explained."""
        return normalise(self._evidence.p[rows].astype(np.float64) + _FLOOR)

    def _raw_design(self, rows: Ints) -> Floats:
        features = self._features[rows].toarray()
        return np.column_stack([np.ones(len(rows)), features, log_odds(self._p(rows))])

    def _design(self, rows: Ints) -> Floats:
        return self._raw_design(rows) - self._centre

    def _prior(self, rows: Ints) -> Belief:
        p = self._p(rows)
        n_groups = p.shape[1]
        at_given = normalise(
            self._evidence.p[rows].astype(np.float64) / self._evidence.surname[rows]
        )
        at_place = normalise(at_given / self._evidence.given[rows])
        names = instrument_tilt(
            (normalise(at_place + _FLOOR), normalise(at_given + _FLOOR), p),
            self._design(rows)[:, :-n_groups],
            self._sample.take(rows).effective_weights(),
            self._evidence.places[rows],
        )
        slopes = np.where(np.eye(n_groups), _OWN_SLOPE, _OTHER_SLOPE).ravel()
        covariance = linalg.block_diag(names.covariance, np.diag(slopes**2))
        covariance[:n_groups, :n_groups] += _SHARE_SHIFT**2 * np.eye(n_groups)
        mean = np.vstack([names.mean, np.zeros((n_groups, n_groups))])
        return Belief(mean, covariance, names.is_converged)

    def _learn(self, outcome_codes: Ints, is_open: Bools) -> None:
        evidence, prior = self._evidence, self._tilt
        predictors = sparse.hstack([self._features, sparse.csr_array(evidence.p)], format="csr")
        chance = label_propensity(evidence.teaches, predictors, evidence.places)
        rows = np.concatenate(
            [
                thin(np.flatnonzero(evidence.teaches & kind), _LABEL_RECORDS)[0]
                for kind in (is_open, ~is_open)
            ]
        )
        # The tilt fits each level of the outcome freely, so weights need only be right within
        # one. Each level then counts for the labels that it has.
        weights = np.empty(len(rows))
        for code in np.unique(outcome_codes[rows]):
            here = outcome_codes[rows] == code
            part = self._sample.take(rows[here])
            part = replace(part, weights=part.weights * label_odds(chance[rows[here]]))
            weights[here] = part.effective_weights()
        weights[is_open[rows]] /= max(1.0, weights[is_open[rows]].sum() / _PARTIAL_LABELS)
        shared = replace(self._sample.take(rows), weights=weights).shared_weights

        p, recorded, design = self._p(rows), evidence.recorded[rows], self._design(rows)
        fit = fit_labels(p, recorded, design, weights, prior)
        fitted = tilted(p, design @ fit.mean)
        # A sandwich, since the weights are not counts. Partial labels keep their discount.
        shared = np.where(is_open[rows], np.maximum(shared, 1), shared)
        noise = label_information(fitted, recorded, design, weights * shared)
        covariance = fit.covariance @ (noise + np.linalg.inv(prior.covariance)) @ fit.covariance
        self._tilt = Belief(fit.mean, covariance, fit.is_converged and prior.is_converged)
        free = np.arange(fit.mean.size - p.shape[1] ** 2)
        self._unseen[free, free] = _UNSEEN_SHIFT**2


def _labels_can_teach(evidence: Evidence) -> bool:
    """False with no labels, or if they plainly skip a large group, as when blank means white."""
    teaches = evidence.teaches
    if not teaches.any() or teaches.all():
        return bool(teaches.any())
    is_absent = ~(evidence.recorded[teaches] > 0).any(axis=0)
    labelled, others = evidence.p[teaches].mean(axis=0), evidence.p[~teaches].mean(axis=0)
    return not np.any(is_absent & (others > 0.2) & (labelled < 0.8 * others))
