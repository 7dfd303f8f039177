"""`pack build`: a pack from the user's own tables of names and places."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from onomast.core.errors import OnomastError
from onomast.core.roles import find_column
from onomast.core.settings import Settings
from onomast.engine import open_engine
from onomast.packs.counts import CountTable
from onomast.packs.editing import Credit, open_pack, own_credit, replace_names, replace_places
from onomast.packs.rolls import name_keys
from onomast.packs.spelling import fit_spelling
from onomast.reference.groups import new_manifest, spelling_key, with_spellings
from onomast.reference.manifest import PackName, slugify, table_groups
from onomast.reference.store import ALL_OTHER_NAMES, Pack, check_pack


def build_pack(
    pack: PackName | None = None,
    *,
    last_names: Any = None,
    first_names: Any = None,
    middle_names: Any = None,
    places: Any = None,
    levels: Sequence[str] = (),
    credit: Credit | None = None,
    **keywords: Any,
) -> Pack:
    """`pack` with the given tables in place of its own or, without one, a pack of their groups.

    Each table is a path or frame: names or places, then a column for each group, and a `total` if
    those are shares. `levels` are the columns of `places` that hold places.
    """
    settings = Settings.of("build", keywords)
    sources = {"last": last_names, "first": first_names, "middle": middle_names, "places": places}
    tables = {
        kind: CountTable.read(
            source, kind, settings.ignore, settings.encoding, settings.sheet, levels
        )
        for kind, source in sources.items()
        if source is not None
    }
    if not tables:
        raise OnomastError("Give a table: --last-names, --first-names, --middle-names or --places.")
    keys = {kind: _key_columns(table, kind, levels) for kind, table in tables.items()}
    if pack is None:
        first = next(iter(tables))
        result = Pack(new_manifest(list(tables[first].group_headers(keys[first]).values())))
    else:
        result = open_pack(pack)
    result.manifest = with_spellings(result.manifest, settings.label_map)
    for kind, table in tables.items():
        counts = table.counts(keys[kind], result.manifest, may_overlap=kind == "places")
        cells = _keys_of(table, keys[kind])
        source = own_credit(table.label) | (credit or {})
        if kind == "places":
            result = replace_places(result, counts, *_geography(table, cells), source)
        else:
            names = counts.set_axis(cells.iloc[:, 0].rename("name")).reset_index()
            spelling = _spelling(names, kind, table_groups(result.manifest))
            result = replace_names(result, kind, names, spelling, source)
    check_pack(result)
    return result


def _key_columns(table: CountTable, kind: str, levels: Sequence[str]) -> list[str]:
    if kind != "places":
        # The name may come after the numbers. Any text among them is refused later, as a count.
        first, *texts = table.text_columns()
        return [texts[0] if texts and table.cells[first].str.fullmatch(r"[\d.,]+").all() else first]
    found = {level: find_column(list(table.cells.columns), level) for level in levels}
    if missing := [level for level, column in found.items() if column is None]:
        raise table.error(f'no column is headed "{missing[0]}"', "Check --level.")
    texts = table.text_columns()
    if not levels and texts != list(table.cells)[: len(texts)]:
        raise table.error(
            f'column "{texts[-1]}" holds text, but comes after the counts',
            "Name each column of places with --level, and leave others out with --ignore.",
        )
    return list(dict.fromkeys([*map(str, found.values()), *texts[bool(levels) :]]))


def _keys_of(table: CountTable, keys: list[str]) -> pd.DataFrame:
    """The columns of names or places, with no gap and no row twice."""
    cells = table.cells[keys]
    for key in keys:
        if (blank := cells[key] == "").any():
            raise table.error(f'column "{key}" is empty', "Fill it in, or remove the row.", blank)
    if (twice := cells.duplicated()).any():
        raise table.error(
            f'column "{keys[0]}" repeats an earlier row', "Keep one row for each.", twice
        )
    return cells


def _geography(table: CountTable, cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The levels, finest first, and other names for the finest places."""
    # NORTH and North are one place, and so are 101.0 and 101, as they are when records are matched.
    cells = cells.replace(r"^(\d+)\.0$", r"\1", regex=True)
    cells = cells.apply(lambda typed: typed.groupby(typed.map(spelling_key)).transform("first"))
    finest, *others = cells.nunique().sort_values(ascending=False, kind="stable").index
    if (twice := cells[finest].duplicated()).any():
        raise table.error(f'column "{finest}" repeats a place', "Give each its own code.", twice)
    names = [column for column in others if cells[column].is_unique]
    wider = [column for column in others if column not in names]
    for child, parent in pairwise(wider):
        if (torn := cells.groupby(child)[parent].transform("nunique") > 1).any():
            raise table.error(
                f'a place of column "{child}" lies in several of column "{parent}"',
                "Levels must nest: correct it, or --ignore one of the two.",
                torn,
            )
    codes = cells[[finest, *wider]]
    codes.columns = [slugify(column) or f"level_{n}" for n, column in enumerate(codes.columns, 1)]
    aliases = {
        alias: code for column in names for alias, code in cells[[column, finest]].to_numpy()
    }
    return codes, pd.Series(aliases, dtype=object)


def _spelling(names: pd.DataFrame, kind: str, slugs: list[str]) -> pd.DataFrame | None:
    """A model for unlisted names, if the table says how many of those each group has."""
    is_rest = names["name"].map(spelling_key) == spelling_key(ALL_OTHER_NAMES)
    names.loc[is_rest, "name"] = ALL_OTHER_NAMES
    if kind == "middle" or not is_rest.any():
        return None
    listed = names[~is_rest]
    with open_engine() as engine:
        keys = name_keys(engine, listed["name"], kind)
    return fit_spelling(listed[slugs].groupby(keys).sum().reset_index(), slugs)
