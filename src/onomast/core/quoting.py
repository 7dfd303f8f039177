"""Users' text in DuckDB's SQL."""

import glob
from pathlib import Path


def literal(text: object) -> str:
    """Any text as a string."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """Any header as a column's name."""
    return '"' + name.replace('"', '""') + '"'


def file_literal(path: Path) -> str:
    """A file to read: DuckDB would take * ? and [ for wildcards, and s3: for a network."""
    return literal(glob.escape(str(path.resolve())))
