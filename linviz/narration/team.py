"""The words for teams of perceptrons: what they share, and then each kind of team."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linviz.data import Floats, counted, listed
from linviz.engine.mistakes import PATIENCE
from linviz.engine.team import TeamState
from linviz.models import Linear
from linviz.narration.classifier import ADD_PRODUCTS, MANY_CLASSES, ClassifierNarrator, RowNarrator
from linviz.narration.kesler import KeslerNarrator
from linviz.narration.notation import Terms, verbatim
from linviz.narration.perceptron import PerceptronNarrator
from linviz.narration.story import Boundary, Equation, Finding, Fix, Hint, Ignored, LazyStories, Role, Story, Table

_MOST_SHOWN = 45  # members in a table
_HOW_IT_ENDED = {"converged": "converged", "not separable": "no line: pocket", "limit": "limit: pocket"}


def members_code(terms: Terms, in_pairs: bool) -> dict[str, str]:
    row = "(1, x)" if terms.bias else "x"
    labels = {"flipped": (f"z ← +{row}", f"z ← −{row}"), "error": ("t ← 1", "t ← 0")}
    first, second = labels.get(terms.style, ("y ← +1", "y ← −1"))
    return {
        "start": "for each pair of classes" if in_pairs else "for each class",
        "begin": f"  {first} for {'one class' if in_pairs else 'its points'}",
        "flip": f"  {second} for {'the other' if in_pairs else 'all the rest'}",
        "test": f"  while some {'ŷ ≠ t' if terms.style == 'error' else f'{terms.signed_score} ≤ 0'}",
        "update": f"    {terms.update()}",
        "join": "  keep w, or else its pocket",
    }


class TeamNarrator(ClassifierNarrator):
    """A rule's pseudo-code goes on from `members_code`, and its last line is "combine"."""

    group = MANY_CLASSES
    question: str  # the headline of step 0,
    purpose: str  # and its detail
    remedy: Fix  # for members that no line can satisfy

    def at_work(self, state: TeamState) -> RowNarrator:
        return PerceptronNarrator(self.stepper.at_work(state), self.write)

    def title_of(self, number: int) -> str:
        return "{1} against {0}".format(*map(verbatim, self.stepper.members[number - 1].problem.classes))

    def has_beats(self, before: TeamState, state: TeamState) -> bool:
        return state.event == "update"

    def mistake(self, before: TeamState, state: TeamState) -> Story | None:
        story = self.at_work(state).mistake(before.inner, state.inner) if state.event == "update" else None
        return story and self._in_the_team(story, before, before)

    def under_way(self, before: TeamState, state: TeamState) -> Story | None:
        story = self.at_work(state).under_way(before.inner, state.inner) if state.event == "update" else None
        return story and self._in_the_team(story, before, state)

    def story(self, before: TeamState, state: TeamState) -> Story:
        if state.event == "update":
            story = self.at_work(state).story(before.inner if before.epoch == state.epoch else state.inner, state.inner)
        else:
            story = self._joining(state) if state.event == "join" else self.beginning(state)
        return self._in_the_team(story, before, state)

    def _in_the_team(self, story: Story, before: TeamState, state: TeamState) -> Story:
        """A learner's story, with the team's facts and its line of the team's pseudo-code."""
        member = self.stepper.member(state)
        facts = [("Learning", self.title_of(state.epoch)), *self.boundary_facts(state)]
        if member and state.event != "join":
            facts.append(("This member's errors", f"{member.learner(state.inner).errors:,} of {len(member.X):,}"))
        line = "combine" if story.line in ("test", "update") and not member else story.line
        return replace(story, line=line, facts=(*facts, *self.error_facts(before, state)))

    @property
    def _line(self) -> str:
        return "line" if self.rule.bias else "line through the origin"

    def status(self, state: TeamState) -> str:
        status = f"Member {state.epoch} of {self.stepper.size}  ·  epoch {state.inner.epoch:,}"
        return f"{status}  ·  the team gets {self.errors(state):,} of {len(self.problem.X):,} wrong"

    def earlier_lines(self, before: TeamState, state: TeamState) -> Sequence[Story]:
        member, visits = self.stepper.member(state), self.at_work(state).earlier_lines(before.inner, state.inner)

        def visit(index: int) -> Story:
            story = replace(visits[index], line="test" if member else "combine")
            if story.row is None or member is None or member.rows is None:
                return story
            return replace(story, row=int(member.rows[story.row]))

        return LazyStories(len(visits), visit)

    def beginning(self, state: TeamState) -> Story:
        story = self.at_work(state).story(state.inner, state.inner)
        if not state.step:
            return replace(story, headline=self.question, detail=self.purpose)
        detail = f"This perceptron learns {self.title_of(state.epoch)}."
        if self.stepper.member(state).rows is not None:
            detail += " It does not look at the other classes."
        headline = f"Member {state.epoch} of {self.stepper.size} begins"
        return replace(story, headline=headline, detail=detail, line="begin")

    def _joining(self, state: TeamState) -> Story:
        learner, inner = self.stepper.at_work(state), state.inner
        who = f"Member {state.epoch}" if self.stepper.member(state) else "The combiner"
        corrections, model = counted(inner.updates, "correction"), learner.model(inner)
        if inner.outcome == "converged":
            headline, detail = f"{who} is done", f"After {corrections} it gets all of its own rows right."
        else:
            why = f"No {self._line} separates its rows" if inner.outcome == "not separable" else "It reached its limit"
            headline = f"{who} uses its pocket"
            detail = f"{why}. After {corrections} it contributes the best weights that it tested, with "
            detail += f"{model.errors:,} of its {len(learner.X):,} rows wrong."
        joined = self.weights_are if self.stepper.member(state) else self._stacked
        formula = (joined(model.parameters, "result"),)
        return Story(headline, detail, formula, "combine" if state.outcome else "join")

    def _stacked(self, W: Floats, role: Role) -> Equation:
        return self.equals(self.terms.parameters, self.terms.in_use(W), role)

    def hints(self, before: TeamState, state: TeamState) -> list[Hint]:
        team = self.stepper
        joined = enumerate(team.joined(state.finished[: state.epoch if state.outcome else state.epoch - 1]))
        lines = [(Linear(team.space, model.parameters), team.members[k].class_code) for k, model in joined]
        hints: list[Hint] = [Boundary(line, "", "member", code) for line, code in lines]
        if (member := team.member(state)) and not state.outcome:
            if member.rows is not None:
                hints.append(Ignored(np.flatnonzero(team.code_words[self.problem.codes, state.epoch - 1] == 0)))
            if state.event == "update" and before.epoch == state.epoch:
                hints += self.at_work(state).hints(before.inner, state.inner)
        return hints

    def ending(self, last: TeamState) -> Finding:
        text = f"The team gets {counted(self.errors(last), 'row')} wrong, after {counted(last.updates, 'correction')}."
        for outcome, what in (("not separable", f"No {self._line} exists for"), ("limit", "The limit was reached by")):
            if names := [self.title_of(n) for n, end in enumerate(last.finished, 1) if end.outcome == outcome]:
                text += f" {what} {listed(names, 3)}: the pocket's weights stand in."
        if last.outcome != "limit":
            return Finding(f"Converged. {text}") if last.outcome == "converged" else Finding(text, self.remedy)
        return self.at_the_limit(text)

    def findings(self, state: TeamState) -> list[Finding]:
        slow = any(end.epoch > PATIENCE for end in (*state.finished, state.inner))
        found = [awkward] if slow and state.outcome != "limit" and (awkward := self.awkward_units()) else []
        if state.outcome and (ties := int(np.count_nonzero(self.stepper.model(state).predict(self.problem.X) < 0))):
            found.append(Finding(f"Classes tie at {counted(ties, 'row')}. A tie counts as an error."))
        return found

    def why_slow(self) -> Finding | None:
        return self.awkward_units()

    def tables(self, state: TeamState) -> list[Table]:
        rows = tuple(
            (self.title_of(k + 1), *self.weights_cells(model.parameters), _HOW_IT_ENDED[str(state.finished[k].outcome)])
            for k, model in enumerate(self.stepper.joined(state.finished[:_MOST_SHOWN]))
        )
        return [Table("Members", ("", *self.weights_header, "Ended"), rows)] if rows else []

    def automatic(self, state: TeamState) -> dict[str, str]:
        return PerceptronNarrator(self.stepper.members[0], self.write).automatic(state.inner)


