"""Which row, if any, a change of the weights lies along."""

import numpy as np

from linviz.data import Bools, Floats, Ints
from linviz.numerics.vectors import directions

ROUNDING = 1e-6  # relative; a rule may well compute in float32


def along(before: Floats, after: Floats, pulls: Floats, blur: Floats | float = 0) -> tuple[Bools, Floats, Floats]:
    """Whether after = before + rate × pull to within rounding, with that rate and its doubt. Arguments broadcast.

    `blur` is the size of the terms that were summed to make a pull.
    """
    with np.errstate(all="ignore"):
        change, squares = after - before, (pulls * pulls).sum(axis=-1)
        rates = (change * pulls).sum(axis=-1) / squares
        slack = ROUNDING * (np.abs(before) + np.abs(after) + np.abs(rates[..., None]) * blur)
        doubts = (slack * np.abs(pulls)).sum(axis=-1) / squares
        miss = np.abs(change - rates[..., None] * pulls)
        return (miss <= slack + doubts[..., None] * np.abs(pulls)).all(axis=-1), rates, doubts


def nearest(changes: Floats, headings: Floats) -> Ints:
    """For each change, the unit heading that points most nearly its way."""
    changes, size = directions(changes), max(1, 2**18 // len(headings))
    parts = [(changes[first : first + size] @ headings.T).argmax(axis=1) for first in range(0, len(changes), size)]
    return np.concatenate([np.empty(0, int), *parts])
