"""Predict, then reveal: what a stop asks of the class, and how a prediction compares with the real run."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from linviz.data import Floats, counted
from linviz.document.demo import END, Stop
from linviz.document.staging import Stage
from linviz.engine import Run
from linviz.errors import InputError
from linviz.models import Linear, Scorer, TwoClasses
from linviz.narration import Numbers
from linviz.numerics.vectors import degrees_off, unit
from linviz.views import Look, Scatter, Viewport
from linviz.views.axis import AxisView
from linviz.views.boundary import BoundaryView

# By the names that `Stop.question` holds.
QUESTIONS = {"": "No question", "point": "Which point is corrected next?", "end": "Where will it end?"}

_CLOSE = 5  # degrees
_IN_PLANE = ", as seen in this plane"


class Verdict(NamedTuple):
    text: str
    right: bool | None = None  # None if nothing was predicted


class Question:
    prompt: ClassVar[str]
    on_paper: ClassVar[str]  # where nobody can click or drag

    def __init__(self, stage: Stage, run: Run, view: Scatter[Any], step: int) -> None:
        self.stage, self.run, self.view, self.step = stage, run, view, step

    @property
    def answerable(self) -> bool:
        """Whether the run has got far enough for `answer_step` and `verdict`."""
        return self.run.finished

    @property
    def answer_step(self) -> int:
        return self.run.known

    def predicted(self, start: Floats, end: Floats, viewport: Viewport) -> dict[str, Any]:
        """The change to the look that records a click or drag, given in the plot's units."""
        raise NotImplementedError

    def verdict(self, look: Look) -> Verdict:
        raise NotImplementedError

    def _guess(self, look: Look) -> Floats | None:
        return self.view.guess(self.stage.moment(self.step, look=look))


class NextPoint(Question):
    prompt, on_paper = "Click the point that is corrected next", "Find the point that is corrected next"

    @property
    def answerable(self) -> bool:
        return True

    @property
    def answer_step(self) -> int:
        return self.step + 1

    def predicted(self, start: Floats, end: Floats, viewport: Viewport) -> dict[str, Any]:
        distances = np.hypot(*((self.view.positions(self.stage.moment(self.step)) - end) / viewport.pixel).T)
        return {"row": self.view.data.row_number(int(distances.argmin())) if distances.min() < 30 else 0}

    def verdict(self, look: Look) -> Verdict:
        data, row = self.view.data, self.run[self.answer_step].sample
        number, picked = data.row_number(row), data.row_of(look.row)
        answer = f"Point {number:,} is corrected next."
        if picked is None:
            return Verdict(answer)
        positions = self.view.positions(self.stage.moment(self.step))
        if (positions[picked] == positions[row]).all():  # of points that coincide, only one can be clicked
            return Verdict(f"Right! {answer}", True)
        stepper, model = self.run.stepper, self.run.model(self.run[self.step])
        # Of a user's own rule, nothing tells whose turn comes when.
        if not (stepper.rate_and_margin and stepper.predicts_with_weights):
            return Verdict(f"{answer} You chose point {look.row:,}.", False)
        margin = stepper.rate_and_margin[1]
        signed_score = model.space.signed_scores(model.parameters[None], [picked])[0, 0]
        if model.wrong[picked]:
            why = f"is wrong{' too' if model.wrong[row] else ''}, but its turn comes later"
        elif margin and signed_score <= margin:
            why = "is in the margin, but its turn comes later"
        else:
            why = "was already on its own side" if signed_score else "scores 0, which counts as right for its class"
        return Verdict(f"{answer} Point {look.row:,} {why}.", False)


