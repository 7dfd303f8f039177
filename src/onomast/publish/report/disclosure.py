"""Make a study's aggregate tables fit to share. The report and the CSV files see only these."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from onomast.publish.report.suppression import hide_cells
from onomast.stats import Bools

# Every other number in a suppressed row is blanked, so that a new column is safe by default.
NOT_ABOUT_PEOPLE = ["bin", "bin_low", "bin_high", "threshold", "benchmark_share", "census_share"]
# Counts that may be small in a row that is shown.
PRIVATE_COUNTS = ["n_observed", "n_predicted", "n_used", "n_labelled", "n_holders"]
SUMS_OF_COUNTS = ["log_loss", "brier", "calibration_error", "share_error"]


def publishable(
    tables: Mapping[str, pd.DataFrame], min_cell: float, ethnicity: str | None
) -> dict[str, pd.DataFrame]:
    """The tables that may be shared, with small cells and their complements blanked."""
    cells = _Cells(tables["audit_coverage"], tables["classification"], min_cell)
    hiders: dict[str, Callable[[pd.DataFrame], Bools | pd.Series]] = {
        "match_rates": lambda t: hide_cells(t, [["dataset", "evidence"]], min_cell),
        "method_scores": lambda t: t["n"] < min_cell,
        "calibration": lambda t: hide_cells(
            t, [["dataset", "method", "group_name"]], min_cell, cells.few_judged(t)
        ),
        "classification": cells.few_judged,
        "confusion": cells.confusion,
        "pairwise_auc": lambda t: cells.few_judged(t) | cells.few_judged(t, "other_group"),
        "roc_curves": cells.few_judged,
        "split_shares": lambda t: cells.split(t.assign(group_name=ethnicity or "")),
        "group_shares": lambda t: cells.estimates(t, ["rule"]) | cells.close_rules(t),
        "disparities": lambda t: cells.estimates(t, ["outcome"], ["stratum"]) | cells.levels(t),
    }
    public = {name: _blank(tables[name], hide(tables[name])) for name, hide in hiders.items()}
    public |= {name: tables[name] for name in ("disparity_estimators", "provenance")}
    # With one rule's share and the difference, another's could be had back.
    shares = public["group_shares"]
    is_partial = shares.groupby(["dataset", "estimator", "group_name"])["is_suppressed"]
    shares["rule_difference"] = shares["rule_difference"].mask(is_partial.transform("any"))
    public["method_scores"] = cells.without_hidden_shares(public["method_scores"])
    public["verdicts"] = tables["verdicts"].select_dtypes(exclude="number")
    # The very name of a small stratum or a rare level may point to a person.
    strata = tables["disparities"].groupby(
        ["dataset", "outcome", "level", "estimator", "stratum"], dropna=False
    )
    is_named = strata["n_expected"].transform("sum") >= min_cell - 1e-6
    disparities = _without_hidden_reference(public["disparities"])
    is_rare = tables["disparities"]["n_holders"].astype(float) < min_cell
    public["disparities"] = disparities[(is_named | disparities["stratum"].isna()) & ~is_rare]
    public["sensitivity"] = _as_published(tables["sensitivity"], public["disparities"])
    return {name: t.drop(columns=PRIVATE_COUNTS, errors="ignore") for name, t in public.items()}


class _Cells:
    """Which rows to hide. Tables hide the same groups, lest one give what another holds back."""

    def __init__(self, coverage: pd.DataFrame, classified: pd.DataFrame, min_cell: float) -> None:
        self.coverage, self.classified, self.min_cell = coverage, classified, min_cell
        self.labelled, self.expected = (
            coverage[hide_cells(coverage.assign(n=coverage[count]), [["dataset"]], min_cell)]
            for count in ("n_labelled", "n_expected")
        )
        # Another tool may have scored only some of a group's labelled records.
        start = _among(classified, self.labelled)
        self.judged = classified[hide_cells(classified, [["dataset", "method"]], min_cell, start)]

    def few_judged(self, table: pd.DataFrame, group: str = "group_name") -> Bools:
        return _among(table.assign(group_name=table[group]), self.judged, "method")

    def without_hidden_shares(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The accuracy of always guessing one group is that group's share of the labels."""
        keys, groups, scores = ["dataset", "method"], self.classified, scores.copy()
        rows, methods = pd.MultiIndex.from_frame(scores[keys]), groups.groupby(keys)
        for column, is_guess in {
            "baseline_accuracy": groups["true_share"] == methods["true_share"].transform("max"),
            "accuracy": groups["n_predicted"] == methods["n_predicted"].transform("sum"),
        }.items():
            telling = groups.loc[is_guess & self.few_judged(groups), keys]
            scores.loc[rows.isin(pd.MultiIndex.from_frame(telling)), column] = None
        # A method that gives everyone the same probabilities has scores that are sums of counts.
        hiding = pd.MultiIndex.from_frame(groups.loc[self.few_judged(groups), keys])
        is_constant = (scores["hand_till_auc"] - 0.5).abs() < 1e-9
        scores.loc[rows.isin(hiding) & is_constant, SUMS_OF_COUNTS] = None
        return scores

    def confusion(self, table: pd.DataFrame) -> Bools:
        hidden = self.few_judged(table, "true_group")
        # Sensitivity gives the diagonal, so only a cell off it can cover another.
        off = (table["true_group"] != table["predicted_group"]).to_numpy()
        totals = [["dataset", "method", side] for side in ("true_group", "predicted_group")]
        hidden[off] = hide_cells(table[off], totals, self.min_cell, hidden[off])
        return np.asarray(hidden | (table["n"] < self.min_cell))

    def split(self, table: pd.DataFrame) -> Bools:
        """The cells are the races of the group that is an ethnicity, named in `group_name`."""
        sizes = table.merge(self.coverage, "left", on=["dataset", "group_name"])
        is_labels = (table["learned_from"] == "labels").to_numpy()
        people = np.where(is_labels, sizes["n_labelled"], sizes["n_expected"])
        start = (is_labels & _among(table, self.labelled)) | _among(table, self.expected)
        cells = table.assign(n=table["share"] * people)
        return hide_cells(cells, [["dataset"]], self.min_cell, start)

    def levels(self, table: pd.DataFrame) -> Bools:
        """An outcome's rates add up to one, so a rare level needs another to cover it."""
        by_level = table.groupby(["dataset", "outcome", "level"], dropna=False)
        cells = by_level["n_holders"].max().astype(float).fillna(np.inf).reset_index(name="n")
        is_held = by_level["estimate"].max().to_numpy() > 0
        hidden = np.zeros(len(cells), bool)
        hidden[is_held] = hide_cells(cells[is_held], [["dataset", "outcome"]], self.min_cell)
        return np.asarray(hidden[by_level.ngroup()])

    def close_rules(self, table: pd.DataFrame) -> Bools:
        """Counting rules differ by the people named second, who must not be a small cell."""
        groups = table.pivot_table("n_expected", ["dataset", "group_name"], "rule")
        groups = groups.reindex(columns=["every_person", "first_named"])
        later = (groups["every_person"] - groups["first_named"]).groupby("dataset").sum(min_count=1)
        is_few = table["dataset"].map(later) < self.min_cell - 1e-6
        return np.asarray(is_few & (table["rule"] != "every_person"))

    def estimates(self, table: pd.DataFrame, scope: list[str], strata: Sequence[str] = ()) -> Bools:
        """Groups add up to the whole of each stratum, and strata to the whole of each group."""
        scope = ["dataset", "estimator", *scope]
        # An outcome's levels and a share's benchmarks repeat a cell, and are hidden together.
        by_cell = table.groupby([*scope, *strata, "group_name"], dropna=False)
        cells = by_cell[["n_used", "n_expected"]].min().min(axis=1).reset_index(name="n")
        totals = [[*scope, *strata], [*scope, "group_name"]] if strata else [scope]
        is_labels_only = (cells["estimator"] == "labels_only").to_numpy()
        start = _among(cells, self.expected) | (is_labels_only & _among(cells, self.labelled))
        return np.asarray(hide_cells(cells, totals, self.min_cell, start)[by_cell.ngroup()])


