"""Which recordings came from a file that the user opened on purpose. Only those are ever run again.

This is kept beside the demos and never in them, so nothing that is saved, opened or undone can make code run.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

import numpy as np

from linviz.algorithms import PCA, Perceptron
from linviz.data import Dataset, Label
from linviz.debug.rules import Limits, RecordedRule, Recording
from linviz.debug.rules.playback import check_data
from linviz.document import Demo
from linviz.document.changes import with_data, with_rule
from linviz.engine import Algorithm
from linviz.errors import InputError, Progress
from linviz.ui.own_rule.programs import Code, Programs

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis
    from linviz.debug.rules.ways import Followed
    from linviz.ui.own_rule.giving import Giving

Wanted = Literal["same", "own", "screen"]  # which data: as in the last run, the file's own, or the demo's
IN_FULL = Limits().steps


@dataclass(eq=False)
class Attempt:
    """What a recording was made from, and what has been found out about it."""

    data: Dataset
    classes: tuple[Label, ...]
    code: Code | None = None  # None if it came as data
    followed: Followed | None = None
    given: Dataset | None = None  # to the code, which may have changed it; None for its own data or an example
    has_own_data: bool = False
    takes_data: bool = False
    in_full: bool = False  # it was not cut short to be quick
    checked: bool = False  # a check has run to its end
    diagnosis: Diagnosis | None = None
    is_evidence: bool = False  # the diagnosis's steps and events are those of this recording
    needs_probe: bool = False  # the mistake showed only on other data
    giving: Giving | None = None  # of the line at fault, once that is found
    came_from: Demo | None = None  # the user's own data, if this is on a probe

    @property
    def on_own_data(self) -> bool:
        return self.followed is not None and self.followed.own_data

    @property
    def fault_is_elsewhere(self) -> bool:
        """In another of the file's learners."""
        runs = self.followed, self.diagnosis and self.diagnosis.followed
        return len({(run.plan.function, run.plan.span) for run in runs if run}) > 1


def followed_paths(followed: Followed | None) -> tuple[str, ...]:
    """Of the variables that hold the weights and the bias, or a PCA's answer."""
    guess = getattr(followed and followed.way, "guess", None)
    return () if guess is None else (*guess.paths, *([guess.answer.moment[0]] if guess.answer else []))


def built_in(labelled: bool) -> Algorithm:
    """The rule that takes over the data when the user's is gone."""
    return Perceptron() if labelled else PCA()


