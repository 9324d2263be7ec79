"""The perceptron's words."""

from dataclasses import replace
from typing import Any, ClassVar

from linviz.data import counted
from linviz.engine import RowState
from linviz.models import Linear
from linviz.narration.classifier import RowNarrator
from linviz.narration.notation import quoted, verbatim
from linviz.narration.story import Change, Equation, Facts, Finding, Hint, Story


class PerceptronNarrator(RowNarrator):
    name, summary = "perceptron", "Corrects the boundary at each misclassified point"
    after_update: ClassVar[dict[str, str]] = {}  # more lines of pseudo-code

    @property
    def code(self) -> dict[str, str]:
        point = "z" if self.terms.style == "flipped" else "x"
        return {
            "start": self.preparation,
            "repeat": "repeat",
            "visit": f"  for each point {point}{self.visiting}",
            "test": f"    if {self.mistake_test(self.tested)}",
            "update": f"      {self.then_restart(self.terms.update())}",
            **self.after_update,
            "until": "until a pass makes no correction",
        }

    def facts(self, before: Any, state: Any) -> Facts:
        criterion = self.stepper.space.perceptron_criterion(state.weights[None])[0]
        counts = (self.criterion_name, self.write(criterion)), ("Corrections in this epoch", f"{state.corrections:,}")
        return (*super().facts(before, state), *counts)

    def opening(self, state: RowState) -> Story:
        first, second = map(verbatim, self.problem.classes)
        detail = (
            f"The perceptron looks for a line with class {first} on one side and class {second} on the other. "
            "It visits the points one by one, and learns only from mistakes."
        )
        terms, row = self.terms, "(1, x)" if self.rule.bias else "x"
        meanings = {"flipped": ("z", f"−{row}", f"+{row}"), "error": ("t", "0", "1")}
        letter, *values = meanings.get(terms.style, ("y", "−1", "+1"))
        names = list(map(quoted, self.problem.classes))
        labels = ", ".join(f"{value} for class {name}" for value, name in zip(values, names, strict=True))
        if names == [value.lstrip("+") for value in values]:
            labels = f"{' or '.join(values)}, the class"
        formula = [Equation(letter, f"= {labels}")]
        if terms.style == "augmented" and self.rule.bias:
            formula.append(Equation("x₀", "= 1 for every point"))
        goal = f"{terms.signed_score} > {self.write(self.rule.margin)}"
        if terms.style == "error":
            formula.append(Equation("ŷ", f"= step({terms.score})"))
            goal = "ŷ = t"
        formula += [Equation("goal:", f"{goal} for all"), self.weights_are(state.weights, "result")]
        return Story(self.opening_headline(state), detail, tuple(formula), facts=self.facts(state, state))

    def mistake(self, before: RowState, state: RowState) -> Story | None:
        if (row := state.sample) is None:
            return None
        value, learner = self.signed_score(before, row), self.stepper.learner(before)
        where = "on the wrong side" if value < 0 else "in the margin" if value > 0 else f"on the {self.line_noun}"
        if not learner.has_boundary:
            where = "misclassified" if value < 0 else "in the margin" if value > 0 else "not yet classified"
        score = self.write(self.problem.signs[row] * value)
        why = f"but its score is {score}" if value < 0 else f"and its score of {score} does not clear the margin"
        if value == 0 and not self.rule.margin:
            why = f"and a score of 0 {'counts as a mistake' if self.rule.ties == 'mistake' else 'gives the other one'}"
        formula, facts = self.trial(before, row, fails=True), self.facts(before, before)
        return Story(f"{self.point(row)} is {where}", f"{self._label(row)}, {why}.", formula, "test", facts)

    def _label(self, row: int) -> str:
        code = int(self.problem.codes[row])
        noun, value = ("target", code) if self.terms.style == "error" else ("label", 2 * code - 1)
        name, written = self.problem.classes[code], str(value) if noun == "target" else "+1" if code else "−1"
        return f"Its {noun} is {written}" + ("" if name == value else f" (class {verbatim(name)})")

    def under_way(self, before: RowState, state: RowState) -> Story | None:
        if (row := state.sample) is None or (before.weights == state.weights).all():
            return None
        headline = f"{self.point(row)} pulls on the {self.line_noun if self._has_line(before) else 'weights'}"
        return replace(self.story(before, state), headline=headline, detail=self._score_moves(before, state, False))

    def story(self, before: RowState, state: RowState) -> Story:
        if (row := state.sample) is None:
            return self.opening(state)
        words = self._outcome(before, state, row), self._score_moves(before, state, True)
        return Story(*words, self.working(before, state, row), "update", self.facts(before, state))

    def working(self, before: RowState, state: RowState, row: int) -> tuple[Equation, ...]:
        """The arithmetic of a correction."""
        terms, sign = self.terms_of(row), int(self.problem.signs[row])
        point = self.terms.as_written(self.augmented(row))
        point, factor = (sign * point, 1) if terms.style == "flipped" else (point, sign)
        added = f"{'+' if factor > 0 else '−'} {self.rate_times}{self.write.vector(point)}"
        rule = Equation("w", f"← w + η {terms.correction}")
        lines = [self.worked(rule, self.terms.as_written(before.weights), added, self.terms.as_written(state.weights))]
        if terms.apart:
            rule = Equation("b", f"← b + η {terms.sign}")
            lines.append(self.worked(rule, before.weights[0], self.write.term(sign * self.rule.rate), state.weights[0]))
        return tuple(lines)

    def _has_line(self, state: RowState) -> bool:
        return bool(self.stepper.learner(state).has_boundary)

    def _outcome(self, before: RowState, state: RowState, row: int) -> str:
        """Where the correction has left its point. One is often not enough."""
        old, new = self.signed_score(before, row), self.signed_score(state, row)
        point, line = self.point(row), self.line_noun
        if (before.weights == state.weights).all():
            return f"{point} changes nothing"
        if not self._has_line(state):
            return f"{point} leaves {'only a bias' if state.weights[0] else f'no {line}'}"
        if new < 0:
            return f"{point} is still on the wrong side"
        if new == 0:
            return f"{point} is now on the {line}"
        if new <= self.rule.margin:
            return f"{point} is {'still' if old > 0 else 'now'} in the margin"
        if not self._has_line(before):
            return f"{point} gives a {'first' if state.updates == 1 else 'new'} {line}"
        if old > 0:
            return f"{point} is clear of the margin"
        return f"The {line} {'swung past' if old < 0 else 'moved off'} {point.lower()}"

    def _score_moves(self, before: RowState, state: RowState, done: bool) -> str:
        row = state.cursor.row
        old, new = (self.problem.signs[row] * self.signed_score(each, row) for each in (before, state))
        if old == new:
            why = "It lies at the origin, where every score is 0 without a bias."
            return f"Its score stays at {self.write(old)}." if self.augmented(row).any() else why
        verb = ("rose" if done else "rises") if new > old else ("fell" if done else "falls")
        short = done and self.signed_score(state, row) < self.rule.margin
        return f"Its score {verb} from {self.write(old)} to {self.write(new)}{', which is not yet enough' * short}."

    def hints(self, before: RowState, state: RowState) -> list[Hint]:
        hints = super().hints(before, state)
        if state.sample is not None and isinstance(self.stepper.learner(state), Linear):
            terms = self.terms_of(state.sample)
            hints.append(Change(f"+η {terms.correction}", point=terms.x))
        return hints

    def findings(self, state: RowState) -> list[Finding]:
        if state.gave_up and self.rule.order != "shuffle" and (cycle := self.stepper.cycle(min(state.step, 20_000))):
            first, step = cycle
            text = f"The weights go round a cycle of {counted(step - first, 'correction')}"
            return [*super().findings(state), Finding(f"{text}: step {step:,} repeats step {first:,}.")]
        return super().findings(state)
