"""A worksheet and its key, laid out on pages of A4. The preview and the PDF both paint these pages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from linviz.export.shots import Shot
from linviz.export.worksheet import Exercise, Section, Worksheet
from linviz.narration import Table
from linviz.narration.story import Equation
from linviz.typesetting.tex import escaped
from linviz.ui.drawing.canvas import Canvas, text_width
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.formula import formula_height, paint_formula
from linviz.ui.drawing.slide import caption_height, choice_height, paint_caption, paint_choice
from linviz.ui.drawing.text import CODE_LINE, TABLE_ROW, paint_code, paint_rows
from linviz.ui.drawing.theme import Theme

PAGE = QRectF(0, 0, 794, 1123)  # A4, at 96 to the inch
_BODY = PAGE.adjusted(52, 48, -52, -58)
_WIDTH, _GAP = _BODY.width(), 8
_PLOT = (390, 290)
_WORKING_ROOM = 110


class Part(NamedTuple):
    """Something to paint. Its height was worked out for the width that it will be given."""

    height: float
    paint: Callable[[Canvas, QRectF], object]


def _space(height: float) -> Part:
    return Part(height, lambda canvas, rect: None)


def _stack(*parts: Part) -> Part:
    shown = [part for part in parts if part.height]

    def paint(canvas: Canvas, rect: QRectF) -> None:
        top = rect.top()
        for part in shown:
            part.paint(canvas, QRectF(rect.left(), top, rect.width(), part.height))
            top += part.height + _GAP

    return Part(max(0, sum(part.height + _GAP for part in shown) - _GAP), paint)


def _beside(left: Part, width: float, right: Callable[[float], Part]) -> Part:
    """The right one is made for the width that is left, which is all of it if the left is empty."""
    start = width + 24 if left.height else 0
    other = right(_WIDTH - start)

    def paint(canvas: Canvas, rect: QRectF) -> None:
        left.paint(canvas, QRectF(rect.left(), rect.top(), width, left.height))
        other.paint(canvas, QRectF(rect.left() + start, rect.top(), _WIDTH - start, other.height))

    return Part(max(left.height, other.height), paint)


def _words(caption: str, width: float = _WIDTH, size: int = 14, colour: str = "ink", bold: bool = False) -> Part:
    height = min(caption_height(caption, width, size, bold), 200)
    return Part(height, lambda canvas, rect: paint_caption(canvas, rect, caption, size, colour, bold))


def _formula(lines: tuple[Equation, ...], width: float, title: str = "") -> Part:
    formula = Part(min(formula_height(lines, width), 480), partial(paint_formula, formula=lines))
    return _stack(_words(title if lines else "", width, 12, "muted"), formula)


def _rows(rows: tuple[tuple[str, ...], ...], headed: bool = False) -> Part:
    def paint(canvas: Canvas, rect: QRectF) -> None:
        if rows:
            paint_rows(canvas, rect.adjusted(0, 0, min(0, 380 - rect.width()), 0), rows, headed)

    return Part(len(rows) * TABLE_ROW, paint)


def _table(table: Table | None) -> Part:
    return _rows((table.header, *table.rows) if table else (), headed=True)


def _plot(shot: Shot | None, concealed: bool = True) -> Part:
    def paint(canvas: Canvas, rect: QRectF) -> None:
        if shot is not None:
            moment = replace(shot.moment(1), bare=not shot.demo.between_beats)
            moment = moment.concealing() if concealed else moment
            Figure.of(shot.stage.views["main"], moment, rect, shot.demo.look.box).paint(canvas.painter, canvas.theme)

    return Part(_PLOT[1] if shot else 0, paint)


def _rule(canvas: Canvas, rect: QRectF) -> None:
    canvas.painter.setPen(canvas.pen("faint", 1))
    canvas.painter.drawLine(QLineF(rect.left(), rect.center().y(), rect.right(), rect.center().y()))


def _preamble(section: Section) -> Part:
    points = section.points
    widest = max(text_width(row[1], 13) for row in points.rows) if points else 0
    code = Part(len(section.code) * CODE_LINE, partial(paint_code, code=section.code, lit=""))

    def rule(width: float) -> Part:
        title = _words("The rule" if section.code else "", width, 12, "muted")
        beside_points = _plot(section.picture) if points and width >= _PLOT[0] else _space(0)
        return _stack(title, code, _words(escaped(section.remarks), width, 13), beside_points)

    width = min(130 + widest, 350)
    if points is None:
        return _beside(_plot(section.picture), _PLOT[0], rule)
    return _beside(_table(points), width, rule)


def _asked(exercise: Exercise) -> Part:
    def choices(width: float) -> Iterator[Part]:
        for place, choice in enumerate(exercise.choices):
            paint = partial(paint_choice, place=place, choice=choice, colour="", size=14)
            yield Part(min(choice_height(choice, width, 14), 90), paint)

    def given(width: float) -> Part:
        return _stack(_formula(exercise.given, width, "Given"), _table(exercise.table))

    def to_do(width: float) -> Part:
        return _stack(*choices(width), _formula(exercise.blanks, width, "Find"))

    if exercise.picture is not None:
        body = _beside(_plot(exercise.picture), _PLOT[0], lambda width: _stack(given(width), to_do(width)))
    else:
        left = _stack(given(0.45 * _WIDTH), _space(_WORKING_ROOM if exercise.blanks else 0))
        body = _beside(left, 0.45 * _WIDTH, to_do)
    prompt = _words(exercise.prompt, size=16, bold=True)
    return _stack(Part(10, _rule), prompt, _words(exercise.text), body)


def _solved(exercise: Exercise) -> Part:
    solution = exercise.solution

    def working(width: float) -> Part:
        answer = _words(escaped(solution.headline), width, colour="accent", bold=True)
        reasons = _words(exercise.explanation or escaped(solution.detail), width)
        return _stack(answer, reasons, _formula(solution.formula, width), _rows(solution.facts))

    body = _beside(_plot(exercise.solved_picture, concealed=False), _PLOT[0], working)
    return _stack(Part(10, _rule), _words(exercise.prompt, bold=True), body)


@dataclass(frozen=True)
class Paper:
    """One printed document."""

    title: str
    pages: list[Part]
    theme: Theme

    @classmethod
    def of(cls, title: str, parts: list[Part], theme: Theme) -> "Paper":
        """No part is split between pages."""
        pages: list[list[Part]] = [[]]
        for part in parts:
            if pages[-1] and _stack(*pages[-1], part).height > _BODY.height():
                pages.append([])
            pages[-1].append(part)
        return cls(title, [_stack(*page) for page in pages], theme)

    def paint(self, painter: QPainter, index: int) -> None:
        canvas, page = Canvas(painter, self.theme), self.pages[index]
        painter.fillRect(PAGE, self.theme.colour("paper"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        y = _BODY.bottom() + 20
        canvas.text((_BODY.left(), y), self.title, align=(0, 0.5), size=11, room=0.8 * _WIDTH)
        canvas.text((_BODY.right(), y), f"Page {index + 1} of {len(self.pages)}", align=(1, 0.5), size=11)
        painter.save()
        painter.translate(_BODY.topLeft())
        painter.scale(*[min(1, _BODY.height() / page.height)] * 2)  # for a part that is taller than a page
        page.paint(canvas, QRectF(0, 0, _WIDTH, page.height))
        painter.restore()


def papers(worksheet: Worksheet, theme: Theme) -> tuple[Paper, Paper]:
    """The sheet, and its key."""
    title, key_title = worksheet.title, f"Answer key: {worksheet.title}"
    sheet = [_words(escaped(title), size=22, bold=True), _words(f"Name:  {'_' * 44}", colour="muted"), _space(4)]
    key = [_words(escaped(key_title), size=22, bold=True), _words(escaped(" ".join(worksheet.notes)), colour="muted")]
    for section in worksheet.sections:
        heading = _words(
            escaped(section.heading) if section.heading != title else "", size=15, colour="accent", bold=True
        )
        first, *rest = map(_asked, section.exercises)
        sheet += (
            [_stack(heading, _preamble(section)), first, *rest] if section.code else [_stack(heading, first), *rest]
        )
        key += map(_solved, section.exercises)
    return Paper.of(title, sheet, theme), Paper.of(key_title, key, theme)
