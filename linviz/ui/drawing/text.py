"""Pseudo-code and tables. Each paints into a width, and has a height that is known beforehand."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from linviz.ui.drawing.canvas import Canvas, text_width

CODE_LINE, GUTTER = 20, 18
TABLE_ROW = 20


def _widest(texts: Sequence[str], size: float) -> float:
    return max((text_width(text, size) for text in texts), default=0)


def paint_plate(canvas: Canvas, rect: QRectF, role: str, radius: float) -> None:
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    canvas.painter.setPen(Qt.PenStyle.NoPen)
    canvas.painter.setBrush(canvas.theme.colour(role))
    canvas.painter.drawRoundedRect(rect, radius, radius)


def paint_code(canvas: Canvas, rect: QRectF, code: Mapping[str, str], lit: str) -> None:
    for index, (name, line) in enumerate(code.items()):
        row = QRectF(rect.left(), rect.top() + index * CODE_LINE, rect.width(), CODE_LINE)
        if name == lit:
            paint_plate(canvas, row, "wash", 5)
        line = line.expandtabs(4)
        x = row.left() + GUTTER + 6 * (len(line) - len(line.lstrip()))
        colour = "accent" if name == lit else "ink"
        room, text = row.right() - x, line.strip()
        size = next((size for size in (13, 12) if _widest([text], size) <= room), 11)
        canvas.text((x, row.center().y()), text, colour, (0, 0.5), size=size, room=room)


def paint_gutter(canvas: Canvas, rect: QRectF, dots: Mapping[int, float]) -> None:
    """Breakpoints beside what `paint_code` drew in the same `rect`: each line's dot, with its opacity."""
    canvas.painter.setPen(Qt.PenStyle.NoPen)
    for index, opacity in dots.items():
        canvas.painter.setBrush(canvas.theme.colour("error", opacity))
        canvas.painter.drawEllipse(QPointF(rect.left() + GUTTER / 2, rect.top() + (index + 0.5) * CODE_LINE), 4.5, 4.5)


def paint_rows(canvas: Canvas, rect: QRectF, rows: Sequence[Sequence[str]], headed: bool) -> None:
    """Names down the left, and values set to the right. A lone pair of columns may share its room row by row."""
    columns = list(zip(*rows, strict=True))
    widths, size = [_widest(column, 13) + 10 for column in columns], 13
    if len(columns) > 2 and sum(widths) > rect.width():
        widths, size = [_widest(column, 11) + 7 for column in columns], 11
        # One long column, such as a vector, is cut before the short ones lose anything.
        widest = widths.index(max(widths))
        widths[widest] = max(widths[widest] - max(0, sum(widths) - rect.width()), sorted(widths)[-2])
    stretch = rect.width() / (sum(widths) or 1)
    for index, row in enumerate(rows):
        y = rect.top() + (index + 0.5) * TABLE_ROW
        if len(row) == 2:
            name = canvas.text((rect.left(), y), row[0], align=(0, 0.5), size=13, room=0.6 * rect.width())
            spans = [(rect.right(), rect.right() - name.right() - 8)]
        else:
            canvas.text((rect.left(), y), row[0], align=(0, 0.5), size=size, room=widths[0] * stretch)
            rights = [rect.left() + edge * stretch for edge in accumulate(widths)]
            spans = [(rights[j], widths[j] * stretch - 3) for j in range(1, len(row))]
        for text, (right, room) in zip(row[1:], spans, strict=True):
            fitted = size if _widest([text], size) <= room else 11
            canvas.text((right, y), text, "muted" if headed and not index else "ink", (1, 0.5), size=fitted, room=room)
