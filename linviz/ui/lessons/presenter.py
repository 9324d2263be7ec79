"""Presenter mode: the window itself goes full screen, so every shortcut still works and the keyboard stays its own."""

from PySide6.QtCore import QEvent, QObject, Qt

from linviz.ui.host import Host
from linviz.ui.lessons.slide import LiveSlide
from linviz.ui.lessons.spotlight import Spotlight
from linviz.ui.lessons.tour import Tour

_TEXT_SIZES = (0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5)
_KEYS = "Page Down: next  ·  O: spotlight  ·  H: hide  ·  Ctrl +/−: size  ·  Esc: leave"
_IN_CONTEXT_MENU = (
    "step",
    "back",
    "by beats",
    "play",
    "hide answer",
    "spotlight",
    "larger text",
    "smaller text",
    "leave",
)


class Presenter(QObject):
    def __init__(self, host: Host, tour: Tour) -> None:
        super().__init__(host.window())
        self._host, self._tour = host, tour
        self.slide, self.spotlight = LiveSlide(host, tour), Spotlight(host.window())
        self.slide.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.slide.addActions([host.menus.actions[name] for name in _IN_CONTEXT_MENU])
        saved = str(host.settings.value("text size"))
        self.slide.text_size = next((size for size in _TEXT_SIZES if str(size) == saved), 1.0)
        self._window = host.window()
        host.player.step_handlers.append(self._advance)
        self._cards = (host.main_card, host.small_cards[0])
        self._before = self._window.geometry(), self._window.windowState()

    @property
    def presenting(self) -> bool:
        return not self.slide.isHidden()

    def enter(self) -> None:
        window, slide = self._window, self.slide
        self._before = window.geometry(), window.windowState()
        self._host.show_panels(False)
        for card in self._cards:
            card.plot.setParent(slide)
            card.plot.show()
        window.installEventFilter(self)
        screen = window.screen().geometry()
        window.showFullScreen()
        # With no window manager, nothing else would do these two.
        window.setGeometry(screen)
        window.activateWindow()
        slide.setGeometry(window.rect())
        slide.show()
        slide.plot.setFocus()
        slide.say(_KEYS)
        self._enable()

    def leave(self) -> None:
        window, (geometry, state) = self._window, self._before
        window.removeEventFilter(self)
        self.slide.hide()
        self.slide.say("")
        for card in self._cards:
            card.plot.magnify = 1.0
            card.body.addWidget(card.plot, 1)
            card.plot.show()
            card.plot.refresh()
        self._host.show_panels(True)
        window.setWindowState(state)
        if state == Qt.WindowState.WindowNoState:
            window.setGeometry(geometry)
        self.slide.plot.setFocus()
        if (spotlight := self._host.menus.actions["spotlight"]).isChecked():
            spotlight.trigger()
        self._enable()

    def _enable(self) -> None:
        for name in ("leave", "larger text", "smaller text", "spotlight"):
            self._host.menus.actions[name].setEnabled(self.presenting)

    def _advance(self, way: int) -> bool:
        """While a lesson is presented, Step and Back go from stop to stop."""
        self.slide.say("The end of the lesson" if self._tour.stops and way > 0 and not self._tour.can_go_on else "")
        if takes_over := self.presenting and bool(self._tour.stops):
            self._tour.advance(way)
        return takes_over

    def resize_text(self, notches: int) -> None:
        place = min(max(_TEXT_SIZES.index(self.slide.text_size) + notches, 0), len(_TEXT_SIZES) - 1)
        self.slide.text_size = _TEXT_SIZES[place]
        self._host.settings.setValue("text size", str(self.slide.text_size))
        self.slide.follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.slide.setGeometry(self._window.rect())
        elif event.type() == QEvent.Type.Close:
            self.leave()  # or the next launch would remember the full screen
        return False
