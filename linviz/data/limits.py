"""How much data linviz takes on, by whichever way it comes in."""

from linviz.errors import TooLarge

MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_CLASSES = 10_000
MAX_BYTES = 2_000_000_000  # once unpacked
MAX_LINE = 1_000_000  # characters

# Lines are counted before it is known which of them are titles, headers and comments.
SPARE_LINES = 1_000


def check_size(rows: int = 0, columns: int = 0, size: int = 0, classes: int = 0) -> None:
    for amount, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
        (size, MAX_BYTES, "bytes"),
        (classes, MAX_CLASSES, "different labels"),
    ):
        if amount > limit:
            raise TooLarge(f"The data has more than {limit:,} {what}, which is the most that linviz reads.")
