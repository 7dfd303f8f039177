"""Why a study's DuckDB file cannot be read, in words that never quote a record."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.quoting import literal

# DuckDB has no class of error for these. It words them by system, and by who holds the file.
IN_USE = r"Conflicting lock|Could not set lock|already open in|another process|handle conflict"
FORBIDDEN = r"Permission denied|Access is denied"


@contextmanager
def explaining(database: Path) -> Iterator[None]:
    """Turns an error of DuckDB's in reading the study into its cause and cure."""
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except duckdb.Error as error:
        raise OnomastError(_explanation(database, error)) from None


def refuse_if_in_use(database: Path) -> None:
    """A program that is writing the file would go on to write its log beside the new one."""
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as con:
        try:
            con.execute(f"attach {literal(database)} as study (read_only)")
        except duckdb.Error as error:
            if re.search(IN_USE, str(error)):
                raise OnomastError(_explanation(database, error)) from None


def _explanation(database: Path, error: duckdb.Error) -> str:
    if re.search(IN_USE, str(error)):
        return (
            f"{database} is open for writing in another program or connection. Close it there, "
            "or open it there read-only, and try again."
        )
    if re.search(FORBIDDEN, str(error)):
        return f"You have no permission to read {database}. Ask its owner for it."
    if isinstance(error, duckdb.CatalogException | duckdb.BinderException):
        return (
            f"{database} lacks tables or columns, so it cannot be read as a finished study. "
            "Give the file of `onomast run` or of a whole `dbt build`."
        )
    return (
        f"{database} is damaged or is no DuckDB file, so it cannot be read as a finished study "
        f"({type(error).__name__}). Copy it again, or run the study again."
    )
