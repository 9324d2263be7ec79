"""Labels as people give them, and the order of their classes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linviz.data.limits import check_size
from linviz.errors import InputError

Label = str | int | float

# (negative, positive), in the spelling that `loose` gives.
_SIGNS = (
    *((minus, "+") for minus in "-–—"),
    *(("minus", "plus"), ("-ve", "+ve"), ("neg", "pos"), ("negative", "positive"), ("negativ", "positiv")),
    *(("no", "yes"), ("n", "y"), ("false", "true"), ("f", "t")),
    *(("nein", "ja"), ("nee", "ja"), ("non", "oui"), ("нет", "да")),
)
_NOT_A_LABEL = ("", "nan", "NaN", "<NA>")  # what numpy and pandas make of a gap when they turn it into text


class Labels(np.ndarray[Any, Any]):
    """Labels that remember the order of their classes, so that `run(data.X, data.y)` keeps it."""

    classes: tuple[Label, ...] = ()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()] if return_scalar else np.asarray(array)


def loose(label: Label) -> Label:
    """A label without its letter case and spacing, or as a number if it is one."""
    text = " ".join(str(label).replace("−", "-").replace("－", "-").replace("＋", "+").split()).casefold()
    try:
        return float(text)
    except ValueError:
        return text


def by_sign(classes: Sequence[Label]) -> list[Label]:
    """The first class is −1. So where two plainly mean a sign, the negative one goes before the positive."""
    ordered, keys = list(classes), [str(loose(name)).removesuffix(".") for name in classes]
    for negative, positive in _SIGNS:
        letters_among_many = negative.isalpha() and len(negative) == 1 and len(keys) > 2  # as in A to Z
        if negative in keys and positive in keys and not letters_among_many:
            first, second = sorted([keys.index(negative), keys.index(positive)])
            ordered[first], ordered[second] = classes[keys.index(negative)], classes[keys.index(positive)]
            break
    return ordered


def encode(y: ArrayLike, rows: int) -> tuple[NDArray[np.int32], tuple[Label, ...]]:
    """Number the classes in sorted order: as numbers if they all are numbers."""
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y has shape {labels.shape}, and X's rows number {rows:,}. Give one label a row.")
    if isinstance(y, np.ma.MaskedArray) and np.ma.is_masked(y):
        raise InputError(f"The label of row {np.ma.getmaskarray(y).argmax() + 1} is masked. Leave that row out first.")
    labels = labels.ravel()
    if labels.dtype.kind not in "biufU":
        labels = np.array(["" if label is None or str(label) == "NaT" else str(label) for label in labels])

    # Two classes are the common case, and comparing is many times quicker than sorting.
    differs = labels != labels[0]
    other = labels[differs.argmax()]
    if differs.any() and np.array_equal(differs, labels == other):
        values, codes = [labels[0].item(), other.item()], differs.view(np.int8)
    else:
        unique, codes = np.unique(labels, return_inverse=True)
        values = unique.tolist()
    check_size(classes=len(values))
    if gaps := [code for code, value in enumerate(values) if _is_gap(value)]:
        raise InputError(f"The label of row {np.isin(codes, gaps).argmax() + 1} is missing, NaN or infinite.")
    values = [int(v) if isinstance(v, float) and v.is_integer() and abs(v) < 1e15 else v for v in values]

    numeric = all(isinstance(loose(value), float) for value in values)
    classes = sorted(values, key=loose) if numeric else by_sign(sorted(values, key=str))
    if isinstance(y, Labels) and set(values) <= set(y.classes):
        classes = [name for name in y.classes if name in values]
    place = {name: code for code, name in enumerate(classes)}
    return np.array([place[value] for value in values], np.int32).take(codes), tuple(classes)


def _is_gap(label: Label) -> bool:
    if isinstance(label, str):
        return label.strip() in _NOT_A_LABEL
    return not math.isfinite(label)
