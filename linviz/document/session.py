"""The demo that a window shows, and the one way to change it. Widgets hold no truth: they follow this."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from linviz.document.demo import END, Demo, History
from linviz.document.events import EventLoop, Signal
from linviz.document.staging import Stage, bare_stage, stages, start_run
from linviz.document.workers import Job, JobSlot, Workers
from linviz.engine import Run
from linviz.errors import InputError, OptionError, Progress
from linviz.numerics.compiling import no_compiling
from linviz.views import Moment
from linviz.views.view import CAUSE_SHOWN

# "setting": refused if it will not run. "edit": points changed by hand, shown even if they will not run.
# "document": a whole demo was opened. "visit": an undo, a lesson's stop or another view; not itself undoable.
# "note": see `amend`.
Kind = Literal["setting", "edit", "document", "visit", "note"]
Wanted = Demo | Callable[[Progress], Demo]  # a callable makes it in the worker
_DRAG_PAUSE = 0.08  # seconds before a fuller stage is begun, which the next move of a drag would only cancel


@dataclass(frozen=True)
class _Request:
    wanted: Wanted
    kind: Kind
    about: tuple[str, ...] = ()  # the options that the user set, which must not be quietly reset
    gesture: object = None  # changes with the same one are undone together
    title: str = "Running"
    then: Callable[[], object] | None = None  # called if it is accepted


class Session:
    def __init__(self, loop: EventLoop, demo: Demo, run: Run | None = None) -> None:
        self.changed = Signal()  # the demo is another one; passes the one before
        self.staged = Signal()  # the stage is another one: after `changed`, and as the run grows
        self.looked = Signal()  # the look changed
        self.renotated = Signal()  # its notation did
        self.stepped = Signal()  # the step, or the stage, is another one
        self.moved = Signal()  # anything that the plots show is different
        self.grew = Signal()  # more of the run is known
        self.refused = Signal()  # passes an InputError; the last good run stays
        self.noticed = Signal()  # passes a message for the user
        self.loop, self.workers = loop, Workers(loop)
        self.history = History()
        self.kind: Kind = "document"  # of the latest change
        # The first stage is made here, so that the window never opens empty.
        try:
            self.stage = next(stages(demo, run or start_run(demo)))
        except InputError as problem:
            self.stage = bare_stage(demo, problem)
        self._demo = demo  # newer than the stage's in what needs no staging, such as breakpoints
        self.look = demo.look
        self._notation = demo.look.write.notation
        self.looked.connect(self._follow_notation)
        self._target = demo.step  # may lie beyond what is known so far
        self.between_beats = demo.between_beats
        self.concealed = False  # a question is open
        self._tween: tuple[int, float] | None = None
        self._moments: dict[int, Moment] = {}
        self._job = JobSlot(self.workers, self._fail)
        self._pending: _Request | None = None  # asked for, but not yet on stage
        self._queued: _Request | None = None  # a drag's next frame
        self._glances: dict[str, Any] = {}  # changes to the look since `_pending` was asked for
        self._growing = loop.timer(0.1, self._watch_growth)
        # Each is run in the worker on a demo before it is staged. The user's own rule is recorded again by one.
        self.preparers: list[Callable[[Demo, Progress], Demo]] = []
        self.resume()

    @property
    def run(self) -> Run | None:
        return self.stage.run

    @property
    def known(self) -> int:
        return 0 if self.run is None else self.run.known

    @property
    def step(self) -> int:
        return self.known if self._target == END else min(self._target, self.known)

    @property
    def shown(self) -> Demo:
        """The demo as it is on screen."""
        return replace(self._demo, look=self.look, step=self._target, between_beats=self.between_beats)

    @property
    def demo(self) -> Demo:
        """What the next change should build on: the latest that was asked for."""
        request = self._queued or self._pending
        if request is not None and isinstance(request.wanted, Demo):
            return replace(request.wanted, look=replace(request.wanted.look, **self._glances))
        return self.shown

    @property
    def settled(self) -> bool:
        """Nothing is on its way to the stage."""
        return self._pending is None and self.stage.complete

    @property
    def in_motion(self) -> bool:
        return self._tween is not None

    @property
    def shows_future(self) -> bool:
        return self.look.future and not self.concealed

    @property
    def position(self) -> str:
        """Where playback is, in words that give away no hidden future."""
        more = "" if self.run is None or self.run.finished else "+"
        return f"Step {self.step:,} of {self.known:,}{more}" if self.shows_future else f"Step {self.step:,}"

    def notify(self, text: str) -> None:
        self.noticed.emit(text)

    def refuse(self, error: InputError) -> None:
        self.refused.emit(error)

    def redraw(self) -> None:
        """For something that is drawn on the plots and is no part of the demo."""
        self.moved.emit()

    def moment(self, at_rest: bool = False) -> Moment:
        standing = self.step, CAUSE_SHOWN if self.between_beats and not at_rest else 1.0
        step, t = standing if at_rest or self._tween is None else self._tween
        if step not in self._moments:
            with no_compiling():
                self._moments = dict(list(self._moments.items())[-2:]) | {step: self.stage.moment(step)}
        moment = replace(self._moments[step], look=self.look, t=t, hurried=self._tween is not None and not at_rest)
        return moment.concealing() if self.concealed else moment

    def conceal(self, concealed: bool) -> None:
        """Hide, or show again, all that could give away the answer to a question. It is no part of the demo."""
        if concealed != self.concealed:
            self.concealed = concealed
            self.looked.emit()
            self.stepped.emit()
            self.moved.emit()

    def seek(self, step: int, tween: tuple[int, float] | None = None, between_beats: bool = False) -> None:
        """Go to a step. With `tween`, the plots show that step part of the way through instead."""
        before = self.step, self._target
        self._target, self._tween, self.between_beats = step, tween, between_beats
        if (self.step, self._target) != before:
            self.stepped.emit()
        self.moved.emit()

    def set_look(self, **changes: Any) -> None:
        look = self.demo.look.changed(changes)
        if look.layout != self.demo.look.layout:
            kind = (self._queued or self._pending or _Request(self.shown, "visit")).kind
            self.change(replace(self.demo, look=look), kind)
            return
        self._glances |= changes
        self.look = self.look.changed(changes)
        self.looked.emit()
        self.moved.emit()

    def _follow_notation(self) -> None:
        before, self._notation = self._notation, self.look.write.notation
        if before != self._notation:
            self.renotated.emit()

    def change(self, wanted: Wanted, kind: Kind = "setting", **details: Any) -> None:
        """Put a demo on stage. `details` are the other fields of `_Request`."""
        request, pending, self._glances = _Request(wanted, kind, **details), self._pending, {}
        if request.gesture is not None and pending and pending.gesture == request.gesture and self._job.busy:
            self._queued = request  # cancelling on every move of a drag would never show a frame
        else:
            self._begin(request)

    def amend(self, gesture: object = None, **parts: Any) -> None:
        """Change, at once, parts of the demo on which the run and the views do not depend."""
        if self._pending is not None and isinstance(self._pending.wanted, Demo):
            self.change(replace(self.demo, **parts), self._pending.kind, then=self._pending.then)
            return
        before = self.shown
        self.history.record(before, gesture)
        self.kind, self._demo = "note", replace(self._demo, **parts)
        self.changed.emit(before)

    def undo(self, back: bool = True) -> None:
        present = self.demo if self._pending and self._pending.kind == "visit" else self.shown
        if (demo := self.history.travel(present, back)) is not None:
            self.change(demo, "visit")

    def resume(self) -> None:
        """Go on with a run that is not yet complete, or was cancelled."""
        if not self.stage.complete and not self._job.busy:
            self._begin(None)

    def _begin(self, request: _Request | None) -> None:
        self._pending, self._queued = request, None
        earlier = self.stage

        def work(job: Job) -> None:
            wanted = earlier.demo if request is None else request.wanted
            demo = wanted if isinstance(wanted, Demo) else wanted(job.progress)
            job.title, job.fraction = "Running", 0
            for prepare in self.preparers if request else ():
                demo = prepare(demo, job.progress)
            try:
                demo, run, resets = _runnable(demo, earlier, request)
            except InputError as problem:
                if request is None or request.kind == "setting":
                    raise
                job.post(self._arrive, bare_stage(demo, problem), [])
                return
            for stage in stages(demo, run, earlier, job.progress):
                job.post(self._arrive, stage, resets)
                if request is not None and request.gesture is not None and not stage.complete:
                    time.sleep(_DRAG_PAUSE)

        self._job.start(request.title if request else "Running", work)
        self._growing.start()

    def _fail(self, error: InputError) -> None:
        request, self._pending, self._job.job = self._pending, None, None
        self.refused.emit(error)
        if self._queued is not None:
            self._begin(self._queued)
        elif request is not None:
            self.resume()

    def _arrive(self, stage: Stage, resets: list[str]) -> None:
        request, before, self._pending = self._pending, self.shown, None
        new_run = stage.run is not self.run
        self.stage, self._moments = stage, {}
        if request is not None:
            self.kind, self._demo = request.kind, stage.demo
            self.look = replace(stage.demo.look, **self._glances)
            if request.kind != "visit":
                self.history.record(before, request.gesture)
            if new_run or stage.demo.look.layout == before.look.layout:
                self._target, self._tween = stage.demo.step, None
                self.between_beats = stage.demo.between_beats and request.kind in ("document", "visit")
            self.changed.emit(before)
            self.looked.emit()
            if request.then is not None:
                request.then()
            if resets:
                self.noticed.emit(f"Set back to the default, which suits this data: {', '.join(resets)}.")
        self.staged.emit()
        self.stepped.emit()
        self.moved.emit()
        if self._queued is not None:
            self._begin(self._queued)

    def _watch_growth(self) -> None:
        if not self._job.busy:
            self._growing.stop()
            if self._pending is not None:  # cancelled, so the forms go back to what is on stage
                self._pending = self._queued = None
                self.changed.emit(self.shown)
        self.grew.emit()
        if not self.stage.complete and (self._target == END or self._target >= self.known):
            self.stepped.emit()
            self.moved.emit()

    def close(self) -> None:
        self._growing.stop()
        self.workers.close()


def _runnable(demo: Demo, earlier: Stage, request: _Request | None) -> tuple[Demo, Run, list[str]]:
    """Start the run. An option left over from other data, such as a start of another length, is reset."""
    if earlier.run is not None and demo.same_run(earlier.demo):
        return demo, earlier.run, []
    resets: list[str] = []
    while True:
        try:
            return demo, start_run(demo), resets
        except OptionError as error:
            option = demo.algorithm.options().get(error.option)
            if request is None or request.kind != "setting" or error.option in request.about or option is None:
                raise
            if getattr(demo.algorithm, error.option) == option.default:
                raise
            resets.append(option.label)
            demo = replace(demo, algorithm=demo.algorithm.changed({error.option: option.default}))
