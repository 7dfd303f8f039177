"""Rebuild seeds/us from its public sources, and check them against the published totals.

Usage: python scripts/build_us_pack.py [WHEEL_FOLDER]

pip downloads any wheel that the folder lacks. docs/methods.md lists the sources.
"""

import json
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import pandas as pd
import us_names
import us_places
from us_sources import GROUPS

from onomast.reference.manifest import BUILT_IN, SEEDS, Manifest
from onomast.reference.store import Pack, check_pack, write_seeds

HISPANIC_ADULTS = {
    "white": 8429037,
    "black": 676655,
    "asian": 165873 + 43288,
    "aian": 1056777,
    "other": 18746326 + 14204836,
}


def manifest(rural_south: list[str]) -> Manifest:
    """That of `us`, with what each of the other built-in packs changes in it."""
    folder = files("onomast.packs") / "definitions"
    us, changes = (
        json.loads((folder / f"{name}.json").read_text("utf-8")) for name in ("us", "us_variants")
    )
    us["shared_surnames"]["codes"] = rural_south
    for variant in changes.values():
        if unused := variant.pop("without_sources", None):
            variant["sources"] = [s for s in us["sources"] if s["title"] not in unused]
    for name in BUILT_IN:
        pack, _, edition = name.partition("_v")
        if edition:
            changes[name] = changes.get(pack, {}) | changes[f"us_v{edition}"]
    return dict(us, variants=changes)


def name_tables(wheels: Path) -> dict[str, pd.DataFrame]:
    last, first = us_names.last_names(wheels), us_names.first_names(wheels)
    models = {"last": us_names.spelling(last), "first": us_names.spelling(first)}
    pooled = us_names.pooled_surnames(wheels, last)
    rare_last = us_names.voter_names(wheels, "last", pooled, models["last"])
    rare_first = us_names.voter_names(wheels, "first", first[GROUPS], models["first"])
    return {
        "last_names": us_names.with_full_counts(last, pd.concat([pooled, rare_last])),
        "first_names": us_names.with_full_counts(first, rare_first),
        "spelling": pd.concat(model.assign(kind=kind) for kind, model in models.items()),
    }


def main(wheels: Path) -> None:
    places = us_places.places(wheels)
    codes = {level: pd.Index(rows["code"]) for level, rows in places.groupby("level")}
    aliases = [
        us_places.zip_aliases(wheels, codes),
        us_places.named_aliases(wheels, codes),
        us_places.connecticut_aliases(codes),
    ]
    tables = name_tables(wheels) | {
        "places": places,
        "place_aliases": pd.concat(aliases),
        "hispanic_races": pd.DataFrame([{"level": "nation", "code": "all", **HISPANIC_ADULTS}]),
    }
    pack = Pack(manifest(us_places.rural_south(places)), tables)
    check_pack(pack)
    write_seeds(pack, SEEDS, "us")
    for name, table in tables.items():
        print(f"{name}: {len(table):,} rows")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
