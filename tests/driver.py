from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication


class Driver:
    """Uses a window as a person would: with real key presses and mouse moves."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.plot = window.session, window.main_card.plot

    def settle(self):
        QApplication.processEvents()  # a queued signal may be about to start work
        self.qtbot.waitUntil(lambda: not self.session.workers.jobs, timeout=60_000)
        QApplication.processEvents()

    def press(self, *keys):
        for key in keys:
            chord = QKeySequence(key)[0]
            self.qtbot.keyClick(QApplication.focusWidget() or self.window, chord.key(), chord.keyboardModifiers())
        self.qtbot.keyRelease(self.window, Qt.Key.Key_Control)  # Qt would think that a modifier is still held
        self.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def drag(self, *places, button=Qt.MouseButton.LeftButton):
        """Through places given in the large plot's own units. One place is a click."""
        points = [self.plot.place(place).toPoint() for place in places]
        self.qtbot.mousePress(self.plot.viewport(), button, pos=points[0])
        for point in points[1:]:
            self.qtbot.mouseMove(self.plot.viewport(), point)
        self.qtbot.mouseRelease(self.plot.viewport(), button, pos=points[-1])
        self.settle()


def close_windows(*windows):
    """Without asking to save."""
    for window in windows:
        window.files.may_close = lambda: True
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
