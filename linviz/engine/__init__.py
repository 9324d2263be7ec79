"""States, runs, and the drivers that turn a rule's update into a run: they own order, look-ahead and stopping."""

from linviz.engine.ascent import Ascent
from linviz.engine.classifier import Classifier, ClassifierStepper
from linviz.engine.deflation import AxisFinder, AxisResult, AxisState, AxisStepper
from linviz.engine.descent import Descent, DescentState
from linviz.engine.mistakes import Settings, WorkLimits
from linviz.engine.row_by_row import RowByRow, RowState, RowStepper
from linviz.engine.run import Algorithm, Run
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure, Model, Stepper

__all__ = ["Algorithm", "Block", "Measure", "Model", "Outcome", "Run", "State", "Stepper"]
__all__ += ["Classifier", "ClassifierStepper", "Descent", "DescentState", "RowByRow", "RowState", "RowStepper"]
__all__ += ["Ascent", "AxisFinder", "AxisResult", "AxisState", "AxisStepper", "Settings", "WorkLimits"]
