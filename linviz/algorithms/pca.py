"""PCA by gradient ascent: turn a unit vector uphill on the variance f(w) = ‖Xw‖² / m.

    w ← w + η∇f with ∇f = (2/m) XᵀXw, then w ← w / ‖w‖

>>> PCA(components=1, start=[1, 0]).run([[0, 0], [4, 3], [8, 6]])[-1].components
array([[0.8, 0.6]])
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linviz.algorithms.parts.ascent import AscentStepper
from linviz.algorithms.parts.axes import AxisFinder, AxisState, Verdict
from linviz.algorithms.parts.cloud import Spread
from linviz.data.dataset import Dataset, Floats
from linviz.errors import OptionError
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story, Table
from linviz.options import Choice, Number, Switch, option

AUTO_RATE = 0.25  # over ‖C‖: the turn stays visible for about a dozen steps, in any units
TEXTBOOK_RATE, TEXTBOOK_STEPS = 0.01, 10_000
NUDGE = 1e-4  # ε of the gradient check


@dataclass(frozen=True, kw_only=True)
class PCA(AxisFinder):
    name, title = "pca", "PCA by gradient ascent"
    summary = "Turns an axis uphill on the variance"

    rate: float | str = option(
        "auto", "Rate η", Number(positive=True, words=("auto",)), "auto is 0.25 / ‖C‖, which suits any units."
    )
    gradient: str = option(
        "analytic",
        "Gradient",
        Choice({"analytic": "Analytic", "numerical": "Numerical"}),
        "Whether the formula or the gradient check drives the ascent.",
        "more",
    )
    textbook: bool = option(
        False, "Textbook recipe", Switch(), "η = 0.01, and stop when f changes by less than ε.", "more"
    )
    epsilon: float = option(
        1e-8, "Recipe's ε", Number(positive=True), "The recipe stops on a smaller change in f.", "more"
    )
    max_steps: int | str = option(
        "auto",
        "Step limit",
        Number(1, 10**9, whole=True, words=("auto",)),
        "For each axis. auto is 10,000 for a typed rate or the recipe, and otherwise none.",
        "more",
    )

    def stepper(self, data: Dataset) -> GradientAscent:
        return GradientAscent(self, data)


def numerical_gradient(spread: Spread, w: Floats, entries: int | None = None) -> Floats:
    """(f(w + εeᵢ) − f(w − εeᵢ)) / 2ε, for the first few i or for all."""
    nudges = NUDGE * np.eye(min(entries or len(w), len(w)), len(w))
    return (spread.variance(w + nudges) - spread.variance(w - nudges)) / (2 * NUDGE)


class GradientAscent(AscentStepper):
    rule: PCA
    push_label = "+ η∇f"

    def __init__(self, rule: PCA, data: Dataset) -> None:
        super().__init__(rule, data)
        self.careful = not rule.textbook
        self._rate = rule.rate if isinstance(rule.rate, float) else TEXTBOOK_RATE if rule.textbook else None
        if isinstance(rule.max_steps, int):
            self.most_turns = rule.max_steps
        elif self._rate:
            self.most_turns = TEXTBOOK_STEPS
        if self._rate and not math.isfinite(4 * self._rate * max(self.cloud.whole.size, 1)):
            raise OptionError("rate", f"rate {self._rate:g} is so large that the step would overflow.")

    def rate(self, spread: Spread) -> float:
        return self._rate or AUTO_RATE / (spread.size or 1)

    def gradient(self, spread: Spread, w: Floats) -> Floats:
        return 2 * spread.size * spread.pull(w)

    def reach(self, spread: Spread, w: Floats, pull: Floats) -> Floats:
        if self.rule.gradient == "numerical":
            return w + self.rate(spread) * numerical_gradient(spread, w)
        return w + (self.rate(spread) * 2 * spread.size) * pull

    def step_matrix(self, spread: Spread) -> Floats:
        return np.eye(len(spread.shape)) + 2 * AUTO_RATE * spread.shape

    def settled(self, spread: Spread, old_variance: float, w: Floats, pull: Floats) -> bool:
        if self.rule.textbook:
            return bool(abs(w @ pull - old_variance) * spread.size < self.rule.epsilon)
        return super().settled(spread, old_variance, w, pull)

    @property
    def inner_loop(self) -> tuple[str, ...]:
        until = "f changes by less than ε" if self.rule.textbook else "w stops turning"
        return ("repeat", "  g ← ∇f(w)", "  w ← w + η g", "  w ← w / ‖w‖", f"until {until}")

    @property
    def _uphill(self) -> str:
        return f"The gradient points toward more {self.cloud.spread_name}."

    def _step_formula(self, before: AxisState, state: AxisState, write: Numbers) -> tuple[Equation, ...]:
        """Two lines for the gradient, then three for the step."""
        assert state.reach is not None
        numerical = self.rule.gradient == "numerical"
        gradient = (numerical_gradient if numerical else self.gradient)(state.spread, before.weights)
        return (
            Equation("∇f", "≈ (f(w + ε) − f(w − ε)) / 2ε" if numerical else f"= (2/{self.divisor}) XᵀX w"),
            Equation("", f"= {write.vector(gradient)}", "cause"),
            Equation("w", "← w + η ∇f"),
            Equation("", f"= {write.vector(before.weights)}"),
            Equation("", f"   + {write.vector(state.reach - before.weights)}", "cause"),
        )

    def turn_lines(self, before: AxisState, state: AxisState, write: Numbers) -> list[Story]:
        assert state.reach is not None
        formula = self._step_formula(before, state, write)
        step = (*formula[2:], Equation("", f"= {write.vector(state.reach)}", "result"))
        detail = f"The step is η = {write(self.rate(state.spread))} times the gradient."
        return [
            Story("Find the way uphill", self._uphill, formula[:2], 3),
            Story("Step along the gradient", detail, step, 4),
        ]

    def explain_turn(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        assert state.reach is not None
        check = numerical_gradient(state.spread, before.weights, write.entries + 2)
        facts = (("∇f by differences", write.vector(check)),)
        if state.repeats > 1:
            return replace(self.explain_leap(before, state, "(I + 2ηC)", 5, write), facts=facts)
        detail = f"{self._uphill} Step along it, then shrink w back to length 1."
        formula = (
            *self._step_formula(before, state, write),
            Equation("w", f"← {write.vector(state.reach)} / {write(math.hypot(*state.reach))}"),
            Equation("", f"= {write.vector(state.weights)}", "result"),
        )
        return Story(f"The axis turns {self.turned_by(before, state, write)} uphill", detail, formula, 5, facts)

    def gradient_check(self, state: AxisState, write: Numbers) -> Table:
        numerical = numerical_gradient(state.spread, state.weights, 20)
        pairs = zip(self.data.columns, self.gradient(state.spread, state.weights), numerical, strict=False)
        return Table(
            "Gradient check",
            ("", "Analytic", "Numerical"),
            tuple((n, write(a), write(b)) for n, a, b in pairs),
        )

    def why_missed(self, off: str, verdict: Verdict) -> Finding:
        automatic = Fix("Use the automatic rate", {"textbook": False, "rate": "auto", "max_steps": "auto"})
        if verdict.ended == "limit":
            return Finding(f"Out of steps: {off}.", automatic)
        if self.rule.textbook:
            return Finding(f"Stalled: {off}. The recipe stops as soon as f changes by less than ε.", automatic)
        return super().why_missed(off, verdict)

    def automatic(self, state: AxisState, write: Numbers) -> dict[str, str]:
        return super().automatic(state, write) | {"rate": write(self.rate(state.spread))}