class OneVsRestNarrator(TeamNarrator):
    name, summary = "one-vs-rest", "A perceptron for each class; the top score wins"
    question = "A perceptron for each class"
    purpose = "Each member learns to tell one class from all the rest. A point then goes to the highest score."
    remedy = Fix("Try One against one", algorithm="one-vs-one")

    @property
    def code(self) -> dict[str, str]:
        return members_code(self.terms, in_pairs=False) | {"combine": "predict the largest score"}


class OneVsOneNarrator(TeamNarrator):
    name, summary = "one-vs-one", "A perceptron for each pair of classes; they vote"
    question = "A perceptron for each pair"
    purpose = (
        "Each member sees only two classes. A class's code word lists the answers that it should get, "
        "and a point goes to the class whose word is nearest to its own answers."
    )
    remedy = Fix("Try Stacking", algorithm="stacking")

    @property
    def code(self) -> dict[str, str]:
        return members_code(self.terms, in_pairs=True) | {"combine": "predict the nearest code word"}

    def tables(self, state: TeamState) -> list[Table]:
        more = " …" if self.stepper.size > 15 else ""
        words = (" ".join("−·+"[int(answer) + 1] for answer in word[:15]) + more for word in self.stepper.code_words)
        rows = tuple(zip(map(str, self.problem.classes), words, strict=True))
        note = "One mark for each member. A dot means that the member never saw the class."
        return [*super().tables(state), Table("Code words", ("Class", "Answers"), rows, note)]


class StackingNarrator(TeamNarrator):
    name, summary = "stacking", "A second classifier learns from perceptrons' answers"
    question = "Two layers of perceptrons"
    purpose = "First two-class perceptrons learn. Then a second classifier learns what their answers mean together."
    remedy = ADD_PRODUCTS

    @property
    def code(self) -> dict[str, str]:
        second = {"answers": "a ← each point's answers, ±1", "combine": "run Kesler's rule on a"}
        return members_code(self.terms, in_pairs=self.rule.members == "pairs") | second

    def at_work(self, state: TeamState) -> RowNarrator:
        kind = PerceptronNarrator if self.stepper.member(state) else KeslerNarrator
        return kind(self.stepper.at_work(state), self.write)

    def title_of(self, number: int) -> str:
        return super().title_of(number) if number < self.stepper.size else "the combiner"

    def beginning(self, state: TeamState) -> Story:
        if self.stepper.member(state):
            return super().beginning(state)
        x = Equation("x", f"= {self.write.vector(self.problem.X[0])} for {self.point(0).lower()}")
        detail = (
            "Each point is now known only by which side of each line it lies on. A second classifier learns "
            "the classes from that."
        )
        answers = self.equals("a", self.stepper.at_work(state).X[0], "result")
        return Story("The answers become the inputs", detail, (x, answers), "answers")

    def tables(self, state: TeamState) -> list[Table]:
        combiner = self.class_table("Combiner", self.stepper.combiner(state), "One weight for each member's answer.")
        return super().tables(state) if self.stepper.member(state) else [*super().tables(state), combiner]
