"""Where to pause."""

from collections.abc import Mapping
from dataclasses import dataclass

from linviz.options import Choice, Configurable, Switch, Words, option

KINDS = {"line": "Line", "row": "Point", "event": "Event", "condition": "Condition"}
MOST_BREAKPOINTS = 50  # and as many watches


@dataclass(frozen=True, kw_only=True)
class Breakpoint(Configurable):
    kind: str = option("condition", "Kind", Choice(KINDS), "What it stops on.")
    value: str = option("", "Value", Words(), "The line, row, event or expression.")
    enabled: bool = option(True, "Enabled", Switch(), "Whether it stops.")


def on_line(code: Mapping[str, str], line: str) -> Breakpoint:
    """The line's text is saved with its number, so that it is not mistaken for a line of another algorithm."""
    return Breakpoint(kind="line", value=f"{list(code).index(line) + 1}: {code[line].strip()}")


def line_of(value: str, code: Mapping[str, str]) -> str | None:
    """The name of the line on which a breakpoint now lies. It follows its text when a rule is edited."""
    number, _, text = (part.strip() for part in value.partition(":"))
    place, names, texts = whole_number(number) - 1, list(code), [line.strip() for line in code.values()]
    if same := [index for index, other in enumerate(texts) if text and other == text]:
        return names[min(same, key=lambda index: abs(index - place))]
    # An option may add to the end of a line of pseudo-code, or take that away again.
    here = texts[place] if 0 <= place < len(texts) else ""
    return names[place] if here and (here.startswith(text) or text.startswith(here)) else None


def whole_number(text: str) -> int:
    """0 if it is none."""
    digits = text.strip().replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 16 else 0
