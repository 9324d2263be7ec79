"""From scenes to the contents of a page: each scene's frames, with their drawings and words."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from linviz.document.player import tween_end, tween_start
from linviz.errors import Progress
from linviz.export.page import exercises
from linviz.export.page.drawings import Artist, DrawnPlot, shown_rows
from linviz.export.page.scenes import Scene, effort, has_plot
from linviz.export.page.telling import Teller
from linviz.export.request import Options
from linviz.export.shots import Shot
from linviz.views import Scatter
from linviz.views.view import CAUSE_SHOWN, VECTOR_SHOWN

PLOT_SIZES = (700, 480), (350, 370)  # the page shows whichever it has to scale less
SMALL_PLOT = (340, 170)
# The moments within a step that are drawn, the most needed first. The page slides from each to the next.
_MOMENTS = (CAUSE_SHOWN, VECTOR_SHOWN, 0.75, 0, 0.62, 0.88, 0.3, 0.42, 0.12, 0.55, 0.69, 0.81, 0.95, 0.36, 0.27, 0.47)
_MOMENTS_A_SECOND = 3, 9  # the fewest and the most
_MOST_MOMENTS = 170  # in a page, of a hundred points each: that bounds the time that it takes to make
_MOST_NUMBERS = 600_000  # and this its size
_SLIDING = 0.35  # seconds
_MOST_SCORES = 2_500  # in the tips of points. Beyond it, they give just their values.


class Track(NamedTuple):
    """What the slider runs along: a run or a lesson."""

    name: str
    scenes: list[Scene]
    note: str = ""  # what is left out


class Builder:
    def __init__(self, artist: Artist, options: Options, progress: Progress) -> None:
        self.artist, self._options, self._progress = artist, options, progress
        self.teller = Teller(artist, bare=options.layout == "plot", strict=options.homework)
        self.questions: list[dict[str, Any]] = []
        self._values = cache(self._row_values)

    def tracks(self, tracks: list[Track]) -> list[dict[str, Any]]:
        """Every scene at rest first. What time and room are then left go to the moments between."""
        scenes = [scene for track in tracks for scene in track.scenes]
        scored = sum(len(scene.shot.run.data.X) for scene in scenes) <= _MOST_SCORES
        made = {}
        for place, scene in enumerate(scenes):
            self._progress(0.6 * place / len(scenes))
            made[scene] = self._at_rest(scene, (scored or scene.shot.stop is not None) and not self._options.homework)
        moments = self._shared_out(scenes)
        for place, scene in enumerate(scenes):
            self._progress(0.6 + 0.4 * place / len(scenes))
            if scene.seconds:
                made[scene] |= self._motion(scene, moments[place], made[scenes[place - 1]], made[scene])
        return [track._asdict() | {"scenes": [made[scene] for scene in track.scenes]} for track in tracks]

    def _plots(self, shot: Shot, t: float) -> list[DrawnPlot]:
        view, moment = shot.stage.views["main"], replace(shot.moment(t), hurried=False)
        sizes = PLOT_SIZES * has_plot(shot)
        overlay = None if shot.asking else shot.overlay
        return [self.artist.plot(view, moment, size, shot.demo.look.box, overlay) for size in sizes]

    def _at_rest(self, scene: Scene, scored: bool) -> dict[str, Any]:
        shot, plots = scene.shot, self._plots(scene.shot, 1)
        made: dict[str, Any] = {
            "step": scene.step
            if plots
            else 0,  # text alone may stand at the last step, which would tell how many there are
            "position": scene.position,
            "stop": scene.stop,
            "pause": shot.stop is not None,
        }
        made["frames"] = [{"at": 1, "plots": [plot.drawing for plot in plots], "words": self.teller.told(scene, 1)}]
        if plots:
            main = shot.stage.views["main"]
            made |= {"title": main.heading(shot.demo.look), "small": self._small_plots(shot)}
            made["headed"] = bool(shot.slide().plots["main"] if shot.stop else not isinstance(main, Scatter))
            made |= self._points(shot, plots, scored and not shot.asking)
        if shot.question is not None and shot.asking:
            question = exercises.asked(shot.question, self.teller)
            if not self._options.homework:
                question |= exercises.judged(shot.question, next(iter(plots), None), made.get("rows", []))
            self.questions.append(question)
        if shot.question is not None:
            made |= exercises.sketching(shot.question, shot.moment(1), plots)
        if shot.question is not None or scene.reveals:
            made |= {"question": len(self.questions) - 1, "asking": shot.asking}
        return made

    def _small_plots(self, shot: Shot) -> list[dict[str, Any]]:
        everything = self._options.layout == "all" and not self._options.homework and shot.question is None
        slots = shot.stage.views if everything else shot.slide().plots if shot.stop else ()
        views = [shot.stage.views[slot] for slot in slots if slot != "main"]
        plots = [self.artist.plot(view, shot.moment(1), SMALL_PLOT, None, None) for view in views]
        return [
            {"title": view.heading(shot.demo.look), "drawing": plot.drawing}
            for view, plot in zip(views, plots, strict=True)
        ]

    def _points(self, shot: Shot, plots: list[DrawnPlot], scored: bool) -> dict[str, Any]:
        """Where each point is, and what pointing at it tells."""
        view, moment, drawings = shot.stage.views["main"], shot.moment(1), self.artist.drawings
        if not isinstance(view, Scatter):
            return {}
        with np.errstate(all="ignore"):
            rows = shown_rows(len(view.data.X))
            xy = view.positions(moment)[rows]
            boxes = np.reshape([plot.box for plot in plots], (-1, 1, 2, 2))
            seen = ((xy >= boxes[..., 0]) & (xy <= boxes[..., 1])).all(axis=2).any(axis=0)
            rows, xy = rows[seen].tolist(), xy[seen]
            points: dict[str, Any] = {"places": [list(map(drawings.coordinates, plot.pixels(xy).T)) for plot in plots]}
            points["tips"] = drawings.array([self._values(view, row, moment.look.digits) for row in rows])
            if scored and len(rows) < _MOST_SCORES / 8:
                points["scores"] = drawings.array([self.teller.texts.place(view.describe(moment, row)) for row in rows])
        if shot.question is not None and shot.question.form == "point":
            points["rows"] = list(map(view.data.row_number, rows))
        return points

    def _row_values(self, view: Scatter[Any], row: int, digits: int) -> int:
        return self.teller.texts.place(view.row_values(row, digits))

    def _shared_out(self, scenes: list[Scene]) -> list[int]:
        """How many moments each scene gets: more, the longer it lasts. If they run short, the first scenes get them."""
        seconds = np.array([0 if scene.skips else scene.seconds for scene in scenes])
        efforts = np.array([effort(scene.shot.demo) for scene in scenes])
        numbers = self.artist.drawings.numbers
        # Scenes in which nothing can be seen to move add no numbers, so they are no guide.
        room = (_MOST_NUMBERS - numbers) / max(1, numbers / (1 + sum(scene.seconds > 0.1 for scene in scenes)))
        spent = efforts.sum() + sum(scene.skips for scene in scenes)  # the steps that are left out were computed too
        time = max(_MOST_MOMENTS - spent, _MOST_MOMENTS / 4)
        rate = np.clip(min(room / (seconds.sum() or 1), time / (seconds @ efforts or 1)), *_MOMENTS_A_SECOND)
        counts = np.rint(rate * seconds).astype(int)
        return list(counts * (counts.cumsum() <= room + 8) * ((counts * efforts).cumsum() <= time + 8))

    def _motion(self, scene: Scene, count: int, before: dict[str, Any], made: dict[str, Any]) -> dict[str, Any]:
        shot, first, last = scene.shot, scene.begins or tween_start(scene.seconds), scene.ends
        times = sorted([t for t in _MOMENTS if first <= t < last][:count])
        frames, words = [], {}
        for t in times:
            moment = shot.moment(t)
            if (phase := (moment.phase, moment.shown.step)) not in words:
                words[phase] = self.teller.told(scene, t)
            plots = [plot.drawing for plot in self._plots(shot, t)]
            frames.append({"at": round((t - first) / (last - first), 3), "plots": plots, "words": words[phase]})
        if not times or times[0] > max(first, CAUSE_SHOWN):  # it slides from where the scene before came to rest
            frames.insert(0, before["frames"][-1] | {"at": 0})
        if not times and scene.seconds > _SLIDING:  # its cause is not shown, so there is nothing to wait for
            return {"seconds": _SLIDING, "hold": _SLIDING, "frames": frames + made["frames"]}
        pace = scene.seconds / (tween_end(scene.seconds) - tween_start(scene.seconds))  # seconds for a whole step
        timing = {"seconds": round(pace * (last - first), 3), "hold": round(pace * (tween_end(scene.seconds) - 1), 3)}
        return timing | {"frames": frames + made["frames"]}
