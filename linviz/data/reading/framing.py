"""Find where a table starts, under whatever titles and export details were written above it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from linviz.data.dataset import counted
from linviz.data.names import BLANKS, quoted
from linviz.data.reading.spelling import is_number, is_word
from linviz.errors import InputError

Row = list[str]

JUDGED = 500  # of a very wide table, only the first cells of a row are looked at
_HEAD_ROWS = 200
_HEAD_CELLS = 10_000

_UNITS = re.compile(r"[(\[].*[)\]]|[cmkµn]?[mgsl]|-+|%|°[cf]?", re.IGNORECASE)
# The words with which Orange's headers give each column a type and a role.
_CONTINUOUS = {"c", "continuous", "n", "numeric"}
_OTHER_TYPES = {"d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_LABEL, _LEFT_OUT = {"c", "class"}, {"m", "meta", "i", "ignore", "w", "weight"}
_PREFIXED = re.compile(r"([cmiw]?[CDST]|[CDST]?[cmiw])#(.+)")


@dataclass(frozen=True)
class Frame:
    header: Row | None
    start: int  # the first row of data, among the rows that are not blank
    width: int
    skipped: list[Row]
    declared: dict[str, Any] = field(default_factory=dict)  # the fields of `Table` that the header settles

    @property
    def notes(self) -> list[str]:
        lines = counted(len(self.skipped), "line")
        return [f"{lines} above the data skipped, from {quoted(' '.join(row))}." for row in self.skipped[:1]]


def extent(row: Row) -> int:
    """The length of a row without its empty tail."""
    return next((j + 1 for j in reversed(range(len(row))) if row[j].strip(BLANKS)), 0)


def head_of(rows: Iterable[Row]) -> list[Row]:
    """Take the top of a file, from which its form is worked out. Blank rows are dropped."""
    head: list[Row] = []
    for row in filter(extent, rows):
        head.append(row)
        if len(head) >= _HEAD_ROWS or (len(head) >= 12 and len(head) * len(row) >= _HEAD_CELLS):
            break
    return head


def commonest(lengths: list[int]) -> int:
    """On a tie the later one wins, because titles come first."""
    return Counter(reversed(lengths)).most_common(1)[0][0]


def _filled(row: Row) -> Row:
    return [cell for cell in row[:JUDGED] if cell.strip(BLANKS)]


def frame_of(rows: list[Row], spaced: bool, annotated: bool) -> Frame:
    """`spaced` says that spaces separate the cells, so that a title falls into many of them.
    `annotated` keeps every row of words above the numbers, for a table that is about to be transposed."""
    if not rows:
        raise InputError("There is no data: the file or sheet is empty.")
    if orange := _orange_frame(rows):
        return orange
    numbers = [{j for j, cell in enumerate(row[:JUDGED]) if is_number(cell)} for row in rows]
    with_numbers = [row for row, places in zip(rows, numbers, strict=True) if places] or rows
    width = commonest([len(row) for row in with_numbers])
    usual = commonest([len(_filled(row)) for row in with_numbers])
    votes = Counter(j for places in numbers for j in places)
    numeric = {j for j, count in votes.items() if 2 * count > len(with_numbers)}

    def words(row: Row) -> int:
        return sum(is_word(row[j]) for j in numeric if j < len(row))

    def wide(row: Row) -> bool:
        return 2 * len(_filled(row)) > usual

    def is_data(i: int) -> bool:
        return wide(rows[i]) and bool(numbers[i] & numeric) and not words(rows[i])

    def names_columns(i: int) -> bool:
        fits = len(rows[i]) >= max(width - 1, min(width, 2)) and len(_filled(rows[i])) >= min(usual - 1, 2)
        fits &= extent(rows[i]) <= width + _has_split_name(rows[i]) or not spaced
        return fits and words(rows[i]) > len(numbers[i] & numeric)

    def is_detail(i: int) -> bool:
        """'Rows: 150' looks like data when the table is narrow, until a header follows it."""
        row = _filled(rows[i])
        is_key = len(row) == 2 and is_word(row[0]) and row[0].rstrip().endswith(":")
        return is_key and any(map(names_columns, range(i + 1, min(len(rows), 12))))

    def is_flawed_data(i: int) -> bool:
        return wide(rows[i]) and len(rows[i]) == width and bool(numbers[i] & numeric or not words(rows[i]))

    first = next((i for i in range(len(rows)) if is_data(i) and not is_detail(i)), 0)
    above = [i for i in range(first) if names_columns(i)]
    if not above:
        start = next(filter(is_flawed_data, range(first)), first)
        return Frame(None, start, width, rows[:start])
    above = [i for k, i in enumerate(above) if above[-1] - i == len(above) - 1 - k]  # prose may come earlier
    best = above[0] if annotated else max(above, key=lambda i: (_name_count(rows[i]), i))
    start = best + 1 if annotated else above[-1] + 1
    start += not annotated and start < first and _are_units(rows[start])
    header = _aligned(rows[best], rows[first:], width)
    return Frame(header, start, max(width, extent(header)), rows[:best] + rows[best + 1 : start])


def _orange_frame(head: list[Row]) -> Frame | None:
    """Names, types and roles in three rows, or in one as in cD#kind. A type may also be a list of values."""
    plain = {cell.strip() for row in head[1:2] for cell in row if " " not in cell.strip()} - {""}
    if len(head) > 2 and plain <= _CONTINUOUS | _OTHER_TYPES and not plain <= {"n", "s", "t", "text", "time"}:
        names, types = head[0], [cell.strip() for cell in head[1]]
        roles = [{word for word in cell.replace("\\ ", "_").split() if "=" not in word} for cell in head[2]]
        # An empty row of roles has already been dropped as blank.
        roles, start = (roles, 3) if all(role <= _LABEL | _LEFT_OUT for role in roles) else ([], 2)
    elif any(map(_PREFIXED.fullmatch, head[0])):
        parts = [found.groups() if (found := _PREFIXED.fullmatch(name)) else ("", name) for name in head[0]]
        names, types = [name for _, name in parts], [flags.strip("cmiw").lower() for flags, _ in parts]
        roles, start = [{flags.strip("CDST")} for flags, _ in parts], 1
    else:
        return None
    numeric = {j for j, kind in enumerate(types) if kind in _CONTINUOUS}
    label = next((j for j, role in enumerate(roles[: len(names)]) if role & _LABEL and j not in numeric), None)
    declared = {"header": True, "label": label, "categories": {j for j, kind in enumerate(types) if kind} - numeric}
    declared["not_features"] = {j for j, role in enumerate(roles) if role & (_LEFT_OUT | _LABEL)}
    return Frame(names, start, max(len(names), len(head[-1])), [], declared)


