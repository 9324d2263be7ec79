"""A rule file as text. Nothing here runs it."""

import ast
import warnings
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import Literal, Self

from linviz.errors import InputError
from linviz.resources import resource

Kind = Literal["classifier", "pca"]

MOST_BYTES = 1_000_000
SIGNATURES = "Write “def steps(X, y)” for a classifier or “def steps(X)” for PCA."


@dataclass(frozen=True)
class Source:
    """Read once, so that what runs is what is shown even if the file is saved meanwhile."""

    path: Path
    text: str

    @classmethod
    def read(cls, path: str | Path) -> Self:
        path = Path(path)
        try:
            if not path.is_file():
                raise InputError(f"There is no rule file “{path}”.")
            if path.stat().st_size > MOST_BYTES:
                raise InputError(f"“{path.name}” is over {MOST_BYTES:,} bytes, which is too long for a rule.")
            text = decode_source(path.read_bytes())
        except OSError as error:
            raise InputError(f"“{path.name}” cannot be read: {error.strerror}.") from None
        except (SyntaxError, UnicodeError):
            raise InputError(f"“{path.name}” is not Python text. Save it as UTF-8.") from None
        return cls(path.absolute(), text)

    def plain_arguments(self) -> int | None:
        """How many arguments a plain `def steps` needs. None if only running the file can tell."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        if "steps" not in self.text:
            raise self.no_steps()
        for node in reversed(tree.body):
            if isinstance(node, ast.FunctionDef) and node.name == "steps":
                needed = len(node.args.posonlyargs) + len(node.args.args) - len(node.args.defaults)
                return None if node.decorator_list else needed
        return None

    def no_steps(self) -> InputError:
        return InputError(f"“{self.path.name}” has no function called steps. {SIGNATURES}")

    def kind_with(self, arguments: int) -> Kind:
        if arguments not in (1, 2):
            raise InputError(f"steps in “{self.path.name}” needs {arguments} arguments. {SIGNATURES}")
        return "classifier" if arguments == 2 else "pca"


def template(kind: Kind) -> str:
    """The text of a right rule to start from."""
    return resource(f"rules/{kind}.py").read_text(encoding="utf-8")
