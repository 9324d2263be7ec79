"""What a pencil needs to work a step out, and the working that it should arrive at."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Linear, ManyClasses, Scorer, Subspace, TwoClasses
from linviz.narration import Table, narrator
from linviz.narration.narrator import Narrator
from linviz.narration.story import Equation, Facts, Phase, PointValues
from linviz.views import Look

BLANK = "______"
MOST_LISTED, MOST_COLUMNS = 20, 5  # of the points in a table
_MOST_WEIGHTS, _MOST_CLASSES = 12, 4
_MOST_STEPS = 7  # in a list of them
_NUMBER = re.compile(r"−?\d[\d.]*(×10[⁻⁰¹²³⁴-⁹]+)?")


def exact_narrator(run: Run, look: Look) -> Narrator:
    """It cuts no vector short that is listed, and keeps a digit more than an answer needs."""
    return narrator(run, replace(look.write, digits=max(4, look.digits), entries=MOST_LISTED))


def _rows(words: Narrator) -> Floats:
    """As the rule sees them. PCA's are as they were loaded, since centring is one of its steps."""
    model = words.stepper.model(words.stepper.first)
    return np.asarray(model.problem.X if isinstance(model, Scorer) else words.stepper.data.X)


def _label(words: Narrator, positive: bool) -> Equation:
    """Rules with a kernel keep y in every notation."""
    if words.write.notation.style == "error" and words.stepper.gram is None:
        return Equation("t", str(int(positive)))
    return Equation("y", "+1" if positive else "−1")


def points_table(words: Narrator) -> Table | None:
    """None if they are too many to list."""
    X, data, model = _rows(words), words.stepper.data, words.stepper.model(words.stepper.first)
    if len(X) > MOST_LISTED or X.shape[1] > MOST_COLUMNS:
        return None
    columns = {"Point": [f"{data.row_number(row):,}" for row in range(len(X))]}
    columns["x"] = [words.write.vector(x) if len(x) > 1 else words.write(x[0]) for x in X]
    if isinstance(model, TwoClasses):
        columns[_label(words, True).left] = [_label(words, bool(code)).right for code in model.problem.codes]
    elif isinstance(model, Scorer):
        columns["Class"] = [str(model.problem.classes[code]) for code in model.problem.codes]
    return Table("The points", tuple(columns), tuple(zip(*columns.values(), strict=True)))


def weights_of(words: Narrator, state: Any) -> tuple[Equation, ...]:
    """Those that the next step changes, with any α. Empty if they are too many to write."""
    model, learner, lines = words.stepper.model(state), words.stepper.learner(state), []
    if (isinstance(model, Subspace) or isinstance(learner, Linear)) and state.weights.size <= MOST_COLUMNS + 1:
        left, _, right = words.weights_text(state).partition(" ")
        lines.append(Equation(words.spell(left), words.spell(right)))
    for hint in words.hints(state, state):
        if isinstance(hint, PointValues) and len(hint.values) <= MOST_LISTED:
            lines.append(words.equals(hint.name, hint.values))
            if isinstance(model, TwoClasses) and not isinstance(learner, Linear):
                lines.append(Equation(words.spell("b"), f"= {words.write(model.bias)}"))
    return tuple(lines)


def class_weights(words: Narrator, state: Any) -> Table | None:
    """For a rule that learns a few classes' weights together."""
    model = words.stepper.model(state)
    few = isinstance(model, ManyClasses) and len(model.parameters) <= _MOST_CLASSES
    return next(iter(words.tables(state)), None) if few and words.stepper.counts_corrections else None


def constants(words: Narrator, state: Any) -> tuple[Equation, ...]:
    """PCA's covariance, of what the earlier axes have left, and the rule's own numbers."""
    lines, write, width = [], words.write, len(state.weights)
    if isinstance(words.stepper.model(state), Subspace) and width <= MOST_COLUMNS:
        C = state.covariance.times_each(np.eye(width))
        C[np.abs(C) < 1e-9 * np.abs(C).max()] = 0
        lines.append(Equation("C", f"= ({'; '.join(', '.join(map(write, line)) for line in C)})"))
    if (rate := _rate(words, state)) is not None:
        lines.append(Equation(words.spell("η"), f"= {write(rate)}"))
    for option, letter in (("margin", "margin"), ("delta", "δ")):
        if value := getattr(words.rule, option, 0):
            lines.append(Equation(letter, f"= {write(value)}"))
    if (kernel := getattr(words, "kernel_formula", None)) is not None:
        lines.append(kernel)
    return tuple(lines)


def _rate(words: Narrator, state: Any) -> float | None:
    if hasattr(words.rule, "rate_for"):
        return float(words.rule.rate_for(state.covariance))
    return rate if isinstance(rate := getattr(words.rule, "rate", None), float) else None


def visits_in_turn(words: Narrator) -> bool:
    return getattr(words.rule, "order", "") not in ("shuffle", "random")


def next_visit(words: Narrator, before: Any, state: Any) -> tuple[Equation, ...]:
    """Where a rule that goes through the points in turn takes up its round."""
    in_turn = state.sample is not None and words.stepper.counts_corrections and visits_in_turn(words)
    rows = (visit.row for visit in (words.lead_up(before, state) if in_turn else ()) if visit.row is not None)
    row = next(rows, None)
    return () if row is None else (Equation("next", f"visit: {words.point(row).lower()}"),)


