"""Columns written as whole numbers, on which floating point adds and multiplies without rounding."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from linviz.data import Floats, Ints, frozen
from linviz.data.problem import Problem, lifted_pairs
from linviz.numerics.compiling import CompiledLoop

EXACT = 2**53  # floats hold every whole number up to this
_MOST_DIGITS = 10**14  # with more, any float would pass for a decimal
_FEW = 16  # values that usually settle the denominator
_LARGE = 500_000  # cells that no longer fit in the processor's cache


def as_typed(number: float) -> Fraction:
    """0.1 as one tenth, and not as the binary fraction that stands in for it."""
    return Fraction(repr(float(number)))


def _fill_numerators(_stride: int, values: Any, numerators: Any, denominator: float) -> int:
    """Returns the place of a value that is not its numerator over the denominator, or −1 if all are."""
    misfit = -1
    for i in range(len(values)):
        whole = np.rint(values[i] * denominator)
        numerators[i] = whole
        fits = (float(numerators[i]) / denominator == values[i]) & (abs(whole) < _MOST_DIGITS)
        misfit = max(misfit, -1 if fits else i)  # with no early exit, several values are taken at once
    return misfit


_fill = CompiledLoop(_fill_numerators)


def as_fractions(values: Floats, compact: bool = False) -> tuple[Floats, int] | None:
    """Whole numerators over their least common denominator. None unless all the values are short decimals.

    With `compact`, numerators of up to seven digits are stored in 32 bits, which a loop reads more quickly.
    """
    flat, denominator, done = frozen(values.ravel()), 1, 0
    if len(flat) > _FEW and as_fractions(flat[:_FEW]) is None:
        return None  # before any memory is taken
    numerators: Floats = np.empty(len(flat), np.float32 if compact else np.float64)
    while done < len(flat):
        part = slice(done, 4 * done + _FEW)
        misfit = _fill(flat[part], numerators[part], float(denominator), cells=len(flat))
        if misfit < 0:
            done = part.stop
            continue
        finer = math.lcm(denominator, as_typed(flat[part][misfit]).denominator)
        if finer > _MOST_DIGITS:
            return None
        if finer == denominator:  # then its numerator is too long
            return as_fractions(values) if compact else None
        denominator, done = finer, 0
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


def whole_columns(problem: Problem) -> WholeColumns | None:
    """The problem's X without rounding, if the data is in short decimals."""
    X = problem.data.X
    compact = problem.X is X and X.size > _LARGE  # centring and lifting make larger numbers
    if problem.axes is not None or (found := as_fractions(X, compact)) is None:
        return None
    whole = WholeColumns(found[0], (found[1] ** 2,) * X.shape[1])
    placed = whole.centred(problem.standardise) if problem.moved else whole
    return placed.with_products(*lifted_pairs(X.shape[1])) if placed and problem.lift else placed
