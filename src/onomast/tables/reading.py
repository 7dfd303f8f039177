"""Opens any table that a user may bring."""

from os import PathLike
from pathlib import Path
from typing import Any

import duckdb

from onomast.core.errors import OnomastError
from onomast.core.quoting import file_literal, identifier
from onomast.tables import (
    READ_FORMATS,
    Origin,
    Reading,
    Table,
    check_width,
    distinct_headers,
    file_format,
)
from onomast.tables.asides import leave_out_asides
from onomast.tables.header import IsHeader
from onomast.tables.text import open_text


def open_table(
    con: duckdb.DuckDBPyConnection, source: Any, name: str, workdir: Path, reading: Reading
) -> Table:
    """A path or a frame as the view `name`, with every row below its header that is not empty."""
    if not isinstance(source, str | PathLike):
        return open_frame(con, source, name)
    path = Path(source)
    if not path.is_file():
        raise OnomastError(f"There is no file {path}. Check the path.")
    match file_format(path, READ_FORMATS):
        case "text":
            return open_text(con, path, name, workdir, reading)
        case "parquet":
            return _open_parquet(con, path, name)
        case "xlsx":
            return _open_sheet(con, path, name, reading)
        case _:
            from onomast.tables.stata import read_stata

            shown, stored = read_stata(path)
            return Table(name, open_frame(con, shown, name).headers, "stata", stored)


def open_frame(
    con: duckdb.DuckDBPyConnection, source: Any, name: str, only: list[str] | None = None
) -> Table:
    """A frame, or `only` some of its columns, as the view `name`."""
    from onomast.tables.frames import as_frame, frame_headers, numbered

    frame = as_frame(source)
    headers = frame_headers(frame)
    positions = [i for i, header in enumerate(headers) if only is None or header in only]
    check_width(len(positions))
    con.register(name, numbered(frame, positions))
    return Table(name, [headers[i] for i in positions], "frame")


def _open_sheet(con: duckdb.DuckDBPyConnection, path: Path, name: str, reading: Reading) -> Table:
    import pyarrow as pa

    from onomast.tables.sheets import read_sheet, typed_column

    titles, headers, rows = read_sheet(path, reading)

    def remove(ids: list[int]) -> list[int]:
        every = list(rows)
        lines = [every[record_id - 1] for record_id in ids]
        for line in lines:
            del rows[line]
        # Without its total, a column may be all numbers.
        columns = [typed_column([row[i] for row in rows.values()]) for i in range(len(headers))]
        open_frame(con, pa.table(columns, names=headers), name)
        return lines

    remove([])
    return Table(name, headers, "xlsx", rows.values(), Origin(path.name, titles, remove))


def _open_parquet(con: duckdb.DuckDBPyConnection, path: Path, name: str) -> Table:
    rows = f"read_parquet({file_literal(path)}, hive_partitioning = false)"
    try:
        headers = con.sql(f"from {rows}").columns
    except duckdb.Error:
        raise OnomastError(f"{path} is damaged or is not Parquet. Copy it again.") from None
    check_width(len(headers))
    cells = ", ".join(f"c{i}" for i in range(len(headers)))
    con.execute(
        f"create temp view {name} as "
        f"select file_row_number + 1 as record_id, * from {rows} as file_rows({cells})"
    )
    notes = f"parquet_kv_metadata({file_literal(path)})"
    note = con.execute(f"select decode(value) from {notes} where key = 'pandas'").fetchall()
    return Table(name, headers, "parquet", path, pandas_note=note[0][0] if note else "")


def read_frame(
    source: Any,
    encoding: str | None = None,
    sheet: str | None = None,
    is_header: IsHeader | None = None,
    is_side_file: bool = False,
    quoting: str | None = None,
) -> Any:
    """A small table as a pandas frame. The cells of a text file are text, or null if empty.

    Rows of totals stay, since in a table of counts they may be data.
    """
    from onomast.core.workspace import workspace

    with workspace() as (con, workdir):
        reading = Reading(encoding, sheet, quoting, is_header, is_side_file)
        table = open_table(con, source, "source", workdir, reading)
        leave_out_asides(con, table)
        headers = distinct_headers(table.headers)
        columns = ", ".join(f"c{i} as {identifier(name)}" for i, name in enumerate(headers))
        return con.sql(f"select {columns} from source order by record_id").df()
