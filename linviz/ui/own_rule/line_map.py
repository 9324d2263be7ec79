"""Where the lines of one version of a file are in another."""

from difflib import SequenceMatcher

_MOST_COMPARED = 300  # changed lines; comparing more could keep the window waiting


class LineMap:
    """Call it with a line of the old text, from 1. A line that was rewritten maps to what took its place."""

    def __init__(self, old: str, new: str) -> None:
        # Each is a stretch of old lines and the stretch of new ones that stands for it, from 0 and without its end.
        self._stretches: list[tuple[int, int, int, int]] = []
        self._last = new.count("\n") + 1
        if old == new:
            return
        before, after = old.split("\n"), new.split("\n")
        head = _shared(before, after)
        tail = _shared(before[head:][::-1], after[head:][::-1])
        old_end, new_end = len(before) - tail, len(after) - tail
        if max(old_end, new_end) - head > _MOST_COMPARED:
            self._stretches = [(head, old_end, head, new_end)]
        else:
            # Stripped, so that a line which was only indented is still the same line.
            changed = [line.strip() for line in before[head:old_end]], [line.strip() for line in after[head:new_end]]
            codes = SequenceMatcher(None, *changed).get_opcodes()
            self._stretches = [(head + a, head + b, head + c, head + d) for _, a, b, c, d in codes]
        self._stretches.append((old_end, len(before), new_end, len(after)))

    def __call__(self, line: int) -> int | None:
        """None if the line is gone."""
        for old_start, old_end, new_start, new_end in self._stretches:
            if old_start < line <= old_end:
                return min(new_start + line - old_start, new_end) if new_end > new_start else None
        return line if 0 < line <= self._last else None


def _shared(first: list[str], second: list[str]) -> int:
    """How many lines they have in common at their start."""
    differing = (place for place, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))
