"""The files in which NumPy, MATLAB, R, SPSS, Stata and JSON keep arrays and tables. Nothing in them is ever run."""

import json
import math
import re
import warnings
import zipfile
import zlib
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np

from linviz.data.limits import MAX_CELLS, MAX_ROWS, check_size
from linviz.data.reading.arrays import chosen_table
from linviz.data.reading.table import Request, Table
from linviz.errors import InputError, Progress


def read_numpy(file: IO[bytes], request: Request, progress: Progress) -> Table:
    if not zipfile.is_zipfile(file):
        return chosen_table(_array(file), request.sheet)
    with zipfile.ZipFile(file) as archive:
        check_size(size=sum(entry.file_size for entry in archive.infolist()))
        arrays = {}
        for done, name in enumerate(archive.namelist()):
            progress(done / len(archive.namelist()))
            arrays[name.removesuffix(".npy")] = _array(archive.open(name))
    if {"format", "shape", "data"} <= set(arrays):
        from scipy.sparse import load_npz

        file.seek(0)
        return chosen_table(load_npz(file), request.sheet)
    return chosen_table(arrays, request.sheet)


def _array(file: IO[bytes]) -> Any:
    file.seek(0)
    is_short = np.lib.format.read_magic(file) == (1, 0)
    shape, _, kind = (np.lib.format.read_array_header_1_0 if is_short else np.lib.format.read_array_header_2_0)(file)
    if kind.hasobject:
        raise InputError("An array holds Python objects, which are never unpickled. Save it as numbers or text.")
    check_size(cells=math.prod(shape))
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def read_matlab(file: IO[bytes], request: Request, progress: Progress) -> Table:
    from scipy.io import loadmat, whosmat

    order, size = ">u4" if file.read(128).endswith(b"MI") else "<u4", 0
    while len(tag := file.read(8)) == 8:  # a packed variable starts with its unpacked size, whatever it nests
        kind, length = np.frombuffer(tag, order).tolist()
        start = file.read(min(length, 1024))
        size += int(np.frombuffer(zlib.decompressobj().decompress(start, 8), order)[1]) if kind == 15 else length
        file.seek(length - len(start), 1)
    check_size(cells=size // 8)
    for _, shape, _ in whosmat(file):
        check_size(cells=math.prod(shape))
    found = loadmat(file, simplify_cells=True)
    stacks = {
        name: item.T for name, item in found.items() if getattr(item, "ndim", 0) == 3
    }  # of pictures, counted last
    return chosen_table(found | stacks, request.sheet)


def read_octave(text: str, request: Request) -> Table:
    """By default Octave saves a .mat file as text."""
    found = re.findall(r"# name: (\w+)\n# type: (?:bool )?matrix\n# rows: [1-9].*\n# columns: [1-9].*\n([^#]+)", text)
    arrays = {name: np.loadtxt(rows.replace("NA", "nan").splitlines()) for name, rows in found}
    return chosen_table(arrays, request.sheet)


def read_r(file: IO[bytes], request: Request, progress: Progress) -> Table:
    import rdata

    check_size(cells=file.seek(0, 2) // 8)
    file.seek(0)

    def checked(expand: Any, state: Any) -> Any:  # R stores 1:n as just n
        check_size(cells=int(state.value[0]))
        return expand(state)

    ways = {k: partial(checked, way) if b"seq" in k else way for k, way in rdata.parser.DEFAULT_ALTREP_MAP.items()}
    with warnings.catch_warnings(action="ignore"):  # of each class that it has no Python type for
        contents = rdata.read_rds(file, altrep_constructor_dict=ways, default_encoding=request.encoding or "utf-8")
    return chosen_table(_with_dimension_names(contents), request.sheet)


def _with_dimension_names(item: Any) -> Any:
    if isinstance(item, dict):
        return {name: _with_dimension_names(inner) for name, inner in item.items()}
    return item.to_pandas() if hasattr(item, "to_pandas") and item.ndim == 2 else item


def read_spss_or_stata(file: IO[bytes], request: Request, progress: Progress) -> Table:
    import pyreadstat

    read: Any = pyreadstat.read_sav if file.read(3) == b"$FL" else pyreadstat.read_dta
    file.seek(0)
    about = read(file, metadataonly=True, encoding=request.encoding)[1]
    check_size(about.number_rows or 0, about.number_columns, spare=True)
    file.seek(0)
    most = min(MAX_ROWS, MAX_CELLS // about.number_columns) + 1  # a file need not say how many rows it has
    table = chosen_table(read(file, row_limit=most, encoding=request.encoding)[0], request.sheet)
    return replace(table, value_names=about.variable_value_labels)


def read_json(text: str, request: Request) -> Table:
    check_size(cells=text.count(","))
    lines = text.strip().split("\n")
    is_a_record_a_line = len(lines) > 1 and lines[0].rstrip().endswith("}")
    text = f"[{','.join(filter(str.strip, lines))}]" if is_a_record_a_line else text
    contents = json.loads(text, parse_float=lambda digits: float(digits))  # a Python call lets the window's thread run
    return chosen_table(_from_json(contents), request.sheet)


def _from_json(item: Any) -> Any:
    """Lists become arrays, and records or what pandas writes become tables."""
    import pandas as pd

    if isinstance(item, dict):
        if {"columns", "data"} <= set(item):
            return pd.DataFrame(item["data"], item.get("index"), item["columns"])
        inner = list(item.values())
        if len(inner) > 1 and all(isinstance(one, dict) and one.keys() == inner[0].keys() for one in inner):
            frame = pd.DataFrame(item)  # by column, unless it is the outer keys that number the rows
            if not any(isinstance(cell, list | dict) for cell in inner[0].values()):
                return frame.T if len(inner) > len(frame) else frame
        return {name: _from_json(one) for name, one in item.items() if name != "schema"}
    if not isinstance(item, list) or not item:
        return None
    if not isinstance(item[0], dict | list):
        return np.array(item, object)
    check_size(len(item), len(item[0]), spare=True)
    if isinstance(item[0], list) and not any(isinstance(cell, list) for cell in item[0]):
        rows = pd.DataFrame(item, dtype=object)
        has_names = all(isinstance(cell, str) for cell in item[0])
        return rows[1:].set_axis(item[0], axis=1) if has_names else rows.to_numpy()
    records = [dict(_fields(record, "")) for record in item]
    names = dict.fromkeys(name for record in records for name in record)
    check_size(len(records), len(names), spare=True)
    return pd.DataFrame({name: [record.get(name) for record in records] for name in names})


def _fields(item: Any, name: str) -> list[tuple[str, Any]]:
    """A record's values, with those of its lists and inner records under names such as point.1."""
    if not isinstance(item, dict | list):
        return [(name, item)]
    inner = item.items() if isinstance(item, dict) else enumerate(item, 1)
    return [field for key, value in inner for field in _fields(value, f"{name}.{key}" if name else str(key))]
