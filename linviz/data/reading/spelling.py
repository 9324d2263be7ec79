"""How numbers, gaps and names are spelled in cells. The patterns suit both `re` and Arrow's RE2."""

import re
import unicodedata
from functools import lru_cache

BLANKS = " \t\n\r\0\x1a\u00a0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"

MISSING = frozenset(
    ["", "?", ".", "-", "--", "–", "—", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "\\n"]
)

_CURRENCY = "[$€£¥₹]"
UNIT = f"{_CURRENCY}|%"

FULL_WIDTH = str.maketrans("０１２３４５６７８９．，＋", "0123456789.,+")

# Applied in order, these leave only digits, signs, points, commas and exponents in a number.
TIDYING = (
    ("[−–－]", "-"),
    ("[\u00a0\u2009\u202f]", " "),
    (f" ?{_CURRENCY} ?", ""),
    (" ?%$", "e-2"),  # as a spreadsheet stores it
    (r"^'([^']*)'?$", r"\1"),  # a spreadsheet's mark for "keep as text"
    (r"^\(([0-9][0-9., ]*)\)$", r"-\1"),  # an accountant's negative
    (r"^([0-9][0-9., ]*)-$", r"-\1"),
    (r"([0-9])[dD]([+-][0-9]+)$", r"\1e\2"),  # Fortran's exponent
)


def _number(mark: str, *groupings: str) -> str:
    whole = "|".join(["[0-9]+", _thousands("[ '’]"), *groupings])
    return f"^[+-]?(?:(?:{whole})(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][+-]?[0-9]+)?$"


def _thousands(group: str) -> str:
    return f"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"


_LAKHS = "[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"

PLAIN = r"^[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"
WITH_POINT = _number(r"\.", _thousands(","), _LAKHS)
WITH_COMMA = _number(",", _thousands(r"\."))
MAYBE_NUMBER = "^[^A-Za-z0-9]*[0-9０-９][^A-CF-Za-cf-z:/]*$"  # a quick test that spares most text the tidying
EITHER_WAY = "^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"  # 1,234 and 1.234

_NUMBER = re.compile(f"{WITH_POINT}|{WITH_COMMA}")
_PLAIN = re.compile(PLAIN)
_MAYBE_NUMBER = re.compile(MAYBE_NUMBER)
_TIDYING = [(re.compile(pattern), replacement) for pattern, replacement in TIDYING]


@lru_cache(maxsize=4096)  # the same cells are tried under each separator
def is_number(cell: str) -> bool:
    if len(cell) > 100:
        return False
    cell = cell.strip(BLANKS)
    if _PLAIN.match(cell):
        return True
    if not _MAYBE_NUMBER.match(cell):
        return False
    cell = cell.translate(FULL_WIDTH)
    for pattern, replacement in _TIDYING:
        cell = pattern.sub(replacement, cell)
    return not cell.endswith(",") and bool(_NUMBER.match(cell))


def is_missing(cell: str) -> bool:
    return cell.strip(BLANKS).lower() in MISSING


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def one_line(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()).strip(BLANKS))


def folded(cell: str) -> str:
    """What is left of a name without its letter case, spacing and a closing full stop."""
    return unicodedata.normalize("NFKC", one_line(cell)).casefold().replace(" ", "").removesuffix(".")


def quoted(cell: str) -> str:
    """A cell, safe and short enough for a one-line message."""
    text = "".join(letter for letter in one_line(cell[:200]) if letter.isprintable())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
