"""Columns written as whole numbers, on which floating point adds and multiplies without rounding."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from linviz.data.dataset import Floats, Ints, frozen

EXACT = 2**53  # floats hold every whole number up to this
_EXACT_IN_32_BITS = 2**24
_MOST_DIGITS = 10**14  # with more, any float would pass for a decimal
_PART = 2**15  # numbers that are tested at a time, so that they stay in the processor's cache


def as_typed(number: float) -> Fraction:
    """0.1 as one tenth, and not as the binary fraction that stands in for it."""
    return Fraction(repr(float(number)))


def as_fractions(values: Floats, compact: bool = False) -> tuple[Floats, int] | None:
    """Whole numerators over their least common denominator. None unless all the values are short decimals.

    With `compact`, numerators of up to seven digits may be stored in 32 bits, which a loop reads more quickly.
    """
    flat, denominator, first = values.ravel(), 1, 0
    numerators, scratch = flat, np.empty(min(len(flat), _PART))
    while first < len(flat):
        part = flat[first : first + _PART]
        whole = scratch[: len(part)]
        np.rint(np.multiply(part, denominator, out=whole), out=whole)
        largest = max(whole.max(), -whole.min())
        if not largest < _MOST_DIGITS:
            return None
        if numerators.dtype == np.float32 and largest > _EXACT_IN_32_BITS:
            return as_fractions(values)
        if numerators is not flat:
            numerators[first : first + _PART] = whole
        fits = np.divide(whole, denominator, out=whole) == part
        if fits.all():
            first += _PART
            continue
        denominator = math.lcm(denominator, as_typed(part[fits.argmin()]).denominator)
        if denominator > _MOST_DIGITS:
            return None
        numerators, first = np.empty(len(flat), np.float32 if compact else np.float64), 0
    return numerators.reshape(values.shape), denominator


@dataclass(frozen=True, eq=False)
class WholeColumns:
    """Column j of the data is N[:, j] / √squares[j].

    The root lets standardised columns in: a deviation is irrational, but a score only ever holds its square.
    """

    N: Floats
    squares: tuple[int, ...]

    def __post_init__(self) -> None:
        frozen(self.N)

    @classmethod
    def of(cls, X: Floats, compact: bool) -> WholeColumns | None:
        found = as_fractions(X, compact)
        return None if found is None else cls(found[0], (found[1] ** 2,) * X.shape[1])

    def centred(self, standardise: bool) -> WholeColumns | None:
        m, sums, powers = len(self.N), self.N.sum(axis=0), np.einsum("ij,ij->j", self.N, self.N)
        if not powers.max() < EXACT:
            return None
        if standardise:  # m² times each variance; a constant column stays zero
            squares = [m * int(power) - int(total) ** 2 or 1 for power, total in zip(powers, sums, strict=True)]
        else:
            squares = [m * m * square for square in self.squares]
        return WholeColumns(m * self.N - sums, tuple(squares))

    def with_products(self, first: Ints, second: Ints) -> WholeColumns:
        products = (self.squares[i] * self.squares[j] for i, j in zip(first, second, strict=True))
        return WholeColumns(np.hstack([self.N, self.N[:, first] * self.N[:, second]]), (*self.squares, *products))
