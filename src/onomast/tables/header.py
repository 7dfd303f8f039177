"""Finds the header row below any title."""

import re
from collections.abc import Callable, Sequence

IsHeader = Callable[[str], bool]

ROWS_SEARCHED = 50


def find_header(rows: Sequence[Sequence[object]], is_header: IsHeader | None) -> tuple[int, int]:
    """The position of the header among the first rows, and how many of its cells are known ones.

    It is the first row that is more than half full, unless that is a title. Values never outvote
    a header, even if some of them, such as MI and County, are words that head columns.
    """
    filled = [[text for c in row if (text := str(c).strip())] for row in rows[:ROWS_SEARCHED]]
    widest = max(map(len, filled), default=0)
    best = next((i for i, row in enumerate(filled) if 2 * len(row) > widest), 0)
    known = [sum(map(is_header, row)) if is_header else 0 for row in filled[: best + 6]]
    for i in range(best + 1, len(known)):
        is_title = (
            len(filled[best]) < len(filled[i])
            or (not filled[i - 1] and all(filled[i + 1 : i + 2]))
            or _is_caption(filled[best])
            or (not known[best] and (known[i] > 1 or bool(re.search(r"\d{4}", str(filled[best])))))
        )
        if is_title and known[i] > known[best] and not _has_figures(filled[i]):
            best = i
        elif len(filled[i]) == widest and not _is_caption(filled[i]):
            break
    if not any(known[best : best + 1]):
        # A header may be mostly blank.
        above = (i for i in reversed(range(best)) if known[i] and not _is_caption(filled[i]))
        best = next(above, best)
    return best, sum(known[best : best + 1])


def _is_caption(cells: list[str]) -> bool:
    """Whether the row gives a label and its value, as in "State:", "PA"."""
    return len(cells) > 1 and cells[0].endswith(":") and not cells[1].endswith(":")


def _has_figures(cells: list[str]) -> bool:
    """Whether a cell is a number, other than a year, which may head a column."""
    return any(re.fullmatch(r"(?!(19|20)\d\d(\.0)?$)[-+$\d][\d.,/ -]*", cell) for cell in cells)
