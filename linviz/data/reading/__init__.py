"""Read the files that people really keep their data in.

A file becomes a `Table` of cells, a `Layout` gives each column its role, and the two make a `Dataset`.
"""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from linviz.data.builtin import builtin, is_builtin
from linviz.data.dataset import Dataset, Label
from linviz.data.names import quoted
from linviz.data.reading import shapes
from linviz.data.reading.arrays import table_from_dataset, table_of_frame
from linviz.data.reading.layout import ColumnName, Layout, guess_layout
from linviz.data.reading.selection import to_dataset
from linviz.data.reading.sources import SUFFIXES, read_file, read_pasted
from linviz.data.reading.table import Request, Table
from linviz.errors import OptionError, Progress, unwatched

__all__ = ["SUFFIXES", "Layout", "Table", "guess_layout", "load", "read_table", "table_from_text", "to_dataset"]


class Pasted(str):
    """Cells that were pasted from a spreadsheet, or typed, and not the name of a file."""


def load(
    source: str | PathLike[str] | Any,
    *,
    label: ColumnName | None = None,
    columns: Sequence[ColumnName] | None = None,
    names: ColumnName | None = None,
    classes: Sequence[Label] | None = None,
    header: bool | None = None,
    labelled: bool = False,
    prefer_two: bool = False,
    progress: Progress = unwatched,
    **reading: Any,
) -> Dataset:
    """Load a file, several files, a DataFrame or a built-in data set. What is guessed or left out is in `.notes`.

    A column is given by its name or its number from 1. `label="none"` reads no label, and `names="none"` no names
    for the rows. Choosing `columns` leaves out all others but the label. `labelled` says that a label is needed,
    which permits a weaker guess at its column, and `prefer_two` that it should have two values.
    The other options are sheet, decimal, encoding, transpose, labels and missing.
    """
    known = None
    if isinstance(source, str | PathLike) and is_builtin(str(source).casefold()) and not Path(source).is_file():
        source = known = builtin(str(source).casefold())
        if label is None and columns is None and names is None and not any(reading.values()):
            return known if classes is None else known.with_classes(classes)
    table = read_table(source, header=header, progress=lambda done: progress(0.9 * done), **reading)
    needs: dict[str, Any] = {"classes": classes, "labelled": labelled, "prefer_two": prefer_two}
    layout = guess_layout(table, header=header, label=label, columns=columns, names=names, **needs)
    progress(0.95)
    data = to_dataset(table, layout, classes=classes)
    progress(1.0)
    return data if known is None else data.drawn_from(known)


def read_table(source: Any, *, header: bool | None = None, progress: Progress = unwatched, **options: Any) -> Table:
    """The cells, with a row for each sample. The options are those of `Request`."""
    request, sources, tables = (
        Request(**options),
        source if isinstance(source, list | tuple) else [source],
        list[Table](),
    )
    if request.decimal not in (None, "point", "comma"):
        raise OptionError("decimal", f"The decimal mark is “point” or “comma”, not {quoted(str(request.decimal))}.")
    for one in sources or [""]:
        table = _read_one(one, request, lambda done: progress((len(tables) + done) / len(sources)))
        tables.append(shapes.transposed(table) if request.transpose else table)
    table = tables[0] if len(tables) == 1 else shapes.together(tables, header)
    if request.labels is not None:
        labels = read_file(Path(request.labels), Request(encoding=request.encoding), unwatched)
        table = shapes.with_labels(table, labels, header)
    codes = () if request.missing is None else tuple(map(str, np.ravel(request.missing)))
    return replace(table, decimal=table.decimal or request.decimal, missing=codes)


def _read_one(source: Any, request: Request, progress: Progress) -> Table:
    if isinstance(source, Dataset):
        return table_from_dataset(source)
    if isinstance(source, Pasted):
        return read_pasted(source, request)
    return table_of_frame(source) if hasattr(source, "columns") else read_file(Path(source), request, progress)


def table_from_text(text: str, *, decimal: str | None = None) -> Table:
    return read_table(Pasted(text), decimal=decimal)
