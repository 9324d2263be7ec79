"""Guess which column is the label. Each rule names candidates, and the rules are in order of how much they say."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from linviz.data.dataset import Label
from linviz.data.labels import loose
from linviz.data.limits import MAX_CLASSES
from linviz.data.names import folded
from linviz.data.reading.header import label_rank
from linviz.data.reading.labels import class_keys, is_gap
from linviz.data.reading.table import Body

FEW = 100  # the most classes that a guessed label may have
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}")


class LabelRules:
    def __init__(self, body: Body, free: list[int], usable: list[int]) -> None:
        """`free` are the columns that have no other role yet, and `usable` those that could be features."""
        self.body, self.count = body, cache(self._count)
        self.measured = [j for j in usable if body.numeric[j]]
        filled = [j for j in range(body.width) if body.filled[j] and not body.sparse[j]]
        self.free = sorted(set(free) & set(filled) - set(usable if len(usable) == 1 else ())) if usable else []
        first = next((j for j in filled if not body.numeric[j] or j in usable), None)
        self.ends = [j for j in (*filled[-1:], first) if j is not None and j in self.free]
        self.last = [j for j in self.ends[:1] if j == filled[-1]]
        self.words = [j for j in (*self.ends, *self.free) if not body.numeric[j] and not _DATE.match(body.cells[0, j])]
        if not self.measured and 2 * len(usable) > body.width:  # a table of yes and no, in which other words stand out
            self.words = [j for j in self.words if j not in usable] or self.words

    def guess(self, needed: bool, prefer_two: bool, classes: Sequence[Label] | None) -> int | None:
        named = [*self.named(0), *self.named(1), *self.named_with_odd_classes()]
        found = [*named, *self.last_of_words(), *self.last_of_numbers(), *self.other_words(), *self.numbers_at_an_end()]
        if needed and (prefer_two or not found):
            found += self.anything_that_repeats()
        if classes is not None:
            wanted = set(map(loose, classes))
            found.sort(key=lambda j: wanted.isdisjoint(map(loose, self.body.words(j))))
        elif prefer_two and not named:
            # Under a header, 1 and 2 at the end are more often a site or a sex than 0 and 1 at the start are.
            weak = self.body.header and self.body.numeric[found[:1]].all()
            found.sort(key=lambda j: (self.count(j) != 2, weak and not (j in self.ends and self._is_binary(j))))
        return found[0] if found else None

    def named(self, rank: int) -> Iterator[int]:
        """It is called `class`, `outcome` or the like."""
        for j in self._of_rank(rank):
            if folded(self.body.titles[j]) == "y" and self.body.numeric[j]:  # as often a coordinate as a label
                few = self._repeats(j) and self.count(j) <= 10 and len(self.measured) > 2
                if (few or self._is_binary(j)) and "x" not in map(folded, self.body.titles):
                    yield j
            elif self._repeats(j) or 1 <= self.count(j) <= (FEW if rank == 0 and self.body.numeric[j] else 3):
                yield j

    def named_with_odd_classes(self) -> Iterator[int]:
        """Too many for a classifier, which will say so; or a few that are not whole numbers."""
        for j in self._of_rank(0):
            if 2 * len(self.body.words(j)) <= min(self.body.rows, 3_000) or self.body.whole_numbers(j, MAX_CLASSES):
                yield j

    def last_of_words(self) -> list[int]:
        return [j for j in self.last if j in self.words and self._repeats(j)]

    def last_of_numbers(self) -> list[int]:
        """0 and 1, or any class numbers where files without a header keep them."""
        return [j for j in self.last if j in self.numbers_at_an_end() and (self._is_binary(j) or not self.body.header)]

    def other_words(self) -> Iterator[int]:
        for j in filter(self._repeats, self.words):
            if j in self.ends or (self.count(j) <= 20 and self.body.filled[j] == self.body.rows):
                yield j

    def numbers_at_an_end(self) -> list[int]:
        return [j for j in self.ends if self._is_coded(j) or (self._is_binary(j) and len(self.measured) > 2)]

    def anything_that_repeats(self) -> Iterator[int]:
        """The weak guesses, for when there must be a label."""
        yield from (j for j in self.ends if self._repeats(j) and self.count(j) <= 30)
        yield from (j for j in self.free[::-1][:2_000] if self.body.header and self._repeats(j) and self.count(j) == 2)
        yield from (j for j in self.ends if 1 <= self.count(j) < min(max(self.body.rows, 3), 10))

    def _of_rank(self, rank: int) -> list[int]:
        return [j for j in reversed(self.free) if label_rank(self.body.titles[j]) == rank]

    def _count(self, j: int) -> int:
        """Its classes, or 0 if it has too many."""
        if self.body.numeric[j]:
            return len(self.body.whole_numbers(j, FEW))
        words = self.body.words(j)
        return len(set(class_keys([word for word in words if not is_gap(word, False)]))) if len(words) <= FEW else 0

    def _repeats(self, j: int) -> bool:
        return 2 <= self.count(j) <= max(2, self.body.rows // 2) and self.count(j) < self.body.rows

    def _is_binary(self, j: int) -> bool:
        return self.body.whole_numbers(j, 2) in ({0, 1}, {-1, 1})

    def _is_coded(self, j: int) -> bool:
        """Small whole numbers beside measurements; in a table of ratings, every column is like that."""
        codes = self.body.whole_numbers(j, 10)
        if not 2 <= len(codes) <= self.body.rows // 3 or min(codes) < 0 or max(codes) > 10:
            return False
        in_order = min(codes) <= 1 and max(codes) - min(codes) == len(codes) - 1
        others = [k for k in self.measured[:51] if k != j][:50]
        alike = sum(bool(self.body.whole_numbers(k, min(2 * len(codes) - 1, 10))) for k in others)
        return (in_order or (j in self.last and not self.body.header)) and len(others) >= 2 and 2 * alike < len(others)
