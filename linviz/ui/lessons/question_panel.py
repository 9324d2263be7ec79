"""A question in the window. It takes the place of the right panel's tabs, which would give the answer away."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QSizePolicy, QWidget

from linviz.document.demo import CHOICE_LETTERS
from linviz.document.givens import points_table
from linviz.document.questions import Question
from linviz.export.slide import VERDICT_COLOURS, choice_colour
from linviz.typesetting.tex import escaped, unescaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.slide import choice_height, paint_choice
from linviz.ui.layouts import Grow, column, framed, row, scrolling
from linviz.ui.lessons.caption import CaptionLabel
from linviz.ui.lessons.tour import Tour
from linviz.ui.panels.explain import Formula, Rows
from linviz.ui.widgets import button, current_theme, describe, label, put, reach_by_tab

_CHOICE_TYPE = 14


def answer_field(tour: Tour) -> QLineEdit:
    field = describe(QLineEdit(maxLength=200), "Answer", "Fractions and decimal commas will do. Enter checks it.")
    field.textEdited.connect(tour.type_answer)
    field.returnPressed.connect(lambda: tour.answer(field.text()) if field.text().strip() else None)
    return field


class ChoiceButton(QAbstractButton):
    def __init__(self, place: int, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self._place, self._choice, self._colour = place, "", ""
        describe(self, f"Choice {CHOICE_LETTERS[place]}", "Give this answer.")
        reach_by_tab(self)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.clicked.connect(partial(lambda letter, checked=False: chosen(letter), CHOICE_LETTERS[place]))

    def show_choice(self, choice: str, colour: str) -> None:
        self._choice, self._colour = choice, colour
        self.setAccessibleDescription(unescaped(choice))
        self.setVisible(bool(choice))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return math.ceil(choice_height(self._choice, width, _CHOICE_TYPE))

    def sizeHint(self) -> QSize:
        return QSize(200, 34)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self._colour or "accent" * self.hasFocus()
        with QPainter(self) as painter:
            canvas = Canvas(painter, current_theme())
            paint_choice(canvas, QRectF(self.rect()), self._place, self._choice, colour, _CHOICE_TYPE)


class QuestionPanel(QWidget):
    def __init__(self, tour: Tour) -> None:
        super().__init__()
        self.setAccessibleName("Question")
        self._tour = tour
        self._place, self.prompt = label(style="heading"), CaptionLabel(17, bold=True)
        self.choices = [ChoiceButton(place, tour.answer) for place in range(len(CHOICE_LETTERS))]
        self.field, self._how = answer_field(tour), label(style="quiet", wrap=True)
        self.check = button("Check", "Check your answer, and see the working.", self._check, "primary")
        self._entry = framed(row(Grow(self.field), Grow(self._how), self.check))
        self.problem, self.verdict = label(style="error", wrap=True), CaptionLabel(15, bold=True)
        self._heading, self._detail = label(style="heading"), label(style="quiet", wrap=True)
        self.formula, self.rows, self.score = Formula(), Rows("Numbers"), label(style="strong", wrap=True)
        asked = self._place, self.prompt, *self.choices, self._entry, self.problem, self.verdict
        told = self._heading, self._detail, self.formula, self.rows, self.score
        self.setLayout(column(scrolling(column(*asked, *told, None, gap=7, margin=(12, 6, 12, 10)))))

    def _check(self) -> None:
        tour = self._tour
        if tour.has_answer:
            tour.answer(tour.typed)
        elif tour.question is not None:
            put(self.problem, f"{tour.question.how} first, or press Reveal.")

    def follow(self, question: Question) -> None:
        tour, verdict = self._tour, self._tour.verdict
        asked = [index for index, stop in enumerate(tour.stops) if stop.question]
        self._place.setText(f"QUESTION {sum(index <= tour.index for index in asked)} OF {len(asked)}")
        self.prompt.show_caption(question.prompt)
        correct = None if verdict is None else question.stop.correct
        for place, made in enumerate(self.choices):
            choice = "".join(question.choices[place : place + 1])
            made.show_choice(choice, choice_colour(place, question.chosen(tour.typed), correct))
        self._entry.setVisible(verdict is None and not question.choices)
        self.field.setVisible(question.is_typed)
        self.field.setPlaceholderText(question.how if question.form != "point" else "Click it, or type its number")
        if self.field.text() != tour.typed:
            self.field.setText(tour.typed)
        if verdict is None and question.form in ("number", "vector") and self.isVisible():
            self.field.setFocus()  # or the space in a typed vector would play the run
        put(self._how, "" if question.is_typed else f"{question.how}.")
        put(self.problem, tour.unreadable)
        self.verdict.show_caption(escaped(verdict.text) if verdict else "", VERDICT_COLOURS[verdict and verdict.right])
        put(self.score, tour.score if verdict else "")
        self._show_working(question, verdict is not None)

    def _show_working(self, question: Question, answered: bool) -> None:
        """Until then, what is given."""
        if answered:
            working = question.working
            detail, formula, rows = working.detail, working.formula, tuple(map(tuple, working.facts))
        else:
            table = points_table(question.words) if question.given else None
            detail, formula, rows = "", question.given, (table.header, *table.rows) if table else ()
        put(self._heading, ("THE WORKING" if answered else "GIVEN") if detail or formula or rows else "")
        put(self._detail, detail)
        self.formula.forget()
        self.formula.show_formula(formula)
        self.rows.show_rows(rows, headed=not answered)
