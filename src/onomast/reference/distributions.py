"""A user's table of how people divide among the groups: `--benchmark` and `--rake-to`."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.core.headers import usual_role
from onomast.core.roles import squash
from onomast.reference.groups import spelling_key
from onomast.reference.manifest import Manifest, level_names, output_groups
from onomast.tables.numbers import POINTED_THOUSANDS, bare_numbers, has_decimal_comma, read_numbers
from onomast.tables.reading import read_frame
from onomast.tables.remarks import (
    SENTENCE_WORDS,
    is_headed_as_remarks,
    is_prose,
    is_text,
    repeated_headers,
    without_copies,
)

GROUP_HEADERS = (
    *("group", "groupname", "race", "raceethnicity", "raceandethnicity", "raceandhispanicorigin"),
    *("ethnicity", "ethnicgroup"),
)
TOTAL_HEADERS = (
    "total",
    "count",
    "n",
    "number",
    "population",
    "share",
    "benchmarkshare",
    "percent",
)
TOTAL_ROWS = ("total", "totals", "grandtotal", "totalpopulation", "totalstated", "all", "allgroups")
# Beside a count, these say the same again or say nothing of the groups.
SPARE_HEADERS = r"(percent|pct|share|proportion)?(age)?(of.*)?|code"
# How the Census Bureau and its readers qualify a group: "White alone, not Hispanic or Latino".
QUALIFIERS = (
    r"alone|^(?:non|not)hispanic|(?:non|not)hispanic(?:orlatino)?$|^nh(?=white|black|asian)"
)
MAX_BENCHMARKS = 20


def read_benchmarks(sources: Sequence[Any], manifest: Manifest) -> dict[str, dict[str, float]]:
    """Each distribution's shares by slug. One with no name of its own takes its file's."""
    benchmarks: dict[str, dict[Any, float]] = {}
    for source in sources:
        stem = Path(source).name.split(".")[0] if isinstance(source, str | PathLike) else ""
        for own, shares in read_distributions(source, manifest).iterrows():
            name = str(own or stem or "benchmark")
            if name in benchmarks:
                raise OnomastError(f'Two benchmarks are called "{name}". Rename one.')
            benchmarks[name] = shares.to_dict()
            if len(benchmarks) > MAX_BENCHMARKS:
                raise OnomastError(f"The limit is {MAX_BENCHMARKS} benchmarks. Keep fewer.")
    return benchmarks


def read_distributions(source: Any, manifest: Manifest) -> pd.DataFrame:
    """Shares from counts, shares or percentages: a row for each distribution, a column a slug.

    The index holds their names, or '' for a lone one, and is named after the column that gave them.
    """
    label = Path(source).name if isinstance(source, str | PathLike) else "The table of groups"
    spellings, groups = _spellings(manifest), output_groups(manifest)
    known = {*spellings, *GROUP_HEADERS, *TOTAL_HEADERS}
    table = read_frame(source, is_header=lambda cell: _key(cell) in known, is_side_file=True)
    table = table.astype("string").fillna("").apply(lambda column: column.str.strip())
    repeats, table = repeated_headers(table), without_copies(table)
    table = table.loc[:, (table != "").any()]
    table = table.drop(columns=_remarks(table, spellings, level_names(manifest)))
    table = table[(table != "").any(axis=1)]
    if torn := [early for late, early in repeats.items() if late in table and early in table]:
        raise OnomastError(f'{label} has two columns headed "{torn[0]}" that differ. Keep one.')
    cells = _cells(table, spellings)
    if cells is None:
        raise OnomastError(
            f'{label} needs rows under the headers "group" and "total", or under a header for each '
            f"group ({', '.join(groups)}). One more column may tell several distributions apart."
        )
    cells = cells[~cells["group"].map(squash).isin({*TOTAL_ROWS} - {*spellings}).to_numpy(bool)]
    keys = cells["group"].map(_key)
    if unknown := list(cells["group"][~keys.isin(spellings).to_numpy(bool)].unique()):
        raise OnomastError(
            f"{label} has groups that the pack lacks: {', '.join(unknown[:5])}. "
            f"Use {', '.join(groups)}."
        )
    if pd.MultiIndex.from_arrays([cells.index, keys]).has_duplicates:
        raise OnomastError(f"{label} gives a group twice in one distribution. Keep one row.")
    numbers = _numbers(cells["total"], label)
    if not (np.isfinite(numbers) & (numbers >= 0)).all():
        raise OnomastError(
            f"{label} has a count or share that is blank, negative or not a number. "
            "Give each as a number, 0 or more."
        )
    totals = numbers.groupby([cells.index, keys.map(spellings).array]).sum().unstack()
    totals = totals.reindex(index=cells.index.unique(), columns=groups)
    if missing := [group for group in groups if totals[group].isna().any()]:
        raise OnomastError(
            f"{label} leaves out {', '.join(missing)}. Give every group, with 0 if it has nobody."
        )
    if not totals.sum(axis=1).all():
        raise OnomastError(f"{label} has a distribution that is all 0. Remove it, or mend it.")
    return totals.div(totals.sum(axis=1), axis=0)


def _columns(table: pd.DataFrame, spellings: dict[str, str]) -> tuple[list[str], ...]:
    """By header: the column of groups' names, those of totals, those of one group, and the rest."""
    headers = {squash(header): header for header in table.columns}
    named = [headers[h] for h in GROUP_HEADERS if h in headers][:1]
    counted = [headers[h] for h in TOTAL_HEADERS if h in headers]
    wide = [] if named else [header for header in table.columns if _key(header) in spellings]
    return named, counted, wide, [h for h in table.columns if h not in [*named, *counted, *wide]]


