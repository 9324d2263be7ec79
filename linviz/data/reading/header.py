"""Judge whether the first row holds names, and what some names say of their columns."""

import re
from functools import lru_cache

import numpy as np

from linviz.data.names import folded, letters
from linviz.data.reading.framing import JUDGED
from linviz.data.reading.spelling import WORD, is_number, is_word
from linviz.data.reading.table import Body, Table

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|rownames?|(row|serial|sl|sr|s)?[ _.]*(no|nr|num|number)\.?|row"
    r"|(client|customer|user|patient|student|case)[ _.]*(no|nr|number)\.?"
    r"|obs|#|№|unnamed: 0(\.1)?|\.\.\.1|sample code number|编号|序号)|.*[a-z](Id|ID)|id[A-Z].*|"
)
FEATURE_TITLE = re.compile(r"(gene|probe(set)?|protein|transcript|metabolite|feature|variable)s?_?(id|name|symbol)?")
_SAMPLE_NAME = re.compile(r"(?i)(gsm|srr|tcga|sample|patient|wt|ko|ctrl|control|treated|tumou?r)[-_. ]?\d.*|.+rep\d")
_LABEL_NAMES = (
    re.compile(r"(class|target|label)(es|s|label|name|id)?|species|klasse|classe|clase|标签|类别"),
    re.compile(r"outcome|diagnosis|category|variety|cultivar|survived|cluster|group|type|quality|y"),
)


@lru_cache(maxsize=1 << 17)  # asked several times of each of a wide table's names
def label_rank(name: str) -> int | None:
    """0 for a name that only a label has, and 1 for one that a label often has."""
    name = letters(name)
    return next((rank for rank, names in enumerate(_LABEL_NAMES) if names.fullmatch(name)), None)


def seems_transposed(body: Body) -> bool:
    """Named rows of numbers, where the names speak of genes or samples, or a row of words describes the columns."""
    if not body.header or body.width < 4 or not body.numeric[1:].all():
        return False
    has_annotation = not body.numeric[0] and body.cells[:20, 1:].are(WORD).all(axis=1).any()
    are_samples = np.mean([bool(_SAMPLE_NAME.fullmatch(title)) for title in body.titles[1:JUDGED]]) > 0.5
    return bool(has_annotation or are_samples or FEATURE_TITLE.fullmatch(folded(body.titles[0])))


def guess_header(table: Table) -> bool:
    if table.header is not None:
        return table.header
    body = table.body(True)
    first = body.titles[:JUDGED]
    over_numbers = [cell for j, cell in enumerate(first) if body.numeric[j]]
    if not over_numbers:  # a name is not found again in its own column
        found_again = sum(folded(cell) in map(folded, body.words(j)) for j, cell in enumerate(first))
        return not any(map(is_number, first)) and 2 * found_again <= len(first)
    words, numbers = sum(map(is_word, over_numbers)), sum(map(is_number, over_numbers))
    return words > numbers or _numbers_are_names(table, body, words)


def _numbers_are_names(table: Table, body: Body, words: int) -> bool:
    """Years, wavelengths and pandas' 0, 1, 2 are names, though they look like a row of data."""
    numeric = np.flatnonzero(body.numeric)[:JUDGED]
    columns = [j for j in numeric if table.cells.values[0, j] >= 0]
    tops, samples = table.cells.values[0, columns], [body.sample(j) for j in columns]
    named = any(_names_classes(body, j) for j, title in enumerate(body.titles) if is_word(title))
    steps = np.diff(tops)
    if len(tops) < 2 or not ((steps > 0).all() or (steps < 0).all()) or len(tops) + words < len(numeric) - 1:
        return any(label_rank(title) == 0 for title in body.titles) or (named and words > 0)
    whole, even = not (tops % 1).any(), np.allclose(steps, steps[0], rtol=0.05)
    fractions = 2 * sum((sample % 1 != 0).mean() > 0.5 for sample in samples) > len(samples) and body.rows > 4
    counting = tops[0] in (0, 1) and (steps == 1).all() and (len(tops) > 2 or tops[0] == 0)
    distances = np.array([np.abs(sample - top).min() for top, sample in zip(tops, samples, strict=True)])
    years = whole and tops.min() >= 1800 and tops.max() <= 2100 and (distances > 50).all()
    apart = body.rows > 2 and (distances > [3 * np.ptp(sample) for sample in samples]).all()
    scale = len(tops) > 2 and apart and (even or whole or len(tops) > 7)
    counting |= even and whole and len(tops) > 3
    blank_corner = not body.titles[0] and body.filled[0] == body.rows
    return bool(years or scale or (steps[0] > 0 and (named or words or blank_corner or (counting and fractions))))


def _names_classes(body: Body, j: int) -> bool:
    """A word that heads a column of a few repeated labels, and is not one of them, is that column's name."""
    classes = {folded(word) for word in body.words(j)}
    if len(classes) > 100 or (body.numeric[j] and not body.whole_numbers(j, 10)) or folded(body.titles[j]) in classes:
        return False
    return body.rows >= 5 * len(classes) or label_rank(body.titles[j]) is not None
