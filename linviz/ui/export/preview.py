"""The export dialog's preview. Stops and worksheets come from the export's own code, page by page."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from linviz.data import counted
from linviz.document import Demo, Job, JobSlot, Session
from linviz.engine import Run
from linviz.errors import InputError
from linviz.export.request import Options, Steps
from linviz.export.worksheet import worksheet_of
from linviz.export.writing import shots_to_draw
from linviz.numerics.compiling import no_compiling
from linviz.ui.drawing.theme import Theme
from linviz.ui.export.painter import Slides, page_image
from linviz.ui.export.paper import papers
from linviz.ui.layouts import column, framed, row
from linviz.ui.widgets import button, label

_SLIDE, _SHEET = QSize(480, 270), QSize(318, 450)


class Pages(NamedTuple):
    names: list[str]
    pictures: list[Callable[[tuple[int, int]], QImage]]
    summary: str
    size: QSize = _SLIDE


def _pages(demo: Demo, kind: str, options: Options, steps: Steps | None, run: Run | None, job: Job) -> Pages:
    shots = shots_to_draw(demo, kind, options, steps, run, job.progress)
    if not (kind == "pdf" and options.worksheet):
        names = [
            f"Page {number} of {len(shots)}" if kind == "pdf" else shot.place for number, shot in enumerate(shots, 1)
        ]
        summary = f"{counted(len(shots), 'page')}, as slides." * (kind == "pdf")
        return Pages(names, [partial(Slides(options).image, shot) for shot in shots], summary)
    worksheet = worksheet_of(shots, job.progress)
    sheet, key = papers(worksheet, Theme(options.theme == "dark"))
    places = [
        (name, paper, index)
        for name, paper in (("Page", sheet), ("Key, page", key))
        for index in range(len(paper.pages))
    ]
    names = [f"{name} {index + 1} of {len(paper.pages)}" for name, paper, index in places]
    summary = f"{counted(len(sheet.pages), 'page')} of A4. The key goes beside it, in a file of its own."
    pictures: list[Callable[[tuple[int, int]], QImage]] = [
        partial(page_image, paper, index) for _, paper, index in places
    ]
    return Pages(names, pictures, " ".join([summary, *worksheet.notes]), _SHEET)


class Preview(QWidget):
    changed = Signal()  # the pages, or the problem

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, JobSlot(session.workers, self._fail)
        self.pages: Pages | None = None
        self.problem, self.index = "", 0
        self._asked: object = None
        self.picture = label(style="card", accessibleName="Preview", alignment=Qt.AlignmentFlag.AlignCenter)
        self.back = button("Previous page", "See the page before.", partial(self.turn, -1), "link")
        self.next = button("Next page", "See the page after.", partial(self.turn, 1), "link")
        self.place = label(style="quiet")
        self._pager = framed(row(self.back, None, self.place, None, self.next))
        self.setLayout(column(self.picture, self._pager, None, gap=4))

    def show_picture(self, draw: Callable[[tuple[int, int]], QImage], size: QSize = _SLIDE) -> None:
        density = self.devicePixelRatio()
        with no_compiling():
            image = draw((round(size.width() * density), round(size.height() * density)))
        image.setDevicePixelRatio(density)
        self.picture.setFixedSize(_SLIDE.width() + 10, size.height() + 10)
        self.picture.setPixmap(QPixmap.fromImage(image))

    def show_pages(self, kind: str, options: Options, steps: Steps | None) -> None:
        if (kind, options, steps) != self._asked:
            self.stop()
            self._asked = kind, options, steps
            self.picture.setFixedSize(_SLIDE.width() + 10, max(self.picture.minimumHeight(), _SLIDE.height() + 10))
            self.picture.setText("Laying out the pages…")
            work = partial(_pages, self._session.shown, kind, options, steps, self._session.run)
            self._job.start("", work, self._arrive)

    def stop(self) -> None:
        """Forget the pages, and any that are on their way."""
        self._job.cancel()
        self._asked, self.pages, self.problem = None, None, ""
        self._pager.hide()

    def _arrive(self, pages: Pages) -> None:
        self.pages, self.index = pages, 0
        self._pager.show()
        self.turn(0)
        self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.problem = str(error)
        self.picture.setText("")
        self.changed.emit()

    def turn(self, way: int) -> None:
        if (pages := self.pages) is not None:
            self.index = (self.index + way) % len(pages.names)
            self.place.setText(pages.names[self.index])
            self.show_picture(pages.pictures[self.index], pages.size)
