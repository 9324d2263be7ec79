"""Which parts of each line of Python get which colour. It is slow for a long file, so it belongs in a worker."""

from typing import Any, NamedTuple

from linviz.errors import Progress

_LONGEST_COLOURED = 400  # characters; a longer line is pasted data, and is slow to lay out in colours


class Span(NamedTuple):
    start: int  # in UTF-16 units, as Qt counts
    length: int
    role: str | int  # a colour of the theme
    bold: bool


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def coloured_lines(text: str, progress: Progress) -> list[list[Span]]:
    from pygments.lexers.python import PythonLexer
    from pygments.token import Token

    styles: dict[Any, tuple[str | int, bool]] = {
        Token.Keyword: ("accent", True),
        Token.Operator.Word: ("accent", True),
        Token.Name.Function: ("ink", True),
        Token.Name.Class: ("ink", True),
        Token.Name.Decorator: ("accent", False),
        Token.Name.Builtin: (0, False),
        Token.Name.Builtin.Pseudo: ("ink", False),
        Token.Literal.String: ("exact", False),
        Token.Literal.Number: ("guess", False),
        Token.Comment: ("muted", False),
    }
    lines: list[list[Span]] = [[]]
    column = 0
    for _, kind, token in PythonLexer().get_tokens_unprocessed(text + "\n"):
        progress(0)
        while kind is not None and kind not in styles:
            kind = kind.parent
        for place, piece in enumerate(token.split("\n")):
            if place:
                lines.append([])
                column = 0
            length = utf16_length(piece)
            if kind is not None and length:
                lines[-1].append(Span(column, length, *styles[kind]))
            column += length
    plain = (len(line) > _LONGEST_COLOURED for line in text.split("\n"))
    return [[] if is_plain else spans for spans, is_plain in zip(lines, plain, strict=False)]
