"""Read steps as gradient descent: on which rows each was taken, at what rate, and with what else added."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, product

import numpy as np

from linviz.data import Bools, Floats
from linviz.debug.rules.cases import Case
from linviz.debug.rules.losses import Loss
from linviz.debug.rules.variants import signs_of
from linviz.numerics.vectors import directions

_MOST_MOVES, _MOST_CELLS = 400, 200_000  # that are judged; and moves times rows
_FEW = 8  # rows, of which every subset can be tried
_CLOSE = 2e-4  # of a step: gradients taken by differences, or with a guard against log(0), are this rough
_MOST_DECAY = 0.5  # of the weights in one step. More is a slip such as `w = step`, and no penalty.
# What people add to plain descent. Each is tried with a constant rate.
_EXTRAS = (
    ("bias",), ("decay",), ("decay", "bias decay"), ("bias", "decay"), ("bias", "decay", "bias decay"), ("lasso",),
    ("momentum",), ("momentum", "decay", "bias decay"),
)  # fmt: skip
_CALLED = {
    "bias": "its own rate for the bias",
    "decay": "an L2 penalty",
    "lasso": "an L1 penalty",
    "momentum": "momentum",
}


@dataclass(frozen=True, eq=False)
class Fit:
    loss: Loss
    count: int  # of the first moves that it explains
    rate: float  # of the summed pulls; negative for ascent
    used: Floats  # how often each move used each row
    pulls: Floats  # summed, for each move
    extras: tuple[str, ...] = ()
    moves_bias: bool = True
    is_constant: bool = True  # the rate

    @property
    def batch(self) -> int:
        return int(self.used.sum(axis=1).max(initial=1))


@cache
def _subsets(rows: int) -> Floats:
    return np.array(sorted(product([0.0, 1], repeat=rows), key=sum)[1:])


class Descents:
    def __init__(self, case: Case) -> None:
        self.case, W, X = case, case.recording.finite_weights, case.probe.data.X
        W = W[: np.append(np.abs(W).max(axis=1) > 1e100, True).argmax() or 1]
        self.steps = np.flatnonzero((W[1:] != W[:-1]).any(axis=1))[: min(_MOST_MOVES, 3 + _MOST_CELLS // len(X))] + 1
        self.visits = np.flatnonzero(case.visits.moved)[: len(self.steps)] if case.visits else np.zeros(0, int)
        self.signs = signs_of(case.probe.data).astype(float)
        # Moves that could rightly go two ways are passed over: where a row is on the hinge's very corner, and where
        # the row has a twin with another label.
        margins = (W[self.steps - 1, 1:] @ X.T + W[self.steps - 1, :1]) * self.signs
        exact = (W[self.steps - 1] * 1024 % 1 == 0).all(axis=1) & (X * 1024 % 1 == 0).all()  # no rounding could decide
        clear = (np.abs(margins - 1) > 1e-9).all(axis=1) | exact | (case.visits is None)
        if case.visits and case.visits.clues:
            clear[: len(self.visits)] &= np.array([len(case.visits.clues[0].rows[visit]) for visit in self.visits]) > 0
        changes = W[self.steps] - W[self.steps - 1]
        self._previous = np.r_[0 * W[:1], changes][:-1][clear]  # the change before each move, for momentum
        self.visits, self.steps = self.visits[clear[: len(self.visits)]], self.steps[clear]
        self.before, self.change = W[self.steps - 1], W[self.steps] - W[self.steps - 1]
        self.rows = np.c_[np.full(len(X), float(case.has_bias)), X]
        self.scores = self.before[:, 1:] @ X.T + self.before[:, :1]
        self.targets = self.signs if case.targets is None else case.targets
        single = (W[1:, 1:] == W[1:, 1:].astype(np.float32)).all()
        self._precision = 1e-6 if single else 1e-12
        self._rounding = self._precision * (np.abs(self.before) + np.abs(W[self.steps]))

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def _named_batches(self) -> list[Floats]:
        """The rows of each move, as the code's variables name them; and all of the rows."""
        found, visits, m = [], self.case.visits, len(self.rows)
        for clue in visits.clues if visits else ():
            named = [clue.rows[visit] for visit in self.visits]
            if len(named) >= min(len(self), 20):
                found.append(np.array([np.bincount(rows, minlength=m) for rows in named], float).reshape(-1, m))
        return [*found, np.ones((len(self), m))]

    def _other_batches(self, each: Floats) -> Iterator[Floats]:
        m, headings = len(self.rows), directions(self.change)
        # Runs of rows in order, of the length that best fits the first move.
        sums = directions(np.cumsum(each[0, :, None] * self.rows, axis=0))
        for size in {1, int(np.abs(sums @ headings[0]).argmax()) + 1} - {m}:
            for count in {-(-m // size), m // size}:  # a short last batch may be dropped
                yield (np.arange(m) // size == np.arange(len(self))[:, None] % count).astype(float)
        match = np.abs(headings @ directions(self.rows).T) * (each != 0)
        if (
            np.ptp(match.argmax(axis=1)[len(self) // 2 :]) or len(self) < 5
        ):  # steps that end up pointing one way would fit some row
            yield (np.arange(m) == match.argmax(axis=1)[:, None]) * 1.0
        visits = self.case.visits
        if m <= _FEW and self.rows.shape[1] > 2 and (visits is None or visits.is_random):
            sums = directions(_subsets(m) @ (each[:40, :, None] * self.rows))
            yield _subsets(m)[np.abs(sums @ headings[:40, :, None]).round(13).argmax(axis=1)[:, 0]]

    def fits(self, loss: Loss, extras: bool, hurried: bool) -> Iterator[Fit]:
        """Plain descent first. A fit is whole if its count is the length of its `used`.

        If `hurried`, a changing penalty is looked for only where it is usual, since that is slow.
        """
        each = loss.pull(self.scores, self.signs, self.targets)
        tried: list[tuple[Fit, Floats]] = []
        for used in chain(self._named_batches, self._other_batches(each)):
            if any(np.array_equal(used, fit.used) for fit, _ in tried):
                continue
            pulls = (used * each[: len(used)]) @ self.rows
            # Rounding in the scores and in the sum does not shrink with the step.
            blur = (used * (np.abs(each[: len(used)]) + 1 + np.abs(self.scores[: len(used)]))) @ np.abs(self.rows)
            tried.append((Fit(loss, 0, 0, used, pulls), blur))
            yield self._plain(*tried[-1])
        for fit, blur in tried if extras and loss.family != "perceptron" else ():
            yield from self._with_extras(fit, blur, schedules=not hurried or loss.family == "hinge")

    def _matches(self, made: Floats, rates: Floats, blur: Floats) -> Bools:
        change = self.change[: len(made)]
        slack = self._rounding[: len(made)] + np.abs(rates)[:, None] * blur * max(self._precision, 1e-7)
        slack = slack.max(axis=1) * 2 + _CLOSE * np.abs(change).max(axis=1)
        return np.asarray(np.abs(change - made).max(axis=1) <= slack)

    def _steady(self, rates: Floats, fit: Fit, blur: Floats) -> int:
        """For how many moves the rate keeps its sign and does not rise, by the sum or by the mean."""
        size = np.abs(fit.pulls).max(axis=1)
        doubts = (
            2 * (self._rounding[: len(rates)] / np.abs(rates[:, None]) + 1e-7 * blur).max(axis=1) / size + 5 * _CLOSE
        )
        told = np.flatnonzero((size > 0) & (doubts < 0.3))
        # Where a pull is too faint to show its rate, the step must be faint too.
        most = 4 * np.abs(rates[told[:1]]).sum() * fit.batch * (size + 1e-6 * blur.max(axis=1))
        unbidden = np.abs(self.change[: len(rates)]).max(axis=1) > most + 4 * self._rounding[: len(rates)].max(axis=1)
        unbidden[told] = False
        longest = 0
        for scale in (1, fit.used.sum(axis=1)):
            sized = (rates * scale)[told] * np.sign(rates[told[:1]])
            rises = sized * (1 - doubts[told]) > np.minimum.accumulate(sized * (1 + doubts[told]))
            longest = max(longest, int(np.r_[told[rises | (sized <= 0)], len(rates)][0]))
        return min(longest, int(np.append(unbidden, True).argmax()))

    def _plain(self, fit: Fit, blur: Floats) -> Fit:
        change, best = self.change[: len(fit.pulls)], fit
        for moves_bias in (True, False)[: 1 + (self.case.has_bias and not change[:, 0].any())]:
            pulls = fit.pulls * np.r_[moves_bias, np.ones(change.shape[1] - 1)]
            rates = np.nan_to_num((change * pulls).sum(axis=1) / (pulls * pulls).sum(axis=1))
            count = int(np.append(self._matches(rates[:, None] * pulls, rates, blur), False).argmin())
            count = count and min(count, self._steady(rates, fit, blur))
            # With one weight every step has the right direction, so only a constant rate shows anything.
            if np.count_nonzero(pulls.any(axis=0)) < 2:
                count = min(count, int(np.append(self._matches(rates[0] * pulls, rates, blur), False).argmin()))
            if count > best.count or moves_bias:
                constant = bool(self._matches(rates[0] * pulls, rates, blur)[:count].all())
                best = replace(fit, count=count, rate=float(rates[0]), moves_bias=moves_bias, is_constant=constant)
        return best

    def _with_extras(self, fit: Fit, blur: Floats, schedules: bool) -> Iterator[Fit]:
        count, size = fit.pulls.shape
        w, change, bias = self.before[:count], self.change[:count], np.eye(1, size) * self.case.has_bias
        rest, last = 1 - np.eye(1, size), self._previous[:count]
        weight = 1 / (
            np.abs(change).max(axis=1, keepdims=True) + 1e4 * self._rounding[:count].max(axis=1, keepdims=True)
        )
        sizes = fit.used.sum(axis=1, keepdims=True)
        for pulls in [fit.pulls, fit.pulls / np.maximum(sizes, 1) * sizes[0]][: 1 + bool(np.ptp(sizes))]:
            terms = {"decay": -w * rest, "bias decay": -w * bias, "lasso": -np.sign(w) * rest, "momentum": last}
            terms["bias"] = pulls * bias
            # If all of them together do not make the steps, no few of them will.
            every = (np.stack([pulls * rest, *terms.values()], axis=2) * weight[..., None]).reshape(count * size, -1)
            if not np.isfinite(every).all():
                return
            wanted = (change * weight).ravel()
            for extras in _EXTRAS if np.abs(every @ np.linalg.lstsq(every, wanted)[0] - wanted).max() < 0.01 else ():
                if count * (size - 1) < 3 * (len(extras) + 1):
                    continue
                columns = np.stack([pulls * rest if "bias" in extras else pulls, *(terms[e] for e in extras)], axis=2)
                scaled = (columns * weight[..., None]).reshape(-1, len(extras) + 1)
                factors = np.linalg.lstsq(scaled, wanted)[0]
                rate, found = factors[0], dict(zip(extras, factors[1:], strict=True))
                sound = rate > 0 and min(found.values()) > -1e-9 and found.get("bias", 1) > 1e-7 * rate
                sound &= (
                    found.get("decay", 0) < _MOST_DECAY > found.get("bias decay", 0) and found.get("momentum", 0) < 1
                )
                sound &= found.get("lasso", 0) < _MOST_DECAY * np.median(np.abs(w[:, 1:]))
                if sound and self._matches(columns @ factors, np.full(count, rate), blur).all():
                    named = tuple(_CALLED[extra] for extra in extras if extra in _CALLED and found[extra] > 1e-12)
                    yield replace(fit, count=count, rate=float(rate), extras=named)
                    return
        is_telling = np.count_nonzero(change.any(axis=0)) > 2 or count > 20
        for shrunk in [w * rest, w * (rest + bias)][: 1 + self.case.has_bias] if schedules and is_telling else ():
            yield from self._with_changing_penalty(fit, blur, shrunk)

    def _with_changing_penalty(self, fit: Fit, blur: Floats, shrunk: Floats) -> Iterator[Fit]:
        """The rate and the penalty may both follow a schedule, as in Pegasos."""
        count = len(fit.pulls)
        columns = np.stack([fit.pulls, -shrunk], axis=2)
        # A step is in the plane of the pull and the weights, or else there is no need to look further.
        last = directions(np.stack([fit.pulls[-1], shrunk[-1], self.change[count - 1]]))
        if np.linalg.det(last @ last.T) > 1e-6:
            return
        inverses = np.linalg.pinv(columns, 1e-9)
        factors = inverses @ self.change[:count, :, None]
        rates, decays = factors[:, 0, 0], factors[:, 1, 0]
        told = np.linalg.trace(inverses @ columns) > 1.5  # the rank: the pull is not along the weights
        shown = told | ~fit.pulls.any(axis=1)  # a move without a pull shows the penalty alone
        sound = told.any() and shown.sum() > 5 and (rates[told] > 0).all() and (decays[shown] > -1e-9).all()
        sound = sound and bool((decays[told] > 1e-12).all())  # a penalty does not rest while a row pulls
        if (
            sound
            and 1e-9 < np.median(decays) < _MOST_DECAY
            and self._matches((columns @ factors)[..., 0], rates, blur).all()
        ):
            # The hinge shows itself by which rows pull, given weights or steps enough. Otherwise only the rate can.
            evident = np.count_nonzero(self.change.any(axis=0)) > 2 or not fit.pulls.any(axis=1).all() or count >= 20
            steady = self._steady(np.where(told, rates, np.nan), fit, blur) == count
            if (evident and fit.loss.family == "hinge") or steady:
                yield replace(fit, count=count, rate=float(rates[told][0]), extras=(_CALLED["decay"],))
