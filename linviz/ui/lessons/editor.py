"""Writing a lesson: its title, and each stop's caption and place. Every keystroke goes into the demo."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from linviz.document.captions import FINAL, quantities, unknown_names
from linviz.ui.host import Host
from linviz.ui.layouts import column, framed, row, sized
from linviz.ui.lessons.caption import CaptionLabel
from linviz.ui.lessons.stop_form import StopText
from linviz.ui.lessons.tour import Tour
from linviz.ui.widgets import action_button, button, combo, describe, fill, label, plain_tip, put


class Editor(QWidget):
    def __init__(self, host: Host, tour: Tour) -> None:
        super().__init__()
        self._tour, self._session = tour, tour.session
        self.title = QLineEdit(placeholderText="The lesson's title", maxLength=200)
        describe(self.title, "Lesson title", "It also names the saved file.")
        self.title.textEdited.connect(lambda text: self._session.amend("lesson title", title=text))
        tip = "What the class reads here. A name in braces becomes a number from the run, and $…$ is typeset as TeX."
        self.caption = sized(StopText(tour, "caption", "Caption", tip), height=52)
        self.numbers = sized(combo("Insert a number", "Numbers that the run fills in.", self._insert), 140)
        self.numbers.setPlaceholderText("Insert a number")
        self.preview, self.problem = CaptionLabel(12), label(style="error", minimumWidth=1)
        self.buttons = {
            "Retake": button("Retake", "Have this stop show what is on screen now.", tour.retake, "link"),
            "Earlier": button("Earlier", "Move this stop up by one.", partial(tour.move, -1), "link"),
            "Later": button("Later", "Move this stop down by one.", partial(tour.move, 1), "link"),
            "Delete": button("Delete", "Remove this stop. Undo brings it back.", tour.delete, "link"),
        }
        add = action_button("Add stop", host.menus.actions["add stop"])
        save = button("Save…", "Save the lesson as one file.", host.files.save)
        self.arranging = framed(row(add, None, *self.buttons.values(), None, save, gap=7))
        fields = row(self.title, self.numbers)
        self.setLayout(column(fields, self.caption, self.preview, self.problem, gap=3))

    def _insert(self, name: object) -> None:
        self.caption.insertPlainText(f"{{{name}}}")
        self.caption.setFocus()

    def follow(self, editing: bool) -> None:
        self.setVisible(editing)
        self.arranging.setVisible(editing)
        if not editing:
            return
        tour, stop = self._tour, self._tour.stop
        if self.title.text() != self._session.demo.title:
            self.title.setText(self._session.demo.title)
        self.caption.follow()
        caption = stop.caption if stop else ""
        first = "Set up what the class should see, then press Add stop."
        self.caption.setPlaceholderText("Type a caption for this stop." if stop else first)
        for widget in (self.numbers, *self.buttons.values()):
            widget.setEnabled(stop is not None)
        self.buttons["Earlier"].setEnabled(tour.index > 0)
        self.buttons["Later"].setEnabled(tour.index + 1 < len(tour.stops))

        known = quantities(tour.stage) if tour.stage else {}
        names = [(f"{{{name}}}   {quantity.meaning}", name) for name, quantity in known.items()]
        names += [(f"{{{FINAL}{name}}}   At the end of the run", FINAL + name) for name in known if known[name].changes]
        fill(self.numbers, names, None)
        unknown = (
            [name for text in stop.texts for name in unknown_names(text, tour.stage)] if stop and tour.stage else []
        )
        problem = f"This run has no number called {{{unknown[0]}}}." if unknown else tour.obstacle
        put(self.problem, problem)
        differs = tour.caption != caption or "$" in caption
        reads = "Reads: " + " ".join(tour.caption[:400].split()) if differs else " "
        self.preview.show_caption("" if problem else reads)
        self.preview.setToolTip(plain_tip(tour.caption[:2000]))
