"""Keep the pinned runs computed, and in time with the run on stage."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from linviz.demo.company import Company
from linviz.demo.document import Demo
from linviz.demo.following import Followed, follow
from linviz.demo.pinning import other_pins
from linviz.demo.staging import Stage
from linviz.errors import InputError
from linviz.ui.player import Player
from linviz.ui.workers import Job
from linviz.views.marks import Mark
from linviz.views.view import Moment, View, Viewport


@dataclass(eq=False)
class _Entry:
    demo: Demo
    layout: tuple[object, ...] = ()  # of the view that was last asked for
    job: Job | None = None
    followed: Followed | None = None
    problem: str = ""


class Together(QObject):
    arrived = Signal()  # a run has been computed, or has failed

    def __init__(self, player: Player, wants_result: Callable[[], bool]) -> None:
        super().__init__(player)
        self.session, self._player, self._wants_result = player.session, player, wants_result
        self.overlaid = True  # on the large plot
        self._entries: list[_Entry] = []
        self._overtime = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._overtime.valueChanged.connect(self.session.moved)
        self._was_playing = False
        player.changed.connect(self._play_on)
        self.session.changed.connect(self._overtime.stop)
        self.session.changed.connect(self.follow)
        self.session.staged.connect(self.follow)
        self.session.workers.changed.connect(self._note_cancelled)

    def follow(self) -> None:
        demo, stage = self.session.shown, self.session.stage
        wanted = [pin.demo for pin in demo.pins] + [demo] * bool(stage.complete and stage.run and self._wants_result())
        before, self._entries = self._entries, []
        for run in wanted:
            if self._entry(run) is None:
                self._entries.append(next((old for old in before if old.demo.same_run(run)), _Entry(run)))
        for entry in before:
            if entry not in self._entries and entry.job is not None:
                entry.job.cancel()
        for entry in self._entries:
            if entry.layout != demo.look.layout:
                earlier = entry.followed.stage if entry.followed else None
                self._compute(entry, stage if entry.demo.same_run(stage.demo) else earlier)

    def _compute(self, entry: _Entry, earlier: Stage | None) -> None:
        def finish(followed: Followed | InputError) -> None:
            entry.job = None
            if isinstance(followed, Followed):
                entry.followed = followed
            else:
                entry.problem = str(followed)
            self.arrived.emit()
            self.session.moved.emit()

        look = self.session.look
        if entry.job is not None:
            entry.job.cancel()
        entry.layout, entry.problem = look.layout, ""
        entry.job = self.session.workers.start(
            "Comparing", lambda job: follow(entry.demo, look, earlier, job.progress), finish, finish
        )

    def _note_cancelled(self) -> None:
        for entry in self._entries:
            if entry.job is not None and entry.job.cancelled:
                entry.job, entry.layout, entry.problem = None, (), "Cancelled."
                self.arrived.emit()

    def _entry(self, demo: Demo) -> _Entry | None:
        return next((entry for entry in self._entries if entry.demo.same_run(demo)), None)

    def followed(self, demo: Demo) -> Followed | None:
        entry = self._entry(demo)
        return entry.followed if entry else None

    def problem(self, demo: Demo) -> str:
        entry = self._entry(demo)
        return entry.problem if entry else ""

    @property
    def company(self) -> Company:
        """Of the pins that have been computed so far."""
        demo = self.session.shown
        runs = {pin: followed for pin in other_pins(demo) if (followed := self.followed(pin.demo))}
        running = self._overtime.state() == QVariantAnimation.State.Running
        return Company(demo, runs, self._overtime.currentValue() if running else 1.0)

    def _play_on(self) -> None:
        """When playback reaches the end, longer pins run on instead of jumping to theirs."""
        was_playing, self._was_playing = self._was_playing, self._player.direction > 0
        self._overtime.stop()
        ended = was_playing and not self._was_playing and self.session.step == self.session.known
        if ended and self._player.motion and (lead := self.company.lead(self.session.known)):
            self._overtime.setDuration(min(3000, 300 * lead))
            self._overtime.start()

    def overlay(self, view: View, live: Moment, viewport: Viewport) -> list[Mark]:
        return self.company.overlay(view, live, viewport) if self.overlaid and self._entries else []
