"""What a judge is shown and what it finds. Probes are small data on which each known mistake shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linviz.data import Dataset, Floats
from linviz.debug.rules.process import Trial
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.source import Kind
from linviz.engine import Algorithm

# "given" is the user's data. "ending" is followed far enough to see a rule stop. A right rule may be slow on
# "faint" and rough on "steep", since rates depend on units: they show only descent and overflow. "one-sided" has
# no class −1, which a right rule need not accept: it is only evidence about the others.
Purpose = Literal["given", "general", "ending", "faint", "steep", "one-sided"]

_STEPS = {"given": 20_000, "general": 1500, "ending": 110_000, "faint": 200, "steep": 400, "one-sided": 100}


@dataclass(frozen=True, eq=False)
class Probe:
    data: Dataset
    purpose: Purpose = "general"

    @property
    def trial(self) -> Trial:
        # Judging a step takes a pass over the data.
        steps = min(_STEPS[self.purpose], 100 + 500_000_000 // self.data.X.size)
        share = 1 if self.purpose in ("given", "ending") else 0.1
        return Trial(self.data, steps, share=share, moving=_STEPS["general"] if self.purpose == "ending" else steps)


def probes(kind: Kind, width: int) -> list[Probe]:
    """The first is general enough to stand for all, at another width."""
    return _labelled(width) if kind == "classifier" else _clouds(width)


def _labelled(width: int) -> list[Probe]:
    def pair(negative: float, positive: float, purpose: Purpose = "general") -> Probe:
        X = np.pad([[negative], [positive]], ((0, 0), (0, width - 1)))
        return Probe(_named(X, [-1, 1]), purpose)

    first = np.array([0.3, 2.6, -2.5, 3.1, 2.2, -0.4, 4.3, -1.7])
    X = np.column_stack([first, np.random.default_rng(1).uniform(-1.5, 1.5, (8, width - 1)).round(1)])
    y = np.where(first < 1, 1, -1)
    return [
        Probe(_named(X[:4], y[:4])),  # few enough rows to try every order of them
        Probe(_named(X, y)),
        Probe(_named(np.roll(X, 3, axis=0), -np.roll(y, 3))),
        pair(1, 2, "ending"),  # needs the bias
        pair(-2, -1),  # a start of ones leaves a row of one class on the boundary,
        pair(-1, 0),  # and here a row of the other
        pair(10, 11),  # needs 234 epochs from zero
        pair(40, 41),  # on which a lucky start does not save a low limit
        Probe(replace(_named(X, y), codes=np.ones(len(X), int)), "one-sided"),
    ]


def _clouds(width: int) -> list[Probe]:
    def cloud(degrees: float, scale: float = 1) -> Floats:
        # Every row lies on a principal axis, so that rules that take one row at a time settle exactly.
        on_axes = np.zeros((8, width))
        on_axes[:3, 0], on_axes[3:6, 1] = (9, -3.5, -5.5), (6, -2, -4)
        on_axes[6:, 2:3] = [[3], [-3]]
        axes = np.linalg.qr(np.random.default_rng(int(degrees)).normal(size=(width, width))).Q
        if width == 2:
            cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            axes = np.array([[cos, sin], [-sin, cos]])
        mean = 4 * axes[0] + 6 * axes[1]
        return np.asarray((on_axes[[0, 3, 6, 1, 4, 7, 2, 5]] @ axes + mean) * scale)

    line = cloud(25)[0] - cloud(25).mean(axis=0)
    return [
        # Rules that take one row at a time have rates and epoch limits that suit about a hundred rows.
        *(Probe(_named(np.tile(cloud(degrees), (12, 1)))) for degrees in (33, 152, 118)),
        Probe(_named(cloud(33)), "ending"),
        Probe(_named(cloud(64, 0.02)), "faint"),
        Probe(_named(np.outer([10, -10], line / np.linalg.norm(line))), "steep"),
    ]


def _named(X: ArrayLike, y: ArrayLike | None = None) -> Dataset:
    return Dataset.of(X, y, name="Test data")


@dataclass(frozen=True, eq=False)
class Case:
    probe: Probe
    recording: Recording

    @property
    def given(self) -> bool:
        return self.probe.purpose == "given"

    @property
    def fair(self) -> bool:
        """Whether a right rule must cope with it."""
        return self.probe.purpose != "one-sided"


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    case: Case
    step: int  # the first that differs; one past the last if the rule should have gone on
    message: str
    expected: Floats | None = None  # None if the reference has stopped
    # False if it may come of a rate or a limit that suits the user's own data, though not the probes.
    on_any_data: bool = True


class Judgement(NamedTuple):
    mistakes: list[Mistake]  # the one that best explains the others comes first
    references: Mapping[Case, Algorithm]  # the built-in rule that is nearest to the user's
    remarks: tuple[str, ...] = ()


def overflow(case: Case, advice: str) -> Mistake:
    step = len(case.recording.finite_weights)
    message = f"The weights overflow or become NaN. {advice} {case.recording.error}".strip()
    return Mistake("diverged", case, step, message, on_any_data=False)


def telling(case: Case) -> tuple[bool, int]:
    """Sorts the user's own data first, and then the easiest to follow with a pencil."""
    return not case.given, case.probe.data.X.size
