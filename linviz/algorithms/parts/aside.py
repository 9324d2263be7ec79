"""scipy's NNLS keeps Python's lock for as long as it runs, so a window has large ones solved in another process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_permitted = False


def permit_processes() -> None:
    """Only for linviz's own program: a new process imports the main script, and a user's may not expect that."""
    global _permitted
    _permitted = True


@contextmanager
def aside(function: Callable[..., Any], slow: bool) -> Iterator[Callable[..., Any]]:
    """Yield a stand-in for `function` that leaves other threads free to run."""
    if not (slow and _permitted):
        yield function
        return
    import multiprocessing

    with multiprocessing.get_context("spawn").Pool(1) as pool:
        yield lambda *arguments, **options: pool.apply(function, arguments, options)
