"""Export a demo to a file. The window and the command line both call this."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from linviz.document import END, Demo
from linviz.document.saving import save_demo
from linviz.document.staging import start_run
from linviz.engine import Run
from linviz.errors import InputError, Progress, unwatched
from linviz.export.film import Draw, Film
from linviz.export.mp4 import find_ffmpeg, write_mp4
from linviz.export.page.drawings import Artist
from linviz.export.request import Options, Steps, format_of
from linviz.export.shots import Shot, step_shots, stop_shots, with_answers
from linviz.export.worksheet import Worksheet, key_path, worksheet_of
from linviz.files import replacing

MOST_STEPS = {"pdf": 1_000, "gif": 20_000, "mp4": 20_000, "html": 2**62}  # a page samples them
_MOST_TRACE_CELLS = 500_000_000
_MOST_FILM_WIDTH = 3840


class Painter(Protocol):
    """The half of export that needs Qt."""

    def write(self, kind: str, path: Path, shots: list[Shot], options: Options, progress: Progress) -> None:
        """A PNG, an SVG or a PDF."""

    def write_worksheet(
        self, worksheet: Worksheet, sheet: Path, key: Path, options: Options, progress: Progress
    ) -> None: ...

    def frames(self, options: Options) -> Draw: ...

    def artist(self) -> Artist: ...


def export(
    demo: Demo,
    path: Path,
    options: Options,
    steps: Steps | None = None,
    run: Run | None = None,
    progress: Progress = unwatched,
    painter: Painter | None = None,
) -> list[str]:
    """Without `steps`, pages and films show a lesson's stops or else the whole run, and a picture the demo's step.

    A format that holds one step takes the last of `steps`. All but tables and demos need a `painter`.
    Returns whatever the author should be told.
    """
    kind = format_of(path)
    if kind == "linviz":
        save_demo(demo if steps is None else replace(demo, step=_last_step(demo, run, steps, progress)), path)
        return []
    if kind in ("gif", "mp4") and options.pixels(kind)[0] > _MOST_FILM_WIDTH:
        raise InputError(f"A film can be at most {_MOST_FILM_WIDTH:,} pixels wide. Use a scale of 4 or less.")
    if kind == "mp4":
        find_ffmpeg()  # before any slow work
    notes: list[str] = []
    with replacing(path) as temporary:
        if kind == "csv":
            _write_table(demo, temporary, options, steps, run or start_run(demo), progress)
        elif kind == "html":
            from linviz.export.page.pages import page_of

            assert painter is not None
            page, notes = page_of(demo, options, steps, run, progress, painter.artist())
            temporary.write_bytes(page.encode(errors="replace"))
        elif kind == "pdf" and options.worksheet:
            assert painter is not None
            worksheet = worksheet_of(shots_to_draw(demo, kind, options, steps, run, progress), progress)
            notes = worksheet.notes
            with replacing(_free_key_path(path)) as key:
                painter.write_worksheet(worksheet, temporary, key, options, progress)
                progress(1)
        else:
            assert painter is not None
            _draw(painter, temporary, kind, shots_to_draw(demo, kind, options, steps, run, progress), options, progress)
        progress(1)  # the last chance to cancel
    return notes


def _last_step(demo: Demo, run: Run | None, steps: Steps | None, progress: Progress) -> int:
    steps = steps or Steps(0, demo.step)
    return steps.within(run or start_run(demo), 2**62, "", progress)[-1]


def _write_table(demo: Demo, path: Path, options: Options, steps: Steps | None, run: Run, progress: Progress) -> None:
    from linviz.export import tables

    if options.table == "trace":
        span = (steps or Steps()).within(run, _MOST_TRACE_CELLS // (run[0].weights.size + 4), "this table", progress)
        parts = tables.trace(run, span[0], span[-1])
    else:
        step = _last_step(demo, run, steps or Steps(END, END), progress)
        parts = (tables.scores if options.table == "scores" else tables.predictions)(run, step)
    tables.write_csv(path, parts, progress)


def _free_key_path(path: Path) -> Path:
    """Choosing to replace a worksheet is choosing to replace its key, and no other file."""
    if (key := key_path(path)).exists() and not path.exists():
        raise InputError(f"The key would replace “{key.name}”. Move that file, or choose another name.")
    return key


def shots_to_draw(
    demo: Demo, kind: str, options: Options, steps: Steps | None, run: Run | None, progress: Progress
) -> list[Shot]:
    if kind in MOST_STEPS and steps is None and demo.stops:
        shots = stop_shots(demo, progress)
        return shots if kind == "pdf" and options.worksheet else with_answers(shots)
    run = run or start_run(demo)
    if kind in MOST_STEPS:
        span = (steps or Steps()).within(run, MOST_STEPS[kind], f"one {kind.upper()}", progress)
        return step_shots(demo, run, span, progress)
    step = _last_step(demo, run, steps, progress)
    return step_shots(demo, run, range(step, step + 1), progress)


def _draw(painter: Painter, path: Path, kind: str, shots: list[Shot], options: Options, progress: Progress) -> None:
    if kind not in ("gif", "mp4"):
        painter.write(kind, path, shots, options, progress)
        return
    from linviz.export.gif import write_gif

    film = Film.of(shots, options, kind, painter.frames(options), progress)
    (write_gif if kind == "gif" else write_mp4)(path, film, progress)