def _name_count(row: Row) -> int:
    """A row of group names repeats itself or has gaps, and a row of units names nothing."""
    return 0 if _are_units(row) else len(set(_filled(row)))


def _are_units(row: Row) -> bool:
    return all(_UNITS.fullmatch(cell.strip()) for cell in _filled(row))


def _has_split_name(header: Row) -> bool:
    """As when “Client No” has become two names."""
    return len(header) > 1 and header[1].strip().lower() in ("id", "no", "no.", "nr", "number")


def _aligned(header: Row, rows: list[Row], width: int) -> Row:
    """R and pandas write no name above the row names, so a header may be one cell short."""
    usual = commonest([extent(row) for row in rows])
    if extent(header) == usual + 1 > 2 and _has_split_name(header):
        return [" ".join(header[:2]), *header[2:], ""]
    if len(header) >= usual:
        return header
    firsts = [row[0] for row in rows]
    like_names = len(set(firsts)) == len(firsts) and all(cell.isdecimal() or is_word(cell) for cell in firsts)
    if like_names and all(len(row) > len(header) for row in rows if any(map(is_number, row[1:]))):
        return ["", *header]
    if is_word(rows[0][-1]):
        return header  # only the labels have no name
    raise too_few_names(header, width)


def too_few_names(header: Row, width: int) -> InputError:
    advice = "Name every column; if numbers contain commas, separate the cells with semicolons."
    return InputError(f"The header has {counted(len(header), 'name')}, but the rows have {width} cells. {advice}")
