"""A film as a GIF. It is written frame by frame, each holding only the pixels that changed, in one palette."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import GifImagePlugin, Image

from linviz.errors import Progress
from linviz.export.film import Film, Pixels

_CLEAR = 255  # the palette's last place, for a pixel that stays as it was
_EXACT, _SAMPLES = 64, 8


def _rgb(pixels: Pixels) -> Any:
    return np.ascontiguousarray(pixels[:, None].view(np.uint8)[:, 2::-1])


class _Palette:
    """The commonest colours exactly, and the rest by median cut. Pillow's own lookup would turn white grey."""

    def __init__(self, samples: list[Pixels]) -> None:
        colours, counts = np.unique(np.concatenate(samples), return_counts=True)
        cut = Image.fromarray(_rgb(colours)[None]).quantize(_CLEAR - _EXACT).getpalette()
        both = np.r_[_rgb(colours[np.argsort(-counts)[:_EXACT]]), np.reshape(cut or [], (-1, 3))[: _CLEAR - _EXACT]]
        self.colours = both.astype(np.float32)
        self.table = both.astype(np.uint8).tobytes().ljust(768, b"\0")
        self._places = np.full(2**24, _CLEAR, np.uint8)  # filled in as colours are met

    def places(self, pixels: Pixels) -> Any:
        pixels = pixels & np.uint32(0xFFFFFF)
        new = np.unique(pixels[self._places[pixels] == _CLEAR])
        self._places[new] = ((self.colours**2).sum(axis=1) - 2 * (_rgb(new) @ self.colours.T)).argmin(axis=1)
        return self._places[pixels]


def write_gif(path: Path, film: Film, progress: Progress) -> None:
    samples = []
    for index in sorted({round(place) for place in np.linspace(0, len(film.frames) - 1, _SAMPLES)}):
        progress(0)
        pixels = film.pixels(film.frames[index]).ravel()
        samples.append(pixels[:: 1 + len(pixels) // 600_000].copy())
    palette = _Palette(samples)
    screen = Image.new("P", film.size)
    screen.putpalette(palette.table)
    before = np.zeros(film.size[::-1], np.uint32)  # unlike any real pixel, which is opaque
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
        for pixels, ticks in film.play(progress):
            changed = pixels != before
            changed[0, 0] |= not changed.any()  # a frame cannot be empty
            rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
            box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            places = np.full(changed[box].shape, _CLEAR, np.uint8)
            places[changed[box]] = palette.places(pixels[box][changed[box]])
            corner, duration = (int(columns[0]), int(rows[0])), 1000 * ticks // film.rate
            part = Image.fromarray(places)
            file.writelines(GifImagePlugin.getdata(part, corner, duration=duration, disposal=1, transparency=_CLEAR))
            before = pixels
        file.write(b";")
