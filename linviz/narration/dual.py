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
    changed = "α"
    remedy = TRY_RBF

    @property
    def tested(self) -> str:
        return "y f(x)"

    @property
    def code(self) -> dict[str, str]:
        update = "α ← α + η; b ← b + η y" if self.rule.bias else "α ← α + η"
        return super().code | {
            "start": f"f(x) = {'b + ' if self.rule.bias else ''}Σ αⱼ yⱼ K(xⱼ, x)",
            "visit": f"  for each point x{self.visiting}",
            "update": f"      {self.then_restart(update)}",
        }

    @property
    def line_noun(self) -> str:
        return super().line_noun if self.rule.kernel == "linear" else "boundary"

    def shown(self, state: RowState) -> Floats:
        return np.asarray(self.stepper.alphas(state))

    def facts(self, before: Any, state: Any) -> Facts:
        return (
            *self.boundary_facts(state),
            *self.error_facts(before, state),
            ("Points with α > 0", f"{np.count_nonzero(self.shown(state)):,}"),
            ("Corrections in this epoch", f"{state.corrections:,}"),
        )

    def opening(self, state: RowState) -> Story:
        detail = (
            "In place of weights, each point has an α, which grows whenever that point is a mistake. "
            "A score adds up the points' votes, through the kernel K."
        )
        goal = Equation("goal:", f"y f(x) > {self.write(self.rule.margin)} for all")
        formula = self.kernel_formula, goal, self.equals("α", self.shown(state), "result")
        return Story("Each point will count its mistakes", detail, formula, facts=self.facts(state, state))

    def trial(self, state: RowState, row: int, fails: bool) -> tuple[Equation, ...]:
        terms = self.terms_of(row)
        test = self.judged(f"y{terms.number} f({terms.x})", "", self.signed_score(state, row), fails)
        return self.equals(terms.x, self.problem.X[row]), self.equals("α", self.shown(state)), test

    def working(self, before: RowState, state: RowState, row: int) -> tuple[Equation, ...]:
        write, name, rate = self.write, self.alpha(row), self.rule.rate
        old, new = self.shown(before), self.shown(state)
        formula = [self.worked(Equation(name, f"← {name} + η"), old[row], write.term(rate), new[row])]
        if self.rule.bias:
            rule, added = Equation("b", f"← b + η y{self.terms_of(row).number}"), self.problem.signs[row] * rate
            formula.append(self.worked(rule, before.weights[0], write.term(added), state.weights[0]))
        formula.append(self.equals("α", new, "result"))
        if isinstance(model := self.stepper.model(state), Linear):
            formula.append(Equation("w", f"= Σ α y x = {write.vector(model.weights)}", "result"))
        return tuple(formula)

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
