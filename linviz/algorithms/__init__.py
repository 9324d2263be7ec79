"""The rules, one to a file. They are listed here in the menu's order."""

from linviz.algorithms.averaged import Averaged
from linviz.algorithms.batch import Batch
from linviz.algorithms.dual import Dual
from linviz.algorithms.gaussian import Gaussian
from linviz.algorithms.huber import Huber
from linviz.algorithms.kesler import Kesler
from linviz.algorithms.least_squares import LeastSquares
from linviz.algorithms.logistic import Logistic
from linviz.algorithms.oja import Oja
from linviz.algorithms.one_hot import OneHot
from linviz.algorithms.one_vs_one import OneVsOne
from linviz.algorithms.one_vs_rest import OneVsRest
from linviz.algorithms.pca import PCA
from linviz.algorithms.perceptron import Perceptron
from linviz.algorithms.pocket import Pocket
from linviz.algorithms.power import Power
from linviz.algorithms.stacking import Stacking
from linviz.algorithms.svm import SVM
from linviz.engine import Algorithm
from linviz.errors import InputError

__all__ = ["ALGORITHMS", "PCA", "Perceptron", "named"]

_AXES = PCA, Power, Oja
_TWO_CLASSES = Perceptron, Batch, Pocket, Averaged, Dual, LeastSquares, Huber, Logistic, Gaussian, SVM
_MANY_CLASSES = OneVsRest, OneVsOne, Kesler, OneHot, Stacking
ALGORITHMS: dict[str, type[Algorithm]] = {rule.name: rule for rule in (*_AXES, *_TWO_CLASSES, *_MANY_CLASSES)}


def named(name: str) -> Algorithm:
    """An algorithm with its default options."""
    if name.lower() not in ALGORITHMS:
        raise InputError(f"There is no algorithm “{name}”. Use one of: {', '.join(ALGORITHMS)}.")
    return ALGORITHMS[name.lower()]()
