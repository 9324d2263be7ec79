"""What has been learned. Views, the debugger and export ask a model what it can do, and never which rule made it."""

from linviz.models.linear import Linear, ManyClasses
from linviz.models.regression import Regression
from linviz.models.scorer import Scorer, TwoClasses
from linviz.models.subspace import Subspace
from linviz.models.weight_space import WeightSpace

__all__ = ["Linear", "ManyClasses", "Regression", "Scorer", "Subspace", "TwoClasses", "WeightSpace"]
