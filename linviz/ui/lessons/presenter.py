"""Presenter mode: the window itself goes full screen, so every shortcut still works and the keyboard stays its own."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QGuiApplication, QScreen

from linviz.document import Demo
from linviz.ui.host import Host
from linviz.ui.lessons.desk import Desk
from linviz.ui.lessons.projector import Projector
from linviz.ui.lessons.slide import LiveSlide
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import delayed

_TEXT_SIZES = (0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5)
_KEYS = "Page Down: next  ·  N: one update  ·  W: pen  ·  O: spotlight  ·  Esc: leave"
_IN_CONTEXT_MENU = ["step", "back", "next update", "by beats", "play", "pen", "wipe", "spotlight", "hide answer"]
_IN_CONTEXT_MENU += ["larger text", "smaller text", "second screen", "swap screens", "leave"]


class Presenter(QObject):
    def __init__(self, host: Host, tour: Tour, own_actions: list[QAction]) -> None:
        super().__init__(host.window())
        self._host, self._tour, self._window, self._actions = host, tour, host.window(), host.menus.actions
        self._own_actions = own_actions  # which work only while presenting
        self.slide = LiveSlide(host, tour)
        self.desk = Desk(host, tour, self.slide)
        self.projector: Projector | None = None
        self.slide.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.slide.addActions([self._actions[name] for name in _IN_CONTEXT_MENU])
        saved = str(host.settings.value("text size"))
        self.slide.text_size = next((size for size in _TEXT_SIZES if str(size) == saved), 1.0)
        host.player.step_handlers.append(self._advance)
        host.session.changed.receive(self._follow_document)
        self._cards = (host.main_card, host.small_cards[0])
        self._before = self._window.geometry(), self._window.windowState()
        self._home = self._window.screen().name()  # where the window was when presenting began
        self._swapped = False
        # Plugging a projector in sends a burst of changes, in the course of which the list of screens is not right.
        self._replugged = delayed(self, 200, self.arrange)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._follow_screens)
        application.screenRemoved.connect(self._follow_screens)
        application.primaryScreenChanged.connect(self._follow_screens)

    @property
    def presenting(self) -> bool:
        return not self.desk.isHidden()

    def enter(self) -> None:
        window, slide = self._window, self.slide
        self._before, self._home = (window.geometry(), window.windowState()), window.screen().name()
        self._host.show_panels(False)
        for card in self._cards:
            card.plot.setParent(slide)
            card.plot.lower()  # under the pen
            card.plot.show()
        window.installEventFilter(self)
        self.desk.show()
        self.arrange()
        slide.plot.setFocus()
        slide.say(_KEYS)

    def _screens(self) -> tuple[QScreen, QScreen | None]:
        """The lecturer's, and the class's if that is another. Screens that mirror each other count as one."""
        screens, laptop = QGuiApplication.screens(), QGuiApplication.primaryScreen()
        home = next((screen for screen in screens if screen.name() == self._home), laptop)
        others = [screen for screen in (home, *screens) if not screen.geometry().intersects(laptop.geometry())]
        if not others or not self._actions["second screen"].isChecked():
            return home, None
        return (others[0], laptop) if self._swapped else (laptop, others[0])

    def arrange(self) -> None:
        """Share the slide and the lecturer's view out among the screens that there are now."""
        if not self.presenting:
            return
        window, (own, second) = self._window, self._screens()
        self._close_projector()
        self.slide.private = second is not None
        self.desk.arrange(second.size() if second else None)
        if window.screen() is not own:  # a window manager moves no window that is full screen
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.windowHandle().setScreen(own)
            window.setGeometry(own.geometry())
        window.showFullScreen()
        window.setGeometry(own.geometry())  # with no window manager, nothing else would do this,
        self.desk.setGeometry(window.rect())
        if second is not None:
            self.projector = Projector(self.slide, second)
        window.activateWindow()  # or this
        for screen in filter(None, (own, second)):
            screen.geometryChanged.connect(self._follow_screens, Qt.ConnectionType.UniqueConnection)
        self.slide.follow()
        self._enable()

    def _follow_screens(self) -> None:
        """At once, nothing private is left on a screen that the class may now see."""
        if self.presenting:
            self._close_projector()
            self.desk.arrange(None)
            self._replugged.start()

    def swap_screens(self) -> None:
        self._swapped = not self._swapped
        self.arrange()

    def _close_projector(self) -> None:
        if self.projector is not None:
            self.projector.hide()
            self.projector.deleteLater()
            self.projector = None

    def leave(self) -> None:
        window, (geometry, state) = self._window, self._before
        window.removeEventFilter(self)
        self._close_projector()
        self.desk.hide()
        self.slide.say("")
        for card in self._cards:
            card.plot.magnify = 1.0
            card.body.addWidget(card.plot, 1)
            card.plot.show()
            card.plot.refresh()
        self._host.show_panels(True)
        window.setWindowState(state)
        if state == Qt.WindowState.WindowNoState:
            if QGuiApplication.screenAt(geometry.center()) is None:  # its screen has been unplugged
                geometry = window.screen().availableGeometry()
            window.setGeometry(geometry)
        self.slide.plot.setFocus()
        for name in ("spotlight", "pen"):
            if self._actions[name].isChecked():
                self._actions[name].trigger()
        self._enable()

    def _enable(self) -> None:
        for action in self._own_actions:
            action.setEnabled(self.presenting)
        self._actions["swap screens"].setEnabled(self.projector is not None)

    def _advance(self, way: int) -> bool:
        """While a lesson is presented, Step and Back go from stop to stop."""
        tour = self._tour
        self.slide.say(tour.score or "The end of the lesson" if tour.stops and way > 0 and not tour.can_go_on else "")
        if takes_over := self.presenting and bool(tour.stops):
            tour.advance(way)
        return takes_over

    def answer(self) -> None:
        """What Enter does: begin to type an answer, or have it checked."""
        field = self.slide.field
        if self._tour.has_answer:
            self._tour.answer(self._tour.typed)
        elif field.isVisible():
            (self.slide.plot if field.hasFocus() else field).setFocus()

    def _follow_document(self, before: Demo) -> None:
        if self._host.session.kind == "document":
            self.slide.ink.forget()

    def resize_text(self, notches: int) -> None:
        place = min(max(_TEXT_SIZES.index(self.slide.text_size) + notches, 0), len(_TEXT_SIZES) - 1)
        self.slide.text_size = _TEXT_SIZES[place]
        self._host.settings.setValue("text size", str(self.slide.text_size))
        self.slide.follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.desk.setGeometry(self._window.rect())
        elif event.type() == QEvent.Type.Close:
            self.leave()  # or the next launch would remember the full screen
        return False
