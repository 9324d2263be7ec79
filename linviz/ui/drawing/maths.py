"""Sets a formula's tree in type. Laying one out takes a fraction of a millisecond, so it can change in every frame."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF

from linviz.typesetting.plain import read_plain
from linviz.typesetting.tree import Accent, Fenced, Fraction, Matrix, Node, Root, Row, Scripts, Symbol
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.theme import maths_font

# In units of the type's size.
_ASCENT, _DESCENT = 0.74, 0.24
_AXIS = 0.26  # the height of a minus sign, on which fractions and matrices are centred
_RULE = 0.06  # the thickness of a fraction's bar


class Glyphs(NamedTuple):
    text: str
    size: int
    stretch: float = 1  # upward, for a tall bracket


class Stroke(NamedTuple):
    corners: tuple[tuple[float, float], ...]
    width: float


class Ink(NamedTuple):
    x: float
    y: float  # down from the baseline
    shape: Glyphs | Stroke
    cause: bool = False


class Setting(NamedTuple):
    """Some mathematics, ready to paint. It begins at x = 0, on the baseline y = 0."""

    width: float = 0
    ascent: float = 0
    descent: float = 0
    ink: Ink | None = None
    parts: Sequence[tuple[float, float, Any]] = ()  # smaller settings, each with its x and y

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def inks(self, x: float = 0, y: float = 0) -> list[Ink]:
        found, waiting = [], [(x, y, self)]
        while waiting:
            x, y, (_, _, _, ink, parts) = waiting.pop()
            if ink is not None:
                found.append(Ink(x + ink.x, y + ink.y, ink.shape, ink.cause))
            waiting += [(x + across, y + down, part) for across, down, part in reversed(parts)]
        return found

    def paint(self, canvas: Canvas, x: float, baseline: float, colour: str | int = "ink") -> None:
        painter, pens, size = canvas.painter, (canvas.pen(colour, 1), canvas.pen("cause", 1)), 0
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for across, down, shape, cause in self.inks(x, baseline):
            if isinstance(shape, Stroke):
                pens[cause].setWidthF(shape.width)
                painter.setPen(pens[cause])
                painter.drawPolyline([QPointF(across + right, down + lower) for right, lower in shape.corners])
                continue
            painter.setPen(pens[cause])
            if shape.size != size:
                painter.setFont(maths_font(size := shape.size))
            if shape.stretch == 1:
                painter.drawText(QPointF(across, down), shape.text)
            else:
                painter.save()
                painter.translate(across, down)
                painter.scale(1, shape.stretch)
                painter.drawText(QPointF(), shape.text)
                painter.restore()


def placed(parts: Sequence[tuple[float, float, Setting]], spare: float = 0) -> Setting:
    """Each part at its x and y. `spare` is more room on the right."""
    width = ascent = descent = 0.0
    for x, y, part in parts:
        width = max(width, x + part.width)
        ascent, descent = max(ascent, part.ascent - y), max(descent, part.descent + y)
    return Setting(width + spare, ascent, descent, None, parts)


def side_by_side(parts: Iterable[Setting], gap: float = 0) -> Setting:
    x, places = 0.0, []
    for part in parts:
        places.append((x, 0.0, part))
        x += part.width + gap
    return places[0][2] if len(places) == 1 else placed(places)


@lru_cache(maxsize=256)
def set_label(text: str, size: int) -> Setting:
    return set_row(read_plain(text, one_line=True), size)


def set_row(row: Row, size: int) -> Setting:
    parts: list[Setting] = []
    # Neighbouring symbols of one colour are drawn as one string.
    for cause, nodes in groupby(row, lambda node: node.cause if isinstance(node, Symbol) else None):
        if cause is None:
            parts += [_set(node, size) for node in nodes]
        else:
            parts.append(_glyphs("".join(node.text for node in nodes if isinstance(node, Symbol)), size, cause))
    return side_by_side(parts)


@lru_cache(maxsize=2048)
def _glyphs(text: str, size: int, cause: bool = False) -> Setting:
    width = QFontMetricsF(maths_font(size)).horizontalAdvance(text)
    ink = Ink(0, 0, Glyphs(text, size), cause) if text.strip() else None
    return Setting(width, _ASCENT * size, _DESCENT * size, ink)


def _stroke(size: int, *corners: tuple[float, float], cause: bool = False) -> Setting:
    return Setting(max(x for x, _ in corners), ink=Ink(0, 0, Stroke(corners, _RULE * size), cause))


def _set(node: Node, size: int) -> Setting:
    match node:
        case Symbol():
            return _glyphs(node.text, size, node.cause)
        case Scripts():
            return _scripts(node, size)
        case Fraction():
            return _fraction(node, size)
        case Matrix():
            return _matrix(node, size)
        case Fenced():
            return _fenced(node, size)
        case Accent():
            return _accent(node, size)
        case Root():
            return _root(node, size)


def _accent(node: Accent, size: int) -> Setting:
    """The font's accents stand at the height of a small letter, and its arrow on the axis."""
    base, is_arrow = set_row(node.base, size), node.mark == "→"
    mark = _glyphs(node.mark, round(0.6 * size) if is_arrow else size, any(ink.cause for ink in base.inks()))
    return placed([(0, 0, base), ((base.width - mark.width) / 2 + 0.05 * size, -0.52 * size * is_arrow, mark)])


