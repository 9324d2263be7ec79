"""The units in which the correcting loops count, chosen so that their ties are a pencil's.

In floating point 0.1 + 0.2 − 0.3 is not 0, so a row on the line could pass as right. Counted in tenths, it is.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from linviz.data import Floats, Ints, Problem, frozen
from linviz.numerics.whole_numbers import EXACT, as_fractions, as_typed, whole_columns

PRECISION = 1e-13  # what rounding may add to a score, as a share of its terms


@dataclass(frozen=True, eq=False)
class Units:
    """A loop's score is V·(1, X[row]), and its correction adds ±gains × (1, X[row]) to V."""

    X: Floats
    gains: Floats
    start: Floats  # V, with a row for each class if there are several
    margin: float
    score: Fraction | None = None  # what a score of 1 is worth; None if the numbers are the data's own
    # For each weight: what a 1 in V is worth, as a quotient so that it is rounded only once, and a 1 in X.
    numerators: Floats | float = 1.0
    denominators: Floats | float = 1.0
    roots: Floats | float = 1.0
    precision: float = PRECISION  # of scores that are computed from the weights and the data instead

    @property
    def resolution(self) -> float:
        """No true score but 0 is this small. It is 0 if nothing of the kind is known."""
        return float((self.score or 0) / 2)

    def weights(self, V: Floats) -> Floats:
        return V if self.score is None else V * self.numerators / self.denominators

    def true_score(self, score: float) -> float:
        return float(score if self.score is None else Fraction(score) * self.score)

    def take(self, rows: Ints) -> Self:
        return replace(self, X=frozen(self.X.take(rows, axis=0)))


def choose_units(problem: Problem, rate: float, start: Floats, margin: float, bias: bool, whole: bool) -> Units:
    """Whole numbers if asked for and the data and the start are short decimals, or else the numbers as they are."""
    if whole and (units := _whole_units(problem, rate, start, margin, bias)):
        return units
    gains = np.full(start.shape[-1], rate)
    gains[0] *= bias
    return Units(problem.X, gains, start, margin)


def _whole_units(problem: Problem, rate: float, start: Floats, margin: float, bias: bool) -> Units | None:
    # With x = N / √q in each column, a weight w is kept as v = w / √q. Then w·x = v·N, and a correction
    # adds (η / q) N to v. All of these are whole multiples of one fraction, the unit of a score.
    if (columns := whole_columns(problem)) is None:
        return None
    squares = (1, *columns.squares)
    numerators, denominator = as_fractions(start) or (0 * start, 1)
    roots = {square: math.isqrt(square) for square in set(squares)}  # usually there are only two
    places = {square: place for place, square in enumerate(roots)}
    index = np.array([places[square] for square in squares])
    if max(roots) > EXACT**2:
        return None
    started = {squares[j] for j in np.nonzero(numerators)[-1].tolist() if roots[squares[j]] ** 2 == squares[j]}
    gains = {square: as_typed(rate) / square for square in roots}
    starts = {square: Fraction(1, denominator * roots[square]) for square in started}
    unit = _common_unit([*gains.values(), *starts.values()])

    def by_column(values: dict[int, float]) -> Floats:
        return np.take([values.get(square, 0.0) for square in roots], index)

    def in_units(value: Fraction) -> float:
        return float(min(value / unit, Fraction(10**300)))

    whole_gains = by_column({square: in_units(gain) for square, gain in gains.items()})
    whole_gains[0] *= bias
    if not max([whole_gains.max(), *map(in_units, starts.values())]) < EXACT:
        return None
    worth = {square: _quotient(unit, square) for square in roots}
    units = Units(
        X=columns.N,
        gains=whole_gains,
        start=start,
        margin=in_units(as_typed(margin)),
        score=unit,
        numerators=by_column({square: quotient[0] for square, quotient in worth.items()}),
        denominators=by_column({square: quotient[1] for square, quotient in worth.items()}),
        roots=by_column({square: math.sqrt(square) for square in roots}),
        precision=PRECISION * (1 + float(np.abs(problem.shift / problem.scale).max())),  # centring rounds too
    )
    # A fork's start is seldom a short decimal, but it is a whole number of units, as its parent's weights were.
    with np.errstate(all="ignore"):
        V = np.rint(start * units.denominators / units.numerators)
    return replace(units, start=V) if np.abs(V).max() < EXACT and np.array_equal(units.weights(V), start) else None


def _common_unit(values: list[Fraction]) -> Fraction:
    """The largest fraction of which all are whole multiples."""
    numerator = math.gcd(*(value.numerator for value in values))
    return Fraction(numerator, math.lcm(*(value.denominator for value in values)))


def _quotient(unit: Fraction, square: int) -> tuple[float, float]:
    """unit × √square, as two whole numbers where floats can hold them."""
    root = math.isqrt(square)
    exact = unit * root
    if root**2 == square and max(exact.numerator, exact.denominator) < EXACT:
        return float(exact.numerator), float(exact.denominator)
    return float(unit) * math.sqrt(square), 1.0
