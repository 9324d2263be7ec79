"""The one layout of a slide. No widget is used, so any thread may do it."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from linviz.document.demo import CHOICE_LETTERS
from linviz.export.slide import Slide, choice_colour
from linviz.narration import Story
from linviz.typesetting.tex import has_mathematics, unescaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.captions import paragraph
from linviz.ui.drawing.formula import formula_height, paint_formula
from linviz.ui.drawing.text import CODE_LINE, TABLE_ROW, paint_code, paint_plate, paint_rows
from linviz.ui.drawing.theme import font

_HEADLINE, _TITLE, FOOTER, _SMALL_PLOT = 44, 18, 22, 132
_UNDER_FORMULA = 112  # the least height of a small plot there, with the gaps round it
_WIDEST = 1.85  # times its height: a view takes a flatter plot for a small one, and leaves things out
_ANSWER, _LETTER = 34, 44  # the height of a typed answer, and the width of a choice's letter
_HEADLINE_TYPE, _MESSAGE_TYPE, _CAPTION_TYPE, _CHOICE_TYPE, _LEAST_TYPE = 22, 18, 16, 16, 8
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


def text_height(text: str, width: float, size: int, bold: bool = False) -> float:
    metrics = QFontMetricsF(font(size, bold))
    return metrics.boundingRect(QRectF(0, 0, width, 1e5), _WRAPPED, text).height() if text else 0


def paint_text(canvas: Canvas, rect: QRectF, text: str, size: int, colour: str = "ink", bold: bool = False) -> None:
    """Long text shrinks until it fits, and is then cut short. A short vector is not split between lines."""
    if text_height(text, rect.width(), size, bold) > 1.5 * size:
        text = re.sub(r"\([^()]{1,30}\)", lambda vector: vector[0].replace(" ", "\N{NO-BREAK SPACE}"), text[:4000])
    while text_height(text, rect.width(), size, bold) > rect.height() and len(text) > 8:
        size, text = (size - 1, text) if size > _LEAST_TYPE else (size, text[: len(text) * 9 // 10 - 1] + "…")
    canvas.painter.setFont(font(size, bold))
    canvas.painter.setPen(canvas.theme.colour(colour))
    canvas.painter.drawText(rect, _WRAPPED, text)


def _is_typeset(caption: str) -> bool:
    return has_mathematics(caption) or "\n" in caption.strip()


def caption_height(caption: str, width: float, size: int, bold: bool = False) -> float:
    if _is_typeset(caption):
        return paragraph(caption, width, size, bold).height
    return text_height(unescaped(caption[:4000]), width, size, bold)


def paint_caption(
    canvas: Canvas, rect: QRectF, caption: str, size: int, colour: str = "ink", bold: bool = False
) -> None:
    if not _is_typeset(caption):
        paint_text(canvas, rect, unescaped(caption), size, colour, bold)
        return
    fits = (
        less
        for less in range(size, _LEAST_TYPE, -1)
        if caption_height(caption, rect.width(), less, bold) <= rect.height()
    )
    paragraph(caption, rect.width(), next(fits, _LEAST_TYPE), bold).paint(canvas, rect, colour)


def paint_footer(canvas: Canvas, page: QRectF, left: str, right: str, colour: str = "muted") -> None:
    margin, y = margin_of_page(page), page.bottom() - FOOTER / 2 - 2
    taken = canvas.text((page.right() - margin, y), right, align=(1, 0.5), size=11, bold=True, room=0.65 * page.width())
    canvas.text((margin, y), left, colour, (0, 0.5), size=11, room=taken.left() - 2 * margin)


def margin_of_page(page: QRectF) -> float:
    return page.width() // 50


class Column:
    """Fills a rectangle from the top, and leaves out whatever no longer fits."""

    def __init__(self, canvas: Canvas, rect: QRectF) -> None:
        self._canvas, self.left = canvas, QRectF(rect)  # what is still empty

    def take(self, height: float, gap: float = 8) -> QRectF | None:
        if not 0 < height <= self.left.height():
            return None
        taken = QRectF(self.left.left(), self.left.top(), self.left.width(), height)
        self.left.setTop(taken.bottom() + gap)
        return taken

    def paragraph(self, text: str, size: int, colour: str = "ink", bold: bool = False) -> None:
        """A long one shrinks before it takes more than half of the room."""
        most = max(self.left.height() / 2, min(self.left.height(), 3 * size))
        if rect := self.take(min(text_height(text, self.left.width(), size, bold), most)):
            paint_text(self._canvas, rect, text, size, colour, bold)

    def caption(self, caption: str, size: int) -> None:
        if rect := self.take(min(caption_height(caption, self.left.width(), size), self.left.height() / 2)):
            paint_caption(self._canvas, rect, caption, size)

    def formula(self, story: Story) -> None:
        if rect := self.take(min(formula_height(story.formula, self.left.width()), self.left.height())):
            paint_formula(self._canvas, rect, story.formula)

    def facts(self, story: Story) -> None:
        facts = story.facts[: max(0, int(self.left.height() // TABLE_ROW))]
        if rect := self.take(len(facts) * TABLE_ROW):
            paint_rows(self._canvas, rect, facts, headed=False)


class SlideLayout:
    """It paints the words, and says where the plots, the choices and a typed answer go."""

    def __init__(self, slide: Slide, page: QRectF) -> None:
        self.slide, self._page, margin = slide, page, margin_of_page(page)
        self.plots: dict[str, QRectF] = {}
        self._headline_type, self._caption_type = _HEADLINE_TYPE, _CAPTION_TYPE
        body = QRectF(margin, 2, page.width() - 2 * margin, page.height() - FOOTER - 2)
        side = self._round_a_plot(body) if slide.plots else self._text_alone(body)
        # Words that have the slide to themselves are set larger. `side` is then in units of that.
        self._enlarged = 1.0 if slide.plots or slide.choices or slide.typed is not None else self._most_enlarged(side)
        self._fill_side(QRectF(side.topLeft() / self._enlarged, side.size() / self._enlarged))
        for slot, rect in self.plots.items():
            rect.adjust(0, _TITLE if slide.plots[slot] else 0, 0, 0)

    def _most_enlarged(self, side: QRectF) -> float:
        story = self.slide.story
        lines = len(self.slide.code) * CODE_LINE + len(story.facts) * TABLE_ROW
        needed = formula_height(story.formula, side.width() / 1.6) + lines + 24 + 30 * bool(self.slide.remark)
        return max(1.0, min(1.6, side.height() / needed))

    def _text_alone(self, body: QRectF) -> QRectF:
        """Return the room that is left, under the words."""
        slide, room = self.slide, body.adjusted(0.06 * body.width(), 14, -0.06 * body.width(), -10)
        self._headline_type, self._caption_type = (24, 19) if slide.has_side else (31, 22)
        most = room.height() * (0.5 if slide.has_side else 1)
        headline = min(caption_height(slide.headline, room.width(), self._headline_type, True), 0.4 * most)
        gap = 20 if headline and slide.caption else 0
        caption = min(caption_height(slide.caption, room.width(), self._caption_type), most - headline - gap)
        top = room.top() + (8 if slide.has_side else 0.42 * (most - headline - gap - caption))
        self._headline = QRectF(room.left(), top, room.width(), headline)
        self.caption = QRectF(room.left(), top + headline + gap, room.width(), caption)
        return QRectF(self.caption.bottomLeft(), room.bottomRight()).adjusted(0, 18, 0, 0)

    def _round_a_plot(self, body: QRectF) -> QRectF:
        """Return the room beside it. With nothing there, the caption is the slide's message, and is set larger."""
        slide, width = self.slide, body.width()
        self._headline = QRectF(body.left(), body.top(), width, _HEADLINE - 2 if slide.headline else 0)
        body = body.adjusted(0, self._headline.height() or 6, 0, 0)
        beside = not (slide.has_side or slide.wide_plot) and bool(slide.caption) and width > 1.6 * self._page.height()
        side = 0.34 * width if beside else min(0.39 * width, max(290, 0.37 * width)) if slide.has_side else 0
        if not slide.has_side:
            self._caption_type = round(_MESSAGE_TYPE * max(1, self._page.height() / 480)) + beside
        if beside:
            self.caption = QRectF(body.right() - side + 4, body.top() + 8, side - 8, body.height() - 36)
        else:
            texts = slide.longest_caption, slide.caption
            tallest = max(caption_height(text, width, self._caption_type) for text in texts)
            height = min(tallest, 0.2 * self._page.height()) + (4 if slide.has_side else 10)
            self.caption = QRectF(body.left(), body.bottom() - height if slide.headline else body.top(), width, height)
            body.adjust(0, 0 if slide.headline else height, 0, -height if slide.headline else 0)
        main = self.plots["main"] = body.adjusted(-10, 0, -side - 4 if side else 6, 0)
        spare = 0 if side else max(0, main.width() - _WIDEST * main.height()) / 2
        main.adjust(spare, 0, -spare, 0)
        return body.adjusted(width - side, 2, 0, -2)

    def _fill_side(self, side: QRectF) -> None:
        slide, small = self.slide, [slot for slot in self.slide.plots if slot != "main"]
        self.answer = QRectF(side.left(), side.bottom() - _ANSWER - 2, side.width(), _ANSWER)
        if slide.typed is not None:
            side = side.adjusted(0, 0, 0, -_ANSWER - 8)
        self.choices = _choice_places(slide.choices, side)
        if self.choices:
            side.setTop(self.choices[-1].bottom() + 6)
        self.formula_room = max(slide.formula_room, formula_height(slide.story.formula, side.width()))
        most = side.height()
        if len(small) == 1 and most - _UNDER_FORMULA > 0.7 * self.formula_room:  # the formula shrinks to leave it room
            most -= _UNDER_FORMULA
        self._formula = QRectF(side.left(), side.top(), side.width(), min(self.formula_room, most))
        self._side = side.adjusted(0, self._formula.height() + 6, 0, 0)
        if len(small) == 1 and self._side.height() >= 100:  # one goes under the formula, and two under the large plot
            words = self._words_height()
            room = self._side.adjusted(-4, (words if self._side.height() - words >= 100 else 0) - 3, 10, 2)
            self._side.setBottom(room.top() + 3)
            room.setHeight(min(room.height(), 0.8 * room.width()))
            self.plots[small[0]] = room
        elif len(small) == 2 and (main := self.plots["main"]).height() > 2 * _SMALL_PLOT:
            main.adjust(0, 0, 0, -_SMALL_PLOT)
            first = QRectF(main.left(), main.bottom(), main.width() / 2, _SMALL_PLOT)
            self.plots |= {small[0]: first, small[1]: first.translated(first.width(), 0)}

    def _words_height(self) -> float:
        slide = self.slide
        remark = text_height(slide.remark, self._side.width(), 13, bold=True)
        heights = remark, len(slide.story.facts) * TABLE_ROW, len(slide.code) * CODE_LINE
        return sum(height + 8 for height in heights if height)

    def paint(self, canvas: Canvas, with_caption: bool = True) -> None:
        slide, story = self.slide, self.slide.story
        paint_caption(canvas, self._headline, slide.headline, self._headline_type, slide.headline_colour, bold=True)
        paint_caption(canvas, self.caption, slide.caption if with_caption else "", self._caption_type)
        for slot, rect in self.plots.items():
            above = QRectF(rect.left() + 10, rect.top() - _TITLE, rect.width() - 20, _TITLE)
            paint_text(canvas, above, slide.plots[slot], 12, bold=True)
        for place, rect in enumerate(self.choices):
            paint_choice(canvas, rect, place, slide.choices[place], choice_colour(place, slide.chosen, slide.correct))
        if slide.typed:
            paint_plate(canvas, self.answer.adjusted(2, 2, -2, -2), "wash", 6)
            paint_text(canvas, self.answer.adjusted(10, 0, -10, 0), slide.typed, 17)
        canvas.painter.save()
        canvas.painter.scale(self._enlarged, self._enlarged)
        paint_formula(canvas, self._formula, story.formula)
        side = Column(canvas, self._side)
        side.paragraph(slide.remark, 13, "accent", bold=True)
        side.paragraph(story.detail, 13, "muted")
        side.facts(story)
        if room := side.take(len(slide.code) * CODE_LINE):
            paint_code(canvas, room, slide.code, story.line)
        canvas.painter.restore()
        paint_footer(canvas, self._page, *slide.footer, slide.footer_colour)


