"""The Explain panel: this step in words, as a formula with its numbers, and as a line of pseudo-code."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from linviz.document import Session
from linviz.document.changes import with_fix
from linviz.narration import Finding, Story, Table, narrator
from linviz.ui.drawing.text import TABLE_ROW, formula_height, paint_formula, paint_rows
from linviz.ui.layouts import column, empty, framed, row, scrolling
from linviz.ui.panels.listing import Listing
from linviz.ui.widgets import Painted, button, label, plain_tip


class Rows(Painted):
    def show_rows(self, rows: tuple[tuple[str, ...], ...], headed: bool = False) -> None:
        text = "\n".join(map("  ".join, rows))
        self.present(len(rows) * TABLE_ROW, text, partial(paint_rows, rows=rows, headed=headed))


def table_widget(table: Table) -> QFrame:
    rows = Rows(table.title)
    rows.show_rows((table.header, *table.rows[:30]), headed=True)
    rows.setToolTip(plain_tip(rows.accessibleDescription()[:4000]))  # a long vector is cut short on screen
    notes = [label(table.note, "small", wrap=True)] if table.note else []
    return framed(column(label(table.title.upper(), "heading"), rows, *notes, gap=3))


class ExplainPanel(QWidget):
    told = Signal(object)  # the Story that is now shown

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.story = Story("")
        self.headline = label(style="headline", wrap=True)
        # It has room for three lines, so that what is below stands still.
        self.detail = label(style="quiet", wrap=True, alignment=Qt.AlignmentFlag.AlignTop, minimumHeight=50)
        self.formula, self.code, self.facts = Painted("Formula"), Listing(), Rows("Now")
        self._ending, self._remarks, self._tables = column(), column(), column()
        self._shown: dict[QBoxLayout, object] = {}
        self._most_lines = 0
        self._now = label("NOW", "heading")
        working = self.formula, label("ALGORITHM", "heading"), self.code, self._now, self.facts
        self._working = framed(column(*working, gap=3))
        self._last = label("THE LAST STEP", "heading")
        step = (self.headline, self.detail, self._working)
        body = column(self._ending, self._last, *step, self._remarks, self._tables, None, gap=5, margin=(12, 8, 12, 10))
        self._area = scrolling(body)
        self.setLayout(column(self._area))
        session.changed.connect(self._forget_sizes)
        session.stepped.connect(self.follow)
        self._digits = session.look.digits
        session.looked.connect(self._follow_digits)
        self.follow()

    def _forget_sizes(self) -> None:
        self._most_lines = 0

    def _follow_digits(self) -> None:
        if self._digits != self.session.look.digits:
            self._digits = self.session.look.digits
            self.follow()

    def follow(self) -> None:
        stage, moment = self.session.stage, self.session.moment(True)
        self._working.setVisible(stage.run is not None)
        # At the end the result is what matters, so it moves to the top.
        ended = stage.run is not None and stage.ending is not None and moment.state.outcome is not None
        self._last.setVisible(ended)
        if stage.run is None:
            assert stage.ending is not None
            self.tell(Story("Nothing to learn from yet", f"{stage.ending.text} Click the plot to add points."))
            for layout in (self._ending, self._remarks, self._tables):
                self._stack(layout, ())
            return
        words, state = narrator(stage.run, moment.write), moment.state
        self.tell(words.explain(moment.before, state))
        tables = tuple(words.tables(state))
        self._stack(self._ending, (stage.ending, *stage.findings, *tables) if ended else ())
        self._stack(self._remarks, () if ended or not moment.look.future else stage.findings)
        self._stack(self._tables, () if ended else tables)
        if stage.run.stepper.source_lines is not None and not ended and self.isVisible():  # a verdict takes room above
            QTimer.singleShot(0, self, self._reveal_lit_line)  # once this step is laid out

    def _reveal_lit_line(self) -> None:
        if (content := self._area.widget()) is not None:
            self._area.ensureVisible(0, self.code.mapTo(content, QPoint(0, self.code.lit_y)).y(), 0, 16)

    def tell(self, story: Story) -> None:
        self.story = story
        self.headline.setText(story.headline)
        self.detail.setText(story.detail)
        # The box keeps its size from step to step, so that the code under it stands still.
        on_the_way = 0 < self.session.step < self.session.known
        self._most_lines = max(self._most_lines if on_the_way else 0, len(story.formula))
        text = "\n".join(f"{line.left} {line.right}" for line in story.formula)
        self.formula.present(formula_height(self._most_lines), text, partial(paint_formula, formula=story.formula))
        self.code.show_code({} if self.session.run is None else narrator(self.session.run).code, story.line)
        self._now.setVisible(bool(story.facts))
        self.facts.show_rows(story.facts)
        self.told.emit(story)

    def _stack(self, layout: QBoxLayout, items: tuple[Finding | Table | None, ...]) -> None:
        if self._shown.get(layout, ()) != items:
            self._shown[layout] = items
            empty(layout)
            for item in items:
                if item is not None:
                    layout.addWidget(table_widget(item) if isinstance(item, Table) else self._remark(item))

    def _remark(self, finding: Finding) -> QFrame:
        layout = column(label(finding.text, wrap=True), gap=2, margin=9)
        if (fix := finding.fix) is not None:
            session, tip = self.session, "Make this change, and run again."
            mend = button(fix.label, tip, lambda: session.change(with_fix(session.demo, fix)), "link")
            layout.addLayout(row(mend, None))
        return framed(layout, "ending" if finding is self.session.stage.ending else "remark")
