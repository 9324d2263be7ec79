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
    from linviz.ui.lessons.question_panel import QuestionPanel
    from linviz.ui.lessons.stop_form import StopForm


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
        tip = "Change the words, the parts, the questions and the order."
        add("edit lesson", "Edit the lesson", "Ctrl+Shift+L", tip, self._edit, False)
        add("close lesson", "Close the lesson", "", "Keep what is on screen, without the stops.", self.close_lesson)

    def _add_presenter_actions(self) -> None:
        add = partial(self._host.menus.add, "Lessons")
        add("present", "Present", "F5", "Fill the screen, in type that a whole room can read.", self.present)
        tip = "While presenting, keep the controls, the notes and the next stop on the laptop."
        wanted = self._host.settings.value("second screen") != "off"
        add("second screen", "Put the slide on a second screen", "", tip, self._use_second_screen, wanted)
        add("hide answer", "Hide the answer", "H", "Hide the exact answer and the steps to come.", self._hide, False)
        add, nudge = partial(self._host.menus.add, "Lessons/While presenting"), self._host.player.nudge
        self._presenter_actions = [
            add("next update", "One update", "N", "Step the run, and stay at this stop.", partial(nudge, 1)),
            add(
                "last update", "One update back", "Shift+N", "Step it back, and stay at this stop.", partial(nudge, -1)
            ),
            add("answer", "Answer", "Return Enter", "Type an answer, or check it.", lambda: self.presenter.answer()),
            add("pen", "Pen", "W", "Write on the slide.", lambda on: self.presenter.slide.ink.switch(on), False),
            add("wipe", "Wipe the ink", "Shift+W", "Clear this stop's strokes.", partial(self._wipe, True)),
            add("unwrite", "Take back a stroke", "Backspace", "The last one.", partial(self._wipe, False)),
            add("spotlight", "Spotlight", "O", "Light up the pointer.", self._light, False),
            add("larger text", "Larger text", "Ctrl++ Ctrl+=", "On the slide.", lambda: self.presenter.resize_text(1)),
            add("smaller text", "Smaller text", "Ctrl+-", "On the slide.", lambda: self.presenter.resize_text(-1)),
            add("swap screens", "Swap the screens", "F6", "If the class sees your notes.", self._swap_screens),
            add("leave", "Stop presenting", "Esc", "Go back to the window.", lambda: self.presenter.leave()),
        ]
        for action in self._presenter_actions:
            action.setEnabled(False)

    @cached_property
    def bar(self) -> LessonBar:
        from linviz.ui.lessons.bar import LessonBar

        self._host.add_panel("top", bar := LessonBar(self._host, self.tour))
        return bar

    @cached_property
    def question_panel(self) -> QuestionPanel:
        from linviz.ui.lessons.question_panel import QuestionPanel

        return QuestionPanel(self.tour)

    @cached_property
    def form(self) -> StopForm:
        from linviz.ui.lessons.stop_form import StopForm

        return StopForm(self.tour)

    @cached_property
    def gallery(self) -> Gallery:
        from linviz.ui.lessons.gallery import Gallery

        return Gallery(self._host.window(), self._session.workers, self.open)

    @cached_property
    def presenter(self) -> Presenter:
        from linviz.ui.lessons.presenter import Presenter

        return Presenter(self._host, self.tour, self._presenter_actions)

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
        self.presenter.slide.spotlight.switch(on)

    def _use_second_screen(self, on: bool) -> None:
        self._host.settings.setValue("second screen", "on" if on else "off")
        self.presenter.arrange()

    def _wipe(self, everything: bool) -> None:
        self.presenter.slide.ink.wipe(everything)

    def _swap_screens(self) -> None:
        self.presenter.swap_screens()

    def _hide(self, on: bool) -> None:
        self._session.set_look(exact=not on, future=not on)

    def _follow_look(self) -> None:
        look = self._session.look
        self._actions["hide answer"].setChecked(not look.exact and not look.future)

    def _follow(self) -> None:
        tour, editing = self.tour, self._actions["edit lesson"].isChecked()
        wanted = editing or bool(tour.stops)
        self._actions["next stop"].setEnabled(tour.can_go_on)
        self._actions["previous stop"].setEnabled(tour.index > 0 or tour.revealed or tour.strayed)
        self._actions["close lesson"].setEnabled(wanted)
        if wanted or self._bar_in_use:
            self.bar.setVisible(wanted)
            self.bar.follow(editing)
        self._bar_in_use = wanted
        if editing and tour.stop is not None:
            self._host.cover_tabs(self.form)
            self.form.follow(tour.stop)
        elif tour.question is not None and not tour.elsewhere:
            self._host.cover_tabs(self.question_panel)
            self.question_panel.follow(tour.question)
        else:
            self._host.cover_tabs(None)
