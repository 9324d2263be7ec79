"""Watch linear models learn, one step at a time. Importing this imports no Qt; `show` does."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from linviz.algorithms import ALGORITHMS, PCA, Perceptron
from linviz.data import Dataset
from linviz.data.reading import load
from linviz.debug.rules.playback import replay
from linviz.engine import Run, State
from linviz.errors import InputError
from linviz.system import window_obstacle

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from linviz.debug.rules.diagnosis import Diagnosis
    from linviz.ui.window import MainWindow

__all__ = [
    "ALGORITHMS", "PCA", "Dataset", "InputError", "Perceptron", "Run", "State", "check", "follow", "load", "replay",
    "show",
]  # fmt: skip


def follow(learner: Callable[..., Any], /, *arguments: Any, following: str | None = None, **keywords: Any) -> Run:
    """Call a function or method with these arguments, and return its updates as a run."""
    from linviz.debug.rules.live import follow_call

    return follow_call(learner, arguments, keywords, following)


def check(
    code: str | Path | Callable[..., Any],
    data: Dataset | None = None,
    *,
    python: str | Path | None = None,
    following: str | None = None,
) -> Diagnosis:
    """The verdict on a script, a notebook, a function or a class. The code runs in a child process."""
    from linviz.debug.rules.live import source_of
    from linviz.debug.rules.marking import check_source
    from linviz.debug.rules.process import chosen_python

    source = source_of(code)
    found = check_source(source, data, None if python is None else chosen_python(python), following)
    return replace(found, line=source.place(found.line)[1]) if source.lines_at_home and found.line else found


def show(run: Run | None = None, block: bool = True) -> MainWindow:
    """Open the window on a run. With `block=False`, return at once; in IPython and Jupyter it stays live."""
    if obstacle := window_obstacle():  # Qt would abort the whole process
        raise InputError(obstacle)
    from linviz.ui.app import show_run

    return show_run(run, block)


def __getattr__(name: str) -> Any:
    """Every registered algorithm is here under its class's name, such as `linviz.Pocket`."""
    for algorithm in ALGORITHMS.values():
        if algorithm.__name__ == name:
            return algorithm
    raise AttributeError(f"module 'linviz' has no attribute {name!r}")
