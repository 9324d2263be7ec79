"""The export dialog: a preview, the format, and only the options which that format has."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QSpinBox, QWidget

from linviz.data import counted
from linviz.document import END
from linviz.errors import InputError
from linviz.export.mp4 import find_ffmpeg
from linviz.export.page.variants import variants_of
from linviz.export.request import FORMATS, Options, Steps
from linviz.export.writing import MOST_STEPS
from linviz.models import Subspace
from linviz.ui.export.preview import Preview
from linviz.ui.layouts import Grow, Item, column, framed, row, sized
from linviz.ui.panels.form import OptionsForm
from linviz.ui.widgets import button, combo, describe, fill, label

if TYPE_CHECKING:
    from linviz.ui.export.exports import Exports

_ABOUT = {
    "svg": "Sharp at any size. It can be edited in a drawing program.",
    "html": "One file that plays in any browser. Variants are runs to switch between, as in rate=0.1,1.",
    "practice": "One file that plays in any browser, with no network. Each answer is checked at once.",
    "homework": "The stops alone, with no answers. Mark what comes back with Lessons, Mark homework.",
    "linviz": "The data, options, view and stops in one file, which opens at this step.",
    "trace": "A row for each step, with its weights at full precision.",
    "scores": "A row for each point, with its place along each axis that is finished at this step.",
    "predictions": "A row for each point, with its class and what the model of this step says.",
}


def _titled(title: str, *fields: Item) -> QFrame:
    return framed(row(sized(label(title), 82), *fields))  # in line with the options' labels


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, exports: Exports) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._exports, self._session = exports, exports.session
        stops = self._session.shown.stops
        self.formats = combo("Format", "The kind of file.", self.choose_format)
        fill(self.formats, [(format.title, kind) for kind, format in FORMATS.items()], exports.kind)
        self.scope = combo("Of", "The lesson's stops, or steps of the run on screen.", lambda scope: self._follow())
        fill(self.scope, [(f"The lesson's {counted(len(stops), 'stop')}", "stops"), ("This run", "steps")], "stops")
        self.step = self._step_box("Step", self._session.step)
        self.first, self.last = self._step_box("First step", 0), self._step_box("Last step", self._session.known)
        self._scope_row, self._step_row = _titled("Of", Grow(self.scope)), _titled("Step", Grow(self.step))
        self._range_row = _titled("Steps", Grow(self.first), label("to", "quiet"), Grow(self.last))
        self.forms = {name: OptionsForm(name, self._set_option) for name in Options.options()}
        self.preview = Preview(self._session)
        self.preview.changed.connect(self._follow_words)
        self.finished.connect(self.preview.stop)
        self.summary, self.problem = label(style="small", wrap=True), label(style="error", wrap=True)
        self.copy = button("Copy picture", "Put it on the clipboard.", self._copy)
        self.go = button("Export…", "Choose the file, and write it.", self._export, "primary", default=True)
        rows = _titled("Format", Grow(self.formats)), self._scope_row, self._step_row, self._range_row
        choices = sized(framed(column(*rows, *self.forms.values(), self.summary, self.problem, None, gap=7)), 310)
        buttons = row(self.copy, None, button("Cancel", "Export nothing.", self.reject), self.go)
        self.setLayout(column(row(self.preview, choices, gap=16), buttons, gap=12, margin=16))
        self.layout().setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # type: ignore[union-attr]
        for box in (self.step, self.first, self.last):
            box.valueChanged.connect(self._follow)
        self._session.staged.connect(self._follow_growth)
        self.finished.connect(lambda: self._session.staged.disconnect(self._follow_growth))
        self._follow_growth()
        self.choose_format(exports.kind)
        fields = [self.formats, self.scope, self.step, self.first, self.last]
        for before, after in pairwise([*fields, *(form.fields[name] for name, form in self.forms.items()), self.go]):
            self.setTabOrder(before, after)
        self.formats.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It grows for a worksheet's page, and its buttons must stay on the screen."""
        if (
            self.isVisible()
            and (over := self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()) > 0
        ):
            self.move(self.x(), self.y() - over)

    def _step_box(self, name: str, value: int) -> QSpinBox:
        box = QSpinBox(maximum=min(self._session.known, 2**31 - 1))
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        box.setValue(min(value, box.maximum()))
        return describe(box, name, "Both the first step and the last are included.")

    def _follow_growth(self) -> None:
        to_the_end = self.last.value() == self.last.maximum()
        for box in (self.step, self.first, self.last):
            box.setMaximum(min(self._session.known, 2**31 - 1))
        if to_the_end:
            self.last.setValue(self.last.maximum())

    def choose_format(self, kind: object) -> None:
        self._exports.kind = str(kind)
        self.formats.setCurrentIndex(self.formats.findData(kind))
        for name, form in self.forms.items():
            form.present(self._exports.options)
            form.setVisible(name in FORMATS[str(kind)].options)
        self.forms["scale"].explain_automatic({"scale": f"{FORMATS[str(kind)].scale:g}"})
        self._follow()

    def _set_option(self, name: str, value: Any) -> None:
        self._exports.options = self._exports.options.changed({name: value})
        if name == "table" and value != "trace":
            self.step.setValue(self.step.maximum())  # the finished model is the one that is nearly always wanted
        self._follow()

    @property
    def _many(self) -> bool:
        return self._exports.kind in MOST_STEPS or (self._exports.kind, self._exports.options.table) == ("csv", "trace")

    @property
    def _has_stops(self) -> bool:
        return self._exports.kind in MOST_STEPS and bool(self._session.shown.stops)

    def steps(self) -> Steps | None:
        if self._has_stops and self.scope.currentData() == "stops":
            return None
        if not self._many:
            return Steps(self.step.value(), self.step.value())
        return Steps(self.first.value(), END if self.last.value() == self.last.maximum() else self.last.value())

    def _follow(self) -> None:
        if self._session.run is None:  # an edit that was still on its way has left too few points
            self.reject()
            return
        kind, options, steps = self._exports.kind, self._exports.options, self.steps()
        self._scope_row.setVisible(self._has_stops)
        self._range_row.setVisible(self._many and steps is not None)
        self._step_row.setVisible(not self._many)
        self.copy.setVisible(kind == "png")
        self.forms["variants"].setVisible(kind == "html" and steps is not None)
        self.forms["homework"].setVisible(kind == "html" and steps is None)
        self.forms["layout"].setVisible("layout" in FORMATS[kind].options and not self._is_worksheet)
        self.preview.setEnabled("layout" in FORMATS[kind].options)
        if (steps is None or self._is_worksheet) and not self._obstacle():
            self.preview.show_pages(kind, options, steps)
        else:
            self.preview.stop()
            step = min(max(self._session.step, self.first.value()), self.last.value())
            self.preview.show_picture(partial(self._exports.picture, step=step if self._many else self.step.value()))
        self._follow_words()

    @property
    def _is_worksheet(self) -> bool:
        return self._exports.kind == "pdf" and self._exports.options.worksheet

    def _follow_words(self) -> None:
        problem, pages = self._obstacle() or self.preview.problem, self.preview.pages
        self.problem.setText(problem)
        self.summary.setText(pages.summary if pages and pages.summary else self._summary())
        self.summary.setVisible(not problem)
        self.go.setEnabled(not problem)

    def _count(self) -> int:
        return len(self._session.shown.stops) if self.steps() is None else self.last.value() - self.first.value() + 1

    def _obstacle(self) -> str:
        kind, table, run = self._exports.kind, self._exports.options.table, self._session.run
        if kind == "mp4":
            try:
                find_ffmpeg()
            except InputError as error:
                return str(error)
        if self._many and self._count() < 1:
            return "The last step comes before the first."
        if self._count() > MOST_STEPS.get(kind, self._count()):
            return f"That is {self._count():,} steps. Choose a range of at most {MOST_STEPS[kind]:,}."
        if kind == "html" and (obstacle := self._page_obstacle()):
            return obstacle
        is_pca = run is not None and isinstance(run.first_model, Subspace)
        if kind == "csv" and table == ("predictions" if is_pca else "scores"):
            return "PCA makes no predictions." if is_pca else "Only PCA has scores."
        return ""

    def _page_obstacle(self) -> str:
        demo, options = self._session.shown, self._exports.options
        if self.steps() is None:
            return "Homework needs a question." * (options.homework and not any(stop.question for stop in demo.stops))
        try:
            variants_of(demo, options.variants)
        except InputError as error:
            return str(error)
        return ""

    def _summary(self) -> str:
        kind, options = self._exports.kind, self._exports.options
        if kind == "html" and self.steps() is None:
            return _ABOUT["homework" if options.homework else "practice"]
        size = "{:,} × {:,} pixels".format(*options.pixels(kind))
        if kind == "pdf":
            return "" if options.worksheet or self.steps() is None else f"{counted(self._count(), 'page')}, as slides."
        if kind in ("gif", "mp4"):
            return f"{counted(self._count(), 'step' if self.steps() else 'stop')}, at {size}."
        return _ABOUT.get(options.table if kind == "csv" else kind, f"{size}.")

    def _settled(self) -> bool:
        """Apply what is still being typed, and say whether it will do."""
        if (field := self.focusWidget()) is not None:
            field.clearFocus()
        fields = [field for form in self.forms.values() if not form.isHidden() for field in form.fields.values()]
        return not any(field.property("bad") for field in fields)

    def _copy(self) -> None:
        if self._settled():
            self._exports.copy(self.step.value())
            self.accept()

    def _export(self) -> None:
        if self._settled() and (path := self._exports.ask_path(self.steps())):
            kind = self._exports.kind
            if path.suffix.lower() != f".{kind}":
                self.problem.setText(f"The file's name must end in .{kind}.")
                return
            self._exports.write(path, self.steps())
            self.accept()
