"""The one layout of a slide. No widget is used, so any thread may do it."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from linviz.export.shots import Slide
from linviz.narration import Story
from linviz.typesetting.tex import has_mathematics, unescaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.captions import paragraph
from linviz.ui.drawing.formula import formula_height, paint_formula
from linviz.ui.drawing.text import CODE_LINE, TABLE_ROW, paint_code, paint_rows
from linviz.ui.drawing.theme import font

_HEADLINE, _TITLE, FOOTER, _SMALL_PLOT = 44, 18, 22, 132
_UNDER_FORMULA = 112  # the least height of a small plot there, with the gaps round it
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


def caption_height(caption: str, width: float, size: int) -> float:
    if has_mathematics(caption):
        return paragraph(caption, width, size).height
    return text_height(unescaped(caption[:4000]), width, size)


def paint_caption(canvas: Canvas, rect: QRectF, caption: str, size: int) -> None:
    if not has_mathematics(caption):
        paint_text(canvas, rect, unescaped(caption), size)
        return
    sizes = range(size, _LEAST_TYPE, -1)
    size = next((size for size in sizes if caption_height(caption, rect.width(), size) <= rect.height()), _LEAST_TYPE)
    paragraph(caption, rect.width(), size).paint(canvas, rect)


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
    """It paints the words, and says where the plots go."""

    def __init__(self, slide: Slide, page: QRectF) -> None:
        self.slide, self._page, margin = slide, page, margin_of_page(page)
        width = page.width() - 2 * margin
        tallest = max(caption_height(text, width, _CAPTION_TYPE) for text in (slide.longest_caption, slide.caption))
        caption = min(tallest, 0.2 * page.height()) + 4
        self._headline = QRectF(margin, 2, width, _HEADLINE - 2)
        self.caption = QRectF(margin, page.height() - FOOTER - caption, width, caption)
        side, middle = min(0.39 * width, max(290, 0.37 * width)), self.caption.top() - _HEADLINE
        self.formula_room = max(slide.formula_room, formula_height(slide.story.formula, side))
        small, most = [slot for slot in slide.plots if slot != "main"], middle - 4
        if len(small) == 1 and most - _UNDER_FORMULA > 0.7 * self.formula_room:  # the formula shrinks to leave it room
            most -= _UNDER_FORMULA
        self._formula = QRectF(margin + width - side, _HEADLINE + 2, side, min(self.formula_room, most))
        self._side = QRectF(self._formula.bottomLeft(), self.caption.topRight()).adjusted(0, 6, 0, -2)
        self.plots = {"main": QRectF(margin - 10, _HEADLINE, self._formula.left() - margin + 6, middle)}
        main = self.plots["main"]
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
        paint_caption(canvas, self.caption, slide.caption if with_caption else "", _CAPTION_TYPE)
        for slot, rect in self.plots.items():
            above = QRectF(rect.left() + 10, rect.top() - _TITLE, rect.width() - 20, _TITLE)
            paint_text(canvas, above, slide.plots[slot], 12, bold=True)
        paint_formula(canvas, self._formula, story.formula)
        side = Column(canvas, self._side)
        side.paragraph(slide.remark, 13, "accent", bold=True)
        side.paragraph(story.detail, 13, "muted")
        side.facts(story)
        if room := side.take(len(slide.code) * CODE_LINE):
            paint_code(canvas, room, slide.code, story.line)
        paint_footer(canvas, self._page, *slide.footer, slide.footer_colour)
