"""A table of numbers with optional classes: the one form in which data reaches an algorithm."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linviz.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Label = str | int | float

REST = "rest"

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def frozen(array: AnyArray) -> AnyArray:
    """Lock an array, so that it can be shared between states and threads."""
    array.setflags(write=False)
    return array


def subscripted(letter: str, number: int) -> str:
    return letter + str(number).translate(_SUBSCRIPTS)


def listed(items: Iterable[object], most: int = 8) -> str:
    """'a, b and c', cut short when there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


class Labels(np.ndarray[Any, Any]):
    """Labels that remember the order of their classes, so that `run(data.X, data.y)` keeps it."""

    classes: tuple[Label, ...] = ()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()] if return_scalar else np.asarray(array)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite numbers, one row for each point. Build one from arrays with `Dataset.of`."""

    X: Floats
    columns: list[str]
    codes: Ints | None = None  # each row's place in `classes`
    classes: tuple[Label, ...] = ()
    label: str = "class"  # the name of the column that held the classes
    row_numbers: Ints | None = None  # 1-based, in the file; None when no row was left out
    row_names: Sequence[str] | None = None
    name: str = "Data"
    notes: list[str] = field(default_factory=list)  # what was guessed or left out
    credit: str = ""
    image_shape: tuple[int, int] | None = None  # set when a row is a picture
    edited: bool = False  # changed by hand, so no file or generator can bring it back

    def __post_init__(self) -> None:
        for array in (self.X, self.codes, self.row_numbers):
            if array is not None:
                frozen(array)

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike | None = None, **details: Any) -> Dataset:
        """Check and copy arrays. Runs are lazy, so they must not see the caller's later edits."""
        numbers = _matrix(X)
        names = getattr(X, "columns", None)
        if names is None:
            names = [subscripted("x", j + 1) for j in range(numbers.shape[1])]
        details.setdefault("columns", [str(name) for name in names])
        if y is not None:
            details["codes"], details["classes"] = _encode(y, len(numbers))
        data = cls(numbers, **details)
        if not np.isfinite(data.magnitude):  # one quick pass clears nearly all data
            for row, column in np.argwhere(~np.isfinite(numbers))[:1]:
                what = "NaN (not a number)" if np.isnan(numbers[row, column]) else "infinite"
                raise InputError(f"Row {row + 1}, column {column + 1} is {what}. Every value must be finite.")
        return data

    @cached_property
    def magnitude(self) -> float:
        """The root of the sum of all squares: no row is longer."""
        with np.errstate(all="ignore"):
            return float(np.sqrt(self.X.ravel() @ self.X.ravel()))

    @cached_property
    def y(self) -> Labels | None:
        if self.codes is None:
            return None
        labels = np.array(self.classes)[self.codes].view(Labels)
        labels.classes = self.classes
        return frozen(labels)

    @cached_property
    def classes_in_use(self) -> tuple[Label, ...]:
        """Erasing or relabelling can leave a class with no rows."""
        if self.codes is None or not self.edited:
            return self.classes
        counts = np.bincount(self.codes, minlength=len(self.classes))
        return tuple(name for name, count in zip(self.classes, counts, strict=True) if count)

    def row_number(self, row: int) -> int:
        """What a 0-based row of X is called on screen."""
        return row + 1 if self.row_numbers is None else int(self.row_numbers[row])

    def row_of(self, number: int) -> int | None:
        """The row of X that is called `number` on screen, if there is one."""
        row = number - 1 if self.row_numbers is None else int(np.searchsorted(self.row_numbers, number))
        return row if 0 <= row < len(self.X) and self.row_number(row) == number else None

    def take(self, rows: Ints) -> Dataset:
        """Some of the rows, each still known by its number in the file."""
        return replace(
            self,
            X=self.X.take(rows, axis=0),
            codes=None if self.codes is None else self.codes.take(rows),
            row_numbers=rows + 1 if self.row_numbers is None else self.row_numbers.take(rows),
            row_names=None if self.row_names is None else [self.row_names[row] for row in rows],
        )

    def drawn_from(self, whole: Dataset) -> Dataset:
        """These columns of `whole` keep its credit. They are a picture only if they are all there."""
        shape = whole.image_shape if self.columns == whole.columns else None
        return replace(self, credit=whole.credit, image_shape=shape)

    def class_code(self, wanted: Label) -> int:
        """Find a class as a person would type it: '1' is 1.0, and letter case matters only if it must."""
        for key in (str, _loose):
            keys = [key(name) for name in self.classes]
            if key(wanted) in keys:
                return keys.index(key(wanted))
        raise InputError(f"There is no class “{wanted}”. The classes are {listed(self.classes)}.")

    def with_classes(self, wanted: Sequence[Label]) -> Dataset:
        """Keep the rows of these classes, in this order. One of two may be "rest": all the other classes."""
        if self.codes is None:
            raise InputError("Classes were chosen, but the data has no label column.")
        keys = [_loose(name) for name in wanted]
        if len(keys) == 2 and keys.count(REST) == 1 and REST not in map(_loose, self.classes):
            place = 1 - keys.index(REST)
            code = self.class_code(wanted[place])
            names = (REST, self.classes[code]) if place else (self.classes[code], REST)
            return replace(self, codes=np.where(self.codes == code, place, 1 - place), classes=names)
        chosen = [self.class_code(name) for name in wanted]
        if not chosen or len(set(chosen)) < len(chosen):
            raise InputError("Name each class once.")
        recode = np.full(len(self.classes), -1, np.int32)
        recode[chosen] = np.arange(len(chosen))
        codes = recode[self.codes]
        data = replace(self, codes=codes, classes=tuple(self.classes[code] for code in chosen))
        return data if (codes >= 0).all() else data.take(np.flatnonzero(codes >= 0))


