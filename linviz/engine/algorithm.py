"""An algorithm is a declaration: a name, options, example data, and a way to make its stepper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from linviz.data.dataset import Dataset, Label
from linviz.data.generators import Generator
from linviz.engine.run import Run
from linviz.engine.stepper import Stepper
from linviz.options import Configurable


@dataclass(frozen=True, kw_only=True)
class Algorithm(Configurable):
    name: ClassVar[str]  # on the command line and in demos
    title: ClassVar[str]
    example: ClassVar[Generator]
    needs_labels: ClassVar[bool] = False
    many_classes: ClassVar[bool] = False  # or else a classifier takes just two

    @property
    def preamble(self) -> int:
        """How many steps come before the first that can move the weights."""
        return 0

    def stepper(self, data: Dataset) -> Stepper[Any]:
        raise NotImplementedError

    def run(self, X: ArrayLike | Dataset, y: ArrayLike | None = None, *, classes: Sequence[Label] | None = None) -> Run:
        """A lazy run on arrays, or on what `linviz.load` returned. `classes` picks and orders the classes."""
        data = Dataset.given(X, y)
        if classes is not None:
            data = data.with_classes(classes)
        return Run(self, data, self.stepper(data))
