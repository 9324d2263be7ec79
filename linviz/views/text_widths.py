"""How wide a `Text` will be painted. Views have no painter to ask, so this errs a little on the wide side."""

import unicodedata
from functools import lru_cache

# Pixels, in Inter at the size of a `Text`.
_LETTERS = {3.5: "ijl'I!,.:; ", 4.5: "frt()/[]{}|₁", 6: '1"_²°*-^', 7: "7acekuvyJLsxz?", 7.5: "025689bdghnopqEFZ"}
_LETTERS |= {8.5: "AV", 9: "CDGHU", 9.5: "NOQ", 10.5: "mw…", 12: "MW@%"}
_WIDTHS = {letter: width for width, letters in _LETTERS.items() for letter in letters}


def _width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 12.5
    return _WIDTHS.get(letter, 8 if letter.isascii() or not letter.isalpha() else 9.5 if letter.isupper() else 8.2)


@lru_cache(maxsize=4096)
def text_width(text: str, bold: bool = False) -> float:
    return sum(map(_width, unicodedata.normalize("NFD", text))) * (1.03 if bold else 1)


@lru_cache(maxsize=4096)
def fitted(text: str, room: float, bold: bool = False) -> str:
    """On one line, and cut short if it is wider than so many pixels."""
    whole = " ".join(text[:200].split())
    if text_width(whole, bold) <= room:
        return whole
    shorter = (whole[:end].rstrip() + "…" for end in range(min(len(whole) - 1, int(room / 3.5)), 0, -1))
    return next((cut for cut in shorter if text_width(cut, bold) <= room), "")
