"""`fit`: a model of the user's own population, with its scores out of sample."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.core.roles import LABEL_ROLES, named_column
from onomast.core.settings import Settings, header_of
from onomast.engine import Engine, open_engine
from onomast.learning.crossfit import THOROUGH, cross_fit, sample, train
from onomast.learning.features import check_count
from onomast.learning.inputs import Layout, feature_aliases
from onomast.learning.learner import no_correction
from onomast.learning.model import Model, Scores
from onomast.learning.records import prepare, read_records
from onomast.records.columns import refuse_names
from onomast.records.intake import Records, take_in
from onomast.reference.manifest import output_groups
from onomast.stats import Floats
from onomast.stats.auc import Ranking
from onomast.tables.writing import check_output

MIN_LABELS = 20


def fit(records: Any, out: str | PathLike[str] | None = None, **keywords: Any) -> Model:
    """Fit `learned` to the labelled rows of a frame or file, and save it to `out` if given.

    Name the labels as for `run`, such as `race_ethnicity="label"`, and any `features`. Unless the
    correction beats `full` out of sample, the model keeps none.
    """
    settings = Settings.of("fit", keywords)
    check_count(settings.features)
    if not any(role in settings.roles for role in LABEL_ROLES):
        raise OnomastError(
            "A model needs labels. Name their column with --race-ethnicity COL, or with "
            "--race COL and --ethnicity COL."
        )
    if out is not None:
        check_output(Path(out), [Path(records)] if isinstance(records, str | PathLike) else [])
    with open_engine(settings.pack) as engine:
        taken = take_in(engine, records, settings, list(map(header_of, settings.features)))
        headers = [*dict.fromkeys(taken.table.headers)]
        features = {named_column(headers, "--feature", header_of(f)): f for f in settings.features}
        refuse_names(taken.roles, dict.fromkeys(features, "--feature"))
        for header in features.keys() & map(taken.roles.get, LABEL_ROLES):
            raise OnomastError(f'Feature "{header}" is a label, which a model would only copy.')
        model = _fit(engine, _labelled(engine, taken, features), [*features])
    if out is not None:
        model.save(out)
    return model


def _labelled(engine: Engine, records: Records, features: dict[str, str]) -> pd.DataFrame:
    """The labelled people, scored by `full`, for the learner. `features`: header -> as given."""
    texts = dict(zip(feature_aliases([*features]), features, strict=True))
    texts |= {"cluster": records.roles["cluster"]} if "cluster" in records.roles else {}
    cells = "".join(f", {records.text(header)} as {alias}" for alias, header in texts.items())
    scored = engine.scored(records.table, records.roles, "full", explain=True, evidence=True)
    rows = engine.con.sql(
        f"select *, '' as dataset, record_id as record_position, {records.weight} as weight, "
        f"group_label is not null as has_label{cells} from ({records.with_labels(scored)}) "
        "where not is_business and (group_label is not null or not is_hispanic)"
    )
    groups = output_groups(engine.manifest)
    people = prepare(read_records(rows, groups, [*texts]), groups, [*features.values()])
    return people[(people["label"] >= 0) & (people["weight"] > 0)]


def _fit(engine: Engine, labelled: pd.DataFrame, features: list[str]) -> Model:
    manifest = engine.manifest
    groups = output_groups(manifest)
    if len(labelled) < MIN_LABELS or labelled["label"].nunique() < 2:
        raise OnomastError(
            f"A model needs at least {MIN_LABELS} labelled people, from two groups or more, and "
            f"the input has {len(labelled):,} from {labelled['label'].nunique()}. A race with no "
            "ethnicity is not a whole label: if one column holds both, name it with "
            "--race-ethnicity."
        )
    aliases = feature_aliases(features)
    size = THOROUGH.training // len(groups)
    labelled = sample(labelled, np.arange(len(labelled)), size)
    scores = {
        "full": _score(engine, labelled, labelled[[f"p_{g}" for g in groups]].to_numpy(np.float64)),
        "learned": _score(engine, labelled, cross_fit(labelled, groups, aliases, THOROUGH)),
    }
    beats_full = scores["learned"]["log_loss"] < scores["full"]["log_loss"]
    learner = (
        train(labelled, np.arange(len(labelled)), groups, aliases, THOROUGH)
        if beats_full
        else no_correction(Layout.describe(labelled, groups, aliases))
    )
    return Model(
        manifest["name"], features, scores, beats_full, learner, manifest.get("edition", 1)
    )


def _score(engine: Engine, labelled: pd.DataFrame, p: Floats) -> Scores:
    """The scores that a study would give."""
    groups = output_groups(engine.manifest)
    labels, weights = labelled["label"].to_numpy(np.int64), labelled["weight"].to_numpy()
    judged = pd.DataFrame(p, columns=[f"p_{g}" for g in groups])
    engine.con.register(
        "judged", judged.assign(group_label=np.take(groups, labels), weight=weights)
    )
    log_loss, accuracy, share_error = engine.row(engine.stored("scores"))
    ranking = Ranking(p, labels, weights)
    return {
        "n": len(labels),
        "log_loss": log_loss,
        "hand_till_auc": ranking.area(ranking.pairs).auc,
        "accuracy": accuracy,
        "share_error": share_error,
    }
