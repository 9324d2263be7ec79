"""The rules with a kernel, from the rows to the last step, against their peers on the same work."""

from itertools import product

import numpy as np
from measuring import best, ms, row, table
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import linviz
from linviz.algorithms.svm import TOLERANCE

SHAPES, EPOCHS = ((100, 2), (3_000, 2), (3_000, 50)), 20
GRAMS = {
    "linear": lambda X: X @ X.T,
    "polynomial": lambda X: (X @ X.T + 1) ** 2,
    "rbf": lambda X: np.exp(-cdist(X, X, "sqeuclidean") / (X.shape[1] * X.var())),
}


def overlapping(rows, width):
    y = np.random.default_rng(0).choice([-1, 1], rows)
    return np.random.default_rng(1).normal(size=(rows, width)) / width**0.5 + y[:, None] / width, y


def usual_loop(K, y):
    """The kernel perceptron as courses write it."""
    shares, b = np.zeros(len(y)), 0
    for _ in range(EPOCHS):
        clean = True
        for i, sign in enumerate(y.tolist()):
            if sign * (K[i] @ shares + b) <= 0:
                shares[i], b, clean = shares[i] + sign, b + sign, False
        if clean:
            break


def compare(shape, kernel):
    X, y = overlapping(*shape)
    gamma = "scale" if kernel == "rbf" else 1
    peer = SVC(kernel=kernel.replace("polynomial", "poly"), gamma=gamma, degree=2, coef0=1, tol=TOLERANCE)
    svm, dual = linviz.SVM(kernel=kernel), linviz.Dual(kernel=kernel, max_epochs=EPOCHS)
    cells = []
    for rule, rival in ((svm, lambda: peer.fit(X, y)), (dual, lambda: usual_loop(GRAMS[kernel](X), y))):
        ours, theirs = best(lambda rule=rule: rule.run(X, y)[-1]), best(rival)
        cells += [ms(ours), ms(theirs), f"{theirs / ours:.1f}×"]
    row(f"{shape[0]:,} × {shape[1]}", kernel, *cells)


def main():
    table(
        "Kernels", "data", "kernel", "svm, ms", "SVC, ms", "ratio", f"dual, {EPOCHS} epochs, ms", "numpy, ms", "ratio"
    )
    for kind in (linviz.SVM, linviz.Dual):
        len(kind().run(*overlapping(200, 2)))  # compile first
    for shape, kernel in product(SHAPES, GRAMS):
        compare(shape, kernel)
