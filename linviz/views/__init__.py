"""The pictures of a run, as plain data. A new view needs only its place in `VIEWS`."""

from typing import Any

from linviz.engine import Block, Model, Run
from linviz.models import ManyClasses, Regression, Subspace, TwoClasses
from linviz.views.across import AcrossView
from linviz.views.axis import AxisView
from linviz.views.axis_3d import AxisView3D
from linviz.views.bars import LoadingsView, WeightBarsView
from linviz.views.biplot import BiplotView, CircleView
from linviz.views.boundary import BoundaryView
from linviz.views.boundary_3d import BoundaryView3D
from linviz.views.by_angle import AngleView
from linviz.views.by_step import EpochsView, HeldOutView, MeasureView
from linviz.views.confusion import ConfusionView
from linviz.views.contributions import ContributionsView
from linviz.views.covariance import CovarianceView
from linviz.views.cumulative import CumulativeScreeView
from linviz.views.fit import FitView
from linviz.views.flip import FlipView, FlipView3D
from linviz.views.gram import GramView
from linviz.views.images import AxisImagesView, RebuiltImagesView
from linviz.views.landscape import LandscapeView
from linviz.views.look import SLOTS, Look
from linviz.views.marks import Mark
from linviz.views.new_points import new_point_marks
from linviz.views.novikoff import NovikoffView
from linviz.views.principal_plane import PrincipalPlaneView
from linviz.views.proof import MarginView, ProofView
from linviz.views.scatter import Scatter
from linviz.views.scores import ReconstructionView, ScoresView
from linviz.views.target import target_marks
from linviz.views.view import Moment, View, Viewport
from linviz.views.weight_space import WeightSpaceView

__all__ = ["VIEWS", "Look", "Mark", "Moment", "Scatter", "View", "Viewport"]
__all__ += ["added_marks", "chosen_views", "make_view", "offered_views"]

# The menu's order. A plot with no usual view gets the first that the run is offered.
_OF_THE_ROWS = AcrossView, BoundaryView, PrincipalPlaneView, AxisView, BoundaryView3D, AxisView3D, FitView
_OF_SCORES = ScoresView, BiplotView, CircleView, ReconstructionView, AxisImagesView, RebuiltImagesView
_OF_AXES = LoadingsView, ContributionsView, CumulativeScreeView, CovarianceView, AngleView
_OF_WEIGHTS = FlipView, FlipView3D, WeightSpaceView, LandscapeView, ProofView, NovikoffView, MarginView, WeightBarsView
_OF_RESULTS = ConfusionView, GramView, HeldOutView, EpochsView, MeasureView
VIEWS: tuple[type[View[Any]], ...] = (*_OF_THE_ROWS, *_OF_SCORES, *_OF_AXES, *_OF_WEIGHTS, *_OF_RESULTS)


def _usual(model: Model) -> dict[str, tuple[str, ...]]:
    """For each plot, the views to try in turn."""
    if isinstance(model, Subspace):
        return {
            "main": ("3d",) if len(model.axis) == 3 else (),
            "left": ("axis-images", "loadings" if len(model.axis) > 3 else "hill", "variance"),
            "right": ("rebuilt-images", "variance", "share"),
        }
    if isinstance(model, Regression):
        return {"main": (), "left": ("squared_error",), "right": ("norm",)}
    main = ("3d",) if model.problem.X.shape[1] == 3 else ()
    if isinstance(model, TwoClasses):
        return {"main": main, "left": ("errors",), "right": ("test", "true_error", "epochs", "criterion", "confusion")}
    return {"main": main, "left": ("errors",), "right": ("test", "confusion")}


def offered_views(run: Run) -> dict[str, tuple[str, type[View[Any]]]]:
    """The title and class of every view that can show this run, by name. The first to offer a name has it."""
    offered: dict[str, tuple[str, type[View[Any]]]] = {}
    for view in VIEWS:
        for name, title in view.offered(run).items():
            offered.setdefault(name, (title, view))
    return offered


def make_view(name: str, run: Run, look: Look, overview: Block) -> View[Any]:
    return next(view for view in VIEWS if name in view.offered(run))(name, run, look, overview)


def added_marks(view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
    """What goes over any view that has a place for it: the data's target line, and points to predict."""
    return target_marks(view, moment, viewport) + new_point_marks(view, moment, viewport)


def chosen_views(run: Run, look: Look) -> dict[str, str]:
    """The name of the view in each slot: the look's choice if it suits this run, or else the usual one."""
    offered, usuals = offered_views(run), _usual(run.first_model)
    if run.stepper.counts_corrections and isinstance(run.first_model, ManyClasses):
        usuals["left"] = ("bars",)  # the stacked vector is the point
    if run.data.image_shape is None:  # a square number of columns need not be a picture
        usuals = {slot: tuple(name for name in names if "images" not in name) for slot, names in usuals.items()}
    if len(run.data.X) <= 6:  # few enough for each number to be read
        usuals["right"] = ("gram", *usuals["right"])
    if look.main == "novikoff" and "novikoff" in offered:
        usuals["left"] = ("margin",)  # where its γ and β come from
    chosen: dict[str, str] = {}
    for slot in SLOTS:
        usual = [name for name in (*usuals[slot], *offered) if name not in chosen.values()]
        chosen[slot] = next(name for name in (getattr(look, slot), *usual, *offered) if name in offered)
    return chosen
