"""Pass values to and from Arrow through buffers.

`pyarrow.array`, `to_numpy` and any Python value given to an Arrow function import pandas where that is
installed, which takes longer than reading a million rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linviz.data.dataset import Bools, Ints

Cells = Any  # an Arrow array of strings

_KINDS = {pa.uint8(): np.uint8, pa.int32(): np.int32, pa.float64(): np.float64}


def strings(texts: Sequence[str]) -> Cells:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def numbers(values: NDArray[Any]) -> Any:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def looked_up(table: NDArray[Any], places: Ints) -> NDArray[Any]:
    """`table[places]`, without numpy's widening of the places."""
    return viewed(pc.take(numbers(table), numbers(places), boundscheck=False))


def only(cells: Cells, rows: Bools) -> Cells:
    return cells.filter(pa.Array.from_buffers(pa.bool_(), len(rows), [None, _bits(rows)]))


def hidden(cells: Cells, rows: Bools) -> Cells:
    """The same cells, with nulls in these rows."""
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(bounds(cells)), cells.buffers()[2], _bits(~rows))


def _bits(rows: Bools) -> Any:
    return pa.py_buffer(np.packbits(rows, bitorder="little"))


def viewed(array: Any) -> NDArray[Any]:
    """Arrow's numbers, without a copy. What stands in the place of a null is arbitrary."""
    if isinstance(array, pa.ChunkedArray):
        return np.concatenate([np.zeros(0, _KINDS[array.type]), *map(viewed, array.chunks)])
    kind = np.dtype(_KINDS[array.type])
    return np.frombuffer(array.buffers()[1], kind, len(array), array.offset * kind.itemsize)


def flags(mask: Any) -> Bools:
    return viewed(mask.cast(pa.uint8())).astype(np.bool_)


def bounds(cells: Cells) -> NDArray[np.int32]:
    """Where each cell starts in the buffer of text, and where the last one ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def letters(cells: Cells) -> NDArray[np.uint8]:
    """The bytes of all the cells, end to end."""
    starts = bounds(cells)
    return np.frombuffer(cells.buffers()[2], np.uint8)[starts[0] : starts[-1]]
