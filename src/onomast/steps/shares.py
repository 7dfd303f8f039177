"""The recommended group shares, as a correction to those that SQL tallied."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.stats import Floats, Ints
from onomast.stats.combined import Evidence, read_labels
from onomast.stats.sampling import Sample
from onomast.stats.shares import Shares
from onomast.stats.variables import Category, Number, Variable
from onomast.steps.settings import StudySettings
from onomast.tables.arrays import only

# The correction is a mean, so this many people of each kind give it to about a tenth of a point.
SAMPLE = 50_000
_KIND = """case when group_label is not null then 'whole'
    when race_label is not null or is_hispanic is not null then 'partial' else 'none' end"""
_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("dataset", "rule", "group_name")]
    + [(name, pa.float64()) for name in ("share", "n_effective", "labels_to_halve")]
)


def correct_shares(
    people: DuckDBPyRelation,
    tallies: DuckDBPyRelation,
    completed: DuckDBPyRelation,
    analysed: DuckDBPyRelation,
    settings: StudySettings,
) -> Any:
    """One row for each dataset, rule and group. The interval is that of `n_effective` people."""
    parts = [_SCHEMA.empty_table()]
    for dataset, tally in tallies.df().dropna(subset="filled_share").groupby("dataset"):
        drawn = _draw(only(people, dataset=dataset), completed, analysed, settings)
        parts += [pa.Table.from_pandas(rows, _SCHEMA) for rows in _rows(drawn, tally, settings)]
    return pa.concat_tables(parts)


def _draw(
    people: DuckDBPyRelation,
    completed: DuckDBPyRelation,
    analysed: DuckDBPyRelation,
    settings: StudySettings,
) -> pd.DataFrame:
    """A sample of each kind of person, in file order, with weights that stand for them all."""
    people = people.select(f"*, {_KIND} as kind")
    counts = dict(people.aggregate("kind, count(*)").fetchall())
    rates = " ".join(f"when '{kind}' then {min(1, SAMPLE / n)}" for kind, n in counts.items())
    people = people.select(f"*, case kind {rates} end::double as rate")
    drawn = people.filter("hash(record_position::varchar) / 2 ** 64 <= rate")
    keys = "dataset, record_id"
    if "partial" in counts:
        given = ", ".join(f"p_{g} as completed_{g}" for g in settings.groups)
        drawn = drawn.join(completed.select(f"{keys}, {given}").set_alias("completed"), keys)
    if settings.outcomes and set(counts) != {"none"}:
        outcomes = analysed.select(f"{keys}, columns('^outcome_')").set_alias("outcomes")
        drawn = drawn.join(outcomes, keys)
    return pd.DataFrame(drawn.order("record_position, person").df())


def _rows(
    people: pd.DataFrame, tally: pd.DataFrame, settings: StudySettings
) -> Iterator[pd.DataFrame]:
    groups = settings.groups
    evidence, weights = _evidence(people, groups), (people["weight"] / people["rate"]).to_numpy()
    sample = Sample(weights / weights.mean(), _clusterings(people))
    is_collapsed = any(
        s.get("table") == "scored_roll" for s in settings.manifest.get("sources", [])
    )
    model = Shares(evidence, _outcomes(people, settings), sample, is_collapsed)
    is_whole = (people["kind"] == "whole").to_numpy()[:, None]
    corrections = np.where(is_whole, 0, model.q - evidence.p)
    for rule, rows in tally.groupby("rule"):
        rows = rows.set_index("group_name").loc[groups].reset_index()
        portions = people[f"portion_{rule}"].to_numpy()
        share = (rows["filled_share"] + np.average(corrections, 0, weights * portions)).clip(0)
        share /= share.sum()
        spread = share * (1 - share)
        sampling = spread / rows["n_effective"]
        variance, needed = model.uncertainty(portions, sampling.to_numpy())
        n_effective = rows["n_effective"] * (sampling / variance).where(sampling > 0, 1)
        yield rows.assign(share=share, n_effective=n_effective, labels_to_halve=needed)


def _evidence(people: pd.DataFrame, groups: list[str]) -> Evidence:
    def probabilities(prefix: str) -> Floats:
        return np.asarray(people[[prefix + g for g in groups]].to_numpy() + 1e-12)

    p, has_label = probabilities("p_"), people["has_label"].to_numpy(bool, na_value=False)
    is_partial = (people["kind"] == "partial").to_numpy()
    label = pd.Index(groups).get_indexer(pd.Index(people["group_label"].astype("str")))
    completed = people.loc[is_partial].reindex(columns=[f"completed_{g}" for g in groups])
    recorded, is_training = read_labels(
        label, has_label, is_partial, completed.to_numpy(float) / p[is_partial]
    )
    # Only these methods start from the place's residents, so only they can be shifted from them.
    is_from_place = people["method"].iloc[0] in ("bisg", "bifsg", "fbisg", "full")
    names = p / probabilities("p_after_place_" if is_from_place else "p_")
    places = pd.factorize(people["place_id"])[0] + 1
    return Evidence(p, names, np.ones_like(p), recorded, is_training, places)


def _clusterings(people: pd.DataFrame) -> tuple[Ints, ...]:
    """Codes for cases and clusters, if any has several. Without an id, a record is its own."""
    records = pd.factorize(people["record_position"])[0]
    named = [pd.factorize(people[role])[0] for role in ("case_id", "cluster")]
    codes = [np.where(c < 0, c.max() + 1 + records, c) for c in named]
    return tuple(c for c in codes if np.bincount(c).max() > 1)


def _outcomes(people: pd.DataFrame, settings: StudySettings) -> list[Variable]:
    """The outcomes that these people have. A blank is a level of its own."""
    outcomes: list[Variable] = []
    for alias in settings.outcome_aliases:
        if f"{alias}_level" not in people:
            continue
        if people[f"{alias}_number"].notna().any():
            outcomes.append(Number(people[f"{alias}_number"].to_numpy(float, na_value=np.nan)))
        elif people[f"{alias}_level"].notna().any():
            codes, levels = pd.factorize(people[f"{alias}_level"].fillna(""))
            outcomes.append(Category(codes, list(levels)))
    return outcomes
