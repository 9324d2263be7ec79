"""Watch linear models learn, one step at a time. Importing this imports no Qt; `show` does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linviz.algorithms import ALGORITHMS
from linviz.algorithms.pca import PCA
from linviz.algorithms.perceptron import Perceptron
from linviz.data.dataset import Dataset
from linviz.data.reading import load
from linviz.engine.run import Run
from linviz.engine.state import State
from linviz.errors import InputError

if TYPE_CHECKING:
    from linviz.ui.window import MainWindow

__all__ = ["ALGORITHMS", "PCA", "Dataset", "InputError", "Perceptron", "Run", "State", "load", "show"]


def show(run: Run | None = None, block: bool = True) -> MainWindow:
    """Open the window on a run. With `block=False`, return at once; in IPython and Jupyter it stays live."""
    from linviz.ui.app import show_run

    return show_run(run, block)
