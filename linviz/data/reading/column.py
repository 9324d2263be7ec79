"""One column of cells, with what each cell is as a number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linviz.data.dataset import Bools, Floats, Ints
from linviz.data.reading import spelling
from linviz.data.reading.arrow_buffers import Cells, bounds, letters, looked_up, numbers, only, strings, viewed
from linviz.data.reading.numerals import are_gaps, matches, read_numerals, tidied, trimmed

_PROBE = 128


class Distinct(NamedTuple):
    words: Column  # the different cells
    uses: Ints  # how many rows hold each; 0 for a header
    places: Ints  # each row's place in `words`


@dataclass(frozen=True, eq=False)
class Column:
    cells: Any  # an Arrow chunked array of strings
    values: Floats  # NaN where the cell is no finite number
    missing: Bools
    marks: frozenset[str]  # see Numerals
    proofs: frozenset[str]
    coded: Any = None  # the cells again, dictionary-encoded, if they repeat as labels do

    @classmethod
    def of(cls, cells: Cells) -> Column:
        if len(cells) > _PROBE and 4 * len(cells[:_PROBE].unique()) > _PROBE:
            return cls._read(cells)
        coded = _dictionary_encoded(cells)
        words, places = cls._read(coded.dictionary), viewed(coded.indices)
        missing = words.missing.take(places) if words.missing.any() else np.zeros(len(cells), np.bool_)
        values = looked_up(words.values, places) if words.number_count else np.broadcast_to(np.nan, len(cells))
        return cls(pa.chunked_array([cells]), values, missing, words.marks, words.proofs, pa.chunked_array([coded]))

    @classmethod
    def _read(cls, cells: Cells) -> Column:
        values, marks, proofs = read_numerals(cells)
        missing = ~np.isfinite(values)
        if missing.any():
            values = np.where(missing, np.nan, values)
            missing[missing] = are_gaps(only(cells, missing))
        return cls(pa.chunked_array([cells]), values, missing, marks, proofs)

    @classmethod
    def joined(cls, pieces: Sequence[Column]) -> Column:
        coded = None
        if len(pieces) > 2 and all(piece.coded is not None for piece in pieces[1:]):  # the first has the header
            coded = pa.chunked_array([chunk for piece in pieces for chunk in piece._encoded().chunks])
        cells = pa.chunked_array([chunk for piece in pieces for chunk in piece.cells.chunks], pa.string())
        values, missing, marks, proofs = zip(*((p.values, p.missing, p.marks, p.proofs) for p in pieces), strict=True)
        found = frozenset().union(*marks), frozenset().union(*proofs)
        return cls(cells, np.concatenate(values), np.concatenate(missing), *found, coded)

    def _encoded(self) -> Any:
        return self.cells.dictionary_encode() if self.coded is None else self.coded

    def sliced(self, rows: slice) -> Column:
        coded = None if self.coded is None else self.coded[rows]
        return replace(self, cells=self.cells[rows], values=self.values[rows], missing=self.missing[rows], coded=coded)

    def without(self, rows: Bools) -> Column:
        coded = None if self.coded is None else only(self.coded, ~rows)
        cells = only(self.cells, ~rows)
        return replace(self, cells=cells, values=self.values[~rows], missing=self.missing[~rows], coded=coded)

    @cached_property
    def below_header(self) -> Column:
        return self.sliced(slice(1, None))

    def text(self, row: int) -> str:
        return spelling.one_line(self.cells[int(row)].as_py())

    def texts(self, rows: int | None = None) -> list[str]:
        return [spelling.one_line(cell) for cell in self.cells[:rows].to_pylist()]

    def blank(self) -> Bools:
        return viewed(pc.binary_length(trimmed(self.cells))) == 0 if self.missing.any() else self.missing

    @cached_property
    def number_count(self) -> int:
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))

    @cached_property
    def filled_count(self) -> int:
        return len(self.values) - int(np.count_nonzero(self.missing))

    @property
    def numeric(self) -> bool:
        return 2 * self.number_count > self.filled_count

    @property
    def sparse(self) -> bool:
        return 2 * self.filled_count < len(self.values)

    @cached_property
    def has_units(self) -> bool:
        return bool(matches(self.cells[:1000], spelling.UNIT)[~np.isnan(self.values[:1000])].any())

    @cached_property
    def is_mixed(self) -> bool:
        """Many different words among the numbers, as in ticket codes. Footnotes under them do not count."""
        rows = int(np.flatnonzero(~np.isnan(self.values[:1000])).max(initial=0))
        words = np.isnan(self.values[:rows]) & ~self.missing[:rows]
        return len(only(self.cells[:rows], words).unique()) > max(5, rows // 10)

    def distinct(self, most: int) -> Distinct | None:
        """None if there are more than `most` different cells, or no rows."""
        if not len(self.values) or (self.coded is None and len(self.cells[: 4 * most].unique()) > most):
            return None
        return self._distinct if np.count_nonzero(self._distinct.uses) <= most else None

    @cached_property
    def _distinct(self) -> Distinct:
        coded = self._encoded().unify_dictionaries()
        words = coded.chunk(0).dictionary
        places = np.concatenate([viewed(chunk.indices) for chunk in coded.chunks])
        if len(words) > 8:
            return Distinct(self._read(words), np.bincount(places, minlength=len(words)), places)
        uses = np.array([np.count_nonzero(places == place) for place in range(len(words))])  # quicker for a few
        return Distinct(self._read(words), uses, places)

    def recoded(self, codes: Ints) -> Ints:
        """Each row's code, given one for each of the distinct cells."""
        return looked_up(codes, self._distinct.places)

    def either_way(self, marks: str) -> Ints:
        """The rows in which one of these marks might be there to group thousands."""
        if self.marks.isdisjoint(marks):
            return np.zeros(0, np.intp)
        rows = matches(self.cells, f"[{marks}][0-9]{{3}}([^0-9]|$)")
        return np.flatnonzero(rows)[matches(tidied(only(self.cells, rows)), spelling.EITHER_WAY)]


def _dictionary_encoded(cells: Cells) -> Any:
    """Labels are often one letter or digit each, and those need no hashing."""
    text, starts = letters(cells), bounds(cells)
    if not len(text) or len(text) != len(cells) or (starts[1:] == starts[:-1]).any() or np.ptp(text) > 9:
        return cells.dictionary_encode()
    least = text.min()
    words = strings([chr(code) for code in range(least, text.max() + 1)])
    return pa.DictionaryArray.from_arrays(numbers((text - least).astype(np.int32)), words, safe=False)
