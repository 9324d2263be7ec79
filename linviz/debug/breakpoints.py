"""Where to stop."""

from collections.abc import Sequence
from dataclasses import dataclass

from linviz.options import Choice, Configurable, Switch, Words, option

KINDS = {"line": "Line", "row": "Point", "event": "Event", "condition": "Condition"}
MOST_BREAKPOINTS = 50  # and as many watches


@dataclass(frozen=True, kw_only=True)
class Breakpoint(Configurable):
    kind: str = option("condition", "Kind", Choice(KINDS), "What it stops on.")
    value: str = option("", "Value", Words(), "The line, row, event or expression.")
    enabled: bool = option(True, "Enabled", Switch(), "Whether it stops.")


def on_line(code: Sequence[str], line: int) -> Breakpoint:
    """The line's text is kept with its number, so that it is not mistaken for a line of another algorithm."""
    return Breakpoint(kind="line", value=f"{line + 1}: {code[line].strip()}")


def line_of(value: str, code: Sequence[str]) -> int | None:
    """Where a line breakpoint now lies. It follows its text when a rule is edited."""
    number, _, text = (part.strip() for part in value.partition(":"))
    line = whole_number(number) - 1
    here = code[line].strip() if 0 <= line < len(code) else ""
    same = [index for index, other in enumerate(code) if text and other.strip() == text]
    if same:
        return min(same, key=lambda index: abs(index - line))
    # An option may add to the end of a line of pseudo-code, or take that away again.
    return line if here and (here.startswith(text) or text.startswith(here)) else None


def inside_loops(code: Sequence[str], line: int) -> int:
    """The head of a loop does nothing itself, so a click there means the first line within."""
    while line + 1 < len(code) and code[line].strip().startswith(("repeat", "for ")):
        line += 1
    return line


def whole_number(text: str) -> int:
    """0 if it is none."""
    digits = text.strip().replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 16 else 0
