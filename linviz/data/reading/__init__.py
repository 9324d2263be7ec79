"""Read the files that people really keep their data in.

A file becomes a `Table` of cells, a `Layout` gives each column its role, and the two make a `Dataset`.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from linviz.data.builtin import builtin, is_builtin
from linviz.data.dataset import Dataset, Label
from linviz.data.reading.layout import ColumnName, Layout, guess_layout
from linviz.data.reading.selection import to_dataset
from linviz.data.reading.sources import SUFFIXES, read_table, table_from_text
from linviz.data.reading.table import Table
from linviz.errors import Progress, unwatched

__all__ = ["SUFFIXES", "Layout", "Table", "guess_layout", "load", "read_table", "table_from_text", "to_dataset"]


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
