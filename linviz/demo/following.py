"""From a pinned run to what showing it beside another needs. This is slow, so the window does it in a worker."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.data.dataset import Floats
from linviz.debug.results import Result, result_of
from linviz.demo.document import Demo
from linviz.demo.staging import Stage, start_run
from linviz.engine.kernel import no_compiling
from linviz.errors import Progress, unwatched
from linviz.views import chosen_views, offered_views
from linviz.views.look import Look
from linviz.views.view import Moment

_CURVES = ("errors", "variance")  # a run has one or the other
_MOST_STATES, _SURVEY_WORK = 300, 50_000_000


@dataclass(eq=False)
class Followed:
    stage: Stage  # with only the main view
    result: Result
    curve_title: str
    curve: Floats  # rows of (step, value)
    _latest: Moment | None = None  # saves replaying in every frame of a tween

    @property
    def last_step(self) -> int:
        return int(self.curve[-1, 0])

    def moment(self, step: int) -> Moment:
        """Before its start it waits there, and so too after its end."""
        step, latest = min(max(step, 0), self.last_step), self._latest
        if latest is None or latest.state.step != step:
            with no_compiling():
                latest = self._latest = self.stage.moment(step)
        return latest


def follow(demo: Demo, look: Look, earlier: Stage | None = None, progress: Progress = unwatched) -> Followed:
    """`earlier` is a stage of the same run, which saves computing it again."""
    run = earlier.run if earlier and earlier.run else start_run(demo)
    result = result_of(run, progress)
    survey = earlier.survey if earlier and earlier.complete else None
    survey = survey or run.sample(min(_MOST_STATES, max(24, _SURVEY_WORK // demo.data.X.size)), progress)
    if earlier and earlier.complete and earlier.demo.look.layout == look.layout:
        view = earlier.views["main"]
    else:
        name = chosen_views(run.stepper, look)["main"]
        view = offered_views(run.stepper)[name][1](name, run, look, survey)
    measures = run.stepper.measures()
    measure = measures[next(name for name in (*_CURVES, *measures) if name in measures)]
    stage = Stage(replace(demo, look=look), run, {"main": view}, survey, complete=True)
    return Followed(stage, result, measure.title, np.column_stack([survey.step, measure.of(survey)]).astype(float))
