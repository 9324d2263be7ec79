"""The numbers that a classifier really learns from."""

from functools import cached_property

import numpy as np

from linviz.data.dataset import Dataset, Floats, Ints, counted, frozen
from linviz.data.moments import deviations, moments, principal_axes
from linviz.errors import InputError, OptionError

MOST_LIFTED_COLUMNS = 2_000
MOST_LIFTED_CELLS = 50_000_000


def scaled_names(columns: list[str], centre: bool, standardise: bool) -> list[str]:
    suffix = ", standardised" if standardise else " − mean" if centre else ""
    return [name + suffix for name in columns]


def lifted_pairs(width: int) -> tuple[Ints, Ints]:
    """The columns that lifting multiplies: each pair, then each column by itself."""
    first, second = np.triu_indices(width, 1)
    return np.r_[first, :width], np.r_[second, :width]


def _lifted_names(names: list[str]) -> list[str]:
    glue = "" if all(len(name) <= 2 for name in names) else " × "
    pairs = zip(*lifted_pairs(len(names)), strict=True)
    return names + [f"{names[i]}²" if i == j else names[i] + glue + names[j] for i, j in pairs]


class Problem:
    """Labelled data after its transforms: hold out, centre or standardise, take PCA scores, lift.

    `points` is what a plot shows: everything but the lift. `X` is what the weights multiply.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        centre: bool = False,
        standardise: bool = False,
        scores: int = 0,
        lift: bool = False,
        held_out: float = 0,
        seed: int = 0,
    ) -> None:
        if data.codes is None:
            advice = "Choose one with “label”, or give a file of them with “labels”."
            raise InputError(f"A classifier needs labels, but the data has no label column. {advice}")
        if len(data.X) < 2:
            raise InputError("The data has only one row. A classifier needs a row of each of two classes.")
        if not (data.codes != data.codes[0]).any():
            only = f"Every row is of class “{data.classes[data.codes[0]]}” in “{data.label}”."
            raise InputError(f"{only} Two classes are needed: choose another column with “label”.")
        self.rows: Ints | None  # of the whole data, that are trained on; None for all
        self.test_rows: Ints | None
        self.rows, self.test_rows = _split(data.codes, held_out, seed)
        self.data = data if self.rows is None else data.take(self.rows)
        self.test = None if self.test_rows is None else data.take(self.test_rows)
        self.codes = frozen(np.ascontiguousarray(self.data.codes, np.int32))
        self.classes = data.classes
        self.lift, self.standardise = lift, standardise

        width = data.X.shape[1]
        self.moved = centre or standardise or scores > 0
        self.shift, self.scale = np.zeros(width), np.ones(width)
        self.axes: Floats | None = None
        if self.moved:
            self.shift, variances = moments(self.data.X, cross=False)
            self.scale = deviations(variances) if standardise else self.scale
        if scores > width:
            raise OptionError("scores", f"scores must be at most {width}, the number of columns.")
        if scores:
            self.axes = principal_axes(self.place(self.data.X), scores)
        self.points = self.place(self.data.X)
        short = [f"PC{k + 1}" for k in range(scores)] or data.columns
        self.point_names = short if scores else scaled_names(short, centre, standardise)

        if lift:
            lifted = len(short) * (len(short) + 3) // 2
            if lifted > MOST_LIFTED_COLUMNS or lifted * len(data.X) > MOST_LIFTED_CELLS:
                message = f"Lifting would make {lifted:,} columns of {counted(len(data.X), 'row')}"
                raise OptionError("lift", f"{message}, which is too many. Take a few PCA scores first.")
            if self.data.magnitude > 1e70 and not standardise:
                raise OptionError("lift", "The values are too large to multiply. Standardise them first.")
        self.X = frozen(np.ascontiguousarray(self.features(self.points)))
        self.names = _lifted_names(short) if lift else short

    def place(self, raw: Floats) -> Floats:
        """Rows in the data's own units, as the plot shows them."""
        if not self.moved:
            return raw
        scaled = (raw - self.shift) / self.scale
        return scaled if self.axes is None else scaled @ self.axes.T

    def features(self, points: Floats) -> Floats:
        if not self.lift:
            return points
        first, second = lifted_pairs(points.shape[1])
        return np.hstack([points, points[:, first] * points[:, second]])

    @cached_property
    def signs(self) -> Floats:
        """−1 for the first class and +1 for the second."""
        return frozen(np.where(self.codes > 0, 1.0, -1.0))

    @cached_property
    def magnitude(self) -> float:
        """No row of X is longer than this."""
        return self.data.magnitude if self.X is self.data.X else float(np.linalg.norm(self.X))

    @cached_property
    def test_X(self) -> Floats | None:
        return None if self.test is None else self.features(self.place(self.test.X))

    @cached_property
    def column_moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of each column of X."""
        return moments(self.X, cross=False)

    @property
    def knows_target(self) -> bool:
        """Whether the line that gave the labels is known, and with it a model's true error."""
        return self.data.target is not None and len(self.classes) == 2

    @property
    def own_names(self) -> list[str]:
        return _lifted_names(self.data.columns) if self.lift else self.data.columns


def _split(codes: Ints, share: float, seed: int) -> tuple[Ints, Ints] | tuple[None, None]:
    """Hold out the same share of every class, and always keep one row of each."""
    if not share:
        return None, None
    random = np.random.default_rng([seed, 1])
    held = np.zeros(len(codes), bool)
    for code in np.unique(codes):
        rows = np.flatnonzero(codes == code)
        held[random.choice(rows, min(round(share * len(rows)), len(rows) - 1), replace=False)] = True
    if not held.any():
        raise OptionError("held_out", "There are too few rows to hold out that share.")
    return np.flatnonzero(~held), np.flatnonzero(held)
