"""The Lessons menu. What its actions open is built at first use."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from linviz.ui.host import Host
from linviz.ui.lessons.tour import Tour

if TYPE_CHECKING:
    from linviz.document.lessons import Lesson
    from linviz.ui.lessons.bar import LessonBar
    from linviz.ui.lessons.gallery import Gallery
    from linviz.ui.lessons.presenter import Presenter


class Lessons(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self._host, self._session, self._actions = host, host.session, host.menus.actions
        self.tour = Tour(host.player, host.main_card.plot)
        self._bar_in_use = False
        self._add_lesson_actions()
        host.menus.separate("Lessons")
        self._add_presenter_actions()
        self.tour.changed.connect(self._follow)
        self._session.looked.connect(self._follow_look)
        self._follow_look()
        self.tour.begin()
        self._follow()

    def _add_lesson_actions(self) -> None:
        add, tour = partial(self._host.menus.add, "Lessons"), self.tour
        add("gallery", "Gallery…", "Ctrl+L", "Choose one of linviz's own lessons.", lambda: self.gallery.browse())
        add("next stop", "Next stop", "Ctrl+PgDown", "Reveal the answer, or go on.", partial(tour.advance, 1))
        add("previous stop", "Previous stop", "Ctrl+PgUp", "Go back in the lesson.", partial(tour.advance, -1))
        self._host.menus.separate("Lessons")
        tip = "Put what is on screen in the lesson."
        add("add stop", "Add this view as a stop", "Ctrl+Shift+A", tip, self.add_stop)
        tip = "Change captions, questions and order."
        add("edit lesson", "Edit the lesson", "Ctrl+Shift+L", tip, self._edit, False)
        add("close lesson", "Close the lesson", "", "Keep what is on screen, without the stops.", self.close_lesson)

    def _add_presenter_actions(self) -> None:
        add = partial(self._host.menus.add, "Lessons")
        add("present", "Present", "F5", "Fill the screen, in type that a whole room can read.", self.present)
        add("leave", "Stop presenting", "Esc", "Go back to the window.", lambda: self.presenter.leave())
        add("larger text", "Larger text", "Ctrl++ Ctrl+=", "While presenting.", lambda: self.presenter.resize_text(1))
        add("smaller text", "Smaller text", "Ctrl+-", "While presenting.", lambda: self.presenter.resize_text(-1))
        add("spotlight", "Spotlight", "O", "While presenting, light up the pointer.", self._light, False)
        for name in ("leave", "larger text", "smaller text", "spotlight"):
            self._actions[name].setEnabled(False)
        add("hide answer", "Hide the answer", "H", "Hide the exact answer and the steps to come.", self._hide, False)

    @cached_property
    def bar(self) -> LessonBar:
        from linviz.ui.lessons.bar import LessonBar

        self._host.add_panel("top", bar := LessonBar(self._host, self.tour))
        return bar

    @cached_property
    def gallery(self) -> Gallery:
        from linviz.ui.lessons.gallery import Gallery

        return Gallery(self._host.window(), self._session.workers, self.open)

    @cached_property
    def presenter(self) -> Presenter:
        from linviz.ui.lessons.presenter import Presenter

        return Presenter(self._host, self.tour)

    def open(self, lesson: Lesson) -> None:
        def opened() -> None:
            self._host.files.autosave.mark_saved(self._session.shown)  # the gallery still has it

        self._actions["edit lesson"].setChecked(False)
        self._session.change(lambda progress: lesson.demo(), "document", title="Opening", then=opened)

    def present(self) -> None:
        (self.presenter.leave if self.presenter.presenting else self.presenter.enter)()

    def add_stop(self) -> None:
        self._actions["edit lesson"].setChecked(True)
        self._host.player.pause()
        self.tour.add()
        self._follow()
        if self.bar.isVisible():
            self.bar.editor.caption.setFocus()

    def close_lesson(self) -> None:
        demo = self._session.demo
        if demo.stops and self._host.files.autosave.is_unsaved(demo):
            self._host.notice.say("This lesson is not saved.", True, ("Close it without saving", self._discard))
        else:
            self._discard()

    def _discard(self) -> None:
        self._actions["edit lesson"].setChecked(False)
        if self.tour.stops:
            self._host.files.path = None  # or Save would put a demo with no stops in the lesson's place
            self._session.amend(title="", stops=(), left_drawing=None)
        self._follow()

    def _edit(self, on: bool) -> None:
        self._follow()
        (self.bar.editor.caption if on else self._host.main_card.plot).setFocus()

    def _light(self, on: bool) -> None:
        self.presenter.spotlight.switch(on)

    def _hide(self, on: bool) -> None:
        self._session.set_look(exact=not on, future=not on)

    def _follow_look(self) -> None:
        look = self._session.look
        self._actions["hide answer"].setChecked(not look.exact and not look.future)

    def _follow(self) -> None:
        tour, editing = self.tour, self._actions["edit lesson"].isChecked()
        wanted = editing or bool(tour.stops)
        self._actions["next stop"].setEnabled(tour.can_go_on)
        self._actions["previous stop"].setEnabled(tour.index > 0 or tour.revealed)
        self._actions["close lesson"].setEnabled(wanted)
        if wanted or self._bar_in_use:
            self.bar.setVisible(wanted)
            self.bar.follow(editing)
        self._bar_in_use = wanted
