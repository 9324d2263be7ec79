"""A window of whole tables, which follow the timeline as those of Inspect do."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QDialog, QWidget

from linviz.debug.results import columns_sheet, predictions_sheet, scores_sheet
from linviz.debug.sheets import Sheet
from linviz.document import Player
from linviz.models import Subspace
from linviz.ui.debugger.inspect_panel import InspectPanel
from linviz.ui.layouts import column

UNLABELLED = "Rows with no label"


class _Tables(InspectPanel):
    pages: ClassVar = {
        "Columns": "Each column's loadings, correlations, contributions and cos².",
        "Rows": "Each row's scores, contributions and cos².",
        UNLABELLED: "What the model makes of them.",
    }

    def _maker(self, whole: bool = False) -> Callable[[], Sheet]:
        run, step, letter = self.session.run, self.session.step, self.session.look.axis_letter
        if run is None:
            return super()._maker(whole)
        if self.page == UNLABELLED:
            return partial(predictions_sheet, run, step, letter)
        if not isinstance(run.first_model, Subspace):
            return partial(Sheet, note="This table is of principal axes. Choose PCA to see it.")
        if self.page == "Rows":
            return partial(scores_sheet, run, step, *self._sort, letter)
        return partial(columns_sheet, run, step, letter)

    def _pick(self, place: int) -> None:
        asked = self.session.shown.data.unlabelled
        if self.page == UNLABELLED and asked is not None and place < len(asked.X):
            self.session.set_look(point=asked.X[place])
        else:
            super()._pick(place)


class ResultTables(QDialog):
    def __init__(self, parent: QWidget, player: Player) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tables of results")
        self.panel = _Tables(player)
        self.setLayout(column(self.panel))
        self.resize(760, 380)

    def show_page(self, page: str) -> None:
        self.panel.choose(page)
        self.show()
        self.activateWindow()
