"""Read cells as numbers. Arrow does the work: it rounds decimals correctly and releases the GIL."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linviz.data.dataset import Bools, Floats
from linviz.data.reading import spelling

Cells = Any  # an Arrow array of strings

_PROBE = 16  # a failing cast is slow, so a few cells are tried before all of them
_GAPS = pa.array(sorted(spelling.MISSING))
_USUAL_GAPS = pa.array(["", "?", "NA", "N/A", "#N/A", "NULL"])


class Numerals(NamedTuple):
    values: Floats  # NaN for a cell that is no number; 1,234 and 1.234 are both 1.234 for now
    marks: frozenset[str]  # which of "." and "," occur in numbers
    proofs: frozenset[str]  # those that some cell can only be using as its decimal mark


def flags(mask: Any) -> Bools:
    return np.asarray(mask, dtype=np.bool_)


def matches(cells: Cells, pattern: str) -> Bools:
    return flags(pc.match_substring_regex(cells, pattern))


def trimmed(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, spelling.BLANKS)


def are_gaps(cells: Cells) -> Bools:
    return flags(pc.is_in(pc.utf8_lower(trimmed(cells)), _GAPS))


def tidied(cells: Cells) -> Cells:
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        for wide, narrow in spelling.FULL_WIDTH.items():
            cells = pc.replace_substring(cells, chr(wide), chr(narrow))
    cells = trimmed(cells)
    for pattern, replacement in spelling.TIDYING:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def read_numerals(cells: Cells) -> Numerals:
    mark = "," if _contains(cells[:_PROBE], ",") else "."
    pointed = _with_points(cells) if mark == "," else cells
    if mark == "." or not _contains(cells, "."):
        for prepare in _QUICK_WAYS:
            with suppress(pa.ArrowInvalid):
                _cast(prepare(pointed[:_PROBE]))
                values = _cast(prepare(pointed))
                marks = frozenset(mark if _contains(cells[:_PROBE], mark) or _contains(cells, mark) else "")
                return Numerals(values, marks, marks if marks and _settles(cells, values) else frozenset())
    return _read_any_spelling(cells)


def _without_gaps(cells: Cells) -> Cells:
    return pc.if_else(pc.is_in(cells, _USUAL_GAPS), None, cells)


_QUICK_WAYS: tuple[Callable[[Cells], Cells], ...] = (lambda same: same, _without_gaps, trimmed)


def _cast(cells: Cells) -> Floats:
    return np.asarray(cells.cast(pa.float64()), dtype=np.float64)


def _contains(cells: Cells, mark: str) -> bool:
    _, offsets, text = cells.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    return mark.encode() in bytes(text[start:end])


def _with_points(cells: Cells) -> Cells:
    """Several times quicker than replacing cell by cell."""
    _, offsets, text = cells.buffers()
    codes = np.frombuffer(text, np.uint8)
    changed = codes + (codes == ord(",")).view(np.uint8) * np.uint8(ord(".") - ord(","))
    return pa.StringArray.from_buffers(len(cells), offsets, pa.py_buffer(changed), offset=cells.offset)


def _settles(cells: Cells, values: Floats) -> bool:
    """Whether the one mark in these numbers is somewhere it could not group thousands."""
    size = np.abs(values[:200])
    if ((size > 0) & (size < 1)).any():
        return True
    for part in (trimmed(cells[:_PROBE]), trimmed(cells)):
        if (matches(part, "[.,]") & ~matches(part, spelling.EITHER_WAY)).any():
            return True
    return False


def _read_any_spelling(cells: Cells) -> Numerals:
    values = np.full(len(cells), np.nan)
    plain = matches(cells, spelling.PLAIN)
    marks, proofs = frozenset[str](), frozenset[str]()
    if plain.any():
        values[plain], marks, proofs = read_numerals(cells.filter(plain))
    others = np.flatnonzero(~plain & matches(cells, spelling.MAYBE_NUMBER))
    if not len(others):
        return Numerals(values, marks, proofs)
    rest = tidied(cells.take(others))
    point, comma = matches(rest, spelling.WITH_POINT), matches(rest, spelling.WITH_COMMA)
    for chosen, groups in ((point & ~comma, "[, '’]"), (comma & ~point, "[. '’]"), (point & comma, "[ '’]")):
        bare = pc.replace_substring_regex(rest.filter(chosen), groups, "")
        values[others[chosen]] = _cast(pc.replace_substring(bare, ",", "."))
    marks |= {mark for mark in ".," if matches(rest, f"[{mark}]")[point | comma].any()}
    proofs |= {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}
    return Numerals(values, marks, proofs)
