"""Where breakpoints are hit. The run is searched a page at a time, in any order, and no page twice."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from linviz.data import Ints
from linviz.debug.breakpoints import Pulse, Trigger, lead_up, lit_line
from linviz.engine import Block, Run
from linviz.errors import Progress, unwatched
from linviz.narration import Numbers

AT_REST = -1
_MOST_MARKS = 2000


class Place(NamedTuple):
    """A step, or one of the lines that run after it. Places compare in the order in which they happen."""

    step: int
    line: int = AT_REST  # counts in the next step's `lead_up`


class Hit(NamedTuple):
    place: Place
    titles: tuple[str, ...]  # of the breakpoints


class Tally(NamedTuple):
    counts: tuple[int, ...]  # of the steps that hit each trigger
    marks: tuple[int, ...]  # those steps, thinned to what a timeline can show
    complete: bool


def page_size(run: Run) -> int:
    """Steps that can be measured in a few hundredths of a second, and held in a few megabytes."""
    return max(4, min(4096, 50_000_000 // run.stepper.data.X.size, 2_000_000 // run.newest.weights.size))


def stretch(run: Run, first: int, last: int, pulse: Pulse) -> Block:
    """Consecutive steps as one block."""
    blocks = []
    for block in run.blocks(first, last, page_size(run)):
        pulse()
        blocks.append(block)
    fields = zip(*((block.step, block.weights, block.sample, block.epoch) for block in blocks), strict=True)
    step, weights, sample, epoch = map(np.concatenate, fields)
    states = [state for block in blocks for state in block.states]
    return Block(step, weights, sample, epoch, states if len(states) == len(step) else ())


class Search:
    """Several threads may use one at once."""

    def __init__(self, run: Run, triggers: Sequence[Trigger]) -> None:
        self.run, self.triggers = run, triggers
        self._size = page_size(run)
        self._pages: dict[int, list[Ints]] = {}  # for each trigger, its hits counted from the page's first step

    def _page(self, page: int, pulse: Pulse) -> list[Ints]:
        pulse()
        if page not in self._pages:
            first = page * self._size
            # A step on either side, since an event is a difference between neighbours.
            block = stretch(self.run, max(first - 1, 0), first + self._size, pulse)
            self.run.finish(lambda _: pulse(), until=block.step[-1] + 1)  # tests ask where the run ends
            own = slice(bool(first), bool(first) + self._size)
            with np.errstate(all="ignore"):
                masks = [trigger.test(block, pulse)[own] for trigger in self.triggers]
            self._pages[page] = [np.flatnonzero(mask).astype(np.int16) for mask in masks]
        return self._pages[page]

    def tallies(self, around: int = 0, progress: Progress = unwatched) -> Iterator[Tally]:
        """Search all that is known, outward from a step. After each page, sum up what has been found so far."""
        finished, known = self.run.finished, self.run.known
        pages, grain = known // self._size + 1, known // _MOST_MARKS + 1
        counts, marks = np.zeros(len(self.triggers), int), dict[int, int]()
        for done, page in enumerate(sorted(range(pages), key=lambda page: abs(page - around // self._size))):
            hits = self._page(page, partial(progress, done / pages))
            counts += [len(found) for found in hits]
            steps = np.concatenate(hits).astype(int) + page * self._size
            bins, firsts = np.unique(steps // grain, return_index=True)
            marks |= zip(bins.tolist(), steps[firsts].tolist(), strict=True)
            yield Tally(tuple(counts.tolist()), tuple(sorted(marks.values())), finished and done == pages - 1)

    def next_hit(
        self, start: Place, way: int, progress: Progress = unwatched, cleared: Callable[[int], object] = int
    ) -> Hit | None:
        """The nearest hit after `start`, or before it. `cleared` is told each step up to which there is none."""
        nearest = start.step + (way > 0 or start.line != AT_REST)
        page = nearest // self._size

        def pulse() -> None:
            whole = self.run.known - start.step if way > 0 else start.step
            progress(min(1, abs(page * self._size - start.step) / max(whole, self._size)))

        while page >= 0 and not (self.run.finished and max(page * self._size, nearest * way) > self.run.known):
            first, hits = page * self._size, self._page(page, pulse)
            steps = np.unique(np.concatenate(hits)).astype(int) + first
            for step in steps[(steps - nearest) * way >= 0][::way].tolist():
                fired = [each for each, found in zip(self.triggers, hits, strict=True) if step - first in found]
                if hit := self._within(step, fired, start, way, pulse):
                    return hit
            cleared(first + self._size - 1 if way > 0 else first)
            page += way
        return None

    def _within(self, step: int, fired: list[Trigger], start: Place, way: int, pulse: Pulse) -> Hit | None:
        """The nearest hit beyond `start` among this step and the lines that lead up to it."""
        by_line = {each.line: each.title for each in fired if each.line is not None}
        lit = lit_line(self.run, step) if by_line else None
        titles = tuple(each.title for each in fired if each.line in (None, lit))
        rest = Place(step)
        at_rest = Hit(rest, titles) if titles and (rest > start if way > 0 else rest < start) else None
        if not by_line or (at_rest and way < 0):
            return at_rest
        stories = lead_up(self.run, step, Numbers())
        lines = range(len(stories))
        if start.step == step - 1:
            lines = lines[start.line + 1 :] if way > 0 else lines[: start.line]
        for line in lines[::way]:
            pulse()
            if (title := by_line.get(stories[line].line)) is not None:
                return Hit(Place(step - 1, line), (title,))
        return at_rest
