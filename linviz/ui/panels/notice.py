"""A message that floats over the plot, so that nothing moves and no dialog stops the lecture."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QWidget

from linviz.ui.layouts import column, row, sized
from linviz.ui.widgets import button, delayed, label, rename, restyle


class Notice(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setObjectName("notice")
        self.text = label(wrap=True)
        close = sized(button("×", "Hide this message.", self.hide, "link"), 16)
        close.setAccessibleName("Hide the message")
        self._remedy: Callable[[], object] | None = None
        self.remedy = button("Remedy", "", lambda: self._remedy and self._remedy(), "link")
        self.setLayout(row(column(self.text, row(self.remedy, None), gap=2), close, margin=10))
        self._fading = delayed(self, 0, self.hide)
        over.installEventFilter(self)
        self.hide()

    def say(self, text: str, bad: bool = False, remedy: tuple[str, Callable[[], object]] | None = None) -> None:
        """Bad news stays until it is closed or something works."""
        self.text.setText(text[:700])
        title, self._remedy = remedy or ("", None)
        rename(self.remedy, title)
        self.remedy.setVisible(remedy is not None)
        restyle(self, "bad", bad)
        self.show()
        self._place()
        self.raise_()
        self._fading.start(2**30 if bad else 4000 + 50 * len(text))

    def _place(self) -> None:
        over, layout = self.parentWidget(), self.layout()
        assert over is not None and layout is not None
        layout.invalidate()  # it would otherwise measure the last message
        layout.activate()
        width = min(over.width() - 90, self.text.fontMetrics().horizontalAdvance(self.text.text()) + 56, 620)
        self.setGeometry((over.width() - width) // 2 + 20, 76, width, self.heightForWidth(width))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
