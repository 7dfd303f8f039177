"""What labels add, on people who took no part in fitting.

python -m benchmarks.learning [labels] [crashes] [--draws 10]
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import onomast
from benchmarks.common import (
    CENSUS,
    P,
    log_loss,
    share_error,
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
    model = onomast.fit(labelled, race_ethnicity="race_ethnicity", pack=CENSUS)
    scores = {}
    for method, p in {
        "full": rest[P],
        "learned": onomast.impute(rest.drop(columns=P), model=model, pack=CENSUS)[P],
    }.items():
        scores[f"{method} log loss"] = log_loss(rest["race_ethnicity"], p.to_numpy())
        scores[f"{method} share error"] = share_error(rest["race_ethnicity"], p.to_numpy())
    return scores


def labels(args: argparse.Namespace, folder: Path) -> None:
    sets = {name: truth(name) for name in SIX_SETS}
    sets = {
        name: records.join(onomast.impute(records, pack=CENSUS)[P])
        for name, records in sets.items()
    }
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


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labels, crashes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--draws", type=int, default=10)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments, Path(scratch))
