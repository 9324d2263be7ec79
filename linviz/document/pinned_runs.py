"""The pinned runs that play along with a demo's own, on one clock."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.data.dataset import Floats
from linviz.debug.sweeps import Result, result_of
from linviz.document.demo import PIN_NAMES, Demo, Pin
from linviz.document.pinning import origin, other_pins
from linviz.document.staging import Stage, start_run
from linviz.engine.run import Run
from linviz.errors import Progress, unwatched
from linviz.numerics.compiling import no_compiling
from linviz.views import chosen_views, make_view
from linviz.views.look import Look
from linviz.views.marks import Mark
from linviz.views.other_run import model_at, other_run_marks
from linviz.views.view import Moment, View, Viewport

# The class colours that two-class data leaves free.
PIN_COLOURS = dict(zip(PIN_NAMES, (5, 2, 3, 4), strict=True))
_MOST_STATES, _OVERVIEW_WORK = 300, 50_000_000


@dataclass(eq=False)
class FinishedRun:
    """All that showing a run beside another needs."""

    run: Run
    stage: Stage  # with only the main view
    result: Result
    measure: str  # the run's first, which the curve shows
    curve: Floats  # rows of (step, value)
    _latest: Moment | None = None  # saves replaying in every frame of a tween

    @classmethod
    def of(cls, demo: Demo, look: Look, earlier: Stage | None = None, progress: Progress = unwatched) -> FinishedRun:
        """Slow. `earlier` is a stage of the same run, which saves computing it again."""
        run = earlier.run if earlier and earlier.run else start_run(demo)
        result, earlier = result_of(run, progress), earlier if earlier and earlier.complete else None
        most = min(_MOST_STATES, max(24, _OVERVIEW_WORK // demo.data.X.size))
        overview = (earlier and earlier.overview) or run.sample(most, progress)
        if earlier and earlier.demo.look.layout == look.layout:
            view = earlier.views["main"]
        else:
            view = make_view(chosen_views(run, look)["main"], run, look, overview)
        name, measure = next(iter(run.stepper.measures().items()))
        stage = Stage(replace(demo, look=look), run, {"main": view}, overview, complete=True)
        return cls(run, stage, result, name, np.column_stack([overview.step, measure(overview)]).astype(float))

    def moment(self, step: int) -> Moment:
        """Before its start it waits there, and so too after its end."""
        step, latest = min(max(step, 0), self.run.known), self._latest
        if latest is None or latest.state.step != step:
            with no_compiling():
                latest = self._latest = self.stage.moment(step)
        return latest


@dataclass(frozen=True, eq=False)
class PinnedRuns:
    """The timeline is that of the demo's run. Once that ends, longer runs go on to their own ends."""

    demo: Demo
    runs: Mapping[Pin, FinishedRun]
    overtime: float = 1.0  # how far they have got with that

    @classmethod
    def of(cls, demo: Demo, progress: Progress = unwatched) -> PinnedRuns:
        """Computes every pinned run."""
        return cls(demo, {pin: FinishedRun.of(pin.demo, demo.look, progress=progress) for pin in other_pins(demo)})

    def steps_beyond(self, step: int) -> int:
        """How many steps the longest pin goes on for after this one."""
        end = max((origin(pin.demo) + finished.run.known for pin, finished in self.runs.items()), default=0)
        return max(0, end - origin(self.demo) - step)

    def time(self, moment: Moment) -> int:
        if moment.state is None:
            return 0
        step = int(moment.state.step)
        ended = moment.ended and not moment.hurried
        return origin(self.demo) + step + (round(self.steps_beyond(step) * self.overtime) if ended else 0)

    def moment(self, pin: Pin, live: Moment) -> Moment | None:
        """Where a pinned run is at this moment of the demo's. A fork waits at its start until its time."""
        if pin not in self.runs:
            return None
        step = self.time(live) - origin(pin.demo)
        moment, look = self.runs[pin].moment(step), replace(live.look, guess="none")
        t = live.t if moment.state.step == step else 1.0
        return replace(moment, look=look, t=t, hurried=live.hurried, live=False)

    def overlay(self, view: View[Any], live: Moment, viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = []
        for place, (pin, finished) in enumerate(self.runs.items()):
            if (moment := self.moment(pin, live)) and self.time(live) >= origin(pin.demo):
                model, colour = model_at(finished.run, moment), PIN_COLOURS[pin.name]
                marks += other_run_marks(view, live, viewport, finished.run, model, pin.name, colour, place)
        return marks
