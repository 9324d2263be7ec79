"""The words for Kesler's construction."""

from dataclasses import replace
from typing import Any

from linviz.algorithms.kesler import best_rival
from linviz.data import counted
from linviz.engine import RowState, State
from linviz.narration.classifier import MANY_CLASSES, RowNarrator
from linviz.narration.notation import verbatim
from linviz.narration.story import Equation, Facts, Finding, Hint, Story, Table


class KeslerNarrator(RowNarrator):
    name, group, summary = "kesler", MANY_CLASSES, "One perceptron on all the classes' weights, stacked"
    purpose = (
        "Each class has its own weights, and the highest score wins. Stacked into one long vector, they "
        "learn just as a two-class perceptron does."
    )

    @property
    def code(self) -> dict[str, str]:
        w, x = ("(b, w)", "(1, x)") if self.terms.apart else ("w", "(1, x)" if self.terms.bias else "x")
        return {
            "start": "repeat",
            "visit": "  for each point x, of class c",
            "rival": "    r ← the best other class",
            "test": "    if c does not beat r",
            "update": f"      add η {x} to {w}[c]",
            "update rival": f"      take η {x} from {w}[r]",
            "until": "until a pass makes no correction",
        }

    def signed_score(self, state: RowState, row: int) -> float:
        return float(self.stepper.units.true_score(self._rival(state, row)[1]))

    def _rival(self, state: RowState, row: int) -> tuple[int, float]:
        return best_rival(state.w, self.stepper.units.X, row, self.problem.codes[row])

    def facts(self, before: State, state: Any) -> Facts:
        return *self.error_facts(before, state), ("Corrections in this epoch", f"{state.corrections:,}")

    def _standing(self, value: float) -> str:
        return "loses to" if value < 0 else "ties with" if value == 0 else "is too near"

    def _classes(self, state: RowState, row: int) -> tuple[int, int]:
        """The point's own, and its rival."""
        return int(self.problem.codes[row]), self._rival(state, row)[0]

    def trial(self, state: RowState, row: int, fails: bool) -> tuple[Equation, ...]:
        (c, r), terms, x = self._classes(state, row), self.terms_of(row), self.augmented(row)
        point, value = self.equals(terms.x, self.terms.as_written(x)), self.signed_score(state, row)
        if terms.style == "flipped":
            blocks = ["+x" if k == c else "−x" if k == r else "0" for k in range(len(state.w))]
            z = f"= ({' | '.join(blocks)})" if len(blocks) <= 7 else "= +x at c, −x at r, else 0"
            return point, Equation("z", z), self.judged("w · z", "", value, fails)
        own, rival = state.weights.reshape(state.w.shape)[[c, r]] @ x
        working = f"= {self.write(own)} {self.write.term(-rival)}" if value else ""  # a tie is exact, and these are not
        return point, self.judged("score[c] − score[r]", working, value, fails)

    def mistake(self, before: RowState, state: RowState) -> Story | None:
        if (row := state.sample) is None:
            return None
        c, r = (verbatim(self.problem.classes[code]) for code in self._classes(before, row))
        how = self._standing(self.signed_score(before, row))
        words = f"{self.point(row)} {how} a rival", f"Its class c = {c} {how} r = {r}."
        return Story(*words, self.trial(before, row, fails=True), "test", self.facts(before, before))

    def under_way(self, before: RowState, state: RowState) -> Story | None:
        if (row := state.sample) is None:
            return None
        effect = "changes nothing" if (before.weights == state.weights).all() else "moves two classes"
        return replace(self.story(before, state), headline=f"{self.point(row)} {effect}")

    def story(self, before: RowState, state: RowState) -> Story:
        facts = self.facts(before, state)
        if (row := state.sample) is None:
            W = self.terms.in_use(state.weights.reshape(state.w.shape))
            blocks_of = Equation(self.terms.parameters, "= {} blocks of {:,} weights".format(*W.shape))
            goal = self.equals("", W, "result"), Equation("goal:", "the true class scores highest")
            return Story("All classes in one stacked vector", self.purpose, (blocks_of, *goal), facts=facts)
        (c, r), new = self._classes(before, row), state.weights.reshape(state.w.shape)
        own, rival = (verbatim(self.problem.classes[code]) for code in (c, r))
        detail = f"The point is added to its class c = {own}, and subtracted from its rival r = {rival}."
        value = self.signed_score(state, row)
        standing = "beats every rival" if value > self.rule.margin else f"{self._standing(value)} a rival"
        headline = f"Now {self.point(row).lower()} {standing}"
        if state.gave_up:
            headline = "The pocket's weights take over"
            detail += " The run ends here, so the best weights tested now predict."
        formula = self.weights_are(new[c], "result", of="[c]"), self.weights_are(new[r], "result", of="[r]")
        return Story(headline, detail, formula, "update", facts)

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
