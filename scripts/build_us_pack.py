"""Rebuild seeds/us from its public sources, and check them against the published totals.

pip downloads any wheel that the folder lacks. docs/methods.md lists the sources.

The spelling model is kept, since fitting it again moves its weights by rounding error alone, and
the models that users fitted correct these very weights.
"""

import argparse
import json
import tempfile
from importlib.resources import files
from pathlib import Path

import pandas as pd
import us_names
import us_places
from us_sources import GROUPS

from onomast.reference.manifest import BUILT_IN, SEEDS, Manifest, read_manifest
from onomast.reference.store import Pack, check_pack, read_table, write_seeds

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


def name_tables(wheels: Path, refit: bool) -> dict[str, pd.DataFrame]:
    last, first = us_names.last_names(wheels), us_names.first_names(wheels)
    if refit:
        models = {"last": us_names.spelling(last), "first": us_names.spelling(first)}
    else:
        shipped = read_table("us", "spelling", read_manifest("us"))
        assert shipped is not None
        models = {str(kind): rows for kind, rows in shipped.groupby("kind", sort=False)}
    pooled = us_names.pooled_surnames(wheels, last)
    rare_last = us_names.voter_names(wheels, "last", pooled, models["last"])
    rare_first = us_names.voter_names(wheels, "first", first[GROUPS], models["first"])
    return {
        "last_names": us_names.with_full_counts(last, pd.concat([pooled, rare_last])),
        "first_names": us_names.with_full_counts(first, rare_first),
        "spelling": pd.concat(model.assign(kind=kind) for kind, model in models.items()),
    }


def main(wheels: Path, refit: bool) -> None:
    places = us_places.places(wheels)
    codes = {level: pd.Index(rows["code"]) for level, rows in places.groupby("level")}
    aliases = [
        us_places.zip_aliases(wheels, codes),
        us_places.named_aliases(wheels, codes),
        us_places.connecticut_aliases(codes),
    ]
    tables = name_tables(wheels, refit) | {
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", nargs="?", help="a folder that keeps the source wheels")
    parser.add_argument("--refit-spelling", action="store_true", help="for a new edition")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(arguments.wheels or scratch), arguments.refit_spelling)
