"""The parts of a formula, and the spaces between them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

Kind = Literal["ordinary", "word", "operator", "relation", "comma", "opening", "space"]

THIN, MEDIUM, THICK = "\N{THIN SPACE}", " ", "\N{PUNCTUATION SPACE}"  # 0.125, 0.235 and 0.297 em in our font
_KINDS: dict[Kind, str] = {
    "operator": "+−±∓·⋅×÷∘",
    "relation": "=≠≈≤≥<>←→↦⇒⇔⟹∈∉∝≡∼⊥",
    "comma": ",;:",
    "opening": "([{⟨",
}


@dataclass(frozen=True)
class Symbol:
    text: str  # as it is drawn, so an italic x is 𝑥
    kind: Kind = "ordinary"
    cause: bool = False  # it has the colour of the cause


THIN_SPACE, WIDE_SPACE = Symbol(THIN, "space"), Symbol("\N{EM SPACE}", "space")


@dataclass(frozen=True)
class Scripts:
    base: "Node"
    below: "Row" = ()
    above: "Row" = ()


@dataclass(frozen=True)
class Fraction:
    top: "Row"
    bottom: "Row"


@dataclass(frozen=True)
class Matrix:
    rows: tuple[tuple["Row", ...], ...]


@dataclass(frozen=True)
class Fenced:
    """The fences grow with what they hold."""

    opening: Symbol
    body: "Row"
    closing: str


@dataclass(frozen=True)
class Accent:
    base: "Row"
    mark: str


@dataclass(frozen=True)
class Root:
    body: "Row"


Node = Symbol | Scripts | Fraction | Matrix | Fenced | Accent | Root
Row = tuple[Node, ...]


def symbol(text: str, cause: bool = False) -> Symbol:
    """A sign or a number."""
    return Symbol(text, next((kind for kind, signs in _KINDS.items() if text in tuple(signs)), "ordinary"), cause)


def kind_of(node: Node | None) -> Kind | None:
    return None if node is None else node.kind if isinstance(node, Symbol) else "ordinary"


@cache
def styled(letter: str, style: Literal["ITALIC", "BOLD", "BOLD ITALIC"]) -> str:
    """Unicode has mathematical alphabets, so one font holds every style."""
    if (letter, style) == ("h", "ITALIC"):
        return "\N{PLANCK CONSTANT}"
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    if style == "ITALIC" and name.startswith("CAPITAL") and not letter.isascii():
        return letter  # Greek capitals stand upright
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {name}")
    except KeyError:
        return letter


def spaced(nodes: Iterable[Node], tight: bool = False) -> Row:
    """With room round relations and operators, unless `tight`. A sign stays with its number."""
    row: list[Node] = []
    last: Kind | None = None
    waiting: Node | None = None  # a space that was written after the last node
    for node in nodes:
        kind = kind_of(node)
        if kind == "space":
            waiting = node
            continue
        if kind == "operator" and last in (None, "operator", "relation", "comma", "opening"):
            kind = "opening"
        gap = _gap(last, kind, waiting, tight)
        row += [gap, node] if gap and row else [node]
        last, waiting = kind, None
    return tuple(row)


def _gap(before: Kind | None, after: Kind | None, written: Node | None, tight: bool) -> Node | None:
    kinds = before, after
    if tight or not {"relation", "operator"} & set(kinds):
        if written is not None and ("word" in kinds or before == "comma"):
            return written if written != THIN_SPACE else Symbol(MEDIUM, "space")
        return written or (THIN_SPACE if before == "comma" and not tight else None)
    return Symbol(THICK if "relation" in kinds else MEDIUM, "space")
