"""The two main algorithms through the public interface, against their peers on the same work."""

import tracemalloc
from itertools import product

import numpy as np
from measuring import best, ms, row, table, timed
from sklearn import decomposition, linear_model

import linviz

ROWS, EPOCHS = 100_000, 10
random = np.random.default_rng(0)


def perceptron():
    table(
        f"The perceptron, {ROWS:,} rows, {EPOCHS} epochs",
        "features",
        "numbers",
        "labels",
        "linviz, ms",
        "scikit-learn, ms",
        "ratio",
    )
    for decimals, width in product((17, 3), (2, 5, 10, 25, 50)):  # short decimals are first made whole numbers
        X = random.normal(size=(ROWS, width)).round(decimals)
        for title, noise in (("separable", 0), ("10% flipped", 0.1)):
            y = ((X @ random.normal(size=width) > 0.3) ^ (random.random(ROWS) < noise)).astype(int)
            rule = linviz.Perceptron(max_epochs=EPOCHS)
            epochs = rule.run(X, y)[-1].epoch  # fewer if it converges
            peer = linear_model.Perceptron(max_iter=epochs, tol=None, shuffle=False)
            ours, theirs = best(lambda: len(rule.run(X, y)), 9), best(lambda: peer.fit(X, y), 9)  # noqa: B023
            row(width, f"{decimals} decimals", title, ms(ours), ms(theirs), f"{theirs / ours:.1f}×")


def usual_loop(X, components):
    """Gradient ascent as courses write it: on the data itself, with the usual recipe."""
    X = X - X.mean(axis=0)
    for _ in range(components):
        w = random.random(X.shape[1])
        w, old = w / np.linalg.norm(w), np.inf
        for _ in range(10_000):
            w = w + 0.01 * 2 / len(X) * (X.T @ (X @ w))
            w /= np.linalg.norm(w)
            variance = np.mean((X @ w) ** 2)
            if abs(variance - old) < 1e-8:
                break
            old = variance
        X = X - np.outer(X @ w, w)


def pca():
    table(f"PCA, {ROWS:,} × 50, two axes", "linviz, ms", "the usual numpy loop, ms", "scikit-learn, ms")
    X = random.normal(size=(ROWS, 50)) @ random.normal(size=(50, 50))
    ours = best(lambda: linviz.PCA(components=2).run(X)[-1], 9)
    direct = best(lambda: decomposition.PCA(2, svd_solver="covariance_eigh").fit(X), 9)
    usual = timed(lambda: usual_loop(X, 2))
    row(ms(ours), f"{ms(usual)} ({usual / ours:.0f}× as long)", f"{ms(direct)} (linviz takes {ours / direct:.1f}×)")


def long_run():
    """Small, barely separable data with as many steps as the sonar returns take."""
    from data_sets import barely_separable

    table("A long run", "rows × columns", "steps", "to the end, ms", "slowest of 300 jumps, ms", "held, MB")
    data = barely_separable()
    seconds = timed(lambda: len(linviz.Perceptron().run(data)))
    tracemalloc.start()
    run = linviz.Perceptron().run(data)
    steps = len(run)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    slowest = max(timed(lambda step=step: run[step]) for step in random.integers(steps, size=300))
    row(" × ".join(map(str, data.X.shape)), f"{steps:,}", ms(seconds), ms(slowest), f"{held / 1e6:.1f}")


def main():
    perceptron()
    pca()
    long_run()
