"""Notice when each row of the data is a square picture."""

import math

import numpy as np
from numpy.typing import NDArray

_SMALLEST_SIDE = 8


def square_side(width: int) -> int | None:
    """The side of the square that a row of this many numbers would fill."""
    side = math.isqrt(width)
    return side if side >= _SMALLEST_SIDE and side * side == width else None


def square_shape(X: NDArray[np.float64]) -> tuple[int, int] | None:
    """In a picture, a pixel is more like the one below it than like one half a line away. In a spectrum it is not."""
    if (side := square_side(X.shape[1])) is None:
        return None
    rows = X[:: len(X) // 20 + 1]
    with np.errstate(all="ignore"):
        below, along = (np.abs(rows[:, step:] - rows[:, :-step]).mean() for step in (side, side // 2))
    return (side, side) if below < 0.8 * along else None