class Attempts:
    """`recorded` and `up_to_date` run code, and belong in a worker."""

    def __init__(self) -> None:
        self.programs = Programs()
        self.open_path: Path | None = None  # only this file is run when the data changes
        self._attempts: WeakKeyDictionary[Recording, Attempt] = WeakKeyDictionary()

    def of(self, demo: Demo) -> Attempt | None:
        if not isinstance(demo.algorithm, RecordedRule):
            return None
        return self._attempts.setdefault(demo.algorithm.recording, Attempt(demo.data, demo.classes))

    def _holding(self, demo: Demo, followed: Followed, like: Attempt) -> Demo:
        if not same_rows(followed.data, demo.chosen_data()):
            demo = replace(with_data(demo, followed.data), step=demo.step)
        # A twin is the key: the attempt holds the original, and would keep its own entry alive.
        recording = replace(followed.recording)
        self._attempts[recording] = replace(like, data=demo.data, classes=demo.classes, followed=followed)
        return replace(demo, algorithm=RecordedRule.of(recording))

    def recorded(self, demo: Demo, code: Code, wanted: Wanted, in_full: bool, progress: Progress) -> Demo:
        """If the same file is on screen already, the step and the view stay."""
        earlier = self.of(demo)
        with self.programs.lend(code) as program:
            labelled = program.kind(progress) == "classifier"
            has_own, takes = program.has_own_data(progress), program.takes_data(progress)
            same_file = earlier and earlier.code and earlier.code.source.path == code.source.path
            if not same_file or demo.algorithm.needs_labels != labelled:
                rule = built_in(labelled)
                if earlier and earlier.code and (earlier.given is None or earlier.came_from):
                    demo = with_data(demo, rule.example.make(), rule.example)  # the data was only the other code's
                elif earlier and earlier.given is not None and not same_rows(earlier.given, demo.chosen_data()):
                    demo = with_data(demo, earlier.given)  # as it was before the other code reshaped it
                demo, earlier = with_rule(demo, rule), None
            if not takes or (has_own and (wanted == "own" or (wanted == "same" and earlier is None))):
                given = None
            else:
                given = earlier.given if earlier and wanted == "same" else demo.chosen_data()
            steps = IN_FULL if in_full else None
            try:
                followed = program.record(given, progress, steps)
            except InputError:
                if given is None or earlier is not None or wanted != "same":
                    raise
                # The code may be written for another number of columns than happens to be on screen.
                followed = program.record(given := None, progress, steps)
            if followed.recording.ending == "cut" and len(followed.recording.weights) <= demo.step and not in_full:
                followed = program.record(given, progress, demo.step + 1)  # a quick run fell short of the moment
        came_from = earlier.came_from if earlier and earlier.given is given else None
        like = Attempt(demo.data, demo.classes, code, None, given, has_own, takes, in_full, came_from=came_from)
        return self._holding(demo, followed, like)

    def up_to_date(self, demo: Demo, progress: Progress) -> Demo:
        """Steps that were made on other data must never be shown on this."""
        for pin in demo.pins:
            self.of(pin.demo)
        attempt = self.of(demo)
        if attempt is None or (same_rows(attempt.data, demo.data) and attempt.classes == demo.classes):
            return demo
        labelled = demo.algorithm.needs_labels
        if attempt.code is None or attempt.code.source.path != self.open_path:
            return replace(demo, algorithm=built_in(labelled))
        if not attempt.takes_data:
            name = attempt.code.source.path.name
            raise InputError(f"“{name}” learns only from its own data. Change that in the code, or close the code.")
        try:
            check_data("classifier" if labelled else "pca", demo.chosen_data())
        except InputError:
            return demo  # a drawing with too few points as yet, which staging explains
        with self.programs.lend(attempt.code) as program:
            followed = program.record(given := demo.chosen_data(), progress)
        like = Attempt(demo.data, demo.classes, attempt.code, None, given, attempt.has_own_data, True)
        return self._holding(demo, followed, like)

    def evidence(self, demo: Demo, attempt: Attempt) -> Demo:
        """The very run in which the mistake was found."""
        found = attempt.diagnosis
        assert found is not None and found.followed is not None
        came_from = demo if attempt.needs_probe else attempt.came_from
        given = attempt.given if not attempt.needs_probe else None if found.followed.own_data else found.followed.data
        like = replace(
            attempt, given=given, checked=True, is_evidence=True, needs_probe=False, came_from=came_from, in_full=False
        )
        return self._holding(demo, found.followed, like)


def same_rows(first: Dataset, second: Dataset) -> bool:
    return first is second or (first.X.shape == second.X.shape and _bytes(first) == _bytes(second))


def _bytes(data: Dataset) -> bytes:
    return data.X.tobytes() + (b"" if data.codes is None else data.codes.astype("i4").tobytes())


def retraces(found: Diagnosis, followed: Followed) -> bool:
    """Whether this run reaches the wrong moment by the same steps and lines. Random numbers may prevent that."""
    if found.followed is None or not same_rows(found.followed.data, followed.data):
        return False
    steps = slice(None if found.first_difference is None else found.first_difference + 1)
    events = slice(0 if found.event is None else found.event + 1)
    same_steps = found.followed.recording.weights[steps].tobytes() == followed.recording.weights[steps].tobytes()
    return same_steps and np.array_equal(found.followed.trail.lines[events], followed.trail.lines[events])
