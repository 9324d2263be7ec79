"""What playing a recorded classifier and a recorded axis have in common."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from linviz.data.dataset import counted
from linviz.debug.rules.recording import Recording
from linviz.engine.state import Outcome
from linviz.engine.stepper import Measure, S, Stepper
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Story

_OUTCOMES: dict[str, Outcome] = {"cut": "limit", "hung": "limit", "overflowed": "diverged"}


class Played(Stepper[S]):
    """A rule's weights may be of any size, so arithmetic on them is done with warnings off."""

    def load(self, recording: Recording) -> None:
        self.recording = recording
        self.last_step = len(recording.weights) - 1
        self.code = tuple(recording.source.rstrip().expandtabs(4).split("\n"))
        if not recording.source.strip():
            self.code = ("w ← the first recorded weights", "for each later row", "  w ← that row")

    @abstractmethod
    def state(self, step: int) -> S:
        """Any step, straight from the recording."""

    @abstractmethod
    def describe(self, before: S, state: S, write: Numbers) -> Story:
        """The story of a step whose weights are finite. The formula and the line are added to it."""

    @abstractmethod
    def result(self, last: S, write: Numbers) -> str:
        """Where the rule had got to when it ended of its own accord."""

    def start(self) -> S:
        return self.state(0)

    def advance(self, state: S, steps: int) -> S:
        return self.state(min(state.step + steps, self.last_step))

    def variables(self, state: S) -> dict[str, str]:
        """The rule's local variables as it yielded this step."""
        return self.recording.variables(state.step)

    def forced_outcome(self) -> Outcome | None:
        """None if the rule ended of its own accord."""
        return None if self.recording.ending == "finished" else _OUTCOMES.get(self.recording.ending, "stalled")

    @np.errstate(all="ignore")
    def explain(self, before: S, state: S, write: Numbers) -> Story:
        if np.isfinite(state.weights).all():
            story = self.describe(before, state, write)
        else:
            story = Story("The weights are no longer numbers", self.ending(state, write).text, status="Diverged")
        formula = [Equation("w", f"= {write.vector(state.weights)}", "result")]
        if state.step:
            formula[:0] = (
                Equation("old w", f"= {write.vector(before.weights)}"),
                Equation("change", f"= {write.vector(state.weights - before.weights)}", "cause"),
            )
        line = int(self.recording.lines[state.step]) - 1 if self.recording.source.strip() else 2 * bool(state.step)
        return replace(story, formula=(*story.formula, *formula), line=min(max(line, 0), len(self.code) - 1))

    def ending(self, last: S, write: Numbers) -> Finding:
        if self.recording.error:
            return Finding(self.recording.error)
        if self.recording.ending == "overflowed":
            return Finding(f"Diverged: the weights overflowed or became NaN at step {last.step:,}.")
        if self.recording.ending == "cut":
            return Finding(f"Stopped at the limit, after {counted(last.step, 'step')}. The rule was still going.")
        return Finding(f"Ended after {counted(last.step, 'step')}: {self.result(last, write)}.")


def quiet(measures: dict[str, Measure]) -> dict[str, Measure]:
    return {name: replace(measure, of=np.errstate(all="ignore")(measure.of)) for name, measure in measures.items()}
