"""Which recordings came from a file that the user opened on purpose. Only those are ever run again.

This is kept beside the demos and never in them, so nothing that is saved, opened or undone can make code run.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from linviz.algorithms import PCA, Perceptron
from linviz.data import Dataset, Label
from linviz.debug.rules import Limits, RecordedRule, Recording, record, rule_kind
from linviz.debug.rules.playback import check_data
from linviz.document import Demo
from linviz.document.changes import with_rule
from linviz.errors import InputError, Progress
from linviz.numerics.compiling import no_compiling
from linviz.views import Mark, Moment, View, Viewport
from linviz.views.other_run import other_run_marks

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis

# Many mistakes make a rule endless, and its verdict should not wait for every step that could be recorded.
AT_FIRST, IN_FULL = Limits(steps=20_000), Limits()


@dataclass(eq=False)
class Attempt:
    """What a recording was made on, and what has been found out about it."""

    path: Path | None  # None if it came as data
    data: Dataset
    classes: tuple[Label, ...]
    checked: bool = False  # a check has been started
    diagnosis: Diagnosis | None = None
    is_evidence: bool = False  # the diagnosis's step numbers are those of this recording
    needs_probe: bool = False  # the mistake showed only on other data
    came_from: Demo | None = None  # the user's own data, if this is on a probe


class NoSteps(InputError):
    def __init__(self, recording: Recording, path: Path) -> None:
        super().__init__(f"“{recording.title}” made no step. {recording.error}")
        self.recording, self.path = recording, path


class Attempts:
    """All but `of` run code, and belong in a worker."""

    def __init__(self) -> None:
        self._attempts: WeakKeyDictionary[Recording, Attempt] = WeakKeyDictionary()

    def of(self, demo: Demo) -> Attempt | None:
        if not isinstance(demo.algorithm, RecordedRule):
            return None
        return self._attempts.setdefault(demo.algorithm.recording, Attempt(None, demo.data, demo.classes))

    def _holding(self, demo: Demo, recording: Recording, path: Path) -> Demo:
        if not len(recording.weights):
            raise NoSteps(recording, path)
        self._attempts[recording] = Attempt(path, demo.data, demo.classes)
        return replace(demo, algorithm=RecordedRule.of(recording))

    def opened(self, demo: Demo, path: Path, progress: Progress, limits: Limits = AT_FIRST) -> Demo:
        """Record the file. If the rule is already on screen, the step and the view stay."""
        kind, attempt = rule_kind(path, progress), self.of(demo)
        again = attempt is not None and attempt.path == path and demo.algorithm.needs_labels == (kind == "classifier")
        if kind is not None and not again:
            demo = with_rule(demo, Perceptron() if kind == "classifier" else PCA())
        demo = self._holding(demo, record(path, demo.chosen_data(), progress, limits), path)
        if again and attempt is not None and attempt.data is demo.data and (new := self.of(demo)) is not None:
            new.came_from = attempt.came_from
        return demo

    def up_to_date(self, demo: Demo, progress: Progress) -> Demo:
        """Steps that were made on other data must never be shown on this."""
        for pin in demo.pins:
            self.of(pin.demo)
        attempt = self.of(demo)
        if attempt is None or (_same_rows(attempt.data, demo.data) and attempt.classes == demo.classes):
            return demo
        labelled = demo.algorithm.needs_labels
        if attempt.path is None:
            return replace(demo, algorithm=Perceptron() if labelled else PCA())
        try:
            check_data("classifier" if labelled else "pca", demo.chosen_data())
        except InputError:
            return demo  # a drawing with too few points as yet, which staging explains
        return self._holding(demo, record(attempt.path, demo.chosen_data(), progress, AT_FIRST), attempt.path)

    def evidence(self, demo: Demo, attempt: Attempt, progress: Progress) -> Demo:
        """The very run in which the mistake was found, at the step that differs."""
        found, path = attempt.diagnosis, attempt.path
        assert found is not None and found.data is not None and found.first_difference is not None and path is not None
        on_probe, before = not is_on(found, demo), demo
        if on_probe:
            look = replace(demo.look, zoom="fit", guess="none", row=0, main="auto", x=0, y=1, z=2)
            demo = replace(demo, data=found.data, generator=None, classes=(), look=look)
        recording = record(path, found.data, progress, AT_FIRST)  # the check kept no local variables
        demo = self._holding(demo, recording if retraces(found, recording) else replace(found.recording), path)
        shown = self.of(demo)
        assert shown is not None
        shown.checked, shown.diagnosis, shown.is_evidence = True, found, True
        shown.came_from = before if on_probe else attempt.came_from
        return replace(demo, step=found.first_difference)


def _same_rows(first: Dataset, second: Dataset) -> bool:
    return first is second or (first.X.shape == second.X.shape and _bytes(first) == _bytes(second))


def _bytes(data: Dataset) -> bytes:
    return data.X.tobytes() + (b"" if data.codes is None else data.codes.astype("i4").tobytes())


def is_on(found: Diagnosis, demo: Demo) -> bool:
    """Whether the mistake showed on this demo's data, and not on a probe."""
    return found.data is not None and _same_rows(found.data, demo.chosen_data())


def retraces(found: Diagnosis, recording: Recording) -> bool:
    """A rule that draws random numbers may take other steps each time."""
    upto = slice(None if found.first_difference is None else found.first_difference + 1)
    return found.recording.weights[upto].tobytes() == recording.weights[upto].tobytes()


def reference_marks(attempt: Attempt | None, view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
    """The built-in rule, over a faulty one. At the first difference: what it does from the user's step before."""
    if attempt is None or attempt.needs_probe or moment.state is None:
        return []
    found = attempt.diagnosis
    if found is None or found.correct or found.reference is None:
        return []
    reference, step, name = found.reference, moment.shown.step, "reference"
    stopped_short = moment.shown.outcome is not None and step + 1 == found.first_difference
    if attempt.is_evidence and found.expected is not None and (step == found.first_difference or stopped_short):
        weights, name = found.expected, "reference, next step" if stopped_short else name
    else:
        with no_compiling():
            last = reference.epoch_start(2) - 1 if reference.stepper.restarts else reference.known
            weights = reference[min(step + reference.algorithm.preamble, last)].weights
    model = reference.first_model.with_weights(weights)
    return other_run_marks(view, moment, viewport, reference, model, name, "guess", 1)
