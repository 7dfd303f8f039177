"""Users' tables, in and out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from onomast.core.errors import OnomastError
from onomast.tables.header import IsHeader

MAX_COLUMNS = 2_000
MAX_CELL = 1_000_000
BLANKS = " \t\x1a"
FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz"], "text"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    ".xlsx": "xlsx",
    ".dta": "stata",
}
READ_FORMATS = FORMATS | dict.fromkeys([".xls", ".xlsm"], "xlsx")


@dataclass(frozen=True)
class Reading:
    """How to read a file. `is_header` helps to tell the header from a title.

    A side file, such as a benchmark, is beyond the reach of the options that these stand for.
    """

    encoding: str | None = None
    sheet: str | None = None
    quoting: str | None = None
    is_header: IsHeader | None = None
    is_side_file: bool = False


@dataclass
class Origin:
    """Where the rows of a text file or a sheet stand in it."""

    name: str
    title_lines: list[int]
    # Takes the rows with these record_ids out of the view, numbers the rest, and gives their lines.
    remove: Callable[[list[int]], list[int]]
    # By record_id, what is wrong with a row that lacks the header's width, unless it is a note.
    ragged: dict[int, str] = field(default_factory=dict)


@dataclass
class Table:
    """A user's table as a DuckDB view: record_id, from 1, then its columns as c0, c1 and so on.

    Headers stay out of the SQL, as they may be blank, repeated or hold anything. `original` is
    what the view cannot hold but a writer of the same format can keep, such as value labels.
    """

    view: str
    headers: list[str]
    format: str
    original: Any = None
    origin: Origin | None = None
    pandas_note: str = ""  # from which pandas restores a Parquet file's index and types
    variables: dict[str, Any] = field(default_factory=dict)  # for the SQL that scores it
    surveys: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # by query, once scanned

    def column(self, header: str) -> str:
        """The view's column for a header."""
        return f"c{self.headers.index(header)}"


def file_format(path: Path, formats: dict[str, str] = FORMATS) -> str:
    """text, parquet, xlsx or stata, by the end of the file's name."""
    for suffix, name in formats.items():
        if path.name.lower().endswith(suffix):
            return name
    raise OnomastError(f"The format of {path} is unknown. Use one of {', '.join(formats)}.")


def is_empty(row: Sequence[Any]) -> bool:
    return not any(str(cell).strip(BLANKS) for cell in row)


def check_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise OnomastError(
            f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep a key and the columns to score, and join the result back."
        )


def distinct_headers(headers: list[str]) -> list[str]:
    """Headers for formats in which each must be given, and differ in more than case."""
    used: dict[str, str] = {}
    for position, header in enumerate(headers, 1):
        name = header or f"column_{position}"
        while name.lower() in used:
            name += f"_{position}"
        used[name.lower()] = name
    return list(used.values())
