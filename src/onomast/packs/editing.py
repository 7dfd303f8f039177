"""Make one pack from another: replace or update its tables, and keep its provenance true."""

import json
from importlib.resources import files

import pandas as pd

from onomast.reference.manifest import BUILT_IN, PackName
from onomast.reference.store import TEXT_COLUMNS, Pack, load_pack

# Groups and their spellings, with no tables yet.
DEFINITIONS = ("nz",)
NAME_KINDS = ("last", "first", "middle")
PLACE_KEY = ["level", "code"]

Credit = dict[str, str]


def open_pack(pack: PackName) -> Pack:
    """Read a pack, or a definition as a pack with no tables."""
    if pack in DEFINITIONS:
        definition = files("onomast.packs") / "definitions" / f"{pack}.json"
        return Pack(json.loads(definition.read_text(encoding="utf-8")))
    return load_pack(pack)


def replace_tables(pack: Pack, tables: dict[str, pd.DataFrame], credit: Credit) -> Pack:
    """The pack with these tables in place of its own, and their old sources gone."""
    return _with_tables(without_tables(pack, list(tables)), tables, credit)


def replace_names(
    pack: Pack, kind: str, names: pd.DataFrame, spelling: pd.DataFrame | None, credit: Credit
) -> Pack:
    """The pack with a new table of one kind of name, and the spelling model that goes with it."""
    result = replace_tables(pack, {f"{kind}_names": names}, credit)
    models = [result.tables.pop("spelling", pd.DataFrame({"kind": []})).query("kind != @kind")]
    if kind == "last":
        # Those odds are for the national list alone.
        result.manifest.pop("shared_surnames", None)
    if spelling is not None:
        models.append(spelling.assign(kind=kind))
    if models := [model for model in models if len(model)]:
        result.tables["spelling"] = pd.concat(models, ignore_index=True)
    return result


def own_credit(title: str) -> Credit:
    """The credit of a table that the user made."""
    return {"publisher": "the pack's author", "title": title, "licence": "none stated"}


def update_places(pack: Pack, tables: dict[str, pd.DataFrame], credit: Credit) -> Pack:
    """The pack with these rows added to its tables of places, over any for the same place."""
    merged = {
        table: pd.concat([pack.tables.get(table), rows]).drop_duplicates(PLACE_KEY, keep="last")
        for table, rows in tables.items()
    }
    result = _with_tables(pack, merged, credit)
    if "places" in tables and "place_aliases" in pack.tables:
        # A code that stood for another place, as Connecticut's new counties do, now has counts.
        aliases = pack.tables["place_aliases"]
        codes = tables["places"].set_index(PLACE_KEY).index
        result.tables["place_aliases"] = aliases[
            ~aliases.set_index(["level", "alias"]).index.isin(codes)
        ]
    return result


def without_tables(pack: Pack, tables: list[str]) -> Pack:
    """The pack without these tables or their sources."""
    sources = [s for s in pack.manifest.get("sources", []) if s["table"] not in tables]
    kept = {table: rows for table, rows in pack.tables.items() if table not in tables}
    return Pack(pack.manifest | {"sources": sources}, kept)


def replace_places(
    pack: Pack, counts: pd.DataFrame, codes: pd.DataFrame, aliases: pd.Series, credit: Credit
) -> Pack:
    """The pack with a new geography.

    `counts` has a row for each of the finest places. `codes` has the same rows, and a column for
    each level, finest first. `aliases` holds finest codes, indexed by other names for them.
    """
    levels = list(codes.columns)
    tiers = []
    for level, parent in zip(levels, [*levels[1:], ""], strict=True):
        tier = counts.groupby(codes[level].rename("code")).sum()
        parents = codes.groupby(level)[parent].first() if parent else ""
        tiers.append(tier.assign(level=level, parent_level=parent, parent_code=parents))
    tables = {"places": pd.concat(tiers).reset_index()}
    if len(aliases):
        columns = [levels[0], aliases.index, levels[0], aliases.to_numpy()]
        named = dict(zip(TEXT_COLUMNS["place_aliases"], columns, strict=True))
        tables["place_aliases"] = pd.DataFrame(named)
    # Rules for typed codes, such as ZIP+4, hold only while the levels that they mention remain.
    rules = {
        level["name"]: level
        for level in pack.manifest.get("levels", [])
        if level.get("within", level["name"]) in levels
    }
    bare = without_tables(pack, ["places", "place_aliases"])
    bare.manifest["levels"] = [rules.get(level, {"name": level}) for level in levels]
    return _with_tables(bare, tables, credit)


def _with_tables(pack: Pack, tables: dict[str, pd.DataFrame], credit: Credit) -> Pack:
    sources = list(pack.manifest.get("sources", []))
    sources += [s for table in tables if (s := {"table": table} | credit) not in sources]
    manifest = pack.manifest | {"sources": sources}
    if manifest["name"] in BUILT_IN:
        # A report must not pass a changed pack off as the one that ships.
        title = f"{manifest['title']}, with changes"
        manifest |= {"name": f"{manifest['name']}_changed", "title": title}
    return Pack(manifest, pack.tables | tables)
