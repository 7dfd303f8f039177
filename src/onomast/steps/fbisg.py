"""The method `fbisg`: surname and place, with the census counts taken as a noisy sample."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from onomast.errors import OnomastError
from onomast.packs.manifest import Manifest, output_groups
from onomast.stats import Floats
from onomast.stats.fbisg import fbisg
from onomast.steps.records import Records, datasets, probability_rows

# Records with no place take the whole country's shares, which no file could move.
_COUNTRY = 1e15


def score_fbisg(
    records: DuckDBPyRelation,
    places: DuckDBPyRelation,
    priors: DuckDBPyRelation,
    manifest: Manifest,
    prefix: str = "p_surname_",
) -> Any:
    """Probability rows for `records`, which have dataset, record_id, place_id and the method
    `surname` under `prefix`. `places` and `priors` are ref_places and ref_place_priors."""
    groups = output_groups(manifest)
    country = priors.filter("place_id is null").df().iloc[0]
    parts = {group["slug"]: group["parts"] for group in manifest.get("merge", [])}

    def shares(kind: str) -> Floats:
        logs = [[country[f"log_{kind}_{part}"] for part in parts.get(g, [g])] for g in groups]
        return np.array([np.exp(group).sum() for group in logs])

    def scores() -> Iterator[tuple[Records, str, Floats]]:
        census = places.select("place_id", *(f"n_{g}" for g in groups)).df().set_index("place_id")
        for dataset in datasets(records):
            here = Records(records, dataset)
            likelihood = here.numbers([prefix + g for g in groups])
            likelihood /= np.maximum(shares("surname_prior"), 1e-12)
            codes, ids = here.codes("place_id")
            counts = np.vstack([shares("textbook") * _COUNTRY, census.loc[ids].to_numpy(float)])
            q, is_converged = fbisg(likelihood, codes + 1, counts)
            if not is_converged:
                raise OnomastError(
                    "fBISG did not converge, which happens when a place has far more records than "
                    "the pack has residents. Build the pack from real counts, not from shares."
                )
            yield here, "fbisg", q

    return probability_rows(records, groups, scores())
