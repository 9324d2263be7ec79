"""Choose the reader for a file, importing it only then, and turn whatever goes wrong into a message."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from linviz.data.builtin import BUILTIN
from linviz.data.dataset import Dataset, listed
from linviz.data.names import one_line, quoted
from linviz.data.reading import shapes, streams
from linviz.data.reading.arrays import table_from_dataset, table_of_frame
from linviz.data.reading.table import Request, Table
from linviz.errors import Cancelled, InputError, OptionError, Progress, unwatched

SUFFIXES = """.csv .tsv .txt .dat .data .tab .arff .libsvm .svm .json .jsonl .xlsx .xlsm .xls .ods .npy .npz .mat .rda
    .rdata .rds .sav .zsav .dta .zip .gz .bz2 .xz""".split()  # noqa: SIM905

# Each format is known by how its files begin.
_BINARY = {
    rb"\x93NUMPY|PK\x03\x04.{26}[^\0]{1,200}?\.npy": "containers:read_numpy",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook:read_workbook",
    rb"MATLAB 5|.{124}(\0\x01IM|\x01\0MI)": "containers:read_matlab",
    rb"RD[XAB][23]\r?\n|X\n\0\0\0|A\n[23]\n\d{6}\n\d{6}\n": "containers:read_r",
    rb"\$FL[23]|<stata_dta>|[\x69-\x73][\x01\x02]\x01": "containers:read_spss_or_stata",
}
_NOT_READ = {
    rb"MATLAB 7\.3|\0{4}.{8}\0{4}.\0{3}\w": "a MATLAB 4 or 7.3 file. Save it again with save(name, '-v7')",
    rb"\x89HDF": "an HDF5 file. Save the arrays as .npz or CSV",
    rb"\x80[\x02-\x05]|\([dl]p[01]\r?\n": "a Python pickle, which could run code. Save the data as .npz or CSV",
    rb"PAR1\x15|ARROW1\0": "a Parquet or Feather file. Save it as CSV, for example with to_csv in pandas",
    rb"\0{12}\xc2\xea|HEADER RECORD\*": "a SAS file. Export it as CSV",
    rb"SQLite format": "a database. Export one of its tables as CSV",
    rb"\0\0\x08[\x01\x03]": "an IDX file, as of MNIST. Save the arrays as .npz",
    rb".{257}ustar|Rar!|7z\xbc\xaf": "an archive. Unpack it and open the file with the data",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|P[25]\s+(#|\d+\s+\d+\s+255)": "a picture. Save pictures as rows of a table",
    rb"(\xef\xbb\xbf)?\s*(<[!?a-zA-Z][^>]*>\s*<|%PDF|\{\\rtf)": "a web page or a document. Save the table as CSV",
}
_JSON = re.compile(r"""\s*(\[\s*[\[{]|\{\s*")""")
_PAIR = r"[ \t]+(qid|\d+):[-+0-9.eE]+"  # of which a row may have only one, if it is no time of day
_LIBSVM = re.compile(rf"\s*+(#.*+\s++)*+([^\s:,;]+({_PAIR})? *\n){{0,20}}[^\s:,;]+({_PAIR}{_PAIR}|{_PAIR}(?<!:\d\d))\s")
_ARFF = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)


class Pasted(str):
    """Cells that were pasted from a spreadsheet, or typed, and not the name of a file."""


def read_table(source: Any, *, header: bool | None = None, progress: Progress = unwatched, **options: Any) -> Table:
    """The cells, with a row for each sample. The options are those of `Request`."""
    request, tables = Request(**options), list[Table]()
    if request.decimal not in (None, "point", "comma"):
        raise OptionError("decimal", f"The decimal mark is “point” or “comma”, not {quoted(str(request.decimal))}.")
    for one in (sources := source if isinstance(source, list | tuple) and source else [source]):
        table = _read_one(one, request, lambda done: progress((len(tables) + done) / len(sources)))
        tables.append(shapes.transposed(table) if request.transpose else table)
    table = tables[0] if len(tables) == 1 else shapes.together(tables, header)
    if request.labels is not None:
        table = shapes.with_labels(table, read_table(request.labels, encoding=request.encoding), header)
    codes = () if request.missing is None else tuple(map(str, np.ravel(request.missing)))
    return replace(table, decimal=table.decimal or request.decimal, missing=codes)


def table_from_text(text: str, *, decimal: str | None = None) -> Table:
    return read_table(Pasted(text), decimal=decimal)


def _read_one(source: Any, request: Request, progress: Progress) -> Table:
    if hasattr(source, "columns"):
        return table_from_dataset(source) if isinstance(source, Dataset) else table_of_frame(source)
    if isinstance(source, Pasted):
        with _explained("The text"):
            table = _read_text(streams.blocks(io.StringIO(source, newline=None)), 0, request)
        return replace(table, name="Pasted data")
    with _explained(Path(source).name):
        if not (path := Path(source).expanduser()).is_file():
            what = "is a folder, not a file" if path.is_dir() else "was not found"
            hint = "" if path.suffix else f" The built-in data sets are {listed(BUILTIN)}."
            raise InputError(f"“{one_line(str(path))}” {what}.{hint}")
        with path.open("rb") as file:
            return replace(_read_file(streams.Opened(file, path), request, progress), name=path.name)


def _read_file(source: streams.Opened, request: Request, progress: Progress) -> Table:
    """Its contents say what kind it is: exports often have the wrong suffix."""
    readers = [reader for signature, reader in _BINARY.items() if re.match(signature, source.start, re.DOTALL)]
    for signature, what in _NOT_READ.items():
        if not readers and re.match(signature, source.start, re.DOTALL):
            raise InputError(f"This format is not read: it is {what}.")
    is_json = _JSON.match(source.start.decode("ascii", "ignore").replace("\0", ""))
    source.measure(lambda done: progress(0.1 * done), has_lines=not readers and not is_json)
    if readers:
        read: Callable[..., Table] = resolve_name(f"{__package__}.{readers[0]}")
        return read(source.stream, request, lambda done: progress(0.1 + 0.9 * done))
    text, encoding = source.decoded(request.encoding)

    def watched() -> Iterator[str]:
        for block in [text.read()] if is_json else streams.blocks(text):
            progress(0.1 + 0.9 * source.fraction())
            yield block

    table = replace(_read_text(watched(), source.lines, request), encoding=encoding)
    advice = "" if request.encoding else " If letters look wrong, choose another encoding (--encoding)."
    note = f"The text was read as {encoding} ({streams.CODE_PAGES.get(encoding, 'not Unicode')}).{advice}"
    return table if encoding.lower().startswith(("utf", "ascii")) else replace(table, notes=(note, *table.notes))


def _read_text(blocks: Iterator[str], lines: int, request: Request) -> Table:
    from linviz.data.reading import arff, containers, delimited, libsvm

    first = next(blocks, "").lstrip("\ufeff")
    if (is_json := _JSON.match(first)) or first.startswith("# Created by Octave"):
        return (containers.read_json if is_json else containers.read_octave)(first + "".join(blocks), request)
    is_arff = "@" in first and _ARFF.search(first)
    read = arff.read_arff if is_arff else libsvm.read_libsvm if _LIBSVM.match(first) else delimited.read_delimited
    return read(chain([first], blocks), lines, request)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except UnicodeError:
        advice = "Name the right one with --encoding, or save it as UTF-8."
        raise OptionError("encoding", f"{quoted(name)} is damaged or in another encoding. {advice}") from None
    except csv.Error:
        cell = f"an endless cell, of over {csv.field_size_limit():,} characters"
        raise InputError(f"{quoted(name)} has {cell}: is a quotation mark never closed?") from None
    except BaseException as error:  # each library fails in its own ways, and a Rust panic is not even an Exception
        cause = one_line(getattr(error, "strerror", None) or str(error) or type(error).__name__)[:200].rstrip(".")
        raise InputError(f"{quoted(name)} cannot be read, and may be damaged or locked: {cause}.") from error