def _remarks(table: pd.DataFrame, spellings: dict[str, str], levels: list[str]) -> list[str]:
    """The columns that neither hold counts nor say whose counts they are."""
    named, counted, wide, others = _columns(table, spellings)
    # A row of totals, or with nothing but a remark, says nothing of which columns are full.
    table = table[~table[wide or named].map(squash).isin(["", *TOTAL_ROWS]).all(axis=1)]
    if table.empty:
        return []
    start = min(map(list(table.columns).index, [*counted, *wide] or named))
    late = list(table.columns[start:])
    places = [h for h in others if (usual_role(h) or squash(h)) in levels]
    keys = _key_columns(table, named, others, places, late)
    # Where each column of numbers is a distribution, none is named by a cell.
    are_columns_named = named and not counted

    def is_remark(column: pd.Series) -> bool:
        if is_headed_as_remarks(column):
            return True
        if not is_text(column):
            return False
        # Merged cells give a value only in their first row.
        is_merged = column.name not in late and (column.iloc[1:] == "").all()
        if column.nunique() > 1 and not is_merged:
            return True
        # One value throughout may say that the totals are those of only some records.
        if column.name in late:
            return bool(are_columns_named) or is_prose(column)
        return len(column.iloc[0].split()) >= SENTENCE_WORDS

    return [h for h in others if h not in [*keys, *places] and is_remark(table[h])]


def _key_columns(
    table: pd.DataFrame, named: list[str], others: list[str], places: list[str], late: list[str]
) -> list[str]:
    """The column that best tells several distributions apart, or all that do so equally well."""
    if not (table[named[0]].duplicated().any() if named else len(table) > 1):
        return []
    penalties = {
        header: (
            header not in places,
            is_headed_as_remarks(table[header]),
            (table[header] == "").any(),
            table[header].nunique(),
            header in late,
            is_prose(table[header]),
        )
        for header in others
        if not table.duplicated([header, *named]).any()
    }
    return [header for header, penalty in penalties.items() if penalty == min(penalties.values())]


def _cells(table: pd.DataFrame, spellings: dict[str, str]) -> pd.DataFrame | None:
    """Any layout as the columns `group` and `total`, indexed by distribution; None if unknown."""
    named, counted, wide, others = _columns(table, spellings)
    if named and counted and table[named[0]].is_unique:
        # With one row a group, a column whose cells differ cannot be naming the distribution.
        varied = [header for header in others if table[header].nunique() > 1]
        spare = [header for header in varied if _is_spare(header)]
        table, others = table.drop(columns=spare), [h for h in others if h not in spare]
        if len(varied) > len(spare):
            table, counted = table.drop(columns=counted[1:]), []
    if named and others and not counted:
        cells = table.melt(named, var_name="distribution", value_name="total")
        return (
            cells.set_index("distribution").rename_axis(None).set_axis(["group", "total"], axis=1)
        )
    if not (wide or (named and counted)) or len(others) > 1:
        return None
    table = table.set_index(others[0] if others else pd.Index([""] * len(table)))
    if wide:
        return table[wide].melt(var_name="group", value_name="total", ignore_index=False)
    return table[[*named, counted[0]]].set_axis(["group", "total"], axis=1)


def _is_spare(header: str) -> bool:
    return re.fullmatch(SPARE_HEADERS, squash(header)) is not None


def _numbers(text: pd.Series, label: str) -> pd.Series:
    text = bare_numbers(text)
    numbers, is_pointed = read_numbers(text), text.str.fullmatch(POINTED_THOUSANDS)
    has_whole = (text.str.fullmatch(r"\d+") & (numbers > 0)).any()
    # 5.300 beside 600 is a count with a point in it, or else a tiny share.
    if is_pointed.any() and has_whole and not has_decimal_comma(text):
        sums = numbers.groupby(level=0).sum()[numbers.index[is_pointed]]
        if not sums.between(99, 101).all():
            raise OnomastError(
                f"{label} has the number {text[is_pointed].iloc[0]}, whose point may part "
                "thousands or decimals. Write counts as whole numbers, without points."
            )
    return numbers


def _key(text: object) -> str:
    """A group's name or a header, without case, accents, punctuation or the census's qualifiers."""
    return re.sub(QUALIFIERS, "", spelling_key(text))


def _spellings(manifest: Manifest) -> dict[str, str]:
    """Each way of writing a group, and its slug. A merged group takes its parts' totals."""
    own = {group["slug"]: group for group in manifest["groups"]}
    return {
        _key(word): group["slug"]
        for group in manifest.get("merge") or manifest["groups"]
        for part in [group, *(own[slug] for slug in group.get("parts", []))]
        for word in [part["slug"], f"p_{part['slug']}", part["name"], *part.get("labels", [])]
    }
