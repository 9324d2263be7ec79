"""Pin a run, fork it, and play the pinned runs along with a demo's own, on one clock."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from linviz.data import Floats
from linviz.debug.sweeps import Result, result_of
from linviz.document.demo import PIN_NAMES, Demo, Fork, Pin
from linviz.document.staging import Stage, start_run
from linviz.engine import Run, State
from linviz.errors import InputError, Progress, unwatched
from linviz.numerics.compiling import no_compiling
from linviz.options import Choice, Option
from linviz.views import Look, Mark, Moment, View, Viewport, chosen_views, make_view
from linviz.views.other_run import model_at, other_run_marks


def pin_of(demo: Demo) -> Pin | None:
    """The pin that holds the very run which is on screen."""
    return next((pin for pin in demo.pins if pin.demo.same_run(demo) and origin(pin.demo) == origin(demo)), None)


def other_pins(demo: Demo) -> list[Pin]:
    return [pin for pin in demo.pins if pin is not pin_of(demo)]


def pinned(demo: Demo) -> tuple[Demo, Pin]:
    if (pin := pin_of(demo)) is not None:
        return demo, pin
    free = [name for name in PIN_NAMES if name not in (pin.name for pin in demo.pins)]
    if not free:
        raise InputError("Four runs are pinned, which is the limit. Remove one in the Compare tab first.")
    pin = Pin(free[0], Demo(demo.data, demo.algorithm).with_run_of(demo))
    return replace(demo, pins=(*demo.pins, pin)), pin


def unpinned(demo: Demo, name: str) -> Demo:
    """Its name is free again, so its forks must stop using it."""

    def orphaned(child: Demo) -> Demo:
        fork = child.fork
        return replace(child, fork=replace(fork, parent="")) if fork and fork.parent == name else child

    return replace(orphaned(demo), pins=tuple(Pin(p.name, orphaned(p.demo)) for p in demo.pins if p.name != name))


def with_pin_opened(demo: Demo, pin: Pin) -> Demo:
    """Put a pinned run on screen at the same time. The run that was there is pinned, or else takes its place."""
    time = None if demo.step < 0 else demo.step + origin(demo)
    if pin_of(demo) is None and len(demo.pins) == len(PIN_NAMES):
        demo = unpinned(demo, pin.name)
    opened = pinned(demo)[0].with_run_of(pin.demo)
    return opened if time is None else replace(opened, step=max(0, time - origin(opened)))


def forked(demo: Demo, run: Run, state: State) -> Demo:
    """Pin the run, and start another from this state's weights."""
    algorithm = demo.algorithm
    if "start" not in algorithm.options():
        raise InputError(f"“{algorithm.title}” takes no start, so it cannot be forked. Pin it instead.")
    if not np.isfinite(state.weights).all():
        raise InputError("These weights have overflowed. Fork at an earlier step.")
    start = run.stepper.as_start(state)
    demo, parent = pinned(demo)
    fork, step = Fork(parent.name, state.step, state.step + origin(demo)), min(state.step, algorithm.preamble)
    return replace(demo, algorithm=algorithm.changed({"start": start}), fork=fork, step=step)


def origin(demo: Demo) -> int:
    """The time of the run's step 0, on the clock that it shares with the pins."""
    return 0 if demo.fork is None else demo.fork.time - min(demo.fork.step, demo.algorithm.preamble)


def fork_words(fork: Fork) -> str:
    return f"forked from {fork.parent or 'a removed run'} at step {fork.step:,}"


def differences(demo: Demo, others: list[Demo]) -> str:
    """What sets a run apart from those it is compared with."""
    algorithm = demo.algorithm
    words = [algorithm.title] if any(other.algorithm.title != algorithm.title for other in others) else []
    for name, option in algorithm.options().items():
        value = getattr(algorithm, name)
        rivals = [other for other in others if name != "start" or other.fork is None]
        inherited = name == "start" and demo.fork
        if not inherited and any(getattr(other.algorithm, name, value) != value for other in rivals):
            shown = tuple(float(f"{entry:.3g}") for entry in value[:4]) if isinstance(value, tuple) else value
            words.append(f"{name.replace('_', ' ')} {_spoken(option, shown)}")
    if demo.data.edited and any(other.data is not demo.data for other in others):
        words.append("points edited")
    elif (made := demo.generator) is not None:
        makers = [other.generator for other in others if other.generator is not None]
        words += [
            f"data {name} {made.options()[name].kind.text(value)}"
            for name, value in made.settings().items()
            if any(getattr(other, name, value) != value for other in makers)
        ]
    if demo.classes and any(other.classes not in ((), demo.classes) for other in others):
        words.append(" against ".join(map(str, demo.classes)))
    return ", ".join([*words, *([fork_words(demo.fork)] if demo.fork else [])]) or algorithm.title


def _spoken(option: Option, value: object) -> str:
    """As the form shows it."""
    return option.kind.titles[str(value)].lower() if isinstance(option.kind, Choice) else option.kind.text(value)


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
    def of(cls, demo: Demo, look: Look, earlier: Stage | None = None, progress: Progress = unwatched) -> Self:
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
    def of(cls, demo: Demo, progress: Progress = unwatched) -> Self:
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
