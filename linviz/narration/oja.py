"""The words for Oja's rule."""

import math
from typing import ClassVar

from linviz.data import counted
from linviz.engine import AxisResult, AxisState
from linviz.engine.online import prepare, rate_at
from linviz.narration.axes import AxisNarrator
from linviz.narration.classifier import GO_ON
from linviz.narration.story import Equation, Finding, Fix, Story

_AUTOMATIC_RATE = Fix("Use the automatic rate", {"rate": "auto", "max_epochs": "auto"})


class OjaNarrator(AxisNarrator):
    name, summary, change_label = "oja", "Turns an axis toward one point at a time", "+η s (x − s w)"
    inner_loop: ClassVar = {
        "repeat": "repeat, for each point x",
        "score": "  s ← w · x",
        "update": "  w ← w + η s (x − s w)",
        "until": "until w stops turning",
    }

    def turn_lines(self, before: AxisState, state: AxisState) -> list[Story]:
        score = self.turn(before, state).formula[:2]
        return [Story("Score the next point", "s is the point's position along w.", score, "score", row=state.sample)]

    def turn(self, before: AxisState, state: AxisState) -> Story:
        assert state.sample is not None
        write, X, x, length = self.write, self.stepper.data.X, state.weights.copy(), math.hypot(*state.weights)
        prepare(x, X, state.sample, self.cloud.shift, self.cloud.scale, state.components[: state.epoch - 1])
        turned = f"{self.point(state.sample)} turns it {self.turned_by(before, state)}"
        kept = "The term −s² w keeps the length near 1." if abs(length - 1) < 0.5 else "But w is far from length 1."
        detail = f"The point pulls w toward its own line, by its score s. {kept}"
        score = self.equals("x", x, "cause"), Equation("s", f"= w · x = {write(float(before.weights @ x))}")
        added = f"+ {write.vector(state.weights - before.weights)}"
        update = self.worked(Equation("w", "← w + η s (x − s w)"), before.weights, added, state.weights)
        formula, epoch = (*score, update), (state.turns - 1) // len(X) + 1
        facts = ("Rate η", self.automatic(state)["rate"]), ("Length of w", write(length)), ("Epoch", f"{epoch:,}")
        return Story("w blows up" if state.outcome == "diverged" else turned, detail, formula, "update", facts)

    def ending(self, last: AxisState) -> Finding:
        text = f"Diverged after {counted(last.updates, 'update')}: η‖x‖² is too large, so each step overshoots more."
        return Finding(text, _AUTOMATIC_RATE) if last.outcome == "diverged" else super().ending(last)

    def why_missed(self, off: str, result: AxisResult) -> Finding:
        if result.ended != "limit":
            return super().why_missed(off, result)
        if self.rule.rate != "auto":
            return Finding(f"Out of epochs: {off}. A steady rate leaves w jittering, or is too slow.", _AUTOMATIC_RATE)
        if self.rule.max_epochs != "auto":
            return Finding(f"Out of epochs: {off}.", GO_ON)
        text = f"Out of epochs: {off}. One row at a time is too slow for this data."
        return Finding(text, Fix("Try Power iteration", algorithm="power"))

    def automatic(self, state: AxisState) -> dict[str, str]:
        values = {"max_epochs": f"{self.stepper.most_epochs(state):,}"}
        if schedule := self.stepper.schedules.get(state.epoch):
            values["rate"] = self.write(rate_at(schedule, max(state.turns - 1, 0)))
        return super().automatic(state) | values
