"""US Census Bureau tables of places: ACS table B03002, and blocks from the redistricting files."""

import csv
import json
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.packs.counts import refuse_fractions
from onomast.packs.download import Address
from onomast.packs.editing import PLACE_KEY
from onomast.reference.store import Pack

FILES = "https://www2.census.gov"
API = "https://api.census.gov"
SUMMARY_LEVELS = {
    "010": "nation",
    "040": "state",
    "050": "county",
    "860": "zip",
    "140": "tract",
    "150": "block_group",
    "750": "block",
}
API_AREAS = {
    "nation": "us",
    "state": "state",
    "county": "county",
    "zip": "zip code tabulation area",
}
# A code begins with its parent's code, of this many digits.
PARENTS = {
    "block": ("block_group", 12),
    "block_group": ("tract", 11),
    "tract": ("county", 5),
    "county": ("state", 2),
}

# Lines of each table. Lines 10 and 11 of B03002 split line 9, and 20 and 21 split 19.
# As in the places that ship, `other` is two or more races, not counting "some other race".
Lines = dict[str, list[int]]
ACS_GROUPS = {
    "white": [3],
    "black": [4],
    "hispanic": [12],
    "asian": [6, 7],
    "aian": [5],
    "other": [11],
}
ACS_SOME_OTHER, ACS_SOME_OTHER_AND_ONE = 8, 10
ACS_HISPANICS = {"white": [13], "black": [14], "asian": [16, 17], "aian": [15], "other": [18, 19]}
ACS_LINES = list(range(3, 20))
# Each race alone, and then with some other race. Line 48 is Asian, Pacific and some other.
P4_GROUPS = {
    "white": [5, 17],
    "black": [6, 21],
    "hispanic": [2],
    "asian": [8, 9, 26, 27, 48],
    "aian": [7, 24],
    "other": [11],
}
P4_SOME_OTHER = 10
P4_SOME_OTHER_AND_ONE = [17, 21, 24, 26, 27, 48]
P4_FIRST_FIELD = 76
RACES = ["white", "black", "asian", "aian"]
# Floats hold such parts of a person exactly, so a place keeps its total to the last digit.
PARTS = 256


def acs_addresses(year: int, use_api: bool) -> list[Address]:
    """The summary file, which needs no key, or one API call for each level down to ZIP."""
    if not use_api:
        folder = f"/programs-surveys/acs/summary_file/{year}/table-based-SF/data/5YRData"
        return [Address(FILES, f"{folder}/acsdt5y{year}-b03002.dat")]
    variables = ",".join(f"B03002_{line:03}E" for line in ACS_LINES)
    return [
        Address(
            API, f"/data/{year}/acs/acs5", {"get": variables, "for": f"{area}:*"}, "CENSUS_API_KEY"
        )
        for area in API_AREAS.values()
    ]


def block_address(pack: Pack, state: str) -> Address:
    """The redistricting file of a state, given by its name, letters or code."""
    aliases = pack.tables["place_aliases"].query("level == 'state'")
    for code, spellings in aliases.groupby("to_code")["alias"]:
        letters, name = min(spellings, key=len), max(spellings, key=len)
        if state.strip().casefold() in (code, letters.casefold(), name.casefold()):
            folder = "/programs-surveys/decennial/2020/data/01-Redistricting_File--PL_94-171"
            return Address(FILES, f"{folder}/{name.replace(' ', '_')}/{letters.lower()}2020.pl.zip")
    raise OnomastError(f'"{state}" is not a state. Give its two letters, as in --state RI.')


def read_b03002(path: Path) -> pd.DataFrame:
    """The table's lines by level and code, from a summary file or a saved reply of the API."""
    text = path.read_text(encoding="utf-8-sig")
    table = _api_reply(text) if text.lstrip().startswith("[") else _summary_file(path, text)
    lines = {
        column: int(line[1] or line[2])
        for column in table.columns
        if (line := re.fullmatch(r"B03002_(?:E(\d{3})|(\d{3})E)", column))
    }
    if not set(ACS_LINES) <= set(lines.values()):
        raise ValueError("it lacks the estimates of table B03002")
    table = table.dropna(subset="level").set_index(PLACE_KEY).rename(columns=lines)[ACS_LINES]
    counts = table.replace({"": None, "null": None}).astype(float)
    refuse_fractions(counts)
    # A null or negative estimate is the Bureau's code for one that it does not give.
    return counts[(counts >= 0).all(axis=1)]


def hispanic_races(lines: pd.DataFrame) -> pd.DataFrame:
    """The races of Hispanic people. A block group has too few of them in the sample to tell."""
    table = _add_lines(lines, ACS_HISPANICS).reset_index()
    return table[table["level"] != "block_group"]


def acs_places(pack: Pack, lines: pd.DataFrame) -> pd.DataFrame:
    """Residents of all ages. A ZIP needs a county, so only those that the pack has are taken."""
    # B03002 does not say which race is paired with some other race.
    counts = _spread(_add_lines(lines, ACS_GROUPS), lines[ACS_SOME_OTHER_AND_ONE], RACES)
    counts = _spread(counts, lines[ACS_SOME_OTHER], [*RACES, "other"])
    table = with_parents(counts.reset_index()).set_index(PLACE_KEY)
    zips = pack.tables["places"].query("level == 'zip'").set_index(PLACE_KEY)
    table.update(zips[["parent_level", "parent_code"]])
    return table.reset_index().query("parent_level != '' or level == 'state'")


