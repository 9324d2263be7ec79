"""The Explain panel: this step in words, as a formula with its numbers, and as a line of pseudo-code."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from linviz.document import Session
from linviz.document.changes import with_fix, with_options
from linviz.narration import Finding, Story, Table, narrator
from linviz.narration.narrator import Narrator
from linviz.narration.notation import STYLES
from linviz.narration.story import Equation
from linviz.ui.drawing.formula import formula_height, paint_formula
from linviz.ui.drawing.text import TABLE_ROW, paint_rows
from linviz.ui.layouts import column, empty, framed, row, scrolling
from linviz.ui.panels.listing import Listing
from linviz.ui.widgets import Painted, button, check_box, label, plain_tip


class Rows(Painted):
    def show_rows(self, rows: tuple[tuple[str, ...], ...], headed: bool = False) -> None:
        text = "\n".join(map("  ".join, rows))
        self.present(len(rows) * TABLE_ROW, text, partial(paint_rows, rows=rows, headed=headed))


class Formula(Painted):
    """It only grows until it is told to `forget`, so that the code under it stands still from step to step."""

    def __init__(self) -> None:
        super().__init__("Formula")
        self._lines: tuple[Equation, ...] = ()
        self._room = 0.0

    def forget(self) -> None:
        self._room = 0

    def show_formula(self, lines: tuple[Equation, ...]) -> None:
        self._lines, self._room = lines, max(self._room, formula_height(lines, self.width()))
        text = "\n".join(f"{line.left} {line.right}" for line in lines)
        self.present(self._room, text, partial(paint_formula, formula=lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            # A scroll bar comes and goes with the height. Were it to change the height in turn, that would never end.
            if abs(event.size().width() - event.oldSize().width()) > 20:
                self.forget()
            self.show_formula(self._lines)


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
        self.formula, self.code, self.facts = Formula(), Listing(), Rows("Now")
        self._ending, self._results, self._remarks, self._tables = column(), column(), column(), column()
        self._shown: dict[QBoxLayout, object] = {}
        self._now = label("NOW", "heading")
        tip = "Write the formulas as your course does."
        self.chooser = button("Notation", tip, lambda: None, "chooser")
        self.custom = check_box("", "The course's own rule", "Unlike notation, this changes the run.", self._adopt)
        heading = row(label("ALGORITHM", "heading"), None, self.chooser)
        working = self.formula, self._results, heading, self.code, self.custom, self._now, self.facts
        self._working = framed(column(*working, gap=3))
        self._beat, self._has_beats, self._ended = label(style="heading"), False, False
        step = (self.headline, self.detail, self._working)
        body = column(self._ending, self._beat, *step, self._remarks, self._tables, None, gap=5, margin=(12, 8, 12, 10))
        self._area = scrolling(body)
        self.setLayout(column(self._area))
        session.changed.connect(self._forget_sizes)
        session.stepped.connect(self.follow)
        self._told: object = None  # what the story depends on
        session.moved.connect(self._follow_frame)
        self.follow()

    def _forget_sizes(self) -> None:
        self._has_beats = False
        self.formula.forget()

    def _frame(self) -> object:
        if self.session.run is None:
            return None
        moment = self.session.moment()
        return moment.state.step, moment.phase, moment.shown is moment.state, moment.write

    def _follow_frame(self) -> None:
        if self._told != self._frame():
            self.follow()

    def follow(self) -> None:
        stage, moment, self._told = self.session.stage, self.session.moment(), self._frame()
        self._working.setVisible(stage.run is not None)
        # At the end the result is what matters, so it moves to the top.
        self._ended = ended = stage.run is not None and stage.ending is not None and moment.ended
        if stage.run is None:
            assert stage.ending is not None
            self.tell(Story("Nothing to learn from yet", f"{stage.ending.text} Click the plot to add points."))
            for layout in (self._ending, self._results, self._remarks, self._tables):
                self._stack(layout, ())
            return
        words = narrator(stage.run, moment.write)
        self.tell(moment.story(stage.run))
        self._offer_notation(words)
        tables = tuple(words.tables(moment.shown))
        self._stack(self._ending, (stage.ending, *stage.findings) if ended else ())
        self._stack(self._results, tables if ended else ())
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
        self._has_beats |= bool(story.beat)
        self._beat.setText("THE LAST STEP" if self._ended else story.beat.upper() or " ")
        self._beat.setVisible(self._ended or self._has_beats)
        run, write = self.session.run, self.session.look.write
        if self._ended or not self.session.step:
            self.formula.forget()
        self.formula.show_formula(story.formula)
        self.code.show_code({} if run is None else narrator(run, write).listing, story.line)
        self._now.setVisible(bool(story.facts))
        self.facts.show_rows(story.facts)
        self.told.emit(story)

    def _offer_notation(self, words: Narrator) -> None:
        notation, custom = words.write.notation, words.course_custom()
        title = STYLES[notation.style][0] if words.classifies else words.spell("w, η, m")
        self.chooser.setText(f"Notation: {title}")
        self.custom.setVisible(custom is not None)
        if custom is not None:
            self.custom.setText(custom.label)
            self.custom.setChecked(all(getattr(words.rule, name) == value for name, value in custom.settings.items()))

    def _adopt(self, on: bool) -> None:
        session = self.session
        if session.run is not None and (custom := narrator(session.run, session.look.write).course_custom()):
            options = session.run.algorithm.options()
            settings = custom.settings if on else {name: options[name].default for name in custom.settings}
            session.change(with_options(session.demo, settings))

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
