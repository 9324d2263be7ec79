"""Reads the TeX between a caption's dollars. latex2mathml does the parsing."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from linviz.typesetting import tree
from linviz.typesetting.tree import THIN_SPACE, WIDE_SPACE, Node, Row, Symbol, spaced, styled, symbol

# As in pandoc, so that “$5 or $6” is no mathematics: no space just inside a dollar, and no digit after the second.
_MATHEMATICS = re.compile(r"\\\$|\$(?=\S)((?:\\.|[^$\\])+?)(?<=\S)\$(?!\d)", re.DOTALL)
_LONGEST = 600  # characters of one formula
_ACCENTS = {"^": "ˆ", "¯": "ˉ", "―": "ˉ", "~": "˜", "˙": "˙", "→": "→"}
_STYLES: dict[str | None, Any] = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "italic": "ITALIC"}
_FENCES = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}


def escaped(text: str) -> str:
    """As a caption in which every dollar is a dollar."""
    return text.replace("$", r"\$")


def as_text(text: str) -> str:
    """As TeX that shows it upright, whatever it holds."""
    return "\\text{" + re.sub(r"[{}$\\]", "", text).replace("%", r"\%") + "}"


def pieces(caption: str) -> Iterator[tuple[str, bool]]:
    """The caption cut up, each piece with whether it is mathematics. Joined again, they are the caption."""
    start = 0
    for found in _MATHEMATICS.finditer(caption):
        if found[1]:
            yield from ((caption[start : found.start()], False), (found[0], True))
            start = found.end()
    yield caption[start:], False


def has_mathematics(caption: str) -> bool:
    return any(is_mathematics for _, is_mathematics in pieces(caption))


def unescaped(words: str) -> str:
    return words.replace(r"\$", "$")


def prepare_captions(captions: Iterable[str]) -> None:
    """The parser is slow to import, so a worker has that done before the window first paints a caption."""
    if any("$" in caption for caption in captions):
        read_tex("$x$")


@lru_cache(maxsize=256)
def read_tex(piece: str) -> Row:
    """What cannot be read is shown as it was typed."""
    from latex2mathml.converter import convert_to_element

    try:
        if len(piece) <= _LONGEST:
            return _row(convert_to_element(piece[1:-1]))
    except Exception:  # the parser has many errors of its own, and lets others through
        pass
    return (Symbol(piece[:_LONGEST], "word"),)


def _row(element: Element, tight: bool = False) -> Row:
    return spaced(_nodes(element), tight)


def _nodes(element: Element) -> list[Node]:
    text, parts = html.unescape(element.text or ""), list(element)
    match element.tag:
        case "mi" | "mo" | "mn":
            return _token(text, element)
        case "mtext":
            return [Symbol(text.replace("\N{NO-BREAK SPACE}", " ").replace(r"\%", "%"))]
        case "mspace":
            width = float(re.sub(r"[^\d.-]", "", element.get("width", "")) or 0)
            return [THIN_SPACE if width < 0.5 else WIDE_SPACE] if width > 0 else []
        case "mfrac":
            return [tree.Fraction(_row(parts[0]), _row(parts[1]))]
        case "msqrt":
            return [tree.Root(spaced(node for part in parts for node in _nodes(part)))]
        case "mtable":
            return [tree.Matrix(tuple(tuple(map(_row, line)) for line in parts))]
        case "mover" if mark := _ACCENTS.get(html.unescape(parts[1].text or "")):
            return [tree.Accent(_row(parts[0]), mark)]
        case "msub" | "munder" | "msup" | "mover" | "msubsup" | "munderover":
            *before, base = _nodes(parts[0]) or [Symbol("")]
            scripts = [_row(part, tight=True) for part in parts[1:]]
            scripted = tree.Scripts(base, *([(), *scripts] if element.tag in ("msup", "mover") else scripts))
            return [*before, scripted, *([THIN_SPACE] if base in (Symbol("∑"), Symbol("∏")) else [])]
    return _fenced([node for part in parts for node in _nodes(part)])


def _token(text: str, element: Element) -> list[Node]:
    if len(text) > 1 and element.tag != "mn":  # log, or a command that is not known
        return [Symbol(text), THIN_SPACE]
    style = _STYLES.get(element.get("mathvariant", "italic"))
    if style and text.isalpha():
        return [Symbol(styled(text, style))]
    return [symbol(text.replace("-", "−"))]


def _fenced(nodes: list[Node]) -> list[Node]:
    """Pair the brackets up, so that they grow round a fraction or a matrix."""
    done: list[Node] = []
    opened: list[tuple[int, Symbol]] = []
    for node in nodes:
        text = node.text if isinstance(node, Symbol) else ""
        if opened and text == _FENCES[opened[-1][1].text]:
            start, opening = opened.pop()
            done[start:] = [tree.Fenced(opening, spaced(done[start + 1 :]), text)]
            continue
        if text in _FENCES:
            opened.append((len(done), Symbol(text)))
        done.append(node)
    return done
