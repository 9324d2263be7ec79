"""The demo's breakpoints at work: changing them, marking their hits, and pausing at them."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from linviz.debug.breakpoints import MOST_BREAKPOINTS, Breakpoint, Trigger, on_line, trigger
from linviz.debug.search import AT_REST, Hit, Search, Tally
from linviz.document import Job, JobSlot, Player
from linviz.engine import Run
from linviz.errors import InputError
from linviz.narration import narrator
from linviz.ui.debugger.lines import LineStepper
from linviz.views import Mark, Moment, Scatter, View, Viewport


class Breakpoints(QObject):
    changed = Signal()  # the breakpoints, or what they mean for the run
    counted = Signal()  # the tally
    landed = Signal(str)  # where, and at which breakpoints
    said = Signal(str)  # why something was not done

    def __init__(self, parent: QObject, player: Player, lines: LineStepper) -> None:
        super().__init__(parent)
        self._player, self._lines, self.session = player, lines, player.session
        self.meanings: dict[Breakpoint, Trigger | str] = {}  # or else why it does not suit the run
        self.tally: Tally | None = None
        self._run: Run | None = None
        self._search: Search | None = None
        self._marking, self._seeking = (JobSlot(self.session.workers, self.session.refuse) for _ in range(2))
        self._continuing, self._owed = 0, 0  # the way of a Continue that is searching, and presses since it began
        # While playing: the hit to pause at, once it is found, and the step up to which there is none.
        self._ahead: Hit | None = None
        self._clear: int | None = None
        self._way = 0
        player.gates.append(self)
        player.changed.connect(self._follow_player)
        player.barred.connect(lambda: self._land(self._ahead) if self._ahead else None)
        player.leaving.connect(self._abandon_continue)
        self.session.changed.connect(self.follow)
        self.session.staged.connect(self._mark)

    def follow(self) -> None:
        run, breakpoints = self.session.run, self.session.shown.breakpoints[:MOST_BREAKPOINTS]
        if run is self._run and list(dict.fromkeys(breakpoints)) == list(self.meanings):
            return
        self._run, self.meanings = run, {each: self._meaning(each) for each in breakpoints}
        active = [meaning for each, meaning in self.meanings.items() if each.enabled and isinstance(meaning, Trigger)]
        self._search = Search(run, active) if run is not None and active else None
        self.tally, self._way = None, 0
        self._seeking.cancel()
        self._marking.cancel()
        self.changed.emit()
        self.counted.emit()
        self._follow_player()
        self._mark()

    def _meaning(self, breakpoint: Breakpoint) -> Trigger | str:
        try:
            return self._checked(breakpoint)
        except InputError as error:
            return str(error)

    def _checked(self, breakpoint: Breakpoint) -> Trigger:
        if self.session.run is None:
            raise InputError("There is no run yet.")
        return trigger(breakpoint, self.session.run, self.session.stage.overview)

    def count(self, breakpoint: Breakpoint) -> int | None:
        """Its hits so far, if it is being searched for."""
        meaning, search = self.meanings.get(breakpoint), self._search
        if search is None or self.tally is None or meaning not in search.triggers:
            return None
        return self.tally.counts[search.triggers.index(meaning)]

    def add(self, breakpoint: Breakpoint) -> None:
        """Raises InputError if it does not suit the run. One that is there already is enabled."""
        meaning, present = self._checked(breakpoint), self.session.demo.breakpoints
        if meaning.line is not None and self._run is not None:
            breakpoint = on_line(narrator(self._run).code, meaning.line)
        if (disabled := replace(breakpoint, enabled=False)) in present:
            self.enable(disabled, True)
        elif len(present) >= MOST_BREAKPOINTS:
            raise InputError(f"There may be at most {MOST_BREAKPOINTS} breakpoints.")
        elif breakpoint not in present:
            self.session.amend(breakpoints=(*present, breakpoint))

    def enable(self, breakpoint: Breakpoint, on: bool) -> None:
        present = self.session.demo.breakpoints
        self.session.amend(breakpoints=tuple(replace(b, enabled=on) if b == breakpoint else b for b in present))

    def remove(self, *unwanted: Breakpoint) -> None:
        self.session.amend(breakpoints=tuple(b for b in self.session.demo.breakpoints if b not in unwanted))

    def toggle(self, breakpoint: Breakpoint) -> None:
        """For one on a line or on a point."""
        try:
            new = self._checked(breakpoint)
            same = [each for each, old in self.suited().items() if (old.line, old.row) == (new.line, new.row)]
            self.remove(*same) if same else self.add(breakpoint)
        except InputError as error:
            self.said.emit(str(error))

    def suited(self) -> dict[Breakpoint, Trigger]:
        return {each: meaning for each, meaning in self.meanings.items() if isinstance(meaning, Trigger)}

    def overlay(self, view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
        if self._run is None or not isinstance(view, Scatter):
            return []
        rows = [meaning.row for each, meaning in self.suited().items() if each.enabled and meaning.row is not None]
        return view.rings(moment, map(self._run.stepper.data.row_number, rows), "error", 8.5, 2.5, label="breakpoint")

    def _mark(self) -> None:
        """Pages that were searched are kept, so beginning again loses nothing."""
        search, step = self._search, self.session.step
        if search is None or self._seeking.busy or (self.tally is not None and self.tally.complete):
            return

        def work(job: Job) -> Tally:
            told = time.monotonic()
            for tally in search.tallies(step, job.progress):
                if time.monotonic() - told > 0.2:
                    told = time.monotonic()
                    job.post(self._count, tally)
            return tally

        self._marking.start("Marking the hits", work, self._count)

    def _count(self, tally: Tally) -> None:
        self.tally = tally
        self.counted.emit()

    def _seek(self, search: Search, way: int, found: Callable[[Hit | None], object]) -> None:
        """The search for the next hit has the processor to itself."""
        place, self._continuing = self._lines.place, 0
        self._marking.cancel()

        def work(job: Job) -> Hit | None:
            return search.next_hit(place, way, job.progress, lambda step: job.post(setattr, self, "_clear", step))

        def done(hit: Hit | None) -> None:
            self._seeking.job = None
            found(hit)
            self._mark()

        self._seeking.start("Looking for the next hit", work, done)

    def go_on(self, way: int, more: int = 0) -> None:
        """Jump to the next hit, or to the one before; and then to `more` further ones."""

        def found(hit: Hit | None) -> None:
            if hit is None:
                self.said.emit(f"No breakpoint is hit {'after' if way > 0 else 'before'} this point.")
            else:
                self._land(hit)
                if self._owed:
                    self.go_on(way, self._owed - 1)

        if self._seeking.job is not None and self._seeking.busy and self._continuing == way:
            # Two quick presses mean two hits. A press during a long search is only impatience.
            self._owed += time.monotonic() - self._seeking.job.began < 0.25
            return
        if self._search is None:
            self.said.emit("No breakpoint is in force. Click to the left of a line of pseudo-code, or press Ctrl+B.")
            return
        self._player.pause()
        if way > 0:
            self.session.resume()
        self._seek(self._search, way, found)
        self._continuing, self._owed = way, more

    def _abandon_continue(self) -> None:
        """The user has gone elsewhere, and would not want to be pulled away."""
        if not self._way and self._seeking.busy:
            self._seeking.cancel()
            self._mark()

    def _land(self, hit: Hit) -> None:
        self._lines.go(hit.place)
        step, line = hit.place
        where = f"at step {step:,}" if line == AT_REST else f"on the way to step {step + 1:,}"
        self.landed.emit(f"Stopped {where}  ·  {'; '.join(hit.titles)}")

    def _follow_player(self) -> None:
        way = self._player.direction if self._search is not None else 0
        if way == self._way:
            return
        self._way = way
        if way and self._search is not None:
            self._ahead, self._clear = None, self.session.step
            self._seek(self._search, way, self._expect)
        else:
            self._abandon_continue()

    def _expect(self, hit: Hit | None) -> None:
        self._ahead, self._clear = hit, None

    def cleared(self, step: int, goal: int) -> int:
        if not self._way or self._clear is None:
            return goal
        if not self._seeking.busy:  # cancelled, so there is no telling where to stop
            self._ahead = None
            return step
        return min(goal, max(step, self._clear)) if self._way > 0 else max(goal, min(step, self._clear))

    def barrier(self, step: int, goal: int) -> int | None:
        if self._way and self._clear is not None and not self._seeking.busy:
            return step
        if self._way and self._ahead is not None and (goal - self._ahead.place.step) * self._way >= 0:
            return self._ahead.place.step
        return None