def choice_height(choice: str, width: float, size: int = _CHOICE_TYPE) -> float:
    return caption_height(choice, width - _LETTER - 6, size) + 16


def _choice_places(choices: tuple[str, ...], room: QRectF) -> list[QRectF]:
    """If they are too many or too long, all are made lower, and their type shrinks."""
    heights = [choice_height(choice, room.width()) + 6 for choice in choices]
    squeeze, top, places = min(1, room.height() / (sum(heights) or 1)), room.top(), []
    for height in heights:
        places.append(QRectF(room.left(), top, room.width(), height * squeeze - 6))
        top += height * squeeze
    return places


def paint_choice(canvas: Canvas, rect: QRectF, place: int, choice: str, colour: str, size: int = _CHOICE_TYPE) -> None:
    """A `colour` picks it out. The right one gets a tick too."""
    paint_plate(canvas, rect, "well", 8)
    if colour:
        canvas.painter.setPen(canvas.pen(colour, 2))
        canvas.painter.setBrush(canvas.theme.colour(colour, 0.12))
        canvas.painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 8, 8)
    letter = CHOICE_LETTERS[place] + {"exact": " ✓", "guess": " ✗"}.get(colour, "")
    canvas.text((rect.left() + 10, rect.center().y()), letter, colour or "accent", (0, 0.5), size=size, bold=True)
    paint_caption(canvas, rect.adjusted(_LETTER, 3, -6, -3), choice, size)
