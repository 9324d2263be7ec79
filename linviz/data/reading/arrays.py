"""Make tables from arrays and data frames, and choose among them where a file holds several."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.data.dataset import Dataset, counted, index_names, listed, subscripted
from linviz.data.limits import check_size
from linviz.data.names import find, letters, quoted
from linviz.data.reading.cells import Cells
from linviz.data.reading.shapes import class_numbers, with_column
from linviz.data.reading.table import Table
from linviz.errors import InputError

_DATA = re.compile(r"x(?!val|test)|data|fea(tures?)?|inputs?|samples|images|points|arr0")
_LABELS = re.compile(r"labels?|labs|targets?|class(es)?|gnd|groups?|species|arr1|[yt](?=$|tr|te|val)|(?<=train|.test)y")


def table_of_arrays(titles: list[str] | None, arrays: Iterable[Any], **declared: Any) -> Table:
    """Vectors and matrices side by side, under a title for each column."""
    blocks = [np.asarray(array).reshape(len(array), -1) for array in arrays]
    check_size(len(blocks[0]), sum(block.shape[1] for block in blocks), spare=True)
    body = Cells.joined([Cells.of(block) for block in blocks], axis=1)
    cells = body if titles is None else Cells.joined([Cells.of([titles]), body])
    return Table(cells, header=titles is not None, decimal="point", **declared)


def table_of_frame(frame: Any) -> Table:
    """From a pandas DataFrame, with the names of its columns and of its rows."""
    if not frame.size:
        raise InputError("There is no data: the table is empty.")
    check_size(len(frame), frame.shape[1], spare=True)
    titles, rows = [str(title) for title in frame.columns], index_names(frame)
    columns = [
        np.asarray(c) if c.dtype in (float, int) else c.astype(object).to_numpy(na_value=None) for _, c in frame.items()
    ]
    return (
        table_of_arrays(["row name", *titles], [rows, *columns], names=0) if rows else table_of_arrays(titles, columns)
    )


def table_from_dataset(data: Dataset) -> Table:
    """Data as a table, so that its columns can be chosen as a file's are. Rows with no label are among its rows."""
    parts = [part for part in (data, data.unlabelled) if part is not None]
    order = np.argsort(np.concatenate([part.numbers for part in parts]))
    labels = [label for part in parts for label in ([""] * len(part.X) if part.y is None else part.y.tolist())]
    names = [name for part in parts for name in part.row_names or [""] * len(part.X)]
    titles, arrays, roles = [*data.columns], [np.vstack([part.X for part in parts])], dict[str, Any]()
    for role, title, cells in (("label", data.label, labels), ("names", "name", names)):
        if any(cell != "" for cell in cells):
            roles[role], titles, arrays = len(titles), [*titles, title], [*arrays, np.array(cells, object)]
    return table_of_arrays(titles, [a[order] for a in arrays], name=data.name, not_features={*roles.values()}, **roles)


def chosen_table(contents: Any, sheet: str | int | None) -> Table:
    """The obvious data among a file's arrays and tables, with the labels that go with it."""
    found = {name: class_numbers(a) if _LABELS.match(_key(name)) else a for name, a in _flattened(contents, "")}
    vectors = {name: array for name, array in found.items() if array.ndim == 1}
    choices = {name: array for name, array in found.items() if array.ndim > 1}
    if len(vectors) > 1 and len({len(vector) for vector in vectors.values()}) == 1 and not choices:
        return table_of_arrays(list(vectors), vectors.values())
    if not (choices := choices or vectors):
        raise InputError("There is no data: the file holds no table or array.")
    names = list(choices)
    name = max(names, key=lambda name: ("test" not in name, bool(_DATA.search(_key(name))), choices[name].size))
    name = name if sheet is None else names[find(sheet, names, "array or table", "sheet")]
    data, notes = choices[name], []
    if len(names) > 1 and sheet is None:
        notes.append(f"Read {quoted(name)}. The file holds {listed(map(quoted, names))}: choose with --sheet.")
    naming = [v for key, v in vectors.items() if _are_column_names(v, data) and not re.search("target|class", key)]
    titles = list(map(str, naming[0])) if naming else None
    label = _labels_for(name, {key: array for key, array in found.items() if not _are_column_names(array, data)})
    if label and len(found[label]) != len(data):
        data = np.moveaxis(np.asarray(data), -1, 0)
        notes.append(f"{quoted(name)} has a column for each label, so it was transposed.")
    is_pictures = data.ndim == 3 and min(data.shape[1:]) > 3
    if data.ndim > 2 and not is_pictures:
        raise InputError(f"The array has {counted(data.ndim, 'dimension')}, but a table has rows and columns.")
    if label and not titles:
        titles = [subscripted("x", j + 1) for j in range(data.size // len(data))]
    table = table_of_frame(data) if hasattr(data, "columns") else table_of_arrays(titles, [data])
    if label:
        table = with_column(table, True, label, Cells.of(found[label]))
        is_measurement = 2 * len(table.body(True).words(-1)) > max(len(data), 4)
        table = replace(table, label=None) if is_measurement else table
        notes += [] if is_measurement else [f"The label is {quoted(label)}."]
    shape = data.shape[1:] if is_pictures else None
    return replace(table, notes=tuple(notes), sheets=tuple(names), sheet=name, image_shape=shape)


def _flattened(item: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each array or table in a nest of structures. One row or column is a vector, and a single value is nothing."""
    if hasattr(item, "toarray"):  # a sparse matrix
        check_size(*item.shape)
        item = item.toarray()
    if isinstance(item, list):
        item = {str(place + 1): inner for place, inner in enumerate(item)}
    if isinstance(item, dict):
        for key, inner in item.items():
            yield from _flattened(inner, f"{name}.{key}" if name else str(key))
    elif isinstance(item, np.ndarray) and item.dtype.names:
        yield from _flattened({field: item[field] for field in item.dtype.names}, name)
    elif hasattr(item, "columns"):
        yield name or "table", item
    elif getattr(item, "size", 0) > 1:
        if np.ma.is_masked(item):
            item = np.ma.filled(item.astype(np.float64), np.nan)
        yield name or "array", np.asarray(item).squeeze()


def _are_column_names(array: Any, data: Any) -> bool:
    fits = array.shape == data.shape[1:] != data.shape[:1] and array.ndim == 1 and array.dtype.kind in "UO"
    return fits and len({item for item in array if isinstance(item, str)}) == len(array)


def _key(name: str) -> str:
    return letters(name.rpartition(".")[2])


def _labels_for(name: str, found: Mapping[str, Any]) -> str | None:
    """A vector with a value for each sample. X goes with y, and X_test with y_test."""
    shape, rest = found[name].shape, _DATA.sub("", _key(name), 1).removeprefix("x")
    fitting = [other for other, array in found.items() if array.shape in (shape[:1], shape[-1:]) and other != name]
    named = [other for other in fitting if _LABELS.search(_key(other)) and "name" not in other]
    taken = {_DATA.sub("", _key(other), 1).removeprefix("x") for other in found if other not in named} - {rest}
    named = [other for other in named if _LABELS.sub("", _key(other), 1) not in taken - {""}]
    named.sort(key=lambda other: (_LABELS.sub("", _key(other), 1) != rest, len(found[other]) != shape[0]))
    return next(iter(named or (fitting if len(found) == 2 else [])), None)
