"""Work out what separates the cells: whatever leaves the most numbers in rows of equal length.

General sniffers go by regularity alone, and a decimal comma or a run of spaces is just as regular.
"""

import csv
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

from linviz.data.reading.framing import JUDGED, commonest, extent
from linviz.data.reading.spelling import is_number
from linviz.data.reading.streams import lines_of

_SAMPLE_ROWS = 60
_SAMPLE_CELLS = 5_000
# Between tabs, “plant 12” is a name. Its number must not count in favour of splitting at spaces.
_NUMBERED_NAME = re.compile(r"(?<![^\t])[^\W\d][^\t\d.,;|\n]*\d+[^\t\d.,;|\n]*(?=\t|$)")


@dataclass(frozen=True)
class Dialect:
    separator: str
    alias: str = ""  # a pattern for what counts as one separator
    merged: bool = False  # a run of separators is one, so that no cell is empty

    def normalised(self, block: str) -> str:
        """Rewrite whole lines as plain CSV."""
        if self.merged:
            block = re.sub(r"(?m)^[ \t]+|(?<![ \t])[ \t]+$", "", block)
        return re.sub(self.alias, self.separator, block) if self.alias else block

    def rows(self, text: str, strict: bool = False) -> Any:
        """A `csv.reader`, for a look at the form of some lines."""
        lines = map(self.normalised, lines_of(text))
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)


COMMAS = Dialect(",")
SPACES = Dialect(" ", r"\t[ \t]*| [ \t]+", merged=True)
ONE_COLUMN = Dialect("\x1f")

# On a tie the earlier one wins.
_CANDIDATES = (
    Dialect("\t"),
    Dialect(";"),
    COMMAS,
    Dialect("|"),
    Dialect("\t", r"\t{2,}", merged=True),
    SPACES,
    Dialect("\t", r"(?:\t|  )+", merged=True),  # aligned columns whose cells contain single spaces
    Dialect(",", "，"),
)


def sniff(block: str, decimal: str | None) -> Dialect:
    lines = list(islice(filter(str.strip, lines_of(block)), _SAMPLE_ROWS))
    while len(lines) > 4 and sum(map(len, lines)) > 10 * _SAMPLE_CELLS:
        lines.pop()
    sample = "".join(_NUMBERED_NAME.sub(_glued, line) if "\t" in line else line for line in lines)
    best = max(_CANDIDATES, key=lambda dialect: _score(dialect, sample))
    if not _score(best, sample)[0] and any(map(is_number, lines)):
        return ONE_COLUMN
    if best == COMMAS and all(is_number(line) for line in lines[1:]) and len(lines) > 1:
        # Lines such as 1,5 are two columns, unless the header or a whole number says otherwise.
        commas = {line.count(",") for line in lines}
        if 0 in commas or (decimal == "comma" and commas == {1}):
            return ONE_COLUMN
    return best


def _glued(name: re.Match[str]) -> str:
    return name[0].replace(" ", "_")


def _score(dialect: Dialect, sample: str) -> tuple[int, int]:
    """The characters that land in numbers, then the rows from the header on that agree on their length."""
    try:
        rows = [row for row in dialect.rows(sample) if extent(row)]
    except csv.Error:  # under the wrong separator, a wide row is one cell that is too long
        return 0, 0
    digits = [sum(len(cell.strip()) for cell in row[:JUDGED] if is_number(cell)) for row in rows]
    lengths = [len(row) for row, count in zip(rows, digits, strict=True) if count or not any(digits)]
    width = commonest(lengths) if lengths else 0
    if width < 2:
        return 0, 0
    agreeing = [count for row, count in zip(rows, digits, strict=True) if len(row) == width]
    first = next((i for i, row in enumerate(rows) if digits[i] and len(row) == width), 0)
    return sum(agreeing), sum(len(row) == width for row in rows[max(first - 1, 0) :])
