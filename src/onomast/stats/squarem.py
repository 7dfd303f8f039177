"""SQUAREM (Varadhan and Roland 2008) for a batch of independent EM problems."""

from collections.abc import Callable

import numpy as np

from onomast.stats import Floats

# Takes parameters, one row a problem. Gives the next ones, and each row's objective at the old.
Step = Callable[[Floats], tuple[Floats, Floats]]


def squarem_cycle(
    step: Step, start: Floats, repair: Callable[[Floats, Floats], Floats] | None = None
) -> tuple[Floats, Floats]:
    """Three steps' worth of progress, and how far each problem seemed from its solution.

    That distance is the step times the extrapolation, since EM's steps are small long before it
    arrives. `repair(jump, safe)` brings an extrapolated point back among valid parameters.
    """
    once, _ = step(start)
    twice, objective = step(once)
    move, bend = once - start, twice - 2 * once + start
    length = np.sqrt(np.einsum("ij,ij->i", move, move))
    stretch = np.clip(length / (np.sqrt(np.einsum("ij,ij->i", bend, bend)) + 1e-300), 1, 1e3)
    jump = start + stretch[:, None] * (2 * move + stretch[:, None] * bend)
    landed, reached = step(repair(jump, twice) if repair else jump)
    is_no_worse = reached >= objective - 1e-13 * np.abs(objective)
    return np.where(is_no_worse[:, None], landed, twice), stretch * length
