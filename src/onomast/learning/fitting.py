"""`fit`: a model of the user's own population, with its scores out of sample."""

from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.engine import Engine, open_engine
from onomast.errors import OnomastError
from onomast.labels import with_labels
from onomast.learning.crossfit import THOROUGH, cross_fit, sample, train
from onomast.learning.features import refuse_leaks
from onomast.learning.inputs import Layout, feature_aliases
from onomast.learning.learner import no_correction
from onomast.learning.model import Model, Scores
from onomast.learning.records import prepare, read_records
from onomast.packs.manifest import Manifest, PackName, output_groups
from onomast.roles import LABEL_ROLES, find_roles, named_column
from onomast.stats import Floats
from onomast.stats.auc import Ranking
from onomast.study.inputs import check_numbers
from onomast.study.options import header_of
from onomast.tables import Table
from onomast.tables.writing import check_output

MIN_LABELS = 20


def fit(
    records: Any,
    out: str | PathLike[str] | None = None,
    *,
    features: Sequence[str] = (),
    pack: PackName = "us",
    label_map: Mapping[str, str] | None = None,
    ignore: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    say: Callable[[str], None] = lambda _: None,
    **roles: str | None,
) -> Model:
    """Fit `learned` to the labelled rows of a frame or file, and save it to `out` if given.

    Name the labels as for `run`, such as `race_ethnicity="label"`. Unless the correction beats
    `full` out of sample, the model keeps none.
    """
    features = [features] if isinstance(features, str) else list(features)
    ignore = [ignore] if isinstance(ignore, str) else ignore
    if out is not None:
        check_output(Path(out), [Path(records)] if isinstance(records, str | PathLike) else [])
    with open_engine(pack) as engine:
        headers = [header_of(feature) for feature in features]
        table = engine.open(records, "source", encoding, sheet, [*roles.values(), *headers])
        found = find_roles(table.headers, roles, ignore, engine.manifest)
        if not any(role in found for role in LABEL_ROLES):
            raise OnomastError(
                "A model needs labels. Name their column with --race-ethnicity COL, or with "
                "--race COL and --ethnicity COL."
            )
        headers = [named_column(table.headers, "--feature", header) for header in headers]
        given = dict(zip(headers, features, strict=True))
        refuse_leaks(headers, found)
        say("Columns: " + ", ".join(f'{role} = "{header}"' for role, header in found.items()))
        labelled = _labelled(engine, table, found, given, label_map or {})
    model = _fit(labelled, engine.manifest, [*given])
    if out is not None:
        model.save(out)
    return model


def _labelled(
    engine: Engine,
    table: Table,
    roles: Mapping[str, str],
    features: Mapping[str, str],
    label_map: Mapping[str, str],
) -> pd.DataFrame:
    """The labelled people, scored by `full`, for the learner. `features`: header -> as given."""
    engine.count(table, roles)
    engine.check_places(table, roles)
    weight = "1"
    if "weight" in roles:
        check_numbers(engine, table, roles["weight"], allow_blanks=False)
        weight = table.column(roles["weight"])
    texts = dict(zip(feature_aliases([*features]), features, strict=True))
    texts |= {"cluster": roles["cluster"]} if "cluster" in roles else {}
    cells = "".join(
        f", nullif(trim({table.column(header)}::varchar), '') as {alias}"
        for alias, header in texts.items()
    )
    scored = engine.scored(table, roles, "full", explain=True, evidence=True)
    scored = with_labels(engine, scored, table, roles, label_map)
    rows = engine.con.sql(
        f"select *, '' as dataset, record_id as record_position, {weight}::double as weight, "
        f"group_label is not null as has_label{cells} from ({scored}) "
        "where not is_business and (group_label is not null or not is_hispanic)"
    )
    groups = output_groups(engine.manifest)
    records = prepare(read_records(rows, groups, [*texts]), groups, [*features.values()])
    return records[(records["label"] >= 0) & (records["weight"] > 0)]


def _fit(labelled: pd.DataFrame, manifest: Manifest, features: list[str]) -> Model:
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
        "full": _score(labelled, labelled[[f"p_{g}" for g in groups]].to_numpy(np.float64)),
        "learned": _score(labelled, cross_fit(labelled, groups, aliases, THOROUGH)),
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


def _score(labelled: pd.DataFrame, p: Floats) -> Scores:
    labels, weights = labelled["label"].to_numpy(np.int64), labelled["weight"].to_numpy()
    truth = np.eye(p.shape[1])[labels]
    ranking = Ranking(p, labels, weights)
    return {
        "n": len(labels),
        "log_loss": float(np.average(-np.log(np.maximum(p[truth > 0], 1e-4)), weights=weights)),
        "hand_till_auc": ranking.area(ranking.pairs).auc,
        "accuracy": float(np.average(p.argmax(axis=1) == labels, weights=weights)),
        "share_error": float(np.abs(np.average(p - truth, axis=0, weights=weights)).sum() / 2),
    }
