"""Paint shots with the window's own drawing code: as pixels, or as PNG, SVG and PDF."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linviz.errors import Progress
from linviz.export.film import Draw, Pixels
from linviz.export.page.drawings import Artist
from linviz.export.request import SLIDE, Options
from linviz.export.shots import Shot
from linviz.export.worksheet import Worksheet
from linviz.ui.drawing.canvas import Canvas, FrameCache
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.slide import (
    SlideLayout,
)
from linviz.ui.drawing.theme import Theme, font_family, maths_family
from linviz.ui.export.paper import PAGE, Paper, papers
from linviz.views.look import SLOTS
from linviz.views.marks import MOST_MARKERS, Mark, Points

_MOST_VECTOR_POINTS = 50_000  # a browser takes seconds to draw more
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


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
        if self._layout != "plot":
            layout = SlideLayout(shot.slide(self._layout == "all", t), self.page)
            layout.paint(Canvas(painter, self.theme))
            plots = layout.plots
        for slot, rect in plots.items():
            view = shot.stage.views[slot]
            figure = Figure.of(view, moment, rect, shot.demo.look.box if slot == "main" else None)
            marks = [part for mark in figure.marks for part in self._unbinned(mark)]
            if slot == "main" and shot.overlay is not None and not moment.concealed:
                marks += shot.overlay(view, moment, figure.viewport)
            replace(figure, marks=marks).paint(painter, self.theme, self._caches.get(slot))

    def _unbinned(self, mark: Mark) -> list[Mark]:
        if not isinstance(mark, Points) or not MOST_MARKERS < len(mark.xy) <= self._markers:
            return [mark]
        parts = (slice(first, first + MOST_MARKERS) for first in range(0, len(mark.xy), MOST_MARKERS))
        return [replace(mark.take(rows), size=min(mark.size, 3)) for rows in parts]


class QtPainter:
    """Qt's writers report no failed write, so they write to memory, and Python to the disk."""

    def write(self, kind: str, path: Path, shots: list[Shot], options: Options, progress: Progress) -> None:
        if kind == "pdf":
            write_pdf(path, shots, options, progress)
        else:
            (write_png if kind == "png" else write_svg)(path, shots[0], options)

    def write_worksheet(
        self, worksheet: Worksheet, sheet: Path, key: Path, options: Options, progress: Progress
    ) -> None:
        for path, paper in zip((sheet, key), papers(worksheet, Theme(options.theme == "dark")), strict=True):
            pages: list[Callable[[QPainter], None]] = [partial(paper.paint, index=at) for at in range(len(paper.pages))]
            _write_pages(path, paper.title, pages, QPageSize(QPageSize.PageSizeId.A4), PAGE.width(), progress)

    def frames(self, options: Options) -> Draw:
        return Slides(options, raster=True).pixels

    def artist(self) -> Artist:
        from linviz.ui.export.page_artist import PageArtist

        return PageArtist()


def write_png(path: Path, shot: Shot, options: Options) -> None:
    writer = QImageWriter(buffer := QBuffer(), b"png")
    writer.setCompression(45)  # of 100: much quicker than the default, and hardly larger
    if not writer.write(Slides(options).image(shot, options.pixels("png"))):
        raise MemoryError
    path.write_bytes(buffer.data().data())


def write_svg(path: Path, shot: Shot, options: Options) -> None:
    slides, buffer = Slides(options, markers=_MOST_VECTOR_POINTS), QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*SLIDE))
    generator.setViewBox(slides.page)
    generator.setTitle(shot.story().headline)
    generator.setDescription(shot.subject)
    with QPainter(generator) as painter:
        slides.paint(painter, shot)
    text = _NOT_XML.sub("", bytes(buffer.data().data()).decode())
    # The stand-ins are no wider, so nothing overlaps where the fonts are not installed.
    for family, others in ((font_family(), "Helvetica, Arial, sans-serif"), (maths_family(), "Cambria Math, serif")):
        text = text.replace(f'font-family="{family}', f'font-family="{family}, {others}')
    path.write_text(text, "utf-8")


def write_pdf(path: Path, shots: list[Shot], options: Options, progress: Progress) -> None:
    slides = Slides(options)
    pages: list[Callable[[QPainter], None]] = [partial(slides.paint, shot=shot) for shot in shots]
    _write_pages(path, shots[0].subject, pages, QPageSize(QSizeF(*SLIDE), QPageSize.Unit.Point), SLIDE[0], progress)


def _write_pages(
    path: Path, title: str, pages: list[Callable[[QPainter], None]], size: QPageSize, width: float, progress: Progress
) -> None:
    """Each page paints in units of which `width` go across."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(72)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("linviz")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # or pictures would be stored as JPEG
        painter.scale(*[writer.width() / width] * 2)
        for index, paint in enumerate(pages):
            progress(index / len(pages))
            if index:
                writer.newPage()
            paint(painter)
    path.write_bytes(buffer.data().data())


def page_image(paper: Paper, index: int, pixels: tuple[int, int]) -> QImage:
    image = QImage(*pixels, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(pixels[0] / PAGE.width(), pixels[1] / PAGE.height())
        paper.paint(painter, index)
    return image
