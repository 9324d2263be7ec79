"""A demo gets handed out. This is what it may hold about people, and how to leave that out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from linviz.data.dataset import ROWS_NAMED, Dataset
from linviz.data.edits import DRAWING
from linviz.data.names import quoted
from linviz.debug.rules import RecordedRule
from linviz.document.demo import Demo, Pin
from linviz.engine import Algorithm


def notes_to_save(data: Dataset) -> list[str]:
    """The notes quote what was left out of a file. A saved note quotes only what the data set holds anyway."""
    held = [quoted(name) for name in (*data.columns, data.label)]

    def cleared(note: str) -> str:
        rest = note
        for name in held:
            rest = rest.replace(name, "")
        # A cell may itself hold quotation marks, so everything from the first to the last goes.
        return re.sub("“.*”", "“…”", note, flags=re.DOTALL) if re.search("[“”]", rest) else note

    return [cleared(note) for note in data.notes]


def _parts(demo: Demo) -> Iterator[Demo]:
    yield demo
    for inner in [stop.demo for stop in demo.stops] + [pin.demo for pin in demo.pins]:
        yield from _parts(inner)


def _has_source(rule: Algorithm) -> bool:
    return isinstance(rule, RecordedRule) and bool(rule.recording.source)


def _carries_other_data(demo: Demo) -> bool:
    """A lesson keeps points that were edited and then left. Unless they are a drawing, they may be somebody's."""
    saved = demo.as_saved().data
    return saved is not demo.data and saved.name != DRAWING


def personal_contents(demo: Demo) -> list[str]:
    """What saving this demo would pass on, besides its numbers."""
    parts = list(_parts(demo.as_saved()))
    found = {
        "the names of rows": any(part.data.row_names is not None for part in parts),
        "a rule's source code": any(_has_source(part.algorithm) for part in parts),
    }
    if _carries_other_data(demo):
        found[f"the points of “{parts[0].data.name}” that you edited earlier"] = True
    return [what for what, held in found.items() if held]


def anonymous(demo: Demo) -> Demo:
    """The demo as it is saved, without those contents. A rule's variables, prints and file name go with its source."""

    @cache  # so that what stops and pins shared stays shared
    def unnamed(data: Dataset) -> Dataset:
        notes = [note for note in data.notes if not note.startswith(ROWS_NAMED)]
        return replace(data, row_names=None, notes=notes, unlabelled=data.unlabelled and unnamed(data.unlabelled))

    @cache
    def steps_only(rule: Algorithm) -> Algorithm:
        if not isinstance(rule, RecordedRule) or not rule.recording.source:
            return rule
        whole = rule.recording
        error = "The rule did not finish." if whole.error else ""
        blanks = {"source": "", "histories": {}, "printed": "", "error_line": 0, "lines": np.zeros_like(whole.lines)}
        return RecordedRule.of(replace(whole, title="Recorded weights", error=error, **blanks))  # type: ignore[arg-type]

    def cleared(part: Demo) -> Demo:
        # A line's breakpoint means nothing once the lines are gone.
        kept = [point for point in part.breakpoints if point.kind != "line" or not _has_source(part.algorithm)]
        stops = tuple(replace(stop, demo=cleared(stop.demo)) for stop in part.stops)
        pins = tuple(Pin(pin.name, cleared(pin.demo)) for pin in part.pins)
        part = replace(part, data=unnamed(part.data), algorithm=steps_only(part.algorithm), left_drawing=None)
        return replace(part, breakpoints=tuple(kept), stops=stops, pins=pins)

    return cleared(replace(demo, left_drawing=None) if _carries_other_data(demo) else demo.as_saved())
