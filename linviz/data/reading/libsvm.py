"""Read LIBSVM's rows: a label, and then index:value for each feature that is not zero."""

import re
from collections.abc import Iterator

import numpy as np

from linviz.data.limits import check_size
from linviz.data.names import quoted
from linviz.data.reading.arrays import table_of_arrays
from linviz.data.reading.cells import Cells
from linviz.data.reading.shapes import with_column
from linviz.data.reading.table import Request, Table
from linviz.errors import InputError

_ROW = re.compile(r"([^\s:]+)(?:\s+qid:\d+)?((?:\s+\d{1,9}:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)*+)", re.ASCII)


def read_libsvm(blocks: Iterator[str], lines: int, request: Request) -> Table:
    labels, counts, pairs, widest = list[str](), [], [], 0
    for block in blocks:
        cells = []
        for line in filter(None, (line.partition("#")[0].strip() for line in block.split("\n"))):
            if not (row := _ROW.fullmatch(line)):
                raise InputError(f"Row {len(labels) + 1:,} is not a label followed by index:value, {quoted(line)}.")
            labels.append(row[1])
            counts.append(row[2].count(":"))
            cells.append(row[2])
        pairs.append(np.array(" ".join(cells).replace(":", " ").split(), np.float64).reshape(-1, 2))
        widest = max(widest, int(pairs[-1][:, 0].max(initial=0)))
        check_size(max(len(labels), lines), widest)
    places, values = np.concatenate(pairs).T
    X = np.zeros((len(labels), widest + 1))
    X[np.repeat(np.arange(len(labels)), counts), places.astype(int)] = values
    counts_from = int(places.all())  # scikit-learn counts from 0, and LIBSVM itself from 1
    return with_column(table_of_arrays(None, [X[:, counts_from:]]), False, "class", Cells.of(labels))
