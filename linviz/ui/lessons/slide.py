"""What the class sees. It is laid out on a small sheet and enlarged, so every screen shows the same proportions."""

from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from linviz.document import Demo
from linviz.export.slide import Slide, plot_titles, question_slide, stop_slide
from linviz.narration import Story
from linviz.typesetting.tex import escaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.slide import SlideLayout
from linviz.ui.host import Host
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import current_theme, delayed

_SHEET = (600, 450)  # the least that fits on the screen, at normal text size
_FULL_PLOT = 272  # a lower plot would leave out its legend and arrows


class LiveSlide(QWidget):
    """It borrows the window's own plots, so that their tools and overlays still work."""

    def __init__(self, host: Host, tour: Tour) -> None:
        super().__init__(host.window())
        self.setAccessibleName("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._host, self._session, self._tour = host, host.session, tour
        self.plot, self.small_plot = host.main_card.plot, host.small_cards[0].plot
        self.text_size = self.scale = 1.0
        self._message, self._headline, self._formula_room = "", "", 0.0
        self._layout = SlideLayout(self.content, QRectF(0, 0, *_SHEET))
        self._fading = delayed(self, 7000, lambda: self.say(""))
        self.hide()
        self._session.changed.receive(self._forget_room)
        self._session.looked.connect(self.follow)
        self._session.noticed.receive(self.say)
        self._session.refused.receive(lambda error: self.say(str(error)))
        self._session.moved.connect(self._follow_headline)
        host.explain.told.connect(self._tell)
        host.menus.actions["small plots"].triggered.connect(self.follow)
        tour.changed.connect(self.follow)

    def say(self, text: str) -> None:
        """Show a message in the footer for a few seconds."""
        self._message = text if self.isVisible() else ""
        (self._fading.start if self._message else self._fading.stop)()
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
        stop, status = tour.stop, ""
        if stop is None or tour.elsewhere or tour.stage is None:
            slots = ("main", "left") if self._host.menus.actions["small plots"].isChecked() else ("main",)
            plots, story = plot_titles(session.stage, session.look, slots), Story("", formula=told.formula)
            slide, status = Slide(escaped(told.headline), escaped(told.detail), plots, story), told.status
            slide = replace(slide, formula_room=max(self._formula_room, 1))
        elif tour.question is not None:
            slide = question_slide(tour.question, tour.typed, tour.verdict)
        else:
            slide = stop_slide(session.shown.stop_in_notation(stop), tour.stage, told)
        place = f"  ·  Stop {tour.index + 1} of {len(tour.stops)}" if tour.stops else ""
        footer = self._message or status, session.position + place
        return replace(slide, footer=footer, footer_colour="accent" if self._message else "muted")

    def _forget_room(self, before: Demo) -> None:
        if not before.same_run(self._session.shown):
            self._formula_room = 0

    def _tell(self, story: Story) -> None:
        self.follow()
        self._formula_room = self._layout.formula_room if self.isVisible() else 0

    def _follow_headline(self) -> None:
        if self.isVisible() and self._told.headline != self._headline:
            self.follow()

    def follow(self) -> None:
        if not self.isVisible():
            return
        self._headline = self._told.headline
        old, old_scale, slide = self._layout, self.scale, self.content
        self.scale = self.text_size * min(self.width() / _SHEET[0], self.height() / _SHEET[1])
        self._layout = layout = SlideLayout(slide, QRectF(0, 0, self.width() / self.scale, self.height() / self.scale))
        self.plot.setVisible("main" in layout.plots)
        if main := layout.plots.get("main"):
            self.plot.put(self._on_screen(main), self.scale * min(1, main.height() / _FULL_PLOT))
        self.small_plot.setVisible("left" in layout.plots)
        if "left" in layout.plots:
            self.small_plot.put(self._on_screen(layout.plots["left"]), 0.9 * self.scale)
        self.setAccessibleDescription(f"{slide.headline}\n{slide.caption}")
        # Very large type is slow to paint, so a caption that has not changed is left as it is.
        same = (old.slide.caption, old.caption, old_scale) == (slide.caption, layout.caption, self.scale)
        self.update(QRegion(self.rect()) - QRegion(self._on_screen(layout.caption) if same else QRect()))

    def _on_screen(self, rect: QRectF) -> QRect:
        return QRectF(rect.topLeft() * self.scale, rect.size() * self.scale).toRect()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._formula_room = 0
        self.follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), current_theme().colour("paper"))
            painter.scale(self.scale, self.scale)
            with_caption = event.region().intersects(self._on_screen(self._layout.caption))
            self._layout.paint(Canvas(painter, current_theme()), with_caption)
