"""Make tables from arrays: .npy files, and data sets that are already loaded."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linviz.data.dataset import counted
from linviz.data.limits import check_size
from linviz.data.reading.arrow_buffers import numbers, strings
from linviz.data.reading.grid import Grid, read_strip
from linviz.data.reading.table import Table
from linviz.errors import InputError, Progress

_BATCH_CELLS = 500_000


def read_npy(path: Path, progress: Progress) -> Table:
    try:
        # Mapping reads only the header, and cannot unpickle.
        array = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # the header is parsed as Python, which fails in many ways
        raise InputError(f"The .npy file is damaged, or holds Python objects ({error}).") from None
    names = array.dtype.names
    if array.ndim not in ((1,) if names else (1, 2)):
        raise InputError(f"The array has {counted(array.ndim, 'dimension')}, but a table has rows and columns.")
    if array.size == 0:
        raise InputError("There is no data: the array is empty.")
    check_size(len(array), len(names) if names else array.size // len(array))
    columns = [array[name] for name in names] if names else list(array.reshape(len(array), -1).T)
    return table_of_arrays(columns, names, progress)


def table_of_arrays(columns: Sequence[NDArray[Any]], names: Sequence[str] | None, progress: Progress) -> Table:
    grid = Grid(len(columns), bool(names))
    if names:
        grid.add_rows([list(names)])
    rows, step = len(columns[0]), max(_BATCH_CELLS // len(columns), 1000)
    for start in range(0, rows, step):
        grid.add(read_strip([_cells(column[start : start + step]) for column in columns]))
        progress(start / rows)
    return grid.table(header=bool(names), decimal="point")


def _cells(values: NDArray[Any]) -> Any:
    """Arrow writes the shortest text that reads back as the same float, so nothing is lost."""
    if values.ndim != 1 or values.dtype.kind not in "biufSU":
        raise InputError(f"The array holds {values.dtype} values, which are neither real numbers nor text.")
    if values.dtype.kind in "SU":
        # Decoding checks the letters, which numpy takes on trust.
        size = max(values.itemsize // (4 if values.dtype.kind == "U" else 1), 1)
        text = values.astype(f"<U{size}").tobytes().decode("utf-32-le")
        return strings([text[start : start + size].rstrip("\0") for start in range(0, len(text), size)])
    return numbers(np.array(values, np.float64)).cast(pa.string())
