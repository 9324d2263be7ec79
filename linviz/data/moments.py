"""Means and covariances that stay exact far from the origin, without a second copy of the data."""

from collections.abc import Iterator

import numpy as np

from linviz.data.dataset import Floats
from linviz.errors import InputError

LARGEST, SMALLEST = 1e140, 1e-140  # squares, and sums of squares, must fit in a float


def chunks(X: Floats) -> Iterator[Floats]:
    """Runs of rows that fit in the processor's cache."""
    rows = max(2**15 // X.shape[1], X.shape[1])
    return (X[first : first + rows] for first in range(0, len(X), rows))


def moments(X: Floats, cross: bool) -> tuple[Floats, Floats]:
    """The mean, and the covariance if `cross`, or else only its diagonal. The divisor is m."""
    # Measuring from a value that really occurs keeps a constant column at exactly zero.
    sample = X[:: max(1, len(X) // 64)]
    anchor = np.sort(sample, axis=0)[len(sample) // 2]
    width = X.shape[1]
    total, squares = np.zeros(width), np.zeros((width, width) if cross else width)
    with np.errstate(over="ignore", invalid="ignore"):
        for chunk in chunks(X):
            offsets = chunk - anchor
            total += np.ones(len(chunk)) @ offsets
            squares += offsets.T @ offsets if cross else np.einsum("ij,ij->j", offsets, offsets)
        drift = total / len(X)
        squares = squares / len(X) - (np.outer(drift, drift) if cross else drift**2)
    largest = float((squares.diagonal() if cross else squares).max())
    if not largest <= LARGEST**2:
        raise InputError(f"The values are too large to square. Keep them within ±{LARGEST:g}.")
    if largest < SMALLEST**2 and (anchor != X).any():
        raise InputError(f"The values differ by too little to square. Scale them to above {SMALLEST:g}.")
    return anchor + drift, squares


def deviations(variances: Floats) -> Floats:
    """What standardising divides by. A constant column is left at zero."""
    return np.sqrt(np.where(variances > 0, variances, 1))


def principal_axes(centred: Floats, count: int) -> Floats:
    """The exact leading axes, one a row."""
    if len(centred) < centred.shape[1] and count <= len(centred):
        axes = np.linalg.svd(centred, full_matrices=False).Vh[:count]
    else:
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors.T[::-1][:count]
    return signed(axes)


def signed(axes: Floats) -> Floats:
    """Each row turned so that its largest entry is positive, as scikit-learn gives them."""
    signs: Floats = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return np.asarray(axes * signs[:, None])
