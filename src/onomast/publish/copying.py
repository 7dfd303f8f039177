"""From the database that dbt built, which may hold names, to the files of a study."""

import re
from pathlib import Path

from onomast.core.project import DATABASE
from onomast.core.quoting import identifier, literal
from onomast.core.workspace import workspace

# Inputs, seeds and the models that are steps on the way.
PRIVATE = re.compile("(onomast|stg|int|ref(?!_groups$))_")
# These stay views, so that `onomast check` audits what the file holds on that day.
VIEWS = ("audit_probabilities",)


def copy_results(built: Path, staged: Path) -> None:
    """Copy the results to a new file: a dropped table would leave its names in the old one."""
    database = staged / DATABASE
    with workspace() as (con, _):
        con.execute(
            f"attach {literal(built)} as onomast (read_only); attach {literal(database)} as study; "
            "set preserve_insertion_order = false; "
            # These take most of the time, and gain a tenth on probabilities.
            "set disabled_compression_methods = 'alp,alprd'"
        )
        database.chmod(0o600)
        names = con.execute("select name from (show all tables) where database = 'onomast'")
        for (name,) in names.fetchall():
            if not PRIVATE.match(name) and name not in VIEWS:
                con.execute(
                    f"create table study.{identifier(name)} as from onomast.{identifier(name)}"
                )
        views = "select sql from duckdb_views() where database_name = 'onomast' and view_name in ?"
        for (sql,) in con.execute(views, [list(VIEWS)]).fetchall():
            con.execute(f"use study; {sql}; use memory")
        con.execute("detach study")
