"""Learns how each dataset's form records race, for the macro `split_records` to apply."""

from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from onomast.reference.manifest import Manifest, output_groups
from onomast.stats import split
from onomast.tables.arrays import only, position, stacked

# Records of a dataset from which its form is learned: enough for shares within about a point.
SAMPLE = 50_000

FORM_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("dataset", "race", "learned_from", "prior_source")]
    + [(name, pa.float64()) for name in ("census_share", "share")]
    + [(name, pa.float64()) for name in ("hispanic_tilt", "others_tilt", "unmarked")]
)


def learn_forms(
    records: DuckDBPyRelation, census: DuckDBPyRelation, manifest: Manifest, datasets: list[str]
) -> Any:
    """Each dataset's form, as one row for each race.

    `records` are as int_records__imputed, and `census` is ref_hispanic_races.
    """
    if not (ethnicity := manifest.get("ethnicity")):
        return FORM_SCHEMA.empty_table()
    races = [group for group in output_groups(manifest) if group != ethnicity]
    shares = [f"census_{race}" for race in races]
    people = records.filter("not is_business").select(
        f"dataset, record_id, columns('^(p|census)_'), {position('race_label', races)} as race, "
        f"coalesce(cast(is_hispanic as integer), {split.UNKNOWN}) as hispanic"
    )

    def sample(dataset: str) -> split.Records:
        told_first = only(people, dataset=dataset).order(
            "race < 0 and hispanic < 0, hash(record_id)"
        )
        table = told_first.limit(SAMPLE).to_arrow_table()
        return split.Records(
            table[f"p_{ethnicity}"].to_numpy(),
            stacked(table, [f"p_{race}" for race in races]),
            stacked(table, shares),
            table["race"].to_numpy(),
            table["hispanic"].to_numpy(),
        )

    files = [sample(dataset) for dataset in datasets]
    nation = stacked(only(census, place_id="nation:all").to_arrow_table(), shares)
    lender = "other datasets" if any(map(_evidence, files)) else "census"
    rows = []
    for name, file, form in zip(datasets, files, split.learn_forms(files), strict=True):
        # Its likely Hispanics, and a trace of the nation's, in case it has none.
        prior, weights = np.vstack([file.census, nation]), np.append(file.p_hispanic, split.TINY)
        numbers = {
            "census_share": np.average(prior, 0, weights),
            "share": np.average(split.reweight(prior, form.hispanic_tilt), 0, weights),
            "hispanic_tilt": form.hispanic_tilt,
            "others_tilt": form.others_tilt,
        }
        about = {
            "dataset": name,
            "learned_from": _evidence(file) or lender,
            "prior_source": "local" if len(census) > 1 else "national",
            "unmarked": form.unmarked,
        }
        for i, race in enumerate(races):
            rows.append(about | {"race": race} | {k: v[i] for k, v in numbers.items()})
    return pa.Table.from_pylist(rows, FORM_SCHEMA)


def _evidence(file: split.Records) -> str | None:
    ethnicities = file.hispanic[file.race != split.UNKNOWN]
    return "labels" if 1 in ethnicities else "races" if split.UNKNOWN in ethnicities else None
