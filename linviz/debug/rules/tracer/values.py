"""The numbers in the user's variables, whatever holds them: lists, arrays, data frames, tensors or objects."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

MOST_WEIGHTS, MOST_CELLS = 5000, 5_000_000
_MOST_PARTS = 40  # of one object
_NUMBERS = (int, float, np.number, np.bool_)
_ROWS: tuple[Any, ...] = (list, tuple, np.ndarray, np.void)


@cache
def compiled(path: str) -> CodeType:
    return compile(path, "<path>", "eval")


def is_data(value: object) -> bool:
    return not isinstance(value, (ModuleType, FunctionType, type)) and type(value).__name__ != "Anything"


def parts(value: Any) -> Iterator[tuple[str, Any]]:
    """What an object or a dictionary holds, each with what it adds to the path."""
    if isinstance(value, dict):
        yield from ((f"[{key!r}]", part) for key, part in islice(value.items(), _MOST_PARTS) if type(key) in (str, int))
    elif hasattr(type(value), "named_parameters"):  # a torch module keeps its weights apart
        held = {**vars(value), **value._parameters, **value._modules}
        named = ((name, part) for name, part in held.items() if name[0] != "_")
        yield from ((f"[{name}]" if name.isdigit() else f".{name}", part) for name, part in named)
    elif not hasattr(type(value), "shape") and isinstance(getattr(value, "__dict__", None), dict):
        attributes = islice(vars(value).items(), _MOST_PARTS)
        yield from ((f".{name}", part) for name, part in attributes if name.isidentifier())


def paths(scope: Mapping[str, Any], prefix: str = "", depth: int = 3) -> Iterator[tuple[str, Any]]:
    for name, value in list(scope.items()):
        if (prefix or name.isidentifier()) and value is not None and is_data(value):
            yield prefix + name, value
            if depth and not isinstance(value, (*_NUMBERS, list, np.ndarray, str)):
                short = type(value) is tuple and len(value) <= 6 and not isinstance(next(iter(value), 0), _NUMBERS[:1])
                inner = {f"[{k}]": part for k, part in enumerate(value)} if short else dict(parts(value))
                yield from paths(inner, prefix + name, depth - 1)


def _is_tensor(value: Any) -> bool:
    return hasattr(type(value), "requires_grad")


def plain(value: Any) -> Any:
    """A tensor, a data frame or a matrix as an array."""
    if _is_tensor(value):
        return value.detach().cpu().numpy()
    if hasattr(type(value), "__array__") and type(value) is not np.ndarray and not isinstance(value, np.generic):
        return np.asarray(value)
    return value


def _leaves(value: Any) -> list[Any]:
    value = plain(value)
    if isinstance(value, np.ndarray) and value.dtype.kind not in "OV":
        return list(value.ravel().tolist())
    return [leaf for part in value for leaf in _leaves(part)] if isinstance(value, _ROWS) else [value]


def numbers(value: Any) -> list[float] | None:
    """All that a variable holds, if that is few enough real numbers to be weights."""
    try:
        if isinstance(value, (int, float)):
            return [float(value)]
        if isinstance(value, str) or hasattr(type(value), "columns"):
            return None
        if isinstance(value, (list, tuple)):
            nested = bool(value) and isinstance(value[0], _ROWS)
            if len(value) > (32 if nested else MOST_WEIGHTS):
                return None
            value = _leaves(value) if value and not isinstance(value[0], _NUMBERS) else value
        array = np.asarray(plain(value))
        if not 0 < array.size <= MOST_WEIGHTS or array.dtype.kind in "USV":
            return None
        found: list[float] = _real(array).ravel().tolist()
        return found
    except Exception:
        return None


def _real(array: Any) -> Any:
    """eig gives complex numbers whose imaginary parts are only rounding."""
    if array.dtype.kind == "c":
        if np.abs(array.imag).max() > 1e-6 * np.abs(array.real).max():
            raise TypeError
        array = array.real
    return array.astype(float)


def _cells(value: Any) -> Any:
    """A row for each entry. A row such as `([1, 2], "yes")` is laid flat."""
    value = plain(value)
    if isinstance(value, np.ndarray) and value.dtype.kind not in "OV":
        return value
    rows = [_leaves(row) for row in value]
    if len({len(row) for row in rows}) != 1:
        raise ValueError
    cells = np.array(rows, dtype=object)
    return cells if np.ndim(plain(value[0]) if cells.shape[1] == 1 else [0]) else cells[:, 0]


def _coded(column: Any) -> tuple[Any, list[str]]:
    """The column as numbers. Words become their places in the list that comes with it."""
    try:
        return _real(column), []
    except (TypeError, ValueError):
        if not all(isinstance(cell, str) for cell in column):
            raise
        words, codes = np.unique(column.astype(str), return_inverse=True)
        return codes.astype(float), words.tolist()


def could_be_table(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or (hasattr(type(value), "__array__") and np.ndim(value) > 0)


def table(value: Any) -> dict[str, Any] | None:
    """A variable as a vector or a matrix, with the words of any column that holds words."""
    try:
        if not could_be_table(value) or not 0 < len(value) * np.size(plain(value)[0]) <= MOST_CELLS:
            return None
        cells = _cells(value)
        cells = cells.reshape(len(cells), -1) if cells.ndim > 2 else cells
        words = {}
        if cells.dtype.kind in "biufc":
            found = _real(cells)
        else:
            columns = [_coded(column) for column in cells.reshape(len(cells), -1).T]
            found = np.column_stack([codes for codes, _ in columns]).reshape(cells.shape)
            words = {str(place): names for place, (_, names) in enumerate(columns) if names}
        names = [str(name) for name in value.columns] if hasattr(type(value), "columns") else []
        return {"numbers": found, "words": words, "names": names} if found.size > 1 else None
    except Exception:
        return None


def like(old: Any, new: Any) -> Any:
    """The numbers `new`, held as `old` holds its own. This undoes `table`."""
    cells = _cells(old)
    rows = new.reshape(len(new), -1).astype(object)
    for place, column in enumerate(cells.reshape(len(cells), -1).T if cells.dtype.kind in "OUS" else ()):
        words = _coded(column)[1]
        rows[:, place] = [words[int(x)] if words else _as_kind(column[0], x) for x in rows[:, place]]
    if cells.dtype.kind in "OUS":
        array = rows.reshape(new.shape).astype(object if cells.dtype.kind == "O" else str)
    else:
        lossless = cells.dtype.kind == "f" or (new.astype(cells.dtype) == new).all()
        array = new.astype(cells.dtype if lossless else float)
    if _is_tensor(old):
        return old.new_tensor(array)
    if hasattr(type(old), "columns"):
        return type(old)(array, columns=old.columns).infer_objects()
    if hasattr(type(old), "iloc"):
        return type(old)(array, name=old.name)
    if isinstance(old, np.ndarray) and old.dtype.names:
        return np.array([tuple(row) for row in rows], old.dtype).view(type(old))
    if isinstance(old, np.ndarray) and np.shape(old)[1:] == array.shape[1:]:
        return array.view(type(old))
    filled = [_filled(old[0], iter(row)) for row in array.reshape(len(array), -1).tolist()]
    return np.array(filled, old.dtype) if isinstance(old, np.ndarray) else type(old)(filled)


def _as_kind(old: Any, number: float) -> Any:
    whole = int(number) if number == int(number) else number
    return str(whole) if isinstance(old, str) else number if isinstance(old, float) else whole


def _filled(pattern: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(pattern, np.ndarray) and pattern.dtype.kind != "O":
        return np.array([next(leaves) for _ in range(pattern.size)]).reshape(pattern.shape).view(type(pattern))
    if isinstance(pattern, _ROWS):
        return (tuple if isinstance(pattern, tuple) else list)(_filled(part, leaves) for part in pattern)
    return next(leaves)
