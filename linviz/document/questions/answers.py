"""Numbers as students type them, and how near to the run's they must be."""

import math
import re
from typing import NamedTuple

import numpy as np

from linviz.errors import InputError

_LONGEST = 400  # characters of an answer
_DASHES = str.maketrans("−–—‐‑﹣－⁄，；（）", "-------/,;()")
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
# Tried in turn. A comma with no space after it parts numbers only if it cannot be their decimal mark.
_SEPARATORS = (r"\s*;\s*", r"\s*,\s+|\s+", r"\s*,\s*|\s+")


class Key(NamedTuple):
    values: tuple[float, ...]
    tolerance: float = 0  # of each
    either_sign: bool = False  # an axis is the same as its opposite

    def read(self, typed: str) -> tuple[float, ...]:
        return read_numbers(typed, len(self.values), thousands=len(self.values) == 1 and abs(self.values[0]) >= 1000)

    def accepts(self, numbers: tuple[float, ...]) -> bool:
        signs = (1, -1) if self.either_sign else (1,)
        misses = (np.abs(np.multiply(numbers, sign) - self.values).max() for sign in signs)
        return bool(min(misses) <= self.tolerance * (1 + 1e-9))


def tolerance_of(values: tuple[float, ...], by_adding: bool) -> float:
    """Sums of short decimals can be had exactly. Other numbers may be 1% off, or rounded to two decimals."""
    largest = max(map(abs, values))
    if by_adding and all(abs(value - round(value, 2)) <= 1e-12 * largest for value in values):
        return 1e-9 * largest
    return max(0.01 * largest, 0.005 if largest >= 0.1 else 1e-12)


def read_numbers(typed: str, count: int, thousands: bool = False) -> tuple[float, ...]:
    """Such as −2, 1,5, 3/4, w = (1, −2) or [0,5; 2]. With `thousands`, 1,500 is not one and a half."""
    text = typed[:_LONGEST].translate(_DASHES).lower().rpartition("=")[2]
    text = re.sub(r"[()\[\]{}<>⟨⟩]|\^?[tᵀ]\s*$", " ", text).strip().rstrip(".")
    text = re.sub(r"\s*/\s*", "/", re.sub(r"([+-])\s+", r"\1", text))
    if thousands and _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    for separator in _SEPARATORS:
        numbers = tuple(map(_number, re.split(separator, text)))
        if len(numbers) == count and all(map(math.isfinite, numbers)) and len(typed) <= _LONGEST:
            return numbers
    example = ", ".join(["3", "−0.5", "1/4"][:count] + ["…"] * (count > 3))
    raise InputError(
        "Type one number, such as 3, −0.5 or 1/4." if count == 1 else f"Type {count} numbers: ({example})."
    )


def _number(text: str) -> float:
    if not (found := _NUMBER.fullmatch(text)):
        return math.nan
    above, below = (float(part.replace(",", ".")) for part in found.groups("1"))
    return above / below if below else math.nan
