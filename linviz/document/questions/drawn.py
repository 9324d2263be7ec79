"""Questions that are answered on the plot: a point is clicked, or a line or an axis is drawn."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.data import Floats, counted
from linviz.document.demo import Stop
from linviz.document.givens import axis_end, steps_taken
from linviz.document.questions.answers import Key, read_numbers
from linviz.document.questions.question import Question, Verdict
from linviz.document.staging import Stage
from linviz.errors import InputError
from linviz.models import Linear, Scorer, TwoClasses
from linviz.narration import Numbers, Story
from linviz.narration.story import Equation
from linviz.numerics.vectors import degrees_off, unit
from linviz.views import Look, Scatter, Viewport
from linviz.views.axis import AxisView
from linviz.views.boundary import BoundaryView

_CLOSE = 5  # degrees
_IN_PLANE = ", as seen in this plane"
_MOST_TRIALS = 3  # in the working


class Drawn(Question):
    def __init__(self, stop: Stop, stage: Stage) -> None:
        super().__init__(stop, stage)
        self.needs_a_future()
        if "plot" not in stop.parts or not isinstance(view := stage.views["main"], Scatter):
            raise InputError("This question needs the points in the large plot.")
        self.view: Scatter[Any] = view

    @abstractmethod
    def predicted(self, start: Floats, end: Floats, viewport: Viewport) -> dict[str, Any]:
        """The change to the look that records a click or drag, given in the plot's units."""

    @abstractmethod
    def verdict(self, look: Look) -> Verdict: ...

    @property
    def answer(self) -> str:
        return self._judged({}).text

    def _judged(self, prediction: dict[str, Any]) -> Verdict:
        return self.verdict(self.stop.demo.look.changed({"row": 0, "guess": "none"} | prediction))

    def _guess(self, look: Look) -> Floats | None:
        return self.view.guess(self.stage.moment(self.step, look=look))


class NextPoint(Drawn):
    """Typed, the answer is the point's number."""

    form, wording, how = "point", "Which point is corrected next?", "Click the point"
    answer_between_beats = True  # the point is ringed, and the line has not yet moved

    def __init__(self, stop: Stop, stage: Stage) -> None:
        super().__init__(stop, stage)
        if not isinstance(self.run.first_model, Scorer) or self.run[self.answer_step].sample is None:
            raise InputError("The next step does not correct a single point.")

    @property
    def given(self) -> tuple[Equation, ...]:
        return *super().given, *self._next_visit

    @property
    def key(self) -> Key:
        return Key((self.view.data.row_number(self.run[self.answer_step].sample),))

    @property
    def working(self) -> Story:
        """The tests of the last few points that were visited."""
        visits = self.words.lead_up(self.run[self.step], self.run[self.answer_step])
        last = (visits[place] for place in range(len(visits))[-_MOST_TRIALS - 1 :])
        tests = [visit for visit in last if visit.row is not None][-_MOST_TRIALS:]
        return replace(super().working, formula=tuple(line for visit in tests for line in visit.formula))

    def _check(self, typed: str) -> Verdict:
        (number,) = self.key.read(typed.lower().replace("point", ""))
        if not (number.is_integer() and 0 < number <= 10**9) or self.view.data.row_of(int(number)) is None:
            raise InputError("Type the number of one of the points.")
        return self._judged({"row": int(number)})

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


class FinalAxis(Drawn):
    """Typed, the answer is the axis's direction on the plot: so far across, and so far up."""

    form, wording, how = "axis", "Where will the axis end?", "Drag the axis there"
    view: AxisView

    @property
    def given(self) -> tuple[Equation, ...]:
        return ()

    @property
    def working(self) -> Story:
        told = self.words.explain(self.run[self.answer_step - 1], self.run[self.answer_step])
        return replace(super().working, detail=told.detail, formula=told.formula)

    def _check(self, typed: str) -> Verdict:
        if not (prediction := self._aimed(np.zeros(2), np.array(read_numbers(typed, 2)))):
            raise InputError("That is no direction.")
        return self._judged(prediction)

    @property
    def answer_step(self) -> int:
        return axis_end(self.run, self.step)

    def predicted(self, start: Floats, end: Floats, viewport: Viewport) -> dict[str, Any]:
        return self._aimed(self.view.pivot(self.moment), end)

    def _aimed(self, pivot: Floats, end: Floats) -> dict[str, Any]:
        # At step 0 the cloud is drawn as it was loaded, so the hinge and the scales are not yet PCA's.
        weights = self.view.sketched(pivot, end)
        return {} if weights is None else {"guess": self.view.stretched(self.moment, weights, back=True)}

    def verdict(self, look: Look) -> Verdict:
        last, guess = self.run[self.answer_step], self._guess(look)
        off = None if guess is None else _degrees_between(self.view.axes @ guess, self.view.axes @ last.weights)
        if off is None:
            return Verdict(self.words.spell(f"The axis ends at w = {Numbers(look.digits).vector(last.weights)}."))
        text = f"Your axis is {off:.1f}° from where it ends{_IN_PLANE if len(last.weights) > 2 else ''}."
        return Verdict(f"Right! {text}", True) if off <= _CLOSE else Verdict(text, False)


class FinalLine(Drawn):
    """Typed, the answer is two places on the line, in the plot's units: four numbers."""

    form, wording, how = "line", "Where will the line end?", "Drag to draw it"
    view: BoundaryView

    @property
    def given(self) -> tuple[Equation, ...]:
        return ()

    @property
    def working(self) -> Story:
        return replace(super().working, facts=steps_taken(self.words, self.run, self.run.known - 1))

    def _check(self, typed: str) -> Verdict:
        if (weights := self.view.sketched(*np.reshape(read_numbers(typed, 4), (2, 2)))) is None:
            raise InputError("A line needs two different places.")
        return self._judged({"guess": weights})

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


def where_it_ends(stop: Stop, stage: Stage) -> Drawn:
    view = stage.views["main"]
    question = (FinalAxis if isinstance(view, AxisView) else FinalLine)(stop, stage)
    if not isinstance(view, AxisView | BoundaryView) or view.sketched(np.zeros(2), np.ones(2)) is None:
        raise InputError("This question needs PCA or a two-class rule, shown in a fixed plane.")
    if isinstance(view, AxisView) and question.run.model(question.run[question.step]).done:
        raise InputError("This axis has already ended. Ask at an earlier step.")
    if isinstance(view, AxisView) and not view.columns:
        raise InputError("This plot is drawn along the exact axes, which gives the answer away. Show two columns.")
    return question


def _degrees_between(first: Floats, second: Floats) -> float | None:
    """Between two undirected lines; None if either has no direction."""
    if not (np.isfinite(second).all() and first.any() and second.any()):
        return None
    return degrees_off(unit(first), unit(second)[None])
