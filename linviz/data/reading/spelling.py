"""How numbers and gaps are spelled in cells."""

import math
import re
from functools import lru_cache

from linviz.data.names import BLANKS

MISSING = frozenset(
    ["", "?", ".", "-", "--", "–", "—", "~", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "\\n"]
)
YES_NO = [("n", "y"), ("no", "yes"), ("false", "true"), ("f", "t"), ("nein", "ja"), ("non", "oui")]

# What a cell is, as bits. A number with no point or comma has none of them.
WORD, GAP = 1, 2
BLANK, ABSENT = 4, 8  # two sorts of gap: an empty cell, and the end of a row that is too short
POINT, COMMA = 16, 32  # the decimal mark that it uses
POINT_IN_DOUBT, COMMA_IN_DOUBT = 64, 128  # 1.234 and 1,234, where the mark may group thousands instead
MARKS = {"point": POINT, "comma": COMMA}

_CURRENCY = "[$€£¥₹]"
UNIT = re.compile(f"{_CURRENCY}|%")

_USUAL_LETTERS = str.maketrans("０１２３４５６７８９．，＋−–－\u00a0\u2009\u202f", "0123456789.,+---   ")
# Applied in order, these leave only digits, signs, points, commas and exponents in a number.
_TIDYING = (
    (re.compile(f" ?{_CURRENCY} ?"), ""),
    (re.compile(" ?%$"), "e-2"),  # as a spreadsheet stores it
    (re.compile(r"^'([^']*)'?$"), r"\1"),  # a spreadsheet's mark for "keep as text"
    (re.compile(r"^\(([0-9][0-9., ]*)\)$"), r"-\1"),  # an accountant's negative
    (re.compile(r"^([0-9][0-9., ]*)-$"), r"-\1"),
    (re.compile(r"([0-9])[dD]([+-][0-9]+)$"), r"\1e\2"),  # Fortran's exponent
)


def _number(mark: str, group: str) -> re.Pattern[str]:
    thousands = "|".join(f"[1-9][0-9]{{0,2}}(?:{letter}[0-9]{{3}})+" for letter in ("[ '’]", group))
    whole = f"[0-9]+|{thousands}|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"  # the last is India's 12,34,567
    return re.compile(f"[+-]?(?:(?:{whole})(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][+-]?[0-9]+)?")


_WITH_POINT, _WITH_COMMA = _number(r"\.", ","), _number(",", r"\.")
_IN_DOUBT = re.compile("[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_MAYBE_NUMBER = re.compile("[^A-Za-z0-9]*[0-9０-９][^A-CF-Za-cf-z:/]{0,400}")  # spares most text the tidying


def read_cell(cell: str) -> tuple[float, int]:
    """Its value, or NaN, and what it is. 1,234 and 1.234 are both 1.234 for now."""
    cell = cell.strip(BLANKS)
    if not _MAYBE_NUMBER.fullmatch(cell):
        return math.nan, GAP | BLANK if not cell else GAP if cell.lower() in MISSING else WORD
    if not _WITH_POINT.fullmatch(cell):
        cell = cell.translate(_USUAL_LETTERS)
        for pattern, replacement in _TIDYING:
            cell = pattern.sub(replacement, cell)
    bare = cell.replace(" ", "").replace("'", "").replace("’", "")
    if _IN_DOUBT.fullmatch(cell):
        value, kind = float(cell.replace(",", ".")), POINT_IN_DOUBT if "." in cell else COMMA_IN_DOUBT
    elif _WITH_POINT.fullmatch(cell):
        value, kind = float(bare.replace(",", "")), POINT if "." in cell or "," in cell else 0
    elif _WITH_COMMA.fullmatch(cell) and cell.count(",") < 2:
        value, kind = float(bare.replace(".", "").replace(",", ".")), COMMA
    else:
        value, kind = math.nan, WORD
    return (value, kind) if math.isfinite(value) else (math.nan, WORD)


@lru_cache(maxsize=4096)  # the same cells are tried under each separator
def is_number(cell: str) -> bool:
    return len(cell) <= 100 and not read_cell(cell)[1] & (WORD | GAP) and not cell.rstrip(BLANKS).endswith(",")


def is_missing(cell: str) -> bool:
    return cell.strip(BLANKS).lower() in MISSING


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)
