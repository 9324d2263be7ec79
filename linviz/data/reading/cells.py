"""A rectangle of cells, or one row or column of it. Numbers are kept as numbers, and each word once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linviz.data.dataset import Bools, Floats, Ints
from linviz.data.names import one_line
from linviz.data.reading.spelling import BLANK, GAP, WORD, read_cell
from linviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Cells(Sequence[str]):
    """The three arrays have one shape. A row or a column is also a sequence of its texts, made when asked for."""

    values: Floats  # NaN where the cell is no finite number
    kinds: NDArray[np.uint8]  # the bits that `spelling` defines
    codes: Ints  # each cell's place in `words`; 0 where there was no spelling worth keeping
    words: list[str]

    @classmethod
    def of(cls, given: Any) -> Cells:
        """From an array of numbers or of text, or from Python objects of both sorts."""
        array = given if isinstance(given, np.ndarray) else np.array(given, object)
        if array.dtype.kind in "biuf":
            values, kinds = np.asarray(array, np.float64), np.zeros(array.shape, np.uint8, "F")
            if not np.isfinite(values).all():
                kinds = np.isnan(values) * np.uint8(GAP | BLANK) | np.isinf(values) * np.uint8(WORD)
                values = np.where(kinds, np.nan, values)
            return cls(values, kinds, np.zeros(array.shape, np.int32, "F"), [""])
        if array.dtype.kind not in "SUO":
            raise InputError(f"The array holds {array.dtype} values, which are neither real numbers nor text.")
        items = (array if array.dtype.kind == "O" else array.astype(str)).ravel().tolist()
        seen: dict[str, int] = {}
        places = [-1 if type(i) in (int, float) or i is None else seen.setdefault(str(i), len(seen)) for i in items]
        cells = cls.of_words(list(seen), np.array(places, np.int32).reshape(array.shape))
        cells[cells.codes == 0] = cls.of(array[cells.codes == 0].astype(np.float64))
        return cells

    @classmethod
    def of_words(cls, words: Sequence[str], places: Ints) -> Cells:
        """The cells `words[places]`, where −1 is an empty one."""
        words, codes = ["", *words], places.astype(np.int32) + 1
        values, kinds = np.full(len(words), np.nan), np.full(len(words), WORD, np.uint8)
        first = np.array(words, "U1")  # there may be a million names, and most begin as no number or gap does
        for code in np.flatnonzero(~np.char.isalpha(first) | (first == "n") | (first == "N")).tolist():
            values[code], kinds[code] = read_cell(words[code])
        return cls(values.take(codes), kinds.take(codes), codes, words)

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
        if len(part.words) > 1:  # otherwise the codes stay at 0
            self.codes[place] = part.codes + (part.codes > 0) * np.int32(len(self.words) - 1)
            self.words.extend(part.words[1:])

    def erase(self, place: Any, kind: int) -> None:
        self.values[place], self.kinds[place], self.codes[place] = np.nan, kind, 0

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

    def reshaped(self, *shape: int) -> Cells:
        return Cells(self.values.reshape(shape), self.kinds.reshape(shape), self.codes.reshape(shape), self.words)

    def are(self, kind: int) -> Bools:
        """Which cells have any of these bits."""
        return np.asarray(self.kinds & kind != 0)

    def blank_rows(self) -> Bools:
        return np.asarray(np.bitwise_and.reduce(self.kinds, axis=1) & BLANK != 0)

    def with_gaps(self, spellings: Sequence[str]) -> Cells:
        """These numbers and words stand for gaps too."""
        wanted = {one_line(spelling).casefold() for spelling in spellings}
        gaps = np.array([word.strip().casefold() in wanted for word in self.words])[self.codes] & (self.codes > 0)
        gaps |= np.isin(self.values, [read_cell(spelling)[0] for spelling in spellings])
        cells = Cells.joined([self])  # a copy
        cells.erase(gaps, GAP)
        return cells
