"""All the weights that a rule could try on a problem, and how any of them does on its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linviz.data import Floats, Ints, Problem
from linviz.numerics.row_arithmetic import score
from linviz.numerics.separability import Separation, decide, decide_by_class, flipped
from linviz.numerics.units import PRECISION
from linviz.numerics.vectors import in_parts


@dataclass(eq=False)
class WeightSpace:
    """W has a weight vector in each row, with the bias first. Scores near zero fall on the side that the rule sees."""

    problem: Problem
    has_bias: bool = True
    tie_class: int = -1  # what a score of exactly 0 predicts; −1 makes it a mistake
    # A score counts as a tie if it is under both of these. With a `resolution` of 0, only exactly 0 does.
    resolution: float = 0.0  # no true score but 0 is this small
    precision: float = PRECISION
    known_separation: Separation | None = None

    def _doubt(self, W: Floats) -> Floats:
        terms = np.abs(W[:, :1]) + self.problem.magnitude * np.abs(W[:, 1:]).max(axis=1, keepdims=True)
        return np.asarray(self.precision * terms)

    def tie_width(self, W: Floats) -> float:
        """Scores of these weights that differ by less than this are equal."""
        return min(self.resolution, float(self._doubt(W).max()))

    def scores(self, W: Floats, X: Floats) -> Floats:
        """Each row of W applied to each (1, x)."""
        scores = W[:, 1:] @ X.T
        scores += W[:, :1]
        close = np.abs(scores) < np.minimum(self._doubt(W), self.resolution or np.inf)
        if close.any():
            for k in np.flatnonzero(close.any(axis=1)):
                scores[k, close[k]] = 0 if self.resolution else score(W[k], X, np.flatnonzero(close[k]))
        return scores

    def class_scores(self, W: Floats, X: Floats) -> Floats:
        """Like `scores`, with those that tie for the largest made equal."""
        scores = self.scores(W, X)
        if len(W) == 1 or not self.resolution:
            return scores
        best = scores.max(axis=0)
        return np.where(scores > best - self.tie_width(W), best, scores)

    def signed_scores(self, W: Floats, rows: Any = slice(None)) -> Floats:
        """w·z for each row of W and each row of the data."""
        scores = self.scores(W, self.problem.X[rows])
        scores *= self.problem.signs[rows]
        return scores

    def flipped(self, rows: Any = slice(None)) -> Floats:
        """z for these rows."""
        return flipped(self.problem.X[rows], self.problem.signs[rows], self.has_bias)

    def _over_rows(self, total: Callable[[Floats, slice], Any], W: Floats) -> Floats:
        """Add up `total(signed scores, rows)` over runs of rows, in tiles that stay in the cache."""
        m = len(self.problem.X)
        size = min(m, 2**13 if len(W) > 3 else 2**15)

        def of_run(rows: slice) -> Any:
            return in_parts(lambda part: total(self.signed_scores(part, rows), rows), W, size)

        return np.asarray(sum(of_run(slice(first, first + size)) for first in range(0, m, size)))

    def count_errors(self, W: Floats) -> Floats:
        """J for each row of W."""

        def errors(signed_scores: Floats, rows: slice) -> Ints:
            # A row of the tie's class is right at 0, so it is wrong only at the next number down.
            edge = 0 if self.tie_class < 0 else np.where(self.problem.codes[rows] == self.tie_class, -5e-324, 0)
            return np.asarray((signed_scores <= edge).sum(axis=1, dtype=np.int32))

        return self._over_rows(errors, W)

    def perceptron_criterion(self, W: Floats) -> Floats:
        """Jp for each row of W."""
        return self._over_rows(lambda signed_scores, rows: 0 - np.minimum(signed_scores, 0).sum(axis=1), W)

    def separation(self, by_class: bool = False) -> Separation:
        """Whether any weights get every row right. Slow the first time: the GUI thread uses `known_separation`."""
        if self.known_separation is None:
            X, codes = self.problem.X, self.problem.codes
            self.known_separation = (decide_by_class if by_class else decide)(X, codes, self.has_bias)
        return self.known_separation


_FIRST_SAMPLE, _FINALISTS = 512, 16


def fewest_errors(space: WeightSpace, candidates: Floats) -> tuple[int, int]:
    """The best one's place and its errors. Each round keeps the best quarter, and tries it on four times the rows."""
    # A cycle has only a few different states.
    places = np.sort(np.unique(candidates, axis=0, return_index=True)[1])
    m, random, size = len(space.problem.X), np.random.default_rng(0), _FIRST_SAMPLE
    while size < m and len(places) > _FINALISTS:
        ranking = np.argsort(_errors(space, candidates[places], random.integers(m, size=size)), kind="stable")
        places, size = places[np.sort(ranking[: max(_FINALISTS, len(places) // 4)])], 4 * size
    counts = _errors(space, candidates[places], np.arange(m))
    return int(places[counts.argmin()]), int(counts.min())


def _errors(space: WeightSpace, candidates: Floats, rows: Ints) -> Ints:
    X, codes = space.problem.X[rows], space.problem.codes[rows]

    def of_part(part: Floats) -> Any:
        W = part.reshape(-1, X.shape[1] + 1)
        scores = space.scores(W, X).reshape(len(part), -1, len(X))
        if candidates.ndim == 2:
            right = np.where(scores[:, 0] == 0, space.tie_class, scores[:, 0] > 0) == codes
        else:  # the true class must beat all the others
            own = scores[:, codes, np.arange(len(X))][:, None]
            right = (scores >= own - space.tie_width(W)).sum(axis=1) == 1
        return len(X) - right.sum(axis=1)

    return np.asarray(in_parts(of_part, candidates, len(X) * len(np.atleast_2d(candidates[0]))))
