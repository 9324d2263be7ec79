"""A rectangle of cells, or one row or column of it. Numbers are kept as numbers, and each word once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linviz.data.dataset import Bools, Floats, Ints
from linviz.data.reading.spelling import BLANK, GAP, WORD, one_line, read_cell
from linviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Cells(Sequence[str]):
    """The three arrays have one shape. A row or a column is also a sequence of its texts, made when asked for."""

    values: Floats  # NaN where the cell is no finite number
    kinds: NDArray[np.uint8]  # the bits that `spelling` defines
    codes: Ints  # each cell's place in `words`; 0 where there was no spelling worth keeping
    words: list[str]

    @classmethod
    def of_numbers(cls, numbers: NDArray[Any]) -> Cells:
        values = np.array(numbers, np.float64, order="F")
        kinds = np.zeros_like(values, np.uint8)
        if (unread := ~np.isfinite(values)).any():
            kinds[unread] = np.where(np.isnan(values[unread]), GAP | BLANK, WORD)
            values[unread] = np.nan
        return cls(values, kinds, np.zeros_like(values, np.int32), [""])

    @classmethod
    def of_words(cls, words: Sequence[str], places: Ints) -> Cells:
        """The cells `words[places]`, where −1 is an empty one."""
        words, codes = ["", *words], places.astype(np.int32) + 1
        read = np.fromiter(map(read_cell, words), [("value", np.float64), ("kind", np.uint8)], len(words))
        return cls(read["value"].take(codes), read["kind"].take(codes), codes, words)

    @classmethod
    def of(cls, array: NDArray[Any]) -> Cells:
        """From numbers, from text, or from Python objects of both sorts."""
        if array.dtype.kind in "biuf":
            return cls.of_numbers(array)
        if array.dtype.kind not in "SUO":
            raise InputError(f"The array holds {array.dtype} values, which are neither real numbers nor text.")
        items = (array if array.dtype.kind == "O" else array.astype(str)).ravel().tolist()
        seen: dict[str, int] = {}
        numbers = [item if type(item) in (int, float) else np.nan for item in items]
        places = [-1 if type(i) in (int, float) or i is None else seen.setdefault(str(i), len(seen)) for i in items]
        cells = cls.of_words(list(seen), np.array(places, np.int32).reshape(array.shape))
        cells[cells.codes == 0] = cls.of_numbers(np.reshape(numbers, array.shape)[cells.codes == 0])
        return cells

    @classmethod
    def joined(cls, parts: Sequence[Cells], axis: int = 0) -> Cells:
        """One under the other, or with `axis=1` side by side."""
        shape = list(parts[0].shape)
        shape[axis] = sum(part.shape[axis] for part in parts)
        whole, start = cls.empty(*shape), 0
        for part in parts:
            place = slice(start, start := start + part.shape[axis])
            whole[(slice(None), place) if axis else place] = part
        return whole

    @classmethod
    def empty(cls, *shape: int) -> Cells:
        return cls(np.empty(shape, order="F"), np.zeros(shape, np.uint8, "F"), np.zeros(shape, np.int32, "F"), [""])

    def __setitem__(self, place: Any, part: Cells) -> None:
        self.values[place], self.kinds[place] = part.values, part.kinds
        self.codes[place] = part.codes + (part.codes > 0) * np.int32(len(self.words) - 1) if part.words[1:] else 0
        self.words.extend(part.words[1:])

    def __getitem__(self, place: Any) -> Any:
        """As numpy indexes. A single cell gives its text."""
        value, kind, code = self.values[place], self.kinds[place], self.codes[place]
        if isinstance(value, np.ndarray):
            return Cells(value, kind, code, self.words)
        return self._text(float(value), int(kind), int(code))

    def __iter__(self) -> Iterator[str]:
        return map(self._text, self.values.tolist(), self.kinds.tolist(), self.codes.tolist())

    def _text(self, value: float, kind: int, code: int) -> str:
        if code or kind & GAP:
            return one_line(self.words[code])
        return "inf" if kind & WORD else repr(value).removesuffix(".0")

    def __len__(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def transposed(self) -> Cells:
        return Cells(self.values.T, self.kinds.T, self.codes.T, self.words)

    def are(self, kind: int) -> Bools:
        """Which cells have any of these bits."""
        return np.asarray(self.kinds & kind != 0)

    def with_gaps(self, spellings: Sequence[str]) -> Cells:
        """These numbers and words stand for gaps too."""
        wanted = {one_line(spelling).casefold() for spelling in spellings}
        gaps = np.array([word.strip().casefold() in wanted for word in self.words])[self.codes] & (self.codes > 0)
        gaps |= np.isin(self.values, [read_cell(spelling)[0] for spelling in spellings])
        values, kinds = np.where(gaps, np.nan, self.values), np.where(gaps, np.uint8(GAP), self.kinds)
        return replace(self, values=values, kinds=kinds, codes=np.where(gaps, 0, self.codes))
