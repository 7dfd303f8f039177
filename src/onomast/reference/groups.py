"""A pack's groups, from the names that a user gives them."""

import unicodedata
from collections.abc import Mapping, Sequence

from onomast.core.errors import OnomastError
from onomast.core.roles import squash
from onomast.reference.manifest import (
    FORMAT,
    MAX_SLUG,
    Manifest,
    check_manifest,
    slugify,
    table_groups,
)
from onomast.reference.store import TEXT_COLUMNS

# A group with one of these slugs would share a column with something else.
RESERVED = {"people", *(column for columns in TEXT_COLUMNS.values() for column in columns)}


def new_manifest(group_names: Sequence[str]) -> Manifest:
    """A pack of these groups, with no places and none of any country's rules for names."""
    groups: dict[str, dict[str, str]] = {}
    for position, name in enumerate(group_names, 1):
        slug = slugify(name) or f"group_{position}"
        if slug in groups or slug in RESERVED:
            slug = f"{slug[: MAX_SLUG - 3].rstrip('_')}_{position}"
        groups[slug] = {"name": name.strip(), "slug": slug}
    if len({spelling_key(name) for name in group_names}) < len(group_names):
        raise OnomastError("Two groups differ only in case, accents or punctuation. Rename one.")
    manifest = {
        "format": FORMAT,
        "name": "custom",
        "title": "Custom pack",
        "groups": list(groups.values()),
        "levels": [],
        "weights": {"last": 1, "first": 1, "middle": 1},
        "agreeing_parts": True,
        "rules": {},
        "sources": [],
    }
    check_manifest(manifest)
    return manifest


def spelling_key(text: object) -> str:
    """Text without its case, accents, spacing and punctuation."""
    return squash(unicodedata.normalize("NFKD", str(text)))


def find_group(manifest: Manifest, text: object) -> str | None:
    """The slug of the group with this name, slug or label. A name beats another group's label."""
    groups = manifest["groups"]
    slugs = {spelling_key(label): g["slug"] for g in groups for label in g.get("labels", [])}
    slugs |= {spelling_key(g[field]): g["slug"] for g in groups for field in ("name", "slug")}
    return slugs.get(spelling_key(text))


def with_spellings(manifest: Manifest, label_map: Mapping[str, str]) -> Manifest:
    """The manifest with more spellings, each mapped to a group."""
    groups = {group["slug"]: dict(group) for group in manifest["groups"]}
    for label, target in label_map.items():
        slug = find_group(manifest, target)
        if slug is None:
            raise OnomastError(
                f'--label maps "{label}" to "{target}", which is not a group. '
                f"Use one of {', '.join(table_groups(manifest))}."
            )
        for group in groups.values():
            others = [x for x in group.get("labels", []) if spelling_key(x) != spelling_key(label)]
            group["labels"] = others + [label] * (group["slug"] == slug)
    return manifest | {"groups": list(groups.values())}
