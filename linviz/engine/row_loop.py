"""The compiled loop that takes a rule's `visit` round the rows, and the way to find its visits again afterwards."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Ints
from linviz.engine.state import HUGE
from linviz.numerics.compiling import CompiledLoop
from linviz.numerics.row_arithmetic import copy_into

RANDOM_MODULUS = 2**31 - 1  # of the "minimal standard" generator, whose products fit in 64 bits
RANDOM_MULTIPLIER = 48271
_NEXT_SEARCH = 16807  # that generator's other multiplier, which leads from the key of one random search to the next
_DRAW_COST = 16  # visits: rows that are drawn at random are not in the processor's cache


class Cursor(NamedTuple):
    """Where the loop stands. It has always looked ahead to the next mistake."""

    row: int = -1  # the last correction,
    visit: int = 0  # and how many visits came before it
    next_row: int = -1  # the same for the next mistake; −1 after a clean pass
    next_visit: int = 0
    place: int = 0  # of the next mistake, in this pass's order
    key: int = 0  # from which this pass's order follows: a random one's seed, or else the row that comes first
    epoch: int = 1
    corrections: int = 0  # in this epoch so far,
    corrections_before: int = 0  # and in the whole epoch before it
    work: int = 0  # in visits


def shuffle(order: Any, key: int) -> None:
    """Fisher and Yates's shuffle. The last two places of `order` hold this key and the next one."""
    m = len(order) - 2
    order[m] = key
    for i in range(m):
        key = key * RANDOM_MULTIPLIER % RANDOM_MODULUS
        j = key % (i + 1)
        order[i] = order[j]
        order[j] = i
    order[m + 1] = key


def draw(order: Any, place: int, key: int) -> int:
    """One step of a shuffle, which brings a row that is not yet drawn to this place. Return the next key."""
    key = key * RANDOM_MULTIPLIER % RANDOM_MODULUS
    other = place + key % (len(order) - 2 - place)
    order[place], order[other] = order[other], order[place]
    return key


def put_back(order: Any, drawn: int) -> None:
    """Sort the rows again after so many draws, in a time that does not grow with the rest."""
    for place in range(drawn):
        if order[place] >= drawn:
            order[order[place]] = order[place]
        order[place] = place


def first_order(order: str, rows: int, key: int) -> Ints:
    """The loop's array of rows, with two more places for `shuffle`. It is empty where they are visited as listed."""
    if order == "shuffle":
        return np.zeros(rows + 2, np.int64)
    if order == "random":
        return np.arange(rows + 2, dtype=np.int64)
    return (np.arange(rows + 2 if key else 0, dtype=np.int64) + key) % rows


@cache
def row_loop(
    visit: Callable[..., bool], after_update: Callable[..., int], may_diverge: bool, draws: bool = False
) -> CompiledLoop:
    """With `draws`, each search tries the rows in a new random order, so every mistake is as likely to be found."""

    def correct(stride: int, X: Any, y: Any, rule: Any, plan: Any, cursor: Any, arrays: Any, memory: Any) -> Any:
        """Correct w until a limit is met. Return how often, and the new cursor."""
        restart, shuffles, every, every_epochs, most_corrections, last_visit, most_work = plan
        row, this_visit, next_row, next_visit, place, key, epoch, count, before, work = cursor
        w, saved, order, trail, causes = arrays  # `trail` is empty unless it is kept
        m, made = len(X), 0
        stride = stride // _DRAW_COST if draws else stride
        most_work = min(most_work, work + stride * len(rule.rate) // (w.size * (X.shape[1] + 8)) + 1)
        if shuffles and order[m] != key:
            shuffle(order, key)
        if next_row >= 0:
            visit(w, X, y, next_row, rule)  # the mistake that the last call found
        while True:
            lasted = next_visit - this_visit
            if next_row >= 0:
                row, this_visit = next_row, next_visit
                while this_visit >= epoch * m:
                    epoch, count, before = epoch + 1, 0, count
                if len(trail):
                    copy_into(trail[made], w)
                    causes[made, 0], causes[made, 1] = row, epoch
                made, count, next_visit = made + 1, count + 1, next_visit + 1
                place = 0 if restart else place + 1
                key = key * _NEXT_SEARCH % RANDOM_MODULUS if draws else key
                for j in range(w.size if may_diverge else 0):
                    if not abs(w.flat[j]) < HUGE:
                        return made, (int(row), this_visit, -1, next_visit, place, key, epoch, count, before, work)
            if every and (count <= 1 or (epoch <= every_epochs and (every == 1 or count % every == 1))):
                work += after_update(w, X, y, rule, memory, lasted)

            # A mistake that comes after so many right rows is past a limit. It is found, but its correction is undone.
            allowed = 0 if made >= most_corrections else max(0, min(last_visit - next_visit, most_work - work - 2))
            right, pause = 0, place  # one test in each visit serves both for that limit and for the end of a pass
            dice = key
            while True:
                if place == pause:
                    if right == allowed:
                        copy_into(saved, w)
                    if place == m and right >= m:
                        next_row = -1
                        break
                    if place == m and shuffles:
                        key = int(order[m + 1])
                        shuffle(order, key)
                    place = 0 if place == m else place
                    pause = min(m, place + allowed - right) if right < allowed else m
                if draws:
                    dice = draw(order, place, dice)
                next_row = order[place] if len(order) else place
                if visit(w, X, y, max(next_row, 0), rule):  # so numba skips its test for an index from the end
                    break
                place, right = place + 1, right + 1
            if draws:
                put_back(order, min(place + 1, m))
            next_visit, work = next_visit + right, work + right + 2
            if right >= allowed:
                copy_into(w, saved)
            if right >= allowed or next_row < 0:
                return made, (int(row), this_visit, int(next_row), next_visit, place, key, epoch, count, before, work)

    return CompiledLoop(correct)


@lru_cache(maxsize=2)
def _shuffled(rows: int, key: int) -> Ints:
    order = [0] * (rows + 2)
    shuffle(order, key)
    return np.array(order)


@lru_cache(maxsize=2)
def _drawn(rows: int, key: int, count: int) -> Ints:
    order = list(range(rows + 2))
    for place in range(count):
        key = draw(order, place, key)
    return np.array(order[:count])


class Visits:
    """From just after the cursor's last correction, up to and including its next mistake.

    They cross the end of at most one pass, since a whole pass without a mistake ends the run.
    """

    def __init__(self, cursor: Cursor, rows: int, order: str) -> None:
        self._key, self._rows, self._order, self._searched = cursor.key, rows, order, min(cursor.place + 1, rows)
        begun = cursor.row >= 0
        right = cursor.next_visit - cursor.visit - begun
        self._in_old_pass = right - cursor.place  # negative when the last correction was in the mistake's own pass
        self._ends_pass = begun and self._in_old_pass >= 0
        self.count = right + 1 + self._ends_pass

    def row(self, index: int) -> int | None:
        """The row that is visited, or None for the end of a pass."""
        place, key = index - self._in_old_pass, self._key
        if self._ends_pass and place == 0:
            return None
        in_old_pass = place < 0
        place += self._rows if in_old_pass else -self._ends_pass
        if self._order == "random":
            return int(_drawn(self._rows, key, self._searched)[place])
        if self._order != "shuffle":
            return (key + place) % self._rows
        if in_old_pass:  # a pass draws one random number for each row, so its key is that many draws back
            key = key * pow(RANDOM_MULTIPLIER, -self._rows, RANDOM_MODULUS) % RANDOM_MODULUS
        return int(_shuffled(self._rows, key)[place])
