"""Open a file, packed or not, and hand its text over in blocks of whole lines."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from linviz.data.limits import MAX_LINE, SPARE_LINES, check_size
from linviz.errors import InputError, Progress

UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

_BLOCK = 1 << 21
_SCAN_BLOCK = 1 << 17
_SMALL_FILE = 50_000_000  # bytes; too few to exhaust the memory before a limit is met
_LINES_IN_A_CELL = 100


@dataclass(frozen=True)
class Opened:
    stream: IO[bytes]
    suffix: str  # of what is inside, if the file is packed
    small: bool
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
        small = stream is file and size < _SMALL_FILE
        yield Opened(stream, Path(name).suffix.lower(), small, lambda: min(file.tell() / size, 1.0))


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


def scan(source: Opened, progress: Progress) -> tuple[int, bytes]:
    """Count the lines without keeping them, and sample the first bytes that are not ASCII.

    The count is a lower bound. It is 0 for a file so small that reading it is the quickest check.
    """
    lines, size, sample = 0, 0, b""
    while block := source.stream.read(_SCAN_BLOCK):
        if not sample or (not block.isascii() and sample.isascii()):
            first = int((np.frombuffer(block, np.uint8) > 127).argmax())
            sample = block[max(first // 4 * 4 - 200, 0) :]  # aligned, for UTF-16 and UTF-32
        size += len(block)
        if not source.small:
            codes = np.frombuffer(block.replace(b"\0", b""), np.uint8)  # UTF-16 pads line ends with zeros
            ends = (codes == ord("\n")) | (codes == ord("\r"))
            lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
            check_size(rows=lines - SPARE_LINES, size=size)
        progress(source.fraction())
    source.stream.seek(0)
    return lines, sample


def decoded(stream: IO[bytes], sample: bytes) -> IO[str]:
    import chardet

    # A table has too few letters to tell today's code pages from those of DOS and mainframes.
    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=not sample.isascii())
    if (encoding := found["encoding"]) is None:
        raise InputError("The file is not a table: it holds neither text nor a workbook that linviz reads.")
    return io.TextIOWrapper(stream, encoding)


def blocks(text: IO[str]) -> Iterator[str]:
    while block := text.read(_BLOCK):
        block += text.readline(MAX_LINE + 1)
        in_quotes = '"' in block and count(block.encode(), '"') % 2
        for _ in range(_LINES_IN_A_CELL):
            if not in_quotes or not (line := text.readline(MAX_LINE + 1)):
                break
            block += line
            in_quotes ^= line.count('"') % 2
        block = block if block.endswith("\n") else block + "\n"
        _check_lines(block)
        yield block


def count(data: bytes, letter: str) -> int:
    """Like `bytes.count`, but quicker, and other threads run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(letter)))


def lines_of(block: str) -> Iterator[str]:
    """Lazy, and unlike `splitlines` it breaks only at line feeds."""
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", block))


def _check_lines(block: str) -> None:
    """A line that is too long must cross one of these places."""
    for place in range(MAX_LINE, len(block), MAX_LINE):
        if block.find("\n", place) - block.rfind("\n", 0, place) - 1 > MAX_LINE:
            raise InputError(f"A line is longer than {MAX_LINE:,} characters, which is the most that linviz reads.")
