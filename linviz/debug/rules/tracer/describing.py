"""Variables as short texts, at full precision."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from .values import is_data, parts, plain

MOST_VARIABLES, MOST_ENTRIES, MOST_CHARACTERS = 40, 12, 320


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 2, 80, 80
        self.maxlist = self.maxtuple = MOST_ENTRIES

    def repr1(self, x: Any, level: int) -> str:
        if hasattr(type(x), "columns"):
            return f"{' × '.join(map(str, x.shape))} data frame"
        x = x.item() if isinstance(x, np.generic) else plain(x)
        if type(x) is float:
            return repr(x)
        if not isinstance(x, np.ndarray):
            is_object = repr(x).endswith(f" at {id(x):#x}>") or hasattr(type(x), "named_parameters")
            return type(x).__name__ if is_object else super().repr1(x, level)
        if x.size <= MOST_ENTRIES:
            return repr(x.tolist())
        return f"{' × '.join(map(str, x.shape))} array: {repr(x.flat[:3].tolist())[:-1]}, …]"


_brief = _Brief().repr


def text_of(value: object) -> str:
    try:
        text = _brief(value)
    except Exception:  # a value that cannot be shown is no fault in the code
        text = type(value).__name__
    return text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 1] + "…"


def _shown(variables: Mapping[str, object]) -> list[tuple[str, object]]:
    named = ((name, value) for name, value in variables.items() if name.isidentifier() and name[:2] != "__")
    return list(islice(((name, value) for name, value in named if is_data(value)), MOST_VARIABLES))


def described(variables: Mapping[str, object]) -> dict[str, str]:
    return {name: text_of(value) for name, value in _shown(variables)}


def unfolded(variables: Mapping[str, object]) -> list[Any]:
    """A name, a text and the parts of each variable."""

    def entry(name: str, value: object, depth: int) -> list[Any]:
        inner = [entry(key.lstrip("."), part, depth - 1) for key, part in parts(value) if depth and is_data(part)]
        return [name, text_of(value), inner]

    return [entry(name, value, 3) for name, value in _shown(variables)]
