"""Where the window is in its lesson, and every way of moving through the stops or changing them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from linviz.document import END, Demo, Player, Stage, Stop
from linviz.document.captions import filled, without_numbers
from linviz.document.questions import Question, Verdict, asked_between_beats, posed
from linviz.document.questions.drawn import Drawn
from linviz.errors import InputError
from linviz.numerics.compiling import no_compiling
from linviz.ui.lessons.glide import Glide
from linviz.ui.plot import Drag, Plot
from linviz.views import Moment


class Tour(QObject):
    """The stops are the demo's. Only the place among them is kept here."""

    changed = Signal()

    def __init__(self, player: Player, plot: Plot) -> None:
        super().__init__(plot.window())
        self.session, self._player, self._plot = player.session, player, plot
        self.glide = Glide(self, player)
        self.index = 0
        self.revealed = False
        self.headline = self.caption = self.notes = ""  # with their numbers
        self.typed = ""  # the answer so far
        self.unreadable = ""  # what is wrong with it
        self._marks: dict[Stop, bool | None] = {}  # for the first answer to each question
        self.strayed = False  # the run has been played or stepped away from the stop
        self.question: Question | None = None
        self.obstacle = ""  # why the stop's question cannot be asked
        self.verdict: Verdict | None = None
        self.stage: Stage | None = None  # the stop's own, which stays while the user explores elsewhere
        self._travelling = False
        plot.tools.insert(0, self._press)  # an open question comes before any other tool
        plot.lenses.append(self._framed)
        self.session.changed.receive(self._follow)
        self.session.staged.connect(self._read)
        self.session.renotated.connect(self._read)
        self.session.moved.connect(self._follow_step)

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
    def elsewhere(self) -> bool:
        """What is on screen is not what the stop's words are about."""
        return self.strayed or self.away

    @property
    def asking(self) -> bool:
        return self.question is not None and not self.revealed and not self.elsewhere

    @property
    def hurrying(self) -> bool:
        """Through many steps, on the way to the stop."""
        return self.glide.state() == Glide.State.Running

    @property
    def has_answer(self) -> bool:
        """Something has been typed, clicked or drawn."""
        look = self.session.look
        return bool(self.typed.strip() or (isinstance(self.question, Drawn) and (look.row or look.guess != "none")))

    @property
    def titles(self) -> list[tuple[str, int]]:
        return [(f"Stop {index + 1} of {len(self.stops)}", index) for index in range(len(self.stops))]

    @property
    def score(self) -> str:
        """Empty until something has been answered."""
        asked = [stop for stop in self.stops if stop.question]
        marks = [mark for stop in asked if (mark := self._marks.get(stop)) is not None]
        left = f", and {len(asked) - len(marks)} not answered" * (len(marks) < len(asked))
        return f"Score: {sum(marks)} of {len(asked)} right{left}" if marks else ""

    @property
    def can_go_on(self) -> bool:
        return self.index + 1 < len(self.stops) or self.has_answer_to_show

    @property
    def has_answer_to_show(self) -> bool:
        stop = self.stop
        if stop is None or not stop.question or self.revealed:
            return False
        return self._travelling or not (self.obstacle or self.away)

    def begin(self) -> None:
        """Go to the first stop of a lesson that was just opened, unless that would hide a drawing saved with it."""
        demo, self.index, self.revealed, self._marks = self.session.demo, 0, False, {}
        if demo.stops and not demo.shows_drawing:
            self._visit()
        else:
            self._read()

    def advance(self, way: int) -> None:
        """Through every stop, its question and its answer."""
        if way < 0:
            self.go(self.index if self.revealed or self.strayed else max(self.index - 1, 0))
        elif self.has_answer_to_show:
            self.revealed = True
            self._read()
        elif self.can_go_on:
            self.go(self.index + 1)

    def type_answer(self, text: str) -> None:
        self.typed, self.unreadable = text, ""
        self.changed.emit()

    def answer(self, text: str) -> None:
        """Type it, and have it checked at once."""
        if self.asking:
            self.typed = text
            self.advance(1)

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
        look = replace(stop.demo.look, row=0, guess="none") if stop.question else stop.demo.look
        look = look.with_notation_of(session.demo.look)
        demo = replace(stop.demo, look=look, title=session.demo.title, stops=self.stops)
        if stop.demo.same_run(session.shown):  # it glides from here
            demo = replace(demo, step=session.step, between_beats=session.between_beats)
        demo = replace(demo, left_drawing=session.demo.leaving().left_drawing)

        def arrive() -> None:
            self._plot.held = None
            with no_compiling():
                self.glide.to(stop.demo.step, asked_between_beats(stop))

        self.glide.stop()
        self._travelling, self.verdict, self.question = True, None, None
        self.typed = self.unreadable = ""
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
        """Bring the words, the question and the verdict up to date."""
        if self._travelling:
            return
        stop = self.stop and self.session.shown.stop_in_notation(self.stop)
        stages = (self.session.stage, self.stage)
        self.stage = next((stage for stage in stages if stop and stage and _alike(stop.demo, stage.demo)), None)
        texts = [stop.headline, stop.caption, stop.notes] if stop else [""] * 3
        self.headline, self.caption, self.notes = map(without_numbers, texts)
        self.question, self.obstacle = None, ""
        if stop is not None and self.stage is not None:
            with no_compiling():
                self.headline, self.caption, self.notes = (filled(text, stop.demo, self.stage) for text in texts)
                try:
                    self.question = posed(stop, self.stage)
                except InputError as obstacle:
                    self.obstacle = str(obstacle)
                self._reveal()
        if self.question is None:
            self.verdict = None
        self._announce()

    def _announce(self) -> None:
        stop, self.strayed = self.stop, self._has_strayed()
        is_open = stop is not None and bool(stop.question) and self.verdict is None and not self.obstacle
        self.session.conceal(is_open and not self.elsewhere)
        self._plot.refresh()
        self.changed.emit()

    def _has_strayed(self) -> bool:
        stop, session = self.stop, self.session
        if stop is None or self._travelling or self.hurrying:
            return False
        step, between_beats = stop.demo.step, asked_between_beats(stop)
        if self.question is not None and self.verdict is not None:
            step, between_beats = self.question.answer_step, self.question.answer_between_beats
        if self._player.direction or session.step != (session.known if step == END else min(step, session.known)):
            return True
        return session.between_beats != between_beats and not session.in_motion

    def _follow_step(self) -> None:
        if self.strayed != self._has_strayed():
            self._announce()

    def _reveal(self) -> None:
        question, look = self.question, self.session.look
        if question is None or not self.revealed or self.verdict is not None or not question.answerable or self.away:
            return
        try:
            self.verdict = question.check(self.typed) if self.typed.strip() else question.verdict(look)
        except InputError as error:
            self.revealed, self.unreadable = False, str(error)
            return
        if self.stop is not None:
            self._marks.setdefault(self.stop, self.verdict.right)
        if self.verdict.right and look.row:  # it is about to be ringed as the cause, and two labels would collide
            self.session.set_look(row=0)
        self.glide.to(question.answer_step, question.answer_between_beats)

    def _framed(self, moment: Moment) -> Moment:
        stop = self.stop
        return moment if stop is None or self.elsewhere else stop.framed(moment)

    def _press(self, event: QMouseEvent) -> Drag | None:
        question, plot = self.question, self._plot
        if not isinstance(question, Drawn) or not self.asking or self.session.step != question.step:
            return None
        if event.button() != Qt.MouseButton.LeftButton or not plot.inside(event.position()):
            return None
        start = plot.units(event.position())

        def predict(position: QPointF, done: bool) -> None:
            if plot.figure is not None and self.asking:
                self.typed = ""
                self.session.set_look(**question.predicted(start, plot.units(position), plot.figure.viewport))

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
        """What was predicted is no part of the view that the teacher set up."""
        stop = self.stop
        if stop is not None and stop.question and not self.revealed:
            self.session.set_look(row=0, guess="none")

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
