"""Where to pause, and what that means for one run: a test that is applied to a block of consecutive steps."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from linviz.data import Bools, listed
from linviz.debug.expressions import Expression, true
from linviz.engine import Block, Run
from linviz.errors import InputError
from linviz.models import Subspace
from linviz.narration import Numbers, Story, narrator
from linviz.options import Choice, Configurable, Switch, Words, option

KINDS = {"line": "Line", "row": "Point", "event": "Event", "condition": "Condition"}
MOST_BREAKPOINTS = 50  # and as many watches


class Breakpoint(Configurable):
    kind: str = option("condition", "Kind", Choice(KINDS), "What it stops on.")
    value: str = option("", "Value", Words(), "The line, row, event or expression.")
    enabled: bool = option(True, "Enabled", Switch(), "Whether it stops.")


def on_line(code: Mapping[str, str], line: str) -> Breakpoint:
    """The line's text is saved with its number, so that it is not mistaken for a line of another algorithm."""
    return Breakpoint(kind="line", value=f"{list(code).index(line) + 1}: {code[line].strip()}")


def line_of(value: str, code: Mapping[str, str]) -> str | None:
    """The name of the line on which a breakpoint now lies. It follows its text when a rule is edited."""
    number, _, text = (part.strip() for part in value.partition(":"))
    place, names, texts = whole_number(number) - 1, list(code), [line.strip() for line in code.values()]
    if same := [index for index, other in enumerate(texts) if text and other == text]:
        return names[min(same, key=lambda index: abs(index - place))]
    # An option may add to the end of a line of pseudo-code, or take that away again.
    here = texts[place] if 0 <= place < len(texts) else ""
    return names[place] if here and (here.startswith(text) or text.startswith(here)) else None


def line_in(run: Run, value: str) -> str | None:
    """Like `line_of`, whatever the notation and the bias were when the breakpoint was set."""
    return next(filter(None, (line_of(value, code) for code in narrator(run).wordings())), None)


def whole_number(text: str) -> int:
    """0 if it is none."""
    digits = text.strip().replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 16 else 0


Pulse = Callable[[], None]  # called often during long work, which it may cancel

EVENTS = {"epoch": "An epoch ends", "deflate": "Deflation", "worse": "The errors go up", "diverge": "Divergence"}


@dataclass(frozen=True, eq=False)
class Trigger:
    title: str
    # Its answer for a block's first and last step counts only where the run itself begins or ends.
    test: Callable[[Block, Pulse], Bools]
    line: str | None = None  # of the pseudo-code
    row: int | None = None  # of the stepper's data


def title(breakpoint: Breakpoint, run: Run | None, write: Numbers | None = None) -> str:
    """With `write`, a line is quoted in that notation."""
    if breakpoint.kind == "line" and run is not None and write is not None and (line := line_in(run, breakpoint.value)):
        breakpoint = on_line(narrator(run, write).listing, line)
    value = " ".join(breakpoint.value[:200].split())
    if breakpoint.kind == "event":
        chapter = (run and run.stepper.chapter) or "epoch"
        return f"A {chapter} ends" if value == "epoch" != chapter else EVENTS.get(value, value)
    return {"line": f"Line {value}", "row": f"Point {value} causes an update"}.get(breakpoint.kind, value)


def trigger(breakpoint: Breakpoint, run: Run, overview: Block | None = None) -> Trigger:
    """Quick. It refuses a breakpoint that does not suit the run, of which `overview` is a sample."""
    name, value, stepper = title(breakpoint, run), breakpoint.value, run.stepper
    if breakpoint.kind == "line":
        if (line := line_in(run, value)) is None:
            raise InputError("This algorithm has no such line.")
        return Trigger(name, _line_test(run, line), line=line)
    if breakpoint.kind == "row":
        if (row := stepper.data.row_of(whole_number(value))) is None:
            raise InputError("This run learns from no row with that number.")
        if overview is not None and run.newest.updates and (overview.sample < 0).all() and stepper.source_lines is None:
            raise InputError("This algorithm learns from all rows at once, so no one point causes an update.")
        return Trigger(name, lambda block, pulse: block.sample == row, row=row)
    if breakpoint.kind == "event":
        if value not in (tests := event_tests(run)):
            known = "This algorithm has no such event." if value in EVENTS else f"The events are {listed(EVENTS)}."
            raise InputError(known)
        return Trigger(name, lambda block, pulse: tests[value](block))
    expression = Expression(value, run)
    return Trigger(name, lambda block, pulse: true(expression.of(block)))


