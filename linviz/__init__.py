"""Watch linear models learn, one step at a time. Importing this imports no Qt; `show` does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linviz.algorithms import ALGORITHMS
from linviz.algorithms.averaged import Averaged
from linviz.algorithms.batch import Batch
from linviz.algorithms.gaussian import Gaussian
from linviz.algorithms.huber import Huber
from linviz.algorithms.kesler import Kesler
from linviz.algorithms.least_squares import LeastSquares
from linviz.algorithms.logistic import Logistic
from linviz.algorithms.oja import Oja
from linviz.algorithms.one_hot import OneHot
from linviz.algorithms.one_vs_one import OneVsOne
from linviz.algorithms.one_vs_rest import OneVsRest
from linviz.algorithms.pca import PCA
from linviz.algorithms.perceptron import Perceptron
from linviz.algorithms.pocket import Pocket
from linviz.algorithms.power import Power
from linviz.algorithms.stacking import Stacking
from linviz.data.dataset import Dataset
from linviz.data.reading import load
from linviz.debug.rules import replay
from linviz.engine.run import Run
from linviz.engine.state import State
from linviz.errors import InputError

if TYPE_CHECKING:
    from linviz.ui.window import MainWindow

__all__ = [
    "ALGORITHMS",
    "PCA",
    "Averaged",
    "Batch",
    "Dataset",
    "Gaussian",
    "Huber",
    "InputError",
    "Kesler",
    "LeastSquares",
    "Logistic",
    "Oja",
    "OneHot",
    "OneVsOne",
    "OneVsRest",
    "Perceptron",
    "Pocket",
    "Power",
    "Run",
    "Stacking",
    "State",
    "load",
    "replay",
    "show",
]


def show(run: Run | None = None, block: bool = True) -> MainWindow:
    """Open the window on a run. With `block=False`, return at once; in IPython and Jupyter it stays live."""
    from linviz.ui.app import show_run

    return show_run(run, block)
