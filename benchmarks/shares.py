"""Group shares on real records: error and coverage, with labels hidden in several ways.

python -m benchmarks.shares
"""

import tempfile

import numpy as np
import pandas as pd

import onomast
from benchmarks.common import CENSUS, TEN_SETS, truth

SETS = [*TEN_SETS, "fl_sample"]
COLUMNS = ["first_name", "middle_name", "last_name", "zip", "county", "state", "race_ethnicity"]
RECORDS, LABELS = 10_000, 1_000


def versions(records: pd.DataFrame, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """The same people with different evidence. The outcome is party, pay or sex."""
    known = [
        records[c] for c in ("party", "annual_pay") if c in records and records[c].notna().any()
    ]
    outcome = known[0] if known else records["sex"]
    outcome = (
        outcome > outcome.median() if outcome.name == "annual_pay" else outcome.isin(["DEM", "F"])
    )
    table = records[COLUMNS].assign(outcome=outcome.fillna(False).astype(bool))

    def keeping(odds: pd.Series | float) -> pd.DataFrame:
        chance = odds / np.mean(odds) * LABELS / len(table)
        return table.assign(
            race_ethnicity=table["race_ethnicity"].where(rng.random(len(table)) < chance)
        )

    hidden = table.assign(race_ethnicity=None)
    return {
        "no labels": hidden,
        "no labels, surnames only": hidden.assign(first_name=None, middle_name=None),
        "random labels": keeping(1.0),
        "labels by outcome": keeping(1.0 + 3 * table["outcome"]),
        "labels by group": keeping(1.0 + (table["race_ethnicity"] != "white").astype(float)),
    }


def main() -> None:
    rng, results = np.random.default_rng(0), []
    sets = {name: truth(name).head(RECORDS) for name in SETS}
    inputs = {name: versions(records, rng) for name, records in sets.items()}
    for version in inputs[SETS[0]]:
        datasets = {name: inputs[name][version] for name in SETS}
        with tempfile.TemporaryDirectory() as out:
            study = onomast.run(
                datasets,
                out=out,
                race_ethnicity="race_ethnicity",
                outcomes=["outcome"],
                pack=CENSUS,
            )
            results.append(study.table("group_shares").assign(version=version))
    shares = pd.concat(results, ignore_index=True)
    shares["true"] = [
        (sets[name]["race_ethnicity"] == group).mean()
        for name, group in zip(shares["dataset"], shares["group_name"], strict=True)
    ]
    shares["error"] = 50 * (shares["share"] - shares["true"]).abs()
    errors = shares.groupby(["version", "estimator", "dataset"])["error"].sum()
    large = shares.query("true >= 0.01")
    large = large.assign(
        covered=100 * large["true"].between(large["low"], large["high"]),
        width=100 * (large["high"] - large["low"]),
    )
    summary = errors.groupby(["version", "estimator"]).agg(error="mean", worst="max")
    print(
        summary.join(large.groupby(["version", "estimator"])[["covered", "width"]].mean()).round(1)
    )


if __name__ == "__main__":
    main()
