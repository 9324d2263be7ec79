"""Find the best of many weights without trying each on every row."""

from collections.abc import Callable

import numpy as np

from linviz.data.dataset import Floats, Ints

_FIRST_SAMPLE, _FINALISTS = 512, 16


def fewest_errors(candidates: Floats, errors: Callable[[Floats, Ints], Floats], rows: int) -> tuple[Floats, int]:
    """The winner and its errors. Each round keeps the best quarter, and tries them on four times the rows."""
    _, firsts = np.unique(candidates, axis=0, return_index=True)  # a cycle has only a few different states
    candidates = candidates[np.sort(firsts)]
    random, size = np.random.default_rng(0), _FIRST_SAMPLE
    while size < rows and len(candidates) > _FINALISTS:
        ranking = np.argsort(errors(candidates, random.integers(rows, size=size)), kind="stable")
        candidates, size = candidates[np.sort(ranking[: max(_FINALISTS, len(candidates) // 4)])], 4 * size
    counts = errors(candidates, np.arange(rows))
    return candidates[counts.argmin()], int(counts.min())
