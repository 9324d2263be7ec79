"""Reads mathematics that is written as plain text, and so can also be copied, or read aloud, just as it is.

A lone letter is italic, or bold if it names a vector. A word, and anything in “quotation marks”, is upright.
`(1, 2)` is a column, `(1, 2; 3, 4)` a matrix, and `a / b` a fraction of what touches the stroke on either side.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from linviz.typesetting.tree import (
    THIN_SPACE,
    WIDE_SPACE,
    Accent,
    Fenced,
    Fraction,
    Matrix,
    Node,
    Row,
    Scripts,
    Symbol,
    kind_of,
    spaced,
    styled,
    symbol,
)

_VECTORS = "aguvwxzθμφ"
_TALLEST = 3  # entries of a column; a longer vector is written along the line
_CLOSING = {"(": ")", "[": "]", "‖": "‖"}
_TOKEN = re.compile(
    r"(?P<word>“[^”]*”|[A-Za-z]{2,})|(?P<number>\d+(?:[.,]\d+)*(?:×10)?|_+)|(?P<space> +)"
    r"|(?P<below>[₀-₉₊₋ᵢⱼₐᵥₑ]+)|(?P<above>[⁰¹²³⁴-⁹⁻ᵀᵏⁿ]+)|(?P<other>.)",
    re.DOTALL,
)


def read_plain(text: str, cause: str = "", one_line: bool = False) -> Row:
    """`cause` is a part of the text to colour. With `one_line`, nothing is stacked."""
    start = text.rfind(cause) if cause else -1
    return spaced(_Reader(text, range(start, start + len(cause)) if start >= 0 else range(0), one_line).until(""))


class _Reader:
    def __init__(self, text: str, coloured: range, one_line: bool) -> None:
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(text)
        self._coloured, self._one_line = coloured, one_line

    def until(self, closing: str) -> list[Node]:
        nodes: list[Node] = []
        for token in self._tokens:
            text, cause = token[0], token.start() in self._coloured
            if text == closing:
                break
            if text in _CLOSING:
                nodes.append(self._group(Symbol(text, cause=cause), nodes[-1] if nodes else None))
            elif token.lastgroup in ("below", "above") and nodes:
                nodes[-1] = _with_script(nodes[-1], text, token.lastgroup == "below", cause)
            elif text in "+−±" and token.string[token.end() : token.end() + 1].strip():
                nodes.append(Symbol(text, "opening", cause))  # it touches what follows, so it is a sign
            else:
                nodes.append(_single(text, token.lastgroup, cause))
        return nodes if self._one_line else _with_fractions(nodes)

    def _group(self, opening: Symbol, before: Node | None) -> Node:
        body = self.until(closing := _CLOSING[opening.text])
        arguments = kind_of(before) in ("ordinary", "word")  # it touches a name, as in K(x, x′)
        if opening.text == "(" and not arguments and not self._one_line:
            if len(body) == 1 and isinstance(body[0], Fraction):
                return body[0]
            cells = [[spaced(cell) for cell in _split(line, ",")] for line in _split(body, ";")]
            if len(cells) > 1 or 1 < len(cells[0]) <= _TALLEST:
                rows = tuple(map(tuple, cells)) if len(cells) > 1 else tuple((cell,) for cell in cells[0])
                return Fenced(replace(opening, text="["), (Matrix(rows),), "]")
        return Fenced(opening, spaced(body), closing)


@lru_cache(maxsize=512)
def _single(text: str, group: str | None, cause: bool) -> Node:
    if group == "space":
        return THIN_SPACE if len(text) == 1 else WIDE_SPACE
    if group == "word":
        return Symbol(text, "word", cause)
    letter, hat = ("y", True) if text == "ŷ" else (text, False)
    if not letter.isalpha():
        return symbol(text, cause)
    drawn = Symbol(styled(letter, "BOLD" if letter in _VECTORS else "ITALIC"), cause=cause)
    return Accent((drawn,), "ˆ") if hat else drawn


def _with_script(base: Node, script: str, below: bool, cause: bool) -> Scripts:
    text = unicodedata.normalize("NFKC", script)
    if script == "₀" and isinstance(base, Symbol) and len(base.text) == 1:  # θ₀ and x₀ are numbers, not vectors
        base = replace(base, text=styled(unicodedata.normalize("NFKC", base.text), "ITALIC"))
    row = (Symbol(styled(text, "ITALIC") if len(text) == 1 and text.islower() else text, cause=cause),)
    scripts = base if isinstance(base, Scripts) else Scripts(base)
    return replace(scripts, below=row) if below else replace(scripts, above=row)


def _split(nodes: list[Node], separator: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if isinstance(node, Symbol) and node.text == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _with_fractions(nodes: list[Node]) -> list[Node]:
    done, *later = _split(nodes, "/")
    for after in later:
        done.reverse()
        top, bottom = _operand(done)[::-1], _operand(after)
        done = [*done[::-1], Fraction(_bare(top), _bare(bottom)), *after]
    return done


def _operand(nodes: list[Node]) -> list[Node]:
    """Take the first run of nodes with no space in it off the list."""
    if nodes and kind_of(nodes[0]) == "space":
        del nodes[0]
    length = next((at for at, node in enumerate(nodes) if kind_of(node) in ("space", "comma")), len(nodes))
    taken, nodes[:length] = nodes[:length], []
    return taken


def _bare(nodes: list[Node]) -> Row:
    """A fraction's bar does the work of brackets."""
    whole = nodes[0] if len(nodes) == 1 else None
    return whole.body if isinstance(whole, Fenced) and whole.opening.text == "(" else spaced(nodes)
