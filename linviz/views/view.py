"""A view turns a moment of a run into marks. It knows nothing of Qt, so the window and exports share it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from linviz.data.dataset import Floats
from linviz.engine.run import Run
from linviz.engine.state import Block
from linviz.engine.stepper import Stepper
from linviz.explain.numbers import Numbers
from linviz.views.geometry import eased, size
from linviz.views.look import Look
from linviz.views.marks import Box, Mark

# A step tells its story in three parts: the cause, the vector that is added, and the move.
CAUSE_SHOWN, VECTOR_SHOWN = 0.25, 0.5


@dataclass(frozen=True, eq=False)
class Moment:
    """The way from `before` to `state`. At rest t is 1, and at step 0 the two states are the same."""

    before: Any
    state: Any
    look: Look
    survey: Block | None  # the known states, or an even sample of them
    t: float = 1.0
    hurried: bool = False  # another frame follows at once, so large data may be thinned
    live: bool = True  # False in an export, where nothing can be dragged

    @property
    def added(self) -> float:
        """How much of the vector has been drawn."""
        return eased(self.t, CAUSE_SHOWN, VECTOR_SHOWN)

    @property
    def moved(self) -> float:
        """How far the line or axis has moved."""
        return eased(self.t, VECTOR_SHOWN)

    @property
    def shown(self) -> Any:
        """The state that things which cannot ease belong to."""
        return self.state if self.moved > 0.5 else self.before

    @property
    def step(self) -> float:
        return float(self.before.step + (self.state.step - self.before.step) * self.moved)

    @property
    def weights(self) -> Floats:
        alike = self.before.weights.shape == self.state.weights.shape
        if self.moved == 1 or not alike or not np.isfinite(self.state.weights).all():
            return np.asarray(self.shown.weights)
        return np.asarray(self.before.weights + (self.state.weights - self.before.weights) * self.moved)

    @property
    def write(self) -> Numbers:
        return Numbers(self.look.digits)


@dataclass(frozen=True)
class Viewport:
    box: Box
    width: float  # in pixels at normal text size
    height: float
    roomy: bool = True  # False in a small plot, which has no legend and should leave out detail

    @property
    def pixel(self) -> Floats:
        """The size of a pixel in the plot's units, across and up."""
        return size(self.box) / (self.width, self.height)


Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Frame:
    box: Box  # what is shown until the user zooms
    x_label: str = ""
    y_label: str = ""
    equal: bool = False  # `box` has equal scales, and a zoom must keep them
    note: str = ""  # what a viewer must know to read the picture rightly
    x_ticks: Ticks | None = None  # None is automatic; () hides the axis
    y_ticks: Ticks | None = None
    whole_x: bool = False  # x counts something, so automatic ticks are whole numbers


class View:
    """Made on a worker thread, where it may do slow work. `frame` and `marks` then run in every frame."""

    uses_survey: ClassVar[bool] = True  # made again whenever the run has grown
    turnable: ClassVar[bool] = False  # dragging changes the look's yaw and pitch
    by_step: ClassVar[bool] = False  # x is the step

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        """The names and titles under which this view can show such a run; none if it cannot."""
        raise NotImplementedError

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        self.name, self.run = name, run
        self.title = self.offered(run.stepper).get(name, name)

    def frame(self, moment: Moment, aspect: float) -> Frame:
        """`aspect` is the plot's width over its height."""
        raise NotImplementedError

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        raise NotImplementedError

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        """The step to which a click here leads."""
        return round(xy[0]) if self.by_step else None
