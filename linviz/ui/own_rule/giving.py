"""What the line at fault gives, and what it should: the code and a mended copy are replayed side by side."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linviz.data import Ints
from linviz.debug.rules.trail import Detail, Trail, flattened
from linviz.errors import Progress
from linviz.ui.own_rule.attempts import followed_paths

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis
    from linviz.debug.rules.program import Program

_EVENTS = 300  # that are compared
_ADDS_TO = re.compile(r"[-+*/@]=")


class Giving(NamedTuple):
    name: str  # of the variable that the line sets; empty for what it returns or decides
    gives: str
    should: str
    event: int  # at which the value can be seen


def what_it_gives(program: Program, found: Diagnosis, progress: Progress) -> Giving | None:
    """Near the wrong moment, or else at the start. None if the lines are not seen to differ, given the same inputs."""
    if (fix := found.fix) is None or (followed := found.followed) is None:
        return None
    trail, source = followed.trail, fix.applied_to(followed.plan.source)
    mended = replace(followed, plan=replace(followed.plan, source=source))
    lines, weights = followed.recording.source.split("\n"), followed_paths(followed)
    every_run = np.flatnonzero((trail.lines == fix.source_line) & ~trail.returns)
    for runs in filter(None, (_runs_near(every_run, trail, found.event), every_run[:_EVENTS].tolist())):
        first = min(runs)
        theirs, right = (program.details(run, first, first + _EVENTS, progress) for run in (followed, mended))
        for at in (run - first for run in runs):
            in_step = at < min(len(theirs), len(right)) and theirs[at].stack == right[at].stack
            if in_step and (difference := next(_differences(theirs[at:], right[at:], lines, weights), None)):
                return difference._replace(event=first + at + difference.event)
    return None


def _runs_near(runs: Ints, trail: Trail, moment: int | None) -> list[int]:
    """Of the events at which the line is about to run, those that may have made this moment wrong, likeliest first."""
    if moment is None:
        return []
    if moment not in trail.updates[1:]:  # the turn of the loop is still to come
        end = min(trail.updates[trail.updates > moment].tolist(), default=len(trail))
        if len(ahead := runs[(runs >= moment) & (runs < min(end, moment + _EVENTS))]):
            return [int(ahead[0])]
    behind = runs[runs < moment]
    # A line in the loop may run several times in a step, and one before the loop has run only once.
    start = max(trail.updates[trail.updates < moment].tolist(), default=0)
    in_the_step = behind[behind >= max(start, moment - _EVENTS // 2)]
    return list((in_the_step[::-1] if len(in_the_step) else behind[-1:]).tolist())


def _differences(
    theirs: Sequence[Detail], right: Sequence[Detail], lines: Sequence[str], weights: Sequence[str]
) -> Iterator[Giving]:
    """Both begin as the line is about to run."""
    ends = [_end(details) for details in (theirs, right)]
    if ends[0] is None or ends[1] is None:
        return
    number, after, mended = theirs[0].stack[-1][1], theirs[ends[0]], right[ends[1]]
    old, old_right, new, new_right = (
        {path: variable.text for path, variable in flattened(detail.variables)}
        for detail in (theirs[0], right[0], after, mended)
    )
    names = Counter(re.findall(r"\w+", line := lines[number - 1]))
    used = [path for path in new if _last_name(path) in names]
    results = [path for path in used if new[path] != old.get(path) or new_right.get(path) != old_right.get(path)]
    inputs = [path for path in used if path not in results or names[_last_name(path)] > 1 or _ADDS_TO.search(line)]
    if any(old.get(path) != old_right.get(path) for path in (*inputs, *weights)):
        return  # the two runs had parted already
    if re.match(r"\s*return\b", line):
        values = [("", after.returned, mended.returned)]
    elif re.match(r"\s*(if|elif|while)\b.*:\s*(#.*)?$", line):
        values = [("", str(_enters(after, number, lines)), str(_enters(mended, number, lines)))]
    else:
        values = [(path, new[path], new_right.get(path)) for path in results]
    for name, gives, should in values:
        if gives is not None and should is not None and gives != should:
            yield Giving(name, gives, should, ends[0])


def _last_name(path: str) -> str:
    return str(re.findall(r"\w+", path)[-1])


def _end(details: Sequence[Detail]) -> int | None:
    """Where the first one's line is over, with all that it calls."""
    depth = len(details[0].stack)
    return next((at for at in range(1, len(details)) if len(details[at].stack) <= depth), None)


def _enters(after: Detail, number: int, lines: Sequence[str]) -> bool:
    """Whether the run went on with the first statement under this line."""
    body = (below for below, text in enumerate(lines[number:], number + 1) if text.strip()[:1] not in ("", "#"))
    return after.stack[-1][1] == next(body, 0)
