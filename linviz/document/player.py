"""Playback. It follows the clock and drops frames, and it hurries over steps that cannot be seen."""

import time
from collections.abc import Callable
from typing import Protocol

from linviz.document.demo import END
from linviz.document.events import Signal
from linviz.document.session import Session
from linviz.narration import narrator
from linviz.numerics.compiling import no_compiling
from linviz.views.view import CAUSE_SHOWN, VECTOR_SHOWN

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64, 256, 1_000, 10_000, 100_000, float("inf"))
STEP_SECONDS = 1.3  # for a step that can be seen, at speed 1
_PLAIN_TO_SEE = 0.04  # a change of this share of the picture gets its full time
_FRAME = 0.016


def step_seconds(change: float) -> float:
    """How long a step is shown at speed 1, given its `visible_change`."""
    return STEP_SECONDS * (min(1.0, max(change / _PLAIN_TO_SEE, 0.05) ** 1.5) if change == change else 1.0)


def tween_start(seconds: float) -> float:
    """The t at which a step begins. A quick one leaves out the cause."""
    return VECTOR_SHOWN if seconds < 0.45 else 0.0


def tween_end(seconds: float) -> float:
    """The t at which a step gives way to the next. Past 1 the picture is at rest, which a quick step leaves out."""
    return 1.0 if tween_start(seconds) else 1.25


class Gate(Protocol):
    """It can hold playback up. Both methods are given the step that playback is at, and the one it would reach."""

    def cleared(self, step: int, goal: int) -> int:
        """How far playback may go for now. It waits there, and goes on playing."""

    def barrier(self, step: int, goal: int) -> int | None:
        """A step on the way at which to pause."""


