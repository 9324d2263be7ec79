"""The words that all axis finders share: preparation, endings and the table of results."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from linviz.algorithms.parts.axes import AxisState, AxisStepper, Verdict
from linviz.algorithms.parts.cloud import degrees_off
from linviz.data.dataset import counted, listed, subscripted
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story, Table

_MOST_SHOWN = 12  # axes in a table

# Who gives the numbers under ÷ m, ÷ (m − 1) and Deviation, by (standardise, divisor). R divides by m − 1 throughout.
# scikit-learn standardises with m, and then reports variances with m − 1.
_SAME_NUMBERS = {
    (False, "m"): (("", "R, sklearn", ""), "R's prcomp and scikit-learn divide by m − 1."),
    (False, "m-1"): (("", "R, sklearn", "R"), "R's prcomp and scikit-learn divide by m − 1."),
    (True, "m"): (
        ("R", "sklearn", "R"),
        "R's prcomp, when it scales, gives the ÷ m column. scikit-learn, after StandardScaler, gives ÷ (m − 1).",
    ),
    (True, "m-1"): (("", "R", "R"), "R's prcomp, when it scales, gives the ÷ (m − 1) column."),
}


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

    @property
    def divisor(self) -> str:
        return "m" if self.rule.divisor == "m" else "(m − 1)"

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
            (f"{self.cloud.spread_name.capitalize()} f(w)", variance),
            # A missed axis leaves more behind than the exact one would.
            (
                "Exact answer's f" if spread.sought else "Most there can be",
                write(spread.exact_variances[spread.sought]),
            ),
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
                (Equation("f(w)", f"= ‖X w‖² / {self.divisor}"), Equation("goal:", "the largest f(w) with ‖w‖ = 1"), w),
            )
        if state.event == "centre":
            return self._centring(write)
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

    def _centring(self, write: Numbers) -> Story:
        formula, sentences, headline = [], [], "The cloud slides to the origin"
        if self.rule.centre:
            formula.append(Equation("mean", f"= {write.vector(self.cloud.shift)}", "cause"))
            sentences.append("Variance is measured about the mean, so the mean is subtracted from every point.")
            headline = headline if self.cloud.shift.any() else "The cloud is already centred"
        if self.rule.standardise:
            formula.append(Equation("deviation", f"= {write.vector(self.cloud.scale)}", "cause"))
            sentences.append("Each column is divided by its deviation, so that none leads by its units.")
            headline = "The columns are standardised" if self.rule.centre else "The columns are scaled"
        return Story(headline, " ".join(sentences), (*formula, Equation("X", self.code[0][2:], "result")))

    def ending(self, last: AxisState, write: Numbers) -> Finding:
        for number, verdict in enumerate(last.verdicts, 1):
            if verdict.angle > self.close_enough:
                off = f"axis {number} is {write.degrees(verdict.angle)} from the exact answer"
                if verdict.at_peak and not self.cloud.centred:
                    text = f"Stalled: {off}. Without centring it leans toward the mean."
                    return Finding(text, Fix("Centre the data", {"centre": True}))
                return self.why_missed(off, verdict)
        if not self.cloud.column_variances.any():
            return Finding("All the points are the same, so there is no variance and any axis will do.")
        holds = "holds" if self.count == 1 else "hold"
        axes, share = counted(self.count, "axis", "axes"), last.variances.sum() / self.cloud.total
        updates = counted(last.updates, "update")
        return Finding(f"Converged after {updates}: {axes} {holds} {share:.1%} of the {self.cloud.spread_name}.")

    def why_missed(self, off: str, verdict: Verdict) -> Finding:
        if verdict.ended == "limit":
            return Finding(f"Out of steps: {off}.")
        if verdict.at_peak:
            text = f"Stalled: {off}. An earlier axis was slightly off, and what it left behind outweighs the rest."
            return Finding(text, None if self.rule.standardise else Fix("Standardise", {"standardise": True}))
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
        variances = self.cloud.column_variances
        leads = len(first) > 1 and variances[leader] > 1.01 * np.delete(variances, leader).max()
        if leads and abs(first[leader]) > 0.995:
            text = f"The first axis is almost just “{self.data.columns[leader]}”, whose numbers vary most."
            found.append(Finding(text, Fix("Standardise", {"standardise": True})))
        return found

    def tables(self, state: AxisState, write: Numbers) -> list[Table]:
        axes = state.components[:_MOST_SHOWN]
        if not len(axes):
            return []
        names = [subscripted("w", k + 1) for k in range(len(axes))]
        directions = tuple(
            (name, write.vector(axis), write.degrees(round(verdict.angle, 6)))
            for name, axis, verdict in zip(names, axes, state.verdicts, strict=False)
        )
        turned = [name for name, v in zip(names, state.verdicts, strict=False) if v.reversed and not v.tied]
        signs = f"The exact solver gives {listed(turned)} the other sign. w and −w are the same axis." if turned else ""
        tables = [
            Table("Axes", ("", "Direction", "Off by"), directions, signs),
            self._variance_table(state, names, write),
        ]
        if len(axes) > 1:
            shown = axes[:4]
            dots = np.round(shown @ shown.T, 12)
            rows = tuple((name, *map(write, row)) for name, row in zip(names, dots, strict=False))
            tables.append(Table("Dot products", ("", *names[:4]), rows, "0 is a right angle."))
        return tables

    def _variance_table(self, state: AxisState, names: list[str], write: Numbers) -> Table:
        m = len(self.data.X)
        used = m if self.rule.divisor == "m" else m - 1
        rows = []
        for name, value in zip(names, state.variances, strict=False):
            numbers = (value * used / m, value * used / (m - 1), np.sqrt(value))
            rows.append((name, *map(write, numbers), f"{value / (self.cloud.total or 1):.1%}"))
        note = f"The deviation divides by {'m' if used == m else 'm − 1'}."
        if self.cloud.centred and all(verdict.angle <= self.close_enough for verdict in state.verdicts):
            tools, how = _SAME_NUMBERS[self.rule.standardise, self.rule.divisor]
            rows.append(("As in", *tools, ""))
            note = f"{how} {note}"
        return Table("Variances", ("", "÷ m", "÷ (m − 1)", "Deviation", "Share"), tuple(rows), note)

    def automatic(self, state: AxisState, write: Numbers) -> dict[str, str]:
        return {"components": str(self.count)}
