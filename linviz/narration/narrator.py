"""A narrator has all the words for one rule."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from linviz.data import Floats
from linviz.narration.numbers import Numbers
from linviz.narration.story import Equation, Finding, Hint, LazyStories, Role, Story, Table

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
    name: ClassVar[str]  # of its rule
    group: ClassVar[str]  # the heading in the menu,
    summary: ClassVar[str]  # and one line beside the title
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
        """Of the step from `before` to `state`. At step 0 they are the same."""

    @abstractmethod
    def status(self, state: Any) -> str:
        """One short line under the timeline."""

    @abstractmethod
    def ending(self, last: Any) -> Finding:
        """How the run ended, and what to try next."""

    def explain(self, before: Any, state: Any) -> Story:
        with np.errstate(all="ignore"):  # a diverged run has infinite numbers, which are written as such
            return replace(self.story(before, state), status=self.status(state))

    def earlier_lines(self, before: Any, state: Any) -> Sequence[Story]:
        """A story for each line that runs in an update, short of the one that `story` lights."""
        return ()

    def lead_up(self, before: Any, state: Any) -> Sequence[Story]:
        """What the debugger shows on the way from `before` to `state`."""
        lines = self.earlier_lines(before, state) if state.event == "update" and state.step > before.step else ()
        return LazyStories(len(lines), lambda index: replace(lines[index], status=self.status(before)))

    def hints(self, before: Any, state: Any) -> list[Hint]:
        """What to draw besides the model."""
        return []

    def findings(self, state: Any) -> list[Finding]:
        """Quiet remarks on a run that has got as far as `state`."""
        return []

    def why_slow(self) -> Finding | None:
        """For a run that is keeping its user waiting: the likely reason, if there is one that can be mended."""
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

    def changing(self, before: float, now: float, state: Any) -> str:
        """A number's change in this step, or its value at the start."""
        return self.write.change(before, now) if state.step else self.write(now)

    def sum_of(self, old: Floats, change: str, new: Floats) -> tuple[Equation, ...]:
        """The numbers of an update, one under another."""
        return self.equals("", old), Equation("", f"   {change}", "cause"), self.equals("", new, "result")