def _loose(label: Label) -> Label:
    text = " ".join(str(label).replace("−", "-").split()).casefold()
    try:
        return float(text)
    except ValueError:
        return text


def _matrix(X: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(X):
            raise TypeError("complex numbers have no place on the plot")
        numbers = np.array(X, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"X must be a table of numbers, with rows of equal length ({error}).") from None
    if numbers.ndim == 1:
        numbers = numbers.reshape(-1, 1)
    if numbers.ndim != 2:
        raise InputError(f"X must have rows and columns, but it has {counted(numbers.ndim, 'dimension')}.")
    if numbers.size == 0:
        raise InputError(f"The data has no {'columns' if len(numbers) else 'rows'}.")
    return numbers


def _encode(y: ArrayLike, rows: int) -> tuple[Ints, tuple[Label, ...]]:
    """Number the classes in sorted order: as numbers if they all are numbers."""
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(f"X has {counted(rows, 'row')}, but y has shape {labels.shape}. Give one label a row.")
    labels = labels.ravel()
    if labels.dtype.kind not in "biufU":
        labels = np.array([str(label) for label in labels])
        missing = np.isin(labels, ["None", "nan", "<NA>"])
    else:
        missing = ~np.isfinite(labels) if labels.dtype.kind == "f" else np.zeros(0, bool)
    if missing.any():
        raise InputError(f"The label of row {missing.argmax() + 1} is missing, NaN or infinite.")

    # Two classes are the common case, and comparing is many times quicker than sorting.
    differs = labels != labels[0]
    other = labels[differs.argmax()]
    if differs.any() and np.array_equal(differs, labels == other):
        values, codes = [labels[0].item(), other.item()], differs.view(np.int8)
    else:
        unique, codes = np.unique(labels, return_inverse=True)
        values = unique.tolist()
    values = [int(v) if isinstance(v, float) and v.is_integer() and abs(v) < 1e15 else v for v in values]

    numeric = all(isinstance(_loose(value), float) for value in values)
    classes = sorted(values, key=_loose if numeric else str)
    if isinstance(y, Labels) and set(values) <= set(y.classes):
        classes = [name for name in y.classes if name in values]
    place = {name: code for code, name in enumerate(classes)}
    return np.array([place[value] for value in values], np.int32).take(codes), tuple(classes)
