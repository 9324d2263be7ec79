"""A table of numbers with optional classes: the one form in which data reaches an algorithm."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linviz.data.labels import Label as Label
from linviz.data.labels import Labels, encode, loose
from linviz.data.limits import check_size
from linviz.data.pictures import square_shape
from linviz.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

REST = "rest"
ROWS_NAMED = "Rows are named by"  # how the note on `row_names` begins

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
    items = items if isinstance(items, np.ndarray) else list(items)
    words = [*map(str, items[:most]), *([f"{len(items) - most:,} more"] if len(items) > most else [])]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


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
    unlabelled: Dataset | None = None  # the rows that lack only a label: they are predicted, and not learned from
    target: Floats | None = None  # the line that labelled points uniform on [−1, 1]², with the bias first

    def __post_init__(self) -> None:
        for array in (self.X, self.codes, self.row_numbers, self.target):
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
        details.setdefault("row_names", index_names(X))
        details.setdefault("image_shape", square_shape(numbers))
        if isinstance(name := getattr(y, "name", None), str):
            details.setdefault("label", name)
        if y is not None:
            details["codes"], details["classes"] = encode(y, len(numbers))
        data = cls(numbers, **details)
        if not np.isfinite(data.magnitude):  # one quick pass clears nearly all data
            for row, column in np.argwhere(~np.isfinite(numbers))[:1]:
                what = "NaN (not a number)" if np.isnan(numbers[row, column]) else "infinite"
                raise InputError(f"Row {row + 1}, column {column + 1} is {what}. Every value must be finite.")
        return data

    @classmethod
    def given(cls, X: ArrayLike | Dataset, y: ArrayLike | None) -> Dataset:
        """Whatever a caller passed as data. Labels that come with a data set take the place of its own."""
        if not isinstance(X, Dataset):
            return cls.of(X, y)
        check_size(*X.X.shape)
        if y is None:
            return X
        codes, classes = encode(y, len(X.X))
        notes = [note for note in X.notes if not note.startswith("The label")]
        return replace(X, codes=codes, classes=classes, label="class", notes=notes, target=None)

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

    @property
    def numbers(self) -> Ints:
        """What each row is called on screen."""
        return np.arange(1, len(self.X) + 1) if self.row_numbers is None else self.row_numbers

    def row_number(self, row: int) -> int:
        """What a 0-based row of X is called on screen."""
        return row + 1 if self.row_numbers is None else int(self.row_numbers[row])

    def row_of(self, number: int) -> int | None:
        """The row of X that is called `number` on screen, if there is one."""
        row = number - 1 if self.row_numbers is None else int(np.searchsorted(self.row_numbers, number))
        return row if 0 <= row < len(self.X) and self.row_number(row) == number else None

    def take(self, rows: Ints) -> Dataset:
        """Some of the rows, each still known by its number in the file."""
        codes = None if self.codes is None else self.codes.take(rows)
        numbers = rows + 1 if self.row_numbers is None else self.row_numbers.take(rows)
        names = None if self.row_names is None else [self.row_names[row] for row in rows]
        return replace(self, X=self.X.take(rows, axis=0), codes=codes, row_numbers=numbers, row_names=names)

    def drawn_from(self, whole: Dataset) -> Dataset:
        """These columns of `whole` keep its credit. They are a picture, or have its target, only if all are there."""
        if self.columns != whole.columns:
            return replace(self, credit=whole.credit)
        target = whole.target if self.classes == whole.classes else None
        return replace(self, credit=whole.credit, image_shape=whole.image_shape, target=target)

    def class_code(self, wanted: Label) -> int:
        """Find a class as a person would type it: '1' is 1.0, and letter case matters only if it must."""
        for key in (str, loose):
            keys = [key(name) for name in self.classes]
            if key(wanted) in keys:
                return keys.index(key(wanted))
        known = f"The classes are {listed(self.classes)}. For those of another column, choose it with “label”."
        raise InputError(f"There is no class “{wanted}” in “{self.label}”. {known}")

    def with_classes(self, wanted: Sequence[Label]) -> Dataset:
        """Keep the rows of these classes, in this order. One of two may be "rest": all the other classes."""
        if self.codes is None:
            raise InputError("Classes were chosen, but the data has no label column. Choose one with “label”.")
        keys = [loose(name) for name in wanted]
        if len(keys) == 2 and keys.count(REST) == 1 and REST not in map(loose, self.classes):
            place = 1 - keys.index(REST)
            code = self.class_code(wanted[place])
            names = (REST, self.classes[code]) if place else (self.classes[code], REST)
            target = self._target_for([code, 1 - code][:: 1 - 2 * place])
            return replace(self, codes=np.where(self.codes == code, place, 1 - place), classes=names, target=target)
        chosen = [self.class_code(name) for name in wanted]
        if not chosen or len(set(chosen)) < len(chosen):
            raise InputError("Name each class once.")
        recode = np.full(len(self.classes), -1, np.int32)
        recode[chosen] = np.arange(len(chosen))
        codes = recode[self.codes]
        classes = tuple(self.classes[code] for code in chosen)
        data = replace(self, codes=codes, classes=classes, target=self._target_for(chosen))
        return data if (codes >= 0).all() else data.take(np.flatnonzero(codes >= 0))

    def _target_for(self, codes: list[int]) -> Floats | None:
        """Its positive side is always the second class."""
        if self.target is None or sorted(codes) != [0, 1]:
            return None
        return self.target if codes == [0, 1] else -self.target

    def new_rows(self, X: ArrayLike | Dataset) -> Floats:
        """Other rows of the same columns, checked. A flat list is one row, unless there is only one column."""
        rows, width = Dataset.given(X, None), len(self.columns)
        if width > 1 and not isinstance(X, Dataset) and np.ndim(X) == 1:
            rows = Dataset.of(rows.X.T)
        if hasattr(X, "columns") and len(set(self.columns)) == width and set(self.columns) <= set(rows.columns):
            return rows.X[:, [rows.columns.index(name) for name in self.columns]]
        if rows.X.shape[1] != width:
            wanted = f"{counted(width, 'number')}, for {listed(self.columns)}"
            raise InputError(f"Each row needs {wanted}, but has {rows.X.shape[1]:,}.")
        return rows.X


def index_names(frame: Any) -> list[str] | None:
    """The names of a DataFrame's rows, unless they are only numbers."""
    if not hasattr(frame, "columns") or not hasattr(frame, "index") or frame.index.dtype.kind in "iu":
        return None
    names = [str(name) for name in frame.index]
    return None if all(map(str.isdecimal, names)) else names


def check_unmasked(values: Any, name: str) -> None:
    """numpy drops a mask when it makes a plain array, and the hidden values would be used."""
    if type(values) is np.ndarray:  # which spares launch the import of numpy.ma
        return
    rows = values if isinstance(values, list | tuple) else ()
    if isinstance(values, np.ma.MaskedArray) or any(isinstance(row, np.ma.MaskedArray) for row in rows):
        for place in np.argwhere(np.ma.getmaskarray(np.ma.array(values)))[:1]:
            raise InputError(f"Row {place[0] + 1} of {name} has a masked value. Fill it in, or leave that row out.")


def _matrix(X: ArrayLike) -> Floats:
    check_size(*getattr(X, "shape", ())[:2])  # before the copy is made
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
    check_size(*numbers.shape)
    check_unmasked(X, "X")
    return numbers
