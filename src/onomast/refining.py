"""The steps of `impute` that follow the SQL: fBISG or a model, recorded labels, raking, the split.

Each step rewrites the table `scores`, which stays in the order of the records.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from onomast.engine import Engine
from onomast.errors import OnomastError
from onomast.imputing import Options
from onomast.labels import with_labels
from onomast.packs.manifest import output_groups
from onomast.roles import LABEL_ROLES, find_column
from onomast.stats import Floats
from onomast.steps.columns import BATCH
from onomast.steps.completing import Completer
from onomast.steps.fbisg import score_fbisg
from onomast.study.inputs import check_numbers
from onomast.tables import Table

# These take half a second to load, so they wait until they are asked for.
if TYPE_CHECKING:
    from onomast.learning.model import Model
    from onomast.raking import Totals

DATASET = "records"
# The SQL method that each Python method starts from.
BASES = {"learned": "full", "fbisg": "surname"}


def refine(
    engine: Engine, table: Table, roles: Mapping[str, str], options: Options
) -> tuple[str, list[str]]:
    """A query for record_id, the table's columns and those added, and the names of those added."""
    con, manifest = engine.con, engine.manifest
    groups = output_groups(manifest)
    if options.split and "ethnicity" not in manifest:
        raise OnomastError(
            f'--split parts race from ethnicity, and the pack "{manifest["name"]}" has one list '
            "of groups. Leave it out."
        )
    if options.method == "fbisg" and options.explain:
        raise OnomastError("fBISG has no steps to explain, as it scores all records at once.")
    model, totals = None, None
    if options.model:
        from onomast.learning.model import load_model

        model = load_model(options.model, manifest)
    if options.rake_to is not None:
        from onomast.raking import read_totals

        totals = read_totals(options.rake_to, manifest)
    cells = {"weight": "1::double"}
    if "weight" in roles:
        check_numbers(engine, table, roles["weight"], allow_blanks=False)
        cells["weight"] = f"{table.column(roles['weight'])}::double"
    for i, feature in enumerate(model.features if model else [], 1):
        cells[f"feature_{i}"] = _text(table, feature, "The model needs")
    if totals and totals.by:
        cells["rake_place"] = _text(table, totals.by, "The totals are by")

    method, has_steps = str(options.method), options.explain or bool(model)
    rows = engine.scored(table, roles, BASES.get(method, method), has_steps, evidence=True)
    if method == "fbisg":  # it starts from the surname alone, but does use the place
        level = "coalesce(split_part(place_id, ':', 1), 'none')"
        rows = f"select * replace ({level} as place_match) from ({rows})"
    columns = [*engine.added_columns(has_steps), *(f"{v} as {k}" for k, v in cells.items())]
    con.execute(
        f"create table scores as select '{DATASET}' as dataset, record_id, is_business, place_id, "
        f"race_label, is_hispanic, {', '.join(columns)} "
        f"from ({with_labels(engine, rows, table, roles, options.label_map)}) order by record_id"
    )
    scores, places = con.sql("from scores"), con.sql("from ref_places")
    if model:
        _predict(engine, model)
    elif method == "fbisg":
        _update(engine, score_fbisg(scores, places, con.sql("from ref_nation"), manifest, "p_"))
    if options.split or any(role in roles for role in LABEL_ROLES):
        completer = Completer(scores, con.sql("from ref_hispanic_races"), places, manifest)
        forms = completer.learn([DATASET])
        _update(engine, completer.complete(forms, options.split_rule))
    if totals:
        _rake(engine, totals)
    if totals and options.split:
        # Recorded races have had their say, so this only brings the races into line.
        _update(engine, completer.complete(forms, "simple"))

    added = engine.added_columns(options.explain)
    if options.split:
        after = added.index("place_match") + 1
        added[after:after] = [f"p_race_{g}" for g in groups if g != manifest["ethnicity"]]
    listed = ", ".join(f"scores.{column}" for column in added)
    return f"select s.*, {listed} from {table.view} as s join scores using (record_id)", added


def _text(table: Table, header: str, why: str) -> str:
    if (column := find_column(table.headers, header)) is None:
        raise OnomastError(f'{why} the column "{header}", which the input lacks. Add it.')
    return f"nullif(trim({table.column(column)}::varchar), '')"


def _predict(engine: Engine, model: "Model") -> None:
    if model.features:
        model.check(engine.con.sql("select columns('^feature_') from scores").df())
    records = engine.con.sql("from scores").to_arrow_reader(BATCH)
    parts = [model.learner.predict(batch.to_pandas()) for batch in records]
    if parts:
        _set_probabilities(engine, np.concatenate(parts))


def _rake(engine: Engine, totals: "Totals") -> None:
    p = [f"p_{g}" for g in output_groups(engine.manifest)]
    columns = [*p, "case when is_business then 0 else weight end as weight"]
    columns += ["rake_place"] * bool(totals.by)
    records = engine.con.sql(f"select {', '.join(columns)} from scores").df()
    raked = totals.rake(records[p].to_numpy(), records.get("rake_place"), records["weight"])
    _set_probabilities(engine, raked)


def _set_probabilities(engine: Engine, p: Floats) -> None:
    _update(engine, pa.table(list(p.T), [f"p_{g}" for g in output_groups(engine.manifest)]))


def _update(engine: Engine, rows: Any) -> None:
    """Set the columns of `scores` that an Arrow table or stream has."""
    # A stream is still being read on the engine's own cursor.
    with engine.con.cursor() as writer:
        writer.register("rows", rows).execute("create table changes as from rows")
    kept = [c for c in engine.con.sql("from scores").columns if c not in rows.schema.names]
    engine.con.execute(
        f"create or replace table scores as select {', '.join(kept)}, changes.* "
        "from scores positional join changes; drop table changes"
    )
