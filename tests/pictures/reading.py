"""Read a picture as a person does: find the plots, read their ticks, and look at what stands where.

Nothing here knows where a plot is, only that its labels are near its frame. Text is compared with the same words
drawn now, so no stored image can go stale. Distances are in the picture's pixels, about two to one of linviz's.
"""

from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from PIL import Image
from scipy import ndimage

from tests.pictures.outputs import rgb, typeset

GREY = np.array([0.3, 0.59, 0.11], np.float32)  # ink is judged by brightness, which a video keeps better than colour
# The tick labels that can be read.
NUMBERS = {f"{value:g}".replace("-", "−"): value for value in [*np.arange(-12, 12, 0.5), *range(-20, 71)]}
_v, _u = np.mgrid[1:-1:32j, -1:1:32j]
SHAPES = {  # each stretched to fill a square
    "circle": np.hypot(_u, _v) <= 1.06,
    "triangle": 2 * abs(_u) <= 1 - _v,
    "square": abs(_u) <= 1,
    "diamond": abs(_u) + abs(_v) <= 1,
    "wedge": 2 * abs(_u) <= 1 + _v,
    "star": np.hypot(_u, _v + 0.1) <= 0.8 + 0.25 * np.cos(5 * np.arctan2(_u, _v + 0.1)),
    "cross": abs(abs(_u) - abs(_v)) <= 0.5,
}


def runs(flags):
    """The start and end of each stretch of True."""
    return np.flatnonzero(np.diff(np.r_[0, flags, 0])).reshape(-1, 2)


class Patch:
    """Some of a picture's ink, on a `ground` colour. Its edges are the ink's, in the picture's pixels."""

    def __init__(self, picture, ink, ground, left=0, top=0):
        assert ink.any(), f"nothing is drawn near pixel {left}, {top}"
        [(rows, columns)] = ndimage.find_objects(ink.astype(np.uint8))
        self.picture, self.ink, self.ground = picture, ink[rows, columns], ground
        self.height, self.width = self.ink.shape
        self.left, self.right = left + columns.start, left + columns.stop
        self.top, self.bottom = top + rows.start, top + rows.stop
        self.middle = np.array([self.left + self.right, self.top + self.bottom]) / 2

    def part(self, rows=(0, None), columns=(0, None)):
        ink = self.ink[slice(*rows), slice(*columns)]
        return Patch(self.picture, ink, self.ground, self.left + columns[0], self.top + rows[0])

    def lines(self):
        joined = ndimage.binary_dilation(self.ink.any(axis=1), iterations=2)  # keeps the dot with its i
        return [self.part(rows=rows) for rows in runs(joined)]

    def split(self, count=None):
        """Cut at the widest gaps into `count` pieces at most, or else at every gap that is wider than a space."""
        gaps = sorted(runs(~self.ink.any(axis=0)).tolist(), key=lambda gap: gap[0] - gap[1])
        gaps = gaps[: count - 1] if count else [gap for gap in gaps if gap[1] - gap[0] > 0.7 * self.height]
        return [self.part(columns=columns) for columns in pairwise([0, *sorted(gap[0] for gap in gaps), None])]

    def columns(self):
        """The entries of each column vector, in reading order. Only square brackets have long upright strokes."""
        blobs, _ = ndimage.label(self.ink, np.ones((3, 3)))
        boxes = enumerate(ndimage.find_objects(blobs), 1)
        brackets = [box for n, box in boxes if (blobs[box] == n).sum(axis=0).max() > max(50, 0.95 * len(blobs[box]))]
        middles = [(rows.start + rows.stop) / 2 for rows, _ in brackets]
        brackets.sort(key=lambda box: (min(y for y in middles if box[0].start < y < box[0].stop), box[1].start))
        pairs = zip(brackets[::2], brackets[1::2], strict=True)
        return [
            self.part((rows.start, rows.stop), (left.stop, right.start)).lines() for (rows, left), (_, right) in pairs
        ]

    def has_colour(self, role, alpha=1):
        pixels = self.picture.pixels[self.top : self.bottom, self.left : self.right][self.ink]
        contrast = abs((pixels - self.ground) @ GREY)
        seen = pixels[contrast >= np.percentile(contrast, 70)].mean(axis=0)  # edges are paler
        return 0.8 < opacity(seen, self.ground, self.picture.rgb(role), slack=0.3) / alpha < 1.15

    @property
    def stroke(self):
        """The mean width of a stroke, in pixels."""
        return self.ink.sum() / (np.diff(self.ink, prepend=False, append=False).sum() / 2)

    @property
    def shape(self):
        """The style of a level line, or else the likeliest of SHAPES."""
        if self.width > 2.5 * self.height:
            pieces = np.diff(runs(self.ink.any(axis=0)))
            return "solid" if len(pieces) == 1 else "dash" if pieces.max() > 2 * self.height else "dot"
        filled = ndimage.binary_fill_holes(self.ink)
        square = np.array(Image.fromarray(filled).resize((32, 32)))
        name = min(SHAPES, key=lambda name: (square ^ SHAPES[name]).sum())
        return name if self.ink.sum() > 0.9 * filled.sum() else f"hollow {name}"

    @cached_property
    def outline(self):
        """The ink on a grid that is fitted to its centre and spread, and blurred to hide how edges were drawn."""
        pixels = self.picture.pixels[self.top - 1 : self.bottom + 1, self.left - 1 : self.right + 1]
        shades = np.pad(abs((pixels - self.ground) @ GREY), 8)
        places = np.indices(shades.shape).reshape(2, -1)
        centre = np.average(places, axis=1, weights=shades.ravel())
        spread = np.cov(places, aweights=shades.ravel(), ddof=0).diagonal() ** 0.5
        grid = centre[:, None, None] + spread[:, None, None] * np.mgrid[-2:2:16j, -2:2:64j]
        values = ndimage.map_coordinates(ndimage.gaussian_filter(shades, 0.3 * spread[0]), grid, order=1)
        return values / values.mean()

    def unlike(self, word, **style):
        """How much the worst spot differs from `word`: about 0.4 for the right one, and 2 for most others."""
        return min(abs(self.outline - model.outline).max() for model in written(word, **style))

    def says(self, text, **style):
        """Each word must have the right size and outline, and fit better than it would with any digit changed."""
        words, line = text.split(), written(text, **style)[0]
        pieces = self.split(len(words))
        for piece, word in zip(pieces, words, strict=False):
            model = written(word, **style)[0]
            wanted = np.array([model.width, model.height]) * self.height / line.height
            if (abs((piece.width, piece.height) - wanted) > 2.5 + 0.15 * wanted).any():
                return False
            if model.height < 20:
                continue  # a dot, a minus or an equals sign is known by its size
            digits = [at for at, letter in enumerate(word) if letter.isdigit()]
            rivals = [f"{word[:at]}{digit}{word[at + 1 :]}" for at in digits for digit in range(10)]
            if piece.unlike(word, **style) > min([1.3, *(piece.unlike(rival, **style) for rival in rivals)]):
                return False
        return len(pieces) == len(words)

    def number(self):
        best = min(NUMBERS, key=self.unlike)
        assert self.says(best), f"the label at pixel {self.middle} is none of NUMBERS"
        return NUMBERS[best]


