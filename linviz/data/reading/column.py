"""One column of cells, read as numbers or as labels.

Arrow does the work a chunk at a time: it rounds decimals correctly and releases the GIL.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linviz.data.dataset import Bools, Floats, Ints
from linviz.data.reading import spelling

Cells = Any  # an Arrow array of strings

_PROBE = 16  # a failing cast is slow, so a few cells are tried before the whole chunk


def flags(mask: Any) -> Bools:
    return np.array(mask, dtype=np.bool_)


def trimmed(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, spelling.BLANKS)


def _matches(cells: Cells, pattern: str) -> Bools:
    return flags(pc.match_substring_regex(cells, pattern))


def _tidied(cells: Cells) -> Cells:
    cells = trimmed(cells)
    for pattern, replacement in spelling.TIDYING:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def _cast(cells: Cells) -> Floats:
    return np.array(pc.cast(cells, pa.float64()), dtype=np.float64)


def _comma_to_point(cells: Cells) -> Cells:
    return pc.replace_substring(cells, ",", ".")


def _parse(cells: Cells) -> tuple[Floats, bool]:
    """The numbers, with NaN for other cells, and whether any had a comma. 1,234 is read as 1.234 for now."""
    for prepare in (lambda same: same, trimmed, _comma_to_point):
        with suppress(pa.ArrowInvalid):
            _cast(prepare(cells[:_PROBE]))
            return _cast(prepare(cells)), prepare is _comma_to_point

    # Labels and gaps repeat, so each distinct cell is looked at once.
    encoded = cells.dictionary_encode()
    distinct = encoded.dictionary
    values = np.full(len(distinct), np.nan)
    plain = _matches(distinct, spelling.PLAIN)
    values[plain] = _cast(distinct.filter(plain))
    others = np.flatnonzero(~plain)
    rest = _tidied(distinct.take(others))
    point = _matches(rest, spelling.WITH_POINT) & ~_matches(rest, spelling.EITHER_WAY)
    comma = ~point & _matches(rest, spelling.WITH_COMMA)
    either = _matches(rest, spelling.EITHER_WAY)
    for chosen, groups in ((point, "[, '’]"), (comma & ~either, "[. '’]"), (either, " ")):
        bare = _comma_to_point(pc.replace_substring_regex(rest.filter(chosen), groups, ""))
        readable = _matches(bare, spelling.PLAIN)
        values[others[chosen][readable]] = _cast(bare.filter(readable))
    commas = bool(_matches(rest.filter(point | comma), ",").any())
    return values[np.asarray(encoded.indices)], commas


@dataclass(frozen=True, eq=False)
class Column:
    cells: Any  # an Arrow chunked array of strings
    values: Floats  # NaN where the cell is no finite number
    missing: Bools
    commas: bool  # some number may have a comma in it

    @classmethod
    def of(cls, chunks: Sequence[Cells], tick: Callable[[], None]) -> Column:
        cells = pa.chunked_array(chunks, pa.string())
        values, missing = np.empty(len(cells)), np.zeros(len(cells), np.bool_)
        start, commas = 0, False
        for chunk in chunks:
            numbers, has_commas = _parse(chunk)
            commas |= has_commas
            others = np.flatnonzero(~np.isfinite(numbers))
            if len(others):
                numbers[others] = np.nan
                words = chunk.take(others).dictionary_encode()
                gaps = pc.is_in(pc.utf8_lower(trimmed(words.dictionary)), pa.array(sorted(spelling.MISSING)))
                missing[start + others] = flags(gaps)[np.asarray(words.indices)]
            values[start : start + len(chunk)] = numbers
            start += len(chunk)
            tick()
        return cls(cells, values, missing, commas)

    @cached_property
    def below_header(self) -> Column:
        return Column(self.cells[1:], self.values[1:], self.missing[1:], self.commas)

    def text(self, row: int) -> str:
        return spelling.one_line(self.cells[int(row)].as_py())

    def texts(self, rows: int) -> list[str]:
        return [spelling.one_line(cell) for cell in self.cells[:rows].to_pylist()]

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

    def distinct(self, most: int) -> tuple[list[str], Ints] | None:
        """The different cells and each row's place among them, or None if there are more than `most`."""
        if len(pc.unique(self.cells[: 4 * most])) > most:
            return None
        words = pc.unique(self.cells)
        if len(words) > most:
            return None
        return words.to_pylist(), np.array(pc.index_in(self.cells, words))

    def _tidy_chunks(self) -> Iterator[Cells]:
        # Most questions are settled by the first few cells.
        for part in (self.cells[:_PROBE], self.cells[_PROBE:]):
            yield from (_tidied(chunk) for chunk in part.chunks)

    @cached_property
    def has_units(self) -> bool:
        return bool(_matches(self.cells[:1000], spelling.UNIT)[~np.isnan(self.values[:1000])].any())

    def proves(self, decimal: str) -> bool:
        """Whether some cell is a number only if this is the decimal mark."""
        if decimal == "comma" and not self.commas and not self._odd_points():
            return False
        patterns = (spelling.WITH_POINT, spelling.WITH_COMMA)
        this, other = patterns if decimal == "point" else reversed(patterns)
        return self.numeric and any(
            (_matches(chunk, this) & ~_matches(chunk, other)).any() for chunk in self._tidy_chunks()
        )

    def _odd_points(self) -> bool:
        return bool(_matches(self.cells[:1000], r"\.[0-9]{3}\.").any())

    def either_way(self, mark: str) -> Ints:
        """The rows in which this mark, a point or a comma, might be there to group thousands."""
        with np.errstate(all="ignore"):
            size = np.abs(self.values)
            rows = np.flatnonzero((size >= 1) & (size < 1000) & (np.round(size, 3) == size))
        if not len(rows):
            return rows
        cells = self.cells.take(rows)
        marked = flags(pc.match_substring_regex(cells, f"[{mark}][0-9]{{3}}([^0-9]|$)"))
        return rows[marked][_matches(_tidied(cells.filter(marked)), spelling.EITHER_WAY)]
