"""The container of a .linviz file: a zip of one JSON document and its arrays. Nothing in it is ever run."""

from __future__ import annotations

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from linviz.errors import InputError
from linviz.files import replacing

_DOCUMENT = "demo.json"
_MOST_BYTES, _MOST_DOCUMENT_BYTES = 2_000_000_000, 150_000_000  # once unpacked


def write_archive(path: Path, document: dict[str, Any]) -> None:
    """An array anywhere in the document is stored once, and named where it stood."""
    arrays: dict[int, tuple[str, Any]] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        name, _ = arrays.setdefault(id(value), (f"arrays/{len(arrays)}.npy", value))
        return {"$array": name}

    text = json.dumps(document, default=set_aside, indent=1)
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
        too_large = sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES
        if too_large or archive.getinfo(_DOCUMENT).file_size > _MOST_DOCUMENT_BYTES:
            raise InputError(f"it unpacks to more than a demo may hold ({_MOST_BYTES // 10**9} GB)")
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
