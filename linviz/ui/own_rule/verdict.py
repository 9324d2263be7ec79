"""The words of the verdict card, for each state that the open code can be in."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.debug.rules import Recording
from linviz.narration import Numbers
from linviz.narration.notation import Terms, spelled
from linviz.ui.own_rule.bench import Bench
from linviz.ui.own_rule.giving import Giving
from linviz.ui.own_rule.variables import shortened

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis

_FINEST = 9  # digits; a difference beyond these is rounding
_ONLY_NUMBERS = re.compile(r"Here the \w+ should become \([^)]*\), and not \([^)]*\)\.")


class Compared(NamedTuple):
    """A line of numbers under the verdict."""

    name: str
    value: str
    colour: str = "ink"  # of the theme
    remark: str = ""
    is_code: bool = False  # or else the value is typeset


@dataclass(frozen=True)
class Verdict:
    headline: str
    message: str = ""
    settings: str = ""
    numbers: tuple[Compared, ...] = ()
    error: str = ""
    note: str = ""
    error_line: int = 0  # in the text that was tried


def verdict_on(bench: Bench, write: Numbers, line_is_shown: bool = False) -> Verdict:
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
    if line_is_shown and attempt.giving is not None and found.fix is not None:
        numbers = _given(found, attempt.giving, attempt.code.source.where(found.fix.source_line), write)
    else:
        numbers = compared(found, write)
    if numbers and _ONLY_NUMBERS.fullmatch(message):
        message = ""  # they are typeset below it, in the notation
    return Verdict(found.headline, message, found.settings, numbers, error, notes, line)


def quoted(text: str, line: int) -> str:
    return text.split("\n", line)[line - 1].strip()[:200] if 0 < line <= text.count("\n") + 1 else ""


def _error(recording: Recording) -> str:
    return "\n    ".join(filter(None, (recording.error[:220], quoted(recording.source, recording.error_line))))


def _before(found: Diagnosis) -> Floats | None:
    """The weights from which the wrong step began."""
    step, weights = found.first_difference or 0, found.recording.weights
    return weights[step - 1] if 0 < step <= len(weights) else None


def compared(found: Diagnosis, write: Numbers) -> tuple[Compared, ...]:
    yours, expected, before = found.yours, found.expected, _before(found)
    if found.first_difference is None or (yours is None and expected is None):
        return ()
    if yours is not None and expected is not None:
        # Enough digits and entries to show the difference.
        sizes = [(digits, most) for most in (write.entries, 12) for digits in range(write.digits, _FINEST + 1)]
        finer = (replace(write, digits=digits, entries=most) for digits, most in sizes)
        write = next((more for more in finer if more.vector(yours) != more.vector(expected)), write)
        if write.vector(yours) == write.vector(expected):
            return ()
    is_classifier = found.recording.kind == "classifier"
    terms = Terms(write.notation.style, any(each is not None and each[0] != 0 for each in (yours, expected, before)))

    def written(weights: Floats) -> str:
        text = f"w = {write.vector(terms.as_written(weights) if is_classifier else weights)}"
        text += f",  b = {write(weights[0])}" if is_classifier and terms.apart else ""
        return spelled(text, write.notation.letters(is_classifier))

    unmoved = before is not None and (yours is None or np.array_equal(yours, before))
    right = "a known rule" if found.correct is None else "should be"
    rows = [] if before is None or unmoved else [Compared("before", written(before), "muted")]
    rows += [] if expected is None else [Compared(right, written(expected))]
    if (result := before if yours is None else yours) is not None:
        remark = "and it makes no further update" if yours is None else "unchanged" if unmoved else ""
        rows.append(Compared("yours", written(result), "cause", remark))
    return tuple(rows)


def _given(found: Diagnosis, giving: Giving, where: str, write: Numbers) -> tuple[Compared, ...]:
    def value(text: str) -> str:
        digits = (
            digits for digits in range(write.digits + 1, 18) if len({shortened(t, digits) for t in giving[1:3]}) > 1
        )
        return (f"{giving.name} = " if giving.name else "") + shortened(text, next(digits, 17))

    if worked := _worked_score(found, giving.should, write):
        gives = write(number) if math.isfinite(number := _number(giving.gives)) else ""
        if gives and gives != write(_number(giving.should)):
            return Compared("should be", worked), Compared(f"{where} gives", gives, "cause")
    should = Compared("should be", value(giving.should), is_code=True)
    return should, Compared(f"{where} gives", value(giving.gives), "cause", is_code=True)


def _number(text: str) -> float:
    """NaN if the text is none. An array may hold just one."""
    try:
        return float(text.strip("[]"))
    except ValueError:
        return math.nan


def _worked_score(found: Diagnosis, should: str, write: Numbers) -> str:
    """The formula and the arithmetic of the wrong moment's score, if that is what the line should give."""
    data, row, before = found.data, found.row, _before(found)
    if data is None or data.codes is None or row is None or before is None or found.family != "perceptron":
        return ""
    terms, sign = Terms(write.notation.style, bool(found.recording.weights[:, 0].any())), 2 * int(data.codes[row]) - 1
    product, bias = float(before[1:] @ data.X[row]), float(before[0])
    numbers = f"{write(product)} {write.term(bias)}" if terms.bias else write(product)
    signed = terms.signed_score, f"({'+' if sign > 0 else '−'}1) ({numbers})", sign
    for formula, working, factor in (signed, (terms.score, numbers, 1)):
        if math.isclose(score := factor * (product + bias), _number(should), rel_tol=1e-9):
            sides = dict.fromkeys([spelled(formula, write.notation.letters(True)), working, write(score)])
            return " = ".join(sides)
    return ""