def _root(node: Root, size: int) -> Setting:
    body, sign = set_row(node.body, size), 0.6 * size
    top = -body.ascent - 0.08 * size
    tick = (0.05 * size, -0.25 * size), (0.15 * size, -0.32 * size), (0.32 * size, body.descent), (sign, top)
    return placed([(0, 0, _stroke(size, *tick, (sign + body.width + 0.1 * size, top))), (sign, 0, body)])


def _scripts(node: Scripts, size: int) -> Setting:
    base, small = _set(node.base, size), max(8, round(0.72 * size))
    parts = [(0.0, 0.0, base)]
    if node.below:
        parts.append((base.width, base.descent - 0.04 * size, set_row(node.below, small)))
    if node.above:
        parts.append((base.width + 0.04 * size, 0.36 * size - base.ascent, set_row(node.above, small)))
    return placed(parts, spare=0.04 * size)


def _fraction(node: Fraction, size: int) -> Setting:
    top, bottom = (set_row(row, max(8, round(0.92 * size))) for row in (node.top, node.bottom))
    width, bar, gap = max(top.width, bottom.width) + 0.4 * size, -_AXIS * size, 0.1 * size
    return placed(
        [
            ((width - top.width) / 2, bar - gap - top.descent, top),
            (0, bar, _stroke(size, (0.1 * size, 0), (width - 0.1 * size, 0))),
            ((width - bottom.width) / 2, bar + gap + bottom.ascent, bottom),
        ],
        spare=0.1 * size,
    )


def _matrix(node: Matrix, size: int) -> Setting:
    cells = [[set_row(cell, size) for cell in row] for row in node.rows if row]
    widths = [max(cell.width for cell in column) for column in zip_longest(*cells, fillvalue=Setting())]
    parts, y = [], 0.0
    for row in cells:
        x, y = 0.0, y + max(cell.ascent for cell in row)
        for cell, width in zip(row, widths, strict=False):
            parts.append((x + (width - cell.width) / 2, y, cell))
            x += width + 0.7 * size
        y += max(cell.descent for cell in row) + 0.06 * size
    margin, top = 0.08 * size, y / 2 + _AXIS * size
    return placed([(across + margin, down - top, cell) for across, down, cell in parts], spare=margin)


def _fenced(node: Fenced, size: int) -> Setting:
    body, cause = set_row(node.body, size), node.opening.cause
    if body.height < 1.5 * size:
        return side_by_side([_glyphs(node.opening.text, size, cause), body, _glyphs(node.closing, size, cause)])
    reach = max(body.ascent - _AXIS * size, body.descent + _AXIS * size) + 0.04 * size
    opening, closing = (_tall_fence(sign, size, reach, cause) for sign in (node.opening.text, node.closing))
    return side_by_side([opening, body, closing])


@lru_cache(maxsize=64)
def _tall_fence(sign: str, size: int, reach: float, cause: bool) -> Setting:
    """It goes `reach` up and down from the axis."""
    top, bottom, width = -_AXIS * size - reach, -_AXIS * size + reach, 0.36 * size
    if sign in "[]":
        back, ends = (0.12 * size, width) if sign == "[" else (width - 0.12 * size, 0)
        ink = _stroke(size, (ends, top), (back, top), (back, bottom), (ends, bottom), cause=cause).ink
        return Setting(width, -top, bottom, ink)
    stretch = 2 * reach / (0.93 * size)  # a bracket of the font is 0.93 high, and centred on the axis
    ink = Ink(0, _AXIS * size * (stretch - 1), Glyphs(sign, size, stretch), cause)
    return Setting(_glyphs(sign, size).width, -top, bottom, ink)
