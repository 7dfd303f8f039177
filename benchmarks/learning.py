"""What labels add, on people who took no part in fitting, and what cross-fitting costs.

python -m benchmarks.learning [labels] [crashes] [speed] [--draws 3] [--rows 1000000]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import onomast
from benchmarks.common import (
    GROUPS,
    ONOMAST,
    P,
    log_loss,
    peer_command,
    recombined,
    share_error,
    timed,
    truth,
)

SIX_SETS = [
    "nc_orange_2022",
    "nc_duplin_2021",
    "tx_state_2017",
    "tx_houston_2014",
    "tx_cities_2017",
    "tx_universities_2017",
]
CRASH_FEATURES = (
    "year age_band person_type restrained alcohol_positive rural night weekend speeding"
)


def held_out(records: pd.DataFrame, n_labels: int, seed: int) -> dict[str, float]:
    """Fit to `n_labels` random records, and judge both methods on the rest."""
    labelled = records.sample(n_labels, random_state=seed)
    rest = records.drop(labelled.index)
    model = onomast.fit(labelled, race_ethnicity="race_ethnicity")
    scores = {}
    for method, p in {
        "full": rest[P],
        "learned": onomast.impute(rest.drop(columns=P), model=model)[P],
    }.items():
        scores[f"{method} log loss"] = log_loss(rest["race_ethnicity"], p.to_numpy())
        scores[f"{method} share error"] = share_error(rest["race_ethnicity"], p.to_numpy())
    return scores


def labels(args: argparse.Namespace, folder: Path) -> None:
    sets = {name: truth(name) for name in SIX_SETS}
    sets = {name: records.join(onomast.impute(records)[P]) for name, records in sets.items()}
    for n in 100, 1000:
        draws = [(name, seed) for name in sets for seed in range(args.draws)]
        rows = [held_out(sets[name], n, seed) for name, seed in draws]
        table = pd.DataFrame(rows, [name for name, _ in draws])
        harm = table["learned log loss"] - table["full log loss"]
        means = table.groupby(level=0).mean()
        means.loc["mean"] = means.mean()
        print(f"\n{n} labels\n{means.round(4).to_string()}")
        print(
            f"Worse than full in {(harm > 0).sum()} of {len(harm)} draws; worst {harm.max():+.4f}"
        )
    orange = sets["nc_orange_2022"]
    print("\nnc_orange_2022, half labelled")
    print(pd.Series(held_out(orange, len(orange) // 2, 0)).round(4).to_string())


def crashes(args: argparse.Namespace, folder: Path) -> None:
    """As a cluster, a state falls wholly in one fold."""
    deaths, features = truth("fars_deaths"), CRASH_FEATURES.split()
    for title, options in {
        "people held out": {"features": ["state", *features]},
        "whole states held out": {"features": features, "cluster": "state"},
    }.items():
        study = onomast.run(
            deaths, out=folder, pack="us4", race_ethnicity="race_ethnicity", **options
        )
        scores = study.table("method_scores").set_index("method").loc[["full", "learned"]]
        shown = ["hand_till_auc", "log_loss", "accuracy", "baseline_accuracy", "share_error"]
        print(f"\nfars_deaths, {title}\n{scores[shown].round(4).to_string()}")


def speed(args: argparse.Namespace, folder: Path) -> None:
    """A whole study in which every record is labelled, and the trees have much to learn."""
    rng, records = np.random.default_rng(1), recombined(args.rows)
    p = onomast.impute(records)[P].to_numpy()
    age, office = rng.integers(18, 90, args.rows), rng.integers(30, size=args.rows)
    p = p * rng.lognormal(0, 0.7, (9, 30, len(GROUPS)))[age // 10, office]
    drawn = rng.multinomial(1, p / p.sum(axis=1, keepdims=True)).argmax(axis=1)
    source = folder / "records.parquet"
    records.assign(
        age=age, office=[f"o{i}" for i in office], label=np.array(GROUPS)[drawn]
    ).to_parquet(source)
    run = [*ONOMAST, "run", source, "--race-ethnicity", "label", "--out", folder / "study"]
    print(f"\n{args.rows:,} labelled records")
    for name, command in {
        "run": run,
        "run with two features": [*run, "--feature", "age", "--feature", "office"],
        "surgeo": peer_command("surgeo", source, folder / "surgeo.parquet"),
    }.items():
        timing = timed(command)
        print(f"{name}: {timing.seconds:.1f} s, {timing.peak_gb:.2f} GB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labels, crashes, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments, Path(scratch))
