"""The verdict on the user's code, as plain data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Dataset, Floats
from linviz.debug.rules.playback import RecordedRule
from linviz.debug.rules.process import LIMITS, Limits
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.ways import Followed
from linviz.engine import Run
from linviz.errors import Progress, unwatched

CANNOT_TELL = "linviz cannot tell"
MISTAKES = {
    "zero-one-labels": "Labels of 0 and 1 are mixed up with −1 and +1",
    "strict-inequality": "A score of 0 passes as right",
    "no-bias": "The bias never moves",
    "bias-per-feature": "The bias moves too often",
    "wrong-sign": "The update has a wrong sign",
    "stops-early": "It stops too soon",
    "wrong-pocket": "The pocket does not keep the best weights",
    "wrong-average": "The average is wrong",
    "not-centred": "The data is not centred",
    "not-normalised": "w is not normalised",
    "diverged": "It diverges",
    "unknown": "This step is wrong",
}


def _unnamed(words: Iterable[str]) -> str:
    return " ".join("…" if word.isidentifier() and word != "T" else word for word in words)


class Fix(NamedTuple):
    """One line, changed so that the code passes."""

    line: int  # in the cell, for a notebook
    old: str
    new: str
    cell: int | None
    source_line: int  # in the whole text

    def applied_to(self, text: str) -> str:
        lines = text.split("\n")
        lines[self.source_line - 1] = self.new
        return "\n".join(lines)

    @property
    def change(self) -> str:
        """What goes and what comes, with every variable's name left out."""
        old, new = (re.findall(r"\w+=|\w+|[-+*/<>=!]=|\*\*|\S", line) for line in (self.old, self.new))
        changes = [each for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"]
        if not changes:
            return "another indentation"
        gone = _unnamed(word for _, start, end, _, _ in changes for word in old[start:end])
        come = _unnamed(word for _, _, _, start, end in changes for word in new[start:end])
        if gone == come or sorted(old) == sorted(new):
            return "another order" if sorted(old) == sorted(new) else "another name"
        return f"“{come}” for “{gone}”" if gone and come else f"“{come}” added" if come else f"“{gone}” taken out"

    @property
    def where(self) -> str:
        return f"line {self.line}" if self.cell is None else f"cell {self.cell}, line {self.line}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Diagnosis:
    file: str
    correct: bool | None  # None if linviz cannot tell
    headline: str
    message: str
    recording: Recording  # of the code on `data`, without its variables
    diagnosis: str | None = None  # the mistake's id
    family: str | None = None
    following: str = ""
    settings: str = ""
    first_difference: int | None = None  # a step of `recording`; one past its last if the code should have gone on
    yours: Floats | None = None  # the code's weights at that step; None if it had stopped
    expected: Floats | None = None  # what the reference does from the step before; None if it stops there
    line: int | None = None  # of the error, or of the update that differs, in the whole text
    row: int | None = None  # of `data`, that the wrong moment is about
    event: int | None = None  # the wrong moment, in the trail of `followed`
    data: Dataset | None = None  # on which the mistake showed: the user's own if it shows there, or else a probe
    followed: Followed | None = None
    reference: Run | None = None  # the built-in rule on `data`, with the user's start and rate
    notes: list[str] = field(default_factory=list)  # worth knowing, but no fault
    fix: Fix | None = None
    search: Any = field(default=None, repr=False)  # what `Program.locate` goes on, until it has
    has_neighbours: bool = field(default=False, repr=False)  # other learners, which that will judge too

    @property
    def searchable(self) -> bool:
        return self.search is not None or self.has_neighbours

    def run(self) -> Run | None:
        """The user's code on `data`, if it made any step."""
        return RecordedRule.of(self.recording).run(self.data) if self.data and len(self.recording.weights) else None

    def __repr__(self) -> str:
        return f"<Verdict on {self.file}: {self.headline}>"

    def _repr_html_(self) -> str:
        """What a notebook shows: the verdict, the line, and a player at the first wrong step."""
        from linviz.notebook import displayed

        reference = (self.reference.algorithm, self.reference.data) if self.reference else (None, None)
        return displayed((*reference, replace(self, reference=None, followed=None, search=None)), self.message)

    def result(self) -> dict[str, Any]:
        """What `linviz check --json` prints."""
        names = ("file", "correct", "family", "following", "diagnosis", "message", "first_difference", "line", "notes")
        numbers = {"yours": self.yours, "expected": self.expected}
        numbers_or_null = {name: None if value is None else _for_json(value) for name, value in numbers.items()}
        fix = self.fix and {"line": self.fix.line, "old": self.fix.old, "new": self.fix.new}
        if fix and self.fix and self.fix.cell is not None:
            fix["cell"] = self.fix.cell
        return (
            {name: getattr(self, name) for name in names}
            | numbers_or_null
            | {"data": self.data and self.data.name, "fix": fix}
        )


def _for_json(values: Floats) -> list[float | None]:
    return [float(value) if np.isfinite(value) else None for value in values]


def diagnose(
    path: str | Path, data: Dataset | None = None, progress: Progress = unwatched, limits: Limits = LIMITS
) -> Diagnosis:
    """Judge a file by its behaviour, without looking for a fix."""
    from linviz.debug.rules.program import Program  # which makes diagnoses
    from linviz.debug.rules.source import Source

    with Program(Source.read(path), limits=limits) as program:
        return program.diagnose(data, progress)
