"""Turn a column of cells into classes."""

from collections.abc import Mapping, Sequence, Set

import numpy as np

from linviz.data.dataset import Dataset, Ints, Label, listed
from linviz.data.limits import MAX_CLASSES
from linviz.data.names import folded, one_line, quoted
from linviz.data.reading.cells import Cells
from linviz.data.reading.spelling import WORD, is_missing
from linviz.errors import OptionError

Labelling = tuple[Ints, tuple[Label, ...], list[str]]  # each row's class, or −1; the classes in order; and notes


def read_labels(column: Cells, name: str, asked: Set[str], value_names: Mapping[float, str]) -> Labelling:
    """`asked` are the classes that the user named, and `value_names` those that the file has for its numbers."""
    numbers, places = _places(column)
    uses = np.bincount(places)
    used = np.flatnonzero(uses).tolist()
    if len(used) > MAX_CLASSES and (len(numbers) > MAX_CLASSES or len(set(column[: 4 * MAX_CLASSES])) > MAX_CLASSES):
        raise OptionError("label", f"{quoted(name)} has over {MAX_CLASSES:,} values: too many for classes.")

    number_rows, word_rows = int(uses[: len(numbers)].sum()), int(np.count_nonzero(column.are(WORD)))
    numeric = number_rows > word_rows
    # A rare word among class numbers is a slip, as it would be in any other column of numbers.
    slips = numeric and word_rows <= max(1, (number_rows + word_rows) // 100)
    spellings: dict[str, list[int]] = {}
    for place in used:
        if place < len(numbers):
            word = value_names.get(numbers[place], repr(numbers[place]).removesuffix(".0"))
        else:
            word = one_line(column.words[place - len(numbers)])
        if word and (place < len(numbers) or word in asked or not (slips or is_gap(word, numeric))):
            spellings.setdefault(word, []).append(place)
    recode = np.full(len(uses), -1, np.int32)
    if not spellings:
        return recode[places], (), []

    words = sorted(spellings, key=lambda word: -uses[spellings[word]].sum())  # the commonest spelling names the class
    groups: dict[str, list[str]] = {}
    for word, key in zip(words, class_keys(words, asked), strict=True):
        groups.setdefault(key, []).append(word)
    only_numbers = not value_names and all(group[-1] < len(numbers) for group in spellings.values())
    names = [float(group[0]) if only_numbers else group[0] for group in groups.values()]
    ordered = Dataset.of(np.zeros(len(names)), names)  # so that classes sort as they do from arrays
    assert ordered.codes is not None
    for code, group in zip(ordered.codes, groups.values(), strict=True):
        recode[[place for word in group for place in spellings[word]]] = code
    merged = [group for group in groups.values() if len(group) > 1][:10]
    notes = [f"The labels {listed(map(quoted, group))} were read as one class." for group in merged]
    return recode.take(places), ordered.classes, notes


def _places(column: Cells) -> tuple[list[float], Ints]:
    """Each row's place in one list: first the numbers that may occur, and after them the table's words."""
    is_text = np.isnan(column.values)
    if is_text.all():
        return [], column.codes.astype(np.intp)
    with np.errstate(invalid="ignore"):
        small = column.values.astype(np.int8)
    if ((small == column.values) | is_text).all():  # the usual class numbers need no sorting
        numbers, places = np.r_[0.0:128, -128:0], small.view(np.uint8).astype(np.intp)
    else:
        numbers = np.unique(column.values[~is_text])
        places = np.searchsorted(numbers, column.values)
    places[is_text] = column.codes[is_text] + len(numbers)
    return numbers.tolist(), places


def class_keys(words: Sequence[str], asked: Set[str] = frozenset()) -> list[str]:
    """Letter case does not tell classes apart, unless nothing else does or the user has named two that it parts."""
    keys = [folded(word) for word in words]
    return list(words) if len(set(keys)) == 1 or len(set(map(folded, asked))) < len(asked) else keys


def is_gap(word: str, among_numbers: bool) -> bool:
    """Among words, “none” and the minus of + and − are classes."""
    return is_missing(word) and (among_numbers or folded(word) not in ("none", "-", "–"))
