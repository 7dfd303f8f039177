"""Where the dbt project and its cache lie, and what it calls its DuckDB file."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
DATABASE = "onomast.duckdb"

# A wheel carries the project inside the package; a checkout has it at the root.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("ONOMAST_CACHE") or home / "onomast").resolve()
