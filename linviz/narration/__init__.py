"""What a step means, as plain data: words, formulas and hints for the plot. Each rule has its narrator here."""

from linviz.engine import Run
from linviz.narration.batch import BatchNarrator
from linviz.narration.dual import DualNarrator
from linviz.narration.gaussian import GaussianNarrator
from linviz.narration.kesler import KeslerNarrator
from linviz.narration.losses import HuberNarrator, LeastSquaresNarrator, LogisticNarrator, OneHotNarrator
from linviz.narration.narrator import Narrator
from linviz.narration.numbers import Numbers
from linviz.narration.oja import OjaNarrator
from linviz.narration.pca import PCANarrator
from linviz.narration.perceptron import PerceptronNarrator
from linviz.narration.pocket import AveragedNarrator, PocketNarrator
from linviz.narration.power import PowerNarrator
from linviz.narration.recorded import recorded_narrator
from linviz.narration.story import Finding, Fix, Story, Table
from linviz.narration.svm import SVMNarrator
from linviz.narration.team import OneVsOneNarrator, OneVsRestNarrator, StackingNarrator

__all__ = ["NARRATORS", "Finding", "Fix", "Numbers", "Story", "Table", "narrator"]

_AXES = PCANarrator, PowerNarrator, OjaNarrator
_MISTAKES = PerceptronNarrator, BatchNarrator, PocketNarrator, AveragedNarrator, DualNarrator
_FITS = LeastSquaresNarrator, HuberNarrator, LogisticNarrator, GaussianNarrator, SVMNarrator
_MANY = OneVsRestNarrator, OneVsOneNarrator, KeslerNarrator, OneHotNarrator, StackingNarrator
NARRATORS: dict[str, type[Narrator]] = {kind.name: kind for kind in (*_AXES, *_MISTAKES, *_FITS, *_MANY)}


def narrator(run: Run, write: Numbers | None = None) -> Narrator:
    """It holds nothing of its own, so make one whenever it is needed."""
    kind = NARRATORS[run.algorithm.name] if run.stepper.source_lines is None else recorded_narrator(run)
    return kind(run.stepper, write or Numbers())
