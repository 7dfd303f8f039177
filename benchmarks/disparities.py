"""Error of the estimated gaps on real records with race hidden, and the coverage of intervals.

Each figure comes from `onomast.run`, with every draw of the labels as one dataset.
"""

import argparse
import tempfile

import numpy as np
import pandas as pd

import onomast
from benchmarks.common import CENSUS, truth

MAIN = {
    "nc_orange_2022": ["democrat"],
    "nc_duplin_2021": ["democrat"],
    "tx_state_2017": ["high_pay"],
    "tx_houston_2014": ["high_pay"],
    "tx_cities_2017": ["high_pay"],
    "tx_universities_2017": ["high_pay"],
}
FURTHER = {
    "nc_orange_2022": ["republican", "unaffiliated"],
    "nc_duplin_2021": ["republican", "unaffiliated"],
    "fl_sample": ["over_50", "female"],
    "tx_houston_schools_2017": ["high_pay", "top_pay", "female"],
    "tx_schools_2016": ["high_pay", "top_pay", "female"],
    "tx_ut_2014": ["high_pay", "top_pay", "female"],
    "tx_am_system_2014": ["high_pay", "top_pay", "female"],
}
OUTCOMES = {
    "democrat": ("party", lambda x: x == "DEM"),
    "republican": ("party", lambda x: x == "REP"),
    "unaffiliated": ("party", lambda x: x == "UNA"),
    "high_pay": ("annual_pay", lambda x: x > x.median()),
    "top_pay": ("annual_pay", lambda x: x > x.quantile(0.8)),
    "over_50": ("age_band", lambda x: x >= "50"),
    "female": ("sex", lambda x: x == "F"),
}
INPUTS = ["first_name", "middle_name", "last_name", "zip", "county", "state"]
N_LABELS = 1_000


def estimates(name: str, outcomes: list[str], draws: int) -> pd.DataFrame:
    """Every estimator's rows for the groups that count, beside the true rate and gap."""
    people, rng = truth(name), np.random.default_rng(0)
    records = people[INPUTS].dropna(axis=1, how="all")
    for outcome in outcomes:
        column, rule = OUTCOMES[outcome]
        records[outcome] = rule(people[column].dropna()).astype("boolean")

    def labelled(odds: np.ndarray) -> pd.DataFrame:
        rows = rng.choice(len(people), N_LABELS, replace=False, p=odds / odds.sum())
        return records.assign(label=people.race_ethnicity.iloc[rows])

    datasets = {"none/0": records}
    for draw in range(draws):
        datasets[f"random/{draw}"] = labelled(np.ones(len(people)))
        datasets[f"by outcome/{draw}"] = labelled(
            1.0 + 3 * records[outcomes[0]].to_numpy(bool, na_value=False)
        )
    with tempfile.TemporaryDirectory() as out:
        study = onomast.run(
            datasets,
            out,
            outcomes=outcomes,
            race_ethnicity="label",
            reference="white",
            method="bisg",
            pack=CENSUS,
        )
        rows = study.table("disparities").query("level == 'yes'")

    sizes = people.race_ethnicity.value_counts().reindex(["white", "black", "hispanic", "asian"])
    rates = (
        records[outcomes]
        .astype(float)
        .groupby(people.race_ethnicity)
        .mean()
        .loc[sizes.index[sizes >= 300]]
    )
    truths = pd.DataFrame({"rate": rates.stack(), "true_gap": (rates - rates.loc["white"]).stack()})
    rows = rows.join(truths, on=["group_name", "outcome"], how="inner")
    return rows.assign(set=name, labels=rows.dataset.str.split("/").str[0])


def summary(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """In points and per cent. Each set and outcome has the same weight."""
    is_gap = rows.group_name != "white"
    measures = pd.DataFrame(
        {
            "gap_error": (rows.gap - rows.true_gap).abs().where(is_gap),
            "rate_coverage": rows.rate.between(rows.low, rows.high) * 1.0,
            "rate_width": rows.high - rows.low,
            "gap_coverage": (rows.true_gap.between(rows.gap_low, rows.gap_high) * 1.0).where(
                is_gap
            ),
        }
    )
    tasks = measures.groupby([rows[key] for key in dict.fromkeys([*keys, "set", "outcome"])]).mean()
    return (100 * tasks.groupby(keys).mean()).round(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--further", action="store_true", help="use other sets and outcomes")
    parser.add_argument("--draws", type=int, default=3, help="draws of each kind of labels")
    args = parser.parse_args()
    tasks = FURTHER if args.further else MAIN
    rows = pd.concat([estimates(*task, args.draws) for task in tasks.items()], ignore_index=True)
    reads_labels = rows.estimator.isin(["combined", "labels_only"])
    print(
        summary(rows[reads_labels | (rows.labels == "none")], ["labels", "estimator"]).to_string()
    )
    print(summary(rows[rows.is_recommended], ["labels", "set", "outcome"]).to_string())


if __name__ == "__main__":
    main()
