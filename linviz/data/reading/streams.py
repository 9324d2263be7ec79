"""Open a file, packed or not, within the limits, and hand its text over in blocks of whole lines."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from linviz.data.limits import MAX_LINE, SPARE_LINES, check_size
from linviz.errors import InputError, OptionError, Progress

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7z": lzma.open}
_UNPACKERS |= {b"BZh%d" % level: bz2.open for level in range(1, 9)}
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = {"cp1252": "Western", "cp1251": "Cyrillic", "gb2312": "Chinese", "cp932": "Japanese", "cp949": "Korean"}

_BLOCK = 1 << 21
_SMALL_FILE = 50_000_000  # bytes; too few to exhaust the memory before a limit is met
_LINES_IN_A_CELL = 100


class Opened:
    def __init__(self, file: IO[bytes], stream: IO[bytes], size: int) -> None:
        self.stream, self._file, self._size = stream, file, max(size, 1)
        self.start = stream.read(4096)
        stream.seek(0)
        self.lines, self.is_utf8 = 0, True  # the lines are counted only where there may be too many

    def measure(self, progress: Progress, has_lines: bool) -> None:
        """Go through it once, and refuse it as soon as it passes a limit. What is packed stays unpacked."""
        packed, unpacked, size = self.stream is not self._file, io.BytesIO(), 0
        check_size(size=self._size)
        as_utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        while block := self.stream.read(_BLOCK // 8):
            size += unpacked.write(block) if packed else len(block)
            text = as_utf8.decode(block) if self.is_utf8 else ""
            self.is_utf8 &= "\0" not in text and (text.isascii() or not re.search("[\udc80-\udcff]", text))
            if has_lines and (packed or self._size > _SMALL_FILE):
                codes = np.frombuffer(block.replace(b"\0", b""), np.uint8)  # UTF-16 pads line ends with zeros
                ends = (codes == ord("\n")) | (codes == ord("\r"))
                self.lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
            check_size(rows=self.lines - SPARE_LINES, size=size)
            if has_lines and size > MAX_LINE * (self.lines + 1) * 4 and packed:
                raise _line_too_long()
            progress(self._file.tell() / self._size)
        self.stream, self._size = unpacked if packed else self.stream, max(size, 1)
        self.stream.seek(0)

    def fraction(self) -> float:
        return self.stream.tell() / self._size

    def decoded(self, encoding: str | None) -> tuple[IO[str], str]:
        """Its text, and its encoding. UTF-8 is not guessed at: accents alone can make it seem Korean."""
        if encoding is None and not self.is_utf8:
            from charset_normalizer import from_bytes

            # A table has too few letters to tell more code pages apart than the common ones.
            if (best := from_bytes(self.stream.read(), cp_isolation=[*_UNICODE, *CODE_PAGES]).best()) is None:
                advice = "If it is text, name its encoding with --encoding, or save it as UTF-8."
                raise OptionError("encoding", f"The file is not a table in a format that linviz reads. {advice}")
            encoding = best.encoding
            self.stream.seek(0)
        try:
            return io.TextIOWrapper(self.stream, encoding or "utf-8"), encoding or "utf-8"
        except (LookupError, ValueError):
            examples = "Try utf-8, cp1252, cp1250, gbk or mac-roman."
            raise OptionError("encoding", f"There is no encoding “{encoding}”. {examples}") from None


@contextmanager
def opened(path: Path) -> Iterator[Opened]:
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        stream: IO[bytes] = file
        if path.suffix.lower() == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(file))
            stream = stack.enter_context(archive.open(_only_member(archive)))
        start = stream.read(4)
        stream.seek(0)
        for signature, unpack in _UNPACKERS.items():
            if start.startswith(signature):
                stream = stack.enter_context(unpack(stream))
        yield Opened(file, stream, path.stat().st_size)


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


def blocks(text: IO[str]) -> Iterator[str]:
    """Each ends at a line end that is not inside quotes."""
    while block := text.read(_BLOCK):
        block += text.readline(MAX_LINE + 1)
        if len(block) - block.rfind("\n", 0, -1) > MAX_LINE + 2:
            raise _line_too_long()
        in_quotes = '"' in block and block.count('"') % 2
        for _ in range(_LINES_IN_A_CELL):
            if not in_quotes or not (line := text.readline(MAX_LINE + 1)):
                break
            block += line
            in_quotes ^= line.count('"') % 2
        yield block if block.endswith("\n") else block + "\n"


def lines_of(block: str) -> Iterator[str]:
    """Lazy, and unlike `splitlines` it breaks only at line feeds."""
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", block))


def _line_too_long() -> InputError:
    return InputError(f"A line is longer than {MAX_LINE:,} characters, which is the most that linviz reads.")
