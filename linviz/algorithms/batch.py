"""The batch perceptron: gradient descent on Jp(w) = Σ −w·z over the misclassified rows.

    w ← w + ηΣz, summed over the rows with w·z ≤ 0

>>> Batch().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])[1].weights
array([1., 6., 5.])
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from linviz.algorithms.parts.classifier import TWO_CLASSES
from linviz.algorithms.parts.correcting import PATIENCE, MistakeDriven, MistakeStepper
from linviz.algorithms.parts.correction_loop import run_batches
from linviz.data.dataset import Dataset, Floats, Ints, counted, listed
from linviz.data.generators import SeparableSquare
from linviz.data.problem import Problem
from linviz.engine.state import State
from linviz.explain.hints import Band, Culprits, Hint, Pull
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Story


@dataclass(frozen=True, kw_only=True)
class Batch(MistakeDriven):
    name, title, group = "batch", "Batch perceptron", TWO_CLASSES
    summary = "Adds up all the mistakes, then corrects once"
    example = SeparableSquare(points=40, seed=9)

    def stepper(self, data: Dataset) -> BatchStepper:
        return BatchStepper(self, self.problem(data))


@dataclass(frozen=True, eq=False, kw_only=True)
class BatchState(State):
    mistakes: int  # rows with w·z ≤ margin now,
    total: Floats = field(repr=False)  # and the sum of their z, which the next step adds
    V: Floats = field(repr=False)  # the weights and that sum in the loop's units
    V_total: Floats = field(repr=False)


class BatchStepper(MistakeStepper[BatchState]):
    def __init__(self, rule: MistakeDriven, problem: Problem) -> None:
        super().__init__(rule, problem, rule.units(problem))
        self._pass_work = len(self.X) * (self.X.shape[1] + 8)
        self.code = (
            f"z ← ±{'(1, x)' if rule.bias else 'x'} for each point",
            "repeat",
            f"  M ← the points with w · z ≤ {'margin' if rule.margin else 0}",
            "  w ← w + η Σ z, over z in M",
            "until M is empty",
        )

    def start(self) -> BatchState:
        return self._update(0, self.units.start, np.zeros(self._shape), 0)

    def advance(self, state: BatchState, steps: int) -> BatchState:
        last = self.rule.max_epochs
        if not isinstance(last, int):
            last = -(-self.most_work // self._pass_work)
            last = min(last, PATIENCE) if state.step < PATIENCE else last
        return self._update(state.step, state.V, state.V_total, min(steps, last - state.step))

    def _update(self, step: int, V: Floats, total: Floats, most: int) -> BatchState:
        V, total, units = V.copy(), total.copy(), self.units
        inputs = (units.X, self.problem.codes, units.gains, units.margin)
        made, mistakes = run_batches(self.X.size, *inputs, most, V, total)
        step += made
        return BatchState(
            step=step,
            event="update" if step else "start",
            weights=units.weights(V[0]),
            epoch=max(step, 1),
            updates=step,
            outcome=self.verdict(not mistakes, step + 1, step * self._pass_work),
            mistakes=mistakes,
            total=total[0] / units.roots,
            V=V,
            V_total=total,
        )

    def explain(self, before: BatchState, state: BatchState, write: Numbers) -> Story:
        old, new = self.criterion(np.array([before.weights, state.weights]))
        facts = (
            self.boundary_fact(state.weights, write),
            *self.error_facts(before, state),
            (self.criterion_name, write.change(old, new) if state.step else write(new)),
        )
        result = Equation("", f"= {write.vector(state.weights)}", "result")
        if not state.step:
            return Story(
                self.opening_headline(state),
                "The batch rule looks at every point before it moves. The sum of the mistakes points straight "
                "downhill on the criterion Jp.",
                (
                    Equation("Jp(w)", "= Σ −w · z over the mistakes"),
                    Equation("∇Jp", "= −Σ z"),
                    result._replace(left="w"),
                ),
                facts=facts,
                status=self.status(state),
            )
        if not before.total.any():
            line = "line" if self.bias else "line through the origin"
            detail = f"Their z cancel exactly, so w cannot move. No {line} can put them all on the right side."
        elif self.rule.margin:
            detail = "A point within the margin counts as a mistake. Their z are added up, and the sum is added to w."
        else:
            detail = "Their z are added up, and the sum is added to w: one step of gradient descent on Jp."
        return Story(
            f"{counted(before.mistakes, 'mistake')} in one correction",
            detail,
            (
                Equation("Σ z", f"= {write.vector(before.total)}", "cause"),
                Equation("w", "← w + η Σ z"),
                Equation("", f"= {write.vector(before.weights)}"),
                Equation("", f"   + {write(self.rule.rate)} × {write.vector(before.total)}", "cause"),
                result,
            ),
            line=3,
            facts=facts,
            status=self.status(state),
        )

    def lead_up(self, before: BatchState, state: BatchState, write: Numbers) -> list[Story]:
        if state.step == before.step:
            return []
        rows = self._culprits(before)
        numbers = listed((f"{self.data.row_number(row):,}" for row in rows[:8]), 8)
        numbers = f"The first are {numbers}." if len(rows) > 8 else f"M holds {numbers}."
        formula = (
            Equation("|M|", f"= {before.mistakes:,}"),
            Equation("Σ z", f"= {write.vector(before.total)}", "cause"),
        )
        detail = f"Every point is tested against the same w. {numbers}"
        return [Story("Collect the mistakes", detail, formula, 2, status=self.status(before))]

    def _culprits(self, state: BatchState) -> Ints:
        W = state.weights[None]
        return np.flatnonzero(self.leads(W)[0] <= self.rule.margin + self.tie_width(W))

    def hints(self, before: BatchState, state: BatchState) -> list[Hint]:
        hints: list[Hint] = [Band(self.rule.margin)] if self.rule.margin else []
        if state.step > before.step:
            rows = self._culprits(before)
            hints += [Culprits(rows, counted(len(rows), "mistake")), Pull(state.weights - before.weights, "+ ηΣz")]
        return hints

    def findings(self, state: BatchState) -> list[Finding]:
        found = super().findings(state)
        if state.mistakes and not state.total.any():
            found.append(Finding("The mistakes cancel exactly: the sum of their z is zero, so w never moves again."))
        return found
