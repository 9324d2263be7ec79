"""Why a run failed, and whether that is the code's own doing."""

import ast
import re

from linviz.debug.rules.outline import Outline
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Source
from linviz.errors import InputError

# Errors that come of a missing library or file, another version of one, or linviz's own stand-ins.
_CIRCUMSTANCES = re.compile(
    r"module '|was removed|Anything|_StandIn|Import|ModuleNotFound|FileNotFound|Permission|OSError|URLError|EOFError"
)


class CannotFollow(InputError):
    """There are no steps to show. `is_fault` if that is certainly the code's own doing."""

    def __init__(self, message: str, line: int = 0, is_fault: bool = False, printed: str = "") -> None:
        super().__init__(message)
        self.line, self.is_fault, self.printed = line, is_fault, printed


def placed(source: Source, line: int, error: str) -> str:
    """One sentence, which begins with the line if that is known."""
    return (f"{source.where(line).capitalize()}: " if line else "") + error.removesuffix(".") + "."


def error_of(report: Report, source: Source) -> tuple[int, str]:
    """The line, and one sentence; 0 and none if there was no error."""
    line, error = min(report.error_line, len(source.lines)), report.error
    if report.ending == "hung":
        what = "The code stopped making updates, but did not end" if report.began else "The file never finished loading"
        error = f"{what}. Look for a loop with no way out"
    return line, error and placed(source, line, error)


def first_cause(report: Report, source: Source) -> tuple[int, str]:
    """A name that is missing goes back to the first statement that failed."""
    if report.skipped and (not report.began or report.error_type == "NameError"):
        line, error = report.skipped[0]
        return line, placed(source, line, error)
    return error_of(report, source)


def is_own_fault(report: Report, outline: Outline) -> bool:
    """Whether the error would come on the author's computer too."""
    if _CIRCUMSTANCES.search(report.error) or report.skipped or report.prompts or "argv" in outline.source.code:
        return False
    missing = re.search(r"'(\w+)' object has no attribute '(\w+)'", report.error)
    if missing is None:
        return True
    classes = {scope.owner.name for scope in outline.functions if scope.owner}
    attributes = (node for node in ast.walk(outline.tree) if isinstance(node, ast.Attribute))
    return missing[1] in classes and missing[2] not in (node.attr for node in attributes if type(node.ctx) is ast.Store)
