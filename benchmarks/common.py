"""Data, measures and timing that the benchmarks share."""

import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from onomast.reference.store import ALL_OTHER_NAMES, load_pack
from onomast.stats import Floats

SHARED = Path(__file__).resolve().parents[2] / "shared"
GROUPS = ["white", "black", "hispanic", "asian", "aian", "other"]
P = [f"p_{group}" for group in GROUPS]
ONOMAST = [sys.executable, "-m", "onomast"]
# The rare names of `us` come from voter files that hold the people of the voter sets.
CENSUS = "us_census"
TEN_SETS = [
    "nc_orange_2022",
    "nc_duplin_2021",
    "tx_state_2017",
    "tx_cities_2017",
    "tx_houston_2014",
    "tx_houston_schools_2017",
    "tx_schools_2016",
    "tx_universities_2017",
    "tx_ut_2014",
    "tx_am_system_2014",
]


class Timing(NamedTuple):
    seconds: float
    peak_gb: float


def truth(name: str) -> pd.DataFrame:
    """A set of real records, less those whose group is not stated."""
    records = pd.read_parquet(SHARED / "truth" / f"{name}.parquet")
    return records.dropna(subset="race_ethnicity").reset_index(drop=True)


def one_hot(labels: Sequence[str], groups: Sequence[str] = GROUPS) -> Floats:
    return (np.asarray(labels, dtype=object)[:, None] == np.array(groups, dtype=object)) * 1.0


def log_loss(labels: Sequence[str], p: Floats, groups: Sequence[str] = GROUPS) -> float:
    """With probabilities floored at 1e-4."""
    return float(-np.log(np.maximum((one_hot(labels, groups) * p).sum(axis=1), 1e-4)).mean())


def hand_till(
    labels: Sequence[str], p: Floats, groups: Sequence[str] = GROUPS, n_groups: int = 4
) -> float:
    """Hand and Till's AUC over the first groups: white, Black, Hispanic and Asian."""
    y, p = one_hot(labels, groups) > 0, np.asarray(p)
    present = [g for g in range(n_groups) if y[:, g].any()]
    pairs = [(a, y[:, a] | y[:, b]) for a, b in permutations(present, 2)]
    return float(np.mean([roc_auc_score(y[rows, a], p[rows, a]) for a, rows in pairs]))


def share_error(labels: Sequence[str], p: Floats, groups: Sequence[str] = GROUPS) -> float:
    """Half the summed absolute misses in the groups' shares, in points."""
    return float(50 * np.abs((np.asarray(p) - one_hot(labels, groups)).mean(axis=0)).sum())


def recombined(n: int, seed: int = 0, misspelt: float = 0.03) -> pd.DataFrame:
    """Census names and ZIPs, each drawn by its frequency, with a share of the names misspelt.

    A misspelling changes one letter. The larger their share, the more also add two.
    """
    tables, rng = load_pack("us").tables, np.random.default_rng(seed)

    def draw(table: pd.DataFrame, column: str) -> pd.Series:
        people = table[GROUPS].sum(axis=1).to_numpy()
        rows = rng.choice(len(table), n, p=people / people.sum())
        return table[column].str.title().iloc[rows].reset_index(drop=True)

    def names(kind: str) -> pd.Series:
        drawn = draw(tables[f"{kind}_names"].query(f"name != '{ALL_OTHER_NAMES}'"), "name")
        rows = np.flatnonzero(rng.random(n) < misspelt)
        letters = rng.integers(ord("a"), ord("z") + 1, (len(rows), 3), dtype=np.uint8)
        letters[rng.random(len(rows)) >= misspelt, 1:] = 0
        typos = letters.view("S3").ravel().astype(str).tolist()
        drawn.iloc[rows] = [
            name[: (at := int(spot * len(name)))] + typo + name[at + 1 :]
            for name, spot, typo in zip(drawn.iloc[rows], rng.random(len(rows)), typos, strict=True)
        ]
        return drawn

    zips = draw(tables["places"].query("level == 'zip'"), "code")
    return pd.DataFrame({"first_name": names("first"), "last_name": names("last"), "zip": zips})


def drawn_groups(p: Floats, seed: int) -> np.ndarray:
    """A group for each row of probabilities. The stream differs from that of `recombined`."""
    chances = np.random.default_rng([seed, 1]).random((len(p), 1))
    return np.array(GROUPS)[(chances > np.cumsum(p, axis=1)[:, :-1]).sum(axis=1)]


def timed(argv: Sequence[object], **popen: object) -> Timing:
    """A whole command's wall time, and the peak memory of its largest process."""
    # A child starts with its parent's peak, so a small process in between does the measuring.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, *map(str, argv)]
    seconds, kilobytes = subprocess.check_output(command, text=True, **popen).split()
    return Timing(float(seconds), int(kilobytes) * 1024 / 1e9)


def peer_command(peer: str, source: Path, output: Path, method: str = "bifsg") -> list[object]:
    """Runs surgeo or pyethnicity, from the folder PEERS that ../shared/peers/setup.sh filled."""
    python = Path(os.environ["PEERS"], peer, "bin", "python")
    return [python, SHARED / "peers" / "run_peer.py", peer, method, source, output]
