"""A small picture of a stop's slide. Its run is staged in a worker."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linviz.document import Demo, JobSlot, Session
from linviz.export.request import Options
from linviz.export.shots import Shot, stop_shot
from linviz.numerics.compiling import no_compiling
from linviz.ui.widgets import current_theme

_SHEET = (800, 450)  # the presenter's, on a wide screen


class SlidePreview(QWidget):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._session, self._job = session, JobSlot(session.workers, lambda error: self._show(None))
        self.shot: Shot | None = None
        self._asked: object = None

    def heightForWidth(self, width: int) -> int:
        return width * _SHEET[1] // _SHEET[0]

    def sizeHint(self) -> QSize:
        return QSize(240, self.heightForWidth(240))

    def show_stop(self, lesson: Demo, index: int, answered: bool = False) -> None:
        """Past the last stop it is blank."""
        asked = lesson.stops[index : index + 1], index, len(lesson.stops), lesson.title, answered, lesson.look.write
        if asked == self._asked:
            return
        self._asked, earlier = asked, [self.shot.stage] if self.shot else []
        if index >= len(lesson.stops):
            self._job.cancel()
            self._show(None)
            return
        run = self._session.run if lesson.stops[index].demo.same_run(self._session.shown) else None

        def show(shot: Shot) -> None:
            self._show(shot.answered() if answered and shot.asking else shot)

        self._job.start("", lambda job: stop_shot(lesson, index, job.progress, earlier, run), show)

    def _show(self, shot: Shot | None) -> None:
        self.shot = shot
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter, no_compiling():
            painter.fillRect(self.rect(), theme.colour("well"))
            if self.shot is not None:
                from linviz.ui.export.painter import Slides  # late, since most presenting needs no preview

                painter.save()
                painter.scale(*[min(self.width() / _SHEET[0], self.height() / _SHEET[1])] * 2)
                Slides(Options(theme="dark" if theme.dark else "light"), _SHEET).paint(painter, self.shot)
                painter.restore()
            painter.setPen(theme.colour("border"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
