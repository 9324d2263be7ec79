"""Made-up data, each set with a size, a noise and a seed."""

from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator as Random

from linviz.data.dataset import Dataset, Floats, Ints
from linviz.options import SEED, Configurable, Number, option

Sample = tuple[Floats, Ints | None]


def _noise(default: float, help: str, most: float = 1e6) -> Any:
    return option(default, "Noise", Number(most=most), help)


class Generator(Configurable):
    name: ClassVar[str]
    title: ClassVar[str]
    labelled: ClassVar[bool] = True
    centres: ClassVar[tuple[tuple[float, ...], ...]]  # of the classes, unless `draw` makes other shapes than blobs

    points: int = option(100, "Points", Number(2, 5_000_000, whole=True), "How many points to make.")
    noise: float = _noise(1, "The standard deviation of the scatter.")
    seed: int = option(1, "Seed", SEED, "Another seed gives other points.")

    def draw(self, random: Random) -> Sample:
        return self._around(self.centres, random)

    def make(self) -> Dataset:
        return Dataset.of(*self.draw(np.random.default_rng(self.seed)), name=self.title)

    def _around(self, centres: Any, random: Random) -> tuple[Floats, Ints]:
        """Share the points evenly among blobs, in mixed order."""
        centres = np.asarray(centres, float)
        blob = random.permutation(self.points) % len(centres)
        return centres[blob] + random.normal(0, self.noise, (self.points, centres.shape[1])), blob


class NoisyLine(Generator):
    name, title, labelled = "noisy-line", "Noisy line", False
    noise: float = _noise(10, "The standard deviation of the scatter about y = 0.75x + 3.")

    def draw(self, random: Random) -> Sample:
        x = random.uniform(0, 100, self.points)
        return np.column_stack([x, 0.75 * x + 3 + random.normal(0, self.noise, self.points)]), None


class ExactLine(NoisyLine):
    name, title = "exact-line", "Noise-free line"
    noise: float = _noise(0, "The standard deviation of the scatter about y = 0.75x + 3.")


class RoundCloud(Generator):
    name, title, labelled = "round-cloud", "Round cloud", False

    def draw(self, random: Random) -> Sample:
        return self._around([[3, 2]], random)[0], None


class LineWithOutlier(NoisyLine):
    name, title = "outlier-line", "Line with an outlier"
    noise: float = _noise(5, "The standard deviation of the scatter about y = 0.75x + 3.")

    def draw(self, random: Random) -> Sample:
        X, _ = super().draw(random)
        X[-1] = (20, 220)
        return X, None


class Pancake(Generator):
    name, title, labelled = "pancake", "Pancake in 3-D", False
    noise: float = _noise(0.4, "The thickness of the pancake.")

    def draw(self, random: Random) -> Sample:
        axes = np.array([[2, 2, 1], [-2, 1, 2], [1, -2, 2]]) / 3
        return random.normal(0, [4, 2, self.noise], (self.points, 3)) @ axes + [6, 5, 4], None


class SeparableSquare(Generator):
    name, title = "square", "Separable square"
    noise: float = _noise(0, "The share of the labels that are flipped, from 0 to 0.5.", most=0.5)
    normal: ClassVar[tuple[float, ...]] = (0.7, 0.4)

    def draw(self, random: Random) -> Sample:
        X = random.random((self.points, len(self.normal)))
        return X, ((X @ self.normal > 0.5) ^ (random.random(self.points) < self.noise)).astype(int)


class SeparableCube(SeparableSquare):
    name, title, normal = "cube", "Separable cube in 3-D", (0.7, 0.6, -0.3)


class TargetLine(Generator):
    """Points uniform on [−1, 1]², labelled by the line through two more. Its true error is therefore known."""

    name, title = "target-line", "Random target line"
    noise: float = _noise(0, "The share of the labels that are flipped, from 0 to 0.5.", most=0.5)

    def make(self) -> Dataset:
        random = np.random.default_rng(self.seed)
        while True:  # until both classes occur, since a classifier refuses just one
            first, second = random.uniform(-1, 1, (2, 2))
            normal = np.array([first[1] - second[1], second[0] - first[0]])
            target = np.r_[-normal @ first, normal]
            X = random.uniform(-1, 1, (self.points, 2))
            positive = (X @ normal + target[0] > 0) ^ (random.random(self.points) < self.noise)
            if positive.any() and not positive.all():
                return Dataset.of(X, np.where(positive, 1, -1), name=self.title, target=target)


