"""A paragraph with $mathematics$ among its words."""

import re
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from linviz.typesetting.tex import pieces, read_tex, unescaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.maths import Setting, set_row
from linviz.ui.drawing.theme import font

_LARGER = 1.13  # the mathematical font's letters are smaller than the text's
Part = str | Setting


class Paragraph:
    """Its lines are broken at spaces between words, and never inside a formula."""

    def __init__(self, caption: str, width: float, size: int, bold: bool = False) -> None:
        self._type, metrics = (size, bold), QFontMetricsF(font(size, bold))
        self._parts: list[tuple[float, float, Part]] = []
        self.width = self.height = 0.0
        for line in _lines(caption, width, size, bold):
            if not line:  # between paragraphs
                self.height += 0.6 * size
                continue
            formulas = [part for _, part in line if isinstance(part, Setting)]
            baseline = self.height + max([metrics.ascent(), *(formula.ascent + 1 for formula in formulas)])
            self.height = baseline + max([metrics.descent(), *(formula.descent + 1 for formula in formulas)])
            x = 0.0
            for advance, part in line:
                self._parts.append((x, baseline, part))
                x += advance
            self.width = max(self.width, x - metrics.horizontalAdvance(" "))

    def paint(self, canvas: Canvas, rect: QRectF, colour: str = "ink") -> None:
        """It is made smaller if it does not fit."""
        painter, scale = canvas.painter, min(1, rect.height() / self.height, rect.width() / max(self.width, 1))
        painter.save()
        painter.translate(rect.left(), rect.center().y() - scale * self.height / 2)
        painter.scale(scale, scale)
        for x, baseline, part in self._parts:
            if isinstance(part, Setting):
                part.paint(canvas, x, baseline, colour)
            else:
                painter.setFont(font(*self._type))
                painter.setPen(canvas.theme.colour(colour))
                painter.drawText(QPointF(x, baseline), part)
        painter.restore()


@lru_cache(maxsize=128)
def paragraph(caption: str, width: float, size: int, bold: bool = False) -> Paragraph:
    return Paragraph(caption[:4000].strip() or " ", width, size, bold)


def _words(caption: str, size: int) -> list[list[Part]]:
    """Each with the spaces that follow it. A formula and the full stop after it are one word."""
    words: list[list[Part]] = [[]]
    for piece, is_mathematics in pieces(caption):
        if is_mathematics:
            words[-1].append(set_row(read_tex(piece), round(size * _LARGER)))
            continue
        for text in re.findall(r"\S*[^\S\n]*\n|\S*[^\S\n]+|\S+", unescaped(piece)):
            words[-1].append(text)
            if text[-1].isspace():
                words.append([])
    return [word for word in words if word]


def _lines(caption: str, width: float, size: int, bold: bool) -> list[list[tuple[float, Part]]]:
    """Each part with its width. An empty line follows a line break."""
    metrics, x = QFontMetricsF(font(size, bold)), 0.0
    lines: list[list[tuple[float, Part]]] = [[]]
    for word in _words(caption, size):
        parts = [part if isinstance(part, Setting) else part.rstrip("\n") for part in word]
        advances = [part.width if isinstance(part, Setting) else metrics.horizontalAdvance(part) for part in parts]
        if lines[-1] and x + sum(advances) > width:
            lines, x = [*lines, []], 0
        lines[-1] += zip(advances, parts, strict=True)
        lines, x = ([*lines, [], []], 0) if parts != word else (lines, x + sum(advances))
    return lines
