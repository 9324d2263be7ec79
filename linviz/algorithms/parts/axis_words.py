"""The words that all axis finders share: preparation, endings and the table of results."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from linviz.algorithms.parts.axes import AxisState, AxisStepper
from linviz.algorithms.parts.cloud import degrees_off
from linviz.data.dataset import counted, listed, subscripted
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story, Table

_MOST_SHOWN = 12  # axes in a table


class ExplainedAxisStepper(AxisStepper):
    """A rule adds `turn`, `explain_turn` and the lines of its inner loop."""

    @property
    @abstractmethod
    def inner_loop(self) -> tuple[str, ...]:
        """Pseudo-code for finding one axis. It starts at index 2 of `code`."""

    @abstractmethod
    def explain_turn(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        """The story of an update. Facts about the variance are added to it."""

    @abstractmethod
    def turn_lines(self, before: AxisState, state: AxisState, write: Numbers) -> list[Story]:
        """The lines of a plain update that come before the one that `explain_turn` lights."""

    def lead_up(self, before: AxisState, state: AxisState, write: Numbers) -> list[Story]:
        if state.event != "update" or state.step == before.step:
            return []
        lines = self.turn_lines(before, state, write) if state.repeats == 1 else []
        if state.axis_done:
            lines.append(self.explain_turn(before, state, write))
        return [replace(line, status=self._status(before)) for line in lines]

    @property
    def code(self) -> tuple[str, ...]:  # type: ignore[override]
        centred = "X − mean" if self.rule.centre else "X"
        first = f"X ← ({centred}) / deviation" if self.rule.standardise else f"X ← {centred}"
        return (first, "for each component", *(f"  {line}" for line in self.inner_loop), "  X ← X − (X w) wᵀ")

    def turned_by(self, before: AxisState, state: AxisState, write: Numbers) -> str:
        return write.degrees(degrees_off(state.weights, before.weights[None]))

    def explain(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        if state.event == "update":
            story = self.explain_turn(before, state, write)
            variance = write.change(before.variance, state.variance)
            if state.axis_done:
                angle = state.verdicts[-1].angle
                found = angle <= self.close_enough
                headline = f"Axis {state.epoch} " + ("is found" if found else f"stops {write.degrees(angle)} off")
                story = replace(story, headline=headline, line=len(self.code) - 2)
        else:
            story, variance = self._preparation(before, state, write), write(state.variance)
        spread = state.spread
        facts = (
            ("Variance f(w)", variance),
            ("Most there can be", write(spread.exact_variances[spread.sought])),
            ("Angle to the exact answer", write.degrees(0 if spread.used_up else state.angle)),
        )
        return replace(story, facts=facts + story.facts, status=self._status(state))

    def _status(self, state: AxisState) -> str:
        status = f"Component {state.epoch} of {self.count}"
        if self.rule.centre and self.cloud.total:
            status += f"  ·  {state.variance / self.cloud.total:.1%} of the variance lies on the axis"
        return status

    def _preparation(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        w = Equation("w", f"= {write.vector(state.weights)}", "result")
        if state.event == "start":
            return Story(
                "Which way is the spread widest?",
                "PCA looks for the axis along which the points vary most. It starts from a guess, and turns it.",
                (Equation("f(w)", "= ‖X w‖² / m"), Equation("goal:", "the largest f(w) with ‖w‖ = 1"), w),
            )
        if state.event == "centre":
            formula = [Equation("mean", f"= {write.vector(self.cloud.shift)}", "cause")]
            if self.rule.standardise:
                formula.append(Equation("deviation", f"= {write.vector(self.cloud.scale)}", "cause"))
            return Story(
                "The columns are standardised" if self.rule.standardise else "The cloud slides to the origin",
                "Variance is measured about the mean, so the mean is subtracted from every point."
                + " Each column is then divided by its deviation, so that none leads by its units."
                * self.rule.standardise,
                (*formula, Equation("X", self.code[0][2:], "result")),
            )
        if state.event == "deflate":
            return Story(
                f"Axis {before.epoch} is taken out of the data",
                "Each point loses its part along that axis. What is left lies at right angles to it, "
                "and the search starts again from a new guess.",
                (
                    Equation(subscripted("w", before.epoch), f"= {write.vector(state.components[-1])}", "cause"),
                    Equation("X", "← X − (X {0}) {0}ᵀ".format(subscripted("w", before.epoch))),
                    w._replace(left="new w"),
                ),
                line=len(self.code) - 1,
            )
        return Story(
            "No variance is left",
            "There is nothing more to climb. The basis is completed with an axis at right angles to the others.",
            (Equation("f(w)", "= 0 for every w"), w),
            line=1,
        )

    def ending(self, last: AxisState, write: Numbers) -> Finding:
        for number, verdict in enumerate(last.verdicts, 1):
            if verdict.angle > self.close_enough:
                off = f"axis {number} is {write.degrees(verdict.angle)} from the exact answer"
                if not self.rule.centre:
                    text = f"Stalled: {off}. Without centring it leans toward the mean."
                    return Finding(text, Fix("Centre the data", {"centre": True}))
                return self.why_missed(off, verdict.ended)
        share = last.variances.sum() / self.cloud.total if self.cloud.total else 1
        holds = "holds" if self.count == 1 else "hold"
        axes = counted(self.count, "axis", "axes")
        return Finding(
            f"Converged after {counted(last.updates, 'update')}: {axes} {holds} {share:.1%} of the variance."
        )

    def why_missed(self, off: str, ended: str) -> Finding:
        if ended == "limit":
            return Finding(f"Out of steps: {off}.")
        text = f"Stalled: {off}. You started on a lesser axis, or square to the best one, so nothing pulls w there."
        return Finding(text, Fix("Start at random", {"start": "random", "seed": self.rule.seed + 1}))

    def findings(self, state: AxisState) -> list[Finding]:
        found = []
        if tied := [number for number, verdict in enumerate(state.verdicts, 1) if verdict.tied]:
            which = f"{'axis' if len(tied) == 1 else 'axes'} {listed(tied)}"
            found.append(Finding(f"Variances tie at {which}: any axis in that plane is as good."))
        if free := [number for number, verdict in enumerate(state.verdicts, 1) if verdict.ended == "completed"]:
            found.append(Finding(f"No variance is left from axis {free[0]} on, so the basis is just completed."))
        first = self.cloud.whole.exact_axes[0]
        leader = int(np.abs(first).argmax())
        if not self.rule.standardise and len(first) > 1 and abs(first[leader]) > 0.995 and self.cloud.total:
            text = f"The first axis is almost just “{self.data.columns[leader]}”, whose numbers vary most."
            found.append(Finding(text, Fix("Standardise", {"standardise": True})))
        return found

    def tables(self, state: AxisState, write: Numbers) -> list[Table]:
        axes = state.components[:_MOST_SHOWN]
        if not len(axes):
            return []
        m, names = len(self.data.X), [subscripted("w", k + 1) for k in range(len(axes))]
        variances = tuple(
            (
                name,
                write(value),
                write(value * m / (m - 1)),
                write(np.sqrt(value)),
                f"{value / (self.cloud.total or 1):.1%}",
            )
            for name, value in zip(names, state.variances, strict=False)
        )
        directions = tuple(
            (name, write.vector(axis), write.degrees(round(verdict.angle, 6)))
            for name, axis, verdict in zip(names, axes, state.verdicts, strict=False)
        )
        turned = [name for name, v in zip(names, state.verdicts, strict=False) if v.reversed and not v.tied]
        signs = f"The exact solver gives {listed(turned)} the other sign. w and −w are the same axis." if turned else ""
        tables = [
            Table("Axes", ("", "Direction", "Off by"), directions, signs),
            Table(
                "Variances",
                ("", "÷ m", "÷ (m − 1)", "Deviation", "Share"),
                variances,
                "R and scikit-learn divide by m − 1. The deviation uses m.",
            ),
        ]
        if len(axes) > 1:
            shown = axes[:4]
            dots = np.round(shown @ shown.T, 12)
            rows = tuple((name, *map(write, row)) for name, row in zip(names, dots, strict=False))
            tables.append(Table("Dot products", ("", *names[:4]), rows, "0 is a right angle."))
        return tables

    def automatic(self, state: AxisState, write: Numbers) -> dict[str, str]:
        return {"components": str(self.count)}
