"""A demo as a page."""

from dataclasses import replace
from typing import Any, NamedTuple

from linviz.document import Demo, Stage
from linviz.document.staging import final_stage, start_run
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.export.homework import as_homework, fingerprint, unasked
from linviz.export.page.building import PLOT_SIZES, SMALL_PLOT, Builder, Track
from linviz.export.page.drawings import MOST_POINTS, Artist
from linviz.export.page.packing import packed
from linviz.export.page.scenes import Scene, lesson_scenes, linked, most_scenes, sampled
from linviz.export.page.variants import variants_of
from linviz.export.request import Options, Steps
from linviz.export.shots import Shot, stop_shots
from linviz.views.view import Overlay, sentences


class Page(NamedTuple):
    html: str
    notes: list[str]  # for its author


def page_of(
    demo: Demo, options: Options, steps: Steps | None, run: Run | None, progress: Progress, artist: Artist
) -> Page:
    """Without `steps`, a lesson's stops or else the whole run."""
    builder = Builder(artist, options, progress)
    if steps is None and demo.stops:
        return _lesson_page(demo, options, builder, progress)
    if options.homework:
        raise InputError("Homework is made from the stops of a lesson that has questions, and not from a run's steps.")
    variants, tracks = variants_of(demo, options.variants), []
    for name, variant in variants:
        its_run = run if run is not None and variant.same_run(demo) else start_run(variant)
        span = (steps or Steps()).within(its_run, 2**62, "", progress)
        tracks.append(run_track(final_stage(variant, its_run, progress), span, name, 1 / len(variants)))
    return Page(finished(builder, tracks), [])


def _lesson_page(lesson: Demo, options: Options, builder: Builder, progress: Progress) -> Page:
    if "=" in options.variants:
        raise InputError("Variants are for a run. In a lesson, give each its own stop, or choose a range of steps.")
    builder.teller.bare = False  # a lesson is its words
    stops = stop_shots(lesson, progress)
    stops, notes = as_homework(stops) if options.homework else (stops, list(unasked(stops)))
    scenes = lesson_scenes(stops, options.homework)
    note = "Between stops, it plays a sample of the steps." * any(scene.skips for scene in scenes)
    track = Track("", scenes, sentences(note, rows_note(scenes)))
    about = {"lesson": fingerprint(lesson), "homework": options.homework, "notation": lesson.look.write.notation.style}
    return Page(finished(builder, [track], **about), notes)


def run_track(stage: Stage, steps: range, name: str = "", share: float = 1, overlay: Overlay | None = None) -> Track:
    demos = (
        replace(stage.demo, step=step, between_beats=False)
        for step in sampled(stage, steps, most_scenes(stage.demo, share))
    )
    scenes = linked([Shot(stage, demo, overlay=overlay) for demo in demos])
    note = f"This page holds a sample of {len(scenes):,} of the {len(steps):,} steps." * (len(scenes) < len(steps))
    return Track(name, scenes, sentences(note, rows_note(scenes)))


def rows_note(scenes: list[Scene]) -> str:
    rows = max(len(scene.shot.run.data.X) for scene in scenes)
    note = f"A random sample of {MOST_POINTS:,} of the {rows:,} points is drawn. The numbers are of them all."
    return note if rows > MOST_POINTS else ""


def finished(builder: Builder, tracks: list[Track], **more: Any) -> str:
    contents: dict[str, Any] = {"title": tracks[0].scenes[0].shot.subject, "tracks": builder.tracks(tracks)}
    contents |= {name: getattr(builder.teller, name).entries for name in ("words", "listings", "texts")}
    contents |= builder.artist.drawings.contents() | {"sizes": PLOT_SIZES, "smallSize": SMALL_PLOT}
    contents["plotAlone"] = builder.teller.bare
    contents["questions"] = builder.questions
    return packed(contents | more, builder.artist.drawings.letters, builder.artist.colours)
