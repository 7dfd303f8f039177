"""The steps of `impute` that follow the SQL: fBISG or a model, recorded labels, raking, the split.

Each step rewrites the table `scores`, which stays in the order of the records.
"""

from collections.abc import Mapping
from typing import Any

from onomast.engine import Engine
from onomast.errors import OnomastError
from onomast.imputing import Options
from onomast.labels import with_labels
from onomast.packs.manifest import output_groups
from onomast.steps.completing import Completer
from onomast.tables import Table

DATASET = "records"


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
    added = engine.added_columns(options.explain)
    rows = engine.scored(table, roles, str(options.method), options.explain, evidence=True)
    rows = with_labels(engine, rows, table, roles, options.label_map)
    con.execute(
        f"create table scores as select '{DATASET}' as dataset, record_id, is_business, place_id, "
        f"race_label, is_hispanic, {', '.join(added)} from ({rows}) order by record_id"
    )
    tables = [con.sql(f"from {name}") for name in ("scores", "ref_hispanic_races", "ref_places")]
    completer = Completer(tables[0], tables[1], tables[2], manifest)
    forms = completer.learn([DATASET])
    _update(engine, completer.complete(forms, options.split_rule))
    if options.split:
        after = added.index("place_match") + 1
        added[after:after] = [f"p_race_{g}" for g in groups if g != manifest["ethnicity"]]
    cells = ", ".join(f"scores.{column}" for column in added)
    return f"select s.*, {cells} from {table.view} as s join scores using (record_id)", added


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
