"""The runs that a page's reader can switch between: the pinned ones, or a few values of one option."""

import re
from dataclasses import replace

from linviz.document import Demo
from linviz.document.pinning import differences, other_pins
from linviz.errors import InputError

_MOST = 5


def variants_of(demo: Demo, wanted: str) -> list[tuple[str, Demo]]:
    """Each with its name. `wanted` is "pins", "none", or such as "rate=0.1,1,10"."""
    alone, word = replace(demo, pins=()), wanted.strip().lower()
    if word == "none":
        demos = [alone]
    elif word == "pins":
        demos = [alone, *(alone.with_run_of(pin.demo) for pin in other_pins(demo))]
    else:
        demos = _varied(alone, wanted)
    names = [differences(one, [other for other in demos if other is not one]) for one in demos]
    if len(set(names)) < len(names):
        names = [f"{place}: {name}" for place, name in enumerate(names, 1)]
    return list(zip(names, demos, strict=True))


def _varied(demo: Demo, wanted: str) -> list[Demo]:
    name, _, listed = wanted.partition("=")
    # A value may itself hold commas: a start does, and so does a rate in much of the world.
    values = [value for value in re.split(";" if ";" in listed else ",", listed) if value.strip()]
    if not 2 <= len(values) <= _MOST:
        raise InputError(
            f"Variants must be pins, none, or an option with 2 to {_MOST} values, as in rate=0.1,1,10, "
            f"not “{wanted[:40]}”."
        )
    name = name.strip().replace("-", "_")
    return [replace(demo, algorithm=demo.algorithm.changed({name: value}), fork=None) for value in values]
