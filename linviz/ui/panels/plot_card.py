"""A plot under its title, which is also the menu of views. The large one has the tools."""

from functools import partial

from PySide6.QtGui import QAction, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QComboBox, QFrame, QToolButton

from linviz.document import Player
from linviz.narration import narrator
from linviz.ui.drawing.theme import font
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.plot import Plot
from linviz.ui.tools import TOOLS, Tools
from linviz.ui.widgets import button, combo, describe, fill, label, reach_by_tab
from linviz.views import Scatter, offered_views
from linviz.views.biplot import ColumnsView

_MOST_LISTED = 2_000  # columns in a menu


def tool_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAccessibleName(action.iconText())
    reach_by_tab(made)
    return made


class PlotCard(QFrame):
    def __init__(self, player: Player, slot: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.slot = player.session, slot
        self.plot = Plot(self.session, slot)
        self.plot.sought.connect(player.jump)
        style = "title" if slot == "main" else "smallTitle"
        self.chooser = combo(f"View in the {slot} plot", "Choose what this plot shows.", self._choose, style)
        self.header = row(self.chooser, None, gap=0, margin=(6, 2, 4, 0))
        self.body = column(self.header, Grow(self.plot), gap=0, margin=4)
        self.setLayout(self.body)
        self._enlarge: QToolButton | None = None
        if slot != "main":
            tip = "Swap this view with the large one."
            self._enlarge = enlarge = describe(QToolButton(), f"Enlarge the {slot} plot", tip)
            enlarge.setText("Enlarge")
            reach_by_tab(enlarge)
            enlarge.clicked.connect(self.enlarge)
            self.header.addWidget(enlarge)
        self.session.changed.connect(self._follow)
        self.session.renotated.connect(self._follow)
        self._follow()

    def _choose(self, name: object) -> None:
        self.session.set_look(**{self.slot: name}, **({"zoom": "fit"} if self.slot == "main" else {}))

    def enlarge(self) -> None:
        views = self.session.stage.views
        if self.slot in views:
            self.session.set_look(main=views[self.slot].name, zoom="fit", **{self.slot: views["main"].name})

    def _follow(self) -> None:
        run, view = self.session.run, self.plot.view
        offered = [("Data", "data")]
        if run is not None:
            spell = narrator(run, self.session.look.write).spell
            offered = [(spell(title), name) for name, (title, _) in offered_views(run).items()]
        fill(self.chooser, offered if view else [], view and view.name)
        metrics = QFontMetrics(font(15 if self.slot == "main" else 13, bold=True))
        self.chooser.setMaximumWidth(metrics.horizontalAdvance(self.chooser.currentText()) + 36)
        # At launch the style sheet has not yet given the list its font, so it cannot measure itself.
        self.chooser.view().setMinimumWidth(max(metrics.horizontalAdvance(title) for title, _ in offered) + 36)
        self.header.setStretchFactor(self.chooser, 1000)
        self.chooser.setVisible(view is not None)
        self.plot.setAccessibleName(self.chooser.currentText())
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """The title comes before the button, whose work is also in the View menu."""
        if self._enlarge is not None:
            needed = self.chooser.maximumWidth() + self._enlarge.sizeHint().width() + 20
            self._enlarge.setVisible(self.plot.view is not None and self.width() >= needed)


class MainCard(PlotCard):
    """A second row appears when there are columns to choose, a class to draw or a guess to judge."""

    def __init__(self, player: Player) -> None:
        super().__init__(player, "main")
        self.tools = Tools(self.plot)
        self._columns: list[tuple[QFrame, QComboBox]] = []
        for axis in "xyz":
            option = self.session.look.options()[axis]
            box = combo(option.label, option.help, partial(self._show_column, axis), letters=11)
            self._columns.append((framed(row(label(option.label, "quiet"), box)), box))
        tip = "The class that new and relabelled points get."
        self._pens = combo("Class to draw", tip, partial(setattr, self.tools, "pen"), letters=9)
        self._pen_group = framed(row(label("Class", "quiet"), self._pens))
        self.remark = label(style="quiet", wrap=True)
        self.adopt = button("Start from it", "Run the algorithm from your guess.", self._start_from_guess, "link")
        groups = [group for group, _ in self._columns] + [self._pen_group]
        self._bar = sized(framed(row(*groups, Grow(self.remark), self.adopt, gap=12, margin=(12, 2, 10, 2))), height=36)
        self.body.insertWidget(1, self._bar)
        self.tools.changed.connect(self._follow_tools)
        self.session.looked.connect(self._follow_tools)
        self._follow_tools()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the rarer tools leave the title its room. They are still in the Edit menu."""
        for made in self.findChildren(QToolButton):
            if made.defaultAction() and made.defaultAction().objectName() in ("tool:spray", "tool:label", "table"):
                made.setVisible(self.width() > 600)

    def _show_column(self, axis: str, column: object) -> None:
        """Choosing a column that is already shown swaps the two."""
        view = self.plot.view
        shown = dict(zip("xyz", view.columns if isinstance(view, Scatter | ColumnsView) else (), strict=False))
        swapped = {other: shown[axis] for other, value in shown.items() if value == column}
        self.session.set_look(zoom="fit", guess="none", **(shown | swapped | {axis: column}))

    def _start_from_guess(self) -> None:
        view = self.plot.view
        if isinstance(view, Scatter) and (guess := view.guess(self.session.moment())) is not None:
            self.tools.choose("move")
            self.tools.start_from(guess)

    def _follow_tools(self) -> None:
        view, tool = self.plot.view, self.tools.tool
        scatter = view if isinstance(view, Scatter) else None
        choosing = view if isinstance(view, Scatter | ColumnsView) else None
        columns = choosing.columns if choosing and len(choosing.column_names) > 2 else ()
        for index, (group, box) in enumerate(self._columns):
            group.setVisible(index < len(columns))
            if choosing and index < len(columns):
                places = sorted({*range(min(len(choosing.column_names), _MOST_LISTED)), columns[index]})
                fill(box, [(choosing.column_names[place], place) for place in places], columns[index])
        drawing = scatter is not None and tool in ("draw", "spray", "label")
        self._pen_group.setVisible(drawing)
        if drawing:
            pens, data = self.tools.pens(), self.session.demo.data
            titles = [f"{name} (new)" if at and name not in data.classes else str(name) for at, name in enumerate(pens)]
            fill(self._pens, [(title, place) for place, title in enumerate(titles[:100])], self.tools.pen % len(pens))
        guess = scatter.guess(self.session.moment()) if scatter and not self.session.concealed else None
        if scatter is not None and guess is not None:
            self.remark.setText(scatter.judge(self.session.moment(), guess))
        else:
            self.remark.setText("" if tool == "move" or columns else TOOLS[tool][2])
        self.adopt.setVisible(guess is not None and "start" in self.session.demo.algorithm.options())
        self._bar.setVisible(bool(columns) or guess is not None or (scatter is not None and tool != "move"))
