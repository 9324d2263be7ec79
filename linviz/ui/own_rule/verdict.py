"""The words of the verdict card, for each state that the open code can be in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linviz.debug.rules import Recording
from linviz.narration import Numbers
from linviz.ui.own_rule.bench import Bench

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis

_FINEST = 9  # digits; a difference beyond these is rounding


class Compared(NamedTuple):
    name: str
    before: str
    after: str
    colour: str  # of the theme
    remark: str = ""


@dataclass(frozen=True)
class Verdict:
    headline: str
    message: str = ""
    settings: str = ""
    numbers: tuple[Compared, ...] = ()
    error: str = ""
    note: str = ""
    error_line: int = 0  # in the text that was tried


def verdict_on(bench: Bench, write: Numbers) -> Verdict:
    attempt, recording = bench.attempt, bench.recording
    if bench.running and (attempt is None or bench.failure is not None):
        return Verdict("Running your code…")
    if bench.failure is not None and bench.code is not None:
        line = getattr(bench.failure, "line", 0)
        kept = "The plot still shows the last run that worked. " if attempt else ""
        note = f"{kept}Edit the code and save it to try again."
        text = quoted(bench.code.source.text, line)
        return Verdict("linviz could not follow this code", str(bench.failure), error=text, note=note, error_line=line)
    if attempt is None or recording is None:
        return Verdict("It has not been run", note="Ctrl+R runs it.")
    error, line = _error(recording), recording.error_line
    if attempt.code is None:
        note = "These steps were saved as numbers, and no code runs. They fit only this data."
        return Verdict("A recording", error=error, note=note, error_line=line)
    if bench.running:
        return Verdict("Running your code again…")
    if (found := attempt.diagnosis) is None:
        if bench.checking:
            return Verdict("Checking your code…", "You can step through it meanwhile.", error=error, error_line=line)
        return Verdict("Not checked", error=error, note="Ctrl+R runs it again and checks it.", error_line=line)
    message = "" if found.message in (recording.error, found.headline, f"{found.headline}.") else found.message
    notes = " ".join(note for note in found.notes if note != recording.error)
    return Verdict(found.headline, message, found.settings, compared(found, write), error, notes, line)


def quoted(text: str, line: int) -> str:
    return text.split("\n", line)[line - 1].strip()[:200] if 0 < line <= text.count("\n") + 1 else ""


def _error(recording: Recording) -> str:
    return "\n    ".join(filter(None, (recording.error[:220], quoted(recording.source, recording.error_line))))


def compared(found: Diagnosis, write: Numbers) -> tuple[Compared, ...]:
    step, yours, expected = found.first_difference, found.yours, found.expected
    if step is None or (yours is None and expected is None):
        return ()
    if yours is not None and expected is not None:
        # Enough digits and entries to show the difference.
        finer = [Numbers(digits, most) for most in (write.entries, 12) for digits in range(write.digits, _FINEST + 1)]
        write = next((more for more in finer if more.vector(yours) != more.vector(expected)), write)
        if write.vector(yours) == write.vector(expected):
            return ()
    weights = found.recording.weights
    before = f"{write.vector(weights[step - 1])}  →  " if 0 < step <= len(weights) else ""
    unmoved = bool(before) and yours is not None and np.array_equal(yours, weights[step - 1])
    after = "no further update" if yours is None else "no change" if unmoved else write.vector(yours)
    rows = [Compared("yours", before, after, "cause")]
    rows += [] if expected is None else [Compared("reference", before, write.vector(expected), "guess")]
    return *rows[:-1], rows[-1]._replace(remark="bias first" if found.recording.kind == "classifier" else "")
