"""The frames of a film: which moment each shows, and for how long."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from linviz.document.player import step_seconds, tween_end, tween_start
from linviz.errors import InputError, Progress
from linviz.export.request import Options
from linviz.export.shots import Shot

Pixels = NDArray[np.uint32]  # 0xAARRGGBB, by row and column
Draw = Callable[[Shot, tuple[int, int], float], Pixels]  # a shot, at a size, part of the way through its step

_AUTOMATIC_SECONDS, _MOST_SECONDS = 30, 600
_FIRST_HOLD, _LAST_HOLD = 1.0, 2.0  # seconds
_BETWEEN_STOPS, _MOST_BETWEEN_STOPS = 5, 300  # seconds, and steps
_LETTERS_READ = 15  # in a second


class Frame(NamedTuple):
    shot: Shot
    t: float
    ticks: int  # how many of the film's frames it lasts


@dataclass(frozen=True)
class Film:
    frames: list[Frame]
    rate: int  # ticks in a second
    draw: Draw
    size: tuple[int, int]

    @classmethod
    def of(cls, shots: list[Shot], options: Options, kind: str, draw: Draw, progress: Progress) -> Self:
        rate = 25  # a GIF counts in hundredths of a second
        speed = None if isinstance(options.speed, str) else options.speed
        frames = (_stops if shots[0].stop else _steps)(shots, speed, rate, progress)
        return cls(frames, rate, draw, options.pixels(kind))

    def pixels(self, frame: Frame) -> Pixels:
        return self.draw(frame.shot, self.size, frame.t)

    def play(self, progress: Progress) -> Iterator[tuple[Pixels, int]]:
        for index, frame in enumerate(self.frames):
            progress(index / len(self.frames))
            yield self.pixels(frame), frame.ticks


def _seconds(shot: Shot, progress: Progress) -> float:
    progress(0)
    with np.errstate(all="ignore"):
        return step_seconds(shot.run.stepper.visible_change(shot.at_rest.before, shot.at_rest.state))


def _played(shots: list[Shot], speed: float | None, within: float, rate: int, progress: Progress) -> list[Frame]:
    """Without a speed, it is 1 or enough to end `within` some seconds. Steps of less than a frame are dropped."""
    seconds = np.array([_seconds(shot, progress) for shot in shots])
    seconds /= speed or max(1, seconds.sum() / within)
    if seconds.sum() > _MOST_SECONDS:
        raise InputError(
            f"The film would last {seconds.sum() / 60:,.0f} minutes, and the limit is {_MOST_SECONDS // 60}. "
            "Choose a range of fewer steps, or a higher speed."
        )
    ticks = np.diff(np.rint(seconds.cumsum() * rate), prepend=0).astype(int)
    frames = []
    for shot, length, count in zip(shots, seconds, ticks, strict=True):
        times = np.linspace(tween_start(length), tween_end(length), count + 1)[1:]
        frames += [Frame(shot, t, 1) for t in times[times < 1].tolist()]
        frames += [Frame(shot, 1, resting)] if (resting := int((times >= 1).sum())) else []
    return frames


def _steps(shots: list[Shot], speed: float | None, rate: int, progress: Progress) -> list[Frame]:
    """From the first step at rest to the last."""
    between = _played(shots[1:], speed, _AUTOMATIC_SECONDS, rate, progress)
    return [Frame(shots[0], 1, round(_FIRST_HOLD * rate)), *between, Frame(shots[-1], 1, round(_LAST_HOLD * rate))]


def _stops(shots: list[Shot], speed: float | None, rate: int, progress: Progress) -> list[Frame]:
    """The run plays on from each stop to the next, which is held for as long as its caption takes to read."""
    frames: list[Frame] = []
    for before, shot in pairwise([shots[0], *shots]):
        first, last = (each.at_rest.state.step - each.demo.between_beats for each in (before, shot))
        if before.run is shot.run and first < last:
            steps = np.linspace(last, first + 1, min(last - first, _MOST_BETWEEN_STOPS)).round()[::-1]
            # The stop's caption is not true until it is reached, so each step tells its own story.
            demos = (replace(shot.demo, step=int(step), between_beats=False) for step in steps)
            on_the_way = [replace(shot, demo=demo, stop=None, question=None, verdict=None) for demo in demos]
            frames += _played(on_the_way, None, _BETWEEN_STOPS / (speed or 1), rate, progress)
        slide = shot.slide()
        letters = sum(map(len, (slide.headline, slide.caption, *slide.choices)))
        hold = min(_LAST_HOLD + letters / _LETTERS_READ, _AUTOMATIC_SECONDS) / (speed or 1)
        frames.append(Frame(shot, 1, max(1, round(hold * rate))))
    return frames
