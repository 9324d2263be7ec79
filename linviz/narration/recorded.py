"""The words for steps that the user's own code made."""

import math
from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linviz.data import Floats, counted, listed
from linviz.engine import AxisState, Run, State
from linviz.models import Regression, Subspace
from linviz.narration.classifier import ClassifierNarrator
from linviz.narration.narrator import Narrator
from linviz.narration.notation import Terms
from linviz.narration.story import Change, Equation, Finding, Hint, Role, Story
from linviz.numerics.vectors import degrees_from, directions

_LOSSES = {"least-squares": "squared error", "logistic": "logistic loss", "hinge": "hinge loss"}  # by family


class RecordedNarrator(Narrator):
    @abstractmethod
    def describe(self, before: Any, state: Any) -> Story:
        """The story of a step whose weights are finite. The formula and the line are added to it."""

    @abstractmethod
    def result(self, last: Any) -> str:
        """Where the rule had got to when it ended of its own accord."""

    @property
    def code(self) -> dict[str, str]:
        if not self.stepper.source:
            loop = {"repeat": "for each later row", "update": "  w ← that row"}
            return {"start": "w ← the first recorded weights"} | loop
        return {str(number): text for number, text in enumerate(self.stepper.source, 1)}

    def whole_step(self) -> str:
        """Of an update that no one point explains."""
        loss = _LOSSES.get(self.stepper.recording.family)
        if loss is None:
            return "The change does not lie along any one point."
        return f"No one point explains it: descent on the {loss} may use many at once."

    @cached_property
    def terms(self) -> Terms:
        """Of weights that have a bias first. One that is always 0 is not shown."""
        return Terms(self.write.notation.style, bool(self.stepper.recording.weights[:, 0].any()))

    def written(self, weights: Floats, role: Role, prefix: str = "") -> Equation:
        """`prefix` goes before each letter."""
        line = self.equals(f"{prefix}w", self.terms.as_written(weights) if self.classifies else weights, role)
        bias = f",  {prefix}b = {self.write(weights[0])}" if self.classifies and self.terms.apart else ""
        return line._replace(right=line.right + bias)

    def story(self, before: State, state: State) -> Story:
        if np.isfinite(state.weights).all():
            story = self.describe(before, state)
        else:
            story = Story("The weights are no longer numbers", self.ending(state).text)
        change = (
            self.written(before.weights, "plain", "old "),
            self.written(state.weights - before.weights, "cause", "Δ"),
        )
        formula = (*story.formula, *(change if state.step else ()), self.written(state.weights, "result"))
        source = self.stepper.source
        line = str(np.clip(self.stepper.source_lines[state.step], 1, len(source))) if source else state.event
        return replace(story, formula=formula, line=line)

    def explain(self, before: State, state: State) -> Story:
        story = super().explain(before, state)
        return story if np.isfinite(state.weights).all() else replace(story, status="Diverged")

    @np.errstate(all="ignore")
    def hints(self, before: State, state: State) -> list[Hint]:
        change = state.weights - before.weights
        return [Change("change")] if change.any() and np.isfinite(change).all() else []

    def ending(self, last: State) -> Finding:
        recording = self.stepper.recording
        if recording.error:
            return Finding(recording.error)
        if recording.ending == "overflowed":
            return Finding(f"Diverged: the weights overflowed or became NaN at step {last.step:,}.")
        if recording.ending == "cut":
            return Finding(f"Stopped at the limit, after {counted(last.step, 'step')}. The rule was still going.")
        if not last.step:
            return Finding(f"Ended with no updates: {self.result(last)}.")
        return Finding(f"Ended after {counted(last.step, 'step')}: {self.result(last)}.")


