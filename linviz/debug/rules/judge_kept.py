"""Judge what a right perceptron keeps of its steps: the best of them, in a pocket, or their average."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.data import Bools, Floats, Ints, counted
from linviz.debug.rules.cases import Case, Judgement, Kept, Mistake, telling
from linviz.debug.rules.variants import ROUNDING, along, signs_of
from linviz.narration import Numbers
from linviz.numerics.separability import flipped
from linviz.numerics.vectors import directions

KEPT_MISTAKES = ("wrong-pocket", "wrong-average")
KEPT_SETTINGS = {"pocket": "with a pocket", "average": "averaged"}
_FEWEST_STEPS = 3  # with fewer, the last weights are as good as any
_write = Numbers()


def judge_kept(cases: list[Case], judgement: Judgement) -> Judgement:
    """`judgement` is that of the steps."""
    pairs = [(case, case.kept) for case in sorted(cases, key=telling) if case.kept]
    if not pairs:
        return judgement
    kind, is_claimed = pairs[0][1].kind, pairs[0][1].is_claimed
    judge = _Pocket if kind == "pocket" else _Average
    judges = [judge(case, kept) for case, kept in pairs if kept.steps[-1] >= _FEWEST_STEPS]
    judges = [each for each in judges if each.is_seen]
    if not judges:
        remark = f"Its updates were judged, but linviz did not find the {kind} that it keeps of them."
        return replace(judgement, remarks=(*[remark] * is_claimed, *judgement.remarks))
    mistakes = [mistake for each in judges for mistake in each.mistakes()]
    mistakes = [mistake if is_claimed else replace(mistake, proof="suspected") for mistake in mistakes]
    first, *others = judgement.settings
    return replace(judgement, mistakes=mistakes, settings=(first, KEPT_SETTINGS[kind], *others))


class _Pocket:
    """A pocket never gets worse, and ends as good as the weights were after any pass."""

    def __init__(self, case: Case, kept: Kept) -> None:
        self.case, self.kept = case, kept
        data, W = case.probe.data, case.recording.finite_weights
        scores = W[kept.steps.clip(max=len(W) - 1)] @ flipped(data.X, signs_of(data).astype(float)).T
        slack = ROUNDING * np.abs(scores).max(axis=1, keepdims=True)
        # Rows on the boundary may pass as right, but only those of one class.
        tied = [(np.abs(scores) <= slack)[:, signs_of(data) == sign].sum(axis=1) for sign in (-1, 1)]
        self.fewest, self.most = (scores < -slack).sum(axis=1) + np.minimum(*tied), (scores <= slack).sum(axis=1)
        self.weights = kept.weights[:, : kept.size]
        found = (self._origins(values) for values in kept.held.values())
        self.pockets = [origins for origins in found if origins is not None]
        self.is_seen = bool(self.pockets)

    def _origins(self, values: Floats) -> Ints | None:
        """For each turn, the turn whose weights the variable holds. None if it holds other numbers too."""
        best: dict[bytes, int] = {}  # the same weights may come again with another bias
        origins = np.zeros(len(values), int)
        for turn, (weights, value) in enumerate(zip(self.weights + 0, values + 0, strict=True)):
            earlier = best.setdefault(weights.tobytes(), turn)
            best[weights.tobytes()] = turn if self.fewest[turn] < self.fewest[earlier] else earlier
            is_unset = np.array_equal(value, values[0], equal_nan=True)
            if value.tobytes() not in best and not is_unset:
                return None
            origins[turn] = best.get(value.tobytes(), 0)
        return origins

    def mistakes(self) -> Iterator[Mistake]:
        """Any of the variables may be the pocket, so one that is sound is enough."""
        faults = [self._fault(origins) or self._left_behind(origins[-1]) for origins in self.pockets]
        if all(faults):
            yield from filter(None, faults[:1])

    def _mistake(self, turn: int, message: str) -> Mistake:
        return Mistake("wrong-pocket", self.case, int(self.kept.steps[turn]), message)

    def _fault(self, origins: Ints) -> Mistake | None:
        filled = int(np.append(origins > 0, True).argmax())  # whatever it held before was not counted
        worse = filled + 1 + np.flatnonzero(self.fewest[origins[filled + 1 :]] > self.most[origins[filled:-1]])
        follows = (self.weights[origins] == self.weights)[filled:].all() and filled < len(origins)
        if follows and self.kept.is_optional:
            return None
        for turn in worse[:1]:
            old, new = counted(int(self.most[origins[turn - 1]]), "row"), int(self.fewest[origins[turn]])
            message = f"The pocket held weights with {old} wrong, and now holds weights with {new:,} wrong."
            if follows:
                cause = "It always holds the newest. Put a copy in it, and only when the new weights are better."
                return self._mistake(turn, f"{message} {cause}")
            return replace(self._mistake(turn, message), proof="unexplained")
        # The first weights need not be weighed, and the last may not have been yet.
        steps, is_pass = self.kept.steps, self.kept.is_pass
        weighed = is_pass & (steps > 0) & ((steps < steps[-1]) | (is_pass.cumsum() < is_pass.sum() - 2))
        for turn in np.flatnonzero(weighed & (self.most < self.fewest[origins[-1]]))[:1]:
            better, held = counted(int(self.most[turn]), "row"), int(self.fewest[origins[-1]])
            message = f"These weights have {better} wrong, but the pocket ends with weights that have {held:,} wrong."
            return replace(self._mistake(turn, message), proof="unexplained")
        return None

    def _left_behind(self, best: int) -> Mistake | None:
        def returns(turn: int) -> bool:
            parts = (numbers[ends] for numbers in self.kept.returned for ends in _places(numbers, self.kept))
            return any(np.array_equal(part[: self.kept.size], self.weights[turn]) for part in parts)

        if self.kept.is_optional or self.most[best] >= self.fewest[-1] or returns(best) or not returns(-1):
            return None
        last, held = counted(int(self.fewest[-1]), "row"), int(self.most[best])
        return self._mistake(-1, f"It returns the last weights, with {last} wrong. Those in its pocket have {held:,}.")


def _places(numbers: Floats, kept: Kept) -> list[Ints]:
    """Where the weights may be among these numbers, and then a bias that has been joined to them."""
    places = np.arange(len(numbers))
    if len(numbers) == kept.size + 1 == kept.weights.shape[1]:
        return [places, np.roll(places, -1)]
    return [places] if len(numbers) == kept.size else []


class _Average:
    """Any positive multiple of the sum will do, since it draws the same line."""

    def __init__(self, case: Case, kept: Kept) -> None:
        self.case, self.kept = case, kept
        self.returned = [numbers[ends] for numbers in kept.returned for ends in _places(numbers, kept)]
        self.held = [numbers[ends] for numbers in kept.attributes for ends in _places(numbers, kept)]
        self.held += [values[-1] for values in kept.held.values() if (values != values[0]).any()]
        # An attribute may hold the last weights, for no better reason than that it is the weights.
        self.held = [numbers for numbers in self.held if not np.array_equal(numbers, kept.weights[-1, : len(numbers)])]
        self.is_seen = bool(self.returned or self.held)

    def _sums(self, is_counted: Bools) -> Floats:
        """The start and the end may each be counted once more, or once less."""
        W = self.kept.weights
        total = W[is_counted].sum(axis=0)
        return np.array([total + first * W[0] + last * W[-1] for first in (0, 1, -1) for last in (0, -1, 1)])

    def mistakes(self) -> Iterator[Mistake]:
        kept, W = self.kept, self.kept.weights
        by_pass = self._sums(kept.is_pass & (kept.steps > 0))
        by_pass = by_pass[[not _is_multiple(each, W[-1:]) for each in by_pass]]  # that would be no average at all
        sums = np.vstack([self._sums(kept.is_visit), by_pass, W[-1:][: kept.is_optional]])
        if not self.returned:  # it may keep only how far the average lags behind the weights
            lag = (np.cumsum(kept.is_visit)[1:, None] * np.diff(W, axis=0)).sum(axis=0)
            sums = np.vstack([sums, lag, lag - (W[-1] - W[0])])
        found = self.returned or self.held
        right = [numbers for numbers in found if _is_multiple(numbers, sums)]
        # A pair is the weights and the bias, and these must be divided by the same number.
        scalars = [numbers for numbers in kept.returned if len(numbers) == 1]
        is_pair = len(scalars) == 1 and len(kept.returned) <= 3 and W.shape[1] > kept.size
        pairs = [np.r_[numbers, scalars[0]] for numbers in right if is_pair and len(numbers) == kept.size]
        if right and all(_is_multiple(pair, sums) for pair in pairs):
            return
        mean = W[kept.is_visit].mean(axis=0)
        mine = max(pairs or found, key=lambda numbers: directions(numbers) @ directions(mean[: len(numbers)]))
        mean = mean[: len(mine)]
        message = f"The average of the weights over all its visits is {_write.vector(mean)}. "
        message += f"It ends with {_write.vector(mine)}, which is no multiple of that."
        moved = np.r_[False, np.diff(kept.steps) > 0]
        if any(_is_multiple(numbers, self._sums(moved)) for numbers in found) and not right:
            message += " It counts each update once, and not for as long as its weights lasted."
        yield Mistake("wrong-average", self.case, int(kept.steps[-1]), message, proof="unexplained")


def _is_multiple(numbers: Floats, sums: Floats) -> bool:
    sums = sums[:, : len(numbers)]
    fits, factors, _ = along(0 * numbers, numbers, sums, np.abs(sums).max())
    return bool((fits & (factors > 0)).any() or not (numbers.any() or sums.any(axis=1).all()))