@cache
def written(text, bold=False, maths=False):
    """Models to compare with, in both of the ways in which Inter may be set."""
    pictures = [Picture(typeset(text, bold, lifted, maths)) for lifted in (0, 1)]
    return [Patch(picture, picture.pixels @ GREY < 160, np.full(3, 255.0)) for picture in pictures]


def opacity(seen, ground, colour, slack=0.1):
    """How much of `colour` must lie on `ground` to give `seen`. NaN if it is some other colour."""
    way, change = colour - ground, seen - ground
    share = change @ way / (way @ way)
    return share if np.linalg.norm(change - share * way) < 4 + slack * np.linalg.norm(change) else np.nan


class Picture:
    def __init__(self, pixels):
        self.pixels = pixels
        self.dark = bool(np.median(pixels[::20, ::20]) < 128)
        self.paper = self.rgb("paper")

    def rgb(self, role):
        return rgb(role, self.dark)

    def patch(self, left, top, right, bottom, only=None):
        """What lies wholly within these pixels. With `only`, whatever has that colour, whole or not."""
        left, top = max(0, round(left)), max(0, round(top))
        pixels = self.pixels[top : round(bottom), left : round(right)]
        ground = np.median(np.vstack([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
        if only is None:
            ink = abs((pixels - ground) @ GREY) > 55
            blobs, _ = ndimage.label(ink, np.ones((3, 3)))
            ink &= ~np.isin(blobs, np.r_[blobs[0], blobs[-1], blobs[:, 0], blobs[:, -1]])
        else:
            ink = np.linalg.norm(pixels - self.rgb(only), axis=2) < 55
        return Patch(self, ink, ground, left, top)

    def plate(self, role):
        """The edges of the largest area that is mostly of this colour."""
        blobs, _ = ndimage.label((abs(self.pixels[::2, ::2] - self.rgb(role)) < 5).all(axis=2))
        boxes = ndimage.find_objects(blobs)
        sizes = [(blobs[box] == n).sum() * ((blobs[box] == n).mean() > 0.5) for n, box in enumerate(boxes, 1)]
        rows, columns = boxes[np.argmax(sizes)]
        return 2 * columns.start, 2 * rows.start, 2 * columns.stop, 2 * rows.stop

    @cached_property
    def plots(self):
        """The large plot, and then the small ones from the left. A plot is a thin frame with square corners."""
        contrast = abs(self.pixels @ GREY - self.paper @ GREY)
        blobs, _ = ndimage.label(contrast > 14)
        found = []
        for rows, columns in ndimage.find_objects(blobs):
            if min(rows.stop - rows.start, columns.stop - columns.start) < 80:
                continue
            pale = (contrast[rows, columns] > 14) & (contrast[rows, columns] < 45)  # a frame, and not a bar
            if pale[:3, :3].any() and pale[:2].any(axis=0).mean() > 0.8 and pale[:, :2].any(axis=1).mean() > 0.8:
                found.append(Plot(self, columns.start + 2, rows.start + 2, columns.stop - 1, rows.stop - 1))
        large = max(found, key=lambda plot: plot.right - plot.left)
        return [large, *sorted(set(found) - {large}, key=lambda plot: plot.left)]


class Plot:
    """Places are in the plot's own units, as its tick labels tell them."""

    def __init__(self, picture, left, top, right, bottom):
        self.picture, self.left, self.top, self.right, self.bottom = picture, left, top, right, bottom
        row, *self.lines_below = picture.patch(left - 30, bottom + 3, right + 24, bottom + 130).lines()
        self.x_labels, self.x_name = row.split(), next(iter(self.lines_below), None)
        *beside, column = picture.patch(left - 135, top - 16, left - 4, bottom + 16).split(2)
        self.y_labels, self._beside = column.lines(), beside
        # How much the plot is enlarged: at normal size a tick's digits are 8.3 pixels high.
        self.scale = np.median([label.height for label in self.y_labels]) / 8.3

    @cached_property
    def y_name(self):
        """Turned upright."""
        [name] = self._beside
        turned = Picture(np.rot90(self.picture.pixels, -1))
        return Patch(turned, np.rot90(name.ink, -1), name.ground, len(self.picture.pixels) - name.bottom, name.left)

    def _ruler(self, labels, axis):
        values, places = [label.number() for label in labels], [label.middle[axis] for label in labels]
        assert len(set(values)) > 1, "one tick does not make a scale"
        ruler = np.poly1d(np.polyfit(values, places, 1))
        assert abs(ruler(values) - places).max() < 3, f"the ticks {values} are not evenly spaced"
        return ruler

    @cached_property
    def x(self):
        return self._ruler(self.x_labels, 0)

    @cached_property
    def y(self):
        return self._ruler(self.y_labels, 1)

    def at(self, x, y):
        return np.array([self.x(x), self.y(y)])

    def patch(self, left, right, bottom, top, only=None):
        return self.picture.patch(*self.at(left, top), *self.at(right, bottom), only)

    def around(self, x, y, reach=12, only=None):
        """`reach` is in pixels at normal size."""
        return self.picture.patch(*self.at(x, y) - reach * self.scale, *self.at(x, y) + reach * self.scale, only)

    def opacity(self, x, y, role):
        """Of a flat area."""
        column, row = self.at(x, y).round().astype(int)
        seen = self.picture.pixels[row - 2 : row + 3, column - 2 : column + 3].mean(axis=(0, 1))
        return opacity(seen, self.picture.paper, self.picture.rgb(role))

    def legend(self, count):
        """Pairs of a key and a label."""
        row = self.picture.patch(self.left - 130, self.top - 56, self.right + 20, self.top - 4).lines()[-1]
        pairs = []
        for entry in row.split(count):
            pieces = runs(entry.ink.any(axis=0))
            # A key is one marker, or a line that is lower than any letter and may come in pieces.
            cut = next(start for start, end in pieces[1:] if entry.part(columns=(start, end)).height > 5 * self.scale)
            pairs.append((entry.part(columns=(0, cut)), entry.part(columns=(cut, None))))
        return pairs
