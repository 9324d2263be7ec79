"""Which row a change of the weights lies along, and the ways in which people get the perceptron's update wrong."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linviz.data import Bools, Dataset, Floats, Ints
from linviz.numerics.vectors import directions, in_parts

ROUNDING = 1e-6  # relative; a rule may well compute in float32


def signs_of(data: Dataset) -> Ints:
    assert data.codes is not None
    return np.where(data.codes > 0, 1, -1)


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
    return np.asarray(in_parts(lambda part: (part @ headings.T).argmax(axis=1), directions(changes), len(headings)))


class Variant(NamedTuple):
    """An update: what it adds for each row that is wrong, in place of z, and for each that is already right."""

    id: str
    pulls: Callable[[Floats], Floats]
    message: str
    needless: Callable[[Floats], Floats] = np.zeros_like


def _by_class(negative: float, positive: float) -> Callable[[Floats], Floats]:
    return lambda Z: Z * np.where(Z[:, :1] < 0, negative, positive)


def _scaled(Z: Floats, bias: float, rest: float) -> Floats:
    return np.column_stack([bias * Z[:, 0], rest * Z[:, 1:]])


RIGHT = Variant("", lambda Z: Z, "")
_TOO_FAR = "The bias moves once for every feature, so it moves too far. Update it once, outside the loop over features."
BIAS_PER_FEATURE = Variant("bias-per-feature", lambda Z: _scaled(Z, Z.shape[1] - 1, 1), _TOO_FAR)
_BACKWARD = "The update goes the wrong way, so each mistake gets worse. Add rate · y · (1, x) to the weights."
_BIAS_BACKWARD = "The bias moves the wrong way. It must move with the label, like the other weights: b ← b + rate · y."
_REST_BACKWARD = "The bias moves the right way, but the other weights go the wrong way. Add rate · y · x to them."
_NO_BIAS = "The bias is never updated, so the boundary cannot shift. At each correction, also do b ← b + rate · y."
_BIAS_LAST = "The bias comes last in what the rule yields. Yield it first, and then the other weights."
_NO_LABEL = "The update ignores the label, so class −1 is pushed the wrong way. Multiply it by y."
_BIAS_RISES = "The bias rises whatever the label, which is the wrong way for class −1. Use b ← b + rate · y."
WRONG_UPDATES = (
    Variant("wrong-sign", lambda Z: -Z, _BACKWARD),
    Variant("wrong-sign", lambda Z: _scaled(Z, -1, 1), _BIAS_BACKWARD),
    Variant("wrong-sign", lambda Z: _scaled(Z, 1, -1), _REST_BACKWARD),
    Variant("no-bias", lambda Z: _scaled(Z, 0, 1), _NO_BIAS),
    BIAS_PER_FEATURE,
    Variant("unknown", lambda Z: np.roll(Z, -1, axis=1), _BIAS_LAST),
    Variant("unknown", lambda Z: Z * Z[:, :1], _NO_LABEL),
    Variant("unknown", lambda Z: _scaled(Z, 0, 1) + np.eye(1, Z.shape[1]), _BIAS_RISES),
)
_ZERO_ONE = "Labels of 0 and 1 are mixed into a rule for −1 and +1: {}. Keep y and the prediction both at ±1."
NEGATIVES_IGNORED = _ZERO_ONE.format("rows of class −1 never correct anything, as their update is times 0")
NEGATIVES_ALWAYS = _ZERO_ONE.format("rows of class −1 are corrected even when right")
ZERO_ONE_UPDATES = (
    Variant("zero-one-labels", _by_class(0, 1), NEGATIVES_IGNORED),
    Variant("zero-one-labels", _by_class(1, 1), NEGATIVES_ALWAYS, _by_class(1, 0)),
    # With label − prediction as the error, and only the prediction or only the label as 0 or 1:
    Variant("zero-one-labels", _by_class(2, 1), NEGATIVES_ALWAYS, _by_class(1, 0)),
    Variant("zero-one-labels", _by_class(1, 2), NEGATIVES_ALWAYS, _by_class(-1, 0)),
)
