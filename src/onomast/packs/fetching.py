"""`pack fetch`: load an official file into a pack, from its publisher or from the user's copy."""

import hashlib
import tempfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd
from python_calamine import CalamineError

from onomast.core.errors import OnomastError
from onomast.packs import census, name_lists, stats_nz
from onomast.packs.download import Address, download
from onomast.packs.editing import Credit, open_pack, replace_tables, update_places
from onomast.reference.manifest import PackName, read_manifest, table_groups
from onomast.reference.store import Pack

UNREADABLE = (EOFError, ValueError, TypeError, LookupError, BadZipFile, zlib.error, CalamineError)
CENSUS = {"publisher": "US Census Bureau", "licence": "public domain"}
B03002 = CENSUS | {"title": "American Community Survey, 5-year table B03002"}


@dataclass(frozen=True)
class Source:
    """A published table: the pack that it suits, its credit, and how a file of it is loaded."""

    pack: str
    credit: Credit
    load: Callable[[Pack, Path, Credit], Pack]
    suffix: str
    year: int | None = None


def _b03002(pack: Pack, path: Path, credit: Credit) -> Pack:
    rows = census.hispanic_races(census.read_b03002(path))
    return update_places(pack, {"hispanic_races": _some(rows)}, credit)


def _acs(pack: Pack, path: Path, credit: Credit) -> Pack:
    lines = _some(census.read_b03002(path))
    tables = {
        "places": census.acs_places(pack, lines),
        "hispanic_races": census.hispanic_races(lines),
    }
    return update_places(pack, tables, credit)


def _blocks(pack: Pack, path: Path, credit: Credit) -> Pack:
    return update_places(pack, {"places": _some(census.read_blocks(pack, path))}, credit)


def _surnames(pack: Pack, path: Path, credit: Credit) -> Pack:
    return replace_tables(pack, {"last_names": name_lists.read_surnames_2010(path)}, credit)


def _middle_names(pack: Pack, path: Path, credit: Credit) -> Pack:
    return replace_tables(pack, {"middle_names": name_lists.read_middle_names(pack, path)}, credit)


def _some(rows: pd.DataFrame) -> pd.DataFrame:
    if rows.empty:
        raise ValueError("it has no rows at the levels that are needed")
    return rows


SOURCES = {
    "b03002": Source("us", B03002, _b03002, ".dat", year=2024),
    "acs": Source("us", B03002, _acs, ".dat", year=2024),
    "blocks": Source(
        "us", CENSUS | {"title": "2020 Census redistricting table P4 (adults)"}, _blocks, ".zip"
    ),
    "surnames-2010": Source(
        "us",
        CENSUS | {"title": "Frequently Occurring Surnames from the 2010 Census"},
        _surnames,
        ".zip",
    ),
    "middle-names": Source(
        "us",
        {
            "publisher": "Rosenman, Olivella and Imai (2023)",
            "title": "Race and ethnicity data for first, middle, and last names",
            "licence": "CC0",
        },
        _middle_names,
        ".csv",
    ),
    "stats-nz": Source(
        "nz",
        {
            "publisher": "Stats NZ",
            "title": "Census ethnicity by SA2, table CEN23_ECI_016",
            "licence": "CC BY 4.0",
        },
        stats_nz.with_sa2_counts,
        ".json",
        year=2023,
    ),
}


def fetch_pack(
    source: str,
    pack: PackName | None = None,
    *,
    files: Sequence[Path] = (),
    year: int | None = None,
    states: Sequence[str] = (),
    use_api: bool = False,
    mirror: str | None = None,
) -> Pack:
    """`pack` with one of SOURCES loaded into it. Nothing is downloaded if `files` are given."""
    spec = SOURCES[source]
    if (
        (year and not spec.year)
        or (states and source != "blocks")
        or (use_api and spec.credit != B03002)
    ):
        raise OnomastError(
            "--year is for acs, b03002 and stats-nz; --api for acs and b03002; --state for blocks. "
            f"Leave out what does not apply to {source}."
        )
    result = open_pack(pack or spec.pack)
    _check_suits(result, source)
    with tempfile.TemporaryDirectory() as scratch:
        origins = {Path(path): {"file": Path(path).name} for path in files}
        if not files:
            year = year or spec.year
            for number, address in enumerate(_addresses(source, result, year, states, use_api)):
                path = download(address, Path(scratch, f"download_{number}{spec.suffix}"), mirror)
                origins[path] = {"url": address.host + address.path}
        credit = spec.credit | ({"title": f"{spec.credit['title']}, {year}"} if year else {})
        for path, origin in origins.items():
            result = _load(spec, result, path, credit | origin)
    return result


def _check_suits(pack: Pack, source: str) -> None:
    usual = SOURCES[source].pack
    groups = table_groups(open_pack(usual).manifest if usual == "nz" else read_manifest(usual))
    needs_places = source in ("acs", "blocks", "middle-names")
    has_places = {"places", "place_aliases"} <= set(pack.tables)
    if set(groups) != set(table_groups(pack.manifest)) or (needs_places and not has_places):
        raise OnomastError(
            f"{source} needs a pack with the groups and places of {usual}. "
            f"Pass --pack {usual}, or a pack that was fetched from it."
        )


def _addresses(
    source: str, pack: Pack, year: int | None, states: Sequence[str], use_api: bool
) -> list[Address]:
    if year:
        return (
            [stats_nz.address(year)]
            if source == "stats-nz"
            else census.acs_addresses(year, use_api)
        )
    if source == "surnames-2010":
        return [name_lists.SURNAMES_2010]
    if source == "middle-names":
        raise OnomastError(
            "The middle names are published as R data, with the package wru. Save that table as "
            "CSV (middle_name, c_whi_middle and so on), and pass it with --file."
        )
    if not states:
        raise OnomastError("Blocks come by state. Name each one, as in --state RI --state MA.")
    return [census.block_address(pack, state) for state in states]


def _load(spec: Source, pack: Pack, path: Path, credit: Credit) -> Pack:
    label = credit.get("file") or credit["url"]
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    try:
        return spec.load(pack, path, credit | {"sha256": digest})
    except OnomastError:
        raise
    except UNREADABLE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise OnomastError(
            f'{label} cannot be read as "{credit["title"]}": {cause}. '
            "It may be cut off, or another table. Download it again, and leave it unedited."
        ) from error
