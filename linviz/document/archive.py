"""The container of a .linviz file: a zip of one JSON document and its arrays. Nothing in it is ever run."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from linviz.data.limits import MAX_BYTES
from linviz.errors import TooLarge
from linviz.files import replacing

_DOCUMENT = "demo.json"
_MOST_DOCUMENT_BYTES = 150_000_000  # once unpacked
_ARRAY_HEADER = 128  # bytes


def _check_size(document: int, whole: int) -> None:
    if document > _MOST_DOCUMENT_BYTES:
        limit = f"{_MOST_DOCUMENT_BYTES // 10**6} MB"
        raise TooLarge(f"Its text, such as row names, takes more than {limit}, which is the most that a demo holds.")
    if whole > MAX_BYTES:
        raise TooLarge(f"It unpacks to more than {MAX_BYTES // 10**9} GB, which is the most that a demo holds.")


def write_archive(path: Path, document: dict[str, Any]) -> None:
    """An array anywhere in the document is stored once, and named where it stood."""
    arrays: dict[int, tuple[str, Any]] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        name, _ = arrays.setdefault(id(value), (f"arrays/{len(arrays)}.npy", value))
        return {"$array": name}

    text = json.dumps(document, default=set_aside, indent=1)
    _check_size(len(text), len(text) + sum(array.nbytes + _ARRAY_HEADER for _, array in arrays.values()))
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            entry = zipfile.ZipInfo(name)
            # Measured numbers barely shrink, so large arrays are not worth the wait.
            entry.compress_type = zipfile.ZIP_DEFLATED if array.nbytes < 2**21 else zipfile.ZIP_STORED
            with archive.open(entry, "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def read_archive(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        _check_size(archive.getinfo(_DOCUMENT).file_size, sum(entry.file_size for entry in archive.infolist()))
        arrays: dict[str, Any] = {}

        def put_back(value: dict[str, Any]) -> Any:
            if "$array" not in value:
                return value
            name = value["$array"]
            if name not in arrays:
                with archive.open(name) as member:
                    arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
                    member.read()  # to its end, where the checksum is tested
            return arrays[name]

        return json.loads(archive.read(_DOCUMENT), object_hook=put_back)
