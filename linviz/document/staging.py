"""From a demo to everything that showing it needs. This is the slow part, so the window does it in a worker."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.document.demo import END, Demo
from linviz.engine import Block, Run
from linviz.errors import InputError, Progress, unwatched
from linviz.narration import Finding, narrator
from linviz.typesetting.tex import prepare_captions
from linviz.views import Look, Moment, View, Viewport, chosen_views, make_view
from linviz.views.scatter import BareView

_FIRST_SLICE = 0.012  # seconds of running before anything is shown: enough for a small run to end
_FEW_STATES, _MANY_STATES = 160, 1500  # in a first overview, and in the last
_WORTH_REHEARSING = 500_000  # cells of data
_OVERVIEW_WORK = 200_000_000  # cells of data that an overview's measures may read


@dataclass(frozen=True, eq=False)
class Stage:
    demo: Demo
    run: Run | None  # None while the points are too few, and then `ending` says why
    views: Mapping[str, View[Any]]  # by slot
    overview: Block | None = None
    ending: Finding | None = None
    findings: tuple[Finding, ...] = ()
    complete: bool = False  # no later stage will follow

    def moment(self, step: int, t: float = 1.0, look: Look | None = None) -> Moment:
        if self.run is None:
            return Moment(None, None, look or self.demo.look, None)
        step = self.run.known if step == END else min(step, self.run.known)
        return Moment(self.run[max(0, step - 1)], self.run[step], look or self.demo.look, self.overview, t)


def start_run(demo: Demo) -> Run:
    if not len(demo.data.X):
        raise InputError("There are no points yet.")
    return demo.algorithm.run(demo.chosen_data())


def bare_stage(demo: Demo, problem: InputError) -> Stage:
    return Stage(demo, None, {"main": BareView(demo.data, demo.look)}, ending=Finding(str(problem)), complete=True)


def stages(demo: Demo, run: Run, earlier: Stage | None = None, progress: Progress = unwatched) -> Iterator[Stage]:
    """A first stage as soon as possible, then fuller ones as the run grows. Views of `earlier` are reused."""
    prepare_captions(text for stop in demo.stops for text in stop.texts)
    if earlier is not None and earlier.run is run and earlier.complete and earlier.overview is not None:
        yield replace(earlier, demo=demo, views=_staged(demo, run, earlier.overview, earlier).views)
        return
    affordable = max(24, _OVERVIEW_WORK // run.stepper.data.X.size)
    reused = earlier is not None and earlier.run is run  # then its views are the window's to call
    seconds, first = _FIRST_SLICE, True
    while True:
        deadline = time.perf_counter() + seconds
        while run.extend() and time.perf_counter() < deadline:
            progress(0)
        finished = run.finished
        thorough = finished and (not first or (run.known < _FEW_STATES and affordable > 10 * _FEW_STATES))
        most = min(_MANY_STATES, affordable) if thorough else min(_FEW_STATES, max(2, affordable // 20))
        earlier = stage = _staged(demo, run, run.sample(most, progress), earlier)
        if first and run.stepper.data.X.size > _WORTH_REHEARSING and not reused:
            _rehearse(stage)
        if thorough:
            last = run.newest
            ending, findings = narrator(run).ending(last), tuple(narrator(run).findings(last))
            yield replace(stage, ending=ending, findings=findings, complete=True)
            return
        reason = None if first or finished else narrator(run).why_slow()
        yield replace(stage, findings=(reason,)) if reason else stage
        seconds, first = min(max(0.25, 2 * seconds), 1.5), False


def final_stage(demo: Demo, run: Run | None = None, progress: Progress = unwatched) -> Stage:
    """With views of its own, so that a window can go on drawing with others."""
    run = run or start_run(demo)
    run.finish(progress)
    return list(stages(demo, run, progress=lambda fraction: progress(0)))[-1]


def _rehearse(stage: Stage) -> None:
    """Views and models keep what they work out for a step, so the window's first frame then finds it done."""
    moment = stage.moment(stage.demo.step)
    with np.errstate(all="ignore"):
        for view in stage.views.values():
            view.marks(moment, Viewport(view.coordinates(moment, 1.5).box, 600, 400))


def _staged(demo: Demo, run: Run, overview: Block, earlier: Stage | None) -> Stage:
    reusable: dict[str, View[Any]] = {}
    if earlier is not None and earlier.run is run and earlier.demo.look.layout[3:] == demo.look.layout[3:]:
        same_overview = earlier.overview is overview
        reusable = {view.name: view for view in earlier.views.values() if same_overview or not view.uses_overview}
    names = chosen_views(run, demo.look)
    views = {slot: reusable.get(name) or make_view(name, run, demo.look, overview) for slot, name in names.items()}
    return Stage(demo, run, views, overview)
