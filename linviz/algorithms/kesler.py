"""Kesler's construction: stack one weight vector for each class, and run the perceptron on the stack.

    if a rival class r scores at least as high as the true class c:  w_c ← w_c + η(1, x);  w_r ← w_r − η(1, x)

>>> Kesler().run([[2], [0], [1]], ["a", "b", "c"])[1].weights
array([ 1.,  2., -1., -2.,  0.,  0.])
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from linviz.algorithms.parts.classifier import MANY_CLASSES
from linviz.algorithms.parts.correcting import CorrectingStepper, CorrectionState, InOrder
from linviz.algorithms.parts.separability import Separation, decide, decide_stacked
from linviz.data.dataset import Dataset, Floats, counted, listed
from linviz.data.generators import ClassesInARow
from linviz.data.problem import Problem
from linviz.engine.stepper import Measure
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Story, Table

_MOST_STACKED, _MOST_CELLS = 200, 20_000_000  # beyond these, only pairs of classes are tested for separability


@dataclass(frozen=True, kw_only=True)
class Kesler(InOrder):
    name, title, group = "kesler", "Kesler's construction", MANY_CLASSES
    summary = "One perceptron on all the classes' weights, stacked"
    example = ClassesInARow(seed=4)

    def stepper(self, data: Dataset) -> KeslerStepper:
        return KeslerStepper(self, self.problem(data))


class KeslerStepper(CorrectingStepper):
    keeps_pocket = True
    predicts_with_weights = False
    code = (
        "repeat",
        "  for each point x, of class c",
        "    r ← the best other class",
        "    if c does not beat r",
        "      w[c] ← w[c] + η (1, x)",
        "      w[r] ← w[r] − η (1, x)",
        "until a pass makes no correction",
    )

    def __init__(self, rule: InOrder, problem: Problem, team: int = 1) -> None:
        super().__init__(rule, problem, rule.units(problem, len(problem.classes)), team)

    def model(self, state: CorrectionState) -> Floats:
        return self.kept(state)

    def line(self, state: CorrectionState) -> None:
        return None

    @cached_property
    def separation(self) -> Separation:
        codes, (k, width) = self.problem.codes, self._shape
        for first, second in combinations(np.unique(codes), 2):
            rows = np.flatnonzero((codes == first) | (codes == second))
            pair = decide(self.X[rows], np.where(codes[rows] == second, 1.0, -1.0), self.bias)
            if pair.witnesses is not None:
                return Separation(witnesses=rows[pair.witnesses])
        if k * width > _MOST_STACKED or len(codes) * k * k * width > _MOST_CELLS:
            return Separation()
        # Kesler's z: (1, x) in the true class's place and −(1, x) in a rival's, for every row and rival.
        rows, rivals = np.nonzero(codes[:, None] != np.arange(k))
        found = decide_stacked(self.X[rows], np.eye(k)[codes[rows]] - np.eye(k)[rivals], self.bias)
        return found if found.witnesses is None else Separation(witnesses=np.unique(rows[found.witnesses]))

    def explain(self, before: CorrectionState, state: CorrectionState, write: Numbers) -> Story:
        facts = (*self.error_facts(before, state), ("Corrections in this epoch", f"{state.corrections:,}"))
        if state.sample is None:
            return Story(
                "All classes in one stacked vector",
                "Each class has its own weights, and the highest score wins. Stacked into one long vector, they "
                "learn just as a two-class perceptron does.",
                (
                    Equation("w", f"= {self._shape[0]} blocks of {self._shape[1]:,} weights"),
                    Equation("", f"= {write.vector(state.weights)}", "result"),
                    Equation("goal:", "the true class scores highest"),
                ),
                facts=facts,
                status=self.status(state),
            )
        code, rival = int(self.problem.codes[state.sample]), state.cursor.rival
        true_name, rival_name = self.problem.classes[code], self.problem.classes[rival]
        point = np.r_[float(self.bias), self.X[state.sample]]
        new, lead = state.weights.reshape(self._shape), self.lead(before, state.sample)
        blocks = ["+x" if k == code else "−x" if k == rival else "0" for k in range(len(new))]
        how = "loses to" if lead < 0 else "ties with" if lead == 0 else "is too close to"
        detail = f"Its class c = {true_name} {how} r = {rival_name}. The point is added to c and subtracted from r."
        if state.outcome not in (None, "converged"):
            detail += " The run ends here, so the best weights tested, kept in a pocket, now predict."
        return Story(
            f"Point {self.data.row_number(state.sample):,} {how} a rival",
            detail,
            (
                Equation("x", f"= {write.vector(point)}", "cause"),
                Equation(
                    "z", f"= ({' | '.join(blocks)})" if len(blocks) <= 7 else "= +x at c, −x at r, else 0", "cause"
                ),
                Equation("w · z", f"= {write(lead)}  ≤ {write(self.rule.margin)}"),
                Equation("w", "← w + η z"),
                Equation("w[c]", f"= {write.vector(new[code])}", "result"),
                Equation("w[r]", f"= {write.vector(new[rival])}", "result"),
            ),
            line=4,
            facts=facts,
            status=self.status(state),
        )

    def tables(self, state: CorrectionState, write: Numbers) -> list[Table]:
        note = "These are the pocket's weights." * (state.outcome not in (None, "converged"))
        return [self.class_table("The stacked vector", self.model(state), write, note)]

    def no_line_exists(self, last: CorrectionState) -> Finding:
        assert self.separation.witnesses is not None
        rows = listed(f"{self.data.row_number(row):,}" for row in self.separation.witnesses)
        scores = "linear scores" if self.bias else "linear scores without a bias"
        return Finding(f"No {scores} separate these classes: see rows {rows}.")

    def ending(self, last: CorrectionState, write: Numbers) -> Finding:
        ending = super().ending(last, write)
        if last.outcome == "converged":
            return ending
        wrong = counted(self.errors(last), "row")
        return replace(ending, text=f"{ending.text} The pocket's weights predict, with {wrong} wrong.")

    def measures(self) -> dict[str, Measure]:
        return {name: measure for name, measure in super().measures().items() if name != "criterion"}
