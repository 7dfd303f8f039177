"""Times of the other features, by the command and in Python.

Usage: python -m benchmarks.features [ROWS]...
"""

import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import numpy as np
import pandas as pd

import onomast
from benchmarks.common import GROUPS, ONOMAST, P, drawn_groups, recombined, timed

LABELLED = {"race_ethnicity": "label"}
FLAGS = {"outcomes": "outcome", "features": "feature"}


def generate(n: int) -> pd.DataFrame:
    """Groups follow `full`, and also age and office, so that the trees have much to learn."""
    rng, records = np.random.default_rng(2), recombined(n, seed=1)
    age, office = rng.integers(18, 90, n), rng.integers(30, size=n)
    p = onomast.impute(records)[P].to_numpy()
    p = p * rng.lognormal(0, 0.7, (9, 30, len(GROUPS)))[age // 10, office]
    label = pd.Series(drawn_groups(p / p.sum(axis=1, keepdims=True), seed=1))
    return records.assign(
        person=records["first_name"] + " " + records["last_name"],
        age=age,
        office="o" + pd.Series(office).astype(str),
        label=label,
        race=label.replace("hispanic", "white"),
        evicted=rng.random(n) < np.where(label == "black", 0.45, 0.3),
    )


def cases(folder: Path) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each feature's command and keywords. `fit` comes before the use of its model."""
    totals = folder / "totals.csv"
    pd.DataFrame({"group": GROUPS, "total": [55, 15, 20, 6, 1, 3]}).to_csv(totals, index=False)
    whole_names = {"full_name": "person", "ignore": ["first_name", "last_name"]}
    features = LABELLED | {"features": ["age", "office"]}
    return {
        "impute": ("impute", {}),
        "impute --full-name": (
            "impute",
            whole_names,
        ),
        "impute --explain": ("impute", {"explain": True}),
        "impute --method bifsg": ("impute", {"method": "bifsg"}),
        "impute --method fbisg": ("impute", {"method": "fbisg"}),
        "impute --race --split": ("impute", {"race": "race", "split": True}),
        "impute --rake-to": ("impute", {"rake_to": totals}),
        "fit, two features": ("fit", features),
        "impute --model": ("impute", {"model": folder / "model.json"}),
        "run": ("run", {}),
        "run, all labelled": ("run", LABELLED),
        "run, with an outcome and two features too": ("run", features | {"outcomes": ["evicted"]}),
    }


def flags(keywords: dict[str, Any]) -> list[str]:
    return [
        f"--{FLAGS.get(name, name).replace('_', '-')}" + ("" if item is True else f"={item}")
        for name, value in keywords.items()
        for item in (value if isinstance(value, list) else [value])
    ]


def measure(folder: Path, n: int) -> None:
    frame, source = generate(n), folder / "records.parquet"
    frame.to_parquet(source, row_group_size=122_880)
    outputs = {"impute": "out.parquet", "fit": "model.json", "run": "study"}
    for feature, (command, keywords) in cases(folder).items():
        # benchmarks.scale has a study of ten million.
        if command == "run" and n > 10**6:
            continue
        output = folder / outputs[command]
        argv = [*ONOMAST, command, source, "--out" if command == "run" else "-o", output]
        argv += flags(keywords)
        timing = min(timed(argv, stderr=DEVNULL) for _ in range(2 if n < 10**5 else 1))
        line = f"{n:>10,}  {feature:42} command {timing.seconds:6.2f} s, {timing.peak_gb:.1f} GB"
        if n <= 10**6:
            where = {"out": output} if command == "run" else {}
            call = partial(getattr(onomast, command), frame, **where, **keywords)
            line += f"; Python {timeit.timeit(call, number=1):6.2f} s"
        print(line, flush=True)


if __name__ == "__main__":
    for size in [int(size) for size in sys.argv[1:]] or [1_000, 1_000_000, 10_000_000]:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), size)
