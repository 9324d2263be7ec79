"""Choose the reader for a file, and turn whatever goes wrong into a message.

The readers are imported when they are needed, because pandas and the others are slow to import.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from linviz.data.builtin import BUILTIN
from linviz.data.dataset import listed
from linviz.data.names import one_line, quoted
from linviz.data.reading import streams
from linviz.data.reading.table import Request, Table
from linviz.errors import Cancelled, InputError, OptionError, Progress

SUFFIXES = """.csv .tsv .txt .dat .data .tab .arff .libsvm .svm .json .jsonl .xlsx .xlsm .xls .ods .npy .npz .mat .rda
    .rdata .rds .sav .zsav .dta .zip .gz .bz2 .xz""".split()  # noqa: SIM905

# Each format is known by how its files begin.
_BINARY = {
    rb"\x93NUMPY|PK\x03\x04.{26}[^\0]{1,200}?\.npy": ("containers", "read_numpy"),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": ("workbook", "read_workbook"),
    rb"MATLAB 5|.{124}(\0\x01IM|\x01\0MI)": ("containers", "read_matlab"),
    rb"RD[XAB][23]\r?\n|X\n\0\0\0|A\n[23]\n\d{6}\n\d{6}\n": ("containers", "read_r"),
    rb"\$FL[23]|<stata_dta>|[\x69-\x73][\x01\x02]\x01": ("containers", "read_spss_or_stata"),
}
_NOT_READ = {
    rb"MATLAB 7\.3": "a MATLAB 7.3 file. In MATLAB, save it again with save(name, '-v7')",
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
_LIBSVM = re.compile(r"\s*(#.*\s+)*([^\s:,;]+( +\w+:\S+)? *\n){0,20}[^\s:,;]+([ \t]+(qid|\d+):[-+0-9.eE]+){2}\s")
_ARFF = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)
_MEASURING = 0.1  # its share of the progress


def read_file(path: Path, request: Request, progress: Progress) -> Table:
    """Its contents say what kind it is: exports often have the wrong suffix."""
    with _explained(path.name or str(path)):
        path = path.expanduser()
        if not path.is_file():
            what = "is a folder, not a file" if path.is_dir() else "was not found"
            hint = "" if path.suffix else f" The built-in data sets are {listed(BUILTIN)}."
            raise InputError(f"“{one_line(str(path))}” {what}.{hint}")
        with streams.opened(path) as source:
            table = _read_opened(source, request, progress)
    return replace(table, name=path.name)


def _read_opened(source: streams.Opened, request: Request, progress: Progress) -> Table:
    reader, refusal = (_first_match(signatures, source.start) for signatures in (_BINARY, _NOT_READ))
    if refusal and not reader:
        raise InputError(f"This format is not read: it is {refusal}.")
    has_lines = reader is None and not _JSON.match(
        source.start.decode(errors="ignore").replace("\0", "").lstrip("\ufeff")
    )
    source.measure(lambda done: progress(_MEASURING * done), has_lines)

    def report(done: float) -> None:
        progress(_MEASURING + (1 - _MEASURING) * done)

    if reader is not None:
        table: Table = getattr(import_module(f"{__package__}.{reader[0]}"), reader[1])(source.stream, request, report)
        return table
    text, encoding = source.decoded(request.encoding)

    def watched() -> Iterator[str]:
        for block in streams.blocks(text) if has_lines else [text.read()]:
            report(source.fraction())
            yield block

    table = _read_text(watched(), source.lines, request)
    if not encoding.lower().startswith(("utf", "ascii")):
        advice = "" if request.encoding else " If letters look wrong, choose another encoding (--encoding)."
        script = f" ({streams.CODE_PAGES[encoding]})" if encoding in streams.CODE_PAGES else ""
        table = replace(table, notes=(f"The text was read as {encoding}{script}.{advice}", *table.notes))
    return replace(table, encoding=encoding)


def _first_match(signatures: dict[bytes, Any], start: bytes) -> Any:
    return next((found for signature, found in signatures.items() if re.match(signature, start, re.DOTALL)), None)


def read_pasted(text: str, request: Request) -> Table:
    with _explained("The text"):
        return replace(_read_text(streams.blocks(io.StringIO(text, newline=None)), 0, request), name="Pasted data")


def _read_text(blocks: Iterator[str], lines: int, request: Request) -> Table:
    from linviz.data.reading import arff, containers, delimited, libsvm

    first = next(blocks, "").lstrip("\ufeff")
    if _JSON.match(first):
        return containers.read_json(first + "".join(blocks), request)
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
