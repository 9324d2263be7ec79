"""The lesson, along the top of the window: the stop's words, and the way on."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from linviz.ui.host import Host
from linviz.ui.layouts import Grow, column, framed, row, scrolling, sized
from linviz.ui.lessons.caption import CaptionLabel
from linviz.ui.lessons.editor import Editor
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import action_button, button, combo, fill, label, put, rename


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
        self.headline, self.caption = CaptionLabel(15, bold=True), CaptionLabel(15)
        self.score = label(wrap=True, styleSheet="font-size: 15px; font-weight: 600; color: palette(link)")
        self._return = button("Return", "Show this stop as it was made.", lambda: tour.go(tour.index), "link")
        self._reading = sized(
            scrolling(column(None, self.headline, self.caption, self.score, self._return, None, gap=1)), 0, 66
        )
        self.setLayout(row(self._reading, self.editor, sized(framed(controls), 350), gap=18, margin=(13, 6, 12, 6)))

    def follow(self, editing: bool) -> None:
        tour = self._tour
        self.title.setText(tour.session.demo.title[:200] or "Untitled lesson")
        fill(self.stops, tour.titles, tour.index)
        self.stops.setEnabled(bool(tour.stops))
        self.back.setEnabled(self._actions["previous stop"].isEnabled())
        self.next.setEnabled(tour.can_go_on)
        rename(self.next, "Reveal" if tour.has_answer_to_show else "Next")
        rename(self._edit, "Done" if editing else "Edit")
        self._reading.setVisible(not editing)
        self.editor.follow(editing)
        headline, caption, question = tour.headline, tour.caption, tour.question
        if question is not None:  # its own panel has the rest
            explained = tour.verdict is not None and question.explanation
            headline, caption = question.prompt if explained else "", explained or question.caption or question.prompt
        colour = "muted" if tour.elsewhere else "ink"
        self.headline.show_caption(headline, colour)
        self.caption.show_caption(caption, colour)
        put(self.score, "" if tour.can_go_on else tour.score)
        why = "changed the data, options or views" if tour.away else "gone to another step"
        rename(self._return, f"You have {why}. Return to the stop")
        self._return.setVisible(tour.elsewhere)
