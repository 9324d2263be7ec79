"""How much of the square [−1, 1]² two classifiers disagree on."""

from functools import cache

import numpy as np

from linviz.data import Floats, frozen

_GRID = 100  # points each way


@cache
def square_grid() -> Floats:
    """The middles of equal cells, for a boundary that is not straight."""
    steps = (np.arange(_GRID) + 0.5) * 2 / _GRID - 1
    return frozen(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2))


def disagreement(first: Floats, second: Floats) -> float:
    """The exact share that two lines, each (b, w₁, w₂), put on different sides.

    The square is cut into upright strips wherever a line enters it or the two cross. In each strip the part in
    dispute is then a trapezium, whose area follows from its height in the middle.
    """
    b, across, up = np.array([first / np.abs(first).max(), second / np.abs(second).max()]).T
    with np.errstate(all="ignore"):
        crossing = (b[1] * up[0] - b[0] * up[1]) / (across[0] * up[1] - across[1] * up[0])
        cuts = np.sort(np.nan_to_num(np.r_[-1, 1, crossing, (up - b) / across, (-up - b) / across]).clip(-1, 1))
        middles = (cuts[:-1] + cuts[1:]) / 2
        # Adding 0 turns −0 into 0, so that an upright line has its positive side above like any other with up ≥ 0.
        heights = np.nan_to_num(-(b + np.outer(middles, across)) / (up + 0.0)).clip(-1, 1)
    between = np.abs(heights[:, 0] - heights[:, 1])
    disputed = between if (up[0] >= 0) == (up[1] >= 0) else 2 - between
    return float(disputed @ np.diff(cuts)) / 4
