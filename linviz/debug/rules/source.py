"""A script or a notebook as text. Nothing here runs it."""

import ast
import io
import json
import re
import tokenize
import warnings
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import Any, Literal, Self

from linviz.errors import InputError
from linviz.files import replacing
from linviz.resources import resource

Kind = Literal["classifier", "pca"]
Place = tuple[int | None, int]  # a cell, if there are cells, and a line; both from 1

SUFFIXES = (".py", ".ipynb")
MOST_BYTES = 1_000_000  # of code
MOST_NOTEBOOK_BYTES = 100_000_000  # its pictures count too
_CELL = re.compile(r"^# %% cell (\d+)$", re.MULTILINE)
_TIMED = re.compile(r"^(\s*)%time +(?=\w)", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:%[%a-z]|![^=]|\?|[\w.]+\?+$).*", re.MULTILINE)


def parsed(text: str) -> ast.Module:
    """Raises SyntaxError, whatever is wrong with the text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "it is nested too deeply") from None


@dataclass(frozen=True)
class Source:
    """Read once, so that what runs is what is shown even if the file is saved meanwhile."""

    path: Path
    text: str
    lines_at_home: tuple[int, ...] = ()  # for code gathered from live objects: where each line came from

    @classmethod
    def read(cls, path: str | Path) -> Self:
        path = Path(path)
        is_notebook = path.suffix.lower() == ".ipynb"
        try:
            if not path.is_file():
                raise InputError(f"There is no file “{path}”.")
            if path.stat().st_size > (most := MOST_NOTEBOOK_BYTES if is_notebook else MOST_BYTES):
                raise InputError(f"“{path.name}” is over {most:,} bytes, which is too long to follow.")
            text = _joined(_notebook(path)) if is_notebook else decode_source(path.read_bytes())
        except OSError as error:
            raise InputError(f"“{path.name}” cannot be read: {error.strerror}.") from None
        except (SyntaxError, UnicodeError):
            raise InputError(f"“{path.name}” is not Python text. Save it as UTF-8.") from None
        if len(text) > MOST_BYTES:
            raise InputError(f"“{path.name}” has over {MOST_BYTES:,} bytes of code, which is too long to follow.")
        return cls(path.absolute(), text)

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def code(self) -> str:
        """What runs, line for line. A notebook loses its magics, and any cell that is not Python."""
        if not self.is_notebook:
            return self.text
        return "".join(_runnable(cell) for cell in re.split(r"(?=^# %% cell \d+$)", self.text, flags=re.MULTILINE))

    def place(self, line: int) -> Place:
        if self.lines_at_home:
            return None, self.lines_at_home[line - 1]
        for above in range(line - 1, 0, -1) if self.is_notebook else ():
            if found := _CELL.match(self.lines[above - 1]):
                return int(found[1]), line - above
        return None, line

    def where(self, line: int) -> str:
        cell, line = self.place(line)
        return f"line {line}" if cell is None else f"cell {cell}, line {line}"

    def write(self, text: str) -> None:
        """Save edited text. A script keeps its encoding and line ends, and a notebook all but its code."""
        try:
            saved = self._notebook_with(text) if self.is_notebook else self._script_with(text)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(f"“{self.path.name}” is in {error.encoding}, which has no “{letter}”.") from None
        except (OSError, SyntaxError) as error:
            raise InputError(f"“{self.path.name}” cannot be saved: {error}.") from None
        with replacing(self.path) as temporary:
            temporary.write_bytes(saved)

    def _script_with(self, text: str) -> bytes:
        old = self.path.read_bytes() if self.path.exists() else b""
        encoding = tokenize.detect_encoding(io.BytesIO(old).readline)[0]
        return text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(encoding)

    def _notebook_with(self, text: str) -> bytes:
        notebook = _notebook(self.path)
        cells = _code_cells(notebook)
        before, *parts = _CELL.split(text)
        if before.strip() or [int(number) for number in parts[::2]] != list(cells):
            raise InputError("The lines “# %% cell …” must stay as they are, with all the code under them.")
        for cell, code in zip(cells.values(), parts[1::2], strict=True):
            code = code.removeprefix("\n").removesuffix("\n")
            if code != _code_of(cell):
                cell["input" if "input" in cell else "source"] = code.splitlines(keepends=True)
        return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _notebook(path: Path) -> Any:
    try:
        notebook = json.loads(path.read_bytes())
        _joined(notebook)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"“{path.name}” is not a Jupyter notebook, or is damaged.") from None
    return notebook


def _code_cells(notebook: Any) -> dict[int, Any]:
    """By their places among all the cells. Version 3 of the format keeps them in a worksheet."""
    cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
    return {number: cell for number, cell in enumerate(cells, 1) if cell["cell_type"] == "code"}


def _code_of(cell: Any) -> str:
    return re.sub(r"\r\n?", "\n", "".join(cell.get("source", cell.get("input", ""))))


def _joined(notebook: Any) -> str:
    return "".join(f"# %% cell {number}\n{_code_of(cell)}\n" for number, cell in _code_cells(notebook).items())


def _runnable(cell: str) -> str:
    for code in (cell, _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", cell))):
        try:
            parsed(code)
        except SyntaxError:
            continue
        return code
    return "\n" * cell.count("\n")


def template(kind: Kind) -> str:
    """The text of a right rule to start from."""
    return resource(f"rules/{kind}.py").read_text(encoding="utf-8")
