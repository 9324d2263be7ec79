"""Icons, drawn in the theme's colours so that they are crisp at any scale."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

# Polygons on a 16 × 16 grid.
_SHAPES: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [[(4, 2.5), (6, 2.5), (6, 13.5), (4, 13.5)], [(10, 2.5), (12, 2.5), (12, 13.5), (10, 13.5)]],
    "step": [[(3.5, 3.5), (10, 8), (3.5, 12.5)], [(12, 3.5), (12.6, 3.5), (12.6, 12.5), (12, 12.5)]],
    "end": [[(1.5, 4), (7, 8), (1.5, 12)], [(7.5, 4), (13, 8), (7.5, 12)], [(14, 4), (14.5, 4), (14.5, 12), (14, 12)]],
}
_MIRRORED = {"back": "step", "start": "end"}


def icon(name: str, colour: QColor) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setBrush(colour)
        painter.setPen(QPen(colour, 1.2, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
        for polygon in _SHAPES[_MIRRORED.get(name, name)]:
            painter.drawPolygon(QPolygonF([QPointF(16 - x if name in _MIRRORED else x, y) for x, y in polygon]))
    return QIcon(pixmap)
