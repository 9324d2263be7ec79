"""The words that all classifiers share, and those of the rules that correct mistakes."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import product
from typing import Any, cast

import numpy as np

from linviz.data import Floats, Problem, counted, listed, subscripted
from linviz.engine import RowState, State
from linviz.engine.row_loop import Visits
from linviz.models import Linear
from linviz.narration.narrator import Narrator
from linviz.narration.notation import STYLES, Terms
from linviz.narration.story import Band, Equation, Facts, Finding, Fix, Hint, LazyStories, Role, Story, Table
from linviz.numerics.row_arithmetic import score

TWO_CLASSES, TWO_CLASS_FITS = "Two classes: correcting mistakes", "Two classes: fitting a model"
MANY_CLASSES = "More than two classes"
CENTRE_AND_SCALE = Fix("Centre and scale", {"standardise": True})
ADD_PRODUCTS = Fix("Add x₁x₂ and squares", {"lift": True})
GO_ON = Fix("Go on", {"max_epochs": "auto"})
_CUSTOMS = {
    "error": Fix("A score of 0 predicts 1", {"ties": "positive"}),
    "augmented": Fix("Correct a random misclassified point", {"order": "random"}),
}


class ClassifierNarrator(Narrator):
    classifies = True

    @property
    def problem(self) -> Problem:
        return cast(Problem, self.stepper.problem)

    def wordings(self) -> Iterator[dict[str, str]]:
        yield self.code
        for style, bias in product(STYLES, (True, False)):
            other = copy(self)
            other.terms = Terms(style, bias)
            yield other.code

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.write.notation.style, self.stepper.space.has_bias)

    def terms_of(self, row: int) -> Terms:
        return self.terms.of(subscripted("", self.stepper.data.row_number(row)))

    def augmented(self, row: int) -> Floats:
        """What all the parameters multiply, the bias first."""
        return np.concatenate([[float(self.terms.bias)], self.problem.X[row]])

    def weights_are(self, parameters: Floats, role: Role = "plain", of: str = "") -> Equation:
        """w, and b beside it. `of` follows both letters."""
        line = self.equals(f"w{of}", self.terms.as_written(parameters), role)
        return line._replace(right=f"{line.right},  b{of} = {self.write(parameters[0])}") if self.terms.apart else line

    def weights_text(self, state: Any) -> str:
        if isinstance(self.stepper.learner(state), Linear):
            return " ".join(self.weights_are(state.weights)[:2])
        return super().weights_text(state)

    def weights_cells(self, parameters: Floats) -> tuple[str, ...]:
        """Under `weights_header` in a table."""
        return self.write.vector(self.terms.as_written(parameters)), *([self.write(parameters[0])] * self.terms.apart)

    @property
    def weights_header(self) -> tuple[str, ...]:
        terms = self.terms
        return tuple(map(self.spell, "wb")) if terms.apart else ("Weights, bias first" if terms.bias else "Weights",)

    @property
    def measure_titles(self) -> dict[str, str]:
        titles = super().measure_titles
        return titles | {"norm": f"Length of {self.terms.parameters}"} if "norm" in titles else titles

    def course_custom(self) -> Fix | None:
        if (custom := _CUSTOMS.get(self.write.notation.style)) is None:
            return None
        ((name, value),), options = custom.settings.items(), self.rule.options() if self.rule else {}
        return custom if name in options and value in options[name].kind.titles else None

    def errors(self, state: State) -> int:
        return int(self.stepper.errors(state))

    def status(self, state: Any) -> str:
        return f"{self.errors(state):,} of {len(self.problem.X):,} misclassified"

    def facts(self, before: State, state: State) -> Facts:
        """The boundary, if it has an equation, and the errors."""
        return (*self.boundary_facts(state), *self.error_facts(before, state))

    def boundary_facts(self, state: State) -> Facts:
        learner = self.stepper.learner(state)
        return (("Boundary", self.write.equation(learner)),) if isinstance(learner, Linear) else ()

    def error_facts(self, before: State, state: State) -> Facts:
        now, test = f"{self.errors(state):,}", self.problem.test
        name = f"Errors of the {self.model_name}" if self.model_name else "Rows misclassified J"
        facts = [(name, now if before is state else f"{self.errors(before):,} → {now}")]
        if test is not None:
            facts.append(("Test rows misclassified", f"{self.stepper.model(state).test_errors:,} of {len(test.X):,}"))
        return tuple(facts)

    def awkward_units(self) -> Finding | None:
        """Why a rule that takes plain steps is slow on these numbers, if they are to blame."""
        mean, variances = self.problem.column_moments
        if self.stepper.space.has_bias and np.linalg.norm(mean) > 2.5 * np.sqrt(variances.sum()):
            return Finding("The data is far from the origin, which slows learning.", CENTRE_AND_SCALE)
        varying = variances[variances > 0]
        if len(varying) and not 1e-3 < varying.min() <= varying.max() < 1e3 and not self.problem.moved:
            return Finding("Some columns vary far more or less than 1, which slows learning.", CENTRE_AND_SCALE)
        return None

    def at_the_limit(self, text: str) -> Finding:
        if awkward := self.awkward_units():
            return Finding(f"{text} {awkward.text}", awkward.fix)
        return Finding(text, None if self.rule.max_epochs == "auto" else GO_ON)

    def add_products(self) -> Fix | None:
        """For data on which a straight boundary is no use."""
        return None if self.problem.lift else ADD_PRODUCTS

    def class_table(self, title: str, W: Floats, note: str = "") -> Table:
        rows = tuple((str(name), *self.weights_cells(w)) for name, w in zip(self.problem.classes, W, strict=True))
        return Table(title, ("Class", *self.weights_header), rows, note)


class MistakeNarrator(ClassifierNarrator):
    group = TWO_CLASSES
    remedy: Fix | None = Fix("Try Pocket", algorithm="pocket")  # for data that no line separates

    @property
    def preparation(self) -> str:
        terms = self.terms
        return f"t ← 0 or 1;  ŷ = step({terms.score})" if terms.style == "error" else terms.preparation

    def mistake_test(self, signed_score: str) -> str:
        """The condition on which a point is corrected, for pseudo-code."""
        if self.rule.margin:
            return f"{signed_score} ≤ margin"
        if self.terms.style == "error":
            return "ŷ ≠ t" if self.rule.tie_class >= 0 else "ŷ ≠ t, or the score is 0"
        return f"{signed_score} ≤ 0" if self.rule.tie_class < 0 else "it is misclassified"

    @property
    def rate_times(self) -> str:
        """The rate, as it stands before a vector. A pencil leaves a 1 out."""
        return "" if self.rule.rate == 1 else f"{self.write(self.rule.rate)} "

    @property
    def line_noun(self) -> str:
        return "line" if self.problem.X.shape[1] == 2 else "boundary"

    def has_beats(self, before: Any, state: Any) -> bool:
        return bool(state.step)

    def status(self, state: Any) -> str:
        status, known = f"Epoch {state.epoch:,}  ·  {super().status(state)}", self.stepper.space.known_separation
        if known is not None and known.separator is not None:
            return f"{status}  ·  separable"
        # `ties` may let rows on the line pass, and then the run converges after all.
        return f"{status}  ·  not separable" if known and known.impossible and state.outcome != "converged" else status

    def opening_headline(self, start: State) -> str:
        return "A first guess at the boundary" if start.weights[1:].any() else "There is no boundary yet"

    def hints(self, before: Any, state: Any) -> list[Hint]:
        return [Band(self.rule.margin)] if self.rule.margin else []

    def ending(self, last: Any) -> Finding:
        if last.outcome == "converged":
            if not last.updates:
                return Finding("The start already gets every row right, so there is nothing to correct.")
            return Finding(f"Converged after {counted(last.updates, 'correction')}: {self._where_the_rows_are(last)}.")
        if last.outcome == "diverged":
            return Finding(f"Diverged after {counted(last.updates, 'correction')}: each one overshoots more.")
        if (witnesses := self.stepper.separation.witnesses) is not None:
            return self.no_line_exists(listed(f"{self.stepper.data.row_number(row):,}" for row in witnesses))
        text = f"Stopped at the limit, after {counted(last.epoch, 'epoch')}."
        if self.stepper.separation.separator is not None:
            text += " A line exists, so the rule would stop in the end."
        return self.at_the_limit(text)

    def _where_the_rows_are(self, last: State) -> str:
        if self.rule.tie_class >= 0 and (tied := int((self.stepper.learner(last).scores(self.problem.X) == 0).sum())):
            return f"no row is wrong, and the {tied:,} with a score of 0 {'counts' if tied == 1 else 'count'} as right"
        return "every row is on its own side"

    def no_line_exists(self, rows: str) -> Finding:
        if self.rule.bias:
            return Finding(f"No line separates these classes: the hulls of rows {rows} meet.", self.remedy)
        text = f"No line through the origin separates these classes: see rows {rows}."
        return Finding(text, Fix("Turn the bias on", {"bias": True}))

    def findings(self, state: Any) -> list[Finding]:
        found = []
        if state.epoch > 10 and state.outcome != "limit" and (awkward := self.awkward_units()):
            found.append(awkward)
        if self.rule.adds_rows and self.rule.rate != 1 and not self.rule.margin and self.rule.start == "zeros":
            text = "From a zero start the rate only rescales the weights: the boundaries are those of rate 1."
            at_random = Fix("Start at random", {"start": "random"}) if "start" in self.rule.options() else None
            found.append(Finding(text, at_random))
        return found

    def why_slow(self) -> Finding | None:
        return self.awkward_units()

    def automatic(self, state: Any) -> dict[str, str]:
        start = self.terms.in_use(self.stepper.units.start)
        return {"start": self.write.vector(start)} if self.rule.start == "random" else {}


class RowNarrator(MistakeNarrator):
    """For a rule that visits the rows. Its pseudo-code has lines called "test" and "until"."""

    changed = "w"

    @property
    def tested(self) -> str:
        return self.terms.signed_score

    def then_restart(self, update: str) -> str:
        return f"{update}; break" if self.rule.breaks_off else update

    def signed_score(self, state: RowState, row: int) -> float:
        """w·z, just as the loop sees it."""
        units = self.stepper.units
        return float(units.true_score(int(self.stepper.y[row]) * score(state.w, units.X, row)))

    def earlier_lines(self, before: Any, state: Any) -> Sequence[Story]:
        visits = Visits(before.cursor, len(self.problem.X), self.rule.order)
        last = visits.count - 1
        return LazyStories(visits.count, lambda index: self._visit(before, visits.row(index), index == last))

    def _visit(self, before: RowState, row: int | None, fails: bool) -> Story:
        if row is None:
            return Story("The pass ends", "This pass made a correction, so the points are visited again.", line="until")
        headline = f"{self.point(row)} {'fails the test' if fails else 'is already right'}"
        fate = "must be corrected" if fails else "stays as it is, and the next point is visited"
        return Story(headline, f"So {self.changed} {fate}.", self.trial(before, row, fails), "test", row=row)

    def judged(self, left: str, working: str, value: float, fails: bool) -> Equation:
        """A signed score, held against the margin."""
        margin = self.rule.margin
        relation = "≤" if fails else ">" if value > margin else "="  # `ties` may let a score of 0 pass
        result = f"{self.write(value)} {relation} {self.write(margin)}"
        return Equation(left, f"{working} = {result}".lstrip(), cause=result if fails else "")

    def trial(self, state: RowState, row: int, fails: bool) -> tuple[Equation, ...]:
        """The arithmetic of one point's test."""
        write, terms, sign = self.write, self.terms_of(row), int(self.problem.signs[row])
        w, x = write.vector(self.terms.as_written(state.weights)), self.terms.as_written(self.augmented(row))
        value, signed = self.signed_score(state, row), "+" if sign > 0 else "−"
        if terms.style == "flipped":
            z = Equation(terms.correction, f"= {signed}{write.vector(x)}")
            return z, self.judged(terms.signed_score, f"= {w} · {write.vector(sign * x)}", value, fails)
        products = f"{w} · {write.vector(x)}" + (f" {write.term(state.weights[0])}" if terms.apart else "")
        if terms.style != "error":
            return (self.judged(terms.signed_score, f"= ({signed}1) ({products})", value, fails),)
        target = int(sign > 0)
        error = write(sign * fails)
        working = f"= {write(target)} − {write(target - sign * fails)} = {error}"
        score = Equation(terms.score, f"= {products} = {write(sign * value)}")
        return score, Equation(terms.sign[1:-1], working, cause=error if fails else "")

    @property
    def visiting(self) -> str:
        """How pseudo-code qualifies "for each point"."""
        first = f", from row {self.rule.first_row:,}" if self.rule.first_row > 1 or self.rule.breaks_off else ""
        return {"shuffle": ", shuffled", "random": ", in random order"}.get(self.rule.order, first)
