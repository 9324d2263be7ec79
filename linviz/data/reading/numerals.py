"""Read cells as numbers. Arrow does the work: it rounds decimals correctly and releases the GIL."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linviz.data.dataset import Bools, Floats
from linviz.data.reading import spelling
from linviz.data.reading.arrow_buffers import Cells, bounds, flags, hidden, letters, looked_up, only, strings, viewed

_PROBE = 16  # a failing cast is slow, so a few cells are tried before all of them
_GAPS = strings(sorted(spelling.MISSING))


class Numerals(NamedTuple):
    values: Floats  # NaN for a cell that is no number; 1,234 and 1.234 are both 1.234 for now
    marks: frozenset[str]  # which of "." and "," occur in numbers
    proofs: frozenset[str]  # those that some cell can only be using as its decimal mark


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
        for way in (_around_words, _padded):
            with suppress(pa.ArrowInvalid):
                way(pointed[:_PROBE])
                values = way(pointed)
                marks = frozenset(mark if _contains(cells[:_PROBE], mark) or _contains(cells, mark) else "")
                return Numerals(values, marks, marks if marks and _settles(cells, values) else frozenset())
    return _read_any_spelling(cells)


def _around_words(cells: Cells) -> Floats:
    """A cell that is empty, or begins with ? or a Latin letter, is no number. One byte shows that."""
    starts, text = bounds(cells), letters(cells)
    if not len(text):
        return np.full(len(cells), np.nan)
    words = starts[1:] == starts[:-1]
    if text.max() > ord("9"):
        words |= looked_up(text, np.minimum(starts[:-1] - starts[0], len(text) - 1)).view(np.int8) > ord("9")
    if not words.any():
        return _cast(cells)
    if any(_contains(only(cells, words), mark) for mark in ".,"):
        raise pa.ArrowInvalid  # it would pass for evidence of the decimal mark
    return np.where(words, np.nan, _cast(hidden(cells, words)))


def _padded(cells: Cells) -> Floats:
    return _around_words(trimmed(cells))


def _cast(cells: Cells) -> Floats:
    return viewed(cells.cast(pa.float64()))


def _contains(cells: Cells, mark: str) -> bool:
    return bool((letters(cells) == ord(mark)).any())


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
        values[plain], marks, proofs = read_numerals(only(cells, plain))
    unusual = ~plain & matches(cells, spelling.MAYBE_NUMBER)
    others = np.flatnonzero(unusual)
    if not len(others):
        return Numerals(values, marks, proofs)
    rest = tidied(only(cells, unusual))
    point, comma = matches(rest, spelling.WITH_POINT), matches(rest, spelling.WITH_COMMA)
    for chosen, groups in ((point & ~comma, "[, '’]"), (comma & ~point, "[. '’]"), (point & comma, "[ '’]")):
        bare = pc.replace_substring_regex(only(rest, chosen), groups, "")
        values[others[chosen]] = _cast(pc.replace_substring(bare, ",", "."))
    marks |= {mark for mark in ".," if matches(rest, f"[{mark}]")[point | comma].any()}
    proofs |= {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}
    return Numerals(values, marks, proofs)
