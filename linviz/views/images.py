"""Where each row is a picture, so is an axis, and so is a row that is rebuilt."""

from typing import Any, ClassVar, Literal

import numpy as np

from linviz.data import Floats, subscripted
from linviz.data.pictures import square_side
from linviz.engine import Run
from linviz.models import Subspace
from linviz.numerics.vectors import directions
from linviz.views.geometry import corners, joined, widened
from linviz.views.look import Look
from linviz.views.marks import Box, Mark, Path, Picture, Text
from linviz.views.scores import basis, kept_by, present_axis, signed_like
from linviz.views.view import FLAT, Coordinates, Memo, Moment, View, Viewport

_MOST_AXES = 24
_PAIRS = 10  # of a row and its rebuilt self, at most


def _shape(run: Run) -> tuple[int, int] | None:
    """Rows that fill a square can be shown as pictures, even if they do not look like any."""
    side = square_side(run.data.X.shape[1])
    return run.data.image_shape or (None if side is None else (side, side))


class _ImagesView(View[Subspace]):
    """A grid of pictures, in units of one picture's pixels. Its top left corner is the origin."""

    needs, uses_overview = Subspace, False
    below = 0.125  # the room under each picture, as a share of its height

    @classmethod
    def titles(cls, run: Run, model: Subspace) -> dict[str, str]:
        shape = _shape(run)
        return cls.offers if shape is not None and shape[0] * shape[1] == len(model.axis) else {}

    def prepare(self) -> None:
        shape = _shape(self.run)
        assert shape is not None
        self._by_columns = self.run.data.name.lower().endswith(".mat")  # as MATLAB stores a picture
        self.shape = height, width = shape[::-1] if self._by_columns else shape
        self._pitch = height + max(1, round(height * self.below)), width + max(1, width // 12)
        self._picture: Memo[Picture] = Memo()

    def _box(self, rows: int, columns: int) -> Box:
        return 0, columns * self._pitch[1], -rows * self._pitch[0], 0

    def _coordinates(self, rows: int, columns: int, aspect: float, label: str) -> Coordinates:
        _, right, bottom, _ = self._box(rows, columns)
        box = widened((-0.5, right - 0.5, bottom, 0.5), aspect)
        return Coordinates(box, label, equal=True, x_ticks=(), y_ticks=())

    def _tile(self, place: int, columns: int) -> Box:
        left, top = place % columns * self._pitch[1], -(place // columns) * self._pitch[0]
        return left, left + self.shape[1], top - self.shape[0], top

    def _mosaic(self, images: Floats, columns: int, palette: Literal["signed", "ink", "photo"]) -> list[Mark]:
        rows, (height, width) = -(-len(images) // columns), self.shape

        def make() -> Picture:
            order: Any = "F" if self._by_columns else "C"
            tiles = np.full((rows * columns, *self._pitch), -1.0 if palette == "photo" else 0.0)
            tiles[: len(images), :height, :width] = images.reshape(-1, height, width, order=order)
            grid = tiles.reshape(rows, columns, *self._pitch).swapaxes(1, 2).reshape(rows * self._pitch[0], -1)
            return Picture(grid, self._box(rows, columns), palette)

        edges = [corners(self._tile(place, columns))[[0, 1, 2, 3, 0]] for place in range(len(images))]
        borders = Path(joined(edges), "faint", 1)
        return [self._picture.get((images.tobytes(), columns), make), borders]


class AxisImagesView(_ImagesView):
    offers: ClassVar = {"axis-images": "Axes as images"}
    below = 0.3

    def _grid(self, look: Look, aspect: float) -> tuple[int, int]:
        """Rows and columns for the latest axes and the exact one. A flat plot is a small one, and gets one row."""
        count = min(self.model.count, _MOST_AXES) + look.exact
        if aspect > FLAT:
            return 1, min(count, 4)
        columns = min(count, int(np.ceil(np.sqrt(count * aspect * 1.15))))
        return -(-count // columns), columns

    def _numbers(self, moment: Moment, aspect: float) -> range:
        """The axes on show, from 1."""
        rows, columns = self._grid(moment.look, aspect)
        epoch = moment.shown.epoch
        return range(max(1, epoch + 1 + moment.look.exact - rows * columns), epoch + 1)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        return self._coordinates(*self._grid(moment.look, aspect), aspect, "blue is positive, and orange is negative")

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        model, w = self.at(moment.shown), directions(present_axis(moment))
        aspect = viewport.width / viewport.height
        numbers, columns = self._numbers(moment, aspect), self._grid(moment.look, aspect)[1]
        axes = [*model.earlier[numbers[0] - 1 :], w]
        letter = self.spell(moment, "w")
        names: list[Any] = [(subscripted(letter, n), "accent" if n == model.number else "ink") for n in numbers]
        if moment.look.exact and model.exact_axis is not None:
            axes.append(signed_like(model.exact_axis, w))
            names.append(("exact", "exact"))
        images = np.array([axis / (np.abs(axis).max() or 1) for axis in axes])
        marks = self._mosaic(images, columns, "signed")
        for place, (name, colour) in enumerate(names):
            left, right, bottom, _ = self._tile(place, columns)
            marks.append(Text(((left + right) / 2, bottom), name, colour, (0.5, -0.05), bold=True))
        return marks

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        """The step that finishes the axis under the pointer."""
        columns = self._grid(moment.look, viewport.width / viewport.height)[1]
        for place, number in enumerate(self._numbers(moment, viewport.width / viewport.height)):
            left, right, bottom, top = self._tile(place, columns)
            if left <= xy[0] <= right and bottom <= xy[1] <= top:
                return self.run.epoch_start(number + 1) - 1
        return None


class RebuiltImagesView(_ImagesView):
    offers: ClassVar = {"rebuilt-images": "Images rebuilt from the axes"}

    def prepare(self) -> None:
        super().prepare()
        data = self.run.data
        firsts = [] if data.codes is None else np.unique(data.codes, return_index=True)[1].tolist()
        self._rows = list(dict.fromkeys([*firsts, *range(min(len(data.X), _PAIRS))]))[:_PAIRS]
        self._darkest, self._lightest = float(data.X.max()), float(data.X.min())
        # Writing is ink on much blank paper. In a photograph, a large value is a light one.
        self._is_writing = np.mean(data.X[self._rows] < 0.8 * self._lightest + 0.2 * self._darkest) > 0.4

    def _grid(self, aspect: float) -> tuple[int, int]:
        """Bands of two rows each, and columns."""
        columns = min(len(self._rows), max(5, int(2 * aspect)))
        return (1 if aspect > FLAT else min(2, len(self._rows) // columns)), columns

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        bands, columns = self._grid(aspect)
        label = f"as given, over rebuilt: {kept_by(basis(moment, self.at(moment.shown)), self.model.cloud)}"
        return self._coordinates(2 * bands, columns, aspect, label)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        (bands, columns), data, cloud = self._grid(viewport.width / viewport.height), self.run.data, self.model.cloud
        picked = data.row_of(moment.look.row) if moment.look.row else None
        rows = list(dict.fromkeys([*([] if picked is None else [picked]), *self._rows]))[: bands * columns]
        given, axes = data.X[rows], basis(moment, self.at(moment.shown))
        rebuilt = cloud.place(given) @ axes.T @ axes * cloud.scale + cloud.shift
        pairs = np.stack([images.reshape(bands, columns, -1) for images in (given, rebuilt)], axis=1)
        shades = (pairs.reshape(2 * len(rows), -1) - self._lightest) / (self._darkest - self._lightest or 1)
        return self._mosaic(shades.clip(0, 1), columns, "ink" if self._is_writing else "photo")
