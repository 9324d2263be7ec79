"""Qt's event loop, as the session and the player see it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal


class QtLoop(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._perform, Qt.ConnectionType.QueuedConnection)

    def _perform(self, action: Callable[[], object]) -> None:
        action()

    def post(self, action: Callable[[], object]) -> None:
        self._posted.emit(action)

    def timer(self, seconds: float, action: Callable[[], object]) -> QTimer:
        timer = QTimer(self, interval=round(1000 * seconds), timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(action)
        return timer
