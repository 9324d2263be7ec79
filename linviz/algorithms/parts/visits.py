"""The visits that the loop makes between two corrections, found again from its cursor."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from linviz.algorithms.parts.correction_loop import RANDOM_MODULUS, RANDOM_MULTIPLIER, Cursor, shuffle
from linviz.data.dataset import Ints


@lru_cache(maxsize=2)
def _shuffled(rows: int, key: int) -> Ints:
    order = [0] * (rows + 2)
    shuffle(order, key)
    return np.array(order)


class Visits:
    """From just after the cursor's last correction, up to and including its next mistake.

    They cross the end of at most one pass, since a whole pass without a mistake ends the run.
    """

    def __init__(self, cursor: Cursor, rows: int, order: str) -> None:
        self._cursor, self._rows, self._shuffles = cursor, rows, order == "shuffle"
        begun = cursor.row >= 0
        right = cursor.next_visit - cursor.visit - begun
        self._in_old_pass = right - cursor.place  # negative when the last correction was in the mistake's own pass
        self._ends_pass = begun and self._in_old_pass >= 0
        self._length = right + 1 + self._ends_pass

    def __len__(self) -> int:
        return self._length

    def row(self, index: int) -> int | None:
        """The row that is visited, or None for the end of a pass."""
        place, key = index - self._in_old_pass, self._cursor.key
        if self._ends_pass and place == 0:
            return None
        if place < 0:
            # A pass draws one random number for each row, so the key of the pass before is that many draws back.
            place, key = place + self._rows, key * pow(RANDOM_MULTIPLIER, -self._rows, RANDOM_MODULUS) % RANDOM_MODULUS
        else:
            place -= self._ends_pass
        return int(_shuffled(self._rows, key)[place]) if self._shuffles else place
