"""The recommended estimator: names give a prior, and the user's labels update it.

One tilt takes the probabilities to Pr(group | evidence, outcome, controls). Its prior comes from
`instrument`, and its likelihood from the labels, weighted to stand for the unlabelled records.
Labelled records keep their labels, so with every record labelled the result is the plain mean.
"""

from collections.abc import Callable, Sequence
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
    exponential_tilt,
    fit_labels_warily,
    information,
    log_odds,
    normalise,
)
from onomast.stats.variables import Variable

# Past this many records the tilt's sampling error is far below its other errors, so it is fitted
# on a sample, and a smaller one where there are many features. Means use every record.
_FIT_RECORDS = 200_000
_CHUNK = 50_000
# Standard deviations in log odds. A file's groups differ from its places' residents,
_SHARE_SHIFT = 0.5
# the log-probabilities are somewhat too sure or too timid, each group's own the most,
_OWN_SLOPE, _OTHER_SLOPE = 0.15, 0.04
# and unlabelled records differ from labelled ones in ways that no number of labels reveals.
_UNSEEN_SHIFT = 0.08
# So that labels can overrule names: the chance that names mislead, and how far. They may then also
# overstate or understate every effect by half.
_MISLED, _MISLED_SHIFT = 0.25, 0.5


@dataclass(frozen=True)
class Evidence:
    """What is known of each record's group. Arrays are (records, groups).

    `surname` and `given` are those names' likelihoods, up to a factor for each record.
    `recorded` is Pr(the record's labels | group), likewise: a row of ones where there are none.
    `is_training` marks the records whose labels may be taken to speak for other records.
    """

    p: Floats
    surname: Floats
    given: Floats
    recorded: Floats
    is_training: Bools
    places: Ints

    def take(self, rows: Ints | slice) -> "Evidence":
        return Evidence(*(values[rows] for values in vars(self).values()))

    def stages(self) -> tuple[Floats, Floats, Floats]:
        """The probabilities given the place, then also given names, then also the surname."""
        at_given = normalise(self.p.astype(np.float64) / self.surname)
        return _floored(normalise(at_given / self.given)), _floored(at_given), _floored(self.p)


def read_labels(
    label: Ints, has_label: Bools, is_partial: Bools, moved: Floats
) -> tuple[Floats, Bools]:
    """`Evidence.recorded` and `is_training`, where `label` is a whole label's group, or -1.

    `moved` has a row for each partial label: the probabilities given it, over those before.
    """
    is_whole = label >= 0
    recorded = np.ones((len(label), moved.shape[1]), moved.dtype)
    recorded[is_whole] = np.eye(moved.shape[1])[label[is_whole]]
    recorded[is_partial] = moved / moved.max(axis=1, keepdims=True)
    # Where labels reveal only one group, even the partial ones are no fair sample.
    is_one_sided = is_whole.any() and not has_label.any()
    return recorded, has_label | (is_partial & (not is_one_sided))


# From some records and their features, of which the first is 1, to a belief about their tilt.
Prior = Callable[[Evidence, Floats, Sample], Belief]


def names_prior(
    evidence: Evidence, features: Floats, sample: Sample, centre: Floats | float = 0.0
) -> Belief:
    """What names say of the tilt, which is taken to be near `centre` where they say little."""
    weights, n_groups = sample.effective_weights(), evidence.p.shape[1]
    belief = instrument_tilt(evidence.stages(), features, weights, evidence.places, centre)
    belief.covariance[:n_groups, :n_groups] += _SHARE_SHIFT**2 * np.eye(n_groups)
    return belief


