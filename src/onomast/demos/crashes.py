"""The crash study, on generated deaths: no names, four unequal groups, and gaps in the labels."""

from pathlib import Path

import numpy as np
import pandas as pd

import onomast
from onomast.demos import write_records
from onomast.engine import open_engine
from onomast.stats import Floats, Ints
from onomast.stats.raking import rake

SHARES = {"white": 0.62, "black": 0.14, "hispanic": 0.15, "other": 0.09}
FEATURES = ["age", "person_type", "rural", "night"]
PERSON_TYPES = np.array(["driver", "passenger", "pedestrian", "cyclist"])
# Invented, for each group in turn, so that the features have something to teach.
MEDIAN_AGE = np.array([44, 35, 30, 38])
PERSON_TYPE_SHARES = np.array(
    [
        [0.70, 0.18, 0.10, 0.02],
        [0.55, 0.24, 0.19, 0.02],
        [0.50, 0.30, 0.17, 0.03],
        [0.48, 0.27, 0.22, 0.03],
    ]
)
RURAL = np.array([0.60, 0.40, 0.45, 0.55])
NIGHT = np.array([0.46, 0.60, 0.58, 0.52])


def generate(n: int = 30_000, seed: int = 0) -> pd.DataFrame:
    """Generated deaths in real counties."""
    rng = np.random.default_rng(seed)
    with open_engine("us4") as engine:
        counties = engine.con.sql(
            "from ref_places where place_level = 'county' and code < '60' order by code"
        ).df()
    residents = counties[[f"n_{group}" for group in SHARES]].to_numpy(np.float64) + 1
    # Small counties have more deaths for their size, and the dead are unlike the residents.
    exposure = residents.sum(axis=1) ** 0.85
    place = rng.choice(len(counties), n, p=exposure / exposure.sum())
    mix = (residents**0.9 * rng.lognormal(0, 0.3, residents.shape))[place]
    target = np.array([list(SHARES.values())])
    p, _ = rake(mix / mix.sum(axis=1, keepdims=True), np.zeros(n, np.int64), target, np.ones(n))
    group = _draw(rng, p)
    deaths = pd.DataFrame(
        {
            "county": counties["code"].to_numpy()[place],
            "age": pd.array(
                rng.lognormal(np.log(MEDIAN_AGE[group]), 0.42).clip(1, 97).round(), "Int64"
            ),
            "person_type": PERSON_TYPES[_draw(rng, PERSON_TYPE_SHARES[group])],
            "rural": rng.random(n) < RURAL[group],
            "night": rng.random(n) < NIGHT[group],
            "race_ethnicity": np.array(list(SHARES))[group],
        }
    )
    deaths["age"] = deaths["age"].mask(rng.random(n) < 0.01)
    # As in FARS, unknown race clusters in some states.
    gaps = rng.beta(1, 7, 60)[deaths["county"].str[:2].astype(int)]
    deaths.loc[rng.random(n) < gaps, "race_ethnicity"] = "unknown"
    return deaths


def _draw(rng: np.random.Generator, p: Floats) -> Ints:
    return np.asarray(rng.multinomial(1, p).argmax(axis=1))


def run_demo(out: Path) -> Path:
    """Write the generated file and its study under `out`, and return the report."""
    deaths = write_records(out, {"deaths": generate()})
    onomast.run(
        deaths,
        out=out,
        pack="us4",
        race_ethnicity="race_ethnicity",
        features=FEATURES,
        labels="observed",
        note="Generated records: these deaths are invented, and say nothing of real crashes.",
    )
    return out / "report.html"
