"""A user's table of groups by name or by place, as counts of people."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast.core.errors import OnomastError
from onomast.core.headers import usual_role
from onomast.core.roles import squash
from onomast.reference.groups import find_group
from onomast.reference.manifest import Manifest, table_groups
from onomast.tables.numbers import POINTED_THOUSANDS, bare_numbers, has_decimal_comma, read_numbers
from onomast.tables.reading import read_frame
from onomast.tables.remarks import is_headed_as_remarks, is_prose, is_text, without_copies

TOTALS = ("total", "count", "n", "people", "population", "frequency", "totalstated")
# What a header may add to a group's name: p_maori, pctwhite, "Māori (%)".
AFFIXES = re.compile(r"(?i)^(?:[pn]_|pct_?|share[_ ]|%\s*)|\s*\(?%\)?$")
TOTAL_ROW = r"(?i)(?:grand |sub)?totals?\b"
ROUNDING = 0.03
# People who name several groups take a place's responses above its population, but not this far.
MOST_RESPONSES = 2.0


@dataclass
class CountTable:
    """Cells as text, indexed by row number, with the header as row 1."""

    label: str
    cells: pd.DataFrame

    @classmethod
    def read(
        cls,
        source: Any,
        role: str,
        ignore: Collection[str],
        encoding: str | None,
        sheet: str | None,
        levels: Collection[str] = (),
    ) -> "CountTable":
        """Read a path or frame, without rows of totals, ranks, remarks or `ignore`."""
        label = Path(source).name if isinstance(source, str | PathLike) else f"the {role} frame"
        cells = read_frame(source, encoding, sheet).astype("string").fillna("")
        cells = without_copies(cells.apply(lambda column: column.str.strip()))
        skipped = {"rank", *map(squash, ignore)}
        cells = cells.loc[:, ~cells.columns.map(squash).isin(skipped) & (cells != "").any()]
        remarks = _remarks(cells, role == "places")
        cells = cells.drop(columns=[c for c in remarks if squash(c) not in map(squash, levels)])
        is_total = cells.apply(lambda column: column.str.match(TOTAL_ROW))
        cells = cells[~(is_total & ~is_total.all()).any(axis=1)]
        if cells.empty or cells.shape[1] < 3:
            raise OnomastError(
                f"{label} needs a header and rows, with a column of names or places, and then a "
                "column for each of two or more groups."
            )
        if cells.columns[1:].str.fullmatch(r"[\d.,%]+").all() and not usual_role(cells.columns[0]):
            raise OnomastError(
                f"{label} begins with numbers. Add a header row that names the groups."
            )
        return cls(label, cells.set_axis(cells.index + 2))

    def text_columns(self) -> list[str]:
        """The first column, and any other that is mostly not numbers."""
        first, *rest = self.cells.columns
        numbers = {c: self.cells[c].str.match(r"\W*\d").sum() for c in rest}
        return [first, *(c for c in rest if (self.cells[c] != "").sum() > 2 * numbers[c])]

    def group_headers(self, keys: Collection[str]) -> dict[str, str]:
        """The columns that are neither `keys` nor the total, each with its group's name."""
        columns = [c for c in self.cells.columns if c not in keys and squash(c) not in TOTALS]
        return {column: AFFIXES.sub("", column.strip()) for column in columns}

    def counts(self, keys: Collection[str], manifest: Manifest, may_overlap: bool) -> pd.DataFrame:
        """People by row and slug. `may_overlap` allows a person to be in several groups."""
        slugs = self._slugs(keys, manifest)
        totals = [c for c in self.cells.columns if c not in keys and c not in slugs]
        if len(totals) > 1:
            raise self.error(
                f'columns "{totals[0]}" and "{totals[1]}" are both totals', "--ignore one."
            )
        numbers = self._numbers([*slugs, *totals])
        values = numbers[list(slugs)].fillna(0).T.groupby(slugs.get).sum().T[table_groups(manifest)]
        if not values.to_numpy().any():
            raise self.error("every count is zero", "Check that it is the right file.")
        if totals:
            return self._scaled(values, numbers[totals[0]], may_overlap)
        sums = values.sum(axis=1)
        # Counts that happen to add up to 100 are whole numbers, and rarely do so on every row.
        is_whole = (values % 1 == 0).all(axis=None)
        most = MOST_RESPONSES if may_overlap and not is_whole else 1 + ROUNDING
        for unit in 1, 100:
            if (sums[sums > 0] / unit).between(1 - ROUNDING, most).mean() > 0.9:
                raise self.error(
                    f"its rows add up to about {unit}, so they look like shares",
                    'Add a column "total" with the number of people in each row.',
                )
        return values

    def error(self, cause: str, cure: str, rows: pd.Series | None = None) -> OnomastError:
        """An error that gives how many of `rows` are true, and the first, but never their text."""
        where = (
            "" if rows is None else f" in {rows.sum():,} of its rows (first: row {rows.idxmax()})"
        )
        return OnomastError(f"In {self.label}, {cause}{where}. {cure}")

    def _slugs(self, keys: Collection[str], manifest: Manifest) -> dict[str, str]:
        headers = self.group_headers(keys)
        found = {c: find_group(manifest, c) or find_group(manifest, n) for c, n in headers.items()}
        groups = table_groups(manifest)
        if unknown := [column for column, slug in found.items() if slug is None]:
            raise self.error(
                f'column "{unknown[0]}" is none of the groups ({", ".join(groups)})',
                "Map it with --label COL=GROUP, or leave it out with --ignore COL. "
                "If it holds places, list it with --level.",
            )
        if missing := [slug for slug in groups if slug not in found.values()]:
            raise self.error(
                f"no column has counts for {', '.join(missing)}", "Add one for each group."
            )
        return {column: str(slug) for column, slug in found.items()}

    def _numbers(self, columns: list[str]) -> pd.DataFrame:
        every = bare_numbers(self.cells[columns].stack())  # type: ignore[arg-type]
        if _may_part_thousands(every):
            raise self.error(
                "a point may be a decimal mark or part thousands, as in 1.200",
                "Save the numbers without separators.",
            )
        numbers = read_numbers(every).unstack()[columns]
        for column in columns:
            is_count = np.isfinite(numbers[column]) & (numbers[column] >= 0)
            if (bad := ~is_count & (self.cells[column] != "")).any():
                raise self.error(
                    f'column "{column}" is negative or not a number',
                    "Write a number of zero or more, with one kind of decimal mark, "
                    "or leave a withheld cell empty. Leave a column out with --ignore.",
                    bad,
                )
        return numbers

    def _scaled(self, values: pd.DataFrame, totals: pd.Series, may_overlap: bool) -> pd.DataFrame:
        """Counts, shares or percentages, whichever they are, scaled to add up to their totals."""
        sums = values.sum(axis=1)
        is_filled = sums > 0
        if (bad := is_filled & totals.isna()).any():
            raise self.error("the total is missing", "Give the number of people.", bad)
        sums, people = sums[is_filled], totals[is_filled]
        ratios = {"1": sums, "100": sums / 100, "the total": sums / people.clip(lower=1e-9)}
        unit = min(ratios, key=lambda name: np.log(ratios[name]).abs().median())
        # A published count may be rounded or withheld, which puts it out by a few people.
        slack = ROUNDING + (3 * values.shape[1] / people if unit == "the total" else 0)
        most = MOST_RESPONSES if may_overlap else 1
        if (bad := ~ratios[unit].between(1 - slack, most + slack)).any():
            raise self.error(
                f"the groups do not add up to {unit}",
                "Check for a missing group, or for shares mixed with percentages or counts.",
                bad,
            )
        return values.mul(people / sums, axis=0).fillna(0).round(6)


def _remarks(cells: pd.DataFrame, has_places: bool) -> list[str]:
    """The columns of text after the last of numbers, but for any that may hold names or places."""
    late = list(takewhile(lambda c: is_text(cells[c]), reversed(cells.columns[1:])))[::-1]
    if len(late) >= cells.shape[1] - 1:
        return []
    if has_places or not any(is_text(cells[c]) for c in cells if c not in late):
        return [
            c
            for c in late
            if is_headed_as_remarks(cells[c])
            or (cells[c] == "").mean() >= 0.5
            or (is_prose(cells[c]) and not usual_role(c))
        ]
    return late


def _may_part_thousands(numbers: pd.Series) -> bool:
    """Whether every point has three digits after it, and no larger number goes without one."""
    is_odd = ~numbers.str.fullmatch(r"\d{0,3}|" + POINTED_THOUSANDS)
    if is_odd.any() or has_decimal_comma(numbers):
        return False
    return bool(numbers.str.contains(".", regex=False).any())


def refuse_fractions(counts: pd.DataFrame | pd.Series) -> None:
    """Official counts are whole, so 16.630 is a spreadsheet's way of writing thousands."""
    if (counts.to_numpy(float) % 1 > 0).any():
        raise ValueError("it has counts that are not whole numbers")
