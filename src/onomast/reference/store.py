"""Packs on disk: a folder of plain tables, or the same tables as dbt seeds."""

import csv
import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.reference.manifest import (
    BUILT_IN,
    SEEDS,
    Manifest,
    PackName,
    check_manifest,
    level_names,
    read_manifest,
    table_groups,
)

ALL_OTHER_NAMES = "ALL OTHER NAMES"
RACES = ["white", "black", "asian", "aian", "other"]
TEXT_COLUMNS = {
    "last_names": ["name"],
    "first_names": ["name"],
    "middle_names": ["name"],
    "spelling": ["kind", "gram"],
    "places": ["level", "code", "parent_level", "parent_code"],
    "place_aliases": ["level", "alias", "to_level", "to_code"],
    "hispanic_races": ["level", "code"],
}
# The csv module, which dbt reads seeds with, refuses a field of over 131,072 characters.
SEED_FIELD = 100_000


@dataclass
class Pack:
    """A manifest, and whichever of the tables in TEXT_COLUMNS the pack has."""

    manifest: Manifest
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def number_columns(table: str, manifest: Manifest) -> list[str]:
    """The columns that follow a table's text columns."""
    return {"place_aliases": [], "hispanic_races": RACES}.get(table, table_groups(manifest))


def optional_columns(table: str, manifest: Manifest) -> list[str]:
    """The numbers that may follow those, and may be blank. Only the method `full` reads them."""
    revised = [f"full_{slug}" for slug in table_groups(manifest)]
    return [*revised, "female_percent"] if table.endswith("_names") else []


def load_pack(pack: PackName) -> Pack:
    """Read a built-in pack or a pack folder, and check it."""
    manifest = read_manifest(pack)
    tables = {table: read_table(pack, table, manifest) for table in TEXT_COLUMNS}
    loaded = Pack(manifest, {name: table for name, table in tables.items() if table is not None})
    check_pack(loaded)
    return loaded


def read_table(pack: PackName, table: str, manifest: Manifest) -> pd.DataFrame | None:
    """One table of a pack, unchecked, or None if the pack has none."""
    text, optional = TEXT_COLUMNS[table], optional_columns(table, manifest)
    options: dict[str, Any] = {
        "dtype": dict.fromkeys(text, str),
        "keep_default_na": False,
        "na_values": dict.fromkeys(optional, ("",)),
    }
    if pack in BUILT_IN:
        lines = "\n".join(pd.read_csv(SEEDS / f"onomast_us_{table}.csv")["lines"])
        options |= {"sep": "|", "quoting": csv.QUOTE_NONE}
        options["names"] = text + number_columns(table, manifest) + optional
        return pd.read_csv(io.StringIO(lines.replace(";", "\n")), **options) if lines else None
    path = Path(pack) / f"{table}.csv"
    try:
        return pd.read_csv(path, **options) if path.exists() else None
    except ValueError as error:
        raise OnomastError(f"{path} is not a UTF-8 CSV table. Build the pack again.") from error


def check_pack(pack: Pack) -> None:
    """Refuse tables that would give no answer, or a wrong one."""
    check_manifest(pack.manifest)
    if not any(
        len(pack.tables.get(t, ())) for t in TEXT_COLUMNS if t.endswith(("names", "places"))
    ):
        raise OnomastError("The pack has no counts. Give it a table of names or of places.")
    for table, frame in pack.tables.items():
        numbers = number_columns(table, pack.manifest)
        if missing := [c for c in TEXT_COLUMNS[table] + numbers if c not in frame]:
            raise OnomastError(f"{table}.csv lacks the columns {', '.join(missing)}. Add them.")
        optional = [c for c in optional_columns(table, pack.manifest) if c in frame]
        numbers = numbers + optional
        cells = frame[numbers].fillna(dict.fromkeys(optional, 0))
        values = cells.apply(pd.to_numeric, errors="coerce").to_numpy(float)
        bad = ~np.isfinite(values) | ((values < 0) & (table != "spelling"))
        if bad.any():
            row, column = np.argwhere(bad)[0]
            raise OnomastError(
                f'{table}.csv has a blank, negative or unreadable number in column "'
                f'{numbers[column]}" (first: row {row + 2}). Write a count of zero or more.'
            )
    if (places := pack.tables.get("places")) is not None:
        if unknown := set(places["level"]) - set(level_names(pack.manifest)):
            raise OnomastError(
                f"places.csv uses the levels {', '.join(sorted(unknown))}. List them in pack.json."
            )
        if (twice := places.duplicated(["level", "code"]).to_numpy()).any():
            raise OnomastError(
                f"places.csv lists a place twice (first: row {twice.argmax() + 2}). Keep one row."
            )


def write_seeds(pack: Pack, folder: Path, name: str) -> None:
    """Write the seeds onomast_<name>_<table>.csv, which the var `onomast_pack: <name>` selects.

    Each seed has one column, and each of its fields holds many rows, with ; between rows and |
    between cells. dbt loads that in a second, and cannot mistake the surname NULL for a null.
    """
    manifest = json.dumps(pack.manifest, ensure_ascii=False, indent=1)
    _write_seed(folder / f"onomast_{name}_manifest.csv", [manifest])
    for table, text in TEXT_COLUMNS.items():
        fields: list[str] = []
        if len(pack.tables.get(table, ())):
            frame = in_order(pack, table)
            frame[text] = frame[text].fillna("").replace('[|;\r\n"\\\\]', " ", regex=True)
            lines = frame.to_csv(
                sep="|", header=False, index=False, lineterminator="\n", float_format="%.15g"
            )
            rows = pd.Series(lines.removesuffix("\n").split("\n"))
            chunk = (rows.str.len() + 1).cumsum() // SEED_FIELD
            fields = rows.groupby(chunk).agg(";".join).tolist()
        _write_seed(folder / f"onomast_{name}_{table}.csv", fields)


def in_order(pack: Pack, table: str) -> pd.DataFrame:
    frame, optional = pack.tables[table], optional_columns(table, pack.manifest)
    columns = TEXT_COLUMNS[table] + number_columns(table, pack.manifest)
    return frame.reindex(columns=columns + optional * any(c in frame for c in optional))


def _write_seed(path: Path, fields: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as seed:
        csv.writer(seed, lineterminator="\n").writerows([text] for text in ["lines", *fields])
