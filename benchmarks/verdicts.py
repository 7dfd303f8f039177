"""Do verdicts foretell real errors? python -m benchmarks.verdicts

Each of ten real sets is cut to 5,000 records, and its labels are hidden. A verdict is then set
beside the true relative miss in the group's imputed total.
"""

import tempfile

import pandas as pd

import onomast
from benchmarks.common import CENSUS, TEN_SETS, truth

COLUMNS = ["first_name", "middle_name", "last_name", "zip", "county", "state", "race_ethnicity"]
VOUCHERS = ["nc_duplin_2021", "tx_cities_2017", "tx_houston_2014"]


def misses(sets: dict[str, pd.DataFrame], n_labels: dict[str, int]) -> pd.DataFrame:
    """The verdicts on datasets that are not fully labelled, with the miss among the unlabelled."""
    shown = {
        name: rows.assign(race_ethnicity=rows["race_ethnicity"].head(n_labels.get(name, 0)))
        for name, rows in sets.items()
    }
    with tempfile.TemporaryDirectory() as out:
        study = onomast.run(shown, out=out, race_ethnicity="race_ethnicity", pack=CENSUS)
        verdicts, coverage = study.table("verdicts"), study.table("audit_coverage")
    true = pd.concat(sets, names=["dataset"]).groupby("dataset")["race_ethnicity"].value_counts()
    true = true.rename_axis(["dataset", "group_name"]).reset_index(name="n_true")
    found = verdicts.merge(coverage).merge(true).query("n_true > n_labelled")
    miss = (found["n_expected"] - found["n_true"]) / (found["n_true"] - found["n_labelled"])
    return found.assign(miss=100 * miss.abs())


def main() -> None:
    sets = {name: truth(name)[COLUMNS].head(5000) for name in TEN_SETS}
    designs = {
        "1,000 of each set's own labels": dict.fromkeys(sets, 1000),
        "three sets vouch for seven": dict.fromkeys(VOUCHERS, 5000),
    }
    for title, n_labels in designs.items():
        by_verdict = misses(sets, n_labels).groupby("verdict")["miss"]
        print(f"{title}: miss in %\n{by_verdict.agg(['size', 'median', 'max']).round(1)}\n")


if __name__ == "__main__":
    main()
