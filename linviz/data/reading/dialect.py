"""Work out what separates the cells: whatever leaves the most numbers in rows of equal length.

General sniffers go by regularity alone, and a decimal comma or a run of spaces is just as regular.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from linviz.data.reading.framing import commonest, extent
from linviz.data.reading.spelling import is_number
from linviz.data.reading.streams import lines_of

_SAMPLE_ROWS = 60
_SAMPLE_CELLS = 5_000
# Between tabs, “plant 12” is a name. Its number must not count in favour of splitting at spaces.
_NUMBERED_NAME = re.compile(r"(?<![^\t])[^\W\d][^\t\d.,;|\n]*\d+[^\t\d.,;|\n]*(?=\t|$)")


@dataclass(frozen=True)
class Dialect:
    separator: str
    alias: str = ""  # counts as the separator too
    merged: bool = False  # a run of separators counts as one
    quote: str = '"'
    escape: str | None = None

    def normalised(self, block: str) -> str:
        """Rewrite whole lines as plain CSV."""
        one, quote = self.separator, self.quote
        if self.alias:
            block = block.replace(self.alias, one)
        if self.merged:
            return _merged(block, one)
        if quote in block and " " in block and _has_pair(block, " ", quote):
            return re.sub(f"{re.escape(one)} +{quote}", one + quote, block)
        return block

    def rows(self, lines: Iterator[str], strict: bool = False) -> Any:
        """A `csv.reader`."""
        marks: dict[str, Any] = {"delimiter": self.separator, "quotechar": self.quote, "escapechar": self.escape}
        return csv.reader(lines, skipinitialspace=self.separator != " ", strict=strict, **marks)


def _has_pair(block: str, first: str, second: str) -> bool:
    """Quicker than `in` for two common letters, and other threads run meanwhile."""
    codes = np.frombuffer(block.encode(), np.uint8)
    return bool(((codes[:-1] == ord(first)) & (codes[1:] == ord(second))).any())


def _merged(block: str, separator: str) -> str:
    """Leave one separator of each run, and none at either end of a line."""
    codes = np.frombuffer(b"\n" + block.encode() + b"\n", np.uint8)
    gaps = codes == ord(separator)
    spare = gaps[1:] & (gaps[:-1] | (codes[:-1] == ord("\n")))
    codes = codes[1:].compress(~spare) if spare.any() else codes[1:]
    closing = (codes[:-1] == ord(separator)) & (codes[1:] == ord("\n"))
    return (codes[:-1].compress(~closing) if closing.any() else codes[:-1]).tobytes().decode()


TABS = Dialect("\t")
COMMAS = Dialect(",")
SPACES = Dialect(" ", alias="\t", merged=True)
ONE_COLUMN = Dialect("\x1f")

# On a tie the earlier one wins.
_CANDIDATES = (
    TABS,
    Dialect(";"),
    COMMAS,
    Dialect("|"),
    Dialect("\t", merged=True),
    SPACES,
    Dialect("\t", alias="  ", merged=True),  # aligned columns whose cells contain single spaces
    Dialect(",", alias="，"),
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
        rows = [row for row in dialect.rows(lines_of(dialect.normalised(sample))) if extent(row)]
    except csv.Error:  # under the wrong separator, a wide row is one cell that is too long
        return 0, 0
    digits = [sum(len(cell.strip()) for cell in row if is_number(cell)) for row in rows]
    lengths = [len(row) for row, count in zip(rows, digits, strict=True) if count or not any(digits)]
    width = commonest(lengths) if lengths else 0
    if width < 2:
        return 0, 0
    agreeing = [count for row, count in zip(rows, digits, strict=True) if len(row) == width]
    first = next((i for i, row in enumerate(rows) if digits[i] and len(row) == width), 0)
    return sum(agreeing), sum(len(row) == width for row in rows[max(first - 1, 0) :])
