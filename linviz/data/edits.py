"""Changes made by hand. Each gives a new data set, so the old one is there for undo."""

from dataclasses import replace

import numpy as np

from linviz.data.dataset import Dataset, Floats, Ints, Label, subscripted
from linviz.data.labels import by_sign
from linviz.data.limits import check_size
from linviz.errors import InputError

DRAWING = "Drawing"


def blank() -> Dataset:
    columns = [subscripted("x", 1), subscripted("x", 2)]
    return Dataset(np.empty((0, 2)), columns, np.empty(0, np.int32), (0, 1), name=DRAWING, edited=True)


def new_class(data: Dataset) -> Label:
    """A name that no class has yet."""
    if all(isinstance(name, str) for name in data.classes) and data.classes:
        return next(name for n in range(1, len(data.classes) + 2) if (name := f"new {n}") not in data.classes)
    return int(max([0, *(name for name in data.classes if not isinstance(name, str))])) + 1


def _with_class(data: Dataset, label: Label) -> tuple[Dataset, Ints, int]:
    """The data with room for this class, its codes, and the class's code."""
    if data.codes is None:
        data = replace(data, codes=np.zeros(len(data.X), np.int32), classes=(0,))
    assert data.codes is not None
    try:
        return data, data.codes, data.class_code(label)
    except InputError:
        return replace(data, classes=(*data.classes, label)), data.codes, len(data.classes)


def add(data: Dataset, rows: Floats, label: Label | None) -> Dataset:
    """`label` may be None only for data without classes."""
    check_size(len(data.X) + len(rows), data.X.shape[1])
    codes = None
    if label is not None:
        data, codes, code = _with_class(data, label)
        codes = np.concatenate([codes, np.full(len(rows), code, np.int32)])
    numbers = None
    if data.row_numbers is not None or data.unlabelled is not None:
        last = max(part.numbers.max(initial=0) for part in (data, data.unlabelled) if part is not None)
        numbers = np.r_[data.numbers, np.arange(len(rows)) + last + 1]
    names = None if data.row_names is None else [*data.row_names, *[""] * len(rows)]
    return replace(data, X=np.vstack([data.X, rows]), codes=codes, row_numbers=numbers, row_names=names, edited=True)


def put(data: Dataset, row: int, columns: list[int], values: Floats) -> Dataset:
    X = data.X.copy()
    X[row, columns] = values
    return replace(data, X=X, edited=True)


def erase(data: Dataset, rows: Ints) -> Dataset:
    """The other rows keep their numbers, so that they still point at the right rows of the file."""
    return replace(data.take(np.delete(np.arange(len(data.X)), rows)), edited=True)


def relabel(data: Dataset, rows: Ints, label: Label) -> Dataset:
    data, codes, code = _with_class(data, label)
    codes = codes.astype(np.int32)
    codes[rows] = code
    return replace(data, codes=codes, edited=True)


def tidied(data: Dataset) -> Dataset:
    """Once typed points have two classes, those in use are kept, with numbers in order: −1 before +1."""
    used = data.classes_in_use
    if len(used) < 2 or data.name != DRAWING:
        return data
    return data.with_classes(by_sign(used) if any(isinstance(name, str) for name in used) else sorted(used))
