"""Scored, name-free records, from a relation to the frame that the learner reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation

from onomast.learning.inputs import BUILT_IN, STEPS, feature_aliases
from onomast.learning.people import find_people
from onomast.steps.columns import position

CARRIED = ("dataset", "record_position", "weight", "is_hispanic")


def read_records(
    records: DuckDBPyRelation, groups: Sequence[str], others: Sequence[str], full: str = "p_"
) -> pd.DataFrame:
    """The evidence, a `label` (-1 for none) and `others`. `full` is that method's prefix."""
    sources = [*STEPS[:-1], full]
    evidence = [
        f"cast({source}{group} as float) as {step}{group}"
        for source, step in zip(sources, STEPS, strict=True)
        for group in groups
    ]
    label = f"case when has_label and weight > 0 then {position('group_label', groups)} else -1 end"
    columns = [*evidence, *BUILT_IN, f"cast({label} as tinyint) as label", *CARRIED, *others]
    table = records.select(", ".join(columns)).to_arrow_table()
    return table.to_pandas(split_blocks=True, self_destruct=True)


def prepare(records: pd.DataFrame, groups: Sequence[str], features: Sequence[str]) -> pd.DataFrame:
    """Add `person`, type the `features` as the user gave them, and undo a tilt in the labels.

    Being Hispanic is a label by itself, while anyone else needs a race too. Where races are often
    missing, the labels would hold too many Hispanics, so those count for less in step.
    """
    has_label = records["label"] >= 0
    is_other = records["is_hispanic"].eq(False).fillna(False).astype(bool)
    is_hispanic = records["is_hispanic"].eq(True).fillna(False).astype(bool)
    answered = has_label.where(is_other).astype(np.float64).groupby(records["dataset"])
    weight = records["weight"] * answered.transform("mean").where(is_hispanic & has_label).fillna(1)
    aliases = feature_aliases(features)
    codes = [a for a, given in zip(aliases, features, strict=True) if given.endswith(":category")]
    records = records.assign(weight=weight, person=find_people(records, groups, aliases))
    return records.astype(dict.fromkeys(codes, "category"))
