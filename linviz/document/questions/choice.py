"""Multiple choice: the author's own question, with lettered answers."""

from linviz.document.demo import CHOICE_LETTERS, Stop
from linviz.document.questions.answers import Key
from linviz.document.questions.question import Question, Verdict
from linviz.document.staging import Stage
from linviz.errors import InputError
from linviz.narration.story import Equation


class MultipleChoice(Question):
    form, wording, how = "choice", "Which is right?", "Choose an answer"

    def __init__(self, stop: Stop, stage: Stage) -> None:
        super().__init__(stop, stage)
        if not 2 <= len(stop.choices) <= len(CHOICE_LETTERS) or not all(map(str.strip, stop.choices)):
            raise InputError(f"Write from 2 to {len(CHOICE_LETTERS)} choices.")
        if not 0 <= stop.correct < len(stop.choices):
            raise InputError("Mark the choice that is right.")
        self.between_beats = self.answer_between_beats = stop.demo.between_beats
        self.choices = tuple(map(self.asked, stop.choices))
        self.letters = CHOICE_LETTERS[: len(self.choices)]

    def withholds(self, name: str) -> bool:
        return False  # a choice may well be a number from the run

    @property
    def given(self) -> tuple[Equation, ...]:
        return ()

    @property
    def answerable(self) -> bool:
        return True

    @property
    def answer_step(self) -> int:
        return self.step

    @property
    def key(self) -> Key:
        return Key((self.stop.correct + 1,))

    @property
    def answer(self) -> str:
        return f"The answer is {self.letters[self.stop.correct]}."

    def chosen(self, typed: str) -> int | None:
        """By its letter, or its number from 1."""
        word = typed.strip().strip("().").upper()
        return next((place for place, letter in enumerate(self.letters) if word in (letter, str(place + 1))), None)

    def _check(self, typed: str) -> Verdict:
        if (place := self.chosen(typed)) is None:
            raise InputError(f"Choose a letter from A to {self.letters[-1]}.")
        if place == self.stop.correct:
            return Verdict(f"Right! {self.answer}", True)
        return Verdict(f"{self.answer} You chose {self.letters[place]}.", False)
