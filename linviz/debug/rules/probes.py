"""Probes are small data on which mistakes show."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from linviz.data import Dataset, Floats, Ints
from linviz.debug.rules.cases import Probe, Purpose
from linviz.debug.rules.source import Kind

TEST_DATA = "Test data"
PROBE_ROWS: dict[Kind, int] = {"classifier": 8, "pca": 24}  # of those that are made by chance
_TELLING = 12  # corrections


def probes(kind: Kind, width: int) -> list[Probe]:
    """For `steps`, on each of which a known mistake shows. The first is general enough to stand for all."""
    return _labelled(width) if kind == "classifier" else _clouds(width)


def _labelled(width: int) -> list[Probe]:
    def pair(negative: float, positive: float, purpose: Purpose = "general") -> Probe:
        X = np.pad([[negative], [positive]], ((0, 0), (0, width - 1)))
        return Probe(_named(X, [-1, 1]), purpose)

    first = np.array([0.3, 2.6, -2.5, 3.1, 2.2, -0.4, 4.3, -1.7])
    X = np.column_stack([first, np.random.default_rng(1).uniform(-1.5, 1.5, (8, width - 1)).round(1)])
    y = np.where(first < 1, 1, -1)
    return [
        Probe(_named(X[:4], y[:4])),  # few enough rows to try every order of them
        Probe(_named(X, y)),
        Probe(_named(np.roll(X, 3, axis=0), -np.roll(y, 3))),
        pair(1, 2, "ending"),  # needs the bias
        pair(-2, -1),  # a start of ones leaves a row of one class on the boundary,
        pair(-1, 0),  # and here a row of the other
        pair(10, 11),  # needs 234 epochs from zero
        pair(40, 41),  # on which a lucky start does not save a low limit
        Probe(replace(_named(X, y), codes=np.ones(len(X), int)), "one-sided"),
    ]


def _clouds(width: int) -> list[Probe]:
    def cloud(degrees: float, scale: float = 1) -> Floats:
        # Every row lies on a principal axis, so that rules that take one row at a time settle exactly.
        on_axes = np.zeros((8, width))
        on_axes[:3, 0], on_axes[3:6, 1] = (9, -3.5, -5.5), (6, -2, -4)
        on_axes[6:, 2:3] = [[3], [-3]]
        axes = np.linalg.qr(np.random.default_rng(int(degrees)).normal(size=(width, width))).Q
        if width == 2:
            cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            axes = np.array([[cos, sin], [-sin, cos]])
        mean = 4 * axes[0] + 6 * axes[1]
        return np.asarray((on_axes[[0, 3, 6, 1, 4, 7, 2, 5]] @ axes + mean) * scale)

    line = cloud(25)[0] - cloud(25).mean(axis=0)
    return [
        # Rules that take one row at a time have rates and epoch limits that suit about a hundred rows.
        *(Probe(_named(np.tile(cloud(degrees), (12, 1)))) for degrees in (33, 152, 118)),
        Probe(_named(cloud(33)), "ending"),
        Probe(_named(cloud(64, 0.02)), "faint"),
        Probe(_named(np.outer([10, -10], line / np.linalg.norm(line))), "steep"),
    ]


def _named(X: ArrayLike, y: ArrayLike | None = None) -> Dataset:
    return Dataset.of(X, y, name=TEST_DATA)


@lru_cache(64)
def random_probe(kind: Kind, rows: int, width: int, seed: int) -> Probe:
    """For code whose data has a shape of its own. The numbers are whole, so that any array can hold them."""
    random = np.random.default_rng([seed, rows, width])
    if kind == "pca":
        # eig promises no order, but mostly gives the largest first. Some probes must be ones on which it does not.
        clouds = [_cloud(random, rows, width) for _ in range(30 if seed % 2 and 1 < width <= 30 else 1)]
        return Probe(_named(min(clouds, key=_axes_in_order) if len(clouds) > 1 else clouds[0]))
    # A probe that is solved in two corrections would show little.
    tries = [_separable(random, rows, width, biased=seed % 2 == 1 or width == 1) for _ in range(12 if rows < 50 else 1)]
    X, y = min(tries, key=lambda pair: abs(_corrections(*pair) - _TELLING))
    way = 1 if seed % 3 else -1
    return Probe(_named(X[::way], y[::way]))


def _cloud(random: np.random.Generator, rows: int, width: int) -> Floats:
    """Each axis has a good deal more variance than the next, and the mean is far from zero."""
    rank = min(width, rows - 1, 12)
    scores = np.linalg.qr(np.c_[np.ones(rows), random.normal(size=(rows, rank))]).Q[:, 1:] * np.sqrt(rows)
    axes = np.linalg.qr(random.normal(size=(width, rank))).Q.T
    mean = random.uniform(4, 12, width) * random.choice([-1, 1], width)
    return np.asarray((scores * 9 * 0.62 ** np.arange(rank)) @ axes + mean).round()


def _axes_in_order(X: Floats) -> int:
    """How many of the first axes eig lists rightly, for the columns as they are and standardised."""
    covariance = np.cov(X.T) + 1e-9 * np.eye(X.shape[1])
    spreads = np.sqrt(covariance.diagonal())
    listings = (np.linalg.eigvals(matrix).real for matrix in (covariance, covariance / np.outer(spreads, spreads)))
    return sum(int(np.append(listed != np.sort(listed)[::-1], True).argmax()) for listed in listings)


def _separable(random: np.random.Generator, rows: int, width: int, biased: bool) -> tuple[Ints, Ints]:
    """The hardest rows come first and last, where a loop that is one short would miss them."""
    while True:
        X = random.integers(1, 6, (rows, width)) * random.choice([-1, 1], (rows, width))
        scores = X @ random.normal(size=width)
        scores -= np.quantile(scores, 0.4) * biased
        distinct = width == 1 or rows > 12 or len(np.unique(X, axis=0)) == rows
        if distinct and 0 < (scores > 0).sum() < rows:
            hardest, *others = np.argsort(np.abs(scores - 1e-9), kind="stable")
            order = [*others[:1], *random.permutation(others[1:]), hardest]
            return X[order], np.where(scores > 0, 1, -1)[order]


def _corrections(X: Ints, y: Ints) -> int:
    """How many a perceptron makes, up to a few times what is wanted."""
    Z = np.c_[y, X * y[:, None]]
    w = np.zeros(Z.shape[1])
    for count in range(3 * _TELLING):
        if not len(wrong := Z[Z @ w <= 0]):
            return count
        w += wrong[0]
    return 3 * _TELLING


def noisy_probe(rows: int, width: int, seed: int) -> Probe:
    """One label is flipped, so that later weights are often worse than earlier ones, and a pocket has work to do."""
    data = random_probe("classifier", rows, width, seed).data
    assert data.codes is not None
    codes = data.codes.copy()
    larger = np.flatnonzero(codes == np.bincount(codes).argmax())
    # The middle of a class is the hardest place for a line to cut off.
    codes[larger[np.abs(data.X[larger] - data.X[larger].mean(axis=0)).sum(axis=1).argmin()]] ^= 1
    return Probe(replace(data, codes=codes), "impossible")


def impossible_probe(rows: int, width: int) -> Probe:
    """One point is in both classes."""
    data = random_probe("classifier", rows, width, 99).data
    assert data.codes is not None
    X = data.X.copy()
    X[data.codes.argmax()] = X[data.codes.argmin()]
    return Probe(replace(data, X=X), "impossible")
