"""What a compiled loop does with a row of data. Sums are taken in a fixed order, so compiling changes no bit."""

from typing import Any


def score(w: Any, X: Any, i: Any) -> Any:
    """w·(1, X[i]). Four sums let the processor overlap them."""
    d = X.shape[1]
    a = b = c = e = 0.0
    fours = d - d % 4
    for j in range(0, fours, 4):
        a += w[j + 1] * X[i, j]
        b += w[j + 2] * X[i, j + 1]
        c += w[j + 3] * X[i, j + 2]
        e += w[j + 4] * X[i, j + 3]
    for j in range(fours, d):
        a += w[j + 1] * X[i, j]
    return (a + b) + (c + e) + w[0]


def add(w: Any, rate: Any, times: float, X: Any, i: int) -> None:
    """w ← w + η × times × (1, X[i]). `rate` holds η for each weight: with the bias off, the first is 0."""
    w[0] += times * rate[0]
    for j in range(X.shape[1]):
        w[j + 1] += times * rate[j + 1] * X[i, j]


def dot(a: Any, b: Any) -> Any:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


def copies(arrays: Any) -> Any:
    """Of a named tuple of arrays, for a loop to change."""
    return arrays and arrays._make([array.copy() for array in arrays])


def copy_into(target: Any, source: Any) -> None:
    for j in range(source.size):
        target.flat[j] = source.flat[j]
