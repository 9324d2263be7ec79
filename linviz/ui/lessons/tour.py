"""Where the window is in its lesson, and every way of moving through the stops or changing them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from linviz.document import Demo, Player, Stage, Stop
from linviz.document.captions import caption_text, without_numbers
from linviz.document.questions import Question, Verdict, posed
from linviz.errors import InputError
from linviz.numerics.compiling import no_compiling
from linviz.ui.lessons.glide import Glide
from linviz.ui.plot import Drag, Plot


class Tour(QObject):
    """The stops are the demo's. Only the place among them is kept here."""

    changed = Signal()

    def __init__(self, player: Player, plot: Plot) -> None:
        super().__init__(plot.window())
        self.session, self._plot = player.session, plot
        self.glide = Glide(self, player)
        self.index = 0
        self.revealed = False
        self.caption = ""
        self.question: Question | None = None
        self.obstacle = ""  # why the stop's question cannot be asked
        self.verdict: Verdict | None = None
        self.stage: Stage | None = None  # the stop's own, which stays while the user explores elsewhere
        self._travelling = False
        plot.tools.insert(0, self._press)  # an open question comes before any other tool
        self.session.changed.receive(self._follow)
        self.session.staged.connect(self._read)
        self.session.renotated.connect(self._read)

    @property
    def stops(self) -> tuple[Stop, ...]:
        return self.session.demo.stops

    @property
    def stop(self) -> Stop | None:
        stops = self.stops
        return stops[min(self.index, len(stops) - 1)] if stops else None

    @property
    def away(self) -> bool:
        """The data, options or views are no longer the stop's."""
        return self.stop is not None and not _alike(self.stop.demo, self.session.demo)

    @property
    def asking(self) -> bool:
        return self.question is not None and not self.revealed and not self.away

    @property
    def can_go_on(self) -> bool:
        return self.index + 1 < len(self.stops) or self._has_more_to_show

    @property
    def _has_more_to_show(self) -> bool:
        stop = self.stop
        if stop is None or not stop.question or self.revealed:
            return False
        return self._travelling or not (self.obstacle or self.away)

    def begin(self) -> None:
        """Go to the first stop of a lesson that was just opened, unless that would hide a drawing saved with it."""
        demo, self.index, self.revealed = self.session.demo, 0, False
        if demo.stops and not demo.shows_drawing:
            self._visit()
        else:
            self._read()

    def advance(self, way: int) -> None:
        """Through every stop, its question and its answer."""
        if way < 0:
            self.go(self.index if self.revealed else max(self.index - 1, 0))
        elif self._has_more_to_show:
            self.revealed = True
            self._read()
        elif self.can_go_on:
            self.go(self.index + 1)

    def go(self, index: int) -> None:
        if 0 <= index < len(self.stops):
            shown = self.session.shown
            if not any(stop.demo.same_run(shown) for stop in self.stops) and not self._travelling:
                self.session.history.record(shown)  # no stop leads back there, so Undo must
            self.index, self.revealed = index, False
            self._visit()

    def _visit(self) -> None:
        session, stop = self.session, self.stop
        assert stop is not None
        look = replace(stop.demo.look, exact=False, future=False, row=0, guess="none") if stop.question else None
        look = (look or stop.demo.look).with_notation_of(session.demo.look)
        demo = replace(stop.demo, look=look, title=session.demo.title, stops=self.stops)
        if stop.demo.same_run(session.shown):  # it glides from here
            demo = replace(demo, step=session.step, between_beats=session.between_beats)
        demo = replace(demo, left_drawing=session.demo.leaving().left_drawing)

        def arrive() -> None:
            self._plot.held = None
            with no_compiling():
                self.glide.to(stop.demo.step, stop.demo.between_beats and not stop.question)

        self.glide.stop()
        self._travelling, self.verdict, self.question = True, None, None
        session.change(demo, "visit", then=arrive)

    def _follow(self, before: Demo) -> None:
        session, undone = self.session, self.session.kind == "visit" and before.stops != self.session.shown.stops
        if undone and not self._travelling:
            self.revealed, self.verdict = False, None
        self._travelling = False
        if session.kind == "document" and before.stops != session.shown.stops:
            self.begin()
        else:
            self.index = max(0, min(self.index, len(self.stops) - 1))
            if session.kind == "note" or not self.stops or self.away:  # otherwise a new stage is about to be read
                self._read()

    def _read(self) -> None:
        """Bring the caption, the question and the verdict up to date."""
        stop = self.stop
        if self._travelling:
            return
        stages = (self.session.stage, self.stage)
        self.stage = next((stage for stage in stages if stop and stage and _alike(stop.demo, stage.demo)), None)
        self.caption, self.question, self.obstacle = without_numbers(stop.caption) if stop else "", None, ""
        if stop is not None and self.stage is not None:
            with no_compiling():
                self.caption = caption_text(self.session.shown.stop_in_notation(stop), self.stage)
                try:
                    self.question = posed(stop, self.stage)
                except InputError as obstacle:
                    self.obstacle = str(obstacle)
                self._reveal(stop)
        if self.question is None:
            self.verdict = None
        self.changed.emit()

    def _reveal(self, stop: Stop) -> None:
        question = self.question
        if question is not None and self.revealed and self.verdict is None and question.answerable and not self.away:
            self.verdict = question.verdict(self.session.look)
            # A right pick is about to be ringed as the cause, and two labels would collide.
            row = 0 if self.verdict.right else self.session.look.row
            self.session.set_look(exact=stop.demo.look.exact, future=stop.demo.look.future, row=row)
            # If the next stop dwells on this very mistake, its correction must wait.
            following = [later.demo for later in self.stops[self.index + 1 : self.index + 2]]
            dwells = any(demo.between_beats and demo.step == question.answer_step for demo in following)
            self.glide.to(question.answer_step, dwells)

    def _press(self, event: QMouseEvent) -> Drag | None:
        question, plot = self.question, self._plot
        if question is None or not self.asking or self.session.step != question.step:
            return None
        if event.button() != Qt.MouseButton.LeftButton or not plot.inside(event.position()):
            return None
        start = plot.units(event.position())

        def predict(position: QPointF, done: bool) -> None:
            if plot.figure is not None and self.asking:
                answer = question.predicted(start, plot.units(position), plot.figure.viewport)
                if "guess" in answer:
                    answer["guess"] = question.view.stretched(self.session.moment(), answer["guess"], back=True)
                self.session.set_look(**answer)

        predict(event.position(), False)
        return predict

    def add(self) -> None:
        """Make what is on screen a stop, after the present one."""
        stops = self.stops
        place = self.index + 1 if stops else 0
        self._drop_question()
        self._store((*stops[:place], Stop(self._view()), *stops[place:]), place)

    def retake(self) -> None:
        """Have the present stop show what is on screen."""
        self._drop_question()
        self.edit(demo=self._view())
        self.go(self.index)

    def _drop_question(self) -> None:
        """What an open question hid, and what was predicted, is no part of the view that the teacher set up."""
        stop = self.stop
        if stop is not None and stop.question and not self.revealed:
            self.session.set_look(exact=stop.demo.look.exact, future=stop.demo.look.future, row=0, guess="none")

    def _view(self) -> Demo:
        return replace(self.session.demo, title="", stops=(), left_drawing=None)

    def edit(self, gesture: object = None, **parts: Any) -> None:
        stops = list(self.stops)
        if stops:
            stops[self.index] = replace(stops[self.index], **parts)
            self.session.amend(gesture, stops=tuple(stops))

    def move(self, way: int) -> None:
        stops, place = list(self.stops), self.index + way
        if 0 <= place < len(stops):
            stops.insert(place, stops.pop(self.index))
            self.index = place
            self.session.amend(stops=tuple(stops))

    def delete(self) -> None:
        stops = self.stops[: self.index] + self.stops[self.index + 1 :]
        self._store(stops, max(0, min(self.index, len(stops) - 1)))
        if stops:
            self._visit()

    def _store(self, stops: tuple[Stop, ...], index: int) -> None:
        self.index, self.revealed, self.verdict = index, False, None
        self.session.amend(stops=stops)


def _alike(one: Demo, other: Demo) -> bool:
    return one.same_run(other) and one.look.layout == other.look.layout