def _among(table: pd.DataFrame, chosen: pd.DataFrame, *more: str) -> Bools:
    """Which rows have the dataset and group of one of the `chosen` rows."""
    keys = ["dataset", "group_name", *more]
    rows, wanted = (pd.MultiIndex.from_frame(frame[keys]) for frame in (table, chosen))
    return np.asarray(rows.isin(wanted))


def _blank(table: pd.DataFrame, hidden: Bools | pd.Series) -> pd.DataFrame:
    figures = table.select_dtypes("number").columns.difference(NOT_ABOUT_PEOPLE)
    table = table.astype(dict.fromkeys(table[figures].select_dtypes("integer"), "Int64"))
    table.loc[hidden, figures] = None
    return table.assign(is_suppressed=hidden)


def _as_published(sensitivity: pd.DataFrame, disparities: pd.DataFrame) -> pd.DataFrame:
    """A varied gap is shown only where the gap itself is."""
    keys = ["dataset", "outcome", "level", "group_name"]
    gaps = disparities[disparities["is_recommended"] & disparities["stratum"].isna()]
    rows = sensitivity.drop(columns="is_suppressed")
    rows = rows.merge(gaps[keys].assign(is_suppressed=gaps["gap"].isna()), on=keys)
    return rows.assign(gap=rows["gap"].mask(rows["is_suppressed"]))


def _without_hidden_reference(table: pd.DataFrame) -> pd.DataFrame:
    """A gap or a ratio, beside the group's own estimate, would give back the reference's."""
    is_reference = table["group_name"] == table["reference_group"]
    keys = [table[key] for key in ("dataset", "outcome", "level", "stratum", "estimator")]
    lost = (is_reference & table["is_suppressed"]).groupby(keys, dropna=False).transform("any")
    return table.assign(**table.filter(regex="^(gap|ratio)").mask(lost, axis=0))
