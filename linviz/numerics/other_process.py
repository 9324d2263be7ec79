"""scipy's NNLS keeps Python's lock for as long as it runs, so a window has large ones solved in another process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from linviz.data.dataset import Floats

_permitted = False


def permit_processes() -> None:
    """Only for linviz's own program: a new process imports the main script, and a user's may not expect that."""
    global _permitted
    _permitted = True


@contextmanager
def in_other_process(function: Callable[..., Any], slow: bool) -> Iterator[Callable[..., Any]]:
    """Yield a stand-in for `function`, whose first argument is a matrix, that leaves other threads free to run."""
    if not (slow and _permitted):
        yield function
        return
    import multiprocessing
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as pool:

        def stand_in(matrix: Floats, *arguments: Any, **options: Any) -> Any:
            np.save(path := Path(folder, "matrix.npy"), matrix)  # pickling it would keep the lock too
            return pool.apply(_on_saved, (function, path, *arguments), options)

        yield stand_in


def _on_saved(function: Callable[..., Any], path: Path, *arguments: Any, **options: Any) -> Any:
    return function(np.load(path), *arguments, **options)
