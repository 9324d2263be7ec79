"""What to export: the formats, their options, and the steps."""

import sys
from pathlib import Path
from typing import NamedTuple

from linviz.document import END
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.options import Choice, Configurable, Number, Switch, Words, option


class Format(NamedTuple):
    title: str
    options: tuple[str, ...]
    scale: float = 1  # unless one is chosen


_DRAWN = ("layout", "theme")
FORMATS = {
    "png": Format("Picture (PNG)", (*_DRAWN, "scale"), 2),
    "svg": Format("Vector picture (SVG)", _DRAWN),
    "pdf": Format("Pages (PDF)", (*_DRAWN, "worksheet")),
    "gif": Format("Animation (GIF)", (*_DRAWN, "scale", "speed")),
    "mp4": Format("Video (MP4)", (*_DRAWN, "scale", "speed"), 2),
    "html": Format("Web page (HTML)", ("layout", "variants", "homework")),
    "csv": Format("Table (CSV)", ("table",)),
    "linviz": Format("Demo (.linviz)", ()),
}
SLIDE = (960, 540)  # at scale 1
_LAYOUTS = Choice({"slide": "Plot and explanation", "plot": "Plot alone", "all": "All plots and explanation"})
_TABLES = Choice({"trace": "Trace: a row for each step", "scores": "PCA scores", "predictions": "Predictions"})
_SCALE, _SPEED = Number(0.1, 16, words=("auto",)), Number(0.1, 10_000, words=("auto",))


class Options(Configurable):
    layout: str = option("slide", "Show", _LAYOUTS, "What each picture holds.")
    theme: str = option("light", "Theme", Choice({"light": "Light", "dark": "Dark"}), "The colours.")
    scale: float | str = option("auto", "Scale", _SCALE, "Times 960 × 540 pixels; auto is 1 for GIF, or else 2.")
    speed: float | str = option("auto", "Speed", _SPEED, "As in the window; auto is 1, or faster to end in 30 seconds.")
    worksheet: bool = option(False, "Worksheet", Switch(), "Exercises on A4, with the key in a file of its own.")
    variants: str = option("pins", "Variants", Words(), "To switch between: pins, none, or such as rate=0.1,1,10.")
    homework: bool = option(False, "Homework", Switch(), "Hold no answers. Students save theirs, to be marked.")
    table: str = option("trace", "Table", _TABLES, "The trace has a row for each step, the others one for each point.")

    def pixels(self, kind: str) -> tuple[int, int]:
        scale = FORMATS[kind].scale if isinstance(self.scale, str) else self.scale
        unit = 2 if kind == "mp4" else 1  # H.264 needs even sides
        width, height = (unit * round(side * scale / unit) for side in SLIDE)
        return width, height


class Steps(NamedTuple):
    """Both ends are included. Either may be END."""

    first: int = 0
    last: int = END

    def within(self, run: Run, most: int, what: str, progress: Progress) -> range:
        """The steps that the run has. It is computed no further than it takes to know them, or to refuse."""
        if END not in self and self.first > self.last:
            raise InputError(f"The steps run backward, from {self.first:,} to {self.last:,}.")
        enough = self.first + most if self.last == END else min(self.last, self.first + most)
        run.finish(progress, until=sys.maxsize if self.first == END else enough)
        first = run.known if self.first == END else self.first
        if first > run.known:
            raise InputError(f"There is no step {first:,}: the run ends at step {run.known:,}.")
        steps = range(first, 1 + (run.known if self.last == END else min(self.last, run.known)))
        if len(steps) > most:
            raise InputError(
                f"That is too many steps for {what}: the limit is {most:,}. "
                f"Choose a range, such as --steps {first}:{first + min(most - 1, 50)}."
            )
        return steps


def format_of(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"“{path.name}” must end in one of: {' '.join(f'.{name}' for name in FORMATS)}.")
    return kind
