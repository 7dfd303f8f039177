"""Writes a user's table again, with columns added."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.quoting import file_literal, identifier, literal
from onomast.tables import Table, distinct_headers, file_format

# Probabilities seldom repeat, so the search for a dictionary is cut short.
PARQUET_OPTIONS = "format parquet, write_bloom_filter false, dictionary_size_limit 4096"
# Up to here, a sort costs less than loading Arrow.
MOST_SORTED = 200_000
PLAIN_TYPES = {"VARCHAR", "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE", "DATE"}
# These are the same after a trip through Arrow, as an interval is not.
ARROW_TYPES = PLAIN_TYPES | {"FLOAT", "DECIMAL", "TIMESTAMP", "TIMESTAMP_NS"}


def check_output(path: Path, inputs: list[Path]) -> None:
    """Refuse, before any work, a path that cannot or must not be written."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise OnomastError(f"{path} is the input. Write the output to another file.")
    if path.exists() and not path.is_file():
        raise OnomastError(f"{path} is not a file. Give the output a file's name.")
    if not path.resolve().parent.is_dir():
        raise OnomastError(f"There is no folder {path.parent}. Create it first.")


def write_in_order(
    con: duckdb.DuckDBPyConnection,
    table: Table,
    n_records: int,
    rows: str,
    added: list[str],
    path: Path,
    is_final: bool = True,
) -> str:
    """Write the query `rows` as Parquet in the table's order, and return SQL that reads it.

    The query gives record_id, the table's columns and `added`.
    """
    columns = [f"c{i}" for i in range(len(table.headers))] + added
    headers = distinct_headers(table.headers + added)
    notes = {"pandas": table.pandas_note} if is_final and table.pandas_note else {}
    if n_records <= MOST_SORTED or not _types(con, table) <= ARROW_TYPES:
        renamed = ", ".join(
            f"{c} as {identifier(h)}" for c, h in zip(columns, headers, strict=True)
        )
        options = "".join(f", kv_metadata {{{key}: {literal(notes[key])}}}" for key in notes)
        con.execute(
            f"copy (select {renamed} from ({rows}) as scored order by scored.record_id) "
            f"to {literal(path)} ({PARQUET_OPTIONS}{options})"
        )
    else:
        from onomast.tables.ordering import in_order
        from onomast.tables.parquet import write_parts

        query = f"select record_id, {', '.join(columns)} from ({rows})"
        in_order(con, query, partial(write_parts, path, headers, notes, is_final))
    written = f"read_parquet({file_literal(path)}, hive_partitioning = false)"
    return f"{written} as written({', '.join(columns)})"


def needs_converting(con: duckdb.DuckDBPyConnection, table: Table, path: Path) -> bool:
    """Whether `write_in_order` alone would give the wrong format, or change a column's type."""
    if file_format(path) != "parquet":
        return True
    return table.format == "parquet" and (
        not _types(con, table) <= PLAIN_TYPES or "categorical" in table.pandas_note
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


def _types(con: duckdb.DuckDBPyConnection, table: Table) -> set[str]:
    return {re.sub(r"\([\d, ]+\)$", "", str(kind)) for kind in con.sql(f"from {table.view}").types}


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
