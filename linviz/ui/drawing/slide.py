"""The one layout of a slide. No widget is used, so any thread may do it."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from linviz.export.shots import Slide
from linviz.narration import Story
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.text import CODE_LINE, TABLE_ROW, formula_height, paint_code, paint_formula, paint_rows
from linviz.ui.drawing.theme import font

_HEADLINE, _TITLE, FOOTER, _SMALL_PLOT = 44, 18, 22, 132
_CAPTION_TYPE, _LEAST_TYPE = 16, 8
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

    def formula(self, story: Story) -> None:
        if rect := self.take(formula_height(len(story.formula))):
            paint_formula(self._canvas, rect, story.formula)

    def facts(self, story: Story) -> None:
        facts = story.facts[: max(0, int(self.left.height() // TABLE_ROW))]
        if rect := self.take(len(facts) * TABLE_ROW):
            paint_rows(self._canvas, rect, facts, headed=False)


class SlideLayout:
    """It paints the words, and says where the plots go."""

    def __init__(self, slide: Slide, page: QRectF) -> None:
        self.slide, self._page, margin = slide, page, margin_of_page(page)
        width = page.width() - 2 * margin
        tallest = max(text_height(text[:4000], width, _CAPTION_TYPE) for text in (slide.longest_caption, slide.caption))
        caption = min(tallest, 0.2 * page.height()) + 4
        self._headline = QRectF(margin, 2, width, _HEADLINE - 2)
        self.caption = QRectF(margin, page.height() - FOOTER - caption, width, caption)
        side, middle = min(0.39 * width, max(290, 0.37 * width)), self.caption.top() - _HEADLINE
        self._formula_height = formula_height(max(slide.formula_lines, len(slide.story.formula)))
        self._formula = QRectF(margin + width - side, _HEADLINE + 2, side, min(self._formula_height, middle - 4))
        self._side = QRectF(self._formula.bottomLeft(), self.caption.topRight()).adjusted(0, 6, 0, -2)
        self.plots = {"main": QRectF(margin - 10, _HEADLINE, self._formula.left() - margin + 6, middle)}
        main, small = self.plots["main"], [slot for slot in slide.plots if slot != "main"]
        if len(small) == 1 and self._side.height() >= 100:  # one goes under the formula, and two under the large plot
            self.plots[small[0]] = self._side.adjusted(-4, -3, 10, 2)
        elif len(small) == 2 and middle > 2 * _SMALL_PLOT:
            main.adjust(0, 0, 0, -_SMALL_PLOT)
            first = QRectF(main.left(), main.bottom(), main.width() / 2, _SMALL_PLOT)
            self.plots |= {small[0]: first, small[1]: first.translated(first.width(), 0)}
        for slot, rect in self.plots.items():
            rect.adjust(0, _TITLE if slide.plots[slot] else 0, 0, 0)

    def paint(self, canvas: Canvas, with_caption: bool = True) -> None:
        slide, story = self.slide, self.slide.story
        paint_text(canvas, self._headline, story.headline, 22, slide.headline_colour, bold=True)
        paint_text(canvas, self.caption, slide.caption if with_caption else "", _CAPTION_TYPE)
        for slot, rect in self.plots.items():
            above = QRectF(rect.left() + 10, rect.top() - _TITLE, rect.width() - 20, _TITLE)
            paint_text(canvas, above, slide.plots[slot], 12, bold=True)
        if story.formula:
            self._paint_formula(canvas)
        side = Column(canvas, self._side)
        side.paragraph(slide.remark, 13, "accent", bold=True)
        side.paragraph(story.detail, 13, "muted")
        side.facts(story)
        if room := side.take(len(slide.code) * CODE_LINE):
            paint_code(canvas, room, slide.code, story.line)
        paint_footer(canvas, self._page, *slide.footer, slide.footer_colour)

    def _paint_formula(self, canvas: Canvas) -> None:
        """The formula shrinks its own type a little. Beyond that it would cut numbers off, so all of it shrinks."""
        rect, formula, smallest = self._formula, self.slide.story.formula, QFontMetricsF(font(10, bold=True))
        needed = 50 + max(smallest.horizontalAdvance(line.left + line.right) for line in formula)
        shrink = min(1, rect.height() / self._formula_height, max(0.6, rect.width() / needed))
        canvas.painter.save()
        canvas.painter.translate(rect.topLeft())
        canvas.painter.scale(shrink, shrink)
        paint_formula(canvas, QRectF(0, 0, rect.width() / shrink, rect.height() / shrink), formula)
        canvas.painter.restore()
