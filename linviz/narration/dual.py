"""The words for the perceptron's dual form."""

from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import RowState
from linviz.models import Linear
from linviz.narration.kernels import TRY_RBF, KernelNarrator
from linviz.narration.perceptron import PerceptronNarrator
from linviz.narration.story import Equation, Facts, Finding, Fix, Hint, PointValues, Story


class DualNarrator(KernelNarrator, PerceptronNarrator):
    name, summary = "dual", "Counts each point's mistakes, and can use a kernel"
    tested, changed = "y f(x)", "α"
    remedy = TRY_RBF

    @property
    def code(self) -> dict[str, str]:
        rule = self.rule
        test = "y f(x) ≤ margin" if rule.margin else "y f(x) ≤ 0" if rule.ties == "mistake" else "x is misclassified"
        update = "      α ← α + η;  b ← b + η y" if rule.bias else "      α ← α + η"
        return {
            "start": f"f(x) = {'b + ' if rule.bias else ''}Σ αⱼ yⱼ K(xⱼ, x)",
            "repeat": "repeat",
            "visit": f"  for each point x{self.visiting}",
            "test": f"    if {test}",
            "update": f"{update}; break" if rule.breaks_off else update,
            "until": "until a pass makes no correction",
        }

    def shown(self, state: RowState) -> Floats:
        return np.asarray(self.stepper.alphas(state))

    def facts(self, before: Any, state: Any) -> Facts:
        return (
            *self.boundary_facts(state),
            *self.error_facts(before, state),
            ("Points with α > 0", f"{np.count_nonzero(self.shown(state)):,}"),
            ("Corrections in this epoch", f"{state.corrections:,}"),
        )

    def story(self, before: RowState, state: RowState) -> Story:
        write, row, alphas = self.write, state.sample, self.equals("α", self.shown(state), "result")
        if row is None:
            detail = (
                "In place of weights, each point has an α, which grows whenever that point is a mistake. "
                "A score adds up the points' votes, through the kernel K."
            )
            goal = Equation("goal:", f"y f(x) > {write(self.rule.margin)} for every point")
            return Story(
                "Each point will count its mistakes",
                detail,
                (self.kernel_formula, goal, alphas),
                facts=self.facts(state, state),
            )
        name, rate, sign = self.alpha(row), write(self.rule.rate), "+" if self.problem.signs[row] > 0 else "−"
        formula = [
            Equation("y f(x)", f"= {write(self.signed_score(before, row))}  ≤ {write(self.rule.margin)}"),
            Equation(name, f"← {write(self.shown(before)[row])} + {rate} = {write(self.shown(state)[row])}", "cause"),
        ]
        if self.rule.bias:
            formula.append(
                Equation("b", f"← {write(before.weights[0])} {sign} {rate} = {write(state.weights[0])}", "cause")
            )
        formula.append(alphas)
        if isinstance(model := self.stepper.model(state), Linear):
            formula.append(Equation("w", f"= Σ α y x = {write.vector(model.weights)}", "result"))
        label = self.problem.classes[self.problem.codes[row]]
        detail = f"It belongs to class {label}. Its α grows, so its vote for that class counts for more."
        return Story(self.headline(before, state), detail, tuple(formula), "update", self.facts(before, state))

    def hints(self, before: RowState, state: RowState) -> list[Hint]:
        return [*super().hints(before, state), PointValues("α", self.shown(state))]

    @property
    def _try_svm(self) -> Fix:
        return Fix("Try the SVM", {"kernel": self.rule.kernel}, "svm")

    def no_line_exists(self, rows: str) -> Finding:
        if self.rule.kernel == "linear":
            return super().no_line_exists(rows)
        text = f"No kernel separates these classes: rows {rows} lie in the same place."
        return Finding(text, self._try_svm)

    def findings(self, state: RowState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "limit" and self.rule.kernel != "linear":
            text = "Classes that overlap can keep it correcting for ever. The SVM lets some points be wrong."
            found.append(Finding(text, self._try_svm))
        return found
