"""The strip under a plot: for each axis, its points' projections laid out along one line."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.marks import paint_lines
from linviz.ui.drawing.maths import set_label
from linviz.views.marks import Spread

STRIP_ROW = 20
_WORDS = 112  # pixels, on the right


def paint_strip(canvas: Canvas, rect: QRectF, spreads: Sequence[Spread]) -> None:
    """The names go to the left of `rect`. A band marks one deviation each way."""
    painter, half = canvas.painter, (rect.width() - _WORDS) / 2
    middle = rect.left() + half
    for row, spread in enumerate(spreads):
        y = rect.top() + (row + 0.5) * STRIP_ROW
        band = min(1.0, spread.deviation) * half
        painter.fillRect(QRectF(middle - band, y - 8, 2 * band, 16), canvas.theme.colour(spread.colour, 0.14))
        painter.setPen(canvas.pen("faint", 1))
        painter.drawLine(QLineF(rect.left(), y, rect.left() + 2 * half, y))
        x = middle + half * spread.places[np.abs(spread.places) <= 1]
        painter.setPen(canvas.pen(spread.colour, 1, 0.9 if len(x) <= 30 else 0.55))
        paint_lines(canvas, *(np.column_stack([x, np.full(len(x), end)]) for end in (y - 5, y + 5)))
        name = set_label(spread.name, 16)
        name.paint(canvas, rect.left() - 8 - name.width, y + 4, spread.colour)
        canvas.text((rect.right(), y), spread.words, align=(1, 0.5), room=_WORDS - 4)
