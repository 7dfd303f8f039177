import numpy as np
import pandas as pd
import pytest

from onomast.tables.numbers import read_numbers


@pytest.mark.parametrize(
    "cells",
    [
        {"$1,250.50": 1250.5, "(300)": -300, "12%": 12, "1,200": 1200, "n/a": np.nan},
        {"1.250,50 €": 1250.5, "1.200": 1200, "1 000,5": 1000.5, "7": 7},
        {"NZ$45": 45, "45-": -45, "$ -": 0, "1'200": 1200, "1,23,456": 123456, "1E3": 1000},
        {"12.5": 12.5, "0.25": 0.25, "1,5": np.nan},
    ],
)
def test_a_column_has_the_decimal_mark_that_reads_most_of_it(cells):
    np.testing.assert_array_equal(read_numbers(pd.Series(list(cells))), list(cells.values()))
