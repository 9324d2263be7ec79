"""The bar along the bottom: transport buttons, the slider, the status line and progress."""

import math
import time
from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from linviz.document.player import SPEEDS, Player
from linviz.narration import Story
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.panels.scrubber import Scrubber
from linviz.ui.widgets import action_button, button, combo, current_theme, fill, label

_CAPTIONS = {"start": "Start", "back": "Back", "play": "Play", "step": "Step", "end": "End"}


# Polygons on a 16 × 16 grid.
_SHAPES: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [[(4, 2.5), (6, 2.5), (6, 13.5), (4, 13.5)], [(10, 2.5), (12, 2.5), (12, 13.5), (10, 13.5)]],
    "step": [[(3.5, 3.5), (10, 8), (3.5, 12.5)], [(12, 3.5), (12.6, 3.5), (12.6, 12.5), (12, 12.5)]],
    "end": [[(1.5, 4), (7, 8), (1.5, 12)], [(7.5, 4), (13, 8), (7.5, 12)], [(14, 4), (14.5, 4), (14.5, 12), (14, 12)]],
}
_MIRRORED = {"back": "step", "start": "end", "reverse": "play"}


def icon(name: str, colour: QColor) -> QIcon:
    """Drawn in the theme's colours, so that it is crisp at any scale."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setBrush(colour)
        painter.setPen(QPen(colour, 1.2, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
        for polygon in _SHAPES[_MIRRORED.get(name, name)]:
            painter.drawPolygon(QPolygonF([QPointF(16 - x if name in _MIRRORED else x, y) for x, y in polygon]))
    return QIcon(pixmap)


class Timeline(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.player, self.session = player, player.session
        self.buttons, self._captions = {}, {}
        transport = row(gap=5)
        for name, caption in _CAPTIONS.items():
            made = action_button("", actions[name], "primary" if name == "play" else "", iconSize=QSize(16, 16))
            made.setAccessibleName(caption)
            self.buttons[name] = sized(made, 58 if name == "play" else 42, 32)
            self._captions[name] = label(caption, "small", alignment=Qt.AlignmentFlag.AlignCenter)
            transport.addLayout(column(made, self._captions[name], gap=2))
        self.scrubber = Scrubber(player)
        self.counter = label(style="strong", alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status = sized(label(style="small", indent=8, minimumWidth=1), height=20)
        tip = "From one step in five seconds to as fast as it goes."
        self.speeds = sized(combo("Speed", tip, lambda place: player.set_speed(SPEEDS[place])), 136)
        self._task, self._bar = label(style="small"), sized(QProgressBar(textVisible=False, maximum=0), 110)
        self._bar.setAccessibleName("Progress")
        cancel = button("Cancel", "Stop this work.", self.cancel, "link")
        self.busy = sized(framed(row(self._task, self._bar, cancel)), height=22)
        self.busy.hide()
        right = column(row(self.scrubber, self.counter, self.speeds, gap=10), row(Grow(self.status), self.busy), gap=0)
        self._own_transport = framed(transport)
        self._transport: QWidget = self._own_transport
        self._position = self._own_position
        self._usable, self._told = True, ""
        self._row = row(self._transport, Grow(right), gap=16, margin=(11, 7, 11, 4))
        self.setLayout(self._row)
        self.setFixedHeight(66)

        self._watching = QTimer(self, interval=150)
        self._watching.timeout.connect(self._follow_work)
        self.session.workers.changed.connect(self._watch_work)
        self.session.stepped.connect(self.follow)
        self.session.grew.connect(self.follow)
        player.changed.connect(self._follow_player)
        self._follow_player()
        self.follow()
        self._watch_work()

    def tell(self, story: Story) -> None:
        session, ending = self.session, self.session.stage.ending
        ended = session.step == session.known and session.moment().t == 1
        self._told = "" if session.concealed else ending.text if ending and ended else story.status
        self.status.setText(self._told if self._usable else "")

    def lend(self, transport: QWidget | None, position: Callable[[], tuple[str, str]] | None) -> None:
        """Show other buttons and another counter, or with None its own again."""
        self._transport.hide()
        self._row.removeWidget(self._transport)
        self._transport, self._position = transport or self._own_transport, position or self._own_position
        self._row.insertWidget(0, self._transport)
        self._transport.show()
        self.follow()

    def set_usable(self, usable: bool) -> None:
        """Progress and Cancel stay in either case."""
        for part in (self._transport, self.scrubber, self.speeds):
            part.setEnabled(usable)
        self._usable = usable
        self.status.setText(self._told if usable else "")

    def _own_position(self) -> tuple[str, str]:
        total = f"{self.session.known:,}" + ("" if self.session.run is None or self.session.run.finished else "+")
        return self.session.position, f"Step {total} of {total}"

    def follow(self) -> None:
        words, widest = self._position()
        self.counter.setText(words)
        self.counter.setFixedWidth(max(map(self.counter.fontMetrics().horizontalAdvance, (words, widest))) + 14)

    def _follow_player(self) -> None:
        theme, playing = current_theme(), bool(self.player.direction)
        for name, made in self.buttons.items():
            shape = "pause" if name == "play" and playing else name
            made.setIcon(icon(shape, theme.colour("paper" if name == "play" else "ink")))
        self._captions["play"].setText(caption := "Pause" if playing else "Play")
        self.buttons["play"].setAccessibleName(caption)
        titles = [("Fastest" if math.isinf(speed) else f"Speed {speed:,g}×", n) for n, speed in enumerate(SPEEDS)]
        fill(self.speeds, titles, SPEEDS.index(self.player.speed))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "speeds"):
            self._follow_player()
        super().changeEvent(event)

    def cancel(self) -> None:
        for job in self.session.workers.jobs:
            if job.title:
                job.cancel()
        self._follow_work()

    def _watch_work(self) -> None:
        if self.busy.isVisible():
            self._follow_work()
        if self.session.workers.jobs and not self._watching.isActive():
            self._watching.start()

    def _follow_work(self) -> None:
        """Quick work shows no progress bar, which would only flicker."""
        jobs = self.session.workers.jobs
        slow = [job for job in jobs if job.title and time.monotonic() - job.began > 0.25]
        self.busy.setVisible(bool(slow))
        if slow:
            self._task.setText(f"{slow[-1].title}…")
            self._bar.setMaximum(100 if slow[-1].fraction else 0)
            self._bar.setValue(int(100 * slow[-1].fraction))
        if not jobs:
            self._watching.stop()
