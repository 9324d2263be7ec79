"""The card under the source: the variables of the line that is lit, and what the code printed."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QPlainTextEdit, QStackedWidget, QTreeWidget, QTreeWidgetItem

from linviz.debug.rules.trail import Variable, flattened
from linviz.ui.layouts import Grow, column, row
from linviz.ui.own_rule.editor import code_font
from linviz.ui.widgets import MOVING_KEYS, button, current_theme, describe, keep_keys, label, plain_tip, rename

Names = tuple[str, ...]  # the names that lead to a variable
_NAMES = Qt.ItemDataRole.UserRole
_LONGEST = 300  # characters of a value; the tooltip has more
_LONG_FLOAT = re.compile(r"(?<![\w.])\d+\.\d{5,}(?:e[-+]?\d+)?")
_FEW = 3  # commas; a value with more is most likely the data, which does not change


def shortened(text: str, digits: int) -> str:
    """With fewer digits, so that a vector fits. A string is left as it is."""
    text = " ".join(text[:_LONGEST].split())
    return text if "'" in text or '"' in text else _LONG_FLOAT.sub(lambda found: _rounded(found[0], digits), text)


def _rounded(number: str, digits: int) -> str:
    whole = len(number.partition(".")[0])
    return repr(float(f"{float(number):.{max(digits, whole + 1)}g}"))


def _in_order(variables: Sequence[Variable], followed: Sequence[str]) -> list[Variable]:
    """The followed ones first, by their paths. Then the latest, since those are the loop's, and bulky ones last."""
    found = dict(flattened(variables))
    first = [found[path]._replace(name=path) for path in dict.fromkeys(followed) if path in found]
    latest_first = [each for each in reversed(variables) if each.name != "_" and each.name not in followed]
    return first + sorted(latest_first, key=_is_bulky)


def _is_bulky(variable: Variable) -> bool:
    return variable.text.count(",") > _FEW or " × " in variable.text[:20]


def _folded(variable: Variable, followed: Sequence[str]) -> str:
    """An object's class, and those of its simple parts that have no row of their own."""
    parts = (each for path, each in flattened(variable.children, variable.name) if path not in followed)
    simple = [f"{each.name}={each.text}" for each in parts if each in variable.children and "," not in each.text]
    return f"{variable.text}({', '.join(simple)})" if simple and variable.text.isidentifier() else variable.text


def tree(name: str) -> QTreeWidget:
    made = describe(QTreeWidget(), name, "")
    made.setObjectName("source")
    made.setUniformRowHeights(True)
    made.setIndentation(16)
    return made


class VariablesCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._title, self.remark = label("VARIABLES", "heading", indent=0), label(style="small", minimumWidth=1)
        self.remark.setContentsMargins(0, 7, 0, 0)  # level with the heading
        self.switch = button("Prints", "Show what the code printed, or its variables again.", self.flip, "link")
        self.tree = tree("Variables")
        self.tree.setColumnCount(2)
        self.tree.setHeaderHidden(True)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setMaximumSectionSize(4000)
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tree.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrow keys stepping
        keep_keys(self.tree, (*MOVING_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down))
        self.tree.itemExpanded.connect(self._toggled)
        self.tree.itemCollapsed.connect(self._toggled)
        self.printed = describe(QPlainTextEdit(readOnly=True), "Prints", "")
        self.printed.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._pages = QStackedWidget()
        for page in (self.tree, self.printed):
            page.setObjectName("source")
            page.setFont(code_font())
            self._pages.addWidget(page)
        header = row(self._title, Grow(self.remark), self.switch, gap=12, margin=(6, 0, 6, 0))
        self.setLayout(column(header, Grow(self._pages), gap=2, margin=(10, 4, 10, 6)))
        self.digits = 4
        self.followed: Sequence[str] = ()  # the paths of the weights and the bias
        self._open: set[Names] = set()  # kept by name, so that an object stays unfolded from line to line
        self._variables: Sequence[Variable] = ()
        self._earlier: dict[Names, str] = {}
        self._shown: dict[Names, str] = {}
        self.show_prints("")

    def flip(self) -> None:
        to_prints = self._pages.currentWidget() is self.tree and bool(self.printed.toPlainText())
        self._pages.setCurrentWidget(self.printed if to_prints else self.tree)
        self._title.setText("PRINTS" if to_prints else "VARIABLES")
        self.remark.setVisible(not to_prints)
        rename(self.switch, "Variables" if to_prints else "Prints")

    def show_prints(self, text: str) -> None:
        if text != self.printed.toPlainText():
            self.printed.setPlainText(text)
        if not text:
            self.flip()
        self.switch.setVisible(bool(text))

    def wait(self, remark: str) -> None:
        """What is shown belongs to an earlier line, and is greyed until its successor arrives."""
        self.remark.setText(remark)
        self.tree.setEnabled(False)

    def present(self, variables: Sequence[Variable], remark: str = "") -> None:
        self.remark.setText(remark)
        self.tree.setEnabled(True)
        if variables is not self._variables:
            self._variables, self._earlier, self._shown = variables, self._shown, {}
            self._refill()

    def set_digits(self, digits: int) -> None:
        if digits != self.digits:
            self.digits = digits
            self._refill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:  # a row holds its own colour, which is the old theme's
            self._refill()

    def _refill(self) -> None:
        self._fill(self.tree.invisibleRootItem(), (), _in_order(self._variables, self.followed))

    def _toggled(self, item: QTreeWidgetItem) -> None:
        self._open ^= {tuple(item.data(0, _NAMES))}
        self._refill()

    def _fill(self, parent: QTreeWidgetItem, above: Names, variables: Sequence[Variable]) -> None:
        """Rows are reused, so the list stays where it was scrolled to. Folded objects get no rows."""
        theme, policy = current_theme(), QTreeWidgetItem.ChildIndicatorPolicy
        while parent.childCount() > len(variables):
            parent.takeChild(parent.childCount() - 1)
        for place, variable in enumerate(variables):
            item = parent.child(place) or QTreeWidgetItem(parent)
            names = (*above, variable.name)
            self._shown[names] = variable.text
            item.setData(0, _NAMES, names)
            item.setText(0, variable.name[:40])
            unfolded = names in self._open and bool(variable.children)
            item.setText(1, shortened(variable.text if unfolded else _folded(variable, self.followed), self.digits))
            item.setFont(0, code_font(bold=not above and variable.name in self.followed))
            item.setToolTip(1, plain_tip(variable.text[:2000]))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            changed = self._earlier.get(names, variable.text) != variable.text
            item.setData(1, Qt.ItemDataRole.ForegroundRole, theme.colour("cause") if changed else None)
            item.setChildIndicatorPolicy(policy.ShowIndicator if variable.children else policy.DontShowIndicator)
            self._fill(item, names, variable.children if unfolded else ())
            self.tree.blockSignals(True)
            item.setExpanded(unfolded)
            self.tree.blockSignals(False)
