"""The losses that linviz knows, each as the multiple of (1, x) by which one row pulls the weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linviz.data import Floats


class Loss(NamedTuple):
    family: str
    title: str
    pull: Callable[[Floats, Floats, Floats], Floats]  # from the scores, the labels as ±1, and the code's own targets
    needs_classes: bool = True


def _sigmoid(scores: Floats) -> Floats:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)


def _margin_pull(margin: float, tied: int) -> Callable[[Floats, Floats, Floats], Floats]:
    """A row on the margin pulls unless its label is `tied`; 0 is for none, and 2 for both."""
    return lambda s, y, _: y * ((y * s < margin - 1e-9) | ((y * s <= margin + 1e-9) & (y != tied) & (tied != 2)))


_SQUARED, _SQUASHED = "descent on the squared error", "descent on the squared error of a"
LOSSES = (
    Loss("least-squares", _SQUARED, lambda s, y, t: t - s, needs_classes=False),
    Loss("least-squares", _SQUARED, lambda s, y, t: y - s),
    Loss("least-squares", _SQUARED, lambda s, y, t: (y > 0) - s),
    Loss("logistic", "descent on the logistic loss", lambda s, y, t: (y > 0) - _sigmoid(s)),
    *(Loss("hinge", "descent on the hinge loss", _margin_pull(1, tied)) for tied in (2, 0)),
    *(Loss("perceptron", "a perceptron", _margin_pull(0, tied)) for tied in (0, 1, -1)),
    Loss("least-squares", f"{_SQUASHED} sigmoid", lambda s, y, t: ((y > 0) - _sigmoid(s)) / np.cosh(s / 2) ** 2 / 4),
    Loss("least-squares", f"{_SQUASHED} tanh", lambda s, y, t: (y - np.tanh(s)) / np.cosh(s) ** 2),
    Loss("logistic", "descent on the logistic loss, by tanh", lambda s, y, t: y - np.tanh(s)),
)
