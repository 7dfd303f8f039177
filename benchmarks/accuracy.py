"""Accuracy of the methods that need no labels, on every real set that has names."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import onomast
from benchmarks.common import GROUPS, TEN_SETS, P, hand_till, log_loss, one_hot, share_error, truth

METHODS = ["bisg", "bifsg", "full"]


def main() -> None:
    overall, by_group = [], []
    for name in [*TEN_SETS, "fl_sample", "ga_appling_2020"]:
        records = truth(name)
        labels = records["race_ethnicity"]
        for method in METHODS:
            p = onomast.impute(records, method)[P].to_numpy()
            row = {"set": name, "method": method}
            measures = {f.__name__: f(labels, p) for f in (log_loss, hand_till, share_error)}
            overall.append(row | measures | {"scored": np.isfinite(p).all(axis=1).mean()})
            for group, y, q in zip(GROUPS, one_hot(labels).T, p.T, strict=True):
                if name in TEN_SETS and y.any():
                    misses = np.bincount(np.minimum(q * 5, 4).astype(int), q - y)
                    by_group.append(
                        row
                        | {"group": group, "auc": roc_auc_score(y, q)}
                        | {"calibration_error": 100 * np.abs(misses).sum() / len(y)}
                        | {"predicted": 100 * q.mean(), "true": 100 * y.mean()}
                    )
    table = pd.DataFrame(overall)
    print(table.pivot(index="set", columns="method").round(4).to_string())
    print("\nMean of the ten nc_ and tx_ sets")
    ten = table[table["set"].isin(TEN_SETS)]
    print(ten.groupby("method").mean(numeric_only=True).round(4).to_string())
    print("\nEach group against the rest, mean of those sets; errors and shares in points")
    means = pd.DataFrame(by_group).groupby(["group", "method"], sort=False).mean(numeric_only=True)
    print(means.round(3).to_string())


if __name__ == "__main__":
    main()
