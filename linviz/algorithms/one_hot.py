"""Least squares against indicator vectors: one output for each class, and the largest wins.

    L(W) = Σ ‖W(1, x) − t‖², where t has a 1 for the row's class and 0 for the others

>>> OneHot().run([[0, 0], [1, 0], [0, 1]], ["a", "b", "c"]).result()["errors"]
0
"""

import numpy as np

from linviz.algorithms.least_squares import LeastSquares
from linviz.data import Floats, Problem, generators


class OneHot(LeastSquares):
    name, title = "one-hot", "One-hot least squares"
    example = generators.ManyClasses(seed=1)
    many_classes = True

    def targets(self, problem: Problem) -> Floats:
        return np.eye(len(problem.classes))[:, problem.codes]