class NumberLine(Generator):
    name, title, centres = "number-line", "Two classes on a line", ((-0.5,), (2,))
    points: int = option(10, "Points", Number(2, 5_000_000, whole=True), "How many points to make.")
    noise: float = _noise(0.5, "The standard deviation of each class.")


class Blobs(Generator):
    name, title, centres = "blobs", "Overlapping blobs", ((-1.1, -0.6), (1.3, 1))


class TiltedBlobs(Generator):
    name, title = "tilted-blobs", "Long, tilted blobs"

    def draw(self, random: Random) -> Sample:
        X, y = self._around([[-0.5, 1.6], [0.8, -1.6]], random)
        return X @ [[1.3, 0.9], [-0.3, 0.4]], y


class BlobsWithOutliers(Generator):
    name, title = "outlier-blobs", "Blobs with outliers"
    noise: float = _noise(0.55, "The standard deviation of each class.")

    def draw(self, random: Random) -> Sample:
        X, y = self._around([[-1.2, 0.6], [1.2, -0.2]], random)
        X[np.flatnonzero(y)[::12]] += (12, -4)  # far out, yet on the right side
        return X, y


class ManyClasses(Generator):
    name, title = "many-classes", "Several classes"
    noise: float = _noise(0.6, "The standard deviation of each class.")
    classes: int = option(3, "Classes", Number(2, 50, whole=True), "How many blobs stand in the circle.")

    def draw(self, random: Random) -> Sample:
        angles = 2 * np.pi * np.arange(self.classes) / self.classes + 0.3
        circle = np.column_stack([np.sin(angles), np.cos(angles)])
        return self._around(circle * 0.75 * self.classes + [0.8, 0.4], random)


class ClassesInARow(Generator):
    name, title, centres = "classes-in-a-row", "Three classes in a row", ((-2.2, -1.2), (0.6, 0.6), (3.4, 2))
    noise: float = _noise(0.5, "The standard deviation of each class.")


class Rings(Generator):
    name, title = "rings", "Rings"
    noise: float = _noise(0.15, "The standard deviation of each point's radius.")

    def draw(self, random: Random) -> Sample:
        y = random.permutation(self.points) % 2
        radius = 1 + y + random.normal(0, self.noise, self.points)
        angle = random.uniform(0, 2 * np.pi, self.points)
        return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), y


class And(Generator):
    name, title = "and", "AND"
    truth: ClassVar[tuple[int, ...]] = (0, 0, 0, 1)
    points: int = option(4, "Points", Number(4, 5_000_000, whole=True), "Points go to the corners in turn.")
    noise: float = _noise(0, "The standard deviation of the scatter about each corner.")

    def draw(self, random: Random) -> Sample:
        corner = np.arange(self.points) % 4
        X = np.column_stack([corner // 2, corner % 2]) + random.normal(0, self.noise, (self.points, 2))
        return X, np.array(self.truth)[corner]


class Or(And):
    name, title, truth = "or", "OR", (0, 1, 1, 1)


class Xor(And):
    name, title, truth = "xor", "XOR", (0, 1, 1, 0)


_CLOUDS = NoisyLine, ExactLine, RoundCloud, LineWithOutlier, Pancake
_TWO_CLASSES = SeparableSquare, TargetLine, Blobs, And, Or, Xor, Rings, TiltedBlobs, BlobsWithOutliers, NumberLine
_IN_MENU_ORDER = *_CLOUDS, *_TWO_CLASSES, SeparableCube, ManyClasses, ClassesInARow
GENERATORS: dict[str, type[Generator]] = {generator.name: generator for generator in _IN_MENU_ORDER}
