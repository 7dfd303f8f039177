"""Completed records: what was recorded, and probabilities for the rest given that."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.core.errors import OnomastError
from onomast.reference.manifest import Manifest, output_groups
from onomast.stats import Floats, split
from onomast.steps.hispanic_races import HispanicRaces
from onomast.tables.arrays import BATCH, only, position, stacked

RULES = ("bayes", "simple")
# Records of a dataset from which its form is learned: enough for shares within about a point.
SAMPLE = 50_000

FORM_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("dataset", "race", "learned_from", "prior_source")]
    + [(name, pa.float64()) for name in ("census_share", "share")]
    + [(name, pa.float64()) for name in ("hispanic_tilt", "others_tilt", "unmarked")]
)


class Completer:
    """Works on a relation of dataset, record_id, p_<group>, the read labels, place_id and
    is_business. `counts` and `places` are ref_hispanic_races and ref_places."""

    def __init__(
        self,
        records: DuckDBPyRelation,
        counts: DuckDBPyRelation,
        places: DuckDBPyRelation,
        manifest: Manifest,
    ) -> None:
        self._groups = output_groups(manifest)
        self._ethnicity = manifest.get("ethnicity", "")
        self._races = [group for group in self._groups if group != self._ethnicity]
        self._census = HispanicRaces(counts, places, manifest) if self._ethnicity else None
        self._numbers = records.select(
            f"dataset, record_id, place_id, is_business, p_{', p_'.join(self._groups)}, "
            f"{position('race_label', self._races)} as race, "
            f"coalesce(cast(is_hispanic as integer), {split.UNKNOWN}) as hispanic"
        )

    def learn(self, datasets: list[str]) -> Any:
        """Each dataset's form, as one row for each race."""
        if not self._census:
            return FORM_SCHEMA.empty_table()
        people = self._numbers.filter("not is_business")
        told_first = "race < 0 and hispanic < 0, hash(record_id)"
        samples = (only(people, dataset=name).order(told_first).limit(SAMPLE) for name in datasets)
        files = [self._arrays(sample.to_arrow_table()) for sample in samples]
        lender = "other datasets" if any(map(_evidence, files)) else "census"
        rows = []
        for name, file, form in zip(datasets, files, split.learn_forms(files), strict=True):
            # Its likely Hispanics, and a trace of the nation's, in case it has none.
            census = np.vstack([file.census, self._census.of(pa.nulls(1, pa.string()))])
            weights = np.append(file.p_hispanic, split.TINY)
            numbers = {
                "census_share": np.average(census, 0, weights),
                "share": np.average(split.reweight(census, form.hispanic_tilt), 0, weights),
                "hispanic_tilt": form.hispanic_tilt,
                "others_tilt": form.others_tilt,
            }
            about = {
                "dataset": name,
                "learned_from": _evidence(file) or lender,
                "prior_source": "local" if self._census.is_local else "national",
                "unmarked": form.unmarked,
            }
            for i, race in enumerate(self._races):
                rows.append(about | {"race": race} | {k: v[i] for k, v in numbers.items()})
        return pa.Table.from_pylist(rows, FORM_SCHEMA)

    def complete(self, forms: Any, rule: str) -> Any:
        """An Arrow stream of the records' keys, p_<group> and p_race_<race>, in their order."""
        if rule not in RULES:
            raise OnomastError(f'"{rule}" is not a split rule. Use {" or ".join(RULES)}.')
        learned = {}
        for dataset, rows in forms.to_pandas().groupby("dataset"):
            row = rows.set_index("race").loc[self._races]
            tilts = row["hispanic_tilt"].to_numpy(), row["others_tilt"].to_numpy()
            learned[dataset] = split.Form(*tilts, row["unmarked"].iloc[0])
        names = [f"p_{g}" for g in self._groups]
        names += [f"p_race_{race}" for race in self._races] if self._census else []
        source = self._numbers.to_arrow_reader(BATCH)
        keys = [source.schema.field(key) for key in ("dataset", "record_id", "is_business")]
        flags = [(flag, pa.bool_()) for flag in ("has_race", "has_ethnicity")]
        schema = pa.schema([*keys, *flags, *((name, pa.float64()) for name in names)])

        def batches() -> Iterator[Any]:
            for batch in source:
                p = self._split(batch, learned, rule) if self._census else self._keep(batch)
                has_race = batch["race"].to_numpy() >= 0
                has_ethnicity = batch["hispanic"].to_numpy() >= 0 if self._census else has_race
                columns = [*(batch[key.name] for key in keys), has_race, has_ethnicity, *p.T]
                yield pa.record_batch(columns, schema=schema)

        return pa.RecordBatchReader.from_batches(schema, batches())

    def _keep(self, batch: Any) -> Floats:
        p, race = stacked(batch, [f"p_{g}" for g in self._groups]), batch["race"].to_numpy()
        p[race >= 0] = np.eye(len(self._groups))[race[race >= 0]]
        return p

    def _split(self, batch: Any, forms: dict[str, split.Form], rule: str) -> Floats:
        records, datasets = self._arrays(batch), batch["dataset"].dictionary_encode()
        p = np.empty((len(batch), 2 * len(self._races) + 1), order="F")
        for code, name in enumerate(datasets.dictionary.to_pylist()):
            rows = np.flatnonzero(datasets.indices.to_numpy() == code)
            hispanic, others, races = split.complete(records.take(rows), forms[name], rule)
            groups = np.insert(others, self._groups.index(self._ethnicity), hispanic, axis=1)
            p[rows] = np.hstack([groups, races])
        return p

    def _arrays(self, table: Any) -> split.Records:
        assert self._census
        return split.Records(
            table[f"p_{self._ethnicity}"].to_numpy(),
            stacked(table, [f"p_{race}" for race in self._races]),
            self._census.of(table["place_id"]),
            table["race"].to_numpy(),
            table["hispanic"].to_numpy(),
        )


def _evidence(file: split.Records) -> str | None:
    ethnicities = file.hispanic[file.race != split.UNKNOWN]
    return "labels" if 1 in ethnicities else "races" if split.UNKNOWN in ethnicities else None
