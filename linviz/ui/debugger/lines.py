"""Stepping by one line of pseudo-code. Between two steps the plot keeps the earlier one's weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linviz.debug.breakpoints import lead_up
from linviz.debug.search import AT_REST, Place
from linviz.document import Player
from linviz.narration import Story
from linviz.numerics.compiling import no_compiling
from linviz.ui.panels.explain import ExplainPanel
from linviz.views import Mark, Moment, Scatter, View, Viewport


class LineStepper:
    def __init__(self, player: Player, explain: ExplainPanel) -> None:
        self._player, self._session, self._explain = player, player.session, explain
        self._line = AT_REST
        self._after = (self._session.run, 0)  # the run and the step that `_line` follows
        player.leaving.connect(self._leave)
        self._session.stepped.connect(self._follow)
        self._session.looked.connect(self._follow)

    @property
    def place(self) -> Place:
        return Place(self._session.step, self._line)

    def _stories(self, step: int) -> Sequence[Story]:
        """Of the lines that run after a step."""
        run = self._session.run
        if run is None or not 0 <= step < run.known:
            return ()
        with no_compiling():
            return lead_up(run, step + 1, self._session.look.write)

    def move(self, way: int) -> None:
        step, line = self.place
        if way < 0 and line == AT_REST:
            step, line = step - 1, len(self._stories(step - 1))
        if step < 0:
            return
        if line + way < len(self._stories(step)):
            self.go(Place(step, line + way))
        else:
            self._player.nudge(1)

    def go(self, place: Place) -> None:
        self._player.jump(place.step)
        self._line, self._after = place.line, (self._session.run, place.step)
        self._follow()
        self._session.redraw()

    def _leave(self) -> None:
        if self._line != AT_REST:
            self._line = AT_REST
            self._explain.follow()

    def _follow(self) -> None:
        if self._after != (self._session.run, self._session.step):
            self._line = AT_REST
        if self._line != AT_REST:
            stories, step = self._stories(self._session.step), self._session.step
            story = stories[self._line]
            where = f"On the way to step {step + 1:,}: line {self._line + 1:,} of {len(stories) + 1:,}"
            self._explain.tell(replace(story, status="  ·  ".join(filter(None, (where, story.status)))))

    def overlay(self, view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
        row, run = self._explain.story.row, self._session.run
        if self._line == AT_REST or row is None or run is None or not isinstance(view, Scatter):
            return []
        number = run.stepper.data.row_number(row)
        return view.rings(moment, [number], "accent", 16, 3, text=f"visiting {number:,}")
