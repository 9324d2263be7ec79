"""Read a classifier's steps as corrections: one at a time, in batches, or a whole pass to each yield."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from linviz.algorithms import Perceptron
from linviz.data import Bools, Floats, Ints
from linviz.debug.rules.probes import Case
from linviz.debug.rules.process import signs_of
from linviz.debug.rules.variants import RIGHT, ROUNDING, WRONG_UPDATES, ZERO_ONE_UPDATES, Variant, along, nearest
from linviz.numerics.separability import flipped
from linviz.numerics.vectors import directions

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


class Corrections:
    """Steps that change nothing are set aside, since a rule may yield after every visit."""

    def __init__(self, case: Case, stride: int = 1) -> None:
        """With a `stride`, that many changes make one move."""
        self.case, self.W = case, case.recording.finite_weights
        self.signs = signs_of(case.probe.data)
        self.Z = flipped(case.probe.data.X, self.signs.astype(float))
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
            for wrong in self._wrong_sets(before):
                terms = pulls[wrong]
                pull = terms.sum(axis=0)
                fits, rate, doubt = along(before, after, pull, np.abs(terms).sum(axis=0))
                if fits and rate > 0:
                    found.append((rate, doubt, pull, wrong.argmax(), wrong.sum()))
                    break
            else:
                break
        return Fit(*(np.array([move[part] for move in found]) for part in range(5)))

    def _wrong_sets(self, w: Floats) -> Iterator[Bools]:
        sides = self.sides(w, self.Z)
        yield sides <= 0
        doubtful = np.flatnonzero(sides == 0)
        signed_scores, positive = self.Z @ w, self.signs > 0
        for tied in (True, False, positive, ~positive):
            yield (signed_scores < 0) | ((signed_scores == 0) & tied)
        if len(doubtful) <= _MOST_DOUBTFUL:
            for choice in product([False, True], repeat=len(doubtful)):
                wrong = sides < 0
                wrong[doubtful] = choice
                yield wrong

    @cached_property
    def single(self) -> Fit:
        return self.one_by_one(self.Z)

    @cached_property
    def needless(self) -> Ints:
        """The moves of `single` whose row was already right. A like row that was wrong excuses one."""
        fit = self.single
        moves: list[int] = []
        for move in np.flatnonzero(self.sides(self.before[: len(fit)], fit.pulls) > 0):
            if not len(moves):
                fits, rates, _ = along(self.before[move], self.after[move], self.Z)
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
            batch = self.in_batches(self.Z)
            if self.steady(batch) > count:
                return self.steady(batch), batch
        return count, self.single

    @property
    def only_positives_pull(self) -> bool:
        if len(self.single) == len(self):
            return bool((self.signs[self.single.rows] > 0).all()) and not len(self.needless)
        return len(self.in_batches(self.Z * (self.signs > 0)[:, None])) == len(self)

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
            return np.asarray(w + rate * (wrong @ self.Z)) if wrong.any() else None
        same = not in_order and move < len(fit) and wrong[fit.rows[move]]
        row = fit.rows[move] if same else self._next_row(move, *self.habits)
        return None if row is None else np.asarray(w + rate * self.Z[row])

    def reference(self, rate: float) -> Perceptron:
        if np.abs(self.W[0]).max() > 1e100 or not 1e-100 < rate < 1e100:
            return Perceptron()
        return Perceptron(start=tuple(self.W[0]), rate=rate, order=self.habits[0], ties=self.habits[1])


_FEW = 4  # rows, for which every order of visits can be tried
_MOST_TRIED = 60  # moves
# The share of a correction that a score of 0 brings, for each class. With y − sign(score) it is a half.
_TIES = np.array(list(product([1, 0, 0.5], repeat=2)))


@dataclass(frozen=True)
class Passes:
    variant: Variant
    rate: float
    in_order: bool

    def _ends(self, run: Corrections, starts: Floats, orders: Ints) -> Floats:
        """The weights after a pass, by tie rule, order and start."""
        if_wrong, if_right = self.variant.pulls(run.Z), self.variant.needless(run.Z)
        w = np.broadcast_to(starts, (len(_TIES), len(orders), *starts.shape))
        for rows in orders.T[:, :, None]:
            signed_scores = (w * run.Z[rows]).sum(axis=-1)
            # Updates that cancel leave a trace of rounding, of either sign.
            tied = np.abs(signed_scores) <= 2 * ROUNDING * ((np.abs(w) + self.rate) * np.abs(run.Z[rows])).sum(axis=-1)
            share = np.where(tied, _TIES[:, (run.signs[rows] > 0).astype(int)], signed_scores < 0)[..., None]
            w = w + self.rate * (share * if_wrong[rows] + (1 - share) * if_right[rows])
        return w

    def _made(self, run: Corrections, most: int) -> Bools:
        """Whether such a pass makes each of the first moves, by tie rule."""
        rows = range(len(run.Z))
        orders = [rows] if self.in_order or len(rows) > _FEW else list(product(rows, repeat=len(rows)))
        before, after = run.before[:most], run.after[:most]
        slack = 10 * ROUNDING * (np.abs(before) + np.abs(after) + self.rate * np.abs(run.Z).sum(axis=0))
        return np.asarray((np.abs(self._ends(run, before, np.array(orders)) - after) <= slack).all(axis=-1).any(axis=1))

    def explains(self, run: Corrections, most: int = _MOST_TRIED) -> bool:
        return bool(self._made(run, most).any(axis=0).all())

    def departure(self, run: Corrections) -> int | None:
        """The first move that this update makes and the right one cannot."""
        made = replace(self, variant=RIGHT)._made(run, _MOST_TRIED).any(axis=0)
        return int(made.argmin()) if not made.all() and self.explains(run, int(made.argmin()) + 1) else None

    def right_pass(self, run: Corrections, move: int) -> Floats:
        """The weights after a right pass in file order, with the user's tie rule, in place of this move."""
        w = run.after[move - 1] if move else run.W[0]
        ties = self._made(run, _MOST_TRIED).sum(axis=1).argmax()
        return np.asarray(replace(self, variant=RIGHT)._ends(run, w[None], np.arange(len(run.Z))[None])[ties, 0, 0])


def read_passes(runs: list[Corrections], astray: list[Corrections]) -> Passes | None:
    """The update that makes every move on the smallest probes at one rate, if single corrections do not.

    On more rows a shuffled pass could end almost anywhere, so those runs have no say.
    """
    runs = [run for run in runs if len(run) and len(run.Z) <= _FEW and not run.case.given]
    if not any(run in astray for run in runs):
        return None
    for variant in (RIGHT, *WRONG_UPDATES, *ZERO_ONE_UPDATES):
        for in_order, rate in product([True, False], _rates(runs[0], variant)):
            passes = Passes(variant, rate, in_order)
            if all(passes.explains(run) for run in runs):
                return passes
    return None


def _rates(run: Corrections, variant: Variant) -> list[float]:
    """Those at which one or two visits make the first move."""
    pulls = variant.pulls(run.Z)
    terms = np.vstack([pulls, pulls / 2, variant.needless(run.Z)])
    fits, rates, _ = along(run.before[0], run.after[0], terms[:, None] + terms, np.abs(terms).max(axis=0))
    return sorted({float(f"{rate:.7g}") for rate in rates[fits & (rates > 0)]})