class FinalAxis(Question):
    prompt, on_paper = "Drag the axis to where it will end", "Draw the axis to where it will end"
    view: AxisView

    @property
    def answer_step(self) -> int:
        return self.run.epoch_start(self.run[self.step].epoch + 1) - 1

    def predicted(self, start: Floats, end: Floats, viewport: Viewport) -> dict[str, Any]:
        # At step 0 the cloud is drawn as it was loaded, so the hinge and the scales are not yet PCA's.
        moment = self.stage.moment(self.step)
        weights = self.view.sketched(self.view.pivot(moment), end)
        return {} if weights is None else {"guess": self.view.stretched(moment, weights, back=True)}

    def verdict(self, look: Look) -> Verdict:
        last, guess = self.run[self.answer_step], self._guess(look)
        off = None if guess is None else _degrees_between(self.view.axes @ guess, self.view.axes @ last.weights)
        if off is None:
            return Verdict(f"The axis ends at w = {Numbers(look.digits).vector(last.weights)}.")
        text = f"Your axis is {off:.1f}° from where it ends{_IN_PLANE if len(last.weights) > 2 else ''}."
        return Verdict(f"Right! {text}", True) if off <= _CLOSE else Verdict(text, False)


class FinalLine(Question):
    prompt, on_paper = "Drag to draw the line where it will end", "Draw the line where it will end"
    view: BoundaryView

    def predicted(self, start: Floats, end: Floats, viewport: Viewport) -> dict[str, Any]:
        long_enough = np.hypot(*(end - start) / viewport.pixel) > 5
        weights = self.view.sketched(start, end) if long_enough else None
        return {} if weights is None else {"guess": weights}

    def verdict(self, look: Look) -> Verdict:
        model, guess = self.run.model(self.run.newest), self._guess(look)
        errors, lineless = model.errors, not model.has_boundary
        subject = "The run ends with no line, and" if lineless else "The run's line"
        answer = f"{subject} misclassifies {counted(errors, 'row')}."
        if guess is None:
            return Verdict(answer)
        yours = int(model.space.count_errors(guess[None])[0])
        text = f"Your line misclassifies {counted(yours, 'row')}"
        apart = self._apart(Linear(model.space, guess), model) if not lineless else ""
        text += f". {answer}" if lineless else f", and the run's {errors:,}.{apart}"
        return Verdict(text, yours <= errors)  # many lines are as good as the run's own

    def _apart(self, guess: Linear, model: TwoClasses) -> str:
        plane, width = self.view.plane, self.view.width
        if not plane.is_straight(model) or width == 1:  # neither a curve nor a cut has a direction
            return ""
        off = _degrees_between(plane.flat(guess)[0], plane.flat(model)[0])
        return "" if off is None else f" They are {off:.1f}° apart{_IN_PLANE if width > 2 else ''}."


def posed(stop: Stop, stage: Stage) -> Question | None:
    """The stop's question, on a stage that shows the stop. Raises InputError if it cannot be asked there."""
    run, view = stage.run, stage.views["main"]
    if not stop.question or run is None:
        return None
    if stop.question not in QUESTIONS:
        raise InputError(f"This linviz does not know the question “{stop.question[:40]}”.")
    step = stop.demo.step
    if step == END or (run.finished and step >= run.known):
        raise InputError("The run has ended here, so nothing is left to predict. Ask at an earlier step.")
    if step >= run.known:
        return None  # not until the run has got further
    if not isinstance(view, Scatter):
        raise InputError("A question needs the points in the large plot.")
    if stop.question == "point":
        if not isinstance(run.first_model, Scorer) or run[step + 1].sample is None:
            raise InputError("The next step does not correct a single point.")
        return NextPoint(stage, run, view, step)
    if isinstance(view, AxisView | BoundaryView) and view.sketched(np.zeros(2), np.ones(2)) is not None:
        if isinstance(view, BoundaryView):
            return FinalLine(stage, run, view, step)
        if run.model(run[step]).done:
            raise InputError("This axis has already ended. Ask at an earlier step.")
        return FinalAxis(stage, run, view, step)
    raise InputError("This question needs PCA or a two-class rule, shown in a fixed plane.")


def _degrees_between(first: Floats, second: Floats) -> float | None:
    """Between two undirected lines; None if either has no direction."""
    if not (np.isfinite(second).all() and first.any() and second.any()):
        return None
    return degrees_off(unit(first), unit(second)[None])
