"""Tab follows the layout. Qt's own order is that of creation, and forms and tabs are built late."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QTabWidget, QWidget


def order_as_laid_out(root: QWidget | None) -> None:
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
