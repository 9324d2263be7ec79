"""Names as people type them: tidied, compared, looked up, and quoted in messages."""

import re
import unicodedata
from collections.abc import Sequence

from linviz.data.dataset import listed
from linviz.errors import OptionError

BLANKS = " \t\n\r\0\x1a\u00a0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


def one_line(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()).strip(BLANKS))


def folded(cell: str) -> str:
    """What is left of a name without its letter case, spacing and a closing full stop."""
    return unicodedata.normalize("NFKC", one_line(cell)).casefold().replace(" ", "").removesuffix(".")


def letters(name: str) -> str:
    """Folded, and without the marks that stand for spaces in names."""
    return re.sub(r"(?<=\D)[_.-]|_", "", folded(name))


def quoted(cell: str) -> str:
    """A cell, safe and short enough for a one-line message."""
    text = "".join(letter for letter in one_line(cell[:200]) if letter.isprintable())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def find(wanted: str | int, names: Sequence[str], noun: str, option: str) -> int:
    """Look a column or a sheet up by its name, else by its number from 1."""
    if isinstance(wanted, str):
        for key in (str, folded, letters):
            spelled = key(wanted)
            if len(places := [j for j, name in enumerate(names) if key(name) == spelled]) == 1:
                return places[0]
    text = str(wanted).strip()
    if text.isascii() and text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(names):
        return int(text) - 1
    choices = f"Give a number from 1 to {len(names)} or one of the names {listed(map(quoted, names))}."
    raise OptionError(option, f"There is no {noun} {quoted(text)}. {choices}")
