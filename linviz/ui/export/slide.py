"""Lay a shot out as a slide, with the window's own drawing code. No widget is used, so any thread may do it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from linviz.explain.story import Story
from linviz.ui.drawing.canvas import Canvas, Keepsakes
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.text import (
    CODE_LINE,
    FORMULA_LINE,
    FORMULA_PADDING,
    TABLE_ROW,
    paint_code,
    paint_formula,
    paint_rows,
)
from linviz.ui.drawing.theme import Theme, font
from linviz.ui.export.request import SLIDE, Options
from linviz.ui.export.shots import Shot
from linviz.views.marks import MOST_MARKERS, Mark, Points

MARGIN, FOOTER = 20, 32
_WORDS, _SMALL_PLOT = 350, 150  # the width of the explanation, and the height of a small plot
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


def paragraph_height(text: str, width: float, size: float, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).boundingRect(QRectF(0, 0, width, 1e5), _WRAPPED, text).height() * bool(text)


class Column:
    """Fills a rectangle from the top, and leaves out whatever no longer fits."""

    def __init__(self, painter: QPainter, theme: Theme, rect: QRectF) -> None:
        self._painter, self._theme = painter, theme
        self.left = QRectF(rect)  # what is still empty

    def take(self, height: float, gap: float = 8) -> QRectF | None:
        if not 0 < height <= self.left.height():
            return None
        taken = QRectF(self.left.left(), self.left.top(), self.left.width(), height)
        self.left.setTop(taken.bottom() + gap)
        return taken

    def paragraph(self, text: str, size: float, colour: str = "ink", bold: bool = False, least: float = 0) -> None:
        """A long one shrinks before it takes more than half of the room, and is then cut short."""
        width, most = self.left.width(), max(self.left.height() / 2, min(self.left.height(), 3 * size))
        while size > 11 and paragraph_height(text, width, size, bold) > most:
            size -= 1
        while len(text) > 8 and paragraph_height(text, width, size, bold) > most:
            text = text[: len(text) * 9 // 10 - 1] + "…"
        if rect := self.take(max(least, paragraph_height(text, width, size, bold))):
            self._painter.setFont(font(size, bold))
            self._painter.setPen(self._theme.colour(colour))
            self._painter.drawText(rect, _WRAPPED, text)

    def formula(self, story: Story) -> None:
        if rect := self.take(formula_height(story)):
            paint_formula(self._painter, self._theme, rect, story.formula)

    def facts(self, story: Story) -> None:
        facts = story.facts[: max(0, int(self.left.height() // TABLE_ROW))]
        if rect := self.take(len(facts) * TABLE_ROW):
            paint_rows(self._painter, self._theme, rect, facts, headed=False)

    def code(self, lines: tuple[str, ...], lit: int) -> None:
        if rect := self.take(len(lines) * CODE_LINE):
            paint_code(self._painter, self._theme, rect, lines, lit)


def formula_height(story: Story) -> float:
    return len(story.formula) * FORMULA_LINE + 2 * FORMULA_PADDING * bool(story.formula)


def paint_footer(painter: QPainter, theme: Theme, page: QRectF, left: str, right: str) -> None:
    canvas, y = Canvas(painter, theme, page, (0, 1, 0, 1)), page.bottom() - FOOTER / 2 - 2
    taken = canvas.text((page.right() - MARGIN, y), right, align=(1, 0.5), room=0.65 * page.width())
    canvas.text((MARGIN, y), left, align=(0, 0.5), room=taken.left() - 2 * MARGIN)


def subject(shot: Shot) -> str:
    return shot.demo.title or f"{shot.demo.algorithm.title}  ·  {shot.demo.data.name}"


class Slides:
    """`markers` is how many points are still drawn one by one. `raster` draws as the screen does, which is quicker."""

    def __init__(
        self, options: Options, size: tuple[int, int] = SLIDE, markers: int = MOST_MARKERS, raster: bool = False
    ) -> None:
        self.theme = Theme(options.theme == "dark")
        self.page = QRectF(0, 0, *size)
        self._layout, self._markers = options.layout, markers
        self._kept = {slot: Keepsakes() for slot in ("main", "left", "right")} if raster else {}

    def image(self, shot: Shot, pixels: tuple[int, int], t: float = 1) -> QImage:
        image = QImage(*pixels, QImage.Format.Format_RGB32)
        if image.isNull():
            raise MemoryError
        # The first touch of much memory is slow, and numpy lets other threads run meanwhile, which Qt does not.
        np.frombuffer(image.bits(), np.uint8).fill(0)
        with QPainter(image) as painter:
            painter.scale(pixels[0] / self.page.width(), pixels[1] / self.page.height())
            self.paint(painter, shot, t)
        return image

    def paint(self, painter: QPainter, shot: Shot, t: float = 1) -> None:
        painter.fillRect(self.page, self.theme.colour("paper"))
        if self._layout == "plot" and not shot.blanked:
            self._plot(painter, shot, t, "main", self.page.adjusted(4, 6, -4, -2))
            return
        body = Column(painter, self.theme, self.page.adjusted(MARGIN, MARGIN - 4, -MARGIN, -FOOTER))
        body.paragraph(shot.caption, 19)
        body.take(bool(shot.caption), gap=6)
        plots = body.left.adjusted(-MARGIN + 4, 0, -_WORDS - 8, 0)
        if self._layout == "all" and not shot.blanked and plots.height() > 2 * _SMALL_PLOT:
            plots.adjust(0, 0, 0, -_SMALL_PLOT)
            small = QRectF(plots.left(), plots.bottom(), plots.width() / 2, _SMALL_PLOT)
            for slot, rect in (("left", small), ("right", small.translated(small.width(), 0))):
                title = Column(painter, self.theme, rect.adjusted(MARGIN - 4, 0, 0, 0))
                title.paragraph(shot.stage.views[slot].title, 12, bold=True)
                self._plot(painter, shot, t, slot, rect.adjusted(0, 18, 0, 0))
        self._plot(painter, shot, t, "main", plots)
        story, words = shot.story, Column(painter, self.theme, body.left.adjusted(body.left.width() - _WORDS, 2, 0, 0))
        words.paragraph(story.headline, 20, bold=True)
        words.paragraph(
            story.detail, 13, "muted", least=48 * bool(story.detail)
        )  # three lines, so the formula stands still
        words.formula(story)
        words.paragraph(shot.remark, 13, "accent", bold=True)
        words.facts(story)
        words.code(shot.run.stepper.code, story.line)
        paint_footer(
            painter, self.theme, self.page, subject(shot), "  ·  ".join(filter(None, [shot.position, story.status]))
        )

    def _plot(self, painter: QPainter, shot: Shot, t: float, slot: str, rect: QRectF) -> None:
        zoom = shot.demo.look.zoom
        box = None if slot != "main" or isinstance(zoom, str) else (zoom[0], zoom[1], zoom[2], zoom[3])
        view, moment = shot.stage.views[slot], shot.moment(t)
        figure = Figure.of(view, moment, rect, box)
        marks = [part for mark in figure.marks for part in self._unbinned(mark)]
        if slot == "main" and shot.overlay is not None:
            marks += shot.overlay(view, moment, figure.viewport)
        replace(figure, marks=marks).paint(painter, self.theme, self._kept.get(slot))

    def _unbinned(self, mark: Mark) -> list[Mark]:
        if not isinstance(mark, Points) or not MOST_MARKERS < len(mark.xy) <= self._markers:
            return [mark]
        parts = (slice(first, first + MOST_MARKERS) for first in range(0, len(mark.xy), MOST_MARKERS))
        return [
            replace(
                mark,
                xy=mark.xy[rows],
                codes=None if mark.codes is None else mark.codes[rows],
                flagged=None if mark.flagged is None else mark.flagged[rows],
                size=min(mark.size, 3),
            )
            for rows in parts
        ]
