"""What the class sees. It is laid out on a small sheet and enlarged, so every screen shows the same proportions."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from linviz.document import Demo
from linviz.document.demo import CHOICE_LETTERS
from linviz.export.slide import Slide, plot_titles, question_slide, stop_slide
from linviz.narration import Story
from linviz.numerics.compiling import no_compiling
from linviz.typesetting.tex import escaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.slide import SlideLayout
from linviz.ui.host import Host
from linviz.ui.lessons.pointing import Ink, Spotlight
from linviz.ui.lessons.question_panel import answer_field
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import current_theme, delayed
from linviz.views import Moment

_SHEET = (600, 450)  # the least that fits on the screen, at normal text size
_FULL_PLOT = 272  # a lower plot would leave out its legend and arrows


class LiveSlide(QWidget):
    """It borrows the window's own plots, so that their tools and overlays still work."""

    redrawn = Signal(QRect)  # the part of it that is different
    said = Signal(str)  # a message, while it is `private`

    def __init__(self, host: Host, tour: Tour) -> None:
        super().__init__()
        self.setAccessibleName("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._host, self._session, self._tour = host, host.session, tour
        self.plot, self.small_plot = host.main_card.plot, host.small_cards[0].plot
        self.field, self.ink, self.spotlight = answer_field(tour), Ink(self), Spotlight(self)
        self.field.setParent(self)
        self.field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a clicker's arrows must not get caught in it
        self.text_size = self.scale = 1.0
        self.private = False  # messages are for the lecturer alone
        self._message, self._formula_room = "", 0.0
        self._frame: object = None  # what of a moving frame the words depend on
        self._layout = SlideLayout(Slide("", "", {}), QRectF(0, 0, *_SHEET))
        self._fading = delayed(self, 7000, lambda: self.say(""))
        self.plot.lenses.append(self._without_handles)
        self._session.changed.receive(self._forget_room)
        self._session.looked.connect(self.follow)
        self._session.noticed.receive(self.say)
        self._session.refused.receive(lambda error: self.say(str(error)))
        self._session.moved.connect(self._follow_frame)
        host.explain.told.connect(self._tell)
        host.menus.actions["small plots"].triggered.connect(self.follow)
        tour.changed.connect(self.follow)

    def say(self, text: str) -> None:
        """Show a message in the footer for a few seconds."""
        self._message = text if self.isVisible() and not self.private else ""
        self.said.emit(text if self.private else "")
        (self._fading.start if text and self.isVisible() else self._fading.stop)()
        self.follow()

    @property
    def _told(self) -> Story:
        """The last step tells its own story while it moves, and then gives way to the ending."""
        session, story, ending = self._session, self._host.explain.story, self._session.stage.ending
        ended = session.step == session.known and session.moment().t == 1
        return replace(story, headline=ending.text) if ending is not None and ended else story

    @property
    def content(self) -> Slide:
        tour, session, told = self._tour, self._session, self._told
        stop, question, status = tour.stop, tour.question, ""
        if stop is None or tour.elsewhere or tour.stage is None:
            slide, status = self._of_the_step(told), told.status
        elif question is not None:
            slide = question_slide(question, tour.typed, tour.verdict)
            slide = replace(slide, typed=tour.typed if tour.asking and question.is_typed else None)
            status = tour.unreadable or question.how * tour.asking
        else:
            slide = stop_slide(session.shown.stop_in_notation(stop), tour.stage, told)
        if not tour.can_go_on and tour.score:
            status = tour.score
        place = f"  ·  Stop {tour.index + 1} of {len(tour.stops)}" if tour.stops else ""
        footer, calls = (self._message or status, session.position + place), self._message or tour.unreadable
        return replace(slide, footer=footer, footer_colour="accent" if calls or status == tour.score else "muted")

    def _of_the_step(self, told: Story) -> Slide:
        """With no lesson, or away from its stop, whose words would not be true."""
        slots = ("main", "left") if self._host.menus.actions["small plots"].isChecked() else ("main",)
        plots, story = plot_titles(self._session.stage, self._session.look, slots), Story("", formula=told.formula)
        return Slide(escaped(told.headline), escaped(told.detail), plots, story, formula_room=self._formula_room or 1)

    def _without_handles(self, moment: Moment) -> Moment:
        """An invitation to drag is no part of a lesson's slide."""
        return replace(moment, live=False) if self.isVisible() and self._tour.stops else moment

    def _forget_room(self, before: Demo) -> None:
        if not before.same_run(self._session.shown):
            self._formula_room = 0

    def _tell(self, story: Story) -> None:
        self.follow()
        self._formula_room = self._layout.formula_room if self.isVisible() and self._layout.slide.formula_room else 0

    def _follow_frame(self) -> None:
        if self.isVisible():
            if self._frame != (self._told.headline, self._tour.hurrying):
                self.follow()
            for plot in (self.plot, self.small_plot):
                self.redrawn.emit(plot.geometry() if plot.isVisible() else QRect())

    def follow(self) -> None:
        if not self.isVisible() or self.size().isEmpty():
            return
        self._frame = self._told.headline, self._tour.hurrying
        with no_compiling():
            old, old_scale, slide = self._layout, self.scale, self.content
        self.scale = self.text_size * min(self.width() / _SHEET[0], self.height() / _SHEET[1])
        self._layout = layout = SlideLayout(slide, QRectF(0, 0, self.width() / self.scale, self.height() / self.scale))
        if self._tour.hurrying:  # the stop's words are not true until it is reached, but their room is kept
            layout.slide = replace(slide, headline=escaped(self._told.headline) if slide.headline else "", caption="")
        self._place_children()
        self.setAccessibleDescription("\n".join([slide.headline, slide.caption, *slide.choices]))
        # Very large type is slow to paint, so a caption that has not changed is left as it is.
        same = (old.slide.caption, old.caption, old_scale) == (layout.slide.caption, layout.caption, self.scale)
        region = QRegion(self.rect()) - QRegion(self._on_screen(layout.caption) if same else QRect())
        self.update(region)
        self.redrawn.emit(self.rect())

    def _place_children(self) -> None:
        layout, stop = self._layout, self._tour.stop
        self.plot.setVisible("main" in layout.plots)
        if main := layout.plots.get("main"):
            self.plot.put(self._on_screen(main), self.scale * min(1, main.height() / _FULL_PLOT))
        self.small_plot.setVisible("left" in layout.plots)
        if "left" in layout.plots:
            self.small_plot.put(self._on_screen(layout.plots["left"]), 0.9 * self.scale)
        self.field.setVisible(layout.slide.typed is not None)
        if layout.slide.typed is not None:
            if self.field.geometry() != (place := self._on_screen(layout.answer)):
                self.field.setStyleSheet(f"font-size: {round(17 * self.scale)}px; border-width: {round(self.scale)}px")
                self.field.setGeometry(place)
            self.field.setPlaceholderText("Press Enter to answer")
            if self.field.text() != layout.slide.typed:
                self.field.setText(layout.slide.typed)
        self.ink.turn_to(stop and stop.demo)

    def _on_screen(self, rect: QRectF) -> QRect:
        return QRectF(rect.topLeft() * self.scale, rect.size() * self.scale).toRect()

    def choose_at(self, position: QPointF) -> None:
        for letter, rect in zip(CHOICE_LETTERS, self._layout.choices, strict=False):
            if rect.contains(position / self.scale):
                self._tour.answer(letter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.choose_at(event.position())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._formula_room = 0
        for layer in (self.ink, self.spotlight):
            layer.setGeometry(self.rect())
        self.follow()

    def paint_words(self, painter: QPainter, region: QRegion) -> None:
        painter.save()
        painter.fillRect(self.rect(), current_theme().colour("paper"))
        painter.scale(self.scale, self.scale)
        self._layout.paint(Canvas(painter, current_theme()), region.intersects(self._on_screen(self._layout.caption)))
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_words(painter, event.region())
