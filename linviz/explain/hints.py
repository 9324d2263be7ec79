"""What a classifier wants drawn besides its boundary. Views know these kinds, never an algorithm's name.

Weights have the bias first. Points are in the space that the plot shows, `Problem.points`.
"""

from dataclasses import dataclass
from typing import Literal

from linviz.data.dataset import Floats, Ints


@dataclass(frozen=True, eq=False)
class Boundary:
    """Another line: the exact answer, the model that predicts, or a member of a team."""

    weights: Floats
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
class Pull:
    """The vector that was added to the weights."""

    change: Floats
    label: str


@dataclass(frozen=True, eq=False)
class Bell:
    """A class's Gaussian: its mean, and ellipses once the covariance is known."""

    class_code: int
    mean: Floats
    covariance: Floats | None = None


@dataclass(frozen=True, eq=False)
class Ignored:
    """The rows that the member now learning does not look at."""

    rows: Ints


Hint = Boundary | Band | Culprits | Pull | Bell | Ignored
