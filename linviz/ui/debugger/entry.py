"""What the lists of breakpoints and of watches share."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from linviz.debug.expressions import FUNCTIONS
from linviz.errors import InputError
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.widgets import button, describe, label, put, restyle

LANGUAGE = f"Use + − * / % **, comparisons, and, or, not, and {', '.join(FUNCTIONS)}."


class Entry(QWidget):
    """A field with an Add button. If `add` refuses, the reason appears under it and the text stays."""

    def __init__(self, add: Callable[[], object], noun: str, example: str, *before: QWidget) -> None:
        super().__init__()
        self.field = field = describe(QLineEdit(placeholderText=example), f"New {noun}", LANGUAGE)
        self._add = add
        self.error = label(style="error", wrap=True, visible=False)
        self.button = button("Add", f"Add this {noun}.", self.submit)
        self.button.setAccessibleName(f"Add the {noun}")
        self.setLayout(column(row(*before, field, self.button, gap=4), self.error, gap=3))
        field.returnPressed.connect(self.submit)
        field.textEdited.connect(lambda: self.complain(""))

    def submit(self) -> None:
        try:
            self._add()
        except InputError as error:
            self.complain(str(error))
        else:
            self.complain("")
            self.field.clear()
            self.field.clearFocus()  # so that Space plays again

    def complain(self, text: str) -> None:
        put(self.error, text)
        restyle(self.field, "bad", bool(text))


def listed_item(title: str, name: QWidget, value: QWidget, remove: Callable[[], object], problem: str) -> QFrame:
    name.setMinimumWidth(1)  # a long name must not widen the panel
    cross = sized(button("×", "Remove it.", remove, "link"), 14)
    cross.setAccessibleName(f"Remove {title}")
    remarks = [label(f"Not in force. {problem}", "small", wrap=True)] if problem else []
    return framed(column(row(Grow(name), value, cross, gap=8), *remarks, gap=0))
