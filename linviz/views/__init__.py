"""The pictures of a run, as plain data. A new view needs only its place in `VIEWS`."""

from typing import Any

from linviz.engine.stepper import Stepper
from linviz.views.across import AcrossView
from linviz.views.axis import AxisView
from linviz.views.boundary import BoundaryView
from linviz.views.by_angle import AngleView
from linviz.views.by_step import EpochsView, MeasureView
from linviz.views.look import SLOTS, Look
from linviz.views.view import View

# The menu's order. The first view that a run is offered fills the large plot.
VIEWS: tuple[type[View], ...] = (
    AcrossView,
    BoundaryView,
    AxisView,
    AngleView,
    EpochsView,
    MeasureView,
)

# For each small plot, the first of these that a run is offered.
_USUAL = {
    "left": ("hill", "errors", "variance"),
    "right": ("variance", "confusion", "epochs", "criterion", "weights", "norm", "share"),
}


def offered_views(stepper: Stepper[Any]) -> dict[str, tuple[str, type[View]]]:
    """The title and class of every view that can show this run, by name."""
    return {name: (title, view) for view in VIEWS for name, title in view.offered(stepper).items()}


def chosen_views(stepper: Stepper[Any], look: Look) -> dict[str, str]:
    """The name of the view in each slot: the look's choice if it suits this run, or else the usual one."""
    offered = offered_views(stepper)
    chosen: dict[str, str] = {}
    for slot in SLOTS:
        usual = [name for name in (*_USUAL.get(slot, ()), *offered) if name not in chosen.values()]
        chosen[slot] = next(name for name in (getattr(look, slot), *usual, *offered) if name in offered)
    return chosen
