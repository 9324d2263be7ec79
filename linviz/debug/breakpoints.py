"""Where to stop."""

from dataclasses import dataclass

from linviz.options import Choice, Configurable, Switch, Words, option

KINDS = {"line": "Line", "row": "Point", "event": "Event", "condition": "Condition"}


@dataclass(frozen=True, kw_only=True)
class Breakpoint(Configurable):
    kind: str = option("condition", "Kind", Choice(KINDS), "What it stops on.")
    value: str = option("", "Value", Words(), "The line, row, event or expression.")
    enabled: bool = option(True, "Enabled", Switch(), "Whether it stops.")
