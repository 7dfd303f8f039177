"""Group shares on real records: error and coverage, with labels hidden or lent in several ways.

python -m benchmarks.shares
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.asking import Warehouse
from benchmarks.common import CENSUS, TEN_SETS, truth
from benchmarks.disparities import INPUTS, with_outcomes

SETS = {
    "chosen on": [*TEN_SETS, "fl_sample"],
    "held out": ["nc_alamance_2024", "md_police_2021", "ne_corrections_2019"],
}
RECORDS, LABELS, LENT = 10_000, 1_000, 3_000


def labelled(name: str) -> pd.DataFrame:
    """Every column that any set has, with party, pay or sex as `outcome`."""
    people = truth(name)
    has = people.columns[people.notna().any()]
    outcome = "democrat" if "party" in has else "high_pay" if "annual_pay" in has else "female"
    y = with_outcomes(people, [outcome])[outcome].fillna(False)
    inputs = people.reindex(columns=INPUTS).astype("string")
    return inputs.assign(outcome=y, label=people.race_ethnicity.astype("string"), source="own")


def versions(name: str, other: str, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """The same people with different evidence. Those who lend their labels are other people."""
    everyone = labelled(name)
    n_lent = min(LENT, len(everyone) // 2)
    table = everyone[n_lent : n_lent + RECORDS]

    def keeping(odds: pd.Series | float) -> pd.DataFrame:
        chance = odds / np.mean(odds) * min(LABELS / len(table), 0.2)
        return table.assign(label=table["label"].where(rng.random(len(table)) < chance))

    hidden = table.assign(label=table["label"][:0])
    return {
        "truth": table,
        "no labels": hidden,
        "no labels, surnames only": hidden.assign(first_name="", middle_name=""),
        "random labels": keeping(1.0),
        "labels by outcome": keeping(1.0 + 3 * table["outcome"].astype(float)),
        "labels by group": keeping(1.0 + (table["label"] != "white").astype(float)),
        "a like dataset's": pd.concat([hidden, everyone[:n_lent].assign(source="lender")]),
        "an unlike dataset's": pd.concat([hidden, labelled(other)[:LENT].assign(source="lender")]),
    }


def main() -> None:
    rng, results = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(Path(folder), CENSUS)
        warehouse.load(labelled(TEN_SETS[0]))
        query = warehouse.compiled(
            "group_shares", outcome="outcome", race_ethnicity="label", dataset="source"
        )
        for kind, names in SETS.items():
            for name, other in zip(names, [*names[1:], names[0]], strict=True):
                tables = versions(name, other, rng)
                true = tables.pop("truth")["label"].value_counts(normalize=True).astype(float)
                for version, table in tables.items():
                    warehouse.load(table)
                    rows = warehouse.sql(query).query("dataset == 'own' and rule == 'every_person'")
                    rows = rows.assign(true=rows["group_name"].map(true).fillna(0))
                    results.append(rows.assign(sets=kind, version=version, set=name))
    shares = pd.concat(results, ignore_index=True)
    shares["error"] = 50 * (shares["share"] - shares["true"]).abs()
    errors = shares.groupby(["sets", "set", "version"])["error"].sum().unstack()
    large = shares.query("true >= 0.01")
    large = large.assign(
        covered=100 * large["true"].between(large["low"], large["high"]),
        width=100 * (large["high"] - large["low"]),
    )
    keys = ["sets", "version"]
    summary = errors.stack().groupby(keys).agg(error="mean", worst="max")
    print(summary.join(large.groupby(keys)[["covered", "width"]].mean()).round(1))
    harm = (errors["an unlike dataset's"] - errors["no labels"]).max()
    print(f"An unlike dataset's labels add at most {harm:.2f} to a set's error.")


if __name__ == "__main__":
    main()
