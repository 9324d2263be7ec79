"""Which steps a page holds, and how long each is shown. A scene is one of them."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from linviz.document import Demo, Stage
from linviz.document.player import STEP_SECONDS, step_seconds
from linviz.export.page.drawings import MOST_POINTS
from linviz.export.shots import Shot, with_answers
from linviz.views.pace import Pace
from linviz.views.view import CAUSE_SHOWN

_MOST_SCENES, _FEWEST_SCENES = 160, 48
_MOST_BETWEEN_STOPS = 28
_SKIPPING = 0.25  # seconds, at most, for a step whose forerunner is left out


@dataclass(frozen=True, eq=False)
class Scene:
    shot: Shot
    seconds: float = 0  # that it takes to get here from the scene before; 0 for a cut
    skips: bool = False  # steps are left out on the way here
    begins: float = 0  # how much of its step the scene before has shown
    stop: int = 0  # its number, if it is one of a lesson's
    reveals: bool = False  # it is on the way from a question to its answer
    open_ended: bool = False  # how many steps the run has is still to be asked, or may be

    @property
    def position(self) -> str:
        shot = self.shot
        if not has_plot(shot):
            return shot.place
        return f"{shot.place}  ·  Step {self.step:,}" if self.open_ended else shot.position

    @property
    def step(self) -> int:
        return int(self.shot.at_rest.state.step)

    @property
    def ends(self) -> float:
        return self.shot.moment(1).t


def has_plot(shot: Shot) -> bool:
    return shot.stop is None or "plot" in shot.stop.parts


def effort(demo: Demo) -> float:
    """Roughly what one frame costs in time and room, next to one of a hundred points."""
    X = demo.data.X
    return max(1, 0.8 + min(len(X), MOST_POINTS) / 500 + X.size / 300_000)


def most_scenes(demo: Demo, share: float = 1) -> int:
    return max(_FEWEST_SCENES, int(share * _MOST_SCENES / effort(demo)))


def sampled(stage: Stage, steps: range, most: int) -> list[int]:
    """The first steps, both sides of each fresh start, and the rest by how much can be seen to change."""
    if len(steps) <= most:
        return list(steps)
    run, pace, most = stage.run, Pace.of(stage.run, stage.overview), most // 2  # a long run was slow to compute
    assert run is not None
    kept = {*steps[: most // 4], steps[-1]}
    epochs = range(run[steps[0]].epoch + 1, run[steps[-1]].epoch + 1) if run.stepper.restarts else ()
    for start in map(run.epoch_start, epochs[: most // 8]):
        kept |= {start - 1, start}
    places = np.linspace(pace.place(steps[most // 4]), pace.place(steps[-1]), most - len(kept), endpoint=False)
    return sorted(step for step in kept | set(map(pace.step, places)) if step in steps)


def linked(shots: list[Shot]) -> list[Scene]:
    """Each scene is played from the one before, if that is earlier in the same run and has the same plot."""
    scenes = [Scene(shots[0])]
    for before, scene in pairwise(map(Scene, shots)):
        shot = scene.shot
        alike = before.shot.run is shot.run and before.shot.demo.look.layout == shot.demo.look.layout
        if not (alike and has_plot(before.shot) and has_plot(shot)) or (before.step, before.ends) >= (
            scene.step,
            scene.ends,
        ):
            scenes.append(scene)
        elif before.step == scene.step:
            scenes.append(Scene(shot, STEP_SECONDS, begins=CAUSE_SHOWN))
        else:
            with np.errstate(all="ignore"):
                seconds = step_seconds(shot.run.stepper.visible_change(before.shot.at_rest.state, shot.at_rest.state))
            skips = scene.step > before.step + 1
            seconds = min(seconds, _SKIPPING) if skips else STEP_SECONDS if scene.ends < 1 else seconds
            scenes.append(Scene(shot, seconds, skips))
    return scenes


def lesson_scenes(stops: list[Shot], homework: bool) -> list[Scene]:
    """Each question is followed by its answer, and the steps between stops are played. Homework has neither."""
    if homework:
        return [Scene(shot, stop=number, open_ended=True) for number, shot in enumerate(stops, 1)]
    pauses = with_answers(stops)
    shots = pauses[:1] + [shot for pair in pairwise(pauses) for shot in (*_on_the_way(*pair), pair[1])]
    numbers, scenes, asking = {shot: number for number, shot in enumerate(stops, 1)}, [], False
    for place, scene in enumerate(linked(shots)):
        shot = scene.shot
        open_ended = any(later.asking and later.run is shot.run for later in shots[place:])
        scenes.append(replace(scene, stop=numbers.get(shot, 0), reveals=asking, open_ended=open_ended))
        asking = shot.asking or (asking and shot.stop is None)
    return scenes


def _on_the_way(before: Shot, shot: Shot) -> list[Shot]:
    if before.run is not shot.run or not (has_plot(before) and has_plot(shot)):
        return []
    first = Scene(before).step + (Scene(before).ends == 1)
    steps = sampled(shot.stage, range(first, Scene(shot).step), _MOST_BETWEEN_STOPS)
    demos = (replace(shot.demo, step=step, between_beats=False, look=shot.moment(1).look) for step in steps)
    return [replace(shot, demo=demo, stop=None, question=None, verdict=None) for demo in demos]
