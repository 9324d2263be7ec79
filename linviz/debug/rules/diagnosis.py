"""Run a rule on probes and on the user's data, and say whether it is right."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from linviz.data import Dataset, Floats, counted
from linviz.debug.rules.judge_axis import judge_axis
from linviz.debug.rules.judge_classifier import judge_classifier
from linviz.debug.rules.playback import LIMITS, RecordedRule, check_data, kind_or_failure
from linviz.debug.rules.probes import Case, Judgement, Mistake, Probe, overflow, probes
from linviz.debug.rules.process import Limits, perform
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.source import Kind, Source
from linviz.engine import Run
from linviz.errors import Progress, unwatched

_WIDTHS: dict[Kind, tuple[int, ...]] = {"classifier": (2, 1, 3), "pca": (2, 3, 4)}
_WIDEST_PROBE = 64
_RIGHT = {"pca": "It is a right way to find the first axis.", "classifier": "Every step is a right perceptron update."}
_BROKEN = ("hung", "failed", "misshapen")


@dataclass(frozen=True, eq=False, kw_only=True)
class Diagnosis:
    message: str
    recording: Recording  # of the rule on `data`, without its variables
    diagnosis: str | None = None  # the mistake's id
    first_difference: int | None = None  # a step of `recording`; one past its last if the rule should have gone on
    yours: Floats | None = None  # the rule's weights at that step; None if it had stopped
    expected: Floats | None = None  # what the reference does from the step before; None if it stops there
    data: Dataset | None = None  # on which the mistake showed: the user's own if it shows there, or else a probe
    reference: Run | None = None  # the built-in rule on `data`, with the user's start and rate
    notes: list[str] = field(default_factory=list)  # worth knowing, but no fault

    @property
    def correct(self) -> bool:
        return self.diagnosis is None

    def run(self) -> Run | None:
        """The user's rule on `data`, if it made any step."""
        return RecordedRule.of(self.recording).run(self.data) if self.data and len(self.recording.weights) else None

    def result(self) -> dict[str, Any]:
        """What `linviz check --json` prints."""
        names = ("correct", "first_difference", "diagnosis", "message", "notes")
        numbers = {"yours": self.yours, "expected": self.expected}
        numbers_or_null = {name: None if value is None else _for_json(value) for name, value in numbers.items()}
        place = {"line": self.line, "data": self.data and self.data.name}
        return {name: getattr(self, name) for name in names} | numbers_or_null | place

    @property
    def line(self) -> int | None:
        """Of the error, or of the yield that differs, from 1."""
        lines, step = self.recording.lines, self.first_difference
        if step is None:
            return None
        return (int(lines[step]) if step < len(lines) else self.recording.error_line) or None


def _for_json(values: Floats) -> list[float | None]:
    return [float(value) if np.isfinite(value) else None for value in values]


def diagnose(
    path: str | Path, data: Dataset | None = None, progress: Progress = unwatched, limits: Limits = LIMITS
) -> Diagnosis:
    """Judge by behaviour alone. With data, the probes count only for mistakes that no choice of units excuses."""
    source = Source.read(path)
    kind = kind_or_failure(source, limits, progress)
    if isinstance(kind, Recording):
        return Diagnosis(message=kind.error, recording=kind, diagnosis="unknown", first_difference=0)

    def tried(wanted: list[Probe], limits: Limits = limits, progress: Progress = progress) -> list[Case]:
        recordings = perform(source, kind, [probe.trial for probe in wanted], limits, progress)
        return [Case(*pair) for pair in zip(wanted, recordings, strict=False)]

    def nearly_done(fraction: float) -> None:
        progress(1)

    notes = []
    if data is not None:
        check_data(kind, data)
        width = data.X.shape[1]
        own = _all_probes(kind, width if min(_WIDTHS[kind]) <= width <= _WIDEST_PROBE else 2)
        cases = tried([Probe(data, "given"), *own])
        if len(cases) == 1:  # it took the process with it, but the probes may still tell why
            cases += tried(own, replace(limits, patience=limits.patience / 3), nearly_done)
        counting = cases[:1]
    else:
        cases = tried(_all_probes(kind, 2))
        width, misfit = 2, next((case for case in cases if _misfit(case) and case.fair), None)
        if _misfit(cases[0]) and (fitting := [case for case in cases if _width(case) != 2 and not _misfit(case)]):
            width = _width(fitting[0])
            cases = tried(probes(kind, width), progress=nearly_done)
        counting = [case for case in cases if case.fair and (_width(case) == width or not _misfit(case))]
        if misfit and _width(misfit) != width:
            notes.append(f"It does not run on data with {counted(_width(misfit), 'column')}. {misfit.recording.error}")
    return _conclude(kind, cases, counting, notes)


def _all_probes(kind: Kind, width: int) -> list[Probe]:
    others = [replace(probes(kind, other)[0], purpose="general") for other in _WIDTHS[kind] if other != width]
    return probes(kind, width) + others


def _width(case: Case) -> int:
    return int(case.probe.data.X.shape[1])


def _misfit(case: Case) -> bool:
    """It failed at once, as a rule written for some other number of columns does."""
    return case.recording.ending in ("failed", "misshapen") and len(case.recording.weights) <= 1


def _conclude(kind: Kind, cases: list[Case], counting: list[Case], notes: list[str]) -> Diagnosis:
    """`counting` are the cases in which any fault counts."""
    judged = [case for case in cases if len(case.recording.finite_weights) and (case in counting or not _misfit(case))]
    judgement = (judge_axis if kind == "pca" else judge_classifier)(judged) if judged else Judgement([], {})
    advice = "The very first weights are not numbers: check how the start is made."
    unjudged = [case for case in counting if case not in judged]
    stillborn = [overflow(case, advice) for case in unjudged if case.recording.ending == "overflowed"]
    failed = [case for case in counting if case.recording.ending in _BROKEN]
    broken = [Mistake("unknown", case, len(case.recording.weights), case.recording.error) for case in failed]
    found = [mistake for mistake in judgement.mistakes if mistake.on_any_data or mistake.case in counting]
    named = [mistake for mistake in found if mistake.id not in ("unknown", "stops-early")]
    first = next(iter([*named, *stillborn, *broken, *found]), None)
    if first is None:
        case = counting[0]
        notes += judgement.remarks
        notes += [f"On other data: {mistake.message}" for mistake in judgement.mistakes[:1]]
        if case.given and case.recording.ending == "cut":
            last = len(case.recording.weights) - 1
            notes.append(f"It was still going at step {last:,}, and was followed no further.")
        return Diagnosis(message=_RIGHT[kind], notes=notes, **_evidence(case, judgement))
    # If the same mistake shows on the user's own data, that is where they will want to see it.
    first = next((other for other in found if other.id == first.id != "unknown" and other.case.given), first)
    notes += [mistake.message for mistake in broken[:1] if mistake is not first]
    step, weights = first.step, first.case.recording.weights
    yours = np.array(weights[step]) if step < len(weights) else None
    told = Diagnosis(message=first.message, notes=notes, **_evidence(first.case, judgement))
    return replace(told, diagnosis=first.id, first_difference=step, yours=yours, expected=first.expected)


def _evidence(case: Case, judgement: Judgement) -> dict[str, Any]:
    reference = judgement.references.get(case)
    data = case.probe.data
    return {"recording": case.recording, "data": data, "reference": reference and reference.run(data)}
