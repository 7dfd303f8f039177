"""A user's table of how people divide among the groups: `--benchmark` and `--rake-to`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.errors import OnomastError
from onomast.packs.manifest import Manifest, output_groups
from onomast.roles import squash
from onomast.tables.reading import read_frame

GROUP_HEADERS = ("group", "groupname", "race", "raceethnicity", "ethnicity", "ethnicgroup")
TOTAL_HEADERS = ("total", "count", "n", "population", "share", "benchmarkshare", "percent")
# A comma that could not be parting thousands.
DECIMAL_COMMA = r"^0?,|,(?:\d{1,2}|\d{4,})$|\..*,"
POINTED_THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"
MAX_BENCHMARKS = 20


def read_benchmarks(sources: Sequence[Any], manifest: Manifest) -> dict[str, dict[str, float]]:
    """Each distribution's shares by slug. One with no name of its own takes its file's."""
    benchmarks: dict[str, dict[str, float]] = {}
    for source in sources:
        stem = Path(source).name.split(".")[0] if isinstance(source, str | PathLike) else ""
        for own, shares in read_distributions(source, manifest).iterrows():
            name = own or stem or "benchmark"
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
    table = read_frame(source, is_header=lambda cell: squash(cell) in known)
    table = table.astype("string").fillna("").apply(lambda column: column.str.strip())
    table = table.loc[:, (table != "").any()]
    cells = _cells(table, spellings)
    if cells is None:
        raise OnomastError(
            f'{label} needs rows under the headers "group" and "total", or under a header for each '
            f"group ({', '.join(groups)}). One more column may tell several distributions apart."
        )
    cells = cells[cells["group"].map(squash) != "total"]
    keys = cells["group"].map(squash)
    if unknown := list(cells["group"][~keys.isin(spellings).array].unique()):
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


def _cells(table: pd.DataFrame, spellings: dict[str, str]) -> pd.DataFrame | None:
    """Any layout as the columns `group` and `total`, indexed by distribution; None if unknown."""
    headers = {squash(header): header for header in table}
    named = [headers[h] for h in GROUP_HEADERS if h in headers][:1]
    counted = [headers[h] for h in TOTAL_HEADERS if h in headers]
    wide = [] if named else [header for header in table if squash(header) in spellings]
    others = [header for header in table if header not in [*named, *counted, *wide]]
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


def _numbers(text: pd.Series, label: str) -> pd.Series:
    text = text.str.replace("[\\s%\u00a0\u202f]", "", regex=True)
    is_pointed = text.str.fullmatch(POINTED_THOUSANDS)
    if is_european := bool(text.str.contains(DECIMAL_COMMA).any()):
        text = text.mask(is_pointed, text.str.replace(".", "")).str.replace(",", ".")
    numbers = pd.to_numeric(text.str.replace(",", ""), errors="coerce").astype(np.float64)
    # 5.300 beside 600 is a count with a point in it, or else a tiny share.
    if is_pointed.any() and not is_european and (text.str.fullmatch(r"\d+") & (numbers > 0)).any():
        sums = numbers.groupby(level=0).sum()[numbers.index[is_pointed]]
        if not sums.between(99, 101).all():
            raise OnomastError(
                f"{label} has the number {text[is_pointed].iloc[0]}, whose point may part "
                "thousands or decimals. Write counts as whole numbers, without points."
            )
    return numbers


def _spellings(manifest: Manifest) -> dict[str, str]:
    """Each way of writing a group, and its slug. A merged group takes its parts' totals."""
    own = {group["slug"]: group for group in manifest["groups"]}
    return {
        squash(word): group["slug"]
        for group in manifest.get("merge") or manifest["groups"]
        for part in [group, *(own[slug] for slug in group.get("parts", []))]
        for word in [part["slug"], f"p_{part['slug']}", part["name"], *part.get("labels", [])]
    }