class RecordedClassifierNarrator(RecordedNarrator, ClassifierNarrator):
    def describe(self, before: State, state: State) -> Story:
        facts = self.facts(before, state)
        if not state.step:
            return Story("Your code's start", "These are its first weights.", facts=facts)
        if np.array_equal(before.weights, state.weights):
            return Story("The weights stay as they were", "This step changed nothing.", facts=facts)
        if state.sample is None:
            return Story("The weights change", self.whole_step(), facts=facts)
        z = self.stepper.space.flipped([state.sample])[0]
        old, new = before.weights @ z, state.weights @ z
        was = "on the wrong side" if old < 0 else "already on its own side" if old > 0 else "on the boundary"
        terms = self.terms_of(state.sample)
        detail = f"It was {was}, and its {self.terms.signed_score} {'rises' if new > old else 'does not rise'}."
        facts = (*facts, (f"This point's {self.terms.signed_score}", self.write.change(old, new)))
        name, point = (terms.correction, z) if terms.style == "flipped" else (terms.x, self.augmented(state.sample))
        formula = (self.equals(name, terms.as_written(point), "cause"),)
        return Story(f"{self.point(state.sample)} moves the weights", detail, formula, facts=facts)

    def result(self, last: State) -> str:
        if last.outcome == "converged":
            tied = np.flatnonzero(self.stepper.space.signed_scores(last.weights[None])[0] == 0)
            if not len(tied):
                return "every row is on its own side"
            rows = listed((f"{self.stepper.data.row_number(row):,}" for row in tied), 4)
            lying = f"row {rows} lies" if len(tied) == 1 else f"rows {rows} lie"
            return f"no row is on the wrong side, but {lying} on the boundary"
        wrong = f"{counted(self.errors(last), 'row is', 'rows are')} still wrong"
        return f"{wrong}, and no line separates these classes" if last.outcome == "not separable" else wrong


class RecordedFitNarrator(RecordedNarrator):
    classifies = True  # its w is written as a classifier's is, and is no axis

    @property
    def measure_titles(self) -> dict[str, str]:
        return super().measure_titles | {"squared_error": "Mean squared error"}

    def error(self, state: State) -> float:
        return float(self.stepper.model(state).squared_error)

    def status(self, state: State) -> str:
        return f"Mean squared error {self.write(self.error(state))}"

    def describe(self, before: State, state: State) -> Story:
        old, new = self.error(before), self.error(state)
        least = "Least there can be", self.write(self.stepper.best_fit.squared_error)
        facts = ("Mean squared error", self.changing(old, new, state)), least
        if not state.step:
            return Story("Your code's start", "These are its first weights.", facts=facts)
        if np.array_equal(before.weights, state.weights):
            return Story("The weights stay as they were", "This step changed nothing.", facts=facts)
        trend = "falls" if new < old else "rises" if new > old else "stays as it was"
        if (row := state.sample) is None:
            return Story(f"The squared error {trend}", "This step does not lie along any one point.", facts=facts)
        target, point = self.stepper.recording.targets[row], self.stepper.data.X[[row]]
        was, now = (target - self.stepper.model(at).predict(point)[0] for at in (before, state))
        detail = f"Its residual was {self.write(was)}, and is now {self.write(now)}. Over all rows, the error {trend}."
        return Story(f"{self.point(row)} moves the fit", detail, facts=facts)

    def result(self, last: State) -> str:
        error, least = self.write(self.error(last)), self.write(self.stepper.best_fit.squared_error)
        if error == least:
            return f"the mean squared error is {error}, as low as a linear fit can make it"
        return f"the mean squared error is {error}, and the least for a linear fit is {least}"


class RecordedAxisNarrator(RecordedNarrator):
    def status(self, state: AxisState) -> str:
        return f"{state.variance / (self.stepper.cloud.total or 1):.1%} of the variance lies on the axis"

    def describe(self, before: AxisState, state: AxisState) -> Story:
        write = self.write
        facts = (
            ("Variance along w", self.changing(before.variance, state.variance, state)),
            ("Most there can be", write(state.covariance.best_variance)),
            ("Angle to the exact answer", write.degrees(state.angle)),
            ("Length of w", write(math.hypot(*state.weights))),
        )
        if not state.weights.any():
            return Story("w is zero", "A zero vector has no direction, so there is no axis.", facts=facts)
        if not state.step and state.outcome:
            return Story("Your code's axis", f"At the end, {self.result(state)}.", facts=facts)
        if not state.step or not before.weights.any():
            return Story("Your code's start", "This is its first axis.", facts=facts)
        turn = degrees_from(directions(state.weights), directions(before.weights)[None])
        gain = (state.variance - before.variance) / (self.stepper.cloud.total or 1)
        detail = f"The variance along it {'stays' if abs(gain) < 1e-14 else 'rises' if gain > 0 else 'falls'}."
        return Story(f"The axis turns {write.degrees(round(turn, 10))}", detail, facts=facts)

    def result(self, last: AxisState) -> str:
        columns = " for standardised columns" if self.rule.standardise else ""
        return f"the axis is {self.write.degrees(round(last.angle, 6))} from the exact answer{columns}"


def recorded_narrator(run: Run) -> type[RecordedNarrator]:
    if isinstance(run.first_model, Regression):
        return RecordedFitNarrator
    return RecordedAxisNarrator if isinstance(run.first_model, Subspace) else RecordedClassifierNarrator
