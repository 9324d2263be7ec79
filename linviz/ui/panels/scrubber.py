"""The timeline's slider, with a mark where each epoch or component begins."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from linviz.document import Player
from linviz.ui.layouts import sized
from linviz.ui.widgets import current_theme, describe
from linviz.views.pace import Pace

_INSET, _MIDDLE = 11, 13
_MOST = 2**31 - 1  # Qt's sliders count in 32 bits


class Scrubber(QSlider):
    def __init__(self, player: Player) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.player, self.session = player, player.session
        self.hits: Sequence[int] = ()  # steps to mark, such as where a breakpoint stops
        self._chapters: Sequence[int] = ()
        self._pace = Pace.of(None, None)
        tip = "Drag to any step. Marks below it begin epochs or components, and red ones are hits."
        describe(sized(self, height=30), "Timeline", tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(player.jump)
        self.session.staged.connect(self._follow_stage)
        self.session.stepped.connect(self._follow)
        self.session.grew.connect(self._follow)
        self._follow_stage()

    def _follow_stage(self) -> None:
        overview = self.session.stage.overview
        self._pace = Pace.of(self.session.run, overview)
        starts = [] if overview is None else overview.step[1:][np.diff(overview.epoch) > 0].tolist()
        self._chapters = starts if len(starts) <= 150 else ()  # more would be a solid bar
        self._follow()

    def _follow(self) -> None:
        self.blockSignals(True)
        self.setRange(0, min(self.session.known, _MOST))
        self.setValue(min(self.session.step, _MOST))
        self.blockSignals(False)
        self.update()

    def _x(self, steps: Any) -> Any:
        return _INSET + (self.width() - 2 * _INSET) * self._pace.place(np.asarray(steps, float)) / self._length

    @property
    def _length(self) -> float:
        return float(self._pace.place(self.session.known)) or 1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _INSET) / max(1, self.width() - 2 * _INSET)
        self.player.jump(self._pace.step(min(1, max(0, share)) * self._length))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() != Qt.MouseButton.NoButton:
            self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, here = current_theme(), self._x(self.session.step)
        with QPainter(self) as painter:
            if not self.isEnabled():  # the run on stage is not the one that the window is about
                return
            if self.session.concealed:  # the thumb's place would tell how many steps are to come
                painter.fillRect(QRectF(_INSET, _MIDDLE - 1, self.width() - 2 * _INSET, 2), theme.colour("border"))
                return
            painter.setPen(theme.colour("muted"))
            painter.drawLines([QLineF(x, _MIDDLE + 7, x, _MIDDLE + 13) for x in self._x(self._chapters)])
            painter.setPen(QPen(theme.colour("error"), 2))
            painter.drawLines([QLineF(x, 1, x, _MIDDLE - 5) for x in set(self._x(self.hits).round().tolist())])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for role, right in (("border", self.width() - _INSET), ("accent", here)):
                painter.setBrush(theme.colour(role))
                painter.drawRoundedRect(QRectF(_INSET - 3, _MIDDLE - 3.5, right - _INSET + 6, 7), 3.5, 3.5)
            painter.setBrush(theme.colour("wash" if self.hasFocus() else "paper"))
            painter.setPen(QPen(theme.colour("ink" if self.hasFocus() else "accent"), 3))
            painter.drawEllipse(QPointF(here, _MIDDLE), 8.5, 8.5)
