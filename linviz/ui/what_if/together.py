"""Keep the pinned runs computed, and in time with the run on stage."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from linviz.demo.document import PIN_NAMES, Demo, Pin
from linviz.demo.following import Followed, follow
from linviz.demo.pinning import origin, pin_of
from linviz.demo.staging import Stage
from linviz.engine.kernel import no_compiling
from linviz.errors import InputError
from linviz.ui.player import Player
from linviz.ui.workers import Job
from linviz.views.marks import Mark
from linviz.views.other_run import model_at, other_run_marks
from linviz.views.view import Moment, View, Viewport

# The class colours that two-class data leaves free.
PIN_COLOURS = dict(zip(PIN_NAMES, (5, 2, 3, 4), strict=True))


@dataclass(eq=False)
class _Entry:
    demo: Demo
    layout: tuple[object, ...] = ()  # of the view that was last asked for
    job: Job | None = None
    followed: Followed | None = None
    problem: str = ""
    latest: Moment | None = None  # saves replaying in every frame of a tween


class Together(QObject):
    """The timeline is that of the run on stage. Once it ends, longer runs play on to their own ends."""

    arrived = Signal()  # a run has been computed, or has failed

    def __init__(self, player: Player, wants_result: Callable[[], bool]) -> None:
        super().__init__(player)
        self.session, self._player, self._wants_result = player.session, player, wants_result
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

    def others(self) -> list[Pin]:
        """The pins, but for one that is on stage."""
        demo = self.session.shown
        return [pin for pin in demo.pins if pin is not pin_of(demo)]

    def _lead(self) -> int:
        """How many steps the longest pin goes on for after the run on stage."""
        ends = [origin(pin.demo) + int(f.curve[-1, 0]) for pin in self.others() if (f := self.followed(pin.demo))]
        return max(0, max(ends, default=0) - origin(self.session.shown) - self.session.known)

    def _play_on(self) -> None:
        was_playing, self._was_playing = self._was_playing, self._player.direction > 0
        self._overtime.stop()
        ended = was_playing and not self._was_playing and self.session.step == self.session.known
        if ended and self._player.motion and self._lead():
            self._overtime.setDuration(min(3000, 300 * self._lead()))
            self._overtime.start()

    def time(self, moment: Moment) -> int:
        """On the shared clock."""
        if moment.state is None:
            return 0
        time = int(moment.state.step) + origin(self.session.shown)
        if moment.state.outcome is None or moment.t < 1 or moment.hurried:
            return time
        running = self._overtime.state() == QVariantAnimation.State.Running
        return time + round(self._lead() * (self._overtime.currentValue() if running else 1))

    def moment(self, pin: Pin, live: Moment) -> Moment | None:
        """Where a pinned run is at this moment of the one on stage. A fork waits at its start until its time."""
        entry = self._entry(pin.demo)
        if entry is None or entry.followed is None:
            return None
        step = self.time(live) - origin(pin.demo)
        reached = min(max(step, 0), int(entry.followed.curve[-1, 0]))
        if entry.latest is None or entry.latest.state.step != reached:
            with no_compiling():
                entry.latest = entry.followed.stage.moment(reached)
        look = replace(live.look, guess="none")
        return replace(entry.latest, look=look, t=live.t if step == reached else 1.0, hurried=live.hurried)

    def overlay(self, view: View, live: Moment, viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = []
        for place, pin in enumerate([] if self.session.shown.side_by_side else self.others()):
            followed, moment = self.followed(pin.demo), self.moment(pin, live)
            if followed and followed.stage.run and moment and self.time(live) >= origin(pin.demo):
                stepper, colour = followed.stage.run.stepper, PIN_COLOURS[pin.name]
                weights = model_at(stepper, moment)
                marks += other_run_marks(view, live, viewport, stepper, weights, pin.name, colour, place)
        return marks
