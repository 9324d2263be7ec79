"""The words for the support vector machine."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from linviz.data import counted, listed
from linviz.engine import State
from linviz.engine.whole_batch import BatchState
from linviz.models import Linear
from linviz.narration.classifier import TWO_CLASS_FITS
from linviz.narration.kernels import TRY_RBF, KernelNarrator
from linviz.narration.story import Band, Culprits, Equation, Finding, Fix, Hint, PointValues, Story


class SVMNarrator(KernelNarrator):
    name = "svm"
    group, summary, criterion_name = TWO_CLASS_FITS, "Finds the boundary with the widest margin", "Dual objective"
    blind_to_origin = ("linear", "rbf")
    code: ClassVar = {
        "start": "f(x) = b + Σ αⱼ yⱼ K(xⱼ, x)",
        "repeat": "repeat",
        "choose": "  i, j ← a pair that disagree on b",
        "update": "  move αᵢ and αⱼ, within 0 and C",
        "until": "until one b suits every point",
    }

    @property
    def measure_titles(self) -> dict[str, str]:
        return super().measure_titles | {"support": "Support vectors"}

    def story(self, before: BatchState, state: BatchState) -> Story:
        write, stepper = self.write, self.stepper
        model, old, new = stepper.model(state), stepper.alphas(before), stepper.alphas(state)
        objective = write.change(stepper.objective(before), stepper.objective(state)) if state.step else "0"
        facts = [
            *self.facts(before, state),
            ("Support vectors", f"{np.count_nonzero(new):,}"),
            (self.criterion_name, objective),
        ]
        if not state.step:
            detail = (
                "It looks for the widest empty strip between the classes. Each point's α is how hard it pushes "
                "on the strip's edge, and no α may exceed C."
            )
            goal = Equation("goal:", "the least ½‖w‖² + C Σ ξ"), Equation("ξ", "= max(0, 1 − y f(x))")
            return Story("Which margin is the widest?", detail, (self.kernel_formula, *goal), facts=tuple(facts))
        rows = sorted(state.variables.last_pair)
        formula = []
        for row in rows:  # late steps are too small to show in α itself
            change = write.term(new[row] - old[row])
            formula.append(Equation(self.alpha(row), f"← {write(old[row])} {change} = {write(new[row])}", cause=change))
        if isinstance(model, Linear):
            formula.append(Equation("w", f"= Σ α y x = {write.vector(model.weights)}", "result"))
            if model.has_boundary:
                facts.insert(1, ("Margin's width 2/‖w‖", write(2 / math.hypot(*model.weights))))
        formula.append(Equation("b", f"= {write(model.bias)}", "result"))
        blocked = [
            self.alpha(row) + (" meets C" if new[row] else " meets 0") for row in rows if new[row] in (0, self.rule.C)
        ]
        until = listed(blocked) if blocked else "the two agree on b"
        detail = f"Two α move together, so that Σ α y stays 0. They go on until {until}."
        headline = f"{self.alpha(rows[0])} and {self.alpha(rows[1])} have moved"
        return Story(headline, detail, tuple(formula), "update", tuple(facts))

    def under_way(self, before: BatchState, state: BatchState) -> Story | None:
        story = self.story(before, state)
        return replace(story, headline=story.headline.replace("have moved", "move"))

    def earlier_lines(self, before: BatchState, state: BatchState) -> list[Story]:
        (i, j), residual = before.variables.pair, before.variables.residual
        # With the linear kernel the residuals are those of the centred rows, so b is moved back.
        model, mean = self.stepper.model(before), self.problem.column_moments[0]
        residual = residual - model.weights @ mean if isinstance(model, Linear) else residual
        formula = (
            Equation("b", f"≥ {self.write(residual[i])} for {self.point(i).lower()}", "cause"),
            Equation("b", f"≤ {self.write(residual[j])} for {self.point(j).lower()}", "cause"),
        )
        return [
            Story("Two points disagree on b", "No b suits both, so their α must change.", formula, "choose", row=int(i))
        ]

    def hints(self, before: BatchState, state: BatchState) -> list[Hint]:
        alphas = self.stepper.alphas(state)
        hints: list[Hint] = [Band(1.0), PointValues("α", alphas, "support vectors")] if state.step else []
        if state.step and not state.outcome:
            hints.append(Culprits(state.variables.last_pair, "this pair"))
        return hints

    def ending(self, last: BatchState) -> Finding:
        steps, wrong = counted(last.updates, "step"), counted(self.errors(last), "row")
        if last.gave_up:
            text, awkward = f"Out of steps after {last.updates:,}, with {wrong} wrong.", self.awkward_units()
            if self.rule.max_steps != "auto":
                return Finding(text, Fix("Go on", {"max_steps": "auto"}))
            return (
                Finding(f"{text} {awkward.text}", awkward.fix)
                if awkward
                else Finding(f"{text} A smaller C ends sooner.")
            )
        if not self.stepper.model(last).has_boundary:
            text = f"Converged after {steps}, but no direction helps: the weights are 0, so there is no boundary."
            return Finding(text, TRY_RBF)
        support = counted(int(np.count_nonzero(self.stepper.alphas(last))), "support vector")
        return Finding(f"Converged after {steps}: {support} hold the margin, with {wrong} wrong.")

    def findings(self, state: BatchState) -> list[Finding]:
        if state.outcome != "converged":
            return []
        rule, rows, found = self.rule, len(self.problem.X), []
        if (rule.kernel == "rbf" or state.step > 100 * rows) and (awkward := self.awkward_units()):
            found.append(awkward)
        if capped := int(np.count_nonzero(self.stepper.alphas(state) == rule.C)):
            text = f"At the end {counted(capped, 'point has', 'points have')} α = C, and may lie inside the margin."
            harder = Fix(f"Try C = {self.write(10 * rule.C)}", {"C": 10 * rule.C}) if rule.C < 1000 else None
            line_fails = rule.kernel == "linear" and self.errors(state) > rows / 4
            found.append(Finding(text, TRY_RBF if line_fails else harder))
        return found

    def why_slow(self) -> Finding | None:
        return self.awkward_units()

    def automatic(self, state: State) -> dict[str, str]:
        return super().automatic(state) | {"max_steps": f"{self.stepper.most_steps:,}"}
