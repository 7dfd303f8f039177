"""Published US lists of names: the 2010 Census surnames, and voters' middle names."""

import tempfile
import zipfile
from pathlib import Path

import pandas as pd
from python_calamine import CalamineWorkbook

from onomast.packs.census import FILES
from onomast.packs.counts import refuse_fractions
from onomast.packs.download import Address
from onomast.reference.store import ALL_OTHER_NAMES, Pack
from onomast.tables.reading import read_frame

SURNAMES_2010 = Address(FILES, "/topics/genealogy/2010surnames/names.zip")
PERCENTS = {
    "pctwhite": "white",
    "pctblack": "black",
    "pcthispanic": "hispanic",
    "pctapi": "asian",
    "pctaian": "aian",
    "pct2prace": "other",
}
# The voter table has Pr(name | group) and no counts. These are its groups' shares of the voters.
VOTER_SHARES = {
    "c_whi_middle": ("white", 0.6570),
    "c_bla_middle": ("black", 0.2275),
    "c_his_middle": ("hispanic", 0.0826),
    "c_asi_middle": ("asian", 0.0171),
    "c_oth_middle": ("other", 0.0158),
}
# The size matters only beside the few people that smoothing adds, so its order is enough.
VOTERS = 40_000_000


def census_name_counts(table: pd.DataFrame) -> pd.DataFrame:
    """Percentages as counts, by name. Cells withheld as (S) share what the others leave."""
    percents = table[list(PERCENTS)].replace("(S)", None).astype(float).rename(columns=PERCENTS)
    rest = (100 - percents.sum(axis=1)).clip(lower=0) / percents.isna().sum(axis=1).clip(lower=1)
    percents = percents.where(percents.notna(), rest, axis=0)  # type: ignore[arg-type]
    counts = percents.mul(table["count"].astype(float) / percents.sum(axis=1), axis=0)
    return counts.set_axis(table["name"].astype(str).str.upper().rename("name"))


def read_surnames_2010(path: Path) -> pd.DataFrame:
    """The Bureau's names.zip, or the CSV file or workbook from inside it."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as scratch:
            return read_surnames_2010(Path(archive.extract("Names_2010Census.csv", scratch)))
    sheet = CalamineWorkbook.from_path(path).sheet_names[0] if suffix == ".xlsx" else None
    table = _whole_list(read_frame(path, sheet=sheet), ["name", "count", *PERCENTS])
    refuse_fractions(table["count"])
    return census_name_counts(table).round(4).reset_index()


def read_middle_names(pack: Pack, path: Path) -> pd.DataFrame:
    """Rosenman, Olivella and Imai's table, among voters who have a middle name."""
    table = _whole_list(read_frame(path), ["middle_name", *VOTER_SHARES])
    table = table[table["middle_name"].fillna("") != ""]
    counts = pd.DataFrame(
        {
            g: table[column].astype(float) * share * VOTERS
            for column, (g, share) in VOTER_SHARES.items()
        }
    )
    # Its "other" includes American Indians, so a middle name cannot tell the two apart.
    sizes = pack.tables["places"].query("level == 'state'")[["aian", "other"]].sum()
    counts = counts.assign(**{str(g): counts["other"] * n / sizes.sum() for g, n in sizes.items()})
    return counts.round(4).assign(name=table["middle_name"])


def _whole_list(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    table = table.rename(columns=lambda header: header.strip().lower())
    if missing := [column for column in columns if column not in table]:
        raise ValueError(f"it lacks the columns {', '.join(missing)}")
    if not table[columns[0]].eq(ALL_OTHER_NAMES).any():
        raise ValueError(f"it is cut off before its last row, {ALL_OTHER_NAMES}")
    # Anything below that row, such as a total, is no name.
    return table.head(table[columns[0]].tolist().index(ALL_OTHER_NAMES) + 1)