class Combined:
    """Probabilities `q` given everything known, and group means with their whole uncertainty."""

    def __init__(
        self,
        evidence: Evidence,
        variables: Sequence[Variable],
        sample: Sample,
        prior: Prior = names_prior,
    ) -> None:
        """`variables` are the outcome, then any controls."""
        self._evidence, self._sample = evidence, sample
        self._features = sparse.hstack([v.features() for v in variables], format="csr")
        self._limit = _FIT_RECORDS // (1 + self._features.shape[1] // 20)
        everyone = np.arange(len(evidence.p))
        rows, _ = thin(everyone, self._limit)
        self._centre = np.average(self._raw_design(rows), axis=0, weights=sample.weights[rows])
        self._centre[0] = 0
        self._tilt = self._prior(prior, rows)
        self._unseen = np.zeros_like(self._tilt.covariance)

        is_open = np.count_nonzero(evidence.recorded, axis=1) > 1
        self._n_open = int(is_open.sum())
        self.uses_labels = bool(self._n_open) and _labels_are_usable(evidence)
        if self.uses_labels:
            self._learn(variables[0].codes, is_open)
        self.is_converged = self._tilt.is_converged or not self._n_open
        self.effects = self._tilt.mean[1 : 1 + self._features.shape[1]]

        self.q: Floats = np.empty(evidence.p.shape)
        for chunk in np.array_split(everyone, 1 + len(everyone) // _CHUNK):
            p = _floored(evidence.p[chunk]) * evidence.recorded[chunk]
            self.q[chunk] = exponential_tilt(p, self._design(chunk) @ self._tilt.mean)

        self.open_rows, stands_for = thin(np.flatnonzero(is_open), _CHUNK)
        q = self.q[self.open_rows]
        self._open_mass = q * (sample.weights[self.open_rows] * stands_for)[:, None]
        self._open_design = self._design(self.open_rows)
        # In this basis the tilt's covariance is the identity, and one more label adds `_gains`.
        root = np.linalg.cholesky(self._tilt.covariance)
        gain = information(q, self._open_design, np.full(len(q), 1 / max(len(q), 1)))
        self._gains, axes = np.linalg.eigh(root.T @ gain @ root)
        self._basis = root @ axes

    def estimate(self, y: Floats, controls: sparse.csr_array | None = None) -> Estimate:
        """Group means of y, whose covariance adds the tilt's error to sampling's."""
        means = GroupMeans(self.q, y, self._sample, controls)
        jacobian = means.jacobian(self.open_rows)
        # Sampling would vary the unknown groups too, and a cluster's records all together.
        mass = self._open_mass * self._sample.shared_weights[self.open_rows, None]
        unknown = np.tensordot(jacobian * mass[:, :, None], jacobian, ((0, 1), (0, 1)))
        sampling = self._sample.covariance(means.influence) + unknown
        covariance, needed = self.uncertainty(jacobian, sampling)
        return replace(means.estimate(covariance), labels_to_halve=needed)

    def uncertainty(self, jacobian: Floats, sampling: Floats) -> tuple[Floats, Floats]:
        """The whole covariance of some figures, and the random labels that would halve each
        one's interval (NaN if none would). `jacobian` is as GroupMeans.jacobian(open_rows)."""
        moves = jacobian * self._open_mass[:, :, None]
        slopes = np.tensordot(self._open_design, moves, (0, 0)).reshape(-1, jacobian.shape[2])
        unseen, loadings = slopes.T @ self._unseen @ slopes, self._basis.T @ slopes
        covariance = sampling + unseen + loadings.T @ loadings

        extra = np.unique(np.geomspace(1, max(self._n_open, 1), 400).round())[:, None]
        tilt_variance = 1 / (1 + extra * self._gains) @ np.square(loadings) + np.diag(unseen)
        left = np.diag(sampling) + tilt_variance * (1 - extra / max(self._n_open, 1)) ** 2
        is_halved = left < np.diag(covariance) / 4
        needed = np.where(is_halved.any(axis=0), extra[is_halved.argmax(axis=0), 0], np.nan)
        return covariance, needed

    def _raw_design(self, rows: Ints) -> Floats:
        evidence = log_odds(_floored(self._evidence.p[rows]))
        return np.column_stack([np.ones(len(rows)), self._features[rows].toarray(), evidence])

    def _design(self, rows: Ints) -> Floats:
        return self._raw_design(rows) - self._centre

    def _prior(self, prior: Prior, rows: Ints) -> Belief:
        n_groups = self._evidence.p.shape[1]
        features = self._design(rows)[:, :-n_groups]
        belief = prior(self._evidence.take(rows), features, self._sample.take(rows))
        slopes = np.where(np.eye(n_groups), _OWN_SLOPE, _OTHER_SLOPE).ravel()
        return Belief(
            np.vstack([belief.mean, np.zeros((n_groups, n_groups))]),
            linalg.block_diag(belief.covariance, np.diag(slopes**2)),
            belief.is_converged,
        )

    def _learn(self, outcome_codes: Ints, is_open: Bools) -> None:
        evidence, prior = self._evidence, self._tilt
        is_training = evidence.is_training
        chance = label_propensity(is_training, [self._features, evidence.p], evidence.places)
        kinds = [np.flatnonzero(is_training & kind) for kind in (is_open, ~is_open)]
        rows = np.concatenate([thin(kind, self._limit // 4)[0] for kind in kinds])
        # The tilt fits each level of the outcome freely, so weights need only be right within
        # one. Each level then counts for the labels that it has.
        weights = np.empty(len(rows))
        for code in np.unique(outcome_codes[rows]):
            here = outcome_codes[rows] == code
            part = self._sample.take(rows[here])
            part = replace(part, weights=part.weights * label_odds(chance[rows[here]]))
            weights[here] = part.effective_weights()
        shared = replace(self._sample.take(rows), weights=weights).shared_weights
        p, recorded = _floored(evidence.p[rows]), evidence.recorded[rows]
        design = self._design(rows)
        # A race without ethnicity leaves that race and one other group open. How often that
        # group marks each race may itself vary with the outcome, so such a label shows only
        # which of the races a person is, as far as they are likely to be of one.
        pairs = np.flatnonzero(np.count_nonzero(recorded, axis=1) == 2)
        is_shared = (recorded[pairs] > 0).all(axis=0)
        if is_shared.sum() == 1:
            q = exponential_tilt(p[pairs] * recorded[pairs], design[pairs] @ prior.mean)
            weights[pairs] *= q @ ~is_shared
            p[pairs] = normalise(p[pairs] * ~is_shared)
            recorded[pairs] *= ~is_shared

        free = np.arange(prior.mean.size - evidence.p.shape[1] ** 2)
        effects = np.zeros(prior.mean.size)
        effects[evidence.p.shape[1] : len(free)] = prior.mean[1 : -evidence.p.shape[1]].ravel()
        wide = prior.covariance + np.outer(effects, effects) / 4
        wide[free, free] += _MISLED_SHIFT**2
        self._tilt = fit_labels_warily(
            p,
            recorded,
            design,
            (weights, shared),
            [(1 - _MISLED, prior), (_MISLED, replace(prior, covariance=wide))],
        )
        self._unseen[free, free] = _UNSEEN_SHIFT**2


def _floored(p: Floats) -> Floats:
    """No group is ruled out, so that any label can be explained."""
    return normalise(p.astype(np.float64) + 1e-5)


def _labels_are_usable(evidence: Evidence) -> bool:
    """False with no labels, or if they plainly skip a large group, as when blank means white."""
    is_training = evidence.is_training
    if not is_training.any() or is_training.all():
        return bool(is_training.any())
    is_absent = ~(evidence.recorded[is_training] > 0).any(axis=0)
    labelled, others = evidence.p[is_training].mean(axis=0), evidence.p[~is_training].mean(axis=0)
    return not np.any(is_absent & (others > 0.2) & (labelled < 0.8 * others))
