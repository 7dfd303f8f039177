"""`pack show`: what a pack holds. It prints no name."""

import pandas as pd

from onomast.packs.editing import NAME_KINDS
from onomast.reference.manifest import level_names, table_groups
from onomast.reference.store import ALL_OTHER_NAMES, Pack


def describe_pack(pack: Pack) -> str:
    """The pack's groups with their shares of each table, its tables, and their sources."""
    manifest = pack.manifest
    sections = [f"{manifest['title']} ({manifest['name']}, format {manifest['format']})"]
    sections.append(_groups(pack))
    sections.append("\n".join([*_names(pack), *_places(pack)]))
    if credits := [
        f"  {s['table']}: {s['title']} ({s['publisher']}; {s['licence']})"
        for s in manifest.get("sources", [])
    ]:
        sections.append("\n".join(["Sources:", *dict.fromkeys(credits)]))
    return "\n\n".join(sections)


def _groups(pack: Pack) -> str:
    slugs = table_groups(pack.manifest)
    tables = {f"{kind} names": pack.tables.get(f"{kind}_names") for kind in NAME_KINDS}
    if "places" in pack.tables:
        tables["places"] = pack.tables["places"].query("parent_level == ''")
    merged = {part: g["slug"] for g in pack.manifest.get("merge", []) for part in g["parts"]}
    table = pd.DataFrame({"column": [f"p_{merged.get(slug, slug)}" for slug in slugs]})
    for title, rows in tables.items():
        if rows is not None:
            people = rows[slugs].sum().to_numpy()
            table[title] = [f"{share:.1%}" for share in people / max(people.sum(), 1e-9)]
    return str(table.set_axis([g["name"] for g in pack.manifest["groups"]]).to_string())


def _names(pack: Pack) -> list[str]:
    lines = []
    spelt = set(pack.tables["spelling"]["kind"]) if "spelling" in pack.tables else set()
    for kind in NAME_KINDS:
        if (rows := pack.tables.get(f"{kind}_names")) is None:
            continue
        people = rows[table_groups(pack.manifest)].sum(axis=1)
        is_rest = rows["name"] == ALL_OTHER_NAMES
        listed = (
            f"{(~is_rest & (people > 0)).sum():,}, held by {people[~is_rest].sum():,.0f} people"
        )
        if (n_rare := (people == 0).sum()) and pack.manifest.get("full_counts", "all") == "all":
            listed += f", and {n_rare:,} rarer ones for the method full"
        rest = f"with no row {ALL_OTHER_NAMES}, an unlisted name tells nothing"
        if is_rest.any():
            rest = f"{people[is_rest].sum():,.0f} more have unlisted names"
            rest += ", which are scored by their spelling" * (kind in spelt)
        lines.append(f"{kind.capitalize()} names: {listed}; {rest}")
    return lines or ["Names: none"]


def _places(pack: Pack) -> list[str]:
    lines = []
    for table, title in ("places", "Places"), ("hispanic_races", "Races of Hispanic people"):
        if table in pack.tables:
            sizes = pack.tables[table]["level"].value_counts()
            levels = [level for level in [*level_names(pack.manifest), "nation"] if level in sizes]
            lines.append(f"{title}: " + ", ".join(f"{level} {sizes[level]:,}" for level in levels))
    return lines or ["Places: none"]
