"""Rosenblatt's perceptron: add each misclassified row to the weights.

    z = y·(1, x);  for each row in turn, if w·z ≤ 0 then w ← w + ηz

>>> Perceptron().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])[-1].weights
array([-3.,  1.,  1.])
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.algorithms.parts.classifier import TWO_CLASSES
from linviz.algorithms.parts.correcting import CorrectingStepper, CorrectionState, RowByRow
from linviz.algorithms.parts.units import Units
from linviz.data.dataset import Dataset, counted
from linviz.data.generators import SeparableSquare
from linviz.data.problem import Problem
from linviz.explain.hints import Band, Hint, Pull
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Story


@dataclass(frozen=True, kw_only=True)
class Perceptron(RowByRow):
    name, title, group = "perceptron", "Perceptron", TWO_CLASSES
    summary = "Corrects the boundary at each misclassified point"
    example = SeparableSquare(seed=3)

    def stepper(self, data: Dataset) -> PerceptronStepper:
        return PerceptronStepper(self, self.problem(data))


class PerceptronStepper(CorrectingStepper):
    after_update: tuple[str, ...] = ()  # a twist's own lines of pseudo-code

    def __init__(self, rule: RowByRow, problem: Problem, units: Units | None = None, team: int = 0) -> None:
        super().__init__(rule, problem, units or rule.units(problem), team)
        test = "w · z ≤ margin" if rule.margin else "w · z ≤ 0" if rule.ties == "mistake" else "z is misclassified"
        self.code = (
            f"z ← ±{'(1, x)' if rule.bias else 'x'} for each point",
            "repeat",
            f"  for each point z{self.visiting}",
            f"    if {test}",
            "      w ← w + η z" + "; break" * (rule.order == "restart"),
            *self.after_update,
            "until a pass makes no correction",
        )

    def explain(self, before: CorrectionState, state: CorrectionState, write: Numbers) -> Story:
        facts = (
            self.boundary_fact(state.weights, write),
            *self.error_facts(before, state),
            (self.criterion_name, write(self.criterion(state.weights[None])[0])),
            ("Corrections in this epoch", f"{state.corrections:,}"),
        )
        if state.sample is None:
            return self._opening(state, facts, write)
        row, sign = state.sample, self.problem.signs[state.sample]
        point = np.r_[float(self.bias), self.X[row]]
        lead = self.lead(before, row)
        where = "on the wrong side" if lead < 0 else "in the margin" if lead > 0 else "on the boundary"
        if not before.weights.any():
            where = "not yet classified"
        wanted = f"{'above' if sign > 0 else 'below'} {write(sign * self.rule.margin)}"
        bound = write(self.rule.margin)
        remedy = f"{'Adding' if sign > 0 else 'Subtracting'} it moves the score that way."
        if not point.any():
            remedy = "But it lies at the origin, where every score is 0 without a bias."
        return Story(
            f"Point {self.data.row_number(row):,} {'was' if state.outcome else 'is'} {where}",
            f"It belongs to class {self.problem.classes[int(sign > 0)]}, so its score should be {wanted}. {remedy}",
            (
                Equation("z", f"= {'+' if sign > 0 else '−'}{write.vector(point)}", "cause"),
                Equation("w · z", f"= {write(lead)}  ≤ {bound}"),
                Equation("w", "← w + η z"),
                Equation("", f"= {write.vector(before.weights)}"),
                Equation("", f"   + {write(self.rule.rate)} × {write.vector(sign * point)}", "cause"),
                Equation("", f"= {write.vector(state.weights)}", "result"),
            ),
            line=4,
            facts=(
                facts[0],
                ("This point's w · z", write.change(lead, self.lead(state, row))),
                *facts[1:],
            ),
            status=self.status(state),
        )

    def _opening(self, state: CorrectionState, facts: tuple[tuple[str, str], ...], write: Numbers) -> Story:
        first, second = self.problem.classes
        point = "(1, x)" if self.bias else "(0, x)"
        return Story(
            self.opening_headline(state),
            f"The perceptron looks for a line with class {first} on one side and class {second} on the other. "
            "It visits the points one by one, and learns only from mistakes.",
            (
                Equation("z", f"= −{point} for class {first}"),
                Equation("z", f"= +{point} for class {second}"),
                Equation("goal:", f"w · z > {write(self.rule.margin)} for every point"),
                Equation("w", f"= {write.vector(state.weights)}", "result"),
            ),
            facts=facts,
            status=self.status(state),
        )

    def hints(self, before: CorrectionState, state: CorrectionState) -> list[Hint]:
        hints: list[Hint] = [Band(self.rule.margin)] if self.rule.margin else []
        if state.sample is not None:
            hints.append(Pull(state.weights - before.weights, "+ ηz"))
        return hints

    def findings(self, state: CorrectionState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome in ("not separable", "limit") and self.rule.order != "shuffle":
            found += self._cycle(min(state.step, 20_000))
        return found

    def _cycle(self, steps: int) -> list[Finding]:
        """The same weights after the same row can only lead round again."""
        seen: dict[tuple[bytes, int], int] = {}
        state = self.start()
        while state.step < steps and state.cursor.work < 50_000_000:
            block, state = self.trace(state, min(1000, steps - state.step))
            for step, weights, row in zip(block.step.tolist(), block.weights, block.sample.tolist(), strict=True):
                first = seen.setdefault((weights.tobytes(), row), step)
                if first != step:
                    length = counted(step - first, "correction")
                    return [Finding(f"The weights go round a cycle of {length}: step {step:,} repeats step {first:,}.")]
        return []
