"""Choose the cells of a table to hide, so that no small one can be had back from its totals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr

from onomast.stats import Bools, Floats, Ints


def hide_cells(
    cells: pd.DataFrame,
    totals: Sequence[Sequence[str]],
    min_cell: float,
    start: Bools | bool = False,
) -> Bools:
    """Which rows of `cells` to hide: the small ones, those in `start`, and their complements.

    Column `n` holds each cell's people. Each entry of `totals` lists the columns that define
    lines (rows, columns) whose sum a reader may know. Complements are the smallest that serve.
    """
    size = cells["n"].to_numpy(dtype=float, na_value=0.0).round(6)
    hidden: Bools = start | (size < min_cell)
    # An empty cell is nobody's secret, and gives no cover: a reader may know that it is empty.
    lines = [
        members[size[members] > 0]
        for keys in totals
        for members in map(np.asarray, cells.groupby(list(keys), dropna=False).indices.values())
    ]
    # No complement helps a cell that the totals alone give, such as the only one in its line.
    beyond_help = _given_away(lines, size > 0)
    while True:
        before = hidden.sum()
        for line in lines:
            _cover_line(line, size, hidden, min_cell)
        if hidden.sum() == before:
            exposed = _given_away(lines, hidden) & ~beyond_help
            if not any(_hide_smallest(line, size, hidden) for line in lines if exposed[line].any()):
                return hidden


def _hide_smallest(line: Ints, size: Floats, hidden: Bools) -> bool:
    """Hide the line's smallest shown cell; false if it has none."""
    shown = line[~hidden[line]]
    if shown.size:
        hidden[shown[size[shown].argmin()]] = True
    return bool(shown.size)


def _cover_line(line: Ints, size: Floats, hidden: Bools, min_cell: float) -> None:
    """Subtraction gives the sum of a line's hidden cells, so that must not be a small cell."""
    while True:
        secret = size[line[hidden[line]]]
        is_safe = secret.size == 0 or (secret.size > 1 and secret.sum() >= min_cell)
        if is_safe or not _hide_smallest(line, size, hidden):
            return


def _given_away(lines: list[Ints], hidden: Bools) -> Bools:
    """The hidden cells that can be solved for, from all the totals together."""
    secrets = [line[hidden[line]] for line in lines]
    if not any(secret.size for secret in secrets):
        return np.zeros_like(hidden)
    columns = np.concatenate(secrets)
    rows = np.repeat(np.arange(len(lines)), [secret.size for secret in secrets])
    sums = csr_array((np.ones(columns.size), (rows, columns)), shape=(len(lines), hidden.size))
    # Solve for made-up values from their totals alone, and see which come back.
    made_up = np.random.default_rng(0).uniform(1, 2, hidden.size)
    solved = lsqr(sums, np.asarray(sums @ made_up), atol=1e-13, btol=1e-13)[0]
    return np.asarray(np.abs(solved - made_up) < 1e-7)
