"""Grouped menus in the shape of a combo box, whose entries can have a second line."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.theme import font
from linviz.ui.widgets import current_theme

_SUMMARY = Qt.ItemDataRole.AccessibleDescriptionRole


class _Entry(QStyledItemDelegate):
    """A title with its summary beside it, or a group's heading."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Any) -> QSize:
        summary = index.data(_SUMMARY)
        return QSize(200 + int(QFontMetricsF(font(12)).horizontalAdvance(summary)) if summary else 200, 24)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Any) -> None:
        rect, theme = QRectF(option.rect), current_theme()
        canvas, y = Canvas(painter, theme), rect.center().y()
        if not index.flags() & Qt.ItemFlag.ItemIsEnabled:
            canvas.text((rect.left() + 6, y + 2), index.data().upper(), align=(0, 0.5), size=11, bold=True)
            return
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(rect, theme.colour("wash"))
        canvas.text((rect.left() + 14, y), index.data(), "ink", (0, 0.5), size=13, room=rect.width() - 18)
        canvas.text((rect.left() + 190, y), index.data(_SUMMARY) or "", align=(0, 0.5))


def fill_groups(box: QComboBox, entries: Iterable[tuple[str, str, str, str]]) -> None:
    """Each entry is (group, title, summary, data)."""
    model, group = QStandardItemModel(box), ""
    for heading, title, summary, data in entries:
        if heading != group:
            group, item = heading, QStandardItem(heading)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            model.appendRow(item)
        item = QStandardItem(title)
        item.setData(data, Qt.ItemDataRole.UserRole)
        item.setData(summary, _SUMMARY)
        model.appendRow(item)
    box.setModel(model)
    box.setItemDelegate(_Entry(box))
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 20)
