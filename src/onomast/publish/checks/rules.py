"""What a study must satisfy, as bounds on figures from its audit tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

AUDITS = ["audit_probabilities", "audit_records", "audit_coverage", "audit_thresholds"]
INVARIANTS = {
    "missing": "No probability is missing",
    "out_of_range": "Every probability is between 0 and 1",
    "not_summing_to_one": "Each record's probabilities sum to one",
    "lost": "No record is lost",
    "doubled": "No record is doubled",
}


@dataclass(frozen=True, eq=False)
class Rule:
    """A bound on `values`, which are indexed by where each was measured.

    An invariant counts faulty records, and allows none. Any other rule has a `minimum`.
    """

    name: str
    claim: str
    values: pd.Series
    minimum: float | None = None
    cure: str = ""
    unchecked: str = "the study has no such table"

    @property
    def is_invariant(self) -> bool:
        return self.minimum is None

    def failure(self) -> str:
        """The claim, where it fails, and what to do."""
        fails = self.values > 0 if self.minimum is None else self.values < self.minimum
        places = "; ".join(f"{place}: {value:,.10g}" for place, value in self.values[fails].items())
        found = "" if self.values.dtype == bool else f" Found in {places}."
        return f"{self.claim}.{found} {self.cure}"

    def skip_note(self) -> str:
        return f"Skipped {self.name}: {self.unchecked}."


def study_rules(tables: Mapping[str, pd.DataFrame], limits: Mapping[str, float]) -> list[Rule]:
    return [
        *_invariants(tables["audit_probabilities"]),
        *_match_rates(tables["audit_records"].set_index("dataset"), limits),
        *_coverage(tables["audit_coverage"], limits),
    ]


def _invariants(audit: pd.DataFrame) -> Iterator[Rule]:
    audit = audit.set_index(audit["dataset"] + ", " + audit["method"])
    cure = "Do not use these results. Run the study again."
    for stage in "before_split", "after_split":
        for fault, claim in INVARIANTS.items():
            counts = audit.loc[audit["stage"] == stage, f"n_{fault}"]
            when = stage.replace("_", " the ")
            yield Rule(f"{fault}_{stage}", f"{claim} {when}", counts, cure=cure)


def _match_rates(audit: pd.DataFrame, limits: Mapping[str, float]) -> Iterator[Rule]:
    for kind in "name", "place":
        minimum = limits[f"min_{kind}_match"]
        yield Rule(
            f"{kind}_match_rate",
            f"At least {minimum * 100:g}% of each dataset's {kind}s are found in the pack",
            audit[f"{kind}_match_rate"].dropna(),
            minimum,
            cure=f"Check which columns were read as {kind}s, and that the pack suits the records.",
            unchecked=f"the study has no {kind}s",
        )


def _coverage(audit: pd.DataFrame, limits: Mapping[str, float]) -> Iterator[Rule]:
    groups = audit.groupby("group_name")[["n_labelled", "n_expected"]].sum()
    n_labelled, minimum = groups["n_labelled"].sum(), limits["min_labels"]
    yield Rule(
        "label_coverage",
        f"Ground truth covers at least {minimum:,.0f} records",
        pd.Series({"the study": n_labelled} if n_labelled else {}),
        minimum,
        cure="Label more records.",
        unchecked="the study has no labels, so coverage was not checked",
    )
    is_large = groups["n_expected"] > limits["min_group_share"] * groups["n_expected"].sum()
    minimum = limits["min_group_labels"]
    for group, n in groups.loc[is_large & (n_labelled > 0), "n_labelled"].items():
        # Only yes or no is validated: the count would give away a suppressed cell.
        yield Rule(
            f"label_coverage_{group}",
            f"Ground truth covers at least {minimum:,.0f} records of the group {group}",
            pd.Series({"the study": n >= minimum}),
            minimum=1,
            cure="Label more of them, or withhold the group's figures.",
        )
