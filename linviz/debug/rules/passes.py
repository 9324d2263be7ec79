"""Read the steps of a rule that yields only once an epoch, as whole passes over the rows."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from linviz.data import Bools, Floats, Ints
from linviz.debug.rules.corrections import Corrections
from linviz.debug.rules.variants import RIGHT, ROUNDING, WRONG_UPDATES, ZERO_ONE_UPDATES, Variant, along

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
