"""Play the weights that a user's classifier yielded."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.algorithms.parts.separability import flipped
from linviz.data.dataset import Dataset, Floats, Ints, counted
from linviz.data.problem import Problem
from linviz.debug.rules.moves import along, directions, nearest
from linviz.debug.rules.played import Played, quiet
from linviz.debug.rules.recording import Recording
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure
from linviz.explain.hints import Hint, Pull
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Story


class PlayedClassifier(Played[State], ClassifierStepper[State]):
    def __init__(self, recording: Recording, data: Dataset) -> None:
        super().__init__(Problem(data))
        self.load(recording)
        if recording.ending == "finished":
            # A rule that stops with only one class on its boundary counts a score of 0 as that class.
            tied = np.unique(self.problem.codes[self.leads(recording.weights[-1:])[0] == 0])
            self.tie_class = int(tied[0]) if len(tied) == 1 else -1

    @cached_property
    def _rows(self) -> tuple[Floats, Floats]:
        Z = flipped(self.X, self.problem.signs)
        return Z, directions(Z)

    @np.errstate(all="ignore")
    def _samples(self, steps: Ints) -> Ints:
        """The row along which each step moved, or −1. A wrong sign or a wrong bias still shows its row."""
        before, after = self.recording.weights[steps - 1], self.recording.weights[steps]
        samples = np.full(len(steps), -1)
        Z, headings = self._rows
        # With one column, every row lies along every other once the bias is left out.
        for first in range(1 + (Z.shape[1] > 2)):
            for sign in (1, -1):
                left = np.flatnonzero((samples < 0) & (before != after)[:, first:].any(axis=1))
                if len(left):
                    old, new = before[left, first:], after[left, first:]
                    rows = nearest(sign * (new - old), self._unbiased_headings if first else headings)
                    samples[left] = np.where(along(old, new, Z[rows, first:])[0], rows, -1)
        return samples

    @cached_property
    def _unbiased_headings(self) -> Floats:
        return directions(self._rows[0][:, 1:])

    def state(self, step: int) -> State:
        sample = int(self._samples(np.array([step]))[0]) if step else -1
        return State(
            step=step,
            event="update" if step else "start",
            weights=self.recording.weights[step],
            sample=None if sample < 0 else sample,
            updates=step,
            outcome=self._outcome if step == self.last_step else None,
        )

    def trace(self, state: State, steps: int) -> tuple[Block, State]:
        last = self.advance(state, min(steps, 1 + 2**22 // self.X.size))
        made = np.arange(state.step, last.step) + 1
        return Block(made, self.recording.weights[made], self._samples(made), np.ones_like(made)), last

    @cached_property
    def _outcome(self) -> Outcome:
        if forced := self.forced_outcome():
            return forced
        if not self.count_errors(self.recording.weights[-1:])[0]:
            return "converged"
        # Step 0 is made with the run, perhaps on the GUI thread, where separation is too slow to ask for.
        return "not separable" if self.last_step and self.separation.impossible else "stalled"

    @np.errstate(all="ignore")
    def class_scores(self, state: State, X: Floats) -> Floats:
        return super().class_scores(state, X) if np.isfinite(state.weights).all() else np.zeros((1, len(X)))

    @np.errstate(all="ignore")
    def leads(self, W: Floats, rows: slice = slice(None)) -> Floats:
        """Weights that are not numbers get no row right."""
        return super().leads(np.where(np.isfinite(W).all(axis=1, keepdims=True), W, 0))

    def line(self, state: State) -> Floats | None:
        return state.weights if np.isfinite(state.weights).all() else None

    @np.errstate(all="ignore")
    def hints(self, before: State, state: State) -> list[Hint]:
        change = state.weights - before.weights
        return [Pull(change, "change")] if change.any() and np.isfinite(change).all() else []

    @np.errstate(all="ignore")
    def visible_change(self, before: State, state: State) -> float:
        return float(np.nan_to_num(super().visible_change(before, state), nan=1))

    def measures(self) -> dict[str, Measure]:
        criterion = Measure(self.criterion_name, lambda block: self.criterion(block.weights))
        return quiet(super().measures() | {"criterion": criterion})

    def status(self, state: State) -> str:
        return f"{self.errors(state):,} of {len(self.X):,} misclassified"

    def describe(self, before: State, state: State, write: Numbers) -> Story:
        facts = (self.boundary_fact(state.weights, write), *self.error_facts(before, state))
        formula: tuple[Equation, ...] = ()
        if not state.step:
            headline, detail = "Your rule's start", "These are the first weights that it gave, with the bias first."
        elif np.array_equal(before.weights, state.weights):
            headline, detail = "The weights stay as they were", "This step changed nothing."
        elif state.sample is None:
            headline, detail = "The weights change", "The change does not lie along any one point."
        else:
            z = self._rows[0][state.sample]
            old, new = before.weights @ z, state.weights @ z
            was = "on the wrong side" if old < 0 else "already on its own side" if old > 0 else "on the boundary"
            headline = f"Point {self.data.row_number(state.sample):,} moves the weights"
            detail = f"It was {was}, and its w · z {'rises' if new > old else 'does not rise'}."
            formula = (Equation("z", f"= {write.vector(z)}", "cause"),)
            facts = (*facts, ("This point's w · z", write.change(old, new)))
        return Story(headline, detail, formula, facts=facts, status=self.status(state))

    def result(self, last: State, write: Numbers) -> str:
        if last.outcome == "converged":
            return "every row is on its own side"
        wrong = f"{counted(self.errors(last), 'row is', 'rows are')} still wrong"
        return wrong + ", and no line separates these classes" * (last.outcome == "not separable")
