"""The words for Kesler's construction."""

from typing import ClassVar

import numpy as np

from linviz.algorithms.kesler import best_rival
from linviz.data import counted
from linviz.engine import RowState
from linviz.narration.classifier import MANY_CLASSES, RowNarrator
from linviz.narration.story import Equation, Finding, Hint, Story, Table


class KeslerNarrator(RowNarrator):
    name, group, summary = "kesler", MANY_CLASSES, "One perceptron on all the classes' weights, stacked"
    purpose = (
        "Each class has its own weights, and the highest score wins. Stacked into one long vector, they "
        "learn just as a two-class perceptron does."
    )
    code: ClassVar = {
        "start": "repeat",
        "visit": "  for each point x, of class c",
        "rival": "    r ← the best other class",
        "test": "    if c does not beat r",
        "update": "      w[c] ← w[c] + η (1, x)",
        "update rival": "      w[r] ← w[r] − η (1, x)",
        "until": "until a pass makes no correction",
    }

    def signed_score(self, state: RowState, row: int) -> float:
        return float(self.stepper.units.true_score(self._rival(state, row)[1]))

    def _rival(self, state: RowState, row: int) -> tuple[int, float]:
        return best_rival(state.w, self.stepper.units.X, row, self.problem.codes[row])

    def story(self, before: RowState, state: RowState) -> Story:
        facts = (*self.error_facts(before, state), ("Corrections in this epoch", f"{state.corrections:,}"))
        if (row := state.sample) is None:
            blocks_of = Equation("w", "= {} blocks of {:,} weights".format(*state.w.shape))
            goal = self.equals("", state.weights, "result"), Equation("goal:", "the true class scores highest")
            return Story("All classes in one stacked vector", self.purpose, (blocks_of, *goal), facts=facts)
        c, r, names = int(self.problem.codes[row]), self._rival(before, row)[0], self.problem.classes
        new, value = state.weights.reshape(state.w.shape), self.signed_score(before, row)
        blocks = ["+x" if k == c else "−x" if k == r else "0" for k in range(len(new))]
        how = "loses to" if value < 0 else "ties with" if value == 0 else "is too close to"
        detail = f"Its class c = {names[c]} {how} r = {names[r]}. The point is added to c and subtracted from r."
        if state.gave_up:
            detail += " The run ends here, so the best weights tested, kept in a pocket, now predict."
        formula = (
            self.equals("x", np.r_[float(self.rule.bias), self.problem.X[row]], "cause"),
            Equation("z", f"= ({' | '.join(blocks)})" if len(blocks) <= 7 else "= +x at c, −x at r, else 0", "cause"),
            Equation("w · z", f"= {self.write(value)}  ≤ {self.write(self.rule.margin)}"),
            Equation("w", "← w + η z"),
            self.equals("w[c]", new[c], "result"),
            self.equals("w[r]", new[r], "result"),
        )
        return Story(f"{self.point(row)} {how} a rival", detail, formula, "update", facts)

    def hints(self, before: RowState, state: RowState) -> list[Hint]:
        return []

    def tables(self, state: RowState) -> list[Table]:
        note = "These are the pocket's weights." if state.gave_up else ""
        return [self.class_table("The stacked vector", self.stepper.model(state).parameters, note)]

    def no_line_exists(self, rows: str) -> Finding:
        scores = "linear scores" if self.rule.bias else "linear scores without a bias"
        return Finding(f"No {scores} separate these classes: see rows {rows}.")

    def ending(self, last: RowState) -> Finding:
        ending, wrong = super().ending(last), counted(self.errors(last), "row")
        text = f"{ending.text} The pocket's weights predict, with {wrong} wrong."
        return ending._replace(text=text) if last.gave_up else ending
