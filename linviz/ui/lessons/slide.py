"""What the class sees. It is laid out on a small sheet and enlarged, so every screen shows the same proportions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from linviz.demo.document import Demo
from linviz.explain.story import Story
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.text import FORMULA_LINE, FORMULA_PADDING, paint_formula
from linviz.ui.drawing.theme import Theme, font
from linviz.ui.lessons.tour import Tour
from linviz.ui.plot import Plot
from linviz.ui.widgets import current_theme
from linviz.views.scatter import Scatter

if TYPE_CHECKING:
    from linviz.ui.window import MainWindow

_SHEET = (600, 450)  # the least that fits on the screen, at normal text size
_MARGIN, _HEADLINE, _TITLE, _FOOTER = 12, 44, 18, 22
_CAPTION_TYPE, _LEAST_TYPE = 16, 8
_FULL_PLOT = 272  # a lower plot would leave out its legend and arrows
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


def _height(text: str, size: int, width: float, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).boundingRect(QRectF(0, 0, width, 1e4), _WRAPPED, text[:2000]).height()


def _paint_fitted(canvas: Canvas, rect: QRectF, text: str, colour: str, size: int, bold: bool = False) -> None:
    """Long text shrinks until it fits. A short vector is not split between lines."""
    text = re.sub(r"\([^()]{1,30}\)", lambda vector: vector[0].replace(" ", "\N{NO-BREAK SPACE}"), text)
    while size > _LEAST_TYPE and _height(text, size, rect.width(), bold) > rect.height():
        size -= 1
    canvas.painter.setFont(font(size, bold))
    canvas.painter.setPen(canvas.theme.colour(colour))
    canvas.painter.drawText(rect, _WRAPPED, text[:2000])


class Slide(QWidget):
    """It borrows the window's own plots, so that their tools and overlays still work."""

    def __init__(self, window: MainWindow, tour: Tour) -> None:
        super().__init__(window)
        self.setAccessibleName("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._window, self._session, self._tour = window, window.session, tour
        self.plot: Plot = window.main_card.plot
        self.small_plot: Plot = window.small_cards[0].plot
        self.text_size = 1.0
        self.scale = 1.0
        self._message, self._lines = "", len(window.explain.story.formula)
        self._headline = self._formula = self._caption = self._footer = QRectF()
        self._titles: list[tuple[QRectF, str]] = []
        self._painted_headline, self._painted_caption = self.headline, ("", QRectF())
        self._fading = QTimer(self, singleShot=True, interval=7000)
        self._fading.timeout.connect(lambda: self.say(""))
        self.hide()
        self._session.changed.connect(self._forget_lines)
        self._session.looked.connect(self.follow)
        self._session.noticed.connect(self.say)
        self._session.refused.connect(lambda error: self.say(str(error)))
        self._session.moved.connect(self._follow_headline)
        window.explain.told.connect(self._tell)
        window.menus.actions["small plots"].triggered.connect(self.follow)
        tour.changed.connect(self.follow)

    def say(self, text: str) -> None:
        """Show a message in the footer for a few seconds."""
        self._message = text if self.isVisible() else ""
        (self._fading.start if self._message else self._fading.stop)()
        self.follow()

    @property
    def headline(self) -> tuple[str, str]:
        """Its text and colour."""
        tour = self._tour
        if tour.asking and tour.question is not None:
            return tour.question.prompt, "accent"
        if tour.verdict is not None and not tour.away:
            return tour.verdict.text, {True: "exact", False: "guess", None: "accent"}[tour.verdict.right]
        session, ending = self._session, self._session.stage.ending
        # The last step tells its own story while it moves, and then gives way to the ending.
        if ending is not None and session.step == session.known and session.moment().t == 1:
            return ending.text, "ink"
        return self._window.explain.story.headline, "ink"

    @property
    def caption(self) -> str:
        if self._tour.stops and not self._tour.away:
            return self._tour.caption
        return self._window.explain.story.detail

    def _forget_lines(self, before: Demo) -> None:
        if not before.same_run(self._session.shown):
            self._lines = 0

    def _tell(self, story: Story) -> None:
        self._lines = max(self._lines, len(story.formula))
        self.follow()

    def _follow_headline(self) -> None:
        if self.isVisible() and self.headline != self._painted_headline:
            self.follow()

    def follow(self) -> None:
        if self.isVisible():
            self._lay_out()
            self.setAccessibleDescription(f"{self.headline[0]}\n{self.caption}")
            # Very large type is slow to paint, so a caption that has not changed is left as it is.
            kept = self._on_screen(self._caption) if self._painted_caption == (self.caption, self._caption) else QRect()
            self._painted_caption = self.caption, self._caption
            self.update(QRegion(self.rect()) - QRegion(kept))

    def _on_screen(self, rect: QRectF) -> QRect:
        return QRectF(rect.topLeft() * self.scale, rect.size() * self.scale).toRect()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.follow()

    def _lay_out(self) -> None:
        self.scale = self.text_size * min(self.width() / _SHEET[0], self.height() / _SHEET[1])
        width, height = self.width() / self.scale - 2 * _MARGIN, self.height() / self.scale
        # Room for the longest caption and formula, so that the plot stands still from step to step.
        longest = max((stop.caption for stop in self._tour.stops), key=len, default="\n")
        caption = min(_height(longest, _CAPTION_TYPE, width), 0.2 * height) + 4
        self._headline = QRectF(_MARGIN, 2, width, _HEADLINE - 2)
        self._footer = QRectF(_MARGIN, height - _FOOTER, width, _FOOTER - 3)
        self._caption = QRectF(_MARGIN, self._footer.top() - caption, width, caption)
        side, middle = min(0.39 * width, 290), self._caption.top() - _HEADLINE
        formula = min(self._lines * FORMULA_LINE + 2 * FORMULA_PADDING, middle - 4) if self._lines else 0
        self._formula = QRectF(_MARGIN + width - side, _HEADLINE + 2, side, formula)
        self._lay_out_plots(
            QRectF(2, _HEADLINE, self._formula.left() - 4, middle),
            QRectF(self._formula.bottomLeft(), self._caption.topRight()).adjusted(-4, 3, 10, 0),
        )

    def _lay_out_plots(self, large: QRectF, small: QRectF) -> None:
        # While a question is open the small plot could give the answer away.
        wanted = self._window.menus.actions["small plots"].isChecked() and not self._tour.asking
        self.small_plot.setVisible(wanted and self.small_plot.view is not None and small.height() >= 100)
        self._titles = []
        for plot, rect in ((self.plot, large), (self.small_plot, small)):
            view = plot.view
            if view is not None and plot.isVisible() and not (plot is self.plot and isinstance(view, Scatter)):
                self._titles.append((QRectF(rect.left() + 10, rect.top(), rect.width() - 20, _TITLE), view.title))
                rect.adjust(0, _TITLE, 0, 0)
        self._place(self.plot, large, self.scale * min(1, large.height() / _FULL_PLOT))
        self._place(self.small_plot, small, 0.9 * self.scale)

    def _place(self, plot: Plot, rect: QRectF, magnify: float) -> None:
        geometry = self._on_screen(rect)
        if (geometry, magnify) != (plot.geometry(), plot.magnify):
            plot.magnify = magnify
            plot.setGeometry(geometry)
            plot.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper"))
            painter.scale(self.scale, self.scale)
            canvas = Canvas(painter, theme, self._footer, (0, 1, 0, 1))
            self._painted_headline = self.headline
            _paint_fitted(canvas, self._headline, *self.headline, 22, bold=True)
            if event.region().intersects(self._on_screen(self._caption)):
                _paint_fitted(canvas, self._caption, self.caption, "ink", _CAPTION_TYPE)
            self._paint_formula(painter, theme)
            for rect, title in self._titles:
                _paint_fitted(canvas, rect, title, "ink", 12, bold=True)
            self._paint_footer(canvas)

    def _paint_formula(self, painter: QPainter, theme: Theme) -> None:
        if self._lines and (formula := self._window.explain.story.formula):
            rect, smallest = self._formula, QFontMetricsF(font(10, bold=True))
            # The formula shrinks its own type a little. Beyond that it would cut numbers off, so all of it shrinks.
            needed = 50 + max(smallest.horizontalAdvance(line.left + line.right) for line in formula)
            tall = self._lines * FORMULA_LINE + 2 * FORMULA_PADDING
            shrink = min(1, rect.height() / tall, max(0.6, rect.width() / needed))
            painter.save()
            painter.translate(rect.topLeft())
            painter.scale(shrink, shrink)
            paint_formula(painter, theme, QRectF(0, 0, rect.width() / shrink, rect.height() / shrink), formula)
            painter.restore()

    def _paint_footer(self, canvas: Canvas) -> None:
        tour, rect = self._tour, self._footer
        place = self._window.timeline.counter.text()
        if tour.stops:
            place += f"  ·  Stop {tour.index + 1} of {len(tour.stops)}"
        taken = canvas.text((rect.right(), rect.center().y()), place, align=(1, 0.5), size=11, bold=True)
        text, colour = (self._message, "accent") if self._message else (self._window.explain.story.status, "muted")
        canvas.text((rect.left(), rect.center().y()), text, colour, (0, 0.5), size=11, room=taken.left() - 2 * _MARGIN)
