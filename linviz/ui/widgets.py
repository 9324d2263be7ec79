"""Small makers of widgets, so that all have a name, a tooltip, and text that stays plain."""

import html
from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QTableView,
    QWidget,
)

from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.theme import Theme
from linviz.ui.layouts import W, column

_Key = Qt.Key
MOVING_KEYS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End, _Key.Key_PageUp, _Key.Key_PageDown)


def current_theme() -> Theme:
    return Theme(QApplication.palette().window().color().lightness() < 128)


def plain_tip(text: str) -> str:
    """Tooltips have no plain mode, so the text is escaped."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_item(text: str) -> str:
    """For menus and buttons, where & would mark a shortcut and a tab would start one."""
    return " ".join(text.replace("&", "&&").split())


def describe(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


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


def label(text: str = "", style: str = "", wrap: bool = False, **properties: Any) -> QLabel:
    """`style` is a name in resources/style.qss. Here and below, `properties` are Qt's own."""
    if wrap:
        properties["minimumWidth"] = 1  # one long word must not widen the panel
    return QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText, objectName=style, **properties)  # type: ignore[call-overload,no-any-return]


def put(shown: QLabel, text: str, most: int = 4000) -> None:
    """An empty label takes no room. A long text is cut short, and is whole in the tooltip."""
    shown.setText(text if len(text) < most else text[:most] + "…")
    shown.setToolTip(plain_tip(text[:4000]) if len(text) >= most else "")
    shown.setVisible(bool(text))


def button(text: str, tip: str, clicked: Callable[[], object], style: str = "", **properties: Any) -> QPushButton:
    properties["objectName"] = style
    made = describe(QPushButton(plain_item(text), autoDefault=False, **properties), text, tip)
    reach_by_tab(made)
    made.clicked.connect(lambda: clicked())
    return made


def action_button(text: str, action: QAction, style: str = "", **properties: Any) -> QPushButton:
    made = button(text, "", action.trigger, style, **properties)
    made.setToolTip(action.toolTip())
    return made


def check_box(text: str, name: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    box = describe(QCheckBox(text), name, tip)
    reach_by_tab(box)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def delayed(parent: QObject, milliseconds: int, action: Callable[[], object]) -> QTimer:
    """It acts once, this long after it was last started."""
    timer = QTimer(parent, interval=milliseconds, singleShot=True)
    timer.timeout.connect(action)
    return timer


def rename(made: QPushButton, text: str) -> None:
    made.setText(text)
    made.setAccessibleName(text)


class _Combo(QComboBox):
    """A choice that is too long for it ends in dots. Qt would cut it through a letter."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option, style = QStyleOptionComboBox(), self.style()
        self.initStyleOption(option)
        whole, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = style.subControlRect(whole, option, field, self).width()
        text = self.placeholderText() if self.currentIndex() < 0 else option.currentText
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.Text))
            style.drawComplexControl(whole, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


def combo(name: str, tip: str, chosen: Callable[[Any], object], style: str = "", letters: int = 4) -> QComboBox:
    """`chosen` gets the item's data, and only when the user chose it."""
    made = _Combo(maxVisibleItems=30, minimumContentsLength=letters)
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


def cell_table(name: str, width: int, height: int) -> QTableView:
    """With cells of this size."""
    table = describe(QTableView(), name, "")
    table.verticalHeader().setSectionResizeMode(table.verticalHeader().ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(height)
    table.horizontalHeader().setDefaultSectionSize(width)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    return table


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if bool(widget.property(name)) != bool(value):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Cells(QAbstractTableModel):
    """A table with a name for each column. A subclass gives the `data`."""

    def __init__(self, parent: QWidget, names: Sequence[str] = (), length: int = 0) -> None:
        super().__init__(parent)
        self.names, self.length = names, length

    def row_name(self, row: int) -> str:
        return ""

    def rowCount(self, parent: Any = None) -> int:
        return self.length

    def columnCount(self, parent: Any = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return self.names[section] if orientation == Qt.Orientation.Horizontal else self.row_name(section)


class Page(QWidget):
    """It does no work while it is out of sight, and catches up when it is shown."""

    def follow(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class LazyPage(Page):
    """A tab whose content is made when it is first shown, which keeps launch quick."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make, self._body = make, column()
        self.setLayout(self._body)

    def refresh(self) -> None:
        if self._body.isEmpty():
            self._body.addWidget(content := self._make())
            content.show()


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