class Player:
    def __init__(self, session: Session) -> None:
        self.changed = Signal()  # playing, or the speed
        self.leaving = Signal()  # a move is about to be made, though perhaps to the same step
        self.barred = Signal()  # playback has come to rest at a barrier
        self.session = session
        self.speed = 1.0
        self.motion = True
        self.by_beats = False  # Step and Back also stop between the two beats of a correction
        self.direction = 0  # 1 or −1 while playing
        self.gates: list[Gate] = []
        self.step_handlers: list[Callable[[int], bool]] = []  # asked in turn to take over Step and Back
        self._at_barrier = False  # the step being shown is the barrier's
        self._step, self._t, self._way = 0, 1.0, 1  # the step being shown, how far through, and which way
        self._seconds, self._least = STEP_SECONDS, 0.0  # how long the step takes, and the t at which it begins
        self._most = 1.0  # the t at which it ends
        self._haste = 1.0  # grows for as long as nothing can be seen to change
        self._clock = 0.0
        self._timer, self._ticking = session.loop.timer(_FRAME, self._tick), False
        self._run = session.run
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.run is not self._run:
            self._run = self.session.run
            self._halt()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def toggle(self, direction: int = 1) -> None:
        session = self.session
        if self.direction:
            self.pause()
        elif session.run is not None:
            self._at_barrier = False
            session.resume()
            resumes = session.between_beats and direction > 0
            if session.run.finished and session.step == (session.known if direction > 0 else 0) and not resumes:
                session.seek(0 if direction > 0 else session.known)
            self.direction, self._haste, self._t, self._way = direction, 1, 1.0, 1
            self._start_clock()
            self.changed.emit()
            if resumes:
                self._enter(session.step, 1, STEP_SECONDS / self.speed, CAUSE_SHOWN)
            else:
                self._next(0)

    def pause(self) -> None:
        if self._ticking:
            self.jump(self.session.step)

    def _start_clock(self) -> None:
        self._clock, self._ticking = time.perf_counter(), True
        self._timer.start()

    def _halt(self) -> None:
        self._timer.stop()
        self._at_barrier = self._ticking = False
        self._most = 1.0
        if self.direction:
            self.direction = 0
            self.changed.emit()

    def jump(self, step: int, between_beats: bool = False) -> None:
        """Go straight to a step, and pause there."""
        self._halt()
        self.leaving.emit()
        if step == END:
            self.session.resume()
        at_end = step > 0 and step >= self.session.known and self.session.run is not None and self.session.run.finished
        self.session.seek(END if at_end else step, between_beats=between_beats)

    def step(self, way: int) -> None:
        """What Step and Back do."""
        if not any(handler(way) for handler in self.step_handlers):
            (self.beat if self.by_beats else self.nudge)(way)

    def beat(self, way: int) -> None:
        """Move to the next beat: a correction's mistake, or the end of a step."""
        goal = self.session.step + max(way, 0)
        if self.session.between_beats or self._most == CAUSE_SHOWN or not self._has_beats(goal):
            self.nudge(way)
        elif way < 0 or not self.motion:
            self.jump(goal, between_beats=True)
        else:
            self.show_cause()

    def show_cause(self) -> None:
        """Play the next step as far as its cause, and stop there."""
        self._halt()
        self._start_clock()
        self._enter(self.session.step + 1, 1, STEP_SECONDS, 0, CAUSE_SHOWN)

    def _has_beats(self, step: int) -> bool:
        run = self.session.run
        with no_compiling():
            return run is not None and 0 < step <= run.known and narrator(run).has_beats(run[step - 1], run[step])

    def nudge(self, way: int) -> None:
        """Move by exactly one step. From between two beats, that is to either end of their step."""
        session, halfway = self.session, self.session.between_beats or self._most == CAUSE_SHOWN
        goal, hasty = session.step + (min(way, 0) if halfway else way), self._ticking and not halfway
        if not 0 <= goal <= session.known or not self.motion or (halfway and way < 0):
            self.jump(min(max(goal, 0), session.known))
            return
        self._halt()
        self._start_clock()
        seconds = 0.2 if hasty else 0.3 if way < 0 else min(STEP_SECONDS / self.speed, 2.5) * 0.8
        self._enter(goal, way, seconds, CAUSE_SHOWN if halfway else None)

    def skip(self, way: int) -> None:
        """To the first step of the next epoch or component, or back to the first of this or the last one."""
        run, step = self.session.run, self.session.step
        if run is not None:
            with no_compiling():
                epoch = run[step].epoch + 1 if way > 0 else run[max(step - 1, 0)].epoch
                self.jump(min(run.epoch_start(epoch), run.known))

    def _enter(self, goal: int, way: int, seconds: float, first: float | None = None, last: float = 1) -> None:
        """Begin to show the move to a neighbouring step, or the part of it from the t `first` to `last`."""
        self.leaving.emit()
        self._step, self._way, self._seconds = max(goal, goal - way), way, max(seconds, 1e-3)
        self._least, self._most = tween_start(seconds), tween_end(seconds) if self.direction > 0 else last
        self._t = 1.0 if way < 0 else self._least if first is None else first
        self.session.seek(goal, (self._step, self._t) if self.motion else None)

    def _tick(self) -> None:
        now = time.perf_counter()
        passed, self._clock = min(now - self._clock, 0.1), now
        rested = self._t > 1
        self._t += self._way * passed / self._seconds * (max(self._most, 1) - self._least)
        if self._t < self._most if self._way > 0 else self._t > self._least:
            if self.motion and not rested:
                self.session.seek(self.session.step, (self._step, min(self._t, 1.0)))
        elif self.direction:
            self._next(passed)
        elif self._at_barrier:
            self._bar(self.session.step)
        else:
            self.jump(self.session.step, between_beats=self._most == CAUSE_SHOWN)

    def _bar(self, step: int) -> None:
        self.jump(step)
        self.barred.emit()

    def _next(self, passed: float) -> None:
        session, way = self.session, self.direction
        run, step = session.run, session.step
        assert run is not None
        if step == (session.known if way > 0 else 0):
            if way < 0 or run.finished or not session.workers.jobs:
                self.jump(step)
            return  # or else wait for the engine
        with no_compiling():
            later = max(step, step + way)
            change = run.stepper.visible_change(run[later - 1], run[later])
            self._haste = self._haste * 1.05 if change < 0.02 * _PLAIN_TO_SEE else 1
            seconds = step_seconds(change) / self.speed / min(self._haste, 1e9)
            steps = max(1, int(min(max(passed, _FRAME) / seconds, 1e15))) if seconds else 10**15
            goal = min(max(step + way * steps, 0), session.known)
            if way > 0 and steps > 1 and self.speed < 64 and run.stepper.restarts:
                goal = min(goal, max(step + 1, run.epoch_start(run[step].epoch + 1) - 1))  # never skip a deflation
        for gate in self.gates:
            goal = gate.cleared(step, goal)
        barriers = [found for gate in self.gates if (found := gate.barrier(step, goal)) is not None]
        barrier = min(barriers, key=lambda found: abs(found - step), default=None)
        if barrier is not None and abs(barrier - step) != 1:
            self._bar(barrier)
        elif goal == step:
            self._t, self._way, self._most = 1.0, 1, 1.0  # so that the next tick asks again
        elif barrier is not None or (goal == step + way and seconds > 2 * _FRAME):
            self._enter(step + way, way, min(seconds, 0.44) if way < 0 else seconds)
            if barrier is not None:
                self.direction, self._at_barrier = 0, True
                self.changed.emit()
        else:
            self._t, self._way, self._least, self._most, self._seconds = 1.0, 1, 0.0, 1.0, 1.0
            session.seek(goal, (goal, 1.0))
