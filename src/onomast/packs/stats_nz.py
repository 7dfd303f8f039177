"""Stats NZ table CEN23_ECI_016: ethnicity by statistical area 2 (SA2), as total responses."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from onomast.packs.counts import refuse_fractions
from onomast.packs.download import Address
from onomast.packs.editing import Credit, replace_places
from onomast.reference.manifest import slugify, table_groups
from onomast.reference.store import Pack
from onomast.tables.reading import read_frame

STATED = "total_stated_ethnicity"
# Each level 1 total, and the level 3 rows within it that make up each of our groups. Where a
# total is one group it is used as it is, since it counts a person once.
FAMILIES: dict[str, dict[str, list[str]]] = {
    "european": {"european": ["european"]},
    "maori": {"maori": ["maori"]},
    "pacific_peoples": {
        "samoan": ["samoan"],
        "tongan": ["tongan"],
        "pacific_nfd": [
            *("pacific_peoples_nfd", "cook_islands_maori", "niuean", "tokelauan", "fijian"),
            "other_pacific_peoples",
        ],
    },
    "asian": {
        "chinese": ["chinese"],
        "japanese": ["japanese"],
        "korean": ["korean"],
        "south_asian": ["indian", "sri_lankan"],
        "asian_nfd": [
            *("asian_nfd", "southeast_asian_nfd", "filipino", "cambodian", "vietnamese"),
            *("other_southeast_asian", "other_asian"),
        ],
    },
    "middle_eastern_latin_american_african": {
        "middle_eastern": ["middle_eastern"],
        "other": ["latin_american", "african"],
    },
    "other_ethnicity": {"other": ["other_ethnicity"]},
}
EXPORT_COLUMNS = {
    "CEN23_GEO_002": "code",
    "Area": "name",
    "Ethnicity": "ethnicity",
    "OBS_VALUE": "people",
}


def address(year: int) -> Address:
    """All areas and ethnicities, for all ages and genders together."""
    return Address(
        "https://api.data.stats.govt.nz",
        f"/rest/data/STATSNZ,CEN23_ECI_016,1.0/{year}...99.99",
        {"format": "jsondata", "dimensionAtObservation": "AllDimensions"},
        key_variable="STATSNZ_API_KEY",
        key_header="Ocp-Apim-Subscription-Key",
    )


def with_sa2_counts(pack: Pack, path: Path, credit: Credit) -> Pack:
    """The pack with SA2s as its places, within districts if the file says which."""
    cells = _read_cells(path)
    people = pd.to_numeric(cells["people"].replace({"": None, "..C": None, "C": None}))
    refuse_fractions(people)
    labels = cells["ethnicity"].map(
        {label: slugify(label) for label in cells["ethnicity"].unique()}
    )
    by_cell = people.where(people >= 0).groupby([cells["code"], labels])
    # Levels 1 and 3 both have a row named Māori, and likewise Other Ethnicity.
    if (by_cell.nunique().drop(["maori", "other_ethnicity"], level=1, errors="ignore") > 1).any():
        raise ValueError(
            "it has several counts for a cell; keep one year, and totals of age and gender"
        )
    counts = count_people(by_cell.max().unstack())[table_groups(pack.manifest)]
    areas = cells.drop_duplicates("code").set_index("code")
    codes = pd.DataFrame({"sa2": counts.index}, index=counts.index)
    if "parent" in areas and areas["parent"].notna().all():
        codes["district"] = areas["parent"]
    aliases = pd.Series(areas.index, index=areas["name"])
    result = replace_places(pack, counts.round(3), codes, aliases[aliases != aliases.index], credit)
    if "district" in codes:
        named = areas[["parent_name", "parent"]].dropna().drop_duplicates()
        named = named.set_axis(["alias", "to_code"], axis=1)
        named = named.assign(level="district", to_level="district")
        result.tables["place_aliases"] = pd.concat([result.tables["place_aliases"], named])
    return result


def count_people(responses: pd.DataFrame) -> pd.DataFrame:
    """Responses by area and label as people by area and group.

    Someone who gave several groups is counted in each, so an area's responses are scaled down to
    the people who answered. Withheld cells share what their total leaves, in the nation's mix.
    """
    needed = {STATED, *FAMILIES} | {row for f in FAMILIES.values() for g in f.values() for row in g}
    if missing := sorted(needed - set(responses.columns)):
        raise ValueError(f"it lacks the ethnicities {', '.join(missing)}")
    totals = _fill_withheld(responses[list(FAMILIES)], responses[STATED])
    counts: dict[str, pd.Series] = {}
    for family, groups in FAMILIES.items():
        rows = [row for group in groups.values() for row in group]
        filled = _fill_withheld(responses[rows], totals[family])
        for group, parts in groups.items():
            counts[group] = counts.get(group, 0) + filled[parts].sum(axis=1)
    table = pd.DataFrame(counts)
    # An area with every cell withheld is left empty, so that its records fall back on a wider one.
    stated = responses[STATED].where(responses[list(FAMILIES)].notna().any(axis=1))
    return table.mul(stated / table.sum(axis=1), axis=0).fillna(0)


def _fill_withheld(cells: pd.DataFrame, totals: pd.Series) -> pd.DataFrame:
    mix = cells.isna() * (cells.sum() + 1)
    rest = (totals - cells.sum(axis=1)).clip(lower=0)
    return cells.fillna(mix.mul(rest / mix.sum(axis=1), axis=0)).fillna(0)


def _read_cells(path: Path) -> pd.DataFrame:
    """A row for each SA2 and ethnicity, from the API's JSON, its CSV export or a table by name."""
    if path.suffix.lower() == ".json":
        table = _observations(json.loads(path.read_text(encoding="utf-8-sig"))["data"])
    else:
        table = pd.DataFrame(read_frame(path)).rename(columns=EXPORT_COLUMNS)
        if "sa2_name" in table:
            return table.assign(code=table["sa2_name"], name=table["sa2_name"])
    # Regions, districts and health areas have shorter codes, and 999999 is the country.
    return table[table["code"].astype(str).str.fullmatch(r"(?!999999)\d{6}")]


def _observations(data: dict[str, list[dict[str, Any]]]) -> pd.DataFrame:
    """SDMX-JSON keys each count by its positions in year:area:ethnicity:age:gender."""
    _, areas, ethnicities, *_ = (
        d["values"] for d in data["structures"][0]["dimensions"]["observation"]
    )
    names = {area["id"]: area["name"] for area in areas}
    rows = []
    for key, values in data["dataSets"][0]["observations"].items():
        positions = key.split(":")
        area, ethnicity = areas[int(positions[1])], ethnicities[int(positions[2])]
        # An SA2's parent is its district or, in Auckland (076), a local board such as 07604.
        parent = (area.get("parent") or "")[:3] or None
        place = area["id"], area["name"], parent, names.get(parent)
        rows.append((*place, ethnicity["name"], values[0]))
    columns = ["code", "name", "parent", "parent_name", "ethnicity", "people"]
    return pd.DataFrame(rows, columns=columns)
