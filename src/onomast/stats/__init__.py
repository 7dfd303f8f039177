"""Statistics on arrays. Nothing here imports dbt or DuckDB."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def normalise(p: Floats) -> Floats:
    """Scale each row to sum to one, in place."""
    p /= (p @ np.ones(p.shape[1]))[:, None]
    return p
