"""Open a file, packed or not, within the limits, and hand its text over in blocks of whole lines."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from linviz.data.limits import MAX_LINE, SPARE_LINES, check_line, check_size
from linviz.errors import InputError, OptionError, Progress

_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = {"cp1252": "Western", "cp1251": "Cyrillic", "gb2312": "Chinese", "cp932": "Japanese", "cp949": "Korean"}
# A table has so few letters that several encodings often fit equally well. These are the likelier ones.
_HEAD_STARTS = {"utf_8": 9, "gb2312": 0.05, "cp1252": 0.02}

_BLOCK = 1 << 21
_SMALL_FILE = 50_000_000  # bytes; too few to exhaust the memory before a limit is met
_LINES_IN_A_CELL = 100


class Opened:
    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.stream = _only_member(zipfile.ZipFile(file)) if path.suffix.lower() == ".zip" else file
        if unpack := _UNPACKERS.get(self._peek()[:3]):
            self.stream = unpack(self.stream)
        self.start, self._file, self._size = self._peek(), file, path.stat().st_size
        self.lines = 0  # counted only where there may be too many

    def _peek(self) -> bytes:
        start = self.stream.read(4096)
        self.stream.seek(0)
        return start

    def measure(self, progress: Progress, has_lines: bool) -> None:
        """Go through it once, and refuse it as soon as it passes a limit. What is packed stays unpacked."""
        packed, unpacked, size = self.stream is not self._file, io.BytesIO(), 0
        if not packed and not (has_lines and self._size > _SMALL_FILE):  # nothing to unpack or to count
            check_size(size=self._size)
            self._size = max(self._size, 1)
            return
        while block := self.stream.read(_BLOCK // 8):
            size += unpacked.write(block) if packed else len(block)
            if has_lines:
                codes = np.frombuffer(block.replace(b"\0", b""), np.uint8)  # UTF-16 pads line ends with zeros
                ends = (codes == ord("\n")) | (codes == ord("\r"))
                self.lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
                check_line(size // 4 // (self.lines + 1))  # the mean length, were each letter four bytes
            check_size(rows=self.lines - SPARE_LINES, size=max(size, self._size))
            progress(self._file.tell() / self._size)
        self.stream, self._size = unpacked if packed else self.stream, max(size, 1)
        self.stream.seek(0)

    def fraction(self) -> float:
        return self.stream.tell() / self._size

    def decoded(self, encoding: str | None) -> tuple[IO[str], str]:
        """Its text, and its encoding."""
        encoding = encoding or _encoding_of(self.stream.read())
        self.stream.seek(0)
        try:
            return io.TextIOWrapper(self.stream, encoding), encoding
        except (LookupError, ValueError):
            examples = "Try utf-8, cp1252, cp1250, gbk or mac-roman."
            raise OptionError("encoding", f"There is no encoding “{encoding}”. {examples}") from None


def _encoding_of(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # "Chaos" is how unlike prose the text is. Tables are full of signs, so much of it is allowed.
    if not (fitting := from_bytes(content, cp_isolation=[*_UNICODE, *CODE_PAGES], threshold=2)):
        advice = "If it is text, name its encoding with --encoding, or save it as UTF-8."
        raise OptionError("encoding", f"The file is not a table in a format that linviz reads. {advice}")
    return min(fitting, key=lambda match: match.chaos - _HEAD_STARTS.get(match.encoding, 0)).encoding


def _only_member(archive: zipfile.ZipFile) -> IO[bytes]:
    # macOS adds hidden files to every archive it makes.
    files = [entry for entry in archive.infolist() if not entry.is_dir()]
    files = [entry for entry in files if not PurePosixPath(entry.filename).name.startswith(".")]
    if len(files) != 1:
        raise InputError(f"The archive holds {len(files)} files. Unpack it and open the one with the data.")
    if files[0].flag_bits & 1:
        raise InputError("The archive is locked with a password. Unpack it first.")
    check_size(size=files[0].file_size)
    return archive.open(files[0])


def blocks(text: IO[str]) -> Iterator[str]:
    """Each ends at a line end that is not inside quotes."""
    while block := text.read(_BLOCK):
        block += text.readline(MAX_LINE + 1)
        check_line(len(block) - block.rfind("\n", 0, -1) - 2)
        in_quotes = '"' in block and count(block, '"') % 2
        for _ in range(_LINES_IN_A_CELL):
            if not in_quotes or not (line := text.readline(MAX_LINE + 1)):
                break
            block += line
            in_quotes ^= line.count('"') % 2
        yield block if block.endswith("\n") else block + "\n"


def count(block: str, letters: str) -> int:
    """Like `str.count` for one or two ASCII letters, but several times quicker, and other threads run meanwhile."""
    codes = np.frombuffer(block.encode(errors="replace"), np.uint8)
    found = codes == ord(letters[0])
    return int(np.count_nonzero(found[:-1] & (codes[1:] == ord(letters[1])) if letters[1:] else found))


def lines_of(block: str) -> Iterator[str]:
    """Lazy, and unlike `splitlines` it breaks only at line feeds."""
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", block))
