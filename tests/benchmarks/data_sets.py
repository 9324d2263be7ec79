"""Inputs of shapes that nothing was tuned for."""

import os

import numpy as np

import linviz


def blobs(rows, width, classes=2, seed=0):
    """Overlapping classes, with columns of different sizes."""
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=rows)
    X = random.normal(size=(rows, width)) + random.normal(size=(classes, width))[y] * 2.5 / np.sqrt(width)
    return linviz.Dataset.of(X * random.uniform(0.5, 3, width), y, name=f"{rows:,} × {width}")


def barely_separable():
    """The file named by SONAR_CSV, or else made-up data of the same shape that also needs millions of steps."""
    if path := os.environ.get("SONAR_CSV"):
        return linviz.load(path)
    random = np.random.default_rng(1)
    X = random.random((208, 60)) * np.geomspace(1, 0.002, 60)
    return linviz.Dataset.of(X, (X - X.mean(axis=0)) / X.std(axis=0) @ random.normal(size=60) > 0)
