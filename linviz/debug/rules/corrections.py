"""Read a classifier's steps as corrections: one at a time, or in batches."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import numpy as np

from linviz.algorithms import Perceptron
from linviz.data import Bools, Floats, Ints
from linviz.debug.rules.cases import Case
from linviz.debug.rules.variants import (
    ROUNDING,
    along,
    nearest,
    signs_of,
)
from linviz.numerics.separability import flipped
from linviz.numerics.vectors import directions, in_parts

_TIE_SIGNS = {"mistake": 0, "negative": -1, "positive": 1}  # the class that a score of 0 is right for
_MOST_DOUBTFUL = 8  # rows so near the boundary that every choice among them is tried


@dataclass(frozen=True, eq=False)
class Fit:
    """The first moves, as far as one way of correcting explains them."""

    rates: Floats
    doubts: Floats  # of the rates, from rounding
    pulls: Floats  # what each rate multiplied
    rows: Ints  # the row of each move, or the first of its batch
    counts: Ints  # rows in each batch

    def __len__(self) -> int:
        return len(self.rates)


def _nearest_end(pulls: Floats, changes: Floats) -> Ints:
    return np.asarray(np.abs(changes[:, None] - pulls).sum(axis=2).argmin(axis=1))


class Corrections:
    """Steps that change nothing are set aside, since a rule may yield after every visit."""

    def __init__(self, case: Case, stride: int = 1, bias_rate: float = 1) -> None:
        """With a `stride`, that many changes make one move. `bias_rate` is the bias's rate over the others'."""
        self.case, self.W = case, case.recording.finite_weights
        self.signs = signs_of(case.probe.data)
        self.Z = flipped(case.probe.data.X, self.signs.astype(float))
        self.scale = np.r_[bias_rate * case.has_bias, np.ones(self.Z.shape[1] - 1)]
        self.pulls = self.Z * self.scale
        changed = np.flatnonzero((self.W[1:] != self.W[:-1]).any(axis=1)) + 1
        self.steps = changed[stride - 1 :: stride]
        self.before, self.after = self.W[np.r_[0, self.steps][:-1]], self.W[self.steps]
        self.settled_at = int(changed[-1]) if len(changed) else 0

    def __len__(self) -> int:
        return len(self.steps)

    def sides(self, w: Floats, Z: Floats) -> Floats:
        """The sign of w·z, or 0 where rounding could decide it."""
        signed_scores = (w * Z).sum(axis=-1)
        return np.asarray(np.sign(signed_scores) * (np.abs(signed_scores) > 2 * ROUNDING * np.abs(w * Z).sum(axis=-1)))

    def one_by_one(self, pulls: Floats) -> Fit:
        """Each move is a positive multiple of some row's pull."""
        fit = self._by_direction(pulls)
        if len(fit) and np.ptp(fit.rates) > 1e-3 * fit.rates[0]:
            # Rows that lie along each other are told apart by their lengths, if the rate is constant.
            fits, rates, _ = along(self.before[0], self.after[0], pulls)
            for rate in np.unique(rates[fits & (rates > 0)])[:_MOST_DOUBTFUL]:
                misses = in_parts(
                    partial(_nearest_end, rate * pulls), (self.after - self.before)[: len(fit)], pulls.size
                )
                if len(other := self._along_rows(pulls, misses)) == len(fit) and np.ptp(other.rates) < 1e-3 * rate:
                    return other
        return fit

    def _along_rows(self, pulls: Floats, rows: Ints) -> Fit:
        fits, rates, doubts = along(self.before[: len(rows)], self.after[: len(rows)], pulls[rows])
        count = int(np.append(fits & (rates > 0), False).argmin())
        return Fit(rates[:count], doubts[:count], pulls[rows[:count]], rows[:count], np.ones(count, int))

    def _by_direction(self, pulls: Floats) -> Fit:
        rows = nearest(self.after - self.before, directions(pulls))
        fits, rates, doubts = along(self.before, self.after, pulls[rows])
        count = len(self)
        for move in np.flatnonzero(~(fits & (rates > 0))):
            # Far from the origin, rows differ too little in direction for the nearest to be trusted.
            fits, others, other_doubts = along(self.before[move], self.after[move], pulls)
            found = np.flatnonzero(fits & (others > 0))
            if not len(found):
                count = int(move)
                break
            rows[move], rates[move], doubts[move] = found[0], others[found[0]], other_doubts[found[0]]
        return Fit(rates[:count], doubts[:count], pulls[rows[:count]], rows[:count], np.ones(count, int))

    def in_batches(self, pulls: Floats) -> Fit:
        """Each move is a positive multiple of the sum over the misclassified rows."""
        found = []
        for before, after in zip(self.before, self.after, strict=True):
            wrong = self._wrong_sets(before)
            sums = wrong @ pulls
            fits, rates, doubts = along(before, after, sums, np.dot(wrong, np.abs(pulls)))
            if not (fits := fits & (rates > 0)).any():
                break
            k = fits.argmax()
            found.append((rates[k], doubts[k], sums[k], wrong[k].argmax(), wrong[k].sum()))
        return Fit(*(np.array([move[part] for move in found]) for part in range(5)))

    def _wrong_sets(self, w: Floats) -> Bools:
        """A row for each way to count the points that are on the boundary."""
        sides = self.sides(w, self.Z)
        doubtful, signed_scores, positive = np.flatnonzero(sides == 0), self.Z @ w, self.signs > 0
        if not len(doubtful):
            return np.asarray(sides < 0)[None]
        by_rule = [(signed_scores < 0) | ((signed_scores == 0) & tied) for tied in (True, False, positive, ~positive)]
        if len(doubtful) > _MOST_DOUBTFUL:
            return np.array([sides <= 0, *by_rule])
        by_chance = np.tile(sides < 0, (2 ** len(doubtful), 1))
        by_chance[:, doubtful] = list(product([False, True], repeat=len(doubtful)))
        return np.vstack([sides <= 0, *by_rule, by_chance])

    @cached_property
    def single(self) -> Fit:
        if self.visited is not None and self.case.visits is not None:
            named = self._along_rows(self.pulls, self.visited[self.case.visits.moved][: len(self)])
            if len(named) == len(self):
                return named
        return self.one_by_one(self.pulls)

    @cached_property
    def visited(self) -> Ints | None:
        """The row of each visit, if some variable names it: one that agrees with every move."""
        visits = self.case.visits
        for clue in visits.clues if visits else ():
            assert visits is not None
            if all(len(rows) == 1 for rows in clue.rows):
                rows = np.concatenate(clue.rows)
                moved = rows[visits.moved][: len(self)]
                changes = (self.after - self.before)[: len(moved), 1:]
                agrees = along(
                    0 * changes, changes, self.Z[moved, 1:], np.abs(self.after[: len(moved), 1:]).max(initial=0)
                )[0]
                agrees |= ~changes.any(axis=1)
                could_be_chance = clue.is_index and visits.is_random and (len(moved) < 6 or self.Z.shape[1] < 3)
                could_be_chance |= clue.is_index and len(moved) > 1 and not moved.any()  # or set to 0 by each update
                if not could_be_chance and (agrees.all() or not (clue.is_index or len(visits.clues) > 1)):
                    return rows
        return None

    @cached_property
    def idle(self) -> Ints:
        """The visits that changed nothing, though their row has a pull."""
        rows, visits = self.visited, self.case.visits
        if rows is None or visits is None:
            return np.zeros(0, int)
        return np.flatnonzero(visits.idle(rows, len(self.W)) & self.pulls[rows].any(axis=1))

    @cached_property
    def needless(self) -> Ints:
        """The moves of `single` whose row was already right. A like row that was wrong excuses one."""
        fit = self.single
        moves: list[int] = []
        for move in np.flatnonzero(self.sides(self.before[: len(fit)], self.Z[fit.rows]) > 0):
            if not len(moves):
                fits, rates, _ = along(self.before[move], self.after[move], self.pulls)
                if (self.sides(self.before[move], self.Z[fits & (rates > 0)]) <= 0).any():
                    continue
            moves.append(int(move))
        return np.array(moves, int)

    def steady(self, fit: Fit) -> int:
        """For how many moves the rate is constant or falls: as it is, for unit rows, or for a batch's mean."""
        if not len(fit):
            return 0
        # y − sign(score) is half as large at a score of 0, so those moves say nothing of the rate.
        told = np.flatnonzero(self.sides(self.before[: len(fit)], self.Z[fit.rows]) != 0)
        longest = 0
        for scale in (1, fit.counts, np.linalg.norm(fit.pulls, axis=1)):
            least, most = ((fit.rates + sign * 2 * fit.doubts) * scale for sign in (-1, 1))
            rises = told[1:][least[told[1:]] > np.minimum.accumulate(most[told])[:-1]]
            longest = max(longest, int(rises[0]) if len(rises) else len(fit))
        return longest

    def right_moves(self, with_margin: bool) -> tuple[int, Fit]:
        """How many of the first moves a right perceptron could have made, and how."""
        count = self.steady(self.single)
        if len(self.needless) and not with_margin:
            count = min(count, int(self.needless[0]))
        if count < len(self):
            batch = self.in_batches(self.pulls)
            if self.steady(batch) > count:
                return self.steady(batch), batch
        return count, self.single

    @property
    def only_positives_pull(self) -> bool:
        if len(self.single) == len(self):
            return bool((self.signs[self.single.rows] > 0).all()) and not len(self.needless)
        return len(self.in_batches(self.pulls * (self.signs > 0)[:, None])) == len(self)

    @cached_property
    def last_sides(self) -> Floats:
        return self.sides(self.W[-1], self.Z)

    @cached_property
    def left_on_boundary(self) -> set[int]:
        """The classes with a score of exactly 0 at the end, in numbers that no rounding has touched."""
        exact = (self.Z * 1024 % 1 == 0).all(axis=1) & (self.W[-1] * 1024 % 1 == 0).all()
        return set(self.signs[(self.Z @ self.W[-1] == 0) & (exact | ~self.W[-1].any())].tolist())

    def _next_row(self, move: int, order: str, ties: str) -> int | None:
        """The row that the built-in rule corrects in place of this move, if any."""
        signed_scores = self.Z @ (self.after[move - 1] if move else self.W[0])
        wrong = np.flatnonzero((signed_scores < 0) | ((signed_scores == 0) & (self.signs != _TIE_SIGNS[ties])))
        goes_on = order == "cyclic" and 0 < move <= len(self.single)
        later = wrong[wrong > self.single.rows[move - 1]] if goes_on else wrong
        return int(later[0] if len(later) else wrong[0]) if len(wrong) else None

    @cached_property
    def habits(self) -> tuple[str, str]:
        """The built-in order and tie rule that pick the same first rows; the usual ones if none does."""
        for order, ties in product(["cyclic", "restart"], _TIE_SIGNS):
            pairs = ((self._next_row(move, order, ties), row) for move, row in enumerate(self.single.rows[:30]))
            if all(picked is not None and (self.Z[picked] == self.Z[row]).all() for picked, row in pairs):
                return order, ties
        return "cyclic", "mistake"

    def next_correction(self, move: int, fit: Fit, rate: float, in_order: bool = False) -> Floats | None:
        """What the perceptron does in place of this move: it corrects the same row if it may, or else the next."""
        w = self.after[move - 1] if move else self.W[0]
        wrong = self.sides(w, self.Z) <= 0
        if (fit.counts > 1).any():
            return np.asarray(w + rate * (wrong @ self.pulls)) if wrong.any() else None
        same = not in_order and move < len(fit) and wrong[fit.rows[move]]
        row = fit.rows[move] if same else self._next_row(move, *self.habits)
        return None if row is None else np.asarray(w + rate * self.pulls[row])

    def reference(self, rate: float) -> Perceptron:
        if np.abs(self.W[0]).max() > 1e100 or not 1e-100 < rate < 1e100:
            return Perceptron()
        bias = self.case.has_bias or bool(self.W[0, 0])
        return Perceptron(start=tuple(self.W[0]), rate=rate, order=self.habits[0], ties=self.habits[1], bias=bias)