def read_blocks(pack: Pack, path: Path) -> pd.DataFrame:
    """Adults in each block, and in any block group or tract that the pack lacks."""
    with zipfile.ZipFile(path) as archive:
        areas = _segment(archive, "geo", {2: "level", 7: "record", 9: "code"})
        numbers = [1, P4_SOME_OTHER, *(n for group in P4_GROUPS.values() for n in group)]
        fields: dict[int, str | int] = {P4_FIRST_FIELD + n - 1: n for n in numbers}
        adults = _segment(archive, "00002", {4: "record", **fields}).astype(int)
    areas["level"] = areas["level"].map(SUMMARY_LEVELS)
    areas = areas[areas["level"].isin(["block", "block_group", "tract"])].set_index(PLACE_KEY)
    lines = areas.astype(int).join(adults.set_index("record"), on="record")
    lines[11] -= lines[P4_SOME_OTHER_AND_ONE].sum(axis=1)
    if not lines[numbers[1:]].sum(axis=1).eq(lines[1]).all() or (lines[11] < 0).any():
        raise ValueError("the groups of table P4 do not add up to its totals")
    is_held = lines.index.isin(pack.tables["places"].set_index(PLACE_KEY).index)
    is_block = lines.index.get_level_values("level") == "block"
    counts = _spread(_add_lines(lines, P4_GROUPS), lines[P4_SOME_OTHER], [*RACES, "other"])
    return with_parents(counts[is_block | ~is_held].reset_index())


def _summary_file(path: Path, text: str) -> pd.DataFrame:
    header, last = text.partition("\n")[0], text.rstrip().rpartition("\n")[2]
    if not header.startswith("GEO_ID|"):
        raise ValueError("it does not begin with GEO_ID|")
    if last.count("|") != header.count("|"):
        raise ValueError("its last line is cut off")
    table = pd.read_csv(path, sep="|", dtype={"GEO_ID": str}, usecols=lambda c: "_M0" not in c)
    # The two digits before US are 00 for a whole area, and name its urban or rural part otherwise.
    ids = table["GEO_ID"].str.strip().str.extract(r"^(\d{3})\w\w00US(\d*)$")
    return table.assign(level=ids[0].map(SUMMARY_LEVELS), code=ids[1].replace("", "all"))


def _api_reply(text: str) -> pd.DataFrame:
    header, *rows = json.loads(text)
    table = pd.DataFrame(rows, columns=header)
    if API_AREAS["zip"] in table:
        return table.assign(level="zip", code=table[API_AREAS["zip"]])
    if "us" in table:
        return table.assign(level="nation", code="all")
    parts = [part for part in ("state", "county", "tract", "block group") if part in table]
    return table.assign(level=parts[-1].replace(" ", "_"), code=table[parts].agg("".join, axis=1))


def _segment(archive: zipfile.ZipFile, kind: str, fields: dict[int, str | int]) -> pd.DataFrame:
    members = [name for name in archive.namelist() if Path(name).name[2:].startswith(kind)]
    if not members:
        raise ValueError(f"it has no member named like ri{kind}2020.pl")
    layout: Any = {"sep": "|", "header": None, "encoding": "latin-1", "quoting": csv.QUOTE_NONE}
    with archive.open(members[0]) as member:
        table: pd.DataFrame = pd.read_csv(member, usecols=list(fields), dtype=str, **layout)
    return table.rename(columns=fields)


def _add_lines(lines: pd.DataFrame, groups: Lines) -> pd.DataFrame:
    sums = {group: lines[numbers].sum(axis=1) for group, numbers in groups.items()}
    return pd.DataFrame(sums).astype(int)


def _spread(counts: pd.DataFrame, people: pd.Series, groups: list[str]) -> pd.DataFrame:
    """Share each place's `people` among `groups` by their sizes there, or else in all places."""
    sizes = counts[groups].to_numpy(float, copy=True)
    sizes[~sizes.any(axis=1)] = sizes.sum(axis=0) if sizes.any() else 1
    # Rounding the running sum leaves no remainder.
    running = sizes.cumsum(axis=1)
    parts = np.round(running / running[:, -1:] * people.to_numpy(float)[:, None] * PARTS)
    added = pd.DataFrame(np.diff(parts, prepend=0) / PARTS, counts.index, groups)
    return counts.assign(**{group: counts[group] + added[group] for group in groups})


def with_parents(table: pd.DataFrame) -> pd.DataFrame:
    """Census places, each with the wider place whose code begins its own."""
    table = table.assign(parent_level="", parent_code="")
    for level, (parent, digits) in PARENTS.items():
        rows = table["level"] == level
        table.loc[rows, "parent_level"] = parent
        table.loc[rows, "parent_code"] = table["code"].str[:digits]
    return table
