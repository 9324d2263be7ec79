"""What every kind of question has: a frame that gives nothing away, a prompt, a check, and the working."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Literal, NamedTuple

from linviz.document.captions import FINAL, filled
from linviz.document.demo import END, Demo, Stop
from linviz.document.givens import constants, exact_narrator, next_visit, weights_of
from linviz.document.questions.answers import Key
from linviz.document.staging import Stage
from linviz.errors import InputError
from linviz.narration import Story
from linviz.narration.story import Equation
from linviz.typesetting.tex import escaped
from linviz.views import Look, Moment
from linviz.views.view import CAUSE_SHOWN

Form = Literal["point", "line", "axis", "number", "vector", "choice"]  # what an answer is


class Verdict(NamedTuple):
    text: str  # plain
    right: bool | None = None  # None if nothing was answered


class Question(ABC):
    """Making one raises InputError if it cannot be asked at that stop."""

    form: Form
    wording: str  # plain text, unless the stop has a headline of its own
    how: str  # to answer with a mouse and a keyboard
    between_beats = False  # the frame shows the cause of its step, and not yet the result
    answer_between_beats = False  # the same, for the frame of the answer
    choices: tuple[str, ...] = ()  # captions

    def __init__(self, stop: Stop, stage: Stage) -> None:
        assert stage.run is not None
        self.stop, self.stage, self.run = stop, stage, stage.run
        self.step = self.run.known if stop.demo.step == END else min(stop.demo.step, self.run.known)
        self.words = exact_narrator(self.run, stop.demo.look)

    @property
    def is_typed(self) -> bool:
        """Whether a person would type the answer. `check` takes any as text."""
        return self.form in ("point", "number", "vector")

    def needs_a_future(self) -> None:
        if self.step >= self.run.known:
            raise InputError("The run has ended here, so nothing is left to predict. Ask at an earlier step.")

    # What the class may see before it answers.

    @property
    def moment(self) -> Moment:
        t = CAUSE_SHOWN if self.between_beats else 1.0
        return self.stop.framed(self.stage.moment(self.step, t, self.stop.demo.look)).concealing()

    @property
    def prompt(self) -> str:
        """A caption, so it may hold $mathematics$."""
        return self.asked(self.stop.headline) or escaped(self.wording)

    @property
    def caption(self) -> str:
        return self.asked(self.stop.caption)

    def asked(self, text: str) -> str:
        """The author's text with the numbers of the frame, and a question mark for any that would tell."""
        demo = replace(self.stop.demo, between_beats=self.between_beats)
        return filled(text, demo, self.stage, self.withholds)

    def withholds(self, name: str) -> bool:
        return name.startswith(FINAL) or name in ("errors", "angle", "worst_angle")

    @property
    def given(self) -> tuple[Equation, ...]:
        """What is needed to work the answer out, besides the points."""
        standing = self.moment.shown
        return *weights_of(self.words, standing), *constants(self.words, standing)

    @property
    def _next_visit(self) -> tuple[Equation, ...]:
        standing = self.moment.shown
        return next_visit(self.words, standing, self.run[standing.step + 1])

    # The answer.

    @property
    def answerable(self) -> bool:
        """Whether the run has got far enough for all that follows."""
        return self.run.finished

    @property
    def answer_step(self) -> int:
        """The step that shows the answer."""
        return self.run.known

    @property
    def answer_demo(self) -> Demo:
        return replace(self.stop.demo, step=self.answer_step, between_beats=self.answer_between_beats)

    @property
    def key(self) -> Key | None:
        """The right answer as numbers, where there is just one."""
        return None

    @property
    @abstractmethod
    def answer(self) -> str:
        """In a plain sentence."""

    @property
    def working(self) -> Story:
        """Its headline is the answer, and its detail, formula and facts lead there."""
        return Story(self.answer, line="")

    @property
    def explanation(self) -> str:
        """The author's, with the numbers of the answer's step. It is a caption."""
        return filled(self.stop.explanation, self.answer_demo, self.stage)

    def chosen(self, typed: str) -> int | None:
        """The place among the `choices` of the one that was typed."""
        return None

    def check(self, typed: str) -> Verdict:
        """Raises InputError, which says what to type, if it cannot be read. Nothing typed is no answer."""
        return self._check(typed) if typed.strip() else Verdict(self.answer)

    @abstractmethod
    def _check(self, typed: str) -> Verdict: ...

    def verdict(self, look: Look) -> Verdict:
        """On what was clicked or drawn, which the look records."""
        return Verdict(self.answer)
