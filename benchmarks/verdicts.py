"""Do the figures that a verdict lets through hold? python -m benchmarks.verdicts

Real sets are cut to 6,000 records, and most of their labels are hidden. Each group's recommended
share, rate and gap is then set beside the truth.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.asking import Warehouse
from benchmarks.common import CENSUS
from benchmarks.shares import SETS, labelled

VOUCHERS = ["nc_duplin_2021", "tx_cities_2017", "tx_houston_2014"]
FIGURES = """
    select dataset, group_name, 'share' as figure, share as estimate, low, high
    from group_shares where is_recommended and rule = 'every_person'
    union all
    select dataset, group_name, 'rate', estimate, low, high
    from disparities where is_recommended and level = 'yes'
    union all
    select dataset, group_name, 'gap', gap, gap_low, gap_high
    from disparities where is_recommended and level = 'yes' and group_name <> 'white'
"""


def judged(warehouse: Warehouse, people: pd.DataFrame, has_label: pd.Series) -> pd.DataFrame:
    """The figures of datasets that lack some labels, with their verdicts and the truth."""
    warehouse.load(people.assign(label=people["label"].where(has_label)))
    models = ["+verdicts", "+group_shares", "+disparities", "--exclude", "path:models/reference"]
    options = {"dataset": "source", "race_ethnicity": "label", "reference": "white"}
    warehouse.dbt("run", "--select", *models, outcomes=["outcome"], **options)
    rates = people.pivot_table("outcome", "source", "label").astype(float)
    truths = {
        "share": pd.crosstab(people["source"], people["label"], normalize="index"),
        "rate": rates,
        "gap": rates.sub(rates["white"], axis=0),
    }
    true = pd.concat({name: table.stack() for name, table in truths.items()}).rename("true")
    rows = warehouse.sql(f"from ({FIGURES}) natural join verdicts")
    rows = rows[rows["dataset"].isin(people["source"][~has_label])]
    return rows.join(true, ["figure", "dataset", "group_name"]).dropna(subset="true")


def main() -> None:
    sets = {name: labelled(name)[:6_000] for names in SETS.values() for name in names}
    people = pd.concat(sets, names=["set", "row"]).reset_index()
    people["source"] = people.pop("set")
    is_first_half = people["row"] % 2 == 0
    halves = people.assign(source=people["source"] + is_first_half.map({True: " a", False: " b"}))
    designs = {
        "no labels": (people, people["row"] < 0),
        "1,000 of each set's own": (people, people["row"] < 1_000),
        "three sets lend to the rest": (people, people["source"].isin(VOUCHERS)),
        "half of each set lends to its other half": (halves, is_first_half),
    }
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(Path(folder), CENSUS)
        rows = pd.concat({name: judged(warehouse, *design) for name, design in designs.items()})
    rows = rows.rename_axis(["labels", None]).assign(
        covered=100 * rows["true"].between(rows["low"], rows["high"]),
        miss=100 * (rows["estimate"] / rows["true"] - 1).abs().where(rows["figure"] == "share"),
    )
    print(
        rows.groupby(["labels", "verdict"])
        .agg(
            figures=("covered", "size"),
            covered=("covered", "mean"),
            median_share_miss=("miss", "median"),
            largest=("miss", "max"),
        )
        .round(1)
        .to_string()
    )
    large = rows.loc["no labels"].query("figure == 'share' and true > 0.1")
    print(f"Groups of over a tenth, with no labels: {large['verdict'].value_counts().to_dict()}")


if __name__ == "__main__":
    main()
