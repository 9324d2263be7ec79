"""A caption's mathematics as one line of plain text, for a table, a terminal or a screen reader."""

import unicodedata

from linviz.typesetting.tex import pieces, read_tex, unescaped
from linviz.typesetting.tree import Accent, Fenced, Fraction, Matrix, Node, Root, Row, Scripts, Symbol


def in_plain_text(caption: str) -> str:
    parts = (_row(read_tex(piece)) if is_mathematics else unescaped(piece) for piece, is_mathematics in pieces(caption))
    return " ".join("".join(parts).split())


def _row(row: Row) -> str:
    return "".join(map(_node, row))


def _grouped(row: Row) -> str:
    text = _row(row)
    return text if text.isalnum() else f"({text})"


def _node(node: Node) -> str:
    match node:
        case Symbol():
            return unicodedata.normalize("NFKC", node.text)  # an italic 𝑥 is an x
        case Scripts():
            scripts = (f"{sign}{_grouped(row)}" for sign, row in (("_", node.below), ("^", node.above)) if row)
            return _node(node.base) + "".join(scripts)
        case Fraction():
            return f"{_grouped(node.top)}/{_grouped(node.bottom)}"
        case Matrix():
            return "; ".join(", ".join(map(_row, row)) for row in node.rows)
        case Fenced():
            return node.opening.text + _row(node.body) + node.closing
        case Accent():
            return _row(node.base) + node.mark
        case Root():
            return f"√{_grouped(node.body)}"
