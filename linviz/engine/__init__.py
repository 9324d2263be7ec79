"""States, runs, and the drivers that turn a rule's update into a run: they own order, look-ahead and stopping."""

from linviz.engine.run import Algorithm, Run
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure, Model, Stepper

__all__ = ["Algorithm", "Block", "Measure", "Model", "Outcome", "Run", "State", "Stepper"]
