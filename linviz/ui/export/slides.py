"""Paint a shot, with the window's own drawing code."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from linviz.export.film import Pixels
from linviz.export.request import SLIDE, Options
from linviz.export.shots import Shot
from linviz.ui.drawing.canvas import Canvas, FrameCache
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.slide import SlideLayout
from linviz.ui.drawing.theme import Theme
from linviz.views.look import SLOTS
from linviz.views.marks import MOST_MARKERS, Mark, Points


class Slides:
    """`markers` is how many points are still drawn one by one. `raster` draws as the screen does, which is quicker."""

    def __init__(
        self, options: Options, size: tuple[int, int] = SLIDE, markers: int = MOST_MARKERS, raster: bool = False
    ) -> None:
        self.theme, self.page = Theme(options.theme == "dark"), QRectF(0, 0, *size)
        self._layout, self._markers = options.layout, markers
        self._caches = {slot: FrameCache() for slot in SLOTS} if raster else {}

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

    def pixels(self, shot: Shot, size: tuple[int, int], t: float) -> Pixels:
        image = self.image(shot, size, t)
        return np.frombuffer(image.constBits(), np.uint32).reshape(size[::-1]).copy()

    def paint(self, painter: QPainter, shot: Shot, t: float = 1) -> None:
        painter.fillRect(self.page, self.theme.colour("paper"))
        plots, moment = {"main": self.page.adjusted(4, 6, -4, -2)}, shot.moment(t)
        if self._layout != "plot" or shot.blanked:
            layout = SlideLayout(shot.slide(small_plots=self._layout == "all" and not shot.blanked), self.page)
            layout.paint(Canvas(painter, self.theme))
            plots = layout.plots
        for slot, rect in plots.items():
            view = shot.stage.views[slot]
            figure = Figure.of(view, moment, rect, shot.demo.look.box if slot == "main" else None)
            marks = [part for mark in figure.marks for part in self._unbinned(mark)]
            if slot == "main" and shot.overlay is not None:
                marks += shot.overlay(view, moment, figure.viewport)
            replace(figure, marks=marks).paint(painter, self.theme, self._caches.get(slot))

    def _unbinned(self, mark: Mark) -> list[Mark]:
        if not isinstance(mark, Points) or not MOST_MARKERS < len(mark.xy) <= self._markers:
            return [mark]
        parts = (slice(first, first + MOST_MARKERS) for first in range(0, len(mark.xy), MOST_MARKERS))
        return [replace(mark.take(rows), size=min(mark.size, 3)) for rows in parts]
