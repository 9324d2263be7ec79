"""The lesson, along the top of the window: the stop's caption and question, and the way on."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from linviz.ui.host import Host
from linviz.ui.layouts import Grow, column, framed, row, scrolling, sized
from linviz.ui.lessons.caption import CaptionLabel
from linviz.ui.lessons.editor import Editor
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import action_button, button, combo, fill, label, put, rename

_MOST_SHOWN = 2000  # characters of a caption


class LessonBar(QFrame):
    def __init__(self, host: Host, tour: Tour) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._tour, self._actions = tour, (actions := host.menus.actions)
        self.title = label(style="strong", minimumWidth=1)
        self.stops = combo("Stop", "Go to any stop of the lesson.", tour.go)
        self.back = action_button("Back", actions["previous stop"])
        self.next = action_button("Next", actions["next stop"], "primary", minimumWidth=70)
        self._edit = action_button("Edit", actions["edit lesson"], "link")
        present = action_button("Present", actions["present"], "link")
        close = action_button("Close", actions["close lesson"], "link")
        heading = row(Grow(self.title), row(self._edit, present, close, gap=12))
        self.editor = Editor(host, tour)
        controls = column(heading, row(Grow(self.stops), self.back, self.next), self.editor.arranging, None, gap=4)
        self.caption = CaptionLabel(15)
        self.question = label(wrap=True, styleSheet="font-size: 15px; font-weight: 600; color: palette(link)")
        text = "You have changed the data, options or views. Return to the stop"
        self._return = button(text, "Show this stop as it was made.", lambda: tour.go(tour.index), "link")
        self._reading = sized(scrolling(column(None, self.caption, self.question, self._return, None, gap=1)), 0, 62)
        self.setLayout(row(self._reading, self.editor, sized(framed(controls), 350), gap=18, margin=(13, 6, 12, 6)))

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
        self.caption.show_caption(tour.caption[:_MOST_SHOWN])
        prompt = (
            f"{tour.question.wording} {tour.question.how}, then press Reveal." if tour.question and tour.asking else ""
        )
        put(self.question, "" if tour.away else tour.verdict.text if tour.verdict else prompt)
        self._return.setVisible(tour.away)
