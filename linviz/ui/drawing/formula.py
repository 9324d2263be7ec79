"""A story's formula on its plate: its lines are aligned, and broken where they are too long."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from PySide6.QtCore import QRectF

from linviz.narration.story import Equation
from linviz.typesetting.plain import read_plain
from linviz.typesetting.tree import WIDE_SPACE, Node, Row, Symbol, kind_of
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.maths import Setting, placed, set_row, side_by_side
from linviz.ui.drawing.text import paint_plate

_SIZE, _PADDING, _LEADING = 18, 10, 6
_GAP, _INDENT = 5, 24  # before a relation, and of a line that is not aligned
_TALL = 120


def formula_height(formula: Sequence[Equation], width: float) -> float:
    if not formula:
        return 0
    room = max(width - 2 * _PADDING, 1)
    block = _fitted(tuple(formula), room)
    return round(block.height * min(1, room / (block.width or 1))) + 2 * _PADDING


def paint_formula(canvas: Canvas, rect: QRectF, formula: Sequence[Equation]) -> None:
    """What does not fit is made smaller, and never cut off."""
    if not formula:
        return
    paint_plate(canvas, rect, "well", 8)
    room = rect.adjusted(_PADDING, _PADDING - 1, -_PADDING, 1 - _PADDING)
    block = _fitted(tuple(formula), max(room.width(), 1))
    scale = max(0.1, min(1, room.width() / (block.width or 1), room.height() / (block.height or 1)))
    canvas.painter.save()
    canvas.painter.translate(room.left(), round(room.center().y() - scale * block.height / 2))
    canvas.painter.scale(scale, scale)
    block.paint(canvas, 0, 0)
    canvas.painter.restore()


@lru_cache(maxsize=16)
def _fitted(formula: tuple[Equation, ...], room: float) -> Setting:
    """It is wider than `room`, and so is painted a little smaller, where that saves breaking a tall line."""
    block = _block(formula, room)
    if block.height < _TALL:
        return block
    wider = (_block(formula, room * more) for more in (1.12, 1.25))
    return next((other for other in wider if other.height < block.height - 2 * _SIZE), block)


def _block(formula: tuple[Equation, ...], room: float) -> Setting:
    """Its top is at y = 0."""
    lefts = [_left(line.left) for line in formula]
    rights = [
        _pieces(line, room - max(_INDENT, min(left.width, 50) + _GAP))
        for line, left in zip(formula, lefts, strict=True)
    ]
    column = max(left.width for left in lefts) + _GAP
    aligned = all(column + piece.width <= room for pieces in rights for piece in pieces)
    parts, y = [], 0.0
    for left, pieces in zip(lefts, rights, strict=True):
        x, line = (column - _GAP - left.width if aligned else 0), left
        # A rule and its numbers go on one line or else, if they can, on a line each.
        numbers = sum(piece.width + _GAP for piece in pieces[1:])
        parted = column + numbers <= room + _GAP < column + pieces[0].width + numbers + _GAP
        for place, piece in enumerate(pieces):
            if x + line.width + _GAP + piece.width <= room and not (parted and place == 1):
                line = side_by_side([line, piece], _GAP)
                continue
            parts.append((x, round(y + line.ascent), line))
            x, y, line = (column if aligned else _INDENT), y + line.height + _LEADING, piece
        parts.append((x, round(y + line.ascent), line))
        y += line.height + _LEADING
    return placed(parts)


@lru_cache(maxsize=64)
def _left(text: str) -> Setting:
    return set_row(read_plain(text), _SIZE)


def _pieces(line: Equation, room: float) -> list[Setting]:
    """The right side, cut before each =. A part that is still too long is cut at its operators and commas."""
    pieces: list[Setting] = []
    for part, whole in _parts(line):
        pieces += [whole] if whole.width <= room else [set_row(each, _SIZE) for each in _cut(part, _at_terms)]
    return pieces


@lru_cache(maxsize=64)
def _parts(line: Equation) -> list[tuple[Row, Setting]]:
    row = read_plain(line.right, line.right if line.role == "cause" else line.cause)
    gap = row.index(WIDE_SPACE) if WIDE_SPACE in row else len(row)  # what follows is another equation, kept whole
    parts = [*_cut(row[:gap], _at_equals), *filter(None, [row[gap + 1 :]])]
    return [(part, set_row(part, _SIZE)) for part in parts]


def _at_equals(before: Node, after: Node) -> bool:
    return isinstance(after, Symbol) and after.text in ("=", "≈")


def _at_terms(before: Node, after: Node) -> bool:
    return (kind_of(after) == "operator" and kind_of(before) != "relation") or kind_of(before) in ("comma", "word")


def _cut(row: Row, here: Callable[[Node, Node], bool]) -> list[Row]:
    """At those spaces between whose neighbours a line may be broken."""
    spaces = [at for at in range(1, len(row) - 1) if kind_of(row[at]) == "space" and here(row[at - 1], row[at + 1])]
    return [row[start + 1 : end] for start, end in zip([-1, *spaces], [*spaces, len(row)], strict=True)]
