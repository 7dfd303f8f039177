"""The study's figures: python -m benchmarks.study sets | split"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import log_loss

import onomast
from benchmarks.common import CENSUS, GROUPS, SHARED, TEN_SETS


def sets(folder: Path) -> None:
    """A study of each set on its own, so that `learned` is cross-fitted within it."""
    overall, by_group = [], []
    for name in [*TEN_SETS, "fl_sample", "ga_appling_2020", "fars_deaths"]:
        source = SHARED / "truth" / f"{name}.parquet"
        study = onomast.run(source, out=folder, race_ethnicity="race_ethnicity", pack=CENSUS)
        scores = study.table("method_scores").set_index("method")
        row = {"set": name, "n": scores["n"]["full"], "chosen": scores["is_chosen"].idxmax()}
        for column in "log_loss", "hand_till_auc", "share_error":
            row |= {f"{column} {m}": scores[column][m] for m in ("bisg", "full", "learned")}
        overall.append(row)
        groups = (
            study.table("classification")
            .query("method == 'full'")
            .merge(
                study.table("roc_curves").query("method == 'full' and threshold == 0")[
                    ["group_name", "auc"]
                ]
            )
        )
        verdicts = study.table("verdicts")[["group_name", "verdict"]]
        by_group.append(groups.merge(verdicts).query("n >= 30 and dataset in @TEN_SETS"))
    show(pd.DataFrame(overall))
    rows = pd.concat(by_group).assign(share_ratio=lambda t: t.predicted_share / t.true_share)
    measures = rows.groupby("group_name")[["auc", "sensitivity", "precision", "share_ratio"]]
    summary = measures.median().assign(sets=measures.size())
    show(summary.join(pd.crosstab(rows["group_name"], rows["verdict"])).loc[GROUPS].reset_index())


def split(_: Path) -> None:
    """Pr(Hispanic) with race given and ethnicity hidden, where both were asked."""
    rows = []
    for name in "tx_schools_2016", "fars_deaths":
        records = pd.read_parquet(SHARED / "truth" / f"{name}.parquet")
        records = records.dropna(subset=["race", "hispanic"])
        truth = records.pop("hispanic").astype(bool)
        for rule, options in {
            "bisg, simple": {"method": "bisg", "split_rule": "simple"},
            "full, simple": {"split_rule": "simple"},
            "full, bayes": {},
        }.items():
            p = onomast.impute(records, race="race", split=True, pack=CENSUS, **options)[
                "p_hispanic"
            ]
            loss = log_loss(truth, p.clip(1e-4, 1 - 1e-4))
            rows.append((name, len(p), rule, loss, p.mean(), truth.mean()))
    show(pd.DataFrame(rows, columns=["set", "n", "rule", "log_loss", "predicted", "true"]))


def show(table: pd.DataFrame) -> None:
    print(table.to_string(index=False, float_format="{:.3f}".format), end="\n\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"sets": sets, "split": split}[sys.argv[1]](Path(scratch))
