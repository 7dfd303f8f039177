"""The methods `learned` and `raked` of a study."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.learning.corrections import rake_datasets
from onomast.learning.crossfit import QUICK, THOROUGH, cross_fit
from onomast.learning.inputs import feature_aliases
from onomast.learning.model import load_model
from onomast.learning.records import prepare, read_records
from onomast.learning.totals import read_totals
from onomast.stats import Floats
from onomast.steps.settings import StudySettings


def score_learned(labelled: DuckDBPyRelation, settings: StudySettings) -> Any:
    """Every record's `learned`, given labels or a model, and its `raked`, given known totals."""
    groups, manifest = settings.groups, settings.manifest
    model = load_model(settings.model, manifest) if settings.model else None
    totals = read_totals(settings.rake_to, manifest) if settings.rake_to else None
    has_labels = bool(labelled.filter("has_label").limit(1).fetchall())
    aliases = feature_aliases(settings.features)
    others = ["record_id", *aliases]
    others += ["cluster"] * ("cluster" in settings.roles)
    others += ["rake_place"] * bool(totals and totals.by)
    is_needed = model or totals or has_labels
    records = read_records(labelled if is_needed else labelled.limit(0), groups, others, "p_full_")

    methods: dict[str, Floats] = {}
    if model:
        model.check(records)
        methods["learned"] = model.learner.predict(records)
    elif has_labels:
        # Files share one model, in which each may depart from the rest as far as its labels show.
        features = aliases + ["dataset"] * (records["dataset"].nunique() > 1)
        effort = THOROUGH if aliases else QUICK
        records = prepare(records, groups, settings.features)
        methods["learned"] = cross_fit(records, groups, features, effort)
    if totals:
        p = methods.get("learned", records[[f"p_{g}" for g in groups]].to_numpy(np.float64))
        methods["raked"] = rake_datasets(totals, p, records)

    keys = records[["dataset", "record_id"]]
    del records
    methods = methods or {"learned": np.empty((0, len(groups)))}
    return pa.concat_tables(_rows(keys, name, p, groups) for name, p in methods.items())


def _rows(keys: pd.DataFrame, method: str, p: Floats, groups: list[str]) -> Any:
    columns = {key: pa.array(keys[key]) for key in keys} | {"method": pa.repeat(method, len(p))}
    return pa.table(columns | {f"p_{g}": p[:, i] for i, g in enumerate(groups)})
