"""Whether two engines made the same table."""

import numpy as np
import pandas as pd


def largest_difference(found: pd.DataFrame, expected: pd.DataFrame) -> float:
    """Between their numbers, in any order, and relative for a number above 1, such as a total.

    Raises AssertionError if anything else differs.
    """
    assert set(found) == set(expected), f"columns {list(found)} are not {list(expected)}"
    assert len(found) == len(expected), f"{len(found)} rows are not {len(expected)}"
    numbers = [c for c in expected if pd.api.types.is_float_dtype(expected[c])]
    others = [c for c in expected if c not in numbers]

    # A driver gives whole numbers as floats where some are null.
    found = found.astype({c: "Int64" for c in others if expected[c].dtype == "Int64"})

    def in_order(table: pd.DataFrame) -> pd.DataFrame:
        text = table[others].astype(object).map(lambda cell: "∅" if pd.isna(cell) else str(cell))
        table = pd.concat([text, table[numbers].astype(float)], axis=1).reset_index(drop=True)
        return table.loc[table.round(6).sort_values(others + numbers).index].reset_index(drop=True)

    found, expected = in_order(found), in_order(expected)
    # Only columns are named, as cells may be people's names.
    unlike = [c for c in others if not (found[c] == expected[c]).all()]
    unlike += [c for c in numbers if not (found[c].isna() == expected[c].isna()).all()]
    assert not unlike, f"{unlike} differ"
    gaps = (found[numbers] - expected[numbers]).abs() / expected[numbers].abs().clip(lower=1)
    return float(np.nan_to_num(gaps).max(initial=0))
