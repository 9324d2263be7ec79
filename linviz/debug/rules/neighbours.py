"""A file may hold several learners, and it is right only if they all are."""

import time
from dataclasses import replace

from linviz.data import listed
from linviz.debug.rules.concluding import conclude
from linviz.debug.rules.diagnosis import Diagnosis
from linviz.debug.rules.finding import Finder
from linviz.debug.rules.locating import Locator
from linviz.debug.rules.names import suggests
from linviz.debug.rules.outline import Outline
from linviz.debug.rules.trials import Trials
from linviz.errors import Progress

# An example that is meant to overflow proves nothing, and nor does a method that linviz merely fails to explain.
_INCONCLUSIVE = ("unknown", "diverged", None)


def with_neighbours(
    first: Diagnosis, outline: Outline, finder: Finder, trials: Trials, deadline: float, progress: Progress
) -> Diagnosis:
    """The verdict on another learner if that one has a fault, and otherwise `first` with a note on the others."""
    right: list[str] = []
    untold: list[str] = []
    doubtful = {}
    for learner in finder.neighbours():
        title = outline.title_of(learner.host)
        is_named = suggests(learner.host.name, "learner")
        way = finder.way_to(learner) if time.monotonic() < deadline else None
        evidence = trials.of_variables(way, None) if way and (way.sure or is_named) else None
        found = conclude(evidence, way, outline) if way and evidence and evidence.runs else None
        if found and found.search:
            doubtful[title] = found
        elif found and found.correct:
            right.append(title)
        elif is_named or (way and way.sure):  # the rest only plot, or do sums
            untold.append(title)
    # A mistake that has a name is the likeliest to be real.
    for title, found in sorted(doubtful.items(), key=lambda pair: pair[1].diagnosis in _INCONCLUSIVE):
        found = Locator(found.search, outline, trials).locate(found, progress, deadline - time.monotonic())
        if found.fix or (found.correct is False and found.diagnosis not in _INCONCLUSIVE):
            passed = [first.following.removeprefix("Following ").partition(": ")[0]] * bool(first.correct) + right
            where = f"This is in {title}." + f" No fault was found in {listed(passed)}." * bool(passed)
            return replace(found, notes=[where, *found.notes])
        (right if found.correct else untold).append(title)
    notes = [f"No fault was found in {listed(right)} either."] if right and first.correct else []
    notes += [f"No fault was found in {listed(right)}."] if right and not first.correct else []
    notes += [f"linviz cannot tell about {listed(untold)}, which may learn too."] if untold else []
    return replace(first, notes=[*notes, *first.notes])
