"""Questions whose answer is a number or a vector, which the run supplies."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from linviz.data import Floats, listed
from linviz.document.demo import Stop
from linviz.document.givens import axis_end, steps_taken, task, whole_formula
from linviz.document.questions.answers import Key, tolerance_of
from linviz.document.questions.question import Question, Verdict
from linviz.document.staging import Stage
from linviz.errors import InputError
from linviz.models import Linear, Scorer, Subspace
from linviz.narration import Story
from linviz.narration.notation import Terms
from linviz.narration.story import Equation
from linviz.numerics.vectors import directions
from linviz.views import Scatter
from linviz.views.covariance import CovarianceView

_LONGEST_VECTOR = 8
_MOST_NAMED = 12  # misclassified points


class Value(NamedTuple):
    quantity: Literal["weights", "bias", "errors", "updates", "variance"]
    when: Literal["after", "here", "end"]  # after the step whose cause is shown, in the frame itself, or at the end
    prompt: str
    answer: str


# By the names that captions have for them.
VALUES = {
    "weights": Value("weights", "after", "What is w now?", "Now w = {}."),
    "bias": Value("bias", "after", "What is b now?", "Now b = {}."),
    "errors": Value("errors", "here", "How many points are misclassified?", "Points misclassified: {}."),
    "variance": Value("variance", "here", "What is the variance along w?", "The variance is {}."),
    "final_updates": Value("updates", "end", "How many corrections in all?", "Corrections in all: {}."),
    "final_weights": Value("weights", "end", "What is w at the end?", "At the end w = {}."),
    "final_bias": Value("bias", "end", "What is b at the end?", "At the end b = {}."),
    "final_errors": Value("errors", "end", "How many are wrong at the end?", "Misclassified at the end: {}."),
    "final_variance": Value("variance", "end", "What variance will w end with?", "It ends with variance {}."),
}


class ValueQuestion(Question):
    def __init__(self, stop: Stop, stage: Stage) -> None:
        super().__init__(stop, stage)
        self.value = value = VALUES[stop.question]
        self._of_axes, state = isinstance(self.run.first_model, Subspace), self.run[self.step]
        if value.when == "end":
            self.needs_a_future()
            if self._of_axes and self.run.model(state).done:
                raise InputError("This axis has already ended. Ask at an earlier step.")
        elif value.when == "after" and state.event != "update":
            raise InputError("This step changes no weights. Ask at an update.")
        if "plot" in stop.parts and not isinstance(stage.views["main"], Scatter | CovarianceView):
            raise InputError("The large plot could give the answer away. Show the points, or no plot.")
        self.between_beats = value.when == "after" or stop.demo.between_beats
        size = len(self._measured(state))
        if size > _LONGEST_VECTOR:
            raise InputError(f"Nobody can type {size:,} weights. The most that can be asked for is {_LONGEST_VECTOR}.")
        self.form = "vector" if size > 1 else "number"
        self.how = f"Type {size} numbers" if size > 1 else "Type a number"
        self.wording = self._worded(value.prompt)
        if value.when == "after":
            corrected = state.sample is not None and self.run.stepper.counts_corrections
            lead = f"{self.words.point(state.sample)} is corrected." if corrected else "One update is made."
            self.wording = f"{lead} {self.wording}"

    def _worded(self, text: str) -> str:
        if not self.run.stepper.counts_corrections:
            text = text.replace("corrections", "updates").replace("Corrections", "Updates")
        return self.words.spell(text)

    def _measured(self, state: Any) -> Floats:
        quantity, model, learner = self.value.quantity, self.run.model(state), self.run.stepper.learner(state)
        if quantity == "updates":
            return np.array([state.updates])
        if quantity == "errors" and isinstance(model, Scorer):
            return np.array([model.errors])
        if quantity in ("weights", "variance") and isinstance(model, Subspace):
            return np.asarray(state.weights if quantity == "weights" else [model.variance])
        if quantity in ("weights", "bias") and isinstance(model, Linear) and isinstance(learner, Linear):
            terms = Terms(self.words.write.notation.style, model.space.has_bias)
            if quantity == "weights":
                return terms.as_written(learner.parameters)
            if terms.apart:
                return learner.parameters[:1]
            raise InputError("There is no bias apart from w here. Ask for w.")
        needed = {"errors": "a classifier", "variance": "PCA"}.get(
            quantity, "a two-class rule with a straight boundary"
        )
        raise InputError(f"This question needs {'PCA or ' * (quantity == 'weights')}{needed}.")

    def withholds(self, name: str) -> bool:
        hidden = ("variance", "share", "kept") if self.value.quantity == "variance" else ()
        return name in hidden or super().withholds(name)

    @property
    def given(self) -> tuple[Equation, ...]:
        step = task(self.words, self.moment.shown, self.run[self.step]) if self.value.when == "after" else None
        if step is None:
            made = self.moment.shown.updates if self.value.quantity == "updates" else 0
            so_far = [Equation("made", f"so far: {made:,}")] * bool(made)
            return *super().given, *so_far, *(self._next_visit if self.value.when == "end" else ())
        with_operands = tuple(line for line in step.blanks if line.right.count(" = ") > 1)
        return with_operands or (*super().given, *step.given)

    @property
    def answerable(self) -> bool:
        return self.value.when != "end" or self.run.finished

    @property
    def answer_step(self) -> int:
        if self.value.when == "here":
            return int(self.moment.shown.step)
        if self.value.when == "after":
            return self.step
        return axis_end(self.run, self.step) if self._of_axes and self.value.quantity != "updates" else self.run.known

    @cached_property
    def key(self) -> Key:
        numbers = self._measured(self.run[self.answer_step])
        values = tuple(np.where(np.abs(numbers) < 1e-8 * np.abs(numbers).max(), 0.0, numbers).tolist())
        if self.value.quantity in ("errors", "updates"):
            return Key(values)
        either_sign = self._of_axes and self.value.quantity == "weights" and self.value.when == "end"
        return Key(values, tolerance_of(values, self.run.stepper.counts_corrections), either_sign)

    def _written(self, numbers: tuple[float, ...]) -> str:
        return self.words.write.vector(np.array(numbers)) if len(numbers) > 1 else self.words.write(numbers[0])

    @property
    def answer(self) -> str:
        return self._worded(self.value.answer).format(self._written(self.key.values))

    def _check(self, typed: str) -> Verdict:
        if self.key.accepts(numbers := self.key.read(typed)):
            return Verdict(f"Right! {self.answer}", True)
        return Verdict(f"{self.answer} You said {self._written(numbers)}.", False)

    @property
    def working(self) -> Story:
        words, step, plain = self.words, self.answer_step, super().working
        before, state = self.run[max(step - 1, 0)], self.run[step]
        model = self.run.model(state)
        if self.value.quantity == "errors":
            rows = np.flatnonzero(model.wrong)
            numbers = listed(f"{self.run.stepper.data.row_number(row):,}" for row in rows[:_MOST_NAMED])
            some = "They are" if len(rows) > 1 else "It is"
            detail = f"{some if len(rows) <= _MOST_NAMED else 'The first are'} point{'s' * (len(rows) > 1)} {numbers}."
            return replace(plain, detail=detail if len(rows) else "Every point is on its own side.")
        if self.value.when == "after":
            return replace(plain, formula=whole_formula(words, before, state))
        if self.value.when == "here":
            w = directions(state.weights)
            product = f"{words.write.vector(w)} · {words.write.vector(state.covariance.times(w))}"
            line = Equation(words.spell("w · C w"), f"= {product} = {words.write(model.variance)}")
            return replace(plain, formula=(line,))
        if self._of_axes and self.value.quantity != "updates":
            return replace(words.explain(before, state), headline=self.answer, facts=(), line="")
        return replace(plain, facts=steps_taken(words, self.run, self.moment.shown.step))
