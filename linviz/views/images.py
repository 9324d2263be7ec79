"""Where each row is a picture, so is an axis, and so is a row that is rebuilt."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from linviz.algorithms.parts.axes import AxisStepper
from linviz.data.dataset import Floats, subscripted
from linviz.engine.run import Run
from linviz.engine.state import Block
from linviz.engine.stepper import Stepper
from linviz.views.aids import FLAT, Latest
from linviz.views.basis import basis, direction, kept_by, present_axis, signed_like
from linviz.views.geometry import GAP, corners, widened
from linviz.views.look import Look
from linviz.views.marks import Box, Mark, Path, Picture, Text
from linviz.views.view import Frame, Moment, View, Viewport

_MOST_AXES = 24
_PAIRS = 10  # of a row and its rebuilt self, at most


class _ImagesView(View):
    """A grid of pictures, in units of one picture's pixels. Its top left corner is the origin."""

    uses_survey = False
    titles: tuple[str, str]
    below = 0.125  # the room under each picture, as a share of its height

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        shape = stepper.data.image_shape
        pictures = shape is not None and shape[0] * shape[1] == stepper.data.X.shape[1]
        return dict([cls.titles]) if isinstance(stepper, AxisStepper) and pictures else {}

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        assert isinstance(run.stepper, AxisStepper) and run.stepper.data.image_shape is not None
        self.stepper, self.shape = run.stepper, run.stepper.data.image_shape
        self._pitch = self.shape[0] + max(1, round(self.shape[0] * self.below)), self.shape[1] + 1
        self._picture: Latest[Picture] = Latest()

    def _box(self, rows: int, columns: int) -> Box:
        return 0, columns * self._pitch[1], -rows * self._pitch[0], 0

    def _frame(self, rows: int, columns: int, aspect: float, label: str) -> Frame:
        _, right, bottom, _ = self._box(rows, columns)
        box = widened((-0.5, right - 0.5, bottom, 0.5), aspect)
        return Frame(box, label, equal=True, x_ticks=(), y_ticks=())

    def _tile(self, place: int, columns: int) -> Box:
        left, top = place % columns * self._pitch[1], -(place // columns) * self._pitch[0]
        return left, left + self.shape[1], top - self.shape[0], top

    def _mosaic(self, images: Floats, columns: int, palette: Literal["signed", "ink"]) -> list[Mark]:
        rows, (height, width) = -(-len(images) // columns), self.shape

        def make() -> Picture:
            tiles = np.zeros((rows * columns, *self._pitch))
            tiles[: len(images), :height, :width] = images.reshape(-1, height, width)
            grid = tiles.reshape(rows, columns, *self._pitch).swapaxes(1, 2).reshape(rows * self._pitch[0], -1)
            return Picture(grid, self._box(rows, columns), palette)

        edges = [corners(self._tile(place, columns))[[0, 1, 2, 3, 0]] for place in range(len(images))]
        borders = Path(np.vstack([part for edge in edges for part in (edge, GAP)]), "faint", 1)
        return [self._picture.get((images.tobytes(), columns), make), borders]


def _aspect(viewport: Viewport) -> float:
    return viewport.width / viewport.height


class AxisImagesView(_ImagesView):
    titles = "axis-images", "Axes as images"
    below = 0.3

    def _grid(self, look: Look, aspect: float) -> tuple[int, int]:
        """Rows and columns for the latest axes and the exact one. A flat plot is a small one, and gets one row."""
        count = min(self.stepper.count, _MOST_AXES) + look.exact
        if aspect > FLAT:
            return 1, min(count, 4)
        columns = min(count, int(np.ceil(np.sqrt(count * aspect * 1.15))))
        return -(-count // columns), columns

    def _numbers(self, moment: Moment, aspect: float) -> range:
        """The axes on show, from 1."""
        rows, columns = self._grid(moment.look, aspect)
        epoch = moment.shown.epoch
        return range(max(1, epoch + 1 + moment.look.exact - rows * columns), epoch + 1)

    def frame(self, moment: Moment, aspect: float) -> Frame:
        return self._frame(*self._grid(moment.look, aspect), aspect, "blue is positive, and orange is negative")

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, w = moment.shown, direction(present_axis(moment))
        numbers, columns = self._numbers(moment, _aspect(viewport)), self._grid(moment.look, _aspect(viewport))[1]
        axes = [*state.components[numbers[0] - 1 : state.epoch - 1], w]
        names: list[Any] = [(subscripted("w", n), "accent" if n == state.epoch else "ink") for n in numbers]
        if moment.look.exact and not state.spread.used_up and len(best := state.spread.best_axes) == 1:
            axes.append(signed_like(best[0], w))
            names.append(("exact", "exact"))
        images = np.array([axis / (np.abs(axis).max() or 1) for axis in axes])
        marks = self._mosaic(images, columns, "signed")
        for place, (name, colour) in enumerate(names):
            left, right, bottom, _ = self._tile(place, columns)
            marks.append(Text(((left + right) / 2, bottom), name, colour, (0.5, -0.05), bold=True))
        return marks

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        """The step that finishes the axis under the pointer."""
        columns = self._grid(moment.look, _aspect(viewport))[1]
        for place, number in enumerate(self._numbers(moment, _aspect(viewport))):
            left, right, bottom, top = self._tile(place, columns)
            if left <= xy[0] <= right and bottom <= xy[1] <= top:
                return self.run.epoch_start(number + 1) - 1
        return None


class RebuiltImagesView(_ImagesView):
    titles = "rebuilt-images", "Images rebuilt from the axes"

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        data = self.stepper.data
        firsts = [] if data.codes is None else np.unique(data.codes, return_index=True)[1].tolist()
        self._rows = list(dict.fromkeys([*firsts, *range(min(len(data.X), _PAIRS))]))[:_PAIRS]
        self._darkest, self._lightest = float(data.X.max()), float(data.X.min())

    def _grid(self, aspect: float) -> tuple[int, int]:
        """Bands of two rows each, and columns."""
        columns = min(len(self._rows), max(5, int(2 * aspect)))
        return (1 if aspect > FLAT else min(2, len(self._rows) // columns)), columns

    def frame(self, moment: Moment, aspect: float) -> Frame:
        bands, columns = self._grid(aspect)
        label = f"as given, over rebuilt: {kept_by(basis(moment), self.stepper.cloud)}"
        return self._frame(2 * bands, columns, aspect, label)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        (bands, columns), data, cloud = self._grid(_aspect(viewport)), self.stepper.data, self.stepper.cloud
        picked = data.row_of(moment.look.row) if moment.look.row else None
        rows = list(dict.fromkeys([*([] if picked is None else [picked]), *self._rows]))[: bands * columns]
        given, axes = data.X[rows], basis(moment)
        rebuilt = cloud.place(given) @ axes.T @ axes * cloud.scale + cloud.shift
        pairs = np.stack([images.reshape(bands, columns, -1) for images in (given, rebuilt)], axis=1)
        shades = (pairs.reshape(2 * len(rows), -1) - self._lightest) / (self._darkest - self._lightest or 1)
        return self._mosaic(shades, columns, "ink")
