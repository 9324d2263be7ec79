"""Oja's loop. It runs as plain Python or compiled by numba, so it uses only loops, numbers and arrays."""

from typing import Any

from linviz.engine.kernel import Kernel


def dot(a: Any, b: Any) -> Any:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


def prepare(x: Any, X: Any, row: int, shift: Any, scale: Any, axes: Any) -> None:
    """Write into x a row as PCA sees it: centred, scaled, and without its part along the finished axes."""
    for j in range(len(x)):
        x[j] = (X[row, j] - shift[j]) / scale[j]
    for k in range(len(axes)):
        along = dot(x, axes[k])
        for j in range(len(x)):
            x[j] -= along * axes[k, j]


def row_work(columns: int, finished: int) -> int:
    return 20 + columns * (4 + 2 * finished)


def learn(
    stride: int, X: Any, shift: Any, scale: Any, axes: Any, schedule: Any, first: int, last: int, w: Any, x: Any
) -> tuple[int, bool]:
    """Make updates `first` to `last` of w, or fewer. Return how far it got, and whether w has blown up."""
    steady, falling, delay = schedule
    last = min(last, first + 1 + stride // row_work(len(w), len(axes)))
    row = first % len(X)
    for t in range(first, last):
        prepare(x, X, row, shift, scale, axes)
        s = dot(w, x)
        gain = (steady + falling / (t + delay)) * s
        for j in range(len(w)):
            w[j] += gain * (x[j] - s * w[j])  # w ← w + ηs(x − sw)
        if not 1e-60 < dot(w, w) < 1e60:
            return t + 1, True
        row = row + 1 if row + 1 < len(X) else 0
    return last, False


run_oja = Kernel(learn, dot, prepare, row_work)
