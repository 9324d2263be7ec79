"""A guess at what the code's variables mean, and the steps that follow from it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from linviz.data import Floats, Ints
from linviz.debug.rules.cases import Case, Clue, Probe, Purpose, Visits
from linviz.debug.rules.clouds import AnswerPlace, CloudLayout
from linviz.debug.rules.judge_answer import readings
from linviz.debug.rules.layouts import Layout, Sample
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.report import Moment, Report
from linviz.debug.rules.source import Kind
from linviz.numerics.vectors import directions

DETAILED = 3000  # turns for which it is known what the loop was on


class Reading(NamedTuple):
    case: Case
    sample: Sample
    turns: Ints  # of the report, at which each step was seen


@dataclass(frozen=True)
class Guess:
    layout: Layout | CloudLayout
    loops: tuple[int, ...] = ()  # at whose heads an update is complete, outermost first; none for a single solve
    weights: tuple[str, ...] = ()  # one array, or several numbers
    size: int = 0  # of the array
    entries: tuple[int, ...] = ()  # those of the array that count, if not all
    bias: str = ""  # a variable of its own
    bias_place: Literal["", "first", "last"] = ""  # or else among the weights
    bias_sign: int = 1  # −1 for a threshold
    threshold: float = 0  # a fixed score at which it fires
    dual: Literal["", "counts", "signed counts"] = ""  # the array has a number for each row
    clues: tuple[tuple[str, bool], ...] = ()  # variables that may name the row, and whether they may by its index
    by_feature: bool = False
    is_random: bool = False
    is_for: bool = False  # the outermost loop
    answer: AnswerPlace | None = None

    @property
    def kind(self) -> Kind:
        return "pca" if isinstance(self.layout, CloudLayout) else "classifier"

    @property
    def takes_covariance(self) -> bool:
        return isinstance(self.layout, CloudLayout) and self.layout.is_covariance

    @property
    def has_bias(self) -> bool:
        return bool(self.bias or self.bias_place or (self.dual and getattr(self.layout, "constant", 0)))

    @property
    def paths(self) -> tuple[str, ...]:
        return (*self.weights, self.bias) if self.bias else self.weights

    @property
    def moments(self) -> tuple[Moment, ...]:
        return (*self.layout.moments, self.answer.moment) if self.answer else self.layout.moments

    @property
    def words(self) -> str:
        if self.kind == "pca":
            answer = self.answer.words if self.answer else ""
            return f"axis {self.weights[0]}" if self.weights else answer
        bias = f"{'bias' if self.bias_sign > 0 else 'threshold'} {self.bias}" if self.bias else ""
        bias = bias or (
            f"bias {self.bias_place}"
            if self.bias_place
            else "bias implied"
            if self.dual and self.has_bias
            else "no bias"
        )
        bias += f", firing at {self.threshold:g}" if self.threshold else ""
        return f"{'dual weights' if self.dual else 'weights'} {', '.join(self.weights)}, {bias}"

    def read(self, report: Report, name: str, purpose: Purpose) -> Reading | None:
        """None if the run did not get as far as having this data and these weights."""
        if (sample := self.layout.read(report, name)) is None:
            return None
        answer = self.answer.read(report) if self.answer else None
        visits = None
        if self.loops:
            turns, raw = self.turns(report, len(sample.data.X))
            if not len(turns):
                return None
            moved = np.r_[True, (raw[1:] != raw[:-1]).any(axis=1)]
            visits = self._visits(report, sample, turns, moved)
            W, turns = self._converted(raw[moved], sample), turns[moved]
        elif answer and (found := readings(answer, sample.data.X)):
            first = sample.data.X - sample.data.X.mean(axis=0)
            W, turns = (
                directions(max(found, key=lambda axes: (first @ directions(axes[0])).var())[:1]),
                np.zeros(0, int),
            )
        else:
            return None
        finite = np.append(np.isfinite(W).all(axis=1), False).argmin()
        W, turns = W[: finite + 1], turns[: finite + 1]
        ending: Any = "overflowed" if finite < len(W) else "finished" if report.ending == "unreached" else report.ending
        targets = sample.targets if sample.is_regression else None
        recording = Recording(
            title="", kind=self.kind, weights=W, lines=np.zeros(len(W), int), ending=ending, targets=targets
        )
        return Reading(
            Case(Probe(sample.data, purpose), recording, True, visits, sample.targets, self.has_bias, answer),
            sample,
            turns,
        )

    def turns(self, report: Report, rows: int) -> tuple[Ints, Floats]:
        """Those of one run of the learner, with the guessed variables side by side."""
        peers, size = report.peers(self.loops[0]), rows if self.dual else self.size if len(self.weights) == 1 else 1
        parts, known = [], np.isin(report.turns[:, 1], self.loops)
        inside = np.flatnonzero(known)
        for path in self.paths:
            wanted, sizes = 1 if path == self.bias else size, report.sizes(path, peers)
            values = report.series(path, wanted, peers)
            if wanted > 1 and len(inside) and sizes[inside[0]] == 1:  # a start of 0 stands for a vector of zeros
                values[sizes == 1] = report.series(path, 1, peers)[sizes == 1]
                sizes = np.where(sizes == 1, wanted, sizes)
            parts.append(values)
            known &= sizes == wanted
        turns = inside[: np.append(known[inside], False).argmin()]
        raw = np.hstack(parts)[turns]
        again = (report.turns[turns, 1] == self.loops[0]) & (report.turns[turns, 3] == 0)
        count = np.append(again[1:] & (raw[1:] != raw[:-1]).any(axis=1), True).argmax() + 1
        return turns[:count], raw[:count]

    @np.errstate(all="ignore")
    def _converted(self, raw: Floats, sample: Sample) -> Floats:
        """As linviz has weights: the bias first, and then one for each column."""
        if isinstance(self.layout, CloudLayout):
            return raw[:, self.entries] if self.entries else raw
        w, bias = (raw[:, :-1], raw[:, -1]) if self.bias else (raw, np.zeros(len(raw)))
        constant = self.layout.constant or 1
        if self.dual:
            assert sample.data.codes is not None
            counts = w * (2 * sample.data.codes - 1) if self.dual == "counts" else w
            w, bias = counts @ sample.data.X, bias + counts.sum(axis=1) * self.layout.constant**2
        elif self.bias_place:
            w, bias = (w[:, 1:], w[:, 0] * constant) if self.bias_place == "first" else (w[:, :-1], w[:, -1] * constant)
        return np.column_stack([self.bias_sign * bias - self.threshold + 0, w])

    def _visits(self, report: Report, sample: Sample, turns: Ints, moved: Any) -> Visits:
        events, loops, _, counts = report.turns[turns].T
        ends = np.flatnonzero((loops == self.loops[-1]) & (counts > 0) & (turns < DETAILED))
        ends = ends[ends > 0]
        steps = np.cumsum(moved) - 1
        clues, X = [], sample.data.X[:1000]
        has_twins = len(np.unique(X, axis=0)) < len(X)  # which a value cannot tell apart
        # Changes that are made outside this loop would put the visits out of step with the moves.
        for path, by_index in self.clues if len(ends) and moved[ends].sum() == steps[ends[-1]] else ():
            values = report.ragged(path, turns[ends], report.peers(self.loops[0]))
            named = (Clue(path, rows_named(values, sample, is_index), is_index) for is_index in {False, by_index})
            clues += [
                clue
                for clue in named
                if sum(map(bool, map(len, clue.rows))) > (0.3 if has_twins and not clue.is_index else 0.8) * len(ends)
            ][:1]
        clues.sort(key=lambda clue: clue.is_index)
        root = report.loops.get(self.loops[0])
        exhausted = self.is_for and root is not None and not root.broken
        epochs = int(counts[loops == self.loops[0]].max(initial=0))
        inner = report.loops.get(self.loops[-1])
        left = (np.diff(counts[ends], append=0) != 1) & bool(inner and inner.broken)
        turned = steps[ends - 1], moved[ends], left, events[ends - 1]
        return Visits(*turned, clues, self.is_random, self.by_feature, epochs, exhausted)


_NO_ROWS = np.zeros(0, int)


@np.errstate(all="ignore")
def rows_named(values: list[Floats], sample: Sample, by_index: bool) -> list[Ints]:
    """The rows that each value of a variable names: by their places, or by being those rows."""
    m = len(sample.data.X)
    if by_index:
        return [v.astype(int) if len(v) and ((v % 1 == 0) & (v >= 0) & (v < m)).all() else _NO_ROWS for v in values]

    def key(row: Floats) -> bytes:
        return (row.astype(np.float32) + 0).tobytes()

    def look_up(value: Floats, width: int, places: dict[bytes, int]) -> Ints:
        rows = [places.get(key(row), -1) for row in value.reshape(-1, width)] if len(value) % width == 0 else [-1]
        return _NO_ROWS if -1 in rows else np.array(rows, int)

    telling = next((value for value in reversed(values) if len(value)), np.zeros(0))
    with np.errstate(all="ignore"):
        for form in sample.forms:
            width = form.shape[1]
            if (
                len(telling) % width
                or not len(telling)
                or not (form.astype(np.float32) == telling[:width].astype(np.float32)).all(axis=1).any()
            ):
                continue
            places = {key(row): place for place, row in enumerate(form)}
            # A point that is in both classes cannot be told from itself.
            for place, row in enumerate(form) if len(places) < m else ():
                if sample.targets[place] != sample.targets[places[key(row)]] or places[key(row)] < 0:
                    places[key(row)] = -1
            return [look_up(value, width, places) for value in values]
    return [_NO_ROWS] * len(values)
