"""Lengths, angles and projections."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linviz.data import Floats


def unit(vector: Floats) -> Floats:
    """The vector at length 1, however long it was."""
    scaled = vector / np.abs(vector).max()
    return np.asarray(scaled / np.sqrt(scaled @ scaled))


def directions(vectors: Floats) -> Floats:
    """Like `unit`, for each row. One that is zero or not finite has no direction, and gives zero."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True)
    scaled = np.divide(vectors, largest, out=np.zeros(np.shape(vectors)), where=(largest > 0) & (largest < np.inf))
    return np.asarray(scaled / np.maximum(np.linalg.norm(scaled, axis=-1, keepdims=True), 1))


def degrees_off(w: Floats, axes: Floats) -> float:
    """The angle between a vector and the span of some orthonormal axes. Exact for tiny angles too."""
    along = axes @ w
    return float(np.degrees(np.arctan2(np.linalg.norm(w - along @ axes), np.linalg.norm(along))))


def degrees_from(w: Floats, axes: Floats) -> float:
    """Like `degrees_off`, for a vector of any size. One with no direction is as far off as can be."""
    if 1e-100 < np.abs(w).max() < 1e100:
        return degrees_off(w, axes)
    return degrees_off(directions(w), axes) if directions(w).any() else 90.0


def without(vectors: Floats, axes: Floats) -> Floats:
    """Deflate: remove from each row what lies along each axis, one axis after another."""
    if len(axes) > 2 and np.abs(axes @ axes.T - np.eye(len(axes))).max() < 1e-13:
        return np.asarray(vectors - vectors @ axes.T @ axes)  # at right angles, the order makes no difference
    for axis in axes:
        vectors = vectors - np.multiply.outer(vectors @ axis, axis)
    return vectors


def central_differences(f: Callable[[Floats], Floats], w: Floats, epsilons: Floats) -> Floats:
    """(f(w + εeᵢ) − f(w − εeᵢ)) / 2ε, for as many entries as there are ε. `f` takes a w in each row."""
    nudges = epsilons[:, None] * np.eye(len(epsilons), len(w))
    return (f(w + nudges) - f(w - nudges)) / (2 * epsilons)


def in_parts(function: Callable[[Floats], Any], rows: Floats, cost: int) -> Any:
    """Apply `function` to few enough rows at a time to stay in the cache. Each row makes `cost` numbers."""
    size = max(1, 2**17 // cost)
    if len(rows) <= size:
        return function(rows)
    return np.concatenate([function(rows[first : first + size]) for first in range(0, len(rows), size)])
