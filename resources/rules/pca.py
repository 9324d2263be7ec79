"""The first principal axis, by gradient ascent. Change it, save it, and watch what it does."""

import numpy as np


def steps(X):
    """X has a row for each point, and is not centred. Yield the axis."""
    X = X - X.mean(axis=0)
    C = X.T @ X / len(X)
    rate = 0.25 / (np.linalg.norm(C) or 1)  # suits any units
    w = np.random.default_rng(0).normal(size=X.shape[1])
    w = w / np.linalg.norm(w)
    yield w  # the start

    for _ in range(10_000):
        old = w
        gradient = 2 * C @ w
        w = w + rate * gradient
        w = w / np.linalg.norm(w)
        yield w  # after every update
        if np.linalg.norm(w - old) < 1e-9:
            return
