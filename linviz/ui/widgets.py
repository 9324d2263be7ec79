"""Small makers of widgets, so that all have a name, a tooltip, and text that stays plain."""

from __future__ import annotations

import html
from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.theme import Theme

MOVING_KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
)


def current_theme() -> Theme:
    return Theme(QApplication.palette().window().color().lightness() < 128)


def plain_tip(text: str) -> str:
    """Tooltips have no plain mode, so the text is escaped."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_item(text: str) -> str:
    """For menus and buttons, where & would mark a shortcut and a tab would start one."""
    return " ".join(text.replace("&", "&&").split())


def describe(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))


class _KeepsKeys(QObject):
    def __init__(self, widget: QWidget, keys: Collection[Qt.Key]) -> None:
        super().__init__(widget)
        self._keys = keys

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in self._keys:
            event.accept()
        return False


def keep_keys(widget: QWidget, keys: Collection[Qt.Key]) -> None:
    """While the widget has the focus, these keys are its own and not the window's shortcuts."""
    widget.installEventFilter(_KeepsKeys(widget, keys))


def reach_by_tab(widget: QWidget) -> None:
    """A click leaves Space meaning Play. Someone who tabs to the widget presses it with Space."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    keep_keys(widget, (Qt.Key.Key_Space,))


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """`style` is a name in resources/style.qss."""
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(style)
    if wrap:
        made.setMinimumWidth(1)  # one long word must not widen the panel
    return made


def button(text: str, tip: str, clicked: Callable[[], object], style: str = "") -> QPushButton:
    made = QPushButton(plain_item(text), autoDefault=False)
    made.setObjectName(style)
    describe(made, text, tip)
    reach_by_tab(made)
    made.clicked.connect(lambda: clicked())
    return made


def rename(made: QPushButton, text: str) -> None:
    made.setText(text)
    made.setAccessibleName(text)


def combo(name: str, tip: str, chosen: Callable[[object], object], style: str = "") -> QComboBox:
    """`chosen` gets the item's data, and only when the user chose it."""
    made = QComboBox(maxVisibleItems=30, minimumContentsLength=4)
    made.setObjectName(style)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    describe(made, name, tip)
    reach_by_tab(made)
    keep_keys(made, (Qt.Key.Key_Up, Qt.Key.Key_Down))
    made.activated.connect(lambda index: chosen(made.itemData(index)))
    return made


def fill(box: QComboBox, items: Collection[tuple[str, object]], current: object) -> None:
    """Give a combo box these (title, data) items, unless it has them already."""
    if repr(items) != box.property("items"):
        box.clear()
        for title, data in items:
            box.addItem(title, data)
        box.setProperty("items", repr(items))
        box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 30, 480))
    box.setCurrentIndex(box.findData(current))


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if bool(widget.property(name)) != bool(value):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def _laid_out(layout: QBoxLayout, items: tuple[QWidget | QBoxLayout | None, ...], gap: int, margin: int) -> None:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)


def row(*items: QWidget | QBoxLayout | None, gap: int = 6, margin: int = 0) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    _laid_out(layout, items, gap, margin)
    return layout


def column(*items: QWidget | QBoxLayout | None, gap: int = 6, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _laid_out(layout, items, gap, margin)
    return layout


def framed(layout: QBoxLayout, style: str = "clear") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QBoxLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.viewport().setObjectName("clear")
    content = framed(layout)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    return area


def empty(layout: QBoxLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


class LazyPage(QWidget):
    """A tab whose content is made when it is first shown, which keeps launch quick."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make, self._body = make, column()
        self.setLayout(self._body)

    def make(self) -> None:
        if self._body.isEmpty():
            self._body.addWidget(content := self._make())
            content.show()

    def showEvent(self, event: QShowEvent) -> None:
        self.make()


class Painted(QWidget):
    """Text that changes in every frame. Painting it is far quicker than laying out a label for each cell."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._paint: Callable[[Canvas, QRectF], None] | None = None

    def present(self, height: float, text: str, paint: Callable[[Canvas, QRectF], None]) -> None:
        """`text` is the same content, for screen readers."""
        self._paint = paint
        self.setFixedHeight(int(height))
        self.setAccessibleDescription(text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._paint is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint(Canvas(painter, current_theme()), QRectF(self.rect()))
