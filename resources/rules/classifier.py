"""The perceptron. Change it, save it, and watch what it does."""

import numpy as np


def steps(X, y):
    """X has a row for each point, and y is -1 or +1. Yield the weights, bias first."""
    rate = 1.0
    w = np.zeros(X.shape[1] + 1)
    yield w  # the start

    epoch = 0
    while epoch < 10_000:
        epoch += 1
        corrections = 0
        for row in range(len(X)):
            z = y[row] * np.append(1, X[row])
            if w @ z <= 0:
                w = w + rate * z
                corrections += 1
                yield w  # after every update
        if corrections == 0:
            return
