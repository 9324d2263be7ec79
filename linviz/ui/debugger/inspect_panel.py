"""The Inspect tab: the variables, the rows, the steps and the gradient check, one table at a time."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from linviz.data import counted
from linviz.debug.sheets import Row, Sheet, gradient_sheet, rows_sheet, steps_sheet, variables_sheet
from linviz.document import Job, LatestJob, Player
from linviz.ui.debugger.copying import copied, copied_rows
from linviz.ui.debugger.table import SheetTable, around
from linviz.ui.layouts import Grow, column, row
from linviz.ui.widgets import button, label

_PAGES = {
    "Variables": "Every variable at this step, at full precision.",
    "Rows": "Each row's score or projection at this step.",
    "Steps": "Every step of the run.",
    "Gradient": "The analytic gradient beside the numerical one.",
}


class InspectPanel(QWidget):
    pages: ClassVar = _PAGES

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self.session = player, player.session
        self.page = next(iter(self.pages))
        self._sort = (0, False)  # the rows' column, and whether it falls
        self._asked: tuple[object, ...] = ()  # what the table shows, or soon will
        self._listed: object = None  # the run that it shows, and how much of that was known
        self._latest = LatestJob(self.session.workers, self.session.refuse)
        self.table = SheetTable(LatestJob(self.session.workers, self.session.refuse))
        self.note = label(style="small", wrap=True)
        self.buttons = {
            name: button(name, tip, partial(self.choose, name), checkable=True, minimumWidth=1)
            for name, tip in self.pages.items()
        }
        copy = button("Copy", "Copy the whole table, for a spreadsheet. (Ctrl+C)", self.copy, "link")
        foot = row(Grow(self.note), copy, gap=10)
        self.setLayout(column(row(*self.buttons.values(), gap=3), self.table, foot, gap=8, margin=10))
        self.table.picked.connect(self._pick)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.session.stepped.connect(self._follow)
        self.session.grew.connect(self._follow)
        self.session.looked.connect(self._point_out)
        self.session.renotated.connect(self._follow)
        self.choose(self.page)

    def choose(self, page: str) -> None:
        self.page = page
        for name, made in self.buttons.items():  # Tab would skip all but one of a QButtonGroup
            made.setChecked(name == page)
        self.table.setAccessibleName(page)
        self._latest.cancel()
        self._asked = ()
        self.table.present(Sheet(), 0, [])
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self._point_out()

    def _maker(self, whole: bool = False) -> Callable[[], Sheet]:
        run, step, write = self.session.run, self.session.step, self.session.look.write
        if run is None:
            return partial(Sheet, note="There is no run to inspect yet.")
        if self.page == "Rows":
            return partial(rows_sheet, run, step, *self._sort)
        if self.page == "Steps":
            return partial(steps_sheet, run, whole, write)
        return partial(variables_sheet if self.page == "Variables" else gradient_sheet, run, step, write)

    def _number(self) -> int:
        """Of the row or step that the table should point out."""
        return self.session.look.row if self.page == "Rows" else self.session.step

    def _follow(self) -> None:
        session, steps = self.session, self.page == "Steps"
        notation = session.look.write.notation
        wanted = (session.run, self.page, self._sort, session.step, steps and session.known, notation)
        if not self.isVisible() or wanted == self._asked:
            return
        # The table goes to the present step when that changes, and to the picked row when it is sorted afresh.
        reveal = wanted[: 3 + steps] != self._asked[: 3 + steps]
        if steps and wanted[:3] == self._asked[:3] and self._listed == (session.run, session.known):
            self._asked = wanted
            self.table.point_out(session.step, reveal)  # the list itself is the same at every step
            return
        self._listed, listed = None, (session.run, session.known)
        self._asked, make, number, top = wanted, self._maker(), self._number(), self.table.top

        def work() -> tuple[Sheet, int | None, int, list[Row]]:
            sheet = make()
            place = sheet.place_of(number)
            first, end = around(place if reveal and place is not None else top, sheet.length)
            return sheet, place, first, sheet.rows(first, end)

        def done(result: tuple[Sheet, int | None, int, list[Row]]) -> None:
            sheet, place, first, rows = result
            self._listed = listed
            self.note.setText(sheet.note)
            self.table.present(sheet, first, rows, exact=self.page == "Variables")
            self.table.show_order(self._sort if self.page == "Rows" else None)
            self.table.point_out(place if number == self._number() else sheet.place_of(self._number()), reveal)

        self._latest.ask(work, done)

    def _point_out(self) -> None:
        if self.isVisible() and self.page == "Rows":
            self.table.point_out(self.table.sheet.place_of(self._number()), True)

    def _pick(self, place: int) -> None:
        if self.page == "Steps":
            self._player.jump(place)
        elif self.page == "Rows":
            self.session.set_look(row=self.table.sheet.rows(place, place + 1)[0][0])

    def _sort_by(self, column: int) -> None:
        if self.page == "Rows":
            self._sort = (column, self._sort == (column, False))
            self.table.scrollToTop()
            self._follow()

    def copy(self) -> None:
        make, top, session = self._maker(whole=True), self.table.top, self.session

        def work(job: Job) -> tuple[str, str]:
            sheet = make()
            rows = copied_rows(sheet, top)
            if not rows:
                return "", "There is nothing to copy."
            report = f"Copied {counted(len(rows), 'line')}"
            if len(rows) < sheet.length:
                report += f" of {sheet.length:,}, from line {rows.start + 1:,}. Scroll to copy another part"
            return copied(sheet, rows, job.progress), f"{report}."

        def done(result: tuple[str, str]) -> None:
            if result[0]:
                QApplication.clipboard().setText(result[0])
            session.notify(result[1])

        session.workers.start("Copying", work, done, session.refuse)
