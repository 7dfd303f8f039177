import numpy as np
import pandas as pd
import pytest
from scipy.linalg import null_space

from onomast.publish.report.suppression import hide_cells


def hide(grid, totals=(["row"], ["column"])):
    grid = np.atleast_2d(grid)
    row, column = np.indices(grid.shape).reshape(2, -1)
    cells = pd.DataFrame({"row": row, "column": column, "n": grid.ravel()})
    return hide_cells(cells, totals, 11).reshape(grid.shape)


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([500, 11, 40], [0, 0, 0]),
        ([500, 10, 40, 90], [0, 1, 1, 0]),
        ([500, 6, 7, 90], [0, 1, 1, 0]),
        ([500, 2, 3, 90], [0, 1, 1, 1]),
        ([500, 0, 40], [0, 1, 0]),
        ([500, 0, 4, 40], [0, 1, 1, 1]),
        ([500, 3], [1, 1]),
    ],
)
def test_a_small_group_takes_the_next_smallest_with_it_until_they_are_not_small(sizes, expected):
    assert hide(sizes, [["row"]])[0].tolist() == [bool(flag) for flag in expected]


def test_a_cell_that_nothing_could_cover_does_not_take_the_table_with_it():
    assert hide([500, 4, 40, 90]).tolist() == [[False, True, True, False]]


def solvable(hidden):
    """Hidden cells that no change which keeps every row and column total can move."""
    row, column = np.nonzero(hidden)
    sums = np.vstack([row == i for i in set(row)] + [column == j for j in set(column)])
    return (np.abs(null_space(sums.astype(float))).sum(axis=1) < 1e-9).sum()


def test_a_cell_that_joins_two_hidden_blocks_is_covered():
    grid = np.array([[6, 7, 8, 90], [7, 6, 80, 70], [60, 50, 6, 7], [40, 30, 7, 6]])
    assert solvable(grid < 11) == 1, "two hidden in each line, yet the 8 can be worked out"
    assert solvable(hide(grid)) == 0


@pytest.mark.parametrize("seed", range(40))
def test_no_hidden_cell_of_a_two_way_table_can_be_solved_for(seed):
    rng = np.random.default_rng(seed)
    grid = np.ceil(rng.lognormal(3.5, 1.3, rng.integers(2, 8, 2)))
    grid[0, 0] = 4
    hidden = hide(grid)
    assert hidden[grid < 11].all()
    assert solvable(hidden) == 0
    for sizes, flags in [*zip(grid, hidden, strict=True), *zip(grid.T, hidden.T, strict=True)]:
        assert not flags.any() or flags.all() or sizes[flags].sum() >= 11
