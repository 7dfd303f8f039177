"""Pr(race | Hispanic, place) from the pack's table, shrunk towards wider areas."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from onomast.reference.manifest import Manifest
from onomast.stats import Floats

NATION = "nation:all"
# The ACS interviews about one person in ten over five years, so this is some ten interviews.
WIDER_AREA_PEOPLE = 100


class HispanicRaces:
    def __init__(
        self, counts: DuckDBPyRelation, places: DuckDBPyRelation, manifest: Manifest
    ) -> None:
        groups = manifest.get("merge") or manifest["groups"]
        groups = [group for group in groups if group["slug"] != manifest["ethnicity"]]
        self.races = [group["slug"] for group in groups]
        sums = [
            " + ".join(
                f"n_{part}" if f"n_{part}" in counts.columns else "0"
                for part in group.get("parts", [group["slug"]])
            )
            for group in groups
        ]
        rows = counts.select(", ".join(["place_id", *sums])).fetchall()
        self._counts = {place: np.array(numbers, dtype=float) for place, *numbers in rows}
        self.is_local = any(place != NATION for place in self._counts)
        links = places.select("place_id", "parent_id").fetchall() if self.is_local else []
        self._parents: dict[str, str | None] = dict(links)
        self._shares = cache(self._shrunk)

    def _shrunk(self, place: str) -> Floats:
        counts = self._counts.get(place, np.zeros(len(self.races)))
        if place == NATION:  # one more of each race, for a pack with no table
            return np.asarray((counts + 1) / (counts + 1).sum())
        wider = self._shares(self._parents.get(place) or NATION)
        return np.asarray((counts + WIDER_AREA_PEOPLE * wider) / (counts.sum() + WIDER_AREA_PEOPLE))

    def of(self, place_ids: Any) -> Floats:
        """One row of shares for each of an Arrow array of places."""
        if not self.is_local:
            return np.tile(self._shares(NATION), (len(place_ids), 1))
        places = pc.fill_null(place_ids, NATION)
        distinct = pc.unique(places)
        shares = np.array([self._shares(place) for place in distinct.to_pylist()])
        rows = pc.index_in(places, distinct).to_numpy()
        return np.asarray(shares.reshape(-1, len(self.races))[rows])
