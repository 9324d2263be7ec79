"""The words that all axis finders share: preparation, endings and the table of results."""

from abc import abstractmethod
from dataclasses import replace
from typing import cast

import numpy as np

from linviz.data import Floats, counted, listed, subscripted
from linviz.engine import AxisResult, AxisState
from linviz.narration.narrator import Narrator
from linviz.narration.story import Change, Equation, Finding, Fix, Hint, Story, Table
from linviz.numerics.covariance import Cloud
from linviz.numerics.vectors import degrees_off, directions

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


def spread_name(cloud: Cloud) -> str:
    """What f(w) measures: about any point but the mean, it is no variance."""
    return "variance" if cloud.centred else "mean square"


def _turn(before: AxisState, state: AxisState) -> float:
    """In degrees. Not every rule keeps w at length 1."""
    return degrees_off(state.weights, directions(before.weights)[None])


def _tidied(vector: Floats) -> Floats:
    """With 0 for the entries that only rounding and the stopping rule keep from it."""
    return np.where(np.abs(vector) < 1e-8 * np.abs(vector).max(), 0, vector)


class AxisNarrator(Narrator):
    group = "Principal components"
    change_label: str  # names the vector from the old w to where the update led

    @property
    @abstractmethod
    def inner_loop(self) -> dict[str, str]:
        """Pseudo-code for finding one axis, with lines called "update" and "until"."""

    @abstractmethod
    def turn(self, before: AxisState, state: AxisState) -> Story:
        """The story of an update. Facts about the variance are added to it."""

    @abstractmethod
    def turn_lines(self, before: AxisState, state: AxisState) -> list[Story]:
        """The lines of a plain update that come before the one that `turn` lights."""

    @property
    def cloud(self) -> Cloud:
        return cast(Cloud, self.stepper.cloud)

    def earlier_lines(self, before: AxisState, state: AxisState) -> list[Story]:
        lines = self.turn_lines(before, state) if state.repeats == 1 else []
        return [*lines, self.turn(before, state)] if state.axis_done else lines

    @property
    def _prepared(self) -> str:
        centred = "X − mean" if self.rule.centre else "X"
        return f"({centred}) / deviation" if self.rule.standardise else centred

    @property
    def code(self) -> dict[str, str]:
        inner = {name: f"  {text}" for name, text in self.inner_loop.items()}
        start = {"start": f"X ← {self._prepared}", "component": "for each component"}
        return start | inner | {"deflate": "  X ← X − (X w) wᵀ"}

    @property
    def measure_titles(self) -> dict[str, str]:
        name = spread_name(self.cloud)
        return super().measure_titles | {"variance": name.capitalize(), "share": f"Share of the {name}"}

    def hints(self, before: AxisState, state: AxisState) -> list[Hint]:
        return [Change(self.change_label)]

    @property
    def divisor(self) -> str:
        return "m" if self.rule.divisor == "m" else "(m − 1)"

    def turned_by(self, before: AxisState, state: AxisState) -> str:
        return self.write.degrees(_turn(before, state))

    def normalised(self, state: AxisState, vector: str = "w") -> Equation:
        return Equation("w", f"← {vector} / ‖{vector}‖ = {self.write.vector(state.weights)}")

    def leap(self, before: AxisState, state: AxisState, matrix: str) -> Story:
        detail = f"The axis had not settled, so this update takes {state.repeats:,} plain steps at once."
        power = Equation("w", f"← {matrix}ᵏ w"), Equation("k", f"= {state.repeats:,}", "cause")
        formula = (*power, self.normalised(state))
        return Story(f"The axis leaps {self.turned_by(before, state)}", detail, formula, "update")

    def story(self, before: AxisState, state: AxisState) -> Story:
        if state.event != "update":
            return self._with_facts(self._preparation(before, state), state, state)
        story = self._result(before, state) if state.axis_done else self.turn(before, state)
        return self._with_facts(story, before, state)

    def under_way(self, before: AxisState, state: AxisState) -> Story | None:
        """An axis is not found until its last turn is over, if that can be seen at all."""
        if state.event != "update" or not state.axis_done:
            return None
        # One that stopped short is then set at right angles to the earlier ones, which moves it too.
        seen = _turn(before, state) > 0.1 or abs(state.angle - state.results[-1].angle) > 0.1
        return self._with_facts(self.turn(before, state), before, state) if seen else None

    def _with_facts(self, story: Story, before: AxisState, state: AxisState) -> Story:
        write, C = self.write, state.covariance
        variance = write(state.variance) if before is state else write.change(before.variance, state.variance)
        off = state.results[-1].angle if state.axis_done and state.results else state.angle
        facts = (
            (f"{spread_name(self.cloud).capitalize()} f(w)", variance),
            # A missed axis leaves more behind than the exact one would.
            ("Exact answer's f" if C.sought else "Most there can be", write(C.best_variance)),
            ("Angle to the exact answer", self.angle(0 if C.used_up else off)),
        )
        return replace(story, facts=facts + story.facts)

    def angle(self, degrees: float) -> str:
        """What is left below a millionth of a degree is only rounding."""
        return self.write.degrees(round(degrees, 6))

    def _result(self, before: AxisState, state: AxisState) -> Story:
        """A finished axis is an eigenvector. One that stopped short keeps the story of its last turn."""
        angle, write = state.results[-1].angle, self.write
        if angle > self.rule.close_enough:
            headline = f"Axis {state.epoch} stops {write.degrees(angle)} off"
            return replace(self.turn(before, state), headline=headline, line="until")
        w, name, value = state.components[-1], subscripted("w", state.epoch), subscripted("λ", state.epoch)
        axis, stretched = write.vector(_tidied(w)), write.vector(_tidied(state.covariance.times(w)))
        relation = "=" if stretched == write.vector(_tidied(state.variances[-1] * w)) else "≈"
        product = f"{write(state.variances[-1])} {axis}"
        formula = (
            Equation(f"C {name}", f"{relation} {value} {name}"),
            Equation(f"C {axis if len(w) <= 3 else name}", f"= {stretched} {relation} {product}", cause=product),
        )
        detail = (
            f"The covariance C only stretches {name}, and does not turn it: it is an eigenvector. "
            f"The stretch {value} is the {spread_name(self.cloud)} along it."
        )
        return Story(f"Axis {state.epoch} is found", detail, formula, "until")

    def status(self, state: AxisState) -> str:
        status = f"Component {state.epoch} of {self.stepper.count}"
        if self.rule.centre and self.cloud.total:
            status += f"  ·  {state.variance / self.cloud.total:.1%} of the variance lies on the axis"
        return status

    def _preparation(self, before: AxisState, state: AxisState) -> Story:
        w = self.equals("w", state.weights, "result")
        if state.event == "start":
            detail = "PCA looks for the axis along which the points vary most. It starts from a guess, and turns it."
            goal = Equation("f(w)", f"= ‖X w‖² / {self.divisor}"), Equation("goal:", "the largest f(w) with ‖w‖ = 1")
            return Story("Which way is the spread widest?", detail, (*goal, w))
        if state.event == "centre":
            return self._centring()
        if state.event == "deflate":
            detail = (
                "Each point loses its part along that axis. What is left lies at right angles to it, "
                "and the search starts again from a new guess."
            )
            name = subscripted("w", before.epoch)
            taken = self.equals(name, state.components[-1], "cause"), Equation("X", f"← X − (X {name}) {name}ᵀ")
            formula = *taken, w._replace(left="new w")
            return Story(f"Axis {before.epoch} is taken out of the data", detail, formula, "deflate")
        detail = "There is nothing more to climb. The basis is completed with an axis at right angles to the others."
        return Story("No variance is left", detail, (Equation("f(w)", "= 0 for every w"), w), "component")

    def _centring(self) -> Story:
        formula, sentences, headline = [], [], "The cloud slides to the origin"
        if self.rule.centre:
            formula.append(Equation("mean", f"= {self.write.vector(self.cloud.shift)}", "cause"))
            sentences.append("Variance is measured about the mean, so the mean is subtracted from every point.")
            headline = headline if self.cloud.shift.any() else "The cloud is already centred"
        if self.rule.standardise:
            formula.append(Equation("deviation", f"= {self.write.vector(self.cloud.scale)}", "cause"))
            sentences.append("Each column is divided by its deviation, so that none leads by its units.")
            headline = "The columns are standardised" if self.rule.centre else "The columns are scaled"
        return Story(headline, " ".join(sentences), (*formula, Equation("X", f"← {self._prepared}", "result")))

    def ending(self, last: AxisState) -> Finding:
        for number, result in enumerate(last.results, 1):
            if result.angle > self.rule.close_enough:
                off = f"axis {number} is {self.write.degrees(result.angle)} from the exact answer"
                if result.at_peak and not self.cloud.centred:
                    text = f"Stalled: {off}. Without centring it leans toward the mean."
                    return Finding(text, Fix("Centre the data", {"centre": True}))
                return self.why_missed(off, result)
        if not self.cloud.column_variances.any():
            return Finding("All the points are the same, so there is no variance and any axis will do.")
        holds = "holds" if self.stepper.count == 1 else "hold"
        axes, share = counted(self.stepper.count, "axis", "axes"), last.variances.sum() / self.cloud.total
        updates = counted(last.updates, "update")
        return Finding(f"Converged after {updates}: {axes} {holds} {share:.1%} of the {spread_name(self.cloud)}.")

    def why_missed(self, off: str, result: AxisResult) -> Finding:
        if result.ended == "limit":
            return Finding(f"Out of steps: {off}.")
        if result.at_peak:
            text = f"Stalled: {off}. An earlier axis was slightly off, and what it left behind outweighs the rest."
            return Finding(text, None if self.rule.standardise else Fix("Standardise", {"standardise": True}))
        text = f"Stalled: {off}. You started on a lesser axis, or square to the best one, so nothing pulls it there."
        return Finding(text, Fix("Start at random", {"start": "random", "seed": self.rule.seed + 1}))

    def findings(self, state: AxisState) -> list[Finding]:
        found = []
        if tied := [number for number, result in enumerate(state.results, 1) if result.tied]:
            which = f"{'axis' if len(tied) == 1 else 'axes'} {listed(tied)}"
            found.append(Finding(f"Variances tie at {which}: any axis in that plane is as good."))
        if free := [number for number, result in enumerate(state.results, 1) if result.ended == "completed"]:
            found.append(Finding(f"No variance is left from axis {free[0]} on, so the basis is just completed."))
        first = self.cloud.whole.exact_axes[0]
        leader = int(np.abs(first).argmax())
        variances = self.cloud.column_variances
        leads = len(first) > 1 and variances[leader] > 1.01 * np.delete(variances, leader).max()
        if leads and abs(first[leader]) > 0.995:
            text = f"The first axis is almost just “{self.stepper.data.columns[leader]}”, whose numbers vary most."
            found.append(Finding(text, Fix("Standardise", {"standardise": True})))
        return found

    def tables(self, state: AxisState) -> list[Table]:
        axes = state.components[:_MOST_SHOWN]
        if not len(axes):
            return []
        names = [self.spell(subscripted("w", k + 1)) for k in range(len(axes))]
        directions = tuple(
            (name, self.write.vector(_tidied(axis)), self.angle(result.angle))
            for name, axis, result in zip(names, axes, state.results, strict=False)
        )
        turned = [name for name, v in zip(names, state.results, strict=False) if v.reversed and not v.tied]
        signs = f"The exact solver gives {listed(turned)} the other sign. w and −w are the same axis." if turned else ""
        tables = [
            Table("Axes", ("", "Direction", "Off by"), directions, self.spell(signs)),
            self._variance_table(state, names),
        ]
        if len(axes) > 1:
            shown = axes[:4]
            dots = np.round(shown @ shown.T, 12)
            rows = tuple((name, *map(self.write, row)) for name, row in zip(names, dots, strict=False))
            tables.append(Table("Dot products", ("", *names[:4]), rows, "0 is a right angle."))
        return tables

    def _variance_table(self, state: AxisState, names: list[str]) -> Table:
        m = len(self.stepper.data.X)
        used = m if self.rule.divisor == "m" else m - 1
        rows = []
        for name, value in zip(names, state.variances, strict=False):
            numbers = (value * used / m, value * used / (m - 1), np.sqrt(value))
            rows.append((name, *map(self.write, numbers), f"{value / (self.cloud.total or 1):.1%}"))
        note = f"The deviation divides by {'m' if used == m else 'm − 1'}."
        if self.cloud.centred and all(result.angle <= self.rule.close_enough for result in state.results):
            tools, how = _SAME_NUMBERS[self.rule.standardise, self.rule.divisor]
            rows.append(("As in", *tools, ""))
            note = f"{how} {note}"
        header = ("", self.spell("÷ m"), self.spell("÷ (m − 1)"), "Deviation", "Share")
        return Table("Variances", header, tuple(rows), self.spell(note))

    def automatic(self, state: AxisState) -> dict[str, str]:
        return {"components": str(self.stepper.count)}
