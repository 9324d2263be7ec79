"""What a judge is shown, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from linviz.data import Bools, Dataset, Floats, Ints
from linviz.debug.rules.recording import Recording
from linviz.engine import Algorithm

# "given" is the user's data. "ending" is followed far enough to see a rule stop. A right rule may be slow on
# "faint" and rough on "steep", since rates depend on units: they show only descent and overflow. "one-sided" has
# no class −1, which a right rule need not accept: it is only evidence about the others. No line separates
# "impossible", so it shows where the code's own limit lies.
Purpose = Literal["given", "general", "ending", "faint", "steep", "one-sided", "impossible"]


@dataclass(frozen=True, eq=False)
class Probe:
    data: Dataset
    purpose: Purpose = "general"


class Clue(NamedTuple):
    """A variable that seems to say which rows each visit was about."""

    path: str
    rows: list[Ints]  # empty where it names none
    is_index: bool  # then shuffling the data makes it lie


@dataclass(frozen=True, eq=False)
class Visits:
    """The first turns of the loop that updates the weights, and how the loops ended."""

    steps: Ints  # the step that each visit began from
    moved: Bools
    left: Bools  # it may have been cut short by `break`, before the row was looked at
    events: Ints  # in the trail, where each began
    clues: list[Clue]
    is_random: bool  # the code shuffles or samples
    by_feature: bool  # it changes the weights one at a time
    epochs: int  # turns of the outermost loop
    exhausted: bool  # which is a `for` that ran to its end

    def idle(self, rows: Ints, steps: int) -> Bools:
        """Those in the first steps that changed nothing. A repeated row may only be left over in its variable."""
        return np.asarray(~self.moved & np.r_[True, rows[1:] != rows[:-1]] & (self.steps < steps))


@dataclass(frozen=True, eq=False)
class Answer:
    """What a PCA leaves behind: axes, or the scores along them."""

    numbers: Floats
    is_scores: bool = False
    is_final: bool = True  # it is returned or kept, and not merely the last that a script worked out
    may_be_unsorted: bool = False  # the code makes no attempt at an order


@dataclass(frozen=True, eq=False)
class Kept:
    """What a perceptron keeps beside its weights. The arrays have an entry for each turn of its loops."""

    kind: Literal["pocket", "average"]
    is_claimed: bool
    is_optional: bool
    weights: Floats  # as the code has them, and then a separate bias
    size: int  # of the code's array
    steps: Ints
    is_visit: Bools  # the turn ends one
    is_pass: Bools
    held: dict[str, Floats]  # by the variables that may be the pocket or the sum
    returned: list[Floats]  # the whole result and each part of it, if the run was seen to its end
    attributes: list[Floats]


@dataclass(frozen=True, eq=False)
class Case:
    probe: Probe
    recording: Recording
    traced: bool = False  # the steps were read from variables, and not yielded
    visits: Visits | None = None
    targets: Floats | None = None  # the labels as the code has them
    has_bias: bool = True
    answer: Answer | None = None
    kept: Kept | None = None

    @property
    def given(self) -> bool:
        return self.probe.purpose == "given"

    @property
    def fair(self) -> bool:
        """Whether a right rule must cope with it."""
        return self.probe.purpose != "one-sided"

    def first(self, steps: int) -> "Case":
        """The beginning of a long run, which is quicker to judge."""
        whole, visits = self.recording, self.visits
        if len(whole.weights) <= steps + 1:
            return self
        if visits is not None:
            kept = int((visits.steps < steps).sum())
            clues = [clue._replace(rows=clue.rows[:kept]) for clue in visits.clues if kept]
            visits = replace(
                visits, steps=visits.steps[:kept], moved=visits.moved[:kept], left=visits.left[:kept], clues=clues
            )
        recording = replace(whole, weights=whole.weights[: steps + 1], lines=whole.lines[: steps + 1], ending="cut")
        return replace(self, recording=recording, visits=visits, kept=None)


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    case: Case
    step: int  # the first that differs; one past the last if the rule should have gone on
    message: str
    expected: Floats | None = None  # None if the reference has stopped
    # False if it may come of a rate or a limit that suits the user's own data, though not the probes.
    on_any_data: bool = True
    # "unexplained" may be a method that linviz does not know. "suspected" is no fault unless an edit cures it.
    proof: Literal["proved", "unexplained", "suspected"] = "proved"
    headline: str = ""
    row: int | None = None
    event: int | None = None  # in the trail, if it is not where the step was made


@dataclass(frozen=True)
class Judgement:
    mistakes: list[Mistake]  # the one that best explains the others comes first
    references: Mapping[Case, Algorithm] = field(default_factory=dict)  # the built-in rule nearest to the user's
    remarks: tuple[str, ...] = ()
    family: str | None = None
    settings: tuple[str, ...] = ()  # what it is, and then how it is set
    explained: float = 0  # the share of the steps that the family accounts for


def overflow(case: Case, advice: str) -> Mistake:
    step = len(case.recording.finite_weights)
    message = f"The weights overflow or become NaN. {advice} {case.recording.error}".strip()
    return Mistake("diverged", case, step, message, on_any_data=False)


def telling(case: Case) -> tuple[bool, int]:
    """Sorts the user's own data first, and then the easiest to follow with a pencil."""
    return not case.given, case.probe.data.X.size
