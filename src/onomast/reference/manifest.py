"""A pack's manifest, pack.json: its groups, levels of place, rules and sources."""

import csv
import json
import re
import unicodedata
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.core.errors import OnomastError
from onomast.core.project import PROJECT
from onomast.core.roles import PLACE_ROLES

Manifest = dict[str, Any]
PackName = str | PathLike[str]

FORMAT = 1
BUILT_IN = ("us", "us4", "us_census", "us_v1", "us4_v1", "us_v2", "us4_v2", "us_census_v2")
SEEDS = PROJECT / "seeds" / "us"
MAX_GROUPS = 60
# Postgres cuts a column name at 63 bytes, and ours add up to 23 to the slug.
MAX_SLUG = 40


def slugify(name: str) -> str:
    """A group's column name: "Asian (South Asian)" gives asian_south_asian."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall("[a-z0-9]+", plain.lower()))[:MAX_SLUG].rstrip("_")


def read_manifest(pack: PackName) -> Manifest:
    """The manifest of a built-in pack, or of a pack folder."""
    if pack in BUILT_IN:
        with (SEEDS / "onomast_us_manifest.csv").open(encoding="utf-8", newline="") as seed:
            us = dict(json.loads(next(csv.DictReader(seed))["lines"]))
        variants = us.pop("variants")
        return us | dict(variants.get(pack, {}))
    path = Path(pack) / "pack.json"
    if not path.is_file():
        if pack == "nz":
            raise OnomastError("nz has groups but no tables. Start with `onomast pack fetch`.")
        raise OnomastError(
            f'"{pack}" is not a pack. Give us, us4, or a folder made by `onomast pack build`.'
        )
    try:
        manifest = dict(json.loads(path.read_text(encoding="utf-8")))
        check_manifest(manifest)
    except (ValueError, TypeError, KeyError) as error:
        raise OnomastError(f"{path} cannot be used: {error}") from error
    return manifest


def check_manifest(manifest: Manifest) -> None:
    """Refuse a manifest that the SQL could not follow."""
    if manifest.get("format") != FORMAT:
        raise OnomastError(
            f"The pack has format {manifest.get('format')}, and this release reads format "
            f"{FORMAT}. Upgrade onomast, or build the pack again."
        )
    slugs = table_groups(manifest)
    if not 2 <= len(slugs) <= MAX_GROUPS:
        raise OnomastError(f"A pack needs 2 to {MAX_GROUPS} groups, and this has {len(slugs)}.")
    for groups in slugs, output_groups(manifest):
        if len(set(groups)) < len(groups) or any(not g or g != slugify(g) for g in groups):
            raise OnomastError(
                f"The groups' slugs ({', '.join(groups)}) must differ, and hold only a-z, 0-9 "
                "and underscores. Rename the groups."
            )
    merged = [part for group in manifest.get("merge", []) for part in group["parts"]]
    if merged and sorted(merged) != sorted(slugs):
        raise OnomastError('"merge" must use each group of the pack once.')


def table_groups(manifest: Manifest) -> list[str]:
    """The slugs that head the columns of the pack's tables."""
    return [group["slug"] for group in manifest["groups"]]


def output_groups(manifest: Manifest) -> list[str]:
    """The slugs that get a probability: the merged groups, if the pack merges any."""
    return [group["slug"] for group in manifest.get("merge") or manifest["groups"]]


def level_names(manifest: Manifest) -> list[str]:
    """The pack's levels of place, finest first."""
    return [level["name"] for level in manifest.get("levels", [])]


def place_roles(manifest: Manifest) -> list[str]:
    """The place roles that a pack can look up."""
    levels = level_names(manifest)
    others = ["place"] * bool(levels) + ["address", "country"] * ("zip" in levels)
    return [role for role in PLACE_ROLES if role in levels + others]
