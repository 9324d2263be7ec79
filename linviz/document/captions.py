"""Captions whose numbers come from the run: each {name} is replaced by plain substitution.

The result is still a caption, so it may hold $mathematics$.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from linviz.document.demo import END, Demo, Stop
from linviz.document.staging import Stage
from linviz.engine import Run
from linviz.models import Linear, Scorer, Subspace
from linviz.narration import Numbers
from linviz.narration.notation import Terms
from linviz.typesetting.tex import as_text, escaped, pieces
from linviz.views.proof import ProofView

FINAL = "final_"  # before a name: its value at the end of the run
UNKNOWN = "…"  # for a number that the run has not reached, or does not have at this step
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
# TeX has braces of its own, as in \text{old}, w_{old} and \frac{a}{b}.
_IN_MATHEMATICS = re.compile(r"(?<![A-Za-z_^}])\{([a-z_]{2,})\}")


class Quantity(NamedTuple):
    meaning: str
    text: Callable[[Any, Numbers], str]  # at a state
    changes: bool = True  # from step to step


def caption_text(stop: Stop, stage: Stage) -> str:
    """The caption with its numbers. `stage` shows the stop's run. Braces round anything else are left alone."""
    return filled(stop.caption, stop.demo, stage)


def filled(text: str, demo: Demo, stage: Stage, withheld: Callable[[str], bool] = lambda name: False) -> str:
    """Any of a stop's texts, with the numbers of the demo's step."""
    run = stage.run
    if run is None or "{" not in text:
        return text
    known, write = quantities(stage), demo.look.write

    def value(written: str) -> str | None:
        name = written.removeprefix(FINAL)
        if name not in known:
            return None
        if withheld(written):
            return "?"
        step = demo.step if name == written else END
        if step == END or step > run.known:
            if not run.finished:
                return UNKNOWN
            step = run.known
        uncorrected = demo.between_beats and name == written and name not in ("step", "point", "epoch")
        return known[name].text(run[max(step - uncorrected, 0)], write)

    with np.errstate(all="ignore"):  # a diverged run has infinite numbers, which are written as such
        return _filled(text, value)


def _filled(caption: str, value: Callable[[str], str | None]) -> str:
    """A value may hold a column's name, and so is never read as mathematics."""

    def in_words(found: re.Match[str]) -> str:
        return found[0] if (text := value(found[1])) is None else escaped(text)

    def in_mathematics(found: re.Match[str]) -> str:
        return found[0] if (text := value(found[1])) is None else as_text(text)

    return "".join(
        _IN_MATHEMATICS.sub(in_mathematics, piece) if is_mathematics else _PLACEHOLDER.sub(in_words, piece)
        for piece, is_mathematics in pieces(caption)
    )


def without_numbers(caption: str) -> str:
    """For showing a caption before its run is known."""
    return _filled(caption, lambda name: UNKNOWN)


def unknown_names(caption: str, stage: Stage) -> list[str]:
    names: list[str] = []
    _filled(caption, names.append)
    known = quantities(stage)
    return [name for name in dict.fromkeys(names) if name.removeprefix(FINAL) not in known]


def quantities(stage: Stage) -> dict[str, Quantity]:
    """What a caption about this stage may name."""
    if stage.run is None:
        return {}
    stepper, data = stage.run.stepper, stage.run.stepper.data

    def point(state: Any) -> int | None:
        return None if state.sample is None else data.row_number(state.sample)

    known = {
        "step": _count("The step", lambda state: state.step),
        "updates": _count("Updates so far", lambda state: state.updates),
        "epoch": _count(f"The {stepper.chapter or 'run'}", lambda state: state.epoch),
        "weights": Quantity("The weights w", lambda state, write: write.vector(state.weights)),
        "point": _count("The point just learned from", point),
        "rows": _constant("Rows of data", len(data.X)),
        "columns": _constant("Columns of data", data.X.shape[1]),
    }
    if isinstance(stage.run.first_model, Scorer | Subspace):
        known |= (_of_a_classifier if isinstance(stage.run.first_model, Scorer) else _of_axes)(stage.run)
    for view in stage.views.values():  # the margin is slow to find, so only a plot of the proof has it
        if isinstance(view, ProofView) and view.margin is not None:
            known["bound"] = _constant("The proof's bound on corrections", int(view.bound * (1 + 1e-12)))
    return known


def _count(meaning: str, of: Callable[[Any], int | None]) -> Quantity:
    return Quantity(meaning, lambda state, write: UNKNOWN if (count := of(state)) is None else f"{count:,}")


def _constant(meaning: str, count: int) -> Quantity:
    return _count(meaning, lambda state: count)._replace(changes=False)


def _of_a_classifier(run: Run) -> dict[str, Quantity]:
    def weights(state: Any, write: Numbers) -> str:
        terms = Terms(write.notation.style, run.first_model.space.has_bias)
        return write.vector(terms.as_written(state.weights))

    known = {"errors": _count("Rows misclassified", lambda state: run.model(state).errors)}
    if run.first_model.problem.test is not None:
        known["test_errors"] = _count("Test rows misclassified", lambda state: run.model(state).test_errors)
    if isinstance(run.first_model, Linear):
        known["boundary"] = Quantity("The boundary's equation", lambda state, write: write.equation(run.model(state)))
        known["bias"] = Quantity("The bias", lambda state, write: write(state.weights[0]))
    if isinstance(run.stepper.learner(run[0]), Linear):
        known["weights"] = Quantity("The weights, as the notation writes them", weights)
    return known


def _of_axes(run: Run) -> dict[str, Quantity]:
    def share(meaning: str, of: Callable[[Any], float]) -> Quantity:
        return Quantity(meaning, lambda state, write: f"{write(100 * of(state) / (run.first_model.cloud.total or 1))}%")

    def worst(state: Any, write: Numbers) -> str:
        return write.degrees(max(angles)) if (angles := run.model(state).angles) else UNKNOWN

    return {
        "variance": Quantity("Variance along the axis", lambda state, write: write(state.variance)),
        "share": share("The axis's share of the variance", lambda state: state.variance),
        "kept": share("Share of the axes found so far", lambda state: state.variances.sum()),
        "angle": Quantity("Angle to the exact axis", lambda state, write: write.degrees(state.angle)),
        "worst_angle": Quantity("Angle of the worst axis found", worst),
    }
