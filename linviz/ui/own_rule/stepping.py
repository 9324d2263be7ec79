"""Where in the user's code the window is: a line event of its trail, kept in step with the player."""

from __future__ import annotations

from collections.abc import Callable, Collection

import numpy as np

from linviz.data import Ints
from linviz.debug.rules.trail import Trail
from linviz.document import Player
from linviz.document.events import Signal
from linviz.ui.own_rule.line_map import LineMap


class Stepping:
    """It is also a gate, which pauses playback at a breakpoint."""

    def __init__(self, player: Player, stops: Callable[[], Collection[int]]) -> None:
        self.moved = Signal()
        self._player, self._session, self._stops = player, player.session, stops
        self.trail: Trail | None = None
        self._between: tuple[int, int] | None = None  # a step and an event, unless it is just at that step's update
        self._ahead: int | None = None  # while playing, the event to pause at
        self._way = 0
        player.gates.append(self)
        player.step_handlers.append(self._step)
        player.leaving.connect(self._leave)
        player.changed.connect(self._follow_player)
        player.barred.connect(self._land)
        self._session.stepped.connect(self.moved.emit)

    def update_event(self, step: int) -> int | None:
        """None if the step lies beyond the lines that were kept."""
        trail = self.trail
        if trail is None or step >= len(trail.updates) or not 0 <= trail.updates[step] < len(trail.lines):
            return None
        return int(trail.updates[step])

    @property
    def event(self) -> int | None:
        step = self._session.step
        return self._between[1] if self._between and self._between[0] == step else self.update_event(step)

    @property
    def at_update(self) -> bool:
        return self.event == self.update_event(self._session.step)

    def load(self, trail: Trail | None, lines: LineMap | None = None) -> None:
        """With the `lines` from an earlier version of the same file, go on from the same line if it is still run."""
        old, between, self.trail = self.trail, self._between, trail
        self._between = self._ahead = None
        if old is not None and trail is not None and lines is not None and between is not None:
            step, event = between
            returns, line = bool(old.returns[event]), int(old.lines[event])
            earlier = int((_visits(old, step, line, returns) < event).sum())
            if step < len(trail.updates) and len(visits := _visits(trail, step, lines(line) or 0, returns)):
                self._between = step, int(visits[min(earlier, len(visits) - 1)])

    def go(self, event: int) -> None:
        if self.trail is not None:
            step = min(self.trail.step_at(event), self._session.known)
            self._player.jump(step)
            self._between = step, event
            self.moved.emit()
            self._session.redraw()

    def move(self, how: Callable[[Trail, int, int], int | None], way: int) -> None:
        """`how` is one of the trail's ways to move. Beyond the lines that were kept, it moves by an update."""
        trail, event = self.trail, self.event
        if trail is None:
            return
        goal = None if event is None else how(trail, event, way)
        if goal is not None and goal != event:
            self.go(goal)
        elif event is None or (way > 0 and self._session.step < self._session.known):
            self._player.nudge(way)

    def next_hit(self, way: int) -> int | None:
        trail, event, stops = self.trail, self.event, self._stops()
        if trail is None or not stops or (event is None and way > 0):
            return None
        return trail.next_at(len(trail.lines) if event is None else event, stops, way)

    def hit_within_step(self, way: int) -> bool:
        """Go to a breakpoint that comes before the next update. At either end, Play would start again and miss it."""
        hit = None if self._player.direction else self.next_hit(way)
        if hit is None or self.trail is None or self.trail.step_at(hit) != self._session.step:
            return False
        self.go(hit)
        return True

    def _step(self, way: int) -> bool:
        """From between two updates, Back goes to the earlier one, and after the last there is only the end."""
        event, update = self.event, self.update_event(step := self._session.step)
        if self.trail is None or event is None or update is None or event == update:
            return False
        if (update - event) * way > 0:
            self.go(update)
        elif way > 0 and step == self._session.known:
            self.go(len(self.trail.lines) - 1)
        return (update - event) * way > 0 or step == (self._session.known if way > 0 else 0)

    def _leave(self) -> None:
        if self._between is not None:
            self._between = None
            self.moved.emit()

    def _follow_player(self) -> None:
        way = self._player.direction
        if way and way != self._way:
            self._ahead = self.next_hit(way)
        self._way = way
        self.moved.emit()

    def look_ahead(self) -> None:
        """The breakpoints have changed."""
        if self._way:
            self._ahead = self.next_hit(self._way)

    def cleared(self, step: int, goal: int) -> int:
        return goal

    def barrier(self, step: int, goal: int) -> int | None:
        if self.trail is None or self._ahead is None:
            return None
        stop = self.trail.step_at(self._ahead)
        return stop if (goal - stop) * self._way >= 0 else None

    def _land(self) -> None:
        ahead, self._ahead = self._ahead, None
        if self.trail is not None and ahead is not None and self.trail.step_at(ahead) == self._session.step:
            self.go(ahead)


def _visits(trail: Trail, step: int, line: int, returns: bool) -> Ints:
    """The events on this line that belong to this step."""
    first = int(trail.updates[step]) if step else 0
    events = slice(first, int(trail.updates[step + 1]) if step + 1 < len(trail.updates) else None)
    return first + np.flatnonzero((trail.lines[events] == line) & (trail.returns[events] == returns))


def trail_of_updates(lines: Ints) -> Trail:
    """For a saved recording, which knows only the line of each update."""
    count = len(lines)
    return Trail(lines=lines, depths=np.zeros(count, int), returns=np.zeros(count, bool), updates=np.arange(count))
