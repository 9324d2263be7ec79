"""Export a demo to a file. The window and the command line both call this."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from linviz.demo.document import END, Demo
from linviz.demo.saving import save_demo
from linviz.demo.staging import start_run
from linviz.engine.run import Run
from linviz.errors import InputError, Progress, unwatched
from linviz.files import replacing
from linviz.ui.export.request import Options, Steps, format_of

MOST_STEPS = {"pdf": 1_000, "gif": 20_000, "mp4": 20_000}
_MOST_TRACE_CELLS = 500_000_000
_MOST_FILM_WIDTH = 3840


def export(
    demo: Demo,
    path: Path,
    options: Options,
    steps: Steps | None = None,
    run: Run | None = None,
    progress: Progress = unwatched,
) -> None:
    """Without `steps`, pages and films show a lesson's stops or else the whole run, and a picture the demo's step.

    A format that holds one step takes the last of `steps`. Drawing needs a QGuiApplication.
    """
    kind = format_of(path)
    if kind == "linviz":
        save_demo(demo if steps is None else replace(demo, step=_last_step(demo, run, steps, progress)), path)
        return
    with replacing(path) as temporary:
        if kind == "csv":
            _write_table(demo, temporary, options, steps, run or start_run(demo), progress)
        else:
            _draw(demo, temporary, kind, options, steps, run, progress)
        progress(1)  # the last chance to cancel


def _last_step(demo: Demo, run: Run | None, steps: Steps | None, progress: Progress) -> int:
    steps = steps or Steps(0, demo.step)
    return steps.within(run or start_run(demo), 2**62, "", progress)[-1]


def _write_table(demo: Demo, path: Path, options: Options, steps: Steps | None, run: Run, progress: Progress) -> None:
    from linviz.demo import tables

    if options.table == "trace":
        span = (steps or Steps()).within(run, _MOST_TRACE_CELLS // (run[0].weights.size + 4), "this table", progress)
        parts = tables.trace(run, span[0], span[-1])
    else:
        step = _last_step(demo, run, steps or Steps(END, END), progress)
        parts = (tables.scores if options.table == "scores" else tables.predictions)(run, step)
    tables.write_csv(path, parts, progress)


def _draw(
    demo: Demo, path: Path, kind: str, options: Options, steps: Steps | None, run: Run | None, progress: Progress
) -> None:
    from linviz.ui.export import film, gif, mp4, shots, stills

    if kind in ("png", "svg"):
        run = run or start_run(demo)
        step = _last_step(demo, run, steps, progress)
        [shot] = shots.step_shots(demo, run, range(step, step + 1), progress)
        (stills.write_png if kind == "png" else stills.write_svg)(path, shot, options)
        return
    if kind != "pdf" and options.pixels(kind)[0] > _MOST_FILM_WIDTH:
        raise InputError(f"A film can be at most {_MOST_FILM_WIDTH:,} pixels wide. Use a scale of 4 or less.")
    ffmpeg = mp4.find_ffmpeg() if kind == "mp4" else ""
    if steps is None and demo.stops:
        chosen = shots.stop_shots(demo, progress)
    else:
        run = run or start_run(demo)
        span = (steps or Steps()).within(run, MOST_STEPS[kind], f"one {kind.upper()}", progress)
        chosen = shots.step_shots(demo, run, span, progress)
    if kind == "pdf":
        stills.write_pdf(path, chosen, options, progress)
    elif kind == "gif":
        gif.write_gif(path, film.Film.of(chosen, options, kind, progress), progress)
    else:
        mp4.write_mp4(path, film.Film.of(chosen, options, kind, progress), ffmpeg, progress)
