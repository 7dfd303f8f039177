"""Scored, name-free records, from a relation to the frame that the learner reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.learning.inputs import BUILT_IN, STEPS, feature_aliases
from onomast.learning.people import find_people
from onomast.tables.arrays import BATCH, position

CARRIED = ("dataset", "record_position", "is_hispanic")


def read_records(
    records: DuckDBPyRelation, groups: Sequence[str], others: Sequence[str], full: str = "p_"
) -> pd.DataFrame:
    """The evidence, a `label` (-1 for none), a `weight` (0 for a business) and `others`.

    `full` is that method's prefix.
    """
    sources = [*STEPS[:-1], full]
    evidence = {
        step + group: f"cast({source}{group} as float) as {step}{group}"
        for source, step in zip(sources, STEPS, strict=True)
        for group in groups
    }
    label = f"case when has_label and weight > 0 then {position('group_label', groups)} else -1 end"
    rest = [*BUILT_IN, f"cast({label} as tinyint) as label", *CARRIED, *others]
    rest += ["case when is_business then 0 else weight end as weight"]
    # Copying batch by batch frees each in turn, and so halves the peak of memory.
    values = np.empty((len(evidence), records.count("*").fetchall()[0][0]), np.float32)
    stream = records.select(", ".join([*evidence.values(), *rest])).to_arrow_reader(BATCH)
    start, parts = 0, []
    for batch in stream:
        values[:, start : start + len(batch)] = batch.columns[: len(evidence)]
        parts.append(pa.concat_batches([batch.drop_columns(list(evidence))]))
        start += len(batch)
    schema = pa.schema(list(stream.schema)[len(evidence) :])
    frame: pd.DataFrame = pa.Table.from_batches(parts, schema).to_pandas(split_blocks=True)
    return pd.concat([pd.DataFrame(values.T, columns=list(evidence), copy=False), frame], axis=1)


def prepare(records: pd.DataFrame, groups: Sequence[str], features: Sequence[str]) -> pd.DataFrame:
    """Add `person`, type the `features` as the user gave them, and undo a tilt in the labels.

    Being Hispanic is a label by itself, while anyone else needs a race too. Where races are often
    missing, the labels would hold too many Hispanics, so those count for less in step.
    """
    has_label = records["label"] >= 0
    is_other = records["is_hispanic"].eq(False).fillna(False).astype(bool) & (records["weight"] > 0)
    is_hispanic = records["is_hispanic"].eq(True).fillna(False).astype(bool)
    answered = has_label.where(is_other).astype(np.float64).groupby(records["dataset"])
    weight = records["weight"] * answered.transform("mean").where(is_hispanic & has_label).fillna(1)
    aliases = feature_aliases(features)
    codes = [a for a, given in zip(aliases, features, strict=True) if given.endswith(":category")]
    records = records.assign(weight=weight, person=find_people(records, groups, aliases))
    return records.astype(dict.fromkeys(codes, "category"))
