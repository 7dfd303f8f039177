"""Race and Hispanic ethnicity as two questions, given what a record says of either.

Names are assumed to say nothing of race among Hispanics. What race Hispanics are given depends
on the form, so each place's census figure is reweighted, by one factor a race, to fit the file.
"""

from dataclasses import dataclass

import numpy as np

from onomast.stats import Floats, Ints

UNKNOWN = -1
# A prior counts as this many records: enough to steady a tiny file, and soon outweighed.
PRIOR_RECORDS = 10
MAX_STEPS = 500
TOLERANCE = 1e-6
TINY = 1e-9


@dataclass(frozen=True)
class Records:
    """What is believed and what is recorded, one row a record."""

    p_hispanic: Floats
    p_others: Floats  # (records, races): not Hispanic, and of that race
    census: Floats  # (records, races): Pr(race | Hispanic, place)
    race: Ints  # a column of p_others, or UNKNOWN
    hispanic: Ints  # 1, 0 or UNKNOWN

    def take(self, rows: Ints) -> "Records":
        return Records(*(values[rows] for values in vars(self).values()))


@dataclass(frozen=True)
class Form:
    """How one file records race."""

    hispanic_tilt: Floats  # factors on the census races of Hispanics
    others_tilt: Floats  # factors on the predicted races of everyone else
    unmarked: float = 1.0  # Pr(ethnicity is left blank | Hispanic), beside that of everyone else

    @classmethod
    def of_census(cls, races: int) -> "Form":
        return cls(np.ones(races), np.ones(races))


def reweight(shares: Floats, tilt: Floats) -> Floats:
    """Each row times the factors, rescaled to sum to one. An empty row follows the factors."""
    scaled = shares * tilt
    scaled[scaled.sum(axis=1) == 0] = tilt
    scaled /= scaled.sum(axis=1, keepdims=True)
    return scaled


def learn_form(records: Records, prior: Form) -> Form:
    """Fit by EM. Hispanics of recorded race count as they are, and race alone by Bayes' rule.

    Everyone else's races are reweighted too. Otherwise a file with more Black people than the
    census predicts would be read as one in which Hispanics are recorded as Black.
    """
    has_race = records.race != UNKNOWN
    is_open = has_race & (records.hispanic == UNKNOWN)
    used = records.take(np.flatnonzero(is_open | has_race & (records.hispanic == 1)))
    if not len(used.race):
        return prior
    # Where nobody is recorded as not Hispanic, "Hispanic" is a box to tick or an answer to the
    # race question. The more Hispanics are marked so, the fewer are left among the blanks.
    marked = 0 if (records.hispanic == 0).any() else int((records.hispanic == 1).sum())
    even = np.ones(used.census.shape[1])
    census = used.census.mean(axis=0) + TINY
    form, last = Form(prior.hispanic_tilt, even), np.zeros(len(used.race))
    for _ in range(MAX_STEPS):
        h = reweight(used.census, form.hispanic_tilt)
        others = reweight(used.p_others, form.others_tilt)
        z = np.where(used.hispanic == 1, 1.0, _bayes(used, h, others, form.unmarked))
        blank = z[used.hispanic == UNKNOWN].sum() + PRIOR_RECORDS
        form = Form(
            _scaling_step(form.hispanic_tilt, prior.hispanic_tilt, census, h, used.race, z),
            _scaling_step(form.others_tilt, even, even, others, used.race, 1 - z),
            blank / (blank + marked),
        )
        if np.abs(z - last).mean() < TOLERANCE:
            break
        last = z
    return form


def _scaling_step(
    tilt: Floats, prior: Floats, base: Floats, fitted: Floats, race: Ints, weights: Floats
) -> Floats:
    """One step of iterative scaling. The prior is a few records with the shares `base`.

    An even base gives every race some of them, so that a rare one is never ruled out.
    """
    believed, expected = PRIOR_RECORDS * reweight(np.array([prior, tilt]), base)
    seen = np.bincount(race, weights, len(tilt)) + believed
    stepped = tilt * seen / (weights @ fitted + expected)
    return np.asarray(np.maximum(stepped / stepped.max(), TINY))


def _bayes(records: Records, h: Floats, others: Floats, unmarked: float) -> Floats:
    """Pr(Hispanic | recorded race). Where that race was thought impossible, Pr(Hispanic)."""
    rows = np.arange(len(records.race))
    yes = records.p_hispanic * unmarked * h[rows, records.race]
    either = yes + records.p_others.sum(axis=1) * others[rows, records.race]
    z: Floats = np.divide(yes, either, out=records.p_hispanic.copy(), where=either > 0)
    return z


def learn_forms(files: list[Records]) -> list[Form]:
    """Each file's form. Its own records decide; the other files fill in where it has few.

    What they lend comes from Hispanics of recorded race if there are any, else from race alone.
    """
    census = Form.of_census(files[0].census.shape[1])
    if len(files) == 1:
        return [learn_form(files[0], census)]
    pooled = Records(*(np.concatenate([vars(f)[name] for f in files]) for name in vars(files[0])))
    answered = np.flatnonzero((pooled.hispanic == 1) & (pooled.race != UNKNOWN))
    lent = learn_form(pooled.take(answered) if len(answered) else pooled, census)
    prior = Form(lent.hispanic_tilt, census.others_tilt)
    return [learn_form(file, prior) for file in files]
