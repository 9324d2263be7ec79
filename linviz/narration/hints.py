"""What a rule wants drawn besides its model. Views know these kinds, never an algorithm's name.

Points are in the space that the plot shows, `Problem.points`.
"""

from dataclasses import dataclass
from typing import Literal

from linviz.data.dataset import Floats, Ints
from linviz.models.linear import Linear


@dataclass(frozen=True, eq=False)
class Boundary:
    """Another line: the exact answer, the model that predicts, or a member of a team."""

    model: Linear
    label: str
    role: Literal["exact", "model", "member"]
    class_code: int | None = None  # gives a member its class's colour


@dataclass(frozen=True, eq=False)
class Band:
    """The strip in which the learning line's score is within ±margin."""

    margin: float


@dataclass(frozen=True, eq=False)
class Culprits:
    """The rows that together caused this update."""

    rows: Ints
    label: str


@dataclass(frozen=True, eq=False)
class Change:
    """Draw the vector that was added to the weights."""

    label: str


@dataclass(frozen=True, eq=False)
class PointValues:
    """A number for each row, such as its α. With a `label`, the rows where it is not 0 are ringed."""

    name: str
    values: Floats
    label: str = ""


@dataclass(frozen=True, eq=False)
class ClassGaussian:
    """A class's Gaussian: its mean, and ellipses once the covariance is known."""

    class_code: int
    mean: Floats
    covariance: Floats | None = None


@dataclass(frozen=True, eq=False)
class Ignored:
    """The rows that the member now learning does not look at."""

    rows: Ints


Hint = Boundary | Band | Culprits | Change | PointValues | ClassGaussian | Ignored