def blanked(line: Equation, operands: bool = False) -> Equation:
    """Its rule, perhaps with the numbers that go into it, and a blank for each that comes out."""
    *steps, result = f" {line.right}".split(" = ")
    kept = " = ".join(steps if operands else steps[: 1 if steps[0].strip() else min(2, len(steps))])
    return Equation(line.left, f"{kept} = {_NUMBER.sub(BLANK, result)}".strip())


def all_blank(lines: tuple[Equation, ...]) -> tuple[Equation, ...]:
    return tuple(Equation(line.left, _NUMBER.sub(BLANK, line.right)) for line in lines)


class Task(NamedTuple):
    """One step, for someone who has the weights before it and the `constants`."""

    given: tuple[Equation, ...]
    blanks: tuple[Equation, ...]
    remark: str = ""


def task(words: Narrator, before: Any, state: Any, listed: bool = False) -> Task | None:
    """None if a pencil cannot do the step. Unless the points are `listed`, whatever needs them all is given."""
    model = words.stepper.model(state)
    if state.event != "update" or not np.isfinite(state.weights).all():
        return None
    formula = whole_formula(words, before, state)
    updates = [line for line in formula if line.right.startswith("←") and " = " in line.right]
    if words.stepper.source_lines is not None:  # of the user's own code only the change is known, and then its result
        return Task(formula[-2:-1], all_blank(formula[-1:])) if weights_of(words, before) else None
    if not updates:
        return _task_of_classes(words, before, state, formula)
    if any("…" in line.right or line.right.rpartition(" = ")[2].count(",") >= _MOST_WEIGHTS for line in updates):
        return None
    lead = [line for line in formula[: formula.index(updates[0])] if " = " in line.right or line.role == "cause"]
    if isinstance(model, Subspace):
        if model.unnormalised is None or model.done or len(model.axis) > MOST_COLUMNS:
            return None
        given = [line for line in lead if line.role == "cause"]
        if state.sample is not None and _rate(words, before) is None:  # it falls from step to step
            given.append(Equation(words.spell("η"), f"= {words.automatic(state)['rate']}"))
        return Task(tuple(given), tuple(blanked(line) for line in (*lead, *updates) if line not in given))
    point = () if state.sample is None else (_point(words, before, state),)
    counts = any(isinstance(hint, PointValues) for hint in words.hints(state, state))
    if _rate(words, before) is None or not weights_of(words, before) or (counts and len(_rows(words)) > MOST_LISTED):
        # The size of the step cannot be derived, so only the last of the arithmetic is left.
        worked = tuple(blanked(line, operands=True) for line in updates if line.cause)
        return Task((), worked) if worked else None
    if point:
        return Task(point, tuple(map(blanked, updates)))
    return (
        Task((), tuple(map(blanked, (*lead, *updates)))) if listed else Task(tuple(lead), tuple(map(blanked, updates)))
    )


def _point(words: Narrator, before: Any, state: Any) -> Equation:
    """Its label is the one that this correction used, which in a team is the member's own."""
    x, model = _rows(words)[state.sample], words.stepper.model(state)
    if isinstance(model, TwoClasses):
        positive = bool(model.problem.codes[state.sample])
    else:
        old, new = (words.stepper.learner(each).scores(x[None])[0, 0] for each in (before, state))
        positive = bool(new > old)
    return Equation("x", "= {},  {} = {}".format(words.write.vector(x), *_label(words, positive)))


def _task_of_classes(words: Narrator, before: Any, state: Any, formula: tuple[Equation, ...]) -> Task | None:
    mistake = words.mistake(before, state)
    if mistake is None or class_weights(words, before) is None or _rows(words).shape[1] > MOST_COLUMNS:
        return None
    return Task(formula[:1], all_blank(tuple(line for line in formula if line.role == "result")), mistake.detail)


def whole_formula(words: Narrator, before: Any, state: Any) -> tuple[Equation, ...]:
    """That of the mistake, if there is one, and then that of the change."""
    phases: tuple[Phase, ...] = ("cause", "rest") if words.has_beats(before, state) else ("cause",)
    return tuple(line for phase in phases for line in words.during(before, state, phase).formula)


def steps_taken(words: Narrator, run: Run, after: int) -> Facts:
    """A line for each step from there to the end. Of many, the middle ones are left out."""

    def line(step: int) -> tuple[str, str]:
        state = run[step]
        cause = "" if state.sample is None else f", {words.point(state.sample).lower()}"
        weights = " ".join(part for line in weights_of(words, state)[:1] for part in line[:2])
        return f"Step {step:,}{cause}", weights or words.status(state)

    steps = range(after + 1, run.known + 1)
    if len(steps) <= _MOST_STEPS:
        return tuple(map(line, steps))
    return *map(line, steps[: _MOST_STEPS - 3]), ("…", ""), *map(line, steps[-2:])


def axis_end(run: Run, step: int) -> int:
    """The last step of the axis that is being sought at this one."""
    return run.epoch_start(run[step].epoch + 1) - 1
