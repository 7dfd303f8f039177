"""A private place to work: a DuckDB connection, and a folder that it may spill to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.files import private_folder

MEMORY_MB = 1400
MEMORY_MB_PER_THREAD = 350
# Our joins are written in the best order. profiles.yml says the same to dbt.
JOIN_OPTIMIZERS = "join_order,build_side_probe_side"


@contextmanager
def workspace() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    """Only the user can read the folder, and it is removed afterwards."""
    with private_folder() as folder:
        memory = max(MEMORY_MB, MEMORY_MB_PER_THREAD * (os.cpu_count() or 1))
        config = {
            "autoinstall_known_extensions": False,
            "disabled_optimizers": JOIN_OPTIMIZERS,
            "temp_directory": str(folder),
            "memory_limit": os.environ.get("ONOMAST_MEMORY", f"{memory}MB"),
        }
        try:
            with duckdb.connect(config=config) as con, readable("The input"):  # type: ignore[arg-type]
                con.execute("set enable_progress_bar_print = false")
                yield con, folder
        except duckdb.IOException as error:
            raise OSError(str(error)) from None
        except duckdb.OutOfMemoryException:
            raise OnomastError(
                "Memory or temporary disk space ran out. Allow more memory with "
                "ONOMAST_MEMORY=8GB, or point TMPDIR at a larger disk."
            ) from None


@contextmanager
def readable(name: str) -> Iterator[None]:
    """Tells of an input that DuckDB cannot read, whose own message may quote a person's name."""
    try:
        yield
    except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
        raise OnomastError(
            f"{name} is damaged, or holds a value that cannot be read ({type(error).__name__}). "
            "Export it again."
        ) from None
