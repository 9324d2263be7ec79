"""Open a file, packed or not, and hand its text over in blocks of whole lines."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from linviz.data.reading.limits import MAX_LINE, SPARE_LINES, check_size
from linviz.errors import InputError, Progress

UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

_BLOCK = 1 << 20
_SURVEY_BLOCK = 1 << 17
_LINES_IN_A_CELL = 100


@dataclass(frozen=True)
class Opened:
    stream: IO[bytes]
    suffix: str  # of what is inside, if the file is packed
    fraction: Callable[[], float]  # how much of the file has been read


@contextmanager
def opened(path: Path) -> Iterator[Opened]:
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        size = max(path.stat().st_size, 1)
        stream: IO[bytes] = file
        name, suffix = path.name, path.suffix.lower()
        if suffix in UNPACKERS:
            stream, name = stack.enter_context(UNPACKERS[suffix](file)), path.stem
        elif suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(file))
            name = _only_member(archive)
            stream = stack.enter_context(archive.open(name))
        yield Opened(stream, Path(name).suffix.lower(), lambda: min(file.tell() / size, 1.0))


def _only_member(archive: zipfile.ZipFile) -> str:
    # macOS adds hidden files to every archive it makes.
    files = [entry for entry in archive.infolist() if not entry.is_dir()]
    files = [entry for entry in files if not PurePosixPath(entry.filename).name.startswith(".")]
    if len(files) != 1:
        raise InputError(f"The archive holds {len(files)} files. Unpack it and open the one with the data.")
    if files[0].flag_bits & 1:
        raise InputError("The archive is locked with a password. Unpack it first.")
    check_size(size=files[0].file_size)
    return files[0].filename


def survey(source: Opened, progress: Progress) -> tuple[int, bytes]:
    """Count the lines without keeping them, and pick the block that says most about the encoding."""
    lines, size, sample = 0, 0, b""
    while block := source.stream.read(_SURVEY_BLOCK):
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block
        size += len(block)
        codes = np.frombuffer(block.replace(b"\0", b""), np.uint8)  # UTF-16 pads its line ends with zeros
        ends = (codes == ord("\n")) | (codes == ord("\r"))
        lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
        check_size(rows=lines - SPARE_LINES, size=size)
        progress(source.fraction())
    source.stream.seek(0)
    return lines, sample


def decoded(stream: IO[bytes], sample: bytes) -> IO[str]:
    import chardet

    encoding = chardet.detect(sample, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("The file is not a table: it holds neither text nor a workbook that linviz reads.")
    return io.TextIOWrapper(stream, encoding)


def blocks(text: IO[str]) -> Iterator[str]:
    while block := text.read(_BLOCK):
        block += _line(text)
        for _ in range(_LINES_IN_A_CELL):
            if '"' not in block or block.count('"') % 2 == 0 or not (line := _line(text)):
                break
            block += line
        yield block if block.endswith("\n") else block + "\n"


def _line(text: IO[str]) -> str:
    line = text.readline(MAX_LINE)
    if len(line) == MAX_LINE:
        raise InputError(
            f"A line is longer than {MAX_LINE:,} characters, which is the most that linviz reads."
        )
    return line
