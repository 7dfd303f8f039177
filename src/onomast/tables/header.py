"""Finds the header row below any title."""

from collections.abc import Callable, Sequence

IsHeader = Callable[[str], bool]

ROWS_SEARCHED = 50


def find_header(rows: Sequence[Sequence[object]], is_header: IsHeader | None) -> tuple[int, int]:
    """The position of the header among the first rows, and how many of its cells are known ones.

    It is the row with most known headers or, with none, the first that is more than half full.
    """
    filled = [[str(cell) for cell in row if str(cell).strip()] for row in rows[:ROWS_SEARCHED]]
    widest = max(map(len, filled), default=0)
    first_full = next((i for i, row in enumerate(filled) if 2 * len(row) > widest), 0)
    # Known words far below the first full row are data, such as the surname State.
    known = [sum(map(is_header, row)) if is_header else 0 for row in filled[: first_full + 6]]
    if not any(known):
        return first_full, 0
    best = max(range(len(known)), key=lambda i: (known[i], 2 * len(filled[i]) > widest, -i))
    return best, known[best]
