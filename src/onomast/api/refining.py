"""The steps of `impute` that follow the SQL: fBISG or a model, recorded labels, raking, the split.

The table `scores` is written once, in the order of the records. Each step's probabilities are laid
beside it, in the view `refined`.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from onomast.core.errors import OnomastError
from onomast.core.settings import Settings
from onomast.engine import Engine
from onomast.records.intake import Records
from onomast.reference.manifest import output_groups
from onomast.stats import Floats
from onomast.steps.fbisg import score_fbisg
from onomast.steps.forms import learn_forms
from onomast.tables.arrays import BATCH

DATASET = "records"
# The SQL method that each Python method starts from.
BASES = {"learned": "full", "fbisg": "surname"}


def refine(engine: Engine, records: Records, settings: Settings) -> tuple[str, list[str]]:
    """A query for record_id, the table's columns and those added, and the names of those added."""
    con, manifest = engine.con, engine.manifest
    names = [f"p_{g}" for g in output_groups(manifest)]
    if settings.split and "ethnicity" not in manifest:
        raise OnomastError(
            f'--split parts race from ethnicity, and the pack "{manifest["name"]}" has one list '
            "of groups. Leave it out."
        )
    if settings.method == "fbisg" and settings.explain:
        raise OnomastError("fBISG has no steps to explain, as it scores all records at once.")
    _store_scores(engine, records, settings)
    refined, places = con.sql("from refined"), con.sql("from ref_places")
    if settings.model:
        _lay_beside(engine, pa.table(list(_predict(engine, settings.model, names).T), names))
    elif settings.method == "fbisg":
        _lay_beside(
            engine, score_fbisg(refined, places, con.sql("from ref_nation"), manifest, "p_")
        )
    if settings.split or records.has_labels:
        placed, census = con.sql(engine.stored("census_races")), con.sql("from ref_hispanic_races")
        con.register("forms", learn_forms(placed, census, manifest, [DATASET]))
        _complete(engine, settings.split_rule)
    if settings.rake_to:
        from onomast.learning.corrections import rake_datasets

        weight = "case when is_business then 0 else weight end as weight"
        rows = refined.select(f"dataset, {weight}, rake_place, {', '.join(names)}").df()
        raked = rake_datasets(settings.rake_to, rows[names].to_numpy(), rows)
        _lay_beside(engine, pa.table(list(raked.T), names))
    if settings.rake_to and settings.split:
        # Recorded races have had their say, so this only brings the races into line.
        _complete(engine, "simple")

    added = engine.added_columns(settings.explain)
    if settings.split:
        after = added.index("place_match") + 1
        races = [g for g in output_groups(manifest) if g != manifest["ethnicity"]]
        added[after:after] = [f"p_race_{race}" for race in races]
    listed = ", ".join(f"refined.{column}" for column in added)
    return f"select s.*, {listed} from {records.table.view} as s positional join refined", added


def _store_scores(engine: Engine, records: Records, settings: Settings) -> None:
    def text(header: str, why: str) -> str:
        if header not in records.columns:
            raise OnomastError(f'{why} the column "{header}", which the input lacks. Add it.')
        return records.text(records.columns[header])

    by = settings.rake_to and settings.rake_to.by
    cells = {"weight": records.weight, "rake_place": text(by, "The totals are by") if by else "''"}
    for i, feature in enumerate(settings.features, 1):
        cells[f"feature_{i}"] = text(feature, "The model needs")
    method, has_steps = str(settings.method), settings.explain or bool(settings.model)
    base = BASES.get(method, method)
    rows = engine.scored(records.table, records.roles, base, has_steps, evidence=True)
    if method == "fbisg":  # it starts from the surname alone, but does use the place
        level = "coalesce(split_part(place_id, ':', 1), 'none')"
        rows = f"select * replace ({level} as place_match) from ({rows})"
    columns = [*engine.added_columns(has_steps), *(f"{v} as {k}" for k, v in cells.items())]
    engine.con.execute(
        f"create table scores as select '{DATASET}' as dataset, record_id, is_business, place_id, "
        f"race_label, is_hispanic, {', '.join(columns)} from ({records.with_labels(rows)}) "
        "order by record_id; create view refined as from scores"
    )


def _predict(engine: Engine, model: Any, names: list[str]) -> Floats:
    if model.features:
        model.check(engine.con.sql("select columns('^feature_') from scores").df())
    batches = engine.con.sql("from scores").to_arrow_reader(BATCH)
    parts = (model.learner.predict(batch.to_pandas()) for batch in batches)
    return np.concatenate([np.empty((0, len(names))), *parts])


def _complete(engine: Engine, rule: str) -> None:
    """Keep what was recorded, and give the rest their probabilities given that."""
    engine.con.execute("set variable split_rule = ?", [rule])
    engine.con.execute(
        f"create table next as select columns('^p_') from ({engine.stored('completed')})"
    )
    _take_next(engine)


def _lay_beside(engine: Engine, rows: Any) -> None:
    """In `refined`, put the probabilities of an Arrow table or stream for those of `scores`."""
    new = [name for name in rows.schema.names if name.startswith("p_")]
    # A stream is still being read on the engine's own cursor, and reads the last step's table.
    with engine.con.cursor() as writer:
        writer.register("rows", rows).execute(
            f"create table next as select {', '.join(new)} from rows"
        )
    _take_next(engine)


def _take_next(engine: Engine) -> None:
    new = engine.con.sql("from next").columns
    kept = [c for c in engine.con.sql("from scores").columns if c not in new]
    engine.con.execute(
        "drop table if exists step; alter table next rename to step; create or replace view "
        f"refined as select {', '.join(kept)}, step.* from scores positional join step"
    )
