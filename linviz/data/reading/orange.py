"""Orange's headers, which give each column a type and a role as well as a name."""

import re
from typing import Any

from linviz.data.reading.framing import Row

_CONTINUOUS = {"c", "continuous", "n", "numeric", ""}
_OTHER_TYPES = {"d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_LABEL = {"c", "class"}
_LEFT_OUT = {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIXED = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def orange_header(head: list[Row]) -> tuple[list[Row], dict[str, Any]]:
    """The rows with a plain header in place of Orange's, and the fields of `Table` that it declares."""
    if len(head) > 2 and _are_types(head[1]):
        # An empty row of roles has already been dropped as blank.
        has_roles = all(_is_role(word) for cell in head[2] for word in cell.split())
        types = [cell.strip() for cell in head[1]]
        roles = [set(cell.split()) for cell in head[2]] if has_roles else []
        rows = [head[0], *head[2 + has_roles :]]
    elif head and any((match := _PREFIXED.fullmatch(name)) and match[2] for name in head[0]):
        parts = [m.groups() if (m := _PREFIXED.fullmatch(name)) else ("", "", name) for name in head[0]]
        roles, types = [{part[0]} for part in parts], [part[1].lower() for part in parts]
        rows = [[part[2] for part in parts], *head[1:]]
    else:
        return head, {}
    left_out = {j for j, kind in enumerate(types) if kind not in _CONTINUOUS}
    labels = [j for j, role in enumerate(roles) if role & _LABEL]
    label = next((j for j in labels if j in left_out), None)  # a continuous target is no class
    left_out |= {j for j, role in enumerate(roles) if role & _LEFT_OUT}
    return rows, {"header": True, "label": label, "not_features": frozenset(left_out)}


def _are_types(row: Row) -> bool:
    cells = [cell.strip() for cell in row]
    # A discrete column may list its values, with spaces between them, in place of a type.
    known = all(cell in _CONTINUOUS | _OTHER_TYPES or " " in cell for cell in cells)
    return known and any(cell in {"c", "continuous", "d", "discrete"} for cell in cells)


def _is_role(word: str) -> bool:
    return word in _LABEL | _LEFT_OUT or "=" in word
