"""Pin and fork runs, and keep the pinned ones computed and in time with the run on stage."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from linviz.document import Demo, Job, Player, Stage
from linviz.document.pinning import FinishedRun, PinnedRuns, forked, other_pins, pinned, unpinned, with_pin_opened
from linviz.engine import Run
from linviz.errors import InputError
from linviz.views import Mark, Moment, View, Viewport


@dataclass(eq=False)
class _Entry:
    demo: Demo
    layout: tuple[object, ...] = ()  # of the view that was last asked for
    job: Job | None = None
    finished: FinishedRun | None = None
    problem: str = ""


class Pins(QObject):
    added = Signal()  # the user has pinned or forked the run
    arrived = Signal()  # a run has been computed, or has failed

    def __init__(self, parent: QObject, player: Player, wants_result: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.session, self.player, self._wants_result = player.session, player, wants_result
        self.overlaid = True  # on the large plot
        self._entries: list[_Entry] = []
        self._overtime = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._overtime.valueChanged.connect(lambda: self.session.redraw())
        self._was_playing = False
        player.changed.connect(self._play_on)
        self.session.changed.connect(self._overtime.stop)
        self.session.changed.connect(self.follow)
        self.session.staged.connect(self.follow)
        self.session.workers.changed.connect(self._note_cancelled)

    def fork(self) -> None:
        session = self.session
        self.player.pause()
        self._add(lambda run: session.change(forked(session.shown, run, session.moment(True).state), about=("start",)))

    def pin(self) -> None:
        def keep(run: Run) -> None:
            demo, pin = pinned(self.session.demo)
            if demo.pins == self.session.demo.pins:
                self.session.notify(f"This run is already pinned, as {pin.name}.")
            else:
                self.session.amend(pins=demo.pins)

        self._add(keep)

    def _add(self, act: Callable[[Run], object]) -> None:
        if self.session.run is None:
            self.session.notify("There is no run yet. Add some points first.")
            return
        try:
            act(self.session.run)
            self.added.emit()
        except InputError as problem:
            self.session.refuse(problem)

    def unpin(self, name: str) -> None:
        demo = unpinned(self.session.demo, name)
        self.session.amend(pins=demo.pins, fork=demo.fork)

    def open(self, name: str) -> None:
        for pin in self.session.demo.pins:
            if pin.name == name:
                self.session.change(with_pin_opened(self.session.demo, pin))

    def set_side_by_side(self, on: bool) -> None:
        self.session.amend(side_by_side=on)
        if on and not other_pins(self.session.demo):
            self.session.notify("Pinned runs will be shown beside this one, once it differs from them.")

    def follow(self) -> None:
        demo, stage = self.session.shown, self.session.stage
        wanted = [pin.demo for pin in demo.pins]
        if wanted and stage.complete and stage.run and self._wants_result():
            wanted.append(demo)
        before, self._entries = self._entries, []
        for run in wanted:
            if self._entry(run) is None:
                self._entries.append(next((old for old in before if old.demo.same_run(run)), _Entry(run)))
        for entry in before:
            if entry not in self._entries and entry.job is not None:
                entry.job.cancel()
        for entry in self._entries:
            if entry.layout != demo.look.layout:
                earlier = entry.finished.stage if entry.finished else None
                self._compute(entry, stage if entry.demo.same_run(stage.demo) else earlier)

    def _compute(self, entry: _Entry, earlier: Stage | None) -> None:
        def finish(finished: FinishedRun | InputError) -> None:
            entry.job = None
            if isinstance(finished, FinishedRun):
                entry.finished = finished
            else:
                entry.problem = str(finished)
            self.arrived.emit()
            self.session.redraw()

        def work(job: Job) -> FinishedRun:
            return FinishedRun.of(entry.demo, look, earlier, job.progress)

        look = self.session.look
        if entry.job is not None:
            entry.job.cancel()
        entry.layout, entry.problem = look.layout, ""
        entry.job = self.session.workers.start("Comparing", work, finish, finish)

    def _note_cancelled(self) -> None:
        for entry in self._entries:
            if entry.job is not None and entry.job.cancelled:
                entry.job, entry.layout, entry.problem = None, (), "Cancelled."
                self.arrived.emit()

    def _entry(self, demo: Demo) -> _Entry | None:
        return next((entry for entry in self._entries if entry.demo.same_run(demo)), None)

    def finished(self, demo: Demo) -> FinishedRun | None:
        entry = self._entry(demo)
        return entry.finished if entry else None

    def problem(self, demo: Demo) -> str:
        entry = self._entry(demo)
        return entry.problem if entry else ""

    @property
    def runs(self) -> PinnedRuns:
        """Of the pins that have been computed so far."""
        demo = self.session.shown
        runs = {pin: finished for pin in other_pins(demo) if (finished := self.finished(pin.demo))}
        running = self._overtime.state() == QVariantAnimation.State.Running
        return PinnedRuns(demo, runs, self._overtime.currentValue() if running else 1.0)

    def _play_on(self) -> None:
        """When playback reaches the end, longer pins run on instead of jumping to theirs."""
        was_playing, self._was_playing = self._was_playing, self.player.direction > 0
        self._overtime.stop()
        ended = was_playing and not self._was_playing and self.session.step == self.session.known
        if ended and self.player.motion and (steps := self.runs.steps_beyond(self.session.known)):
            self._overtime.setDuration(min(3000, 300 * steps))
            self._overtime.start()

    def overlay(self, view: View[Any], live: Moment, viewport: Viewport) -> list[Mark]:
        return self.runs.overlay(view, live, viewport) if self.overlaid and self._entries else []
