"""Group means of an outcome, with the sampling covariance of each way of taking them."""

from dataclasses import dataclass

import numpy as np

from onomast.stats import Floats
from onomast.stats.sampling import Sample

THRESHOLD = 0.8


@dataclass(frozen=True)
class Estimate:
    """One mean for each group, NaN for an empty group.

    `people` count the records behind each mean, and `sizes` allow for weights and clusters.
    """

    means: Floats
    covariance: Floats
    sizes: Floats
    people: Floats


class GroupMeans:
    """Means of `y` when record i is in group r by the fraction q[i, r]."""

    def __init__(self, q: Floats, y: Floats, sample: Sample) -> None:
        self._q, self._y, self._sample = q, y, sample
        self.totals = sample.weights @ q
        self._inverse = np.divide(1, self.totals, out=np.zeros(q.shape[1]), where=self.totals > 0)
        self.means = (sample.weights * y) @ q * self._inverse

    def influence(self, rows: slice) -> Floats:
        """The change in each mean for a unit more weight on each record."""
        return np.asarray((self._y[rows, None] - self.means) * self._q[rows] * self._inverse)

    def estimate(self, covariance: Floats | None = None) -> Estimate:
        """The means with `covariance`, by default that of sampling with q held fixed."""
        if covariance is None:
            covariance = self._sample.covariance(self.influence)
        squares = (self._sample.weights * self._sample.shared_weights) @ self._q
        sizes = self.totals**2 / np.maximum(squares, 1e-300)
        return Estimate(
            np.where(self.totals > 0, self.means, np.nan),
            covariance,
            sizes,
            np.einsum("ir->r", self._q),
        )


def plain_means(members: Floats, y: Floats, sample: Sample) -> Estimate:
    return GroupMeans(members, y, sample).estimate()


def threshold_means(p: Floats, y: Floats, sample: Sample) -> Estimate:
    """Means over the records that are at least THRESHOLD likely to be in each group."""
    return plain_means((p >= THRESHOLD).astype(np.float64), y, sample)


def ols_means(p: Floats, y: Floats, sample: Sample) -> Estimate:
    """Regress y on the probabilities with no intercept. A group they do not identify gets NaN."""
    gram = np.array([(sample.weights * column) @ p for column in p.T])
    inverse = np.linalg.pinv(gram, rtol=1e-10, hermitian=True)
    means = inverse @ ((sample.weights * y) @ p)
    misses = y - p @ means
    covariance = inverse @ sample.covariance(lambda rows: p[rows] * misses[rows, None]) @ inverse
    is_identified = np.abs(np.diag(inverse @ gram) - 1) < 1e-4
    sizes = sample.effective_weights() @ p
    return Estimate(
        np.where(is_identified, means, np.nan), covariance, sizes, np.einsum("ir->r", p)
    )


def updated_means(q: Floats, y: Floats, sample: Sample) -> Estimate:
    """Means under probabilities that BIRDiE updated by y, allowing for the noise in that fit.

    The covariance is the pooled yes/no model's, in which the information on the means is the
    outer product of the scores. For the other models it is an approximation.
    """
    means, w = GroupMeans(q, y, sample), sample.weights
    spread = (w * np.square(y - y.mean())) @ q / (means.totals + 1e-300)
    spread = np.maximum(spread - np.square(means.means - y.mean()), 0)

    def scores(rows: slice) -> Floats:
        return np.asarray(q[rows] * (y[rows, None] - means.means))

    # The prior is worth one record in each group.
    prior = np.diag(spread * w.mean())
    information = Sample(np.sqrt(w)).covariance(scores) + prior
    bread = spread[:, None] * np.linalg.pinv(information, rtol=1e-12, hermitian=True)
    return means.estimate(bread @ (sample.covariance(scores) + prior * w.mean()) @ bread.T)
