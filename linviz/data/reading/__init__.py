"""Read the files that people really keep their data in.

A file becomes a `Table` of cells, a `Layout` gives each column its role, and the two make a `Dataset`.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from linviz.data.builtin import builtin, is_builtin
from linviz.data.dataset import Dataset, Label
from linviz.data.reading.layout import ColumnName, Layout, guess_layout
from linviz.data.reading.selection import to_dataset
from linviz.data.reading.sources import SUFFIXES, read_table, table_from_dataset, table_from_text
from linviz.data.reading.table import Table
from linviz.errors import Progress, unwatched

__all__ = ["SUFFIXES", "Layout", "Table", "guess_layout", "load", "read_table", "table_from_text", "to_dataset"]


def load(
    source: str | PathLike[str],
    *,
    label: ColumnName | None = None,
    columns: Sequence[ColumnName] | None = None,
    names: ColumnName | None = None,
    classes: Sequence[Label] | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    labelled: bool = False,
    progress: Progress = unwatched,
) -> Dataset:
    """Load a file, or a built-in data set by name. Whatever is guessed or left out is in `.notes`.

    A column or a sheet is given by its name or its number from 1. `label="none"` reads no label, and
    `names="none"` no names for the rows. Choosing `columns` leaves out all others but the label.
    `labelled` says that a label is needed, which permits a weaker guess at its column.
    """
    if is_builtin(str(source).casefold()) and not Path(source).is_file():
        data = builtin(str(source).casefold())
        if label is None and columns is None and names is None:
            return data if classes is None else data.with_classes(classes)
        table = table_from_dataset(data)
        chosen = to_dataset(table, guess_layout(table, label=label, columns=columns, names=names), classes=classes)
        return chosen.drawn_from(data)
    table = read_table(source, sheet=sheet, decimal=decimal, progress=lambda done: progress(0.9 * done))
    layout = guess_layout(table, header=header, label=label, columns=columns, names=names, labelled=labelled)
    progress(0.95)
    data = to_dataset(table, layout, classes=classes)
    progress(1.0)
    return data
