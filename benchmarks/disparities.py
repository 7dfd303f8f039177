"""Error of the estimated gaps on real records with race hidden, and the coverage of intervals.

Each draw of the labels is a question of its own, since a study's datasets share their labels.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import onomast
from benchmarks.asking import Warehouse
from benchmarks.common import CENSUS, GROUPS, P, truth

PAYROLLS = ["tx_houston_schools_2017", "tx_schools_2016", "tx_ut_2014", "tx_am_system_2014"]
TASKS = {
    "main": {
        "nc_orange_2022": ["democrat"],
        "nc_duplin_2021": ["democrat"],
        "tx_state_2017": ["high_pay"],
        "tx_houston_2014": ["high_pay"],
        "tx_cities_2017": ["high_pay"],
        "tx_universities_2017": ["high_pay"],
    },
    "further": {
        "nc_orange_2022": ["republican", "unaffiliated"],
        "nc_duplin_2021": ["republican", "unaffiliated"],
        "fl_sample": ["over_50", "female"],
        **{name: ["high_pay", "top_pay", "female"] for name in PAYROLLS},
    },
    "held out": {
        "nc_alamance_2024": ["democrat", "republican", "by_mail", "ballot_accepted"],
        "md_police_2021": ["supervisor", "female"],
        "ne_corrections_2019": ["ten_years_or_more", "on_parole"],
        "ga_jails_2017": ["felony_charge"],
        "ppp_phoenix_denver_2020": ["loan_over_10k"],
        "wi_la_crosse_2019": ["high_pay"],
        "ga_appling_2020": ["female"],
    },
    "no names": {
        "nc_mail_ballots_2024": ["ballot_accepted", "democrat"],
        "fars_deaths": ["restrained", "alcohol_positive", "rural", "night", "weekend", "speeding"],
    },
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
OPTIONS = {"race_ethnicity": "label", "reference": "white"}


def with_outcomes(people: pd.DataFrame, outcomes: list[str]) -> pd.DataFrame:
    """The names and places, the outcomes as yes or no, and no labels."""
    records = people.filter(INPUTS).dropna(axis=1, how="all")
    for outcome in outcomes:
        column, rule = OUTCOMES.get(outcome, (outcome, lambda x: x))
        records[outcome] = rule(people[column].dropna()).astype("boolean")
    return records.assign(label=pd.Series(dtype="string"))


def draws(people: pd.DataFrame, outcomes: list[str], n: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """The records with no labels, then with 1,000 or, in a small set, a fifth of them."""
    records, rng = with_outcomes(people, outcomes), np.random.default_rng(0)
    yield "none", records
    by_outcome = 1.0 + 3 * records[outcomes[0]].to_numpy(bool, na_value=False)
    size = min(N_LABELS, len(people) // 5)
    for _ in range(n):
        for kind, odds in {"random": np.ones(len(people)), "by outcome": by_outcome}.items():
            rows = rng.choice(len(people), size, replace=False, p=odds / odds.sum())
            yield kind, records.assign(label=people.race_ethnicity.iloc[rows])


def beside_truth(rows: pd.DataFrame, people: pd.DataFrame, outcomes: list[str]) -> pd.DataFrame:
    """The rows of the four large groups, if they have 300 people or, in a set under 7,000, 40."""
    sizes = people.race_ethnicity.value_counts().reindex(GROUPS[:4])
    values = with_outcomes(people, outcomes)[outcomes].astype(float)
    rates = values.groupby(people.race_ethnicity).mean()
    rates = rates.loc[sizes.index[sizes >= (300 if len(people) > 7_000 else 40)]]
    truths = pd.DataFrame({"rate": rates.stack(), "true_gap": (rates - rates.loc["white"]).stack()})
    return rows.query("level == 'yes'").join(truths, on=["group_name", "outcome"], how="inner")


def own_query(completed: pd.DataFrame, records: pd.DataFrame, outcomes: list[str]) -> pd.DataFrame:
    """What an analyst gets from `completed_records`, with a plain weighted mean."""
    p = completed[P].mul(~completed.is_business, axis=0).set_axis(GROUPS, axis=1)
    y = records[outcomes].astype(float)
    rates = (y.fillna(0).T @ p) / (y.notna().T @ p)
    rows = pd.DataFrame({"estimate": rates.stack(), "gap": rates.sub(rates.white, axis=0).stack()})
    return rows.rename_axis(["outcome", "group_name"]).reset_index().assign(level="yes")


def estimates(
    warehouse: Warehouse, name: str, outcomes: list[str], n_draws: int, every_door: bool
) -> Iterator[pd.DataFrame]:
    people, query = truth(name), ""
    for labels, records in draws(people, outcomes, n_draws):
        warehouse.load(records)
        query = query or warehouse.compiled("disparities", outcome=outcomes, **OPTIONS)
        doors = {"macro": warehouse.sql(query)}
        if every_door:
            models = ["--select", "+disparities", "--exclude", "path:models/reference"]
            warehouse.dbt("run", *models, outcomes=outcomes, **OPTIONS)
            doors["dbt"] = warehouse.sql("from disparities where is_recommended")
            with tempfile.TemporaryDirectory() as out:
                study = onomast.run(records, out, outcomes=outcomes, pack=CENSUS, **OPTIONS)
                doors["command"] = study.table("disparities")
                completed = own_query(study.table("completed_records"), records, outcomes)
                doors["query"] = completed.assign(estimator="combined")
        for door, rows in doors.items():
            yield beside_truth(rows, people, outcomes).assign(set=name, labels=labels, door=door)


def summary(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """In points and per cent. Each set and outcome has the same weight."""
    is_gap = rows.group_name != "white"
    covers_gap = rows.true_gap.between(rows.gap_low, rows.gap_high) * 1.0
    measures = pd.DataFrame(
        {
            "gap_error": (rows.gap - rows.true_gap).abs().where(is_gap),
            "gap_coverage": covers_gap.where(is_gap & rows.low.notna()),
            "rate_coverage": (rows.rate.between(rows.low, rows.high) * 1.0).where(rows.low.notna()),
            "rate_width": rows.high - rows.low,
        }
    )
    tasks = measures.groupby([rows[key] for key in dict.fromkeys([*keys, "set", "outcome"])]).mean()
    return (100 * tasks.groupby(keys).mean()).astype(float).round(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), help=f"of {', '.join(TASKS)}")
    parser.add_argument("--draws", type=int, default=3, help="draws of each kind of labels")
    parser.add_argument("--doors", action="store_true", help="run whole studies too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(Path(folder), CENSUS)
        parts = [
            part.assign(tasks=tasks)
            for tasks in args.tasks
            for task in TASKS[tasks].items()
            for part in estimates(warehouse, *task, args.draws, args.doors)
        ]
    rows = pd.concat(parts, ignore_index=True)
    reads_labels = rows.estimator.isin(["combined", "labels_only"])
    shown = rows[reads_labels | (rows.labels == "none")]
    print(summary(shown, ["tasks", "labels", "estimator", "door"]).to_string())
    print(summary(rows.query("door == 'macro' and labels == 'none'"), ["tasks", "set"]).to_string())


if __name__ == "__main__":
    main()
