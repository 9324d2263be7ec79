"""Orange's headers, which give each column a type and a role as well as a name."""

import re
from typing import Any

from linviz.data.reading.framing import Frame, Row, frame

_CONTINUOUS = {"c", "continuous", "n", "numeric"}
_OTHER_TYPES = {"d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_LABEL = {"c", "class"}
_LEFT_OUT = {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIXED = re.compile(r"([cmiw]?[CDST]|[CDST]?[cmiw])#(.+)")


def frame_of(head: list[Row], spaced: bool, annotated: bool) -> tuple[Frame, dict[str, Any]]:
    """Where the table starts, and the fields of `Table` that its header declares if it is Orange's."""
    if len(head) > 2 and _are_types(head[1]):
        # An empty row of roles has already been dropped as blank.
        has_roles = all(word in _LABEL | _LEFT_OUT or "=" in word for cell in head[2] for word in _words(cell))
        names, types = head[0], [cell.strip() for cell in head[1]]
        roles, start = [set(_words(cell)) for cell in head[2] if has_roles], 2 + has_roles
    elif head and any(map(_PREFIXED.fullmatch, head[0])):
        parts = [found.groups() if (found := _PREFIXED.fullmatch(name)) else ("", name) for name in head[0]]
        names, types = [name for _, name in parts], [flags.strip("cmiw").lower() for flags, _ in parts]
        roles, start = [{flags.strip("CDST")} for flags, _ in parts], 1
    else:
        return frame(head, spaced, annotated), {}
    targets = [j for j, role in enumerate(roles[: len(names)]) if role & _LABEL]
    numeric = {j for j, kind in enumerate(types) if kind in _CONTINUOUS}
    left_out = {j for j, kind in enumerate(types) if kind and j not in numeric}
    hidden = {j for j, role in enumerate(roles) if role & (_LEFT_OUT | _LABEL)}
    label = next((j for j in targets if j not in numeric), None)  # a continuous target is no class
    declared = {"header": True, "label": label, "categories": frozenset(left_out), "not_features": frozenset(hidden)}
    return Frame(names, start, max(len(names), len(head[-1])), []), declared


def _are_types(row: Row) -> bool:
    # A discrete column may list its values, with spaces between them, in place of a type.
    cells = {cell.strip() for cell in row if " " not in cell.strip()} - {""}
    return cells <= _CONTINUOUS | _OTHER_TYPES and not cells <= {"n", "s", "t", "text", "time"}


def _words(cell: str) -> list[str]:
    return cell.replace("\\ ", "_").split()
