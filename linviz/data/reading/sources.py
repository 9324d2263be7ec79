"""Choose the reader for a file, and turn whatever goes wrong into a message.

The readers are imported when they are needed, because Arrow is slow to import.
"""

import csv
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from linviz.data.builtin import BUILTIN
from linviz.data.dataset import Dataset, listed
from linviz.data.reading import streams
from linviz.data.reading.spelling import one_line, quoted
from linviz.data.reading.table import Table
from linviz.errors import InputError, OptionError, Progress, unwatched

_TEXT = (".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (*_TEXT, *_WORKBOOKS, ".npy", ".zip", *streams.UNPACKERS)

_SCAN_SHARE = 0.1
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LIBSVM = re.compile(r"[+-]?[0-9.]+( [1-9][0-9]*:[-+0-9.eE]+){2,} *\n")
_MARKUP = re.compile(r"""\s*(<[!?a-zA-Z][^>]*>\s*<|\[\s*[\[{]|\{\s*["\\]|%PDF)""")


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    progress: Progress = unwatched,
) -> Table:
    """Read the cells of a file. Its contents say what kind it is: exports often have the wrong suffix."""
    _check_decimal(decimal)
    path = Path(path)
    with _explained(path.name or str(path)):
        path = path.expanduser()
        if not path.is_file():
            what = "is a folder, not a file" if path.is_dir() else "was not found"
            hint = "" if path.suffix else f" The built-in data sets are {listed(BUILTIN)}."
            raise InputError(f"“{one_line(str(path))}” {what}.{hint}")
        with path.open("rb") as file:
            signature = file.read(6)
        if signature.startswith(_WORKBOOK_SIGNATURES) and path.suffix.lower() not in (".zip", ".npz"):
            from linviz.data.reading.workbook import read_workbook

            table = read_workbook(path, sheet, progress)
        elif sheet is not None:
            raise OptionError("sheet", f"{quoted(path.name)} is not a workbook, so it has no sheets.")
        elif signature == b"\x93NUMPY":
            from linviz.data.reading.arrays import read_npy

            table = read_npy(path, progress)
        else:
            table = _read_text_file(path, decimal, progress)
    return replace(table, name=path.name, decimal=table.decimal or decimal)


def table_from_text(text: str, *, decimal: str | None = None) -> Table:
    """Read cells that were pasted from a spreadsheet, or typed."""
    _check_decimal(decimal)
    with _explained("The text"):
        table = _read_text(streams.blocks(io.StringIO(text, newline=None)), 0, decimal)
    return replace(table, name="Pasted data", decimal=table.decimal or decimal)


def table_from_dataset(data: Dataset) -> Table:
    """Data as a table, so that its columns can be chosen as a file's are."""
    from linviz.data.reading.arrays import table_of_arrays

    X, labels, row_names = _with_unlabelled(data)
    columns: list[Any] = [*X.T]
    names, roles = [*data.columns], {}
    for role, name, cells in (("label", data.label, labels), ("names", "name", row_names)):
        if cells is not None:
            roles[role] = len(columns)
            columns.append(cells)
            names.append(name)
    table = table_of_arrays(columns, names, unwatched)
    left_out = frozenset(roles.values())
    return replace(table, name=data.name, label=roles.get("label"), names=roles.get("names"), not_features=left_out)


def _with_unlabelled(data: Dataset) -> tuple[Any, Any, Any]:
    """The numbers, labels and names of all its rows, in the file's order. A row with no label has an empty one."""
    names = np.array(list(data.row_names)) if data.row_names and any(data.row_names) else None
    if (asked := data.unlabelled) is None or data.y is None:
        return data.X, data.y, names
    order, blanks = np.argsort(np.r_[data.numbers, asked.numbers]), [""] * len(asked.X)
    names = None if names is None else np.concatenate([names, list(asked.row_names or blanks)])[order]
    return np.vstack([data.X, asked.X])[order], np.concatenate([data.y.astype(str), blanks])[order], names


def _read_text_file(path: Path, decimal: str | None, progress: Progress) -> Table:
    with streams.opened(path) as source:
        if source.suffix in (*_WORKBOOKS, ".npy") and source.suffix != path.suffix.lower():
            raise InputError(f"Unpack the {source.suffix} file first: only text is read from an archive.")
        lines, sample = streams.scan(source, lambda done: progress(_SCAN_SHARE * done))

        def watched() -> Iterator[str]:
            for block in streams.blocks(streams.decoded(source.stream, sample)) if sample else ():
                progress(_SCAN_SHARE + (1 - _SCAN_SHARE) * source.fraction())
                yield block

        return _read_text(watched(), lines, decimal)


def _read_text(blocks: Iterator[str], lines: int, decimal: str | None) -> Table:
    from linviz.data.reading.arff import RELATION, read_arff
    from linviz.data.reading.delimited import read_delimited

    first = next(blocks, "").lstrip("\ufeff")
    if _MARKUP.match(first):
        raise InputError("This is a web page, JSON or a document, not a table. Save the data as CSV.")
    if _LIBSVM.match(first):
        raise InputError("This is LIBSVM's index:value format, which is not read. Save the data as CSV.")
    if "@" in first and RELATION.search(first):
        return read_arff(chain([first], blocks), lines)
    return read_delimited(chain([first], blocks), lines, decimal)


def _check_decimal(decimal: str | None) -> None:
    if decimal not in (None, "point", "comma"):
        raise OptionError("decimal", f"The decimal mark is “point” or “comma”, not {quoted(str(decimal))}.")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(f"{quoted(name)} is damaged or mixes text encodings. Save it as UTF-8.") from None
    except csv.Error:
        cell = f"an endless cell, of over {csv.field_size_limit():,} characters"
        raise InputError(f"{quoted(name)} has {cell}: is a quotation mark never closed?") from None
    except (OSError, EOFError, NotImplementedError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{quoted(name)} cannot be read: {one_line(cause)}.") from None
