"""A loop that runs as plain Python until compiling it pays. Both ways give the same bits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

# Work is counted in multiplications. A stride of either size takes a few milliseconds.
_COMPILED_STRIDE, _PLAIN_STRIDE = 4_000_000, 20_000
_PLAIN_CELLS = 20_000  # more data than this is compiled for at once
_PLAIN_SECONDS = 0.12  # spent in plain Python before numba's import is worth its own time

_thread = threading.local()
_compiling = threading.Lock()


@contextmanager
def no_compiling() -> Iterator[None]:
    """For the GUI thread, which only replays strides that another thread has already made."""
    before, _thread.hurried = getattr(_thread, "hurried", False), True
    try:
        yield
    finally:
        _thread.hurried = before


@contextmanager
def _side_by_side_sums() -> Iterator[None]:
    """Let the compiler put independent sums in one vector register. It changes no bits, and numba leaves it off."""
    from numba import config

    before, config.SLP_VECTORIZE = config.SLP_VECTORIZE, 1
    try:
        yield
    finally:
        config.SLP_VECTORIZE = before


class Kernel:
    """`loop` takes its stride of work first, and makes no arrays. Its `helpers` must be in the same file.

    The data comes next, and the loop is compiled for each kind of number that it comes in.
    """

    def __init__(self, loop: Callable[..., Any], *helpers: Callable[..., Any]) -> None:
        self._loop, self._helpers = loop, helpers
        self._compiled: Callable[..., Any] | None = None
        self._ready: set[Any] = set()  # the kinds of number
        self._plain_seconds = 0.0

    def __call__(self, cells: int, *arguments: Any) -> Any:
        kind = getattr(arguments[0], "dtype", None)
        if self._compiled is not None and kind in self._ready:
            return self._compiled(_COMPILED_STRIDE, *arguments)
        if (cells > _PLAIN_CELLS or self._plain_seconds > _PLAIN_SECONDS) and not getattr(_thread, "hurried", False):
            with _compiling, _side_by_side_sums():
                compiled = self._compiled = self._compiled or self._compile()
                result = compiled(_COMPILED_STRIDE, *arguments)
                self._ready.add(kind)  # only now, since the first call is what compiles
            return result
        began = time.perf_counter()
        with np.errstate(all="ignore"):
            result = self._loop(_PLAIN_STRIDE, *arguments)
        self._plain_seconds += time.perf_counter() - began
        return result

    def _compile(self) -> Any:
        import numba
        from numba.extending import register_jitable

        # The loops make no arrays, and counting references to the ones passed in would triple their time.
        settings = {"_nrt": False, "error_model": "numpy"}
        for helper in self._helpers:
            register_jitable(forceinline=True, **settings)(helper)
        try:
            return numba.njit(self._loop, nogil=True, cache=True, **settings)
        except RuntimeError:  # there is no folder in which the cache can be written
            return numba.njit(self._loop, nogil=True, **settings)
