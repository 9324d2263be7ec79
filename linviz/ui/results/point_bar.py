"""The row above the plot in which the new point can be typed."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from linviz.document import Session
from linviz.errors import InputError
from linviz.options import Vector
from linviz.ui.layouts import Grow, column, row
from linviz.ui.widgets import Page, button, describe, label, put, restyle

_NUMBERS = Vector()


class PointBar(Page):
    def __init__(self, session: Session, show_unlabelled: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        tip = "One number for each column, in the data's own units. A click on the plot moves it too."
        self.field = describe(QLineEdit(), "New point", tip)
        self.field.editingFinished.connect(self._commit)
        self.field.returnPressed.connect(self.field.clearFocus)  # so that Space plays again
        self.error = label(style="error", wrap=True)
        self._unlabelled = button("Rows with no label…", "List them, with their predictions.", show_unlabelled, "link")
        remove = button("Remove", "Take the new point away. (P)", lambda: session.set_look(point="none"), "link")
        parts = label("New point", "quiet"), Grow(self.field), label("or click the plot", "quiet")
        self.setLayout(column(row(*parts, self._unlabelled, remove, gap=10), self.error, gap=2, margin=(12, 2, 10, 2)))
        session.looked.connect(self.follow)

    def refresh(self) -> None:
        self._unlabelled.setVisible(self._session.shown.data.unlabelled is not None)
        if not (self.field.hasFocus() and self.field.isModified()):
            self.field.setText(_NUMBERS.text(self._session.look.point))
            self.field.setCursorPosition(0)
            self._complain("")

    def _complain(self, text: str) -> None:
        put(self.error, text)
        restyle(self.field, "bad", bool(text))

    def _commit(self) -> None:
        if not self.field.isModified():
            return
        try:
            point = self._session.shown.data.new_rows([_NUMBERS.parse(self.field.text())])[0]
        except InputError as error:
            self._complain(str(error))
        except ValueError as error:
            self._complain(f"The point must be {error}.")
        else:
            self.field.setModified(False)
            self._session.set_look(point=point)
