"""What a notebook shows for a run, and for a verdict: the page, in a frame that keeps it apart from all else."""

import time
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from linviz.data import Dataset
from linviz.debug.rules.diagnosis import Diagnosis
from linviz.document import Demo
from linviz.document.staging import final_stage, stages
from linviz.engine import Algorithm, Run
from linviz.errors import unwatched
from linviz.export.page.building import Builder, Track
from linviz.export.page.drawings import Artist
from linviz.export.page.pages import finished, run_track
from linviz.export.request import Options
from linviz.narration import Numbers
from linviz.ui.own_rule.marks import reference_marks
from linviz.ui.own_rule.verdict import compared, quoted
from linviz.views import Look
from linviz.views.view import Overlay, sentences

_MOST_STEPS, _MOST_SECONDS = 20_000, 4  # that are spent on finding a run's end
_FIRST_STEPS = 60  # of a run that goes on beyond that
_AROUND = 20  # steps on each side of a mistake
_CODE = "margin:6px 0;padding:8px 12px;border-radius:8px;background:#8881;white-space:pre-wrap"


def shown(artist: Artist, algorithm: Algorithm | None, data: Dataset | None, found: Diagnosis | None = None) -> str:
    """With a verdict, the algorithm and the data are its reference's, if it has one."""
    run = None if algorithm is None or data is None else algorithm.run(data)
    if found is None:
        assert run is not None
        return _framed(artist, _track(run))
    if (theirs := found.run()) is None:
        return _verdict(found)
    if run is not None:
        run.finish(until=_MOST_STEPS)
    overlay = partial(reference_marks, replace(found, reference=run), True, False)
    track = _track(theirs, found.first_difference, overlay)
    return _verdict(found) + _framed(artist, track, opening=found.first_difference or track.scenes[-1].step)


def _track(run: Run, about: int | None = None, overlay: Overlay | None = None) -> Track:
    deadline = time.perf_counter() + _MOST_SECONDS
    while run.known < _MOST_STEPS + (about or 0) and time.perf_counter() < deadline and run.extend():
        pass
    demo = Demo(run.data, run.algorithm, look=Look(future=run.finished))
    stage = final_stage(demo, run) if run.finished else next(stages(demo, run))
    steps = range(run.known + 1)
    if about is not None:
        part = steps[max(min(about, run.known) - _AROUND, 0) : about + _AROUND + 1]
    else:
        part = steps if demo.look.future else steps[: _FIRST_STEPS + 1]
    track = run_track(stage, part, overlay=overlay)
    note = f"These are steps {part[0]:,} to {part[-1]:,} of a longer run. linviz.show has them all."
    return track if part == steps and demo.look.future else track._replace(note=sentences(note, track.note))


def _framed(artist: Artist, track: Track, **more: Any) -> str:
    page, title = finished(Builder(artist, Options(), unwatched), [track], **more), track.scenes[0].shot.subject
    style = "display:block;width:100%;max-width:1100px;height:600px;border:0;border-radius:12px"
    return f'<iframe sandbox="allow-scripts" title="{escape(title)}" style="{style}" srcdoc="{escape(page)}"></iframe>'


def _verdict(found: Diagnosis) -> str:
    """In the notebook's own type, and with no script, so that it shows wherever the notebook is read."""
    sign = {True: "✓", False: "✗", None: "?"}[found.correct]
    message = found.message * (found.message.rstrip(".") != found.headline)
    parts = [f"<p><strong>{sign} {escape(found.headline)}</strong></p>"]
    parts += [f"<p>{escape(text)}</p>" for text in (message, *found.notes) if text]
    numbers = [f"{row.name:14}{row.value}  {row.remark}" for row in compared(found, Numbers())]
    parts += [f'<pre style="{_CODE}">{escape(text)}</pre>' for text in ("\n".join(numbers), _line(found)) if text]
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:1100px">{"".join(parts)}</div>'


def _line(found: Diagnosis) -> str:
    if (fix := found.fix) is not None:
        return f"Change {fix.where}:\n− {fix.old.strip()}\n+ {fix.new.strip()}"
    recording, step = found.recording, found.first_difference
    moved = recording.lines[step] if step is not None and step < len(recording.lines) else 0
    text = quoted(recording.source, recording.error_line or int(moved))
    return f"At this line:\n{text}" if text and found.correct is False else ""
