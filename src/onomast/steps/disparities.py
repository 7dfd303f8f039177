"""The published estimators of disparities, which stand beside `combined`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from scipy import sparse

from onomast.stats import Floats, Ints
from onomast.stats.birdie import Update, birdie
from onomast.stats.birdie_linear import birdie_linear
from onomast.stats.birdie_mixed import birdie_mixed
from onomast.stats.means import Estimate, ols_means, plain_means, threshold_means, updated_means
from onomast.stats.variables import Category, Number, Variable, combine
from onomast.steps.birdie import saturated
from onomast.steps.outcomes import Outcome, outcomes
from onomast.steps.settings import StudySettings

_TEXTS = ("dataset", "column_id", "level", "stratum", "estimator", "group_name")
_NUMBERS = ("estimate", "variance", "n_effective", "n_used")


@dataclass(frozen=True)
class Fit:
    """One estimator, fitted in one stratum or overall. `means` takes that scope's outcome."""

    estimator: str
    stratum: str | None
    y: Variable
    means: Callable[[Floats], Estimate]
    is_converged: bool = True


def estimate_disparities(
    analysed: DuckDBPyRelation,
    imputed: DuckDBPyRelation,
    fbisg: DuckDBPyRelation,
    settings: StudySettings,
) -> Any:
    """One row for each outcome, level, stratum, estimator and group, with its covariances."""
    groups, rows = settings.groups, list[dict[str, Any]]()
    for outcome in outcomes(analysed, settings, settings.outcome_aliases):
        for fit in _fits(outcome, imputed, fbisg):
            rows += _rows(outcome, fit)
            del fit  # It holds an array for every record, and the next fit is about to make one.
    numbers = [*_NUMBERS, *(f"c_{g}" for g in groups)]
    types = dict.fromkeys(_TEXTS, pa.string()) | dict.fromkeys(numbers, pa.float64())
    return pa.Table.from_pylist(rows, pa.schema(types | {"is_converged": pa.bool_()}))


def _fits(
    outcome: Outcome,
    imputed: DuckDBPyRelation,
    fbisg: DuckDBPyRelation,
) -> Iterator[Fit]:
    yield from _labels_only(outcome)
    p = outcome.probabilities("p_", imputed)
    yield from _by_scope(outcome, "threshold", p, threshold_means)
    yield from _by_scope(outcome, "ols", p, ols_means)

    def updated(estimator: str, update: Update) -> Iterator[Fit]:
        return _by_scope(outcome, estimator, update.q, updated_means, update.is_converged)

    p = outcome.probabilities("p_", fbisg)
    yield from updated("birdie_me", saturated(outcome, p))
    p, y, weights = outcome.probabilities("p_bisg_"), outcome.y, outcome.sample.weights
    yield from updated("birdie", saturated(outcome, p))
    covariates = outcome.cells()
    cells = combine(np.zeros_like(y.codes), *covariates)
    yield from updated("birdie_pooled", birdie(p, y.codes, cells, weights))
    yield from updated(
        "birdie_mixed", birdie_mixed(p, y.codes, outcome.places, covariates, weights)
    )
    if isinstance(y, Number):
        x = _regressors([*outcome.strata, *outcome.controls], len(p))
        yield from updated("birdie_linear", birdie_linear(p, y.values, x, weights))


def _scopes(outcome: Outcome) -> Iterator[tuple[str | None, Ints | slice]]:
    """All the records first, then each stratum's."""
    yield None, slice(None)
    for strata in outcome.strata:
        for code, stratum in enumerate(strata.levels):
            yield stratum, np.flatnonzero(strata.codes == code)


def _by_scope(
    outcome: Outcome,
    estimator: str,
    p: Floats,
    means: Callable[..., Estimate],
    is_converged: bool = True,
) -> Iterator[Fit]:
    for stratum, rows in _scopes(outcome):
        bound = partial(means, p[rows], sample=outcome.sample.take(rows))
        yield Fit(estimator, stratum, outcome.y.take(rows), bound, is_converged)


def _labels_only(outcome: Outcome) -> Iterator[Fit]:
    labels, one_hot = outcome.labels(), np.eye(len(outcome.groups))
    for stratum, rows in _scopes(outcome):
        if len(known := np.arange(len(labels))[rows][labels[rows] >= 0]):
            means = partial(plain_means, one_hot[labels[known]], sample=outcome.sample.take(known))
            yield Fit("labels_only", stratum, outcome.y.take(known), means)


def _regressors(variables: list[Variable], n: int) -> sparse.csr_array:
    blocks = [sparse.csr_array((n, 0)), *(v.regressors() for v in variables)]
    return sparse.csr_array(sparse.hstack(blocks, "csr"))


def _rows(outcome: Outcome, fit: Fit) -> Iterator[dict[str, Any]]:
    keys = {"dataset": outcome.dataset, "column_id": outcome.alias}
    keys |= {key: getattr(fit, key) for key in ("estimator", "stratum", "is_converged")}
    last = None
    for level, y in fit.y.targets():
        if last and isinstance(fit.y, Category) and len(fit.y.levels) == 2:
            last = replace(last, means=1 - last.means)
        else:
            last = fit.means(y)
        variances = np.maximum(np.diag(last.covariance), 0)
        table = np.column_stack([last.means, variances, last.sizes, last.people, last.covariance])
        names = [*_NUMBERS, *(f"c_{g}" for g in outcome.groups)]
        for group, numbers in zip(outcome.groups, table.tolist(), strict=True):
            finite = {n: x for n, x in zip(names, numbers, strict=True) if np.isfinite(x)}
            yield keys | {"level": level, "group_name": group} | finite
