"""The lessons that ship with linviz, each with a picture of one of its stops."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QWidget

from linviz.document.lessons import Lesson, shipped_lessons
from linviz.document.staging import Stage, final_stage
from linviz.document.workers import Job, JobSlot, Workers
from linviz.numerics.compiling import no_compiling
from linviz.ui.drawing.canvas import FrameCache
from linviz.ui.drawing.figure import Figure
from linviz.ui.layouts import column, scrolling
from linviz.ui.widgets import current_theme, describe, label

_COLUMNS = 5
_CARD = QSize(214, 204)
_REDUCED = 0.7  # a thumbnail's type, lines and markers
_YOUR_OWN = (
    "To make your own, set up a view and choose Lessons, Add this view as a stop. "
    "Any lesson here can be edited and saved, too."
)


class Thumbnail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(116)
        self.stage: Stage | None = None
        self._cache = FrameCache()

    def show_stage(self, stage: Stage) -> None:
        self.stage = stage
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, stage = current_theme(), self.stage
        with QPainter(self) as painter, no_compiling():
            painter.fillRect(self.rect(), theme.colour("paper" if stage else "well"))
            if stage is not None:
                view, moment = stage.views["main"], replace(stage.moment(stage.demo.step), bare=True, live=False)
                inside = QRectF(0, 0, self.width() / _REDUCED, self.height() / _REDUCED)
                # The axes are laid out beyond the edges: at this size only the picture tells anything.
                margins = Figure.of(view, moment, inside).area
                rect = QRectF(-margins.topLeft(), inside.bottomRight() * 2 - margins.bottomRight())
                painter.scale(_REDUCED, _REDUCED)
                Figure.of(view, moment, rect).paint(painter, theme, self._cache)


class Card(QPushButton):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__(autoDefault=True)
        describe(self, lesson.title, f"Open this lesson. It has {len(lesson.stop)} stops.")
        self.setAccessibleDescription(lesson.summary)
        self.thumbnail = Thumbnail()
        title, summary = label(lesson.title, "strong", wrap=True), label(lesson.summary, "small", wrap=True)
        self.setLayout(column(self.thumbnail, title, summary, None, gap=3, margin=8))
        self.setStyleSheet(f"QPushButton {{ min-height: {_CARD.height() - 10}px }}")

    def sizeHint(self) -> QSize:
        return _CARD


class Gallery(QDialog):
    def __init__(self, parent: QWidget, workers: Workers, chosen: Callable[[Lesson], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lessons")
        self._chosen, self._job = chosen, JobSlot(workers, lambda error: self.setWindowTitle(str(error)))
        self.cards = {lesson: Card(lesson) for lesson in shipped_lessons()}
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, (lesson, card) in enumerate(self.cards.items()):
            grid.addWidget(card, *divmod(place, _COLUMNS))
            card.clicked.connect(partial(self._choose, lesson))
        own = label(_YOUR_OWN, "quiet", wrap=True, margin=14, alignment=Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(own, *divmod(len(self.cards), _COLUMNS))
        for place in range(_COLUMNS):
            grid.setColumnStretch(place, 1)
        body = column(margin=12)
        body.addLayout(grid)
        self.setLayout(column(scrolling(body)))
        wanted = QSize((_CARD.width() + 26) * _COLUMNS, (_CARD.height() + 10) * grid.rowCount() + 18)
        self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(20, 50)))
        self.finished.connect(lambda: self._job.cancel())
        self.finished.connect(parent.activateWindow)  # there may be no window manager to hand the keys back

    def _choose(self, lesson: Lesson) -> None:
        self.accept()
        self._chosen(lesson)

    def browse(self) -> None:
        blank = {lesson: card.thumbnail for lesson, card in self.cards.items() if card.thumbnail.stage is None}

        def stage_covers(job: Job) -> None:
            for lesson, thumbnail in blank.items():
                cover = lesson.demo().stops[lesson.cover - 1].demo
                job.post(thumbnail.show_stage, final_stage(cover, None, job.progress))

        self.open()
        self.activateWindow()
        self._job.start("", stage_covers)
