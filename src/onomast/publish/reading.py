"""Read the small tables of a finished study, for its checks and its report."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from onomast.core.quoting import identifier, literal
from onomast.core.workspace import workspace
from onomast.publish.databases import explaining


def read_tables(database: Path, names: Iterable[str]) -> dict[str, pd.DataFrame]:
    """The named tables of a study's DuckDB file, which is left as it was."""
    with workspace() as (con, _), explaining(database):
        # A view made by dbt refers to its database by the file's name.
        study = identifier(Path(database).stem)
        con.execute(f"attach {literal(database)} as {study} (read_only); use {study}")
        return {name: con.table(name).order("all").df() for name in names}
