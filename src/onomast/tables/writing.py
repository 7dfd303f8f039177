"""Writes a user's table again, with columns added."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from onomast.errors import OnomastError
from onomast.quoting import file_literal, identifier, literal
from onomast.scratch import private_folder
from onomast.tables import Table, distinct_headers, file_format

# Probabilities seldom repeat, so the search for a dictionary is cut short.
PARQUET_OPTIONS = (
    "format parquet, preserve_order true, write_bloom_filter false, dictionary_size_limit"
)
STAGE_OPTIONS = f"{PARQUET_OPTIONS} 64, compression uncompressed"
PLAIN_TYPES = {"VARCHAR", "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE", "DATE"}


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
    with private_folder(target.parent, ".onomast-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def write_in_order(
    con: duckdb.DuckDBPyConnection,
    table: Table,
    rows: str,
    added: list[str],
    path: Path,
    telling: list[str],
    is_final: bool = True,
) -> str:
    """Write the query `rows` as Parquet in the table's order, and return SQL that reads it.

    The query gives record_id, the table's columns and `added`. DuckDB keeps the order through a
    join unless that spills to disk, but does not promise to. A sort would double the time of a
    large file, so the order is checked by the `telling` columns, and the rows are sorted only if
    it was lost.
    """
    own = [f"c{i}" for i in range(len(table.headers))]
    names = map(identifier, distinct_headers(table.headers + added))
    renamed = ", ".join(
        f"{column} as {name}" for column, name in zip(own + added, names, strict=True)
    )
    options = f"{PARQUET_OPTIONS} 4096{_notes(con, table)}" if is_final else STAGE_OPTIONS
    written = (
        f"read_parquet({file_literal(path)}, hive_partitioning = false) "
        f"as written({', '.join(own + added)})"
    )
    cells = ", ".join(f"{c}::varchar" for c in sorted(set(map(table.column, telling))))
    # A hash of two values ends in an exclusive or, so without a second it would miss a swap.
    digest = f"select bit_xor(hash(hash(record_id, {cells})))"
    is_in_order = (
        f"select ({digest} from {table.view}) is not distinct from "
        f"({digest} from (select file_row_number + 1 as record_id, * from {written}))"
    )
    query, target = f"select {renamed} from ({rows})", f"{literal(path)} ({options})"
    con.execute(f"copy ({query}) to {target}")
    if not con.execute(is_in_order).fetchall()[0][0]:
        con.execute(f"copy ({query} as scored order by scored.record_id) to {target}")
    return written


def needs_converting(con: duckdb.DuckDBPyConnection, table: Table, path: Path) -> bool:
    """Whether `write_in_order` alone would give the wrong format, or change a column's type."""
    if file_format(path) != "parquet":
        return True
    types = {str(kind) for kind in con.sql(f"from {table.view}").types}
    return table.format == "parquet" and (
        not types <= PLAIN_TYPES or "categorical" in _notes(con, table)
    )


def convert(
    con: duckdb.DuckDBPyConnection, table: Table, rows: str, added: list[str], path: Path
) -> None:
    """Write `rows`, the table's columns and then `added`, in the format of `path`."""
    kind, headers = file_format(path), table.headers + added
    original = table.original if table.format == kind else None
    if kind == "text":
        options = _text_options(path, headers, not con.sql(f"from {rows} limit 1").fetchall())
        # Fixed decimals are written twice as fast as doubles, and never as 4e-05.
        fixed = ", ".join(f"{c}::decimal(16, 15) as {c}" for c in added if c.startswith("p_"))
        con.execute(f"copy (select * replace ({fixed}) from {rows}) to {literal(path)} ({options})")
    elif kind == "parquet":
        from onomast.tables.parquet import write_beside

        write_beside(table.original, con.sql(f"select {', '.join(added)} from {rows}"), path)
    elif kind == "xlsx":
        from onomast.tables.sheets import write_sheet

        batches = con.sql(f"from {rows}").to_arrow_reader(10_000)
        cells: Iterator[Any] = (
            row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True)
        )
        if original is not None:
            cells = ([*own, *row[len(own) :]] for own, row in zip(original, cells, strict=True))
        write_sheet(path, headers, cells)
    else:
        from onomast.tables.stata import write_stata

        frame = con.sql(f"from {rows}").df().set_axis(distinct_headers(headers), axis=1)
        stored = dict(original or {"frame": frame.iloc[:, : -len(added)]})
        write_stata(path, stored.pop("frame").join(frame.iloc[:, -len(added) :]), **stored)


def _text_options(path: Path, headers: list[str], is_empty: bool) -> str:
    """The header goes in as a prefix, since DuckDB would rename blank and repeated ones."""
    name = path.name.lower()
    separator = "\t" if name.removesuffix(".gz").endswith(".tsv") else ","
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(headers)
    header = line.getvalue().removesuffix("\r\n") + ("" if is_empty else "\n")
    return (
        f"format csv, header false, delim {literal(separator)}, prefix {literal(header)}, "
        f"suffix {literal(chr(10))}, compression {'gzip' if name.endswith('.gz') else 'none'}"
    )


def _notes(con: duckdb.DuckDBPyConnection, table: Table) -> str:
    """Carries over the note from which pandas restores its index and column types."""
    if table.format != "parquet":
        return ""
    notes = f"parquet_kv_metadata({file_literal(table.original)})"
    found = con.execute(f"select decode(value) from {notes} where key = 'pandas'").fetchone()
    return f", kv_metadata {{pandas: {literal(found[0])}}}" if found else ""
