"""All of a stop but its caption: its headline, the parts that it shows, its question and the speaker's notes."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from linviz.document import Stop
from linviz.document.demo import CHOICE_LETTERS, PARTS
from linviz.document.questions import QUESTIONS
from linviz.ui.layouts import Grow, column, framed, row, scrolling, sized
from linviz.ui.lessons.preview import SlidePreview
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import check_box, combo, describe, fill, label, put

_TIPS = {
    "plot": "The large plot. Without it, the slide is text alone.",
    "change": "In the plot: the old line or axis, the point that moved it, and the vector that was added.",
    "headline": "What linviz says of this step. Under a headline of your own, it goes beside the plot.",
    "formula": "This step's arithmetic.",
    "left": "The left small plot.",
    "code": "The rule, with this step's line lit.",
    "facts": "Such as the errors, or the variance.",
}


class StopText(QPlainTextEdit):
    """Edits one of the present stop's texts. A run of keystrokes is undone together."""

    def __init__(self, tour: Tour, part: str, name: str, tip: str) -> None:
        super().__init__(tabChangesFocus=True)
        self._tour, self._part = tour, part
        describe(self, name, tip)
        self.textChanged.connect(self._write)

    def _write(self) -> None:
        stop, text = self._tour.stop, self.toPlainText()
        if stop is not None and text != getattr(stop, self._part):
            self._tour.edit((self._part, stop.demo), **{self._part: text})

    def follow(self) -> None:
        stop = self._tour.stop
        self.setEnabled(stop is not None)
        if self.toPlainText() != (text := getattr(stop, self._part, "")):
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)


class StopForm(QWidget):
    def __init__(self, tour: Tour) -> None:
        super().__init__()
        self.setAccessibleName("This stop")
        self._tour = tour
        self.preview = SlidePreview(tour.session, "This stop's slide")
        tip = "In large type at the top. Of a question, it is what is asked. It may hold numbers and $mathematics$."
        self.headline = describe(QLineEdit(), "Headline", tip)
        self.headline.textEdited.connect(lambda text: tour.edit(("headline", tour.index), headline=text))
        self.parts = {part: check_box(title, title, _TIPS[part], self._choose_parts) for part, title in PARTS.items()}
        shown = QGridLayout()
        shown.setSpacing(2)
        for place, box in enumerate(self.parts.values()):
            shown.addWidget(box, *divmod(place, 2))
        self.question = combo("Question", "What the class is asked before it is shown.", self._ask)
        self.marks, self.choices, self._choice_rows = [], [], []
        for place, letter in enumerate(CHOICE_LETTERS):
            self.marks.append(check_box(letter, f"{letter} is right", "The right one.", partial(self._mark, place)))
            self.choices.append(
                describe(QLineEdit(placeholderText="A choice"), f"Choice {letter}", "Tick the right one.")
            )
            self.choices[-1].textEdited.connect(self._write_choices)
            self._choice_rows.append(framed(row(sized(self.marks[-1], 40), Grow(self.choices[-1]))))
        self.answer = label(style="small", wrap=True)
        self.explanation = sized(StopText(tour, "explanation", "Explanation", "Shown with the answer."), height=48)
        self.explanation.setPlaceholderText("An explanation, shown with the answer")
        tip = "For you alone. With a second screen, they are on the laptop."
        self.notes = sized(StopText(tour, "notes", "Speaker's notes", tip), height=66)
        self.notes.setPlaceholderText("Never shown on the slide")
        self._body = column(
            self.preview, label("HEADLINE AND PARTS", "heading"), self.headline, gap=4, margin=(10, 10, 10, 8)
        )
        self._body.addLayout(shown)
        asking = label("QUESTION", "heading"), self.question, *self._choice_rows, self.answer, self.explanation
        for widget in (*asking, label("SPEAKER'S NOTES", "heading"), self.notes):
            self._body.addWidget(widget)
        self._body.addStretch(1)
        self.setLayout(column(scrolling(self._body)))

    def _choose_parts(self, on: bool) -> None:
        self._tour.edit(parts=tuple(part for part, box in self.parts.items() if box.isChecked()))

    def _ask(self, question: object) -> None:
        self._tour.edit(question=question)
        self._tour.go(self._tour.index)

    def _mark(self, place: int, on: bool) -> None:
        self._tour.edit(correct=place if on else -1)

    def _write_choices(self) -> None:
        choices = [field.text() for field in self.choices]
        while choices and not choices[-1]:
            choices.pop()
        self._tour.edit(("choices", self._tour.index), choices=tuple(choices))

    def follow(self, stop: Stop) -> None:
        tour, question = self._tour, self._tour.question
        self.preview.show_stop(tour.session.shown, tour.index)
        _set(self.headline, stop.headline)
        self.headline.setPlaceholderText(question.wording if question else "A headline of your own")
        for part, box in self.parts.items():
            box.setChecked(part in stop.parts)
            # A question shows what is given and then its working, and nothing that could tell.
            suits = part in ("plot", "change", "code") or not stop.question
            box.setEnabled(suits and (part not in ("change", "left") or "plot" in stop.parts))
        fill(self.question, [(title, name) for name, title in QUESTIONS.items()], stop.question)
        for place, field in enumerate(self.choices):  # there is always an empty one to type in
            _set(field, "".join(stop.choices[place : place + 1]))
            self.marks[place].setChecked(place == stop.correct)
            wanted = place <= max(1, len(stop.choices)) or field.hasFocus()
            self._choice_rows[place].setVisible(stop.question == "choice" and wanted)
        put(self.answer, question.answer if question and question.answerable and not question.choices else "")
        self.explanation.setVisible(bool(stop.question))
        self.explanation.follow()
        self.notes.follow()


def _set(field: QLineEdit, text: str) -> None:
    """Without moving the cursor of someone who is typing."""
    if field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)
