"""The words that all teams share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linviz.algorithms.parts.team import TeamState, TeamStepper
from linviz.data.dataset import counted, listed
from linviz.engine.stepper import Measure
from linviz.explain.lines import Lines
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story, Table

_MOST_SHOWN = 45  # members in a table
_HOW_IT_ENDED = {"converged": "converged", "not separable": "no line: pocket", "limit": "limit: pocket"}


def member_code(each: str, plus: str, minus: str) -> tuple[str, ...]:
    """The first lines of a team's pseudo-code."""
    return (
        f"for each {each}",
        f"  z ← +(1, x) for {plus}",
        f"  z ← −(1, x) for {minus}",
        "  while some z has w · z ≤ 0",
        "    w ← w + η z",
        "  keep w, or else its pocket",
    )


REST_CODE = member_code("class", "its points", "all the rest")
PAIR_CODE = member_code("pair of classes", "one class", "the other")


class ExplainedTeamStepper(TeamStepper):
    """A rule adds `combine`, and these words for it."""

    question: str  # the headline of step 0,
    purpose: str  # and its detail
    remedy: Fix  # for members that no line can satisfy

    def explain(self, before: TeamState, state: TeamState, write: Numbers) -> Story:
        learner, member, inner = self.learner(state.epoch, state.finished), self.member(state), state.inner
        if state.event == "update":
            story = learner.explain(before.inner if before.epoch == state.epoch else inner, inner, write)
            story = replace(story, line=4 if member else len(self.code) - 1)
        elif state.event == "join":
            story = self._joining(state, write)
        else:
            story = self.beginning(state, write)
        facts = [("Learning", self.title_of(state.epoch))]
        if (line := self.line(state)) is not None:
            facts.append(self.boundary_fact(line, write))
        if member and state.event != "join":
            facts.append(("This member's errors", f"{member.errors(inner):,} of {len(member.X):,}"))
        return replace(story, facts=(*facts, *self.error_facts(before, state)), status=self._status(state))

    @property
    def _line(self) -> str:
        return "line" if self.bias else "line through the origin"

    def _status(self, state: TeamState) -> str:
        status = f"Member {state.epoch} of {self.size}  ·  epoch {state.inner.epoch:,}"
        return f"{status}  ·  the team gets {self.errors(state):,} of {len(self.X):,} wrong"

    def lead_up(self, before: TeamState, state: TeamState, write: Numbers) -> Sequence[Story]:
        if state.event != "update":
            return ()
        member, status = self.member(state), self._status(before)
        visits = self.learner(state.epoch, state.finished).lead_up(before.inner, state.inner, write)

        def visit(index: int) -> Story:
            story = replace(visits[index], line=3 if member else len(self.code) - 1, status=status)
            if story.row is None or member is None or member.rows is None:
                return story
            return replace(story, row=int(member.rows[story.row]))

        return Lines(len(visits), visit)

    def title_of(self, number: int) -> str:
        return self.members[number - 1].title

    def beginning(self, state: TeamState, write: Numbers) -> Story:
        member = self.members[state.epoch - 1]
        story = member.explain(state.inner, state.inner, write)
        if not state.step:
            return replace(story, headline=self.question, detail=self.purpose)
        detail = f"This perceptron learns {member.title}."
        detail += " It does not look at the other classes." * (member.rows is not None)
        return replace(story, headline=f"Member {state.epoch} of {self.size} begins", detail=detail, line=1)

    def _joining(self, state: TeamState, write: Numbers) -> Story:
        learner, inner = self.learner(state.epoch, state.finished), state.inner
        who = f"Member {state.epoch}" if self.member(state) else "The combiner"
        corrections = counted(inner.updates, "correction")
        if inner.outcome == "converged":
            headline, detail = f"{who} is done", f"After {corrections} it gets all of its own rows right."
        else:
            why = f"No {self._line} separates its rows" if inner.outcome == "not separable" else "It reached its limit"
            headline = f"{who} uses its pocket"
            detail = f"{why}. After {corrections} it contributes the best weights that it tested, with "
            detail += f"{inner.cursor.fewest:,} of its {len(learner.X):,} rows wrong."
        formula = (Equation("w", f"= {write.vector(learner.kept(inner))}", "result"),)
        return Story(headline, detail, formula, len(self.code) - 1 if state.outcome else 5)

    def ending(self, last: TeamState, write: Numbers) -> Finding:
        text = f"The team gets {counted(self.errors(last), 'row')} wrong, after {counted(last.updates, 'correction')}."
        text = "Converged. " * (last.outcome == "converged") + text
        fix = None
        for outcome, what in (("not separable", f"No {self._line} exists for"), ("limit", "The limit was reached by")):
            if names := [self.title_of(n) for n, end in enumerate(last.finished, 1) if end.outcome == outcome]:
                text += f" {what} {listed(names, 3)}: the pocket's weights stand in."
        if last.outcome == "not separable":
            fix = self.remedy
        elif last.outcome == "limit" and (awkward := self.awkward_units()):
            text, fix = f"{text} {awkward.text}", awkward.fix
        elif last.outcome == "limit" and self.rule.max_epochs != "auto":
            fix = Fix("Go on", {"max_epochs": "auto"})
        return Finding(text, fix)

    def findings(self, state: TeamState) -> list[Finding]:
        found = []
        slow = any(end.epoch > 100 for end in (*state.finished, state.inner))
        if slow and state.outcome != "limit" and (awkward := self.awkward_units()):
            found.append(awkward)
        if state.outcome and (ties := int(np.count_nonzero(self.predict(state, self.X) < 0))):
            found.append(Finding(f"Classes tie at {counted(ties, 'row')}. A tie counts as an error."))
        return found

    def why_slow(self) -> Finding | None:
        return self.awkward_units()

    def tables(self, state: TeamState, write: Numbers) -> list[Table]:
        rows = tuple(
            (member.title, write.vector(member.kept(last)), _HOW_IT_ENDED[str(last.outcome)])
            for member, last in zip(self.members[:_MOST_SHOWN], state.finished, strict=False)
        )
        return [Table("Members", ("", "Weights, bias first", "Ended"), rows)] if rows else []

    def automatic(self, state: TeamState, write: Numbers) -> dict[str, str]:
        return self.members[0].automatic(state.inner, write)

    def measures(self) -> dict[str, Measure]:
        return super().measures() | {"member": Measure("Member", lambda block: block.epoch.astype(float))}
