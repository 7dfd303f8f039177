"""The court study, on generated people. Their names are drawn from the pack, one part at a time."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

import onomast
from onomast.demos import write_records
from onomast.reference.store import ALL_OTHER_NAMES, Pack, load_pack

GROUPS = ["white", "black", "hispanic", "asian", "aian", "other"]
# Allegheny, Berks, Lehigh and Philadelphia counties, Pennsylvania.
COUNTIES = ["42003", "42011", "42077", "42101"]
SIZES = {"small": 5_000, "criminal": 15_000, "evictions": 15_000}
# A resident's odds of being in each file, by group: a court is unlike its neighbourhoods.
ODDS = {
    "small": [1, 1.8, 1.5, 0.6, 1.5, 1],
    "criminal": [1, 1.9, 1.5, 0.6, 1.5, 1],
    "evictions": [1, 2.4, 1.7, 0.6, 1.5, 1],
}
# The planted chance of eviction, by group. Each ZIP moves it a little.
EVICTED = dict(zip(GROUPS, [0.30, 0.45, 0.38, 0.27, 0.40, 0.34], strict=True))
RACES = {"white": "W", "black": "B", "asian": "A", "aian": "American Indian", "other": "Other"}
# The court's form, unlike the census, records most Hispanics as white.
HISPANIC_RACES = [0.78, 0.09, 0.005, 0.005, 0.12]


def run_demo(out: Path) -> Path:
    files = write_records(out, court_files(SIZES))
    note = "Generated records: no real person or court is in this study."
    onomast.run(files, out=out, race="race", ethnicity="ethnicity", outcomes=["evicted"], note=note)
    return out / "report.html"


def court_files(sizes: Mapping[str, int]) -> dict[str, pd.DataFrame]:
    """Three files: one with race and ethnicity, one with race, and one with mostly neither."""
    pack, rng = load_pack("us"), np.random.default_rng(2020)
    small, criminal, evictions = (_people(pack, rng, sizes[name], ODDS[name]) for name in SIZES)
    criminal.loc[rng.random(len(criminal)) < 0.03, "race"] = "Unknown"
    evictions.loc[rng.random(len(evictions)) > 0.02, ["race", "ethnicity"]] = ""
    is_firm = rng.random(len(evictions)) < 0.01
    evictions.loc[is_firm, ["first_name", "middle_name", "race", "ethnicity"]] = ""
    evictions.loc[is_firm, "last_name"] += " Holdings LLC"
    return {
        "small": small.drop(columns="evicted"),
        "criminal": criminal.drop(columns=["ethnicity", "evicted"]),
        "evictions": evictions,
    }


def _people(pack: Pack, rng: np.random.Generator, n: int, odds: list[float]) -> pd.DataFrame:
    places = pack.tables["places"]
    zips = places[(places["level"] == "zip") & places["parent_code"].isin(COUNTIES)]
    weights = (zips[GROUPS].to_numpy() * odds).ravel()
    place, group = np.divmod(rng.choice(weights.size, n, p=weights / weights.sum()), len(GROUPS))
    groups = np.array(GROUPS)[group]
    is_hispanic = groups == "hispanic"
    race = np.where(is_hispanic, rng.choice(list(RACES), n, p=HISPANIC_RACES), groups)
    chance = pd.Series(groups).map(EVICTED) + 0.03 * np.sin(place)
    people = pd.DataFrame(
        {
            "first_name": _names(pack.tables["first_names"], rng, groups),
            "middle_name": _names(pack.tables["first_names"], rng, groups),
            "last_name": _names(pack.tables["last_names"], rng, groups),
            "zip": zips["code"].to_numpy()[place],
            "race": pd.Series(race).map(RACES),
            "ethnicity": np.where(is_hispanic, "Hispanic", "Not Hispanic"),
            "evicted": np.where(rng.random(n) < chance, "yes", "no"),
        }
    )
    has_two = rng.random(n) < np.where(is_hispanic, 0.2, 0.02)
    second = _names(pack.tables["last_names"], rng, groups)
    people.loc[has_two, "last_name"] += rng.choice([" ", "-"], n)[has_two] + second[has_two]
    return _untidy(people, rng)


def _names(table: pd.DataFrame, rng: np.random.Generator, groups: np.ndarray) -> pd.Series:
    """A name for each person. One that the pack does not list is spliced from two that it does."""
    names = pd.Series("", index=range(len(groups)))
    for group in GROUPS:
        counts = table[group].to_numpy(float)
        draws = rng.choice(len(table), (3, (groups == group).sum()), p=counts / counts.sum())
        name, head, tail = (table["name"].iloc[draw].reset_index(drop=True) for draw in draws)
        name = name.mask(name == ALL_OTHER_NAMES, head.str[:3] + tail.str[-5:])
        names[groups == group] = name.str.title().to_numpy()
    return names


def _untidy(people: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The same people as clerks would type them."""
    for column, chance, retype in (
        ("last_name", 0.02, lambda text: text.str[:2] + text.str[3:]),
        ("last_name", 0.03, lambda text: text + ", Jr."),
        ("last_name", 0.10, lambda text: text.str.replace("ndez$", "ndéz", regex=True)),
        ("last_name", 0.30, lambda text: text.str.upper() + " "),
        ("first_name", 0.02, lambda text: text.str[:1] + "."),
        ("middle_name", 0.40, lambda text: text.str[:1]),
        ("middle_name", 0.35, lambda text: ""),
        ("zip", 0.10, lambda text: text + "-0001"),
        ("zip", 0.04, lambda text: ""),
    ):
        rows = rng.random(len(people)) < chance
        people.loc[rows, column] = retype(people.loc[rows, column])
    return people
