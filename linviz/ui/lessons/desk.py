"""What fills the window while presenting: the slide alone or, with a second screen, the lecturer's view."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from linviz.ui.host import Host
from linviz.ui.layouts import Grow, column, framed, row, scrolling
from linviz.ui.lessons.caption import CaptionLabel
from linviz.ui.lessons.preview import SlidePreview
from linviz.ui.lessons.slide import LiveSlide
from linviz.ui.lessons.tour import Tour
from linviz.ui.panels.scrubber import Scrubber
from linviz.ui.widgets import action_button, combo, fill, label, rename

_MOVES = {"back": "Back", "step": "Next", "last update": "Update back", "next update": "Update", "play": "Play"}
_TOOLS = {"pen": "Pen", "wipe": "Wipe", "spotlight": "Spotlight", "swap screens": "Swap screens", "leave": "Leave"}


class Mount(QWidget):
    """It holds the slide, in the shape of the screen that the class sees."""

    def __init__(self, slide: LiveSlide) -> None:
        super().__init__()
        self._slide, self._shape = slide, QSize()
        slide.setParent(self)

    def shape_like(self, shape: QSize) -> None:
        """An empty shape fills the mount."""
        self._shape = shape
        size = self.size() if shape.isEmpty() else shape.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRect(0, 0, size.width(), size.height())
        place.moveCenter(self.rect().center())
        self._slide.setGeometry(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.shape_like(self._shape)


class Desk(QFrame):
    def __init__(self, host: Host, tour: Tour, slide: LiveSlide) -> None:
        super().__init__(host.window())
        self.setObjectName("backdrop")
        self._tour, self._player, self._actions, self._mount = tour, host.player, host.menus.actions, Mount(slide)
        titles = _MOVES | _TOOLS
        self.buttons = {
            name: action_button(titles[name], self._actions[name], "primary" * (name == "step")) for name in titles
        }
        self.buttons["step"].setMinimumWidth(84)
        for name in ("pen", "spotlight"):
            self.buttons[name].setCheckable(True)
            self._actions[name].toggled.connect(self.buttons[name].setChecked)
        self.stops, self.message = (
            combo("Stop", "Go to any stop.", tour.go, letters=12),
            label(style="quiet", minimumWidth=1),
        )
        moves, tools = ([self.buttons[name] for name in names] for names in (_MOVES, _TOOLS))
        rows = row(*moves, Grow(Scrubber(host.player))), row(Grow(self.message), *tools)
        self._controls = framed(column(*rows, margin=8), "card")
        self._next_title, self.next = label(style="heading"), SlidePreview(host.session, "What comes next")
        self.notes = CaptionLabel(19)
        notes = label("NOTES", "heading"), Grow(scrolling(column(self.notes, None)))
        self._aside = framed(column(self.stops, self._next_title, self.next, *notes, margin=12), "card")
        self._all = row(gap=10)
        self._all.addLayout(column(Grow(self._mount), self._controls, gap=10), 2)
        self._all.addWidget(self._aside, 1)
        self.setLayout(self._all)
        self.hide()
        slide.said.connect(self.message.setText)
        tour.changed.connect(self._follow)
        host.player.changed.connect(self._follow)

    def arrange(self, screen: QSize | None) -> None:
        """For a class that has a screen of this size, or that sees this one."""
        self._controls.setVisible(screen is not None)
        self._all.setContentsMargins(*[0 if screen is None else 10] * 4)
        self._mount.shape_like(screen or QSize())
        self._follow()
        self._all.activate()

    def _follow(self) -> None:
        tour = self._tour
        self._aside.setVisible(self._controls.isVisible() and bool(tour.stops))
        rename(self.buttons["play"], "Pause" if self._player.direction else "Play")
        rename(self.buttons["step"], "Reveal" if tour.has_answer_to_show else "Next")
        if self._aside.isVisible():
            fill(self.stops, tour.titles, tour.index)
            answer = tour.has_answer_to_show
            self._next_title.setText("NEXT: THE ANSWER" if answer else "NEXT" if tour.can_go_on else "THE END")
            self.next.show_stop(tour.session.shown, tour.index + (not answer), answered=answer)
            self.notes.show_caption(tour.notes or "This stop has no notes.", "ink" if tour.notes else "muted")
