"""Two studies serve all these tests, since each takes seconds to build."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import pytest

from onomast.core.project import PROJECT
from onomast.demos.courts import court_files
from onomast.packs.store import save_pack
from onomast.reference.store import Pack

PLANTED = "Zzyzxplant"
# Text that HTML, Jinja, SQL, a spreadsheet and Matplotlib would each run, given the chance.
HOSTILE = "=1+1<img src=x onerror=document.title='run'>{{ 6*7 }}';--$x^$"
GROUPS = {"kea": "Kēa $x^$", "tui": "<b>Tūī</b>", "weka": "鸟 Weka", "moa": "Moa"}
# Pr(surname | group), for the surnames ALPHA, BRAVO, CHARLIE, DELTA.
SURNAMES = np.array(
    [
        [0.94, 0.04, 0.01, 0.01],
        [0.06, 0.92, 0.01, 0.01],
        [0.05, 0.05, 0.89, 0.01],
        [0.25, 0.25, 0.25, 0.25],
    ]
)
NAMES = np.array(["ALPHA", "BRAVO", "CHARLIE", "DELTA"])
RESIDENTS = np.array([0.6, 0.3, 0.099, 0.001])


def islanders(rng, n, region, shares=RESIDENTS, labelled=0.0):
    group = rng.choice(4, n, p=shares)
    surname = (rng.random((n, 1)) > SURNAMES.cumsum(axis=1)[group]).sum(axis=1)
    chance = np.broadcast_to(labelled, 4)[surname]
    label = np.where(rng.random(n) < chance, np.array(list(GROUPS))[group], None)
    return pd.DataFrame({"last_name": NAMES[surname], "place": f"{region}1", "label": label})


@pytest.fixture(scope="session")
def islands(tmp_path_factory):
    """Plain dbt, on a made-up country whose datasets each call for a different verdict."""
    folder, rng = tmp_path_factory.mktemp("islands"), np.random.default_rng(1)
    regions, slugs = list("ABCDEF"), list(GROUPS)
    places = pd.DataFrame(
        [("town", f"{r}1", "region", r) for r in regions]
        + [("region", r, "", "") for r in regions],
        columns=["level", "code", "parent_level", "parent_code"],
    )
    places[slugs] = RESIDENTS * 1e6
    names = pd.DataFrame(SURNAMES.T * RESIDENTS * 1e6, columns=slugs).assign(name=NAMES)
    manifest = {
        "format": 1,
        "name": "islands",
        "title": "The islands",
        "groups": [{"name": name, "slug": slug} for slug, name in GROUPS.items()],
        "levels": [{"name": "town"}, {"name": "region"}],
    }
    save_pack(Pack(manifest, {"last_names": names, "places": places}), folder / "pack")
    files = {
        "sound": islanders(rng, 6000, "A", labelled=0.5),
        "twin": islanders(rng, 2000, "A"),
        "faraway": islanders(rng, 2000, "B"),
        "skewed": islanders(rng, 6000, "C", [0.36, 0.62, 0.02, 0], labelled=0.5),
        "selective": islanders(rng, 6000, "D", labelled=[0.9, 0.2, 0.2, 0.2]),
        "recorded": islanders(rng, 3000, "E", labelled=1),
        "garbled": islanders(rng, 2000, "A").assign(last_name=PLANTED),
    }
    records = pd.concat(table.assign(source=name) for name, table in files.items())
    records.to_parquet(folder / "records.parquet", index=False)
    database = folder / "onomast.duckdb"

    def dbt(*arguments, database=database, **settings):
        settings = {
            "relation": f"read_parquet('{folder / 'records.parquet'}')",
            "pack": str(folder / "pack"),
            "dataset": "source",
            "race_ethnicity": "label",
            "method": "full",
            "python_models": False,
            "display_groups": {"Ground <birds>": ["weka", "moa"]},
            **settings,
        }
        variables = json.dumps({f"onomast_{name}": value for name, value in settings.items()})
        paths = ["--project-dir", PROJECT, "--profiles-dir", PROJECT]
        paths += ["--target-path", folder / "target", "--log-path", folder / "logs"]
        done = subprocess.run(
            [Path(sys.executable).with_name("dbt"), "run", *arguments, *paths, "--vars", variables],
            env=os.environ | {"ONOMAST_DATABASE": str(database)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-3000:]
        return done.stdout

    output = dbt()
    return SimpleNamespace(
        folder=folder, database=database, records=records, dbt=dbt, output=output, groups=GROUPS
    )


@pytest.fixture(scope="session")
def courts(tmp_path_factory):
    """`onomast run` on thin labels, a planted name, and hostile text wherever a user has a say."""
    folder = tmp_path_factory.mktemp("courts")
    files = court_files({"small": 700, "criminal": 10, "evictions": 1500})
    small, evictions = files["small"], files["evictions"]
    small["evicted"] = np.random.default_rng(0).choice(["yes", "no"], len(small))
    paths = [folder / "=small<i>{{ 6*7 }}.csv", folder / "evictions.csv"]
    for table, path in zip([small, evictions], paths, strict=True):
        table.loc[::50, ["first_name", "last_name"]] = PLANTED
        table["court"] = np.where(table.index % 3, HOSTILE, "North")
        table["race"] = table["race"].replace("B", HOSTILE)
        for group in ("white", "black", "hispanic", "asian", "aian", "other"):
            table[f"{HOSTILE}_{group}"] = np.where(table.index < 100, 1 / 6, np.nan)
        table.loc[:2, "court"] = "Judge Rarely"
        table.rename(columns={"evicted": HOSTILE}).to_csv(path, index=False)
    options = ["--race", "race", "--ethnicity", "ethnicity", "--labels", "observed"]
    options += ["--outcome", HOSTILE, "--by", "court", "--note", HOSTILE]
    options += ["--label", f"{HOSTILE}=black", "--compare", f"{HOSTILE}_"]
    out = folder / "study"
    done = subprocess.run(
        [Path(sys.executable).with_name("onomast"), "run", *paths, *options, "--out", out],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(
        out=out,
        database=out / "onomast.duckdb",
        small=paths[0].stem,
        output=done.stdout + done.stderr,
        planted=PLANTED,
        hostile=HOSTILE,
    )


@pytest.fixture(scope="session")
def table():
    def read(database, name):
        with duckdb.connect(database, read_only=True) as con:
            return con.table(name).df()

    return read
