"""Rows and columns of widgets, each in one call, and the way that Tab takes through them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QSizePolicy, QSplitter, QTabWidget, QWidget

W = TypeVar("W", bound=QWidget)


class Grow(NamedTuple):
    """The item of a row or a column that takes the spare room."""

    item: QWidget | QBoxLayout


Item = QWidget | QBoxLayout | Grow | None  # None is empty space that grows
Margin = int | tuple[int, int, int, int]  # left, top, right and bottom


def _laid_out(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: Margin) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*(margin,) * 4 if isinstance(margin, int) else margin)
    for item in items:
        part, stretch = (item.item, 1) if isinstance(item, Grow) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def row(*items: Item, gap: int = 6, margin: Margin = 0) -> QBoxLayout:
    return _laid_out(QBoxLayout(QBoxLayout.Direction.LeftToRight), items, gap, margin)


def column(*items: Item, gap: int = 6, margin: Margin = 0) -> QBoxLayout:
    return _laid_out(QBoxLayout(QBoxLayout.Direction.TopToBottom), items, gap, margin)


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


def splitter(direction: Qt.Orientation, parts: dict[QWidget, int], stretchy: int | None = None) -> QSplitter:
    made = QSplitter(direction, handleWidth=8, childrenCollapsible=False)
    for part in parts:
        made.addWidget(part)
    if stretchy is not None:  # otherwise the parts keep their proportions
        made.setStretchFactor(stretchy, 1)
    made.setSizes(list(parts.values()))
    return made


def empty(layout: QBoxLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def sized(widget: W, width: int = 0, height: int = 0) -> W:
    """Fix either side."""
    if width:
        widget.setFixedWidth(width)
    if height:
        widget.setFixedHeight(height)
    return widget


def order_as_laid_out(root: QWidget | None) -> None:
    """Qt's own order for Tab is that of creation, and forms and tabs are built late."""
    widgets = [widget for widget in _shown(root) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


def _shown(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for index in range(part.count()):
            if (item := part.itemAt(index)) is not None:
                yield from _shown(item.widget() or item.layout())
    elif part is None or not part.isVisible():
        return
    elif isinstance(part, QSplitter):
        for index in range(part.count()):
            yield from _shown(part.widget(index))
    elif isinstance(part, QTabWidget):
        yield part.tabBar()
        yield from _shown(part.currentWidget())
    else:
        yield part
        yield from _shown(part.widget() if isinstance(part, QScrollArea) else part.layout())
