"""The method `fbisg`: surname and place, with the census counts taken as a noisy sample."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from onomast.core.errors import OnomastError
from onomast.reference.manifest import Manifest, output_groups
from onomast.stats import Floats
from onomast.stats.fbisg import fbisg
from onomast.steps.records import Records, datasets, probability_rows

# Records with no place take the whole country's shares, which no file could move.
_COUNTRY = 1e15


def score_fbisg(
    records: DuckDBPyRelation,
    places: DuckDBPyRelation,
    nation: DuckDBPyRelation,
    manifest: Manifest,
    prefix: str = "p_surname_",
) -> Any:
    """Probability rows for `records`, which have dataset, record_id, place_id and the method
    `surname` under `prefix`. `places` and `nation` are ref_places and ref_nation."""
    groups = output_groups(manifest)
    country = nation.df().iloc[0]
    parts = {group["slug"]: group["parts"] for group in manifest.get("merge", [])}
    members = [parts.get(g, [g]) for g in groups]
    residents = np.array([sum(country[f"share_{m}"] for m in ms) for ms in members])
    named = np.array([sum(np.exp(country[f"log_surname_prior_{m}"]) for m in ms) for ms in members])

    def scores() -> Iterator[tuple[Records, str, Floats]]:
        used = places.join(records.select("place_id").distinct().set_alias("used"), "place_id")
        census = used.select("place_id", *(f"n_{g}" for g in groups)).df().set_index("place_id")
        for dataset in datasets(records):
            here = Records(records, dataset)
            likelihood = here.numbers([prefix + g for g in groups])
            likelihood /= np.maximum(named, 1e-12)
            codes, ids = here.codes("place_id")
            counts = np.vstack([residents * _COUNTRY, census.loc[ids].to_numpy(float)])
            q, is_converged = fbisg(likelihood, codes + 1, counts)
            if not is_converged:
                raise OnomastError(
                    "fBISG did not converge, which happens when a place has far more records than "
                    "the pack has residents. Build the pack from real counts, not from shares."
                )
            yield here, "fbisg", q

    return probability_rows(records, groups, scores())
