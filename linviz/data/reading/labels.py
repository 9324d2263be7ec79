"""Turn a column of cells into classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linviz.data.dataset import Dataset, Floats, Ints, Label, listed
from linviz.data.limits import MAX_CLASSES
from linviz.data.reading.spelling import folded, is_missing, quoted
from linviz.errors import OptionError

if TYPE_CHECKING:
    from linviz.data.reading.column import Column


def read_labels(column: Column, values: Floats, name: str) -> tuple[Ints, tuple[Label, ...], list[str]]:
    """Each row's class, or -1 where it has none; the classes in order; and notes."""
    found = column.distinct(MAX_CLASSES)
    if found is None:
        raise OptionError("label", f"{quoted(name)} has over {MAX_CLASSES:,} values: too many for classes.")
    words, numbers, places = found.words.texts(), found.words.values.copy(), found.places
    if values is not column.values:  # thousands were grouped
        numbers[places] = values

    # A rare word among class numbers is a slip, as it would be in any other column of numbers.
    slips = column.numeric and column.filled_count - column.number_count <= max(1, column.filled_count // 100)
    spellings: dict[Label, list[int]] = {}
    for i in np.argsort(-found.uses, kind="stable").tolist():  # the commonest spelling names the class
        if found.uses[i] and not (np.isnan(numbers[i]) if slips else is_gap(words[i], column.numeric)):
            spellings.setdefault(folded(words[i]) if np.isnan(numbers[i]) else float(numbers[i]), []).append(i)
    recode = np.full(len(words), -1, np.int32)
    if not spellings:
        return column.recoded(recode), (), []

    numeric = all(isinstance(key, float) for key in spellings)
    names = list(spellings) if numeric else [words[group[0]] for group in spellings.values()]
    ordered = Dataset.of(np.zeros(len(names)), names)  # so that classes sort as they do from arrays
    assert ordered.codes is not None
    notes = []
    for code, group in zip(ordered.codes, spellings.values(), strict=True):
        recode[group] = code
        if not numeric and len(forms := dict.fromkeys(quoted(words[i]) for i in group)) > 1:
            notes.append(f"The labels {listed(forms)} were read as one class.")
    return column.recoded(recode), ordered.classes, notes[:10]


def is_gap(word: str, among_numbers: bool) -> bool:
    """Among words, “none” and the minus of + and − are classes."""
    return is_missing(word) and (among_numbers or folded(word) not in ("none", "-", "–"))
