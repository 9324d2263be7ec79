"""A loop that runs as plain Python until compiling it pays. Both ways give the same bits."""

import hashlib
import inspect
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numpy as np

# Work is counted in multiplications. A stride of either size takes a few milliseconds.
_COMPILED_STRIDE, _PLAIN_STRIDE = 4_000_000, 20_000
_PLAIN_CELLS = 20_000  # more data than this is compiled for at once
_PLAIN_SECONDS = 0.12  # spent in plain Python before numba's import is worth its own time

_thread = threading.local()
_compiling = threading.Lock()
_registered: set[Callable[..., Any]] = set()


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


class CompiledLoop:
    """`loop` takes its stride of work first and the data second. It uses loops, numbers and arrays, and makes none.

    The plain functions that it calls are compiled into it, from whichever file they are in.
    """

    def __init__(self, loop: Callable[..., Any]) -> None:
        self._loop = loop
        self._compiled: Callable[..., Any] | None = None
        self._ready: set[Any] = set()  # the kinds of number that the data has come in
        self._plain_seconds = 0.0

    def __call__(self, X: Any, *arguments: Any, cells: int = 0) -> Any:
        """`cells` is the size of the whole data, if X is only a part of it."""
        if self._compiled is not None and X.dtype in self._ready:
            return self._compiled(_COMPILED_STRIDE, X, *arguments)
        pays = (cells or X.size) > _PLAIN_CELLS or self._plain_seconds > _PLAIN_SECONDS
        if pays and not getattr(_thread, "hurried", False):
            with _compiling, _side_by_side_sums():
                compiled = self._compiled = self._compiled or self._compile()
                result = compiled(_COMPILED_STRIDE, X, *arguments)
                self._ready.add(X.dtype)  # only now, since the first call is what compiles
            return result
        began = time.perf_counter()
        with np.errstate(all="ignore"):
            result = self._loop(_PLAIN_STRIDE, X, *arguments)
        self._plain_seconds += time.perf_counter() - began
        return result

    def _compile(self) -> Any:
        import numba
        from numba.extending import register_jitable

        # The loops make no arrays, and counting references to the ones passed in would triple their time.
        settings = {"_nrt": False, "error_model": "numpy"}
        code = hashlib.sha256()
        for used in _uses(self._loop):
            if isinstance(used, FunctionType):
                if used not in _registered:
                    _registered.add(register_jitable(forceinline=True, **settings)(used))
                used = used.__code__.co_code, used.__code__.co_consts, used.__code__.co_names
            code.update(repr(used).encode())
        # numba's cache notices an edit only in the loop's own file. A new name makes it notice any other.
        self._loop.__qualname__ = f"{self._loop.__name__}_{code.hexdigest()[:16]}"
        try:
            return numba.njit(self._loop, nogil=True, cache=True, **settings)
        except RuntimeError:  # there is no folder in which the cache can be written
            return numba.njit(self._loop, nogil=True, **settings)


def _uses(function: Callable[..., Any]) -> Iterator[Any]:
    """The functions and the constants that a function refers to, and those that they refer to in turn."""
    names = inspect.getclosurevars(function)
    for _, value in sorted({**names.globals, **names.nonlocals}.items()):
        if isinstance(value, FunctionType | int | float):
            yield value
        if isinstance(value, FunctionType):
            yield from _uses(value)
