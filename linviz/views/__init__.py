"""The pictures of a run, as plain data. A new view needs only its place in `VIEWS`."""

from typing import Any

from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.algorithms.parts.correcting import CorrectingStepper
from linviz.engine.stepper import Stepper
from linviz.views.across import AcrossView
from linviz.views.axis import AxisView
from linviz.views.axis_3d import AxisView3D
from linviz.views.bars import LoadingsView, ScreeView, WeightBarsView
from linviz.views.boundary import BoundaryView
from linviz.views.boundary_3d import BoundaryView3D
from linviz.views.by_angle import AngleView
from linviz.views.by_step import EpochsView, MeasureView
from linviz.views.confusion import ConfusionView
from linviz.views.flip import FlipView, FlipView3D
from linviz.views.held_out import HeldOutView
from linviz.views.images import AxisImagesView, RebuiltImagesView
from linviz.views.landscape import LandscapeView
from linviz.views.look import SLOTS, Look
from linviz.views.proof import MarginView, ProofView
from linviz.views.scores import ReconstructionView, ScoresView
from linviz.views.view import View
from linviz.views.weight_space import WeightSpaceView

# The menu's order. A plot with no usual view gets the first that the run is offered.
VIEWS: tuple[type[View], ...] = (
    AcrossView,
    BoundaryView,
    AxisView,
    BoundaryView3D,
    AxisView3D,
    ScoresView,
    ReconstructionView,
    AxisImagesView,
    RebuiltImagesView,
    LoadingsView,
    ScreeView,
    AngleView,
    FlipView,
    FlipView3D,
    WeightSpaceView,
    LandscapeView,
    ProofView,
    MarginView,
    WeightBarsView,
    ConfusionView,
    HeldOutView,
    EpochsView,
    MeasureView,
)


def _usual(stepper: Stepper[Any]) -> dict[str, tuple[str, ...]]:
    """For each plot, the views to try in turn."""
    if not isinstance(stepper, ClassifierStepper):
        width = stepper.data.X.shape[1]
        return {
            "main": ("3d",) * (width == 3),
            "left": ("axis-images", "loadings" if width > 3 else "hill", "variance"),
            "right": ("rebuilt-images", "variance", "share"),
        }
    stacked = isinstance(stepper, CorrectingStepper) and not stepper.one_line
    return {
        "main": ("3d",) * (stepper.X.shape[1] == 3),
        "left": ("bars" if stacked else "errors",),
        "right": ("test", *("epochs", "criterion") * stepper.one_line, "confusion"),
    }


def offered_views(stepper: Stepper[Any]) -> dict[str, tuple[str, type[View]]]:
    """The title and class of every view that can show this run, by name."""
    return {name: (title, view) for view in VIEWS for name, title in view.offered(stepper).items()}


def chosen_views(stepper: Stepper[Any], look: Look) -> dict[str, str]:
    """The name of the view in each slot: the look's choice if it suits this run, or else the usual one."""
    offered, usuals = offered_views(stepper), _usual(stepper)
    chosen: dict[str, str] = {}
    for slot in SLOTS:
        usual = [name for name in (*usuals[slot], *offered) if name not in chosen.values()]
        chosen[slot] = next(name for name in (getattr(look, slot), *usual, *offered) if name in offered)
    return chosen
