"""The lesson, along the top of the window: the stop's caption and question, and the way on."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from linviz.ui.host import Host
from linviz.ui.lessons.editor import Editor
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import button, column, combo, fill, framed, label, rename, row, scrolling

_MOST_SHOWN = 2000  # characters of a caption


class LessonBar(QFrame):
    def __init__(self, host: Host, tour: Tour) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._tour, self._actions = tour, host.menus.actions
        self.title = label(style="strong")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.stops = combo("Stop", "Go to any stop of the lesson.", lambda index: tour.go(int(str(index))))
        self.back, self.next = self._button("Back", "previous stop"), self._button("Next", "next stop", "primary")
        self.next.setMinimumWidth(70)
        self._edit = self._button("Edit", "edit lesson", "link")
        links = row(self._edit, self._button("Present", "present", "link"), gap=12)
        links.addWidget(self._button("Close", "close lesson", "link"))
        heading = row(self.title, links)
        heading.setStretchFactor(self.title, 1)
        moving = row(self.stops, self.back, self.next)
        moving.setStretchFactor(self.stops, 1)
        self.editor = Editor(host, tour)
        controls = framed(column(heading, moving, self.editor.arranging, None, gap=4))
        controls.setFixedWidth(350)

        self.caption, self.question = label(wrap=True), label(wrap=True)
        self.caption.setStyleSheet("font-size: 15px")
        self.question.setStyleSheet("font-size: 15px; font-weight: 600; color: palette(link)")
        self._return = button(
            "You have changed the data, options or views. Return to the stop",
            "Show this stop as it was made.",
            lambda: tour.go(tour.index),
            "link",
        )
        self._reading = scrolling(column(None, self.caption, self.question, self._return, None, gap=1))
        self._reading.setFixedHeight(62)
        layout = row(self._reading, self.editor, controls, gap=18)
        layout.setContentsMargins(13, 6, 12, 6)
        self.setLayout(layout)

    def _button(self, text: str, name: str, style: str = "") -> QPushButton:
        made = button(text, "", self._actions[name].trigger, style)
        made.setToolTip(self._actions[name].toolTip())
        return made

    def follow(self, editing: bool) -> None:
        tour = self._tour
        self.title.setText(tour.session.demo.title[:200] or "Untitled lesson")
        count = len(tour.stops)
        fill(self.stops, [(f"Stop {index + 1} of {count}", index) for index in range(count)], tour.index)
        self.stops.setEnabled(count > 0)
        self.back.setEnabled(self._actions["previous stop"].isEnabled())
        self.next.setEnabled(tour.can_go_on)
        rename(self.next, "Reveal" if tour.asking else "Next")
        rename(self._edit, "Done" if editing else "Edit")
        self._reading.setVisible(not editing)
        self.editor.follow(editing)
        self.caption.setText(tour.caption[:_MOST_SHOWN])
        prompt = f"{tour.question.prompt}, then press Reveal." if tour.question and tour.asking else ""
        self.question.setText(tour.verdict.text if tour.verdict else prompt)
        self.question.setVisible(bool(self.question.text()) and not tour.away)
        self._return.setVisible(tour.away)
