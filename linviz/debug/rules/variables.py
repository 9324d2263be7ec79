"""A rule's local variables as short texts, at full precision."""

import reprlib
from collections.abc import Mapping
from itertools import islice
from types import FunctionType, ModuleType

import numpy as np

MOST_VARIABLES, MOST_ENTRIES, MOST_CHARACTERS = 40, 12, 320


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 2, 80, 80
        self.maxlist = self.maxtuple = MOST_ENTRIES

    def repr1(self, x: object, level: int) -> str:
        if isinstance(x, np.generic):
            x = x.item()
        if type(x) is float:
            return repr(x)
        if not isinstance(x, np.ndarray):
            return super().repr1(x, level)
        if x.size <= MOST_ENTRIES:
            return repr(x.tolist())
        return f"{' × '.join(map(str, x.shape))} array: {repr(x.flat[:3].tolist())[:-1]}, …]"


_brief = _Brief().repr


def described(variables: Mapping[str, object]) -> dict[str, str]:
    texts = {}
    for name, value in islice(variables.items(), MOST_VARIABLES):
        if name.isidentifier() and not isinstance(value, ModuleType | FunctionType | type):
            try:
                text = _brief(value)
            except Exception:  # a value that cannot be shown is no fault in the rule
                text = type(value).__name__
            texts[name] = text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 1] + "…"
    return texts
