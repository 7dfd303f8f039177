"""Store what the installed release writes from invented records: `store_release.py FOLDER`.

Run it once, with the release itself. Its files are never made again.
"""

import sys
import tempfile
from contextlib import chdir
from itertools import product
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

import numpy as np
import pandas as pd

import onomast
from onomast import cli

SURNAMES = {
    "white": ["Miller", "Olson", "Schmidt", "Smith", "Baker-Olson"],
    "black": ["Washington", "Jefferson", "Williams", "Smith", "Banks-Williams"],
    "hispanic": ["Garcia", "Ruiz", "Soto", "Martin", "Ruiz-Soto"],
    "asian": ["Nguyen", "Patel", "Kim", "Lee", "Kim-Lee"],
}
FIRST_NAMES = ["Ann", "John", "Maria", "David", "Mary-Jo"]
ZIPS = ["19104", "60619", "77036", "94112", "28349"]
SYLLABLES = {"hill": "ka lo mi", "coast": "ru te sa", "plain": "bo ne vi"}


def people(n: int, seed: int) -> pd.DataFrame:
    """Age and shift tell of the group only together, which takes trees to find."""
    rng = np.random.default_rng(seed)
    group = rng.choice(4, n, p=[0.4, 0.25, 0.2, 0.15])
    named_as = np.where(rng.random(n) < 0.7, group, rng.integers(4, size=n))
    age = rng.integers(18, 80, n)
    works_nights = (age > 45) ^ (group % 2 == 1) ^ (rng.random(n) < 0.1)
    return pd.DataFrame(
        {
            "first_name": rng.choice(FIRST_NAMES, n),
            "last_name": np.array([*SURNAMES.values()])[named_as, rng.integers(5, size=n)],
            "zip": rng.choice(ZIPS, n),
            "age": pd.Series(age, dtype="Int64").mask(rng.random(n) < 0.05),
            "shift": np.where(works_nights, "night", "day"),
            "group": np.array([*SURNAMES])[group],
            "evicted": np.where(rng.random(n) < 0.2 + 0.1 * group, "yes", "no"),
        }
    )


def archive(target: Path, folder: str) -> None:
    with ZipFile(target, "w", ZIP_LZMA) as stored:
        for path in sorted(Path(folder).rglob("*")):
            stored.write(path, path.relative_to(folder))


def store_pack(out: Path) -> None:
    rng = np.random.default_rng(0)
    for kind, length in ("last", 3), ("first", 2):
        counts = {
            "".join(parts).upper(): rng.poisson([200 if g == own else 15 for g in SYLLABLES])
            for own, syllables in SYLLABLES.items()
            for parts in product(syllables.split(), repeat=length)
        }
        counts["ALL OTHER NAMES"] = np.array([900, 600, 300])
        table = pd.DataFrame(counts, index=[*SYLLABLES]).T
        table.to_csv(f"{kind}.csv", index_label="name")
    places = pd.DataFrame({"ward": [101, 102, 103, 104], "region": [*"NNSS"]})
    places[[*SYLLABLES]] = rng.integers(20, 900, (4, 3))
    places.to_csv("places.csv", index=False)
    tables = "--last-names last.csv --first-names first.csv --places places.csv"
    assert cli.main(f"pack build {tables} --title Invented -o invented".split()) == 0
    archive(out / "pack.zip", "invented")
    # Listed, hyphenated, unlisted and blank names, in each level of place and in none.
    cases = product(["Kalomi", "Rutesa-Bonevi", "Sasateru", ""], ["Nevi", "Kalo-Rute", ""])
    records = pd.DataFrame(cases, columns=["last_name", "first_name"])
    records["place"] = np.resize(["101", "104", "S", "", "102"], len(records))
    scores = [
        onomast.impute(records, method, pack="invented").assign(method=method)
        for method in ("bisg", "full")
    ]
    pd.concat(scores).to_csv(out / "pack_scores.csv", index=False)


def store_model(out: Path) -> None:
    Path("model").mkdir()
    features = ["age", "shift"]
    onomast.fit(people(8000, 1), "model/model.json", race_ethnicity="group", features=features)
    archive(out / "model.zip", "model")
    records = people(40, 2).drop(columns=["group", "evicted"])
    onomast.impute(records, model="model/model.json").to_csv(out / "model_scores.csv", index=False)


def store_study(out: Path) -> None:
    records = people(700, 3)
    records.loc[600:, "group"] = None
    records.to_csv(out / "records.csv", index=False)
    study = onomast.run(out / "records.csv", "study", race_ethnicity="group", outcomes=["evicted"])
    archive(out / "study.zip", "study")
    with ZipFile(out / "study_tables.zip", "w", ZIP_LZMA) as stored:
        for name in study.tables():
            stored.writestr(f"{name}.csv", study.table(name).to_csv(index=False))


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for store in store_pack, store_model, store_study:
            store(folder)
