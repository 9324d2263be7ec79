"""Find the best of many weights without trying each on every row."""

from typing import Any

import numpy as np

from linviz.data.dataset import Floats, Ints
from linviz.models.weight_space import WeightSpace
from linviz.numerics.vectors import in_parts

_FIRST_SAMPLE, _FINALISTS = 512, 16


def fewest_errors(space: WeightSpace, candidates: Floats) -> tuple[int, int]:
    """The winner's place and its errors. Each round keeps the best quarter, and tries them on four times the rows."""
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
