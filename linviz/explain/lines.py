"""A long run of stories, each made only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import overload

from linviz.explain.story import Story


class Lines(Sequence[Story]):
    def __init__(self, length: int, make: Callable[[int], Story]) -> None:
        self._places, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Story: ...
    @overload
    def __getitem__(self, index: slice) -> list[Story]: ...
    def __getitem__(self, index: int | slice) -> Story | list[Story]:
        if isinstance(index, slice):
            return [self._make(place) for place in self._places[index]]
        return self._make(self._places[index])

    def then(self, *more: Story) -> Lines:
        return Lines(len(self) + len(more), lambda place: self[place] if place < len(self) else more[place - len(self)])
