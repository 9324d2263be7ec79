"""Undo and redo, as two stacks of demos."""

from linviz.document.demo import Demo

_MOST_ENTRIES = 500
_MOST_BYTES = 200_000_000  # of data that only the history still holds


class History:
    def __init__(self) -> None:
        self.past: list[Demo] = []
        self.future: list[Demo] = []
        self._gesture: object = None

    def record(self, before: Demo, gesture: object = None) -> None:
        """Changes in a row with the same `gesture`, such as the frames of one drag, are undone together."""
        self.future.clear()
        if gesture is None or gesture != self._gesture or not self.past:
            self.past.append(before)
        self._gesture = gesture
        while len(self.past) > _MOST_ENTRIES or (len(self.past) > 2 and self._bytes() > _MOST_BYTES):
            del self.past[0]

    def _bytes(self) -> int:
        return sum({id(demo.data.X): demo.data.X.nbytes for demo in self.past}.values())

    def travel(self, present: Demo, back: bool) -> Demo | None:
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        self._gesture = None
        target.append(present)
        return source.pop()
