"""Writes a user's table again, with columns added."""

import csv
import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from onomast.errors import OnomastError
from onomast.quoting import file_literal, identifier, literal
from onomast.tables import Table, distinct_headers, file_format


def check_output(path: Path, inputs: list[Path]) -> None:
    """Refuse, before any work, a path that cannot or must not be written."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise OnomastError(f"{path} is the input. Write the output to another file.")
    if path.exists() and not path.is_file():
        raise OnomastError(f"{path} is not a file. Give the output a file's name.")
    if not path.resolve().parent.is_dir():
        raise OnomastError(f"There is no folder {path.parent}. Create it first.")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A private draft, which takes the place of `path` only if the block ends well."""
    target = path.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".onomast-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def write_table(
    con: duckdb.DuckDBPyConnection, table: Table, rows: str, added: list[str], path: Path
) -> None:
    """Write the query `rows`, which gives the table's columns and then `added`, in order."""
    distinct = distinct_headers(table.headers + added)
    columns = [f"c{i}" for i in range(len(table.headers))] + added
    renamed = ", ".join(f"{c} as {identifier(h)}" for c, h in zip(columns, distinct, strict=True))
    query = f"select {renamed} from ({rows})"
    kind = file_format(path)
    original = table.original if table.format == kind else None
    if kind == "text":
        options = _text_options(path, table.headers + added)
        con.execute(f"copy ({query}) to {literal(path)} ({options})")
    elif kind == "parquet":
        con.execute(f"copy ({query}) to {literal(path)} (format parquet{_notes(con, original)})")
    elif kind == "xlsx":
        from onomast.tables.sheets import write_sheet

        result = con.execute(query)
        cells: Iterator[Any] = (r for rs in iter(lambda: result.fetchmany(10_000), []) for r in rs)
        if original is not None:
            cells = ([*own, *row[len(own) :]] for own, row in zip(original, cells, strict=True))
        write_sheet(path, table.headers + added, cells)
    else:
        from onomast.tables.stata import write_stata

        frame = con.sql(query).df()
        stored = dict(original or {"frame": frame[distinct[: len(table.headers)]]})
        write_stata(path, stored.pop("frame").join(frame[distinct[-len(added) :]]), **stored)


def _text_options(path: Path, headers: list[str]) -> str:
    """The header goes in as a prefix, since DuckDB would rename blank and repeated ones."""
    name = path.name.lower()
    separator = "\t" if name.removesuffix(".gz").endswith(".tsv") else ","
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(headers)
    header = line.getvalue().removesuffix("\r\n") + "\n"
    return (
        f"format csv, header false, delim {literal(separator)}, prefix {literal(header)}, "
        f"suffix {literal(chr(10))}, compression {'gzip' if name.endswith('.gz') else 'none'}"
    )


def _notes(con: duckdb.DuckDBPyConnection, source: Path | None) -> str:
    """Carries over the note from which pandas restores its index and column types."""
    if source is None:
        return ""
    notes = f"parquet_kv_metadata({file_literal(source)})"
    found = con.execute(f"select decode(value) from {notes} where key = 'pandas'").fetchone()
    return f", kv_metadata {{pandas: {literal(found[0])}}}" if found else ""
