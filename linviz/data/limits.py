"""How much data linviz takes on, by whichever way it comes in."""

from linviz.errors import TooLarge

MAX_ROWS = 5_000_000
MAX_COLUMNS = 100_000
MAX_CLASSIFIED_COLUMNS = 2_000  # several classifiers need a matrix with a row and a column for each
MAX_CELLS = 50_000_000
MAX_CLASSES = 10_000
MAX_BYTES = 2_000_000_000  # once unpacked
MAX_LINE = 4_000_000  # characters

# Lines are counted before it is known which of them are titles, headers and comments.
SPARE_LINES = 1_000
_SPARE_COLUMNS = 100  # likewise for the names, labels and annotations beside the widest data


def check_size(
    rows: int = 0, columns: int = 0, size: int = 0, classes: int = 0, cells: int = 0, spare: bool = False
) -> None:
    """`spare` is for a file's cells, of which not all will be features."""
    if spare and columns > MAX_COLUMNS:
        columns = max(columns - _SPARE_COLUMNS, MAX_COLUMNS)
    for amount, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells or rows * columns, MAX_CELLS, "cells"),
        (size, MAX_BYTES, "bytes"),
        (classes, MAX_CLASSES, "different labels"),
    ):
        if amount > limit:
            raise TooLarge(f"The data has more than {limit:,} {what}, which is the most that linviz reads.")


def check_line(length: int) -> None:
    if length > MAX_LINE:
        raise TooLarge(f"A line is longer than {MAX_LINE:,} characters, which is the most that linviz reads.")
