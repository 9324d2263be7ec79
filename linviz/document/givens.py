"""What a pencil needs to work a step out, and the working that it should arrive at."""

from dataclasses import replace
from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Linear, Scorer, Subspace
from linviz.narration import Table, narrator
from linviz.narration.narrator import Narrator
from linviz.narration.story import Equation, Facts, Phase, PointValues
from linviz.views import Look

MOST_LISTED, MOST_COLUMNS = 20, 5  # of the points in a table
_MOST_STEPS = 7  # in a list of them


def exact_narrator(run: Run, look: Look) -> Narrator:
    """It cuts no vector short that is listed, and keeps a digit more than an answer needs."""
    return narrator(run, replace(look.write, digits=max(4, look.digits), entries=MOST_LISTED))


def _rows(words: Narrator) -> Floats:
    """As the rule sees them. PCA's are as they were loaded, since centring is one of its steps."""
    model = words.stepper.model(words.stepper.first)
    return model.problem.X if isinstance(model, Scorer) else words.stepper.data.X


def _label(words: Narrator, row: int) -> tuple[str, str] | None:
    """The letter and the value of a row's label."""
    model = words.stepper.model(words.stepper.first)
    if not isinstance(model, Scorer):
        return None
    code, classes = int(model.problem.codes[row]), model.problem.classes
    if len(classes) > 2:
        return "class", str(classes[code])
    return ("t", str(code)) if words.write.notation.style == "error" else ("y", "+1" if code else "−1")


def points_table(words: Narrator) -> Table | None:
    """None if they are too many to list."""
    X, data, label = _rows(words), words.stepper.data, _label(words, 0)
    if len(X) > MOST_LISTED or X.shape[1] > MOST_COLUMNS:
        return None
    rows = tuple(
        (f"{data.row_number(row):,}", words.write.vector(x), *(_label(words, row) or ())[1:]) for row, x in enumerate(X)
    )
    return Table("The points", ("Point", "x", *(label or ())[:1]), rows)


def given(words: Narrator, state: Any, row: int | None = None) -> tuple[Equation, ...]:
    """The weights of `state`, the rate, PCA's covariance, and the row that the next step learns from."""
    write, spell, model = words.write, words.spell, words.stepper.model(state)
    lines: list[Equation] = []
    of_axes = isinstance(model, Subspace)
    if (of_axes or isinstance(words.stepper.learner(state), Linear)) and state.weights.size <= MOST_COLUMNS + 1:
        left, _, right = words.weights_text(state).partition(" ")
        lines.append(Equation(spell(left), spell(right)))
    for hint in words.hints(state, state):
        if isinstance(hint, PointValues) and len(hint.values) <= MOST_LISTED:
            lines.append(words.equals(hint.name, hint.values))
    if of_axes and (matrix := covariance_matrix(words, state)):
        lines.append(Equation("C", f"= {matrix}"))
    if row is not None and _rows(words).shape[1] <= MOST_COLUMNS:
        x = model.cloud.place(_rows(words)[[row]])[0] if of_axes else _rows(words)[row]
        label = _label(words, row)
        named = f",  {label[0]} = {label[1]}" if label and label[0] != "class" else ""
        lines.append(Equation("x", f"= {write.vector(x)}{named}"))
    if (rate := rate_at(words, state)) is not None:
        lines.append(Equation(spell("η"), f"= {write(rate)}"))
    return tuple(lines)


def covariance_matrix(words: Narrator, state: Any) -> str:
    """Of what the earlier axes have left, as a formula. Empty if it is too large to write."""
    width = len(state.weights)
    if width > MOST_COLUMNS:
        return ""
    C = state.covariance.times_each(np.eye(width))
    C[np.abs(C) < 1e-9 * np.abs(C).max()] = 0
    return f"({'; '.join(', '.join(map(words.write, line)) for line in C)})"


def rate_at(words: Narrator, state: Any) -> float | None:
    if hasattr(words.rule, "rate_for"):
        return float(words.rule.rate_for(state.covariance))
    return rate if isinstance(rate := getattr(words.rule, "rate", None), float) else None


def whole_formula(words: Narrator, before: Any, state: Any) -> tuple[Equation, ...]:
    """That of the mistake, if there is one, and then that of the change."""
    phases: tuple[Phase, ...] = ("cause", "rest") if words.has_beats(before, state) else ("cause",)
    return tuple(line for phase in phases for line in words.during(before, state, phase).formula)


def steps_taken(words: Narrator, run: Run, after: int) -> Facts:
    """A line for each step from there to the end. Of many, the middle ones are left out."""

    def line(step: int) -> tuple[str, str]:
        state = run[step]
        cause = "" if state.sample is None else f", {words.point(state.sample).lower()}"
        short = isinstance(run.stepper.learner(state), Linear) and state.weights.size <= MOST_COLUMNS + 1
        return f"Step {step:,}{cause}", words.spell(words.weights_text(state)) if short else words.status(state)

    steps = range(after + 1, run.known + 1)
    if len(steps) <= _MOST_STEPS:
        return tuple(map(line, steps))
    return *map(line, steps[: _MOST_STEPS - 3]), ("…", ""), *map(line, steps[-2:])


def axis_end(run: Run, step: int) -> int:
    """The last step of the axis that is being sought at this one."""
    return run.epoch_start(run[step].epoch + 1) - 1
