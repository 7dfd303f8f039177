"""Where the dbt project lies, and what it calls its DuckDB file."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
DATABASE = "onomast.duckdb"

# A wheel carries the project inside the package; a checkout has it at the root.
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