def _is_last(run: Run, block: Block) -> Bools:
    return np.asarray((block.step == run.known) & run.finished)


def event_tests(run: Run) -> dict[str, Callable[[Block], Bools]]:
    """For the events that this run can have."""
    stepper, errors = run.stepper, run.stepper.measures().get("errors")
    tests: dict[str, Callable[[Block], Bools]] = {}
    if stepper.chapter and stepper.source_lines is None:
        tests["epoch"] = lambda block: np.r_[np.diff(block.epoch) > 0, False] | _is_last(run, block)
        if isinstance(run.first_model, Subspace):
            tests["deflate"] = lambda block: np.r_[False, np.diff(block.epoch) > 0]
    if errors is not None:
        tests["worse"] = lambda block: np.r_[False, np.diff(errors(block)) > 0]
    tests["diverge"] = lambda block: _is_last(run, block) & (run.newest.outcome == "diverged")
    return tests


def lead_up(run: Run, step: int, write: Numbers) -> Sequence[Story]:
    """The lines that run between the step before and this one."""
    return narrator(run, write).lead_up(run[step - 1], run[step]) if step else ()


def lit_line(run: Run, step: int) -> str:
    return narrator(run).explain(run[max(step - 1, 0)], run[step]).line


def _line_test(run: Run, line: str) -> Callable[[Block, Pulse], Bools]:
    if (source_lines := run.stepper.source_lines) is not None and source_lines.any():
        yields = source_lines == list(narrator(run).code).index(line) + 1
        if not yields.any():
            raise InputError("This line never yields. A rule can be stopped only where it yields.")
        return lambda block, pulse: np.asarray(yields[block.step])

    def runs_it(step: int, pulse: Pulse) -> bool:
        if lit_line(run, step) == line:
            return True
        for story in lead_up(run, step, Numbers()):
            pulse()
            if story.line == line:
                return True
        return False

    # Telling every step's stories would take hours, so only the first step of each sort is asked.
    answers: dict[Hashable, bool] = {}

    def test(block: Block, pulse: Pulse) -> Bools:
        hits = [block.step[0] == 0 and lit_line(run, 0) == line]
        for step, sort in zip(block.step[1:].tolist(), _sorts(run, block), strict=True):
            if sort not in answers:
                answers[sort] = runs_it(step, pulse)
            hits.append(answers[sort])
        return np.array(hits)

    return test


def _sorts(run: Run, block: Block) -> list[Any]:
    """A key for each step after the first. Steps that change the same variables run the same lines."""
    if block.states:
        return [_changes(before, state) for before, state in pairwise(block.states)]
    turns = np.minimum(np.diff(block.epoch), 2)
    return list((4 * turns + 2 * (block.step[1:] == 1) + _is_last(run, block)[1:]).tolist())


def _changes(old: Any, new: Any) -> Hashable:
    """Which fields differ between two states, looking into any state or named tuple that they hold."""
    if hasattr(new, "step"):
        return tuple(map(_changes, vars(old).values(), vars(new).values()))
    if isinstance(new, np.ndarray):
        return old is not new and not np.array_equal(old, new)
    if isinstance(new, tuple):
        return tuple(map(_changes, old, new)) if hasattr(new, "_fields") else len(old) != len(new)
    return (old, new) if isinstance(new, str | bool) else isinstance(new, int) and old != new
