"""Read the small tables of a finished study, for its checks and its report."""

from collections.abc import Iterable
from pathlib import Path

import duckdb
import pandas as pd

from onomast.errors import OnomastError


def read_tables(database: Path, names: Iterable[str]) -> dict[str, pd.DataFrame]:
    """The named tables of a study's DuckDB file, which is left as it was."""
    try:
        with duckdb.connect(database, read_only=True) as con:
            return {name: con.table(name).order("all").df() for name in names}
    except duckdb.Error as error:
        # Only the kind of error is told, as DuckDB's own words may quote a record.
        raise OnomastError(
            f"{database} cannot be read as a finished study ({type(error).__name__}). Give a file "
            "made by `onomast run` or a whole `dbt build`, and close any program that has it open."
        ) from None
