"""A narrator has all the words for one rule."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from linviz.data import Floats
from linviz.narration.notation import spelled
from linviz.narration.numbers import Numbers
from linviz.narration.story import Equation, Finding, Fix, Hint, LazyStories, Phase, Role, Story, Table

MISTAKE, CHANGE = "The mistake, with the old weights", "The correction"  # the two beats
_MEASURES = {
    "errors": "Misclassified rows",
    "test_errors": "Misclassified test rows",
    "own_errors": "Misclassified by the moving line",
    "true_error": "True error",
    "norm": "Length of w",
    "steepness": "Length of the whitened gradient",
    "share": "Share of the variance",
    "angle": "Angle to the exact axis",
}


class Narrator(ABC):
    """It writes with the letters w, b, η and m. `explain`, `during`, `lead_up` and `listing` spell them as asked."""

    name: ClassVar[str]  # of its rule
    group: ClassVar[str]  # the heading in the menu,
    summary: ClassVar[str]  # and one line beside the title
    classifies: ClassVar[bool] = False  # or else it finds axes
    model_name = ""  # of a line that predicts, if that is not the one that learns
    criterion_name = "Perceptron criterion Jp"

    def __init__(self, stepper: Any, write: Numbers) -> None:
        self.stepper, self.rule, self.write = stepper, stepper.rule, write

    @property
    @abstractmethod
    def code(self) -> dict[str, str]:
        """The pseudo-code, with a name for each line. The first is "start"."""

    @abstractmethod
    def story(self, before: Any, state: Any) -> Story:
        """Of the step from `before` to `state`, as it stands once the step is over. At step 0 they are the same."""

    def mistake(self, before: Any, state: Any) -> Story | None:
        """The first beat of a correction: what is wrong with the old weights."""
        return None

    def under_way(self, before: Any, state: Any) -> Story | None:
        """For the frames in which the weights move, if `story` claims something that is not true until they stop."""
        return None

    @abstractmethod
    def status(self, state: Any) -> str:
        """One short line under the timeline."""

    @abstractmethod
    def ending(self, last: Any) -> Finding:
        """How the run ended, and what to try next."""

    @np.errstate(all="ignore")  # a diverged run has infinite numbers, which are written as such
    def explain(self, before: Any, state: Any) -> Story:
        return self._finished(self.story(before, state), state, CHANGE if self.has_beats(before, state) else "")

    def has_beats(self, before: Any, state: Any) -> bool:
        """Whether this step is a correction, and so has a `mistake`."""
        return False

    @np.errstate(all="ignore")
    def during(self, before: Any, state: Any, phase: Phase) -> Story:
        """What is true of the frames of one phase."""
        if phase == "cause" and (story := self.mistake(before, state)):
            return self._finished(story, before, MISTAKE)
        if phase != "rest" and (story := self.under_way(before, state)):
            return self._finished(story, state, CHANGE if self.has_beats(before, state) else "")
        return self.explain(before, state)

    def _finished(self, story: Story, standing: Any, beat: str = "") -> Story:
        spell = self.spell
        formula = tuple(
            Equation(spell(left), spell(right), role, spell(cause)) for left, right, role, cause in story.formula
        )
        facts = tuple((spell(name), value) for name, value in story.facts)
        words = spell(story.headline), spell(story.detail)
        return Story(*words, formula, story.line, facts, self.status(standing), story.row, beat)

    @cached_property
    def letters(self) -> dict[str, str]:
        return self.write.notation.letters(self.classifies)

    def spell(self, text: str) -> str:
        """In the notation's letters. Any of the user's words in it must have been through `verbatim`."""
        return spelled(text, self.letters)

    @property
    def listing(self) -> dict[str, str]:
        """The `code` as it is shown. A user's own source stays as it was written."""
        own = self.stepper.source_lines is not None and self.stepper.source
        return self.code if own else {name: self.spell(line) for name, line in self.code.items()}

    def wordings(self) -> Iterator[dict[str, str]]:
        """The `code` in every form that it takes, by which a saved breakpoint's line is recognised."""
        yield self.code

    def earlier_lines(self, before: Any, state: Any) -> Sequence[Story]:
        """A story for each line that runs in an update, short of the one that `story` lights."""
        return ()

    def lead_up(self, before: Any, state: Any) -> Sequence[Story]:
        """What the debugger shows on the way from `before` to `state`."""
        lines = self.earlier_lines(before, state) if state.event == "update" and state.step > before.step else ()
        return LazyStories(len(lines), lambda index: self._finished(lines[index], before))

    def hints(self, before: Any, state: Any) -> list[Hint]:
        """What to draw besides the model."""
        return []

    def findings(self, state: Any) -> list[Finding]:
        """Quiet remarks on a run that has got as far as `state`."""
        return []

    def why_slow(self) -> Finding | None:
        """For a run that is keeping its user waiting: the likely reason, if there is one that can be mended."""
        return None

    def course_custom(self) -> Fix | None:
        """The tie rule or order that the courses with this notation have, if the rule can take it."""
        return None

    def tables(self, state: Any) -> list[Table]:
        return []

    def automatic(self, state: Any) -> dict[str, str]:
        """The values now in use for options that were left to "auto" or "random"."""
        return {}

    @property
    def measure_titles(self) -> dict[str, str]:
        titles = _MEASURES | {"criterion": self.criterion_name}
        return {name: titles.get(name, name.capitalize()) for name in self.stepper.measures()}

    def inside_loops(self, line: str) -> str:
        """The head of a loop does nothing itself, so a click there means the first line within."""
        code = self.code
        names = list(code)[list(code).index(line) :]
        return next((name for name in names if not code[name].strip().startswith(("repeat", "for "))), names[-1])

    def point(self, row: int) -> str:
        return f"Point {self.stepper.data.row_number(row):,}"

    def equals(self, left: str, vector: Floats, role: Role = "plain") -> Equation:
        return Equation(left, f"= {self.write.vector(vector)}", role)

    def weights_text(self, state: Any) -> str:
        """All the weights, by name."""
        return f"w = {self.write.vector(state.weights)}"

    def changing(self, before: float, now: float, state: Any) -> str:
        """A number's change in this step, or its value at the start."""
        return self.write.change(before, now) if state.step else self.write(now)

    def worked(self, rule: Equation, old: Floats | float, change: str, new: Floats | float) -> Equation:
        """An update's rule, followed by its numbers."""
        write = self.write.vector if np.ndim(old) else self.write
        return Equation(rule.left, f"{rule.right} = {write(old)} {change} = {write(new)}", cause=change)  # type: ignore[arg-type]
