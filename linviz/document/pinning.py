"""Pin a run, fork it, and line the runs up on one clock."""

from dataclasses import replace

import numpy as np

from linviz.document.demo import PIN_NAMES, Demo, Fork, Pin
from linviz.engine.run import Run
from linviz.engine.state import State
from linviz.errors import InputError
from linviz.options import Choice, Option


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
