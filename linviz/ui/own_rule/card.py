"""The verdict on the user's rule, above the tabs: the mistake in words, the numbers, the error and the prints."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from linviz.debug.rules import Recording
from linviz.debug.rules.diagnosis import Diagnosis
from linviz.narration import Numbers
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.own_rule.attempts import AT_FIRST, IN_FULL, Attempt
from linviz.ui.panels.explain import Rows
from linviz.ui.widgets import button, describe, label, put, rename, restyle

Action = Callable[[], object]

_MISTAKES = {
    "zero-one-labels": "labels of 0 and 1",
    "strict-inequality": "< where ≤ is needed",
    "no-bias": "the bias never moves",
    "bias-per-feature": "the bias moves too often",
    "wrong-sign": "a wrong sign",
    "stops-early": "it stops too soon",
    "not-centred": "the data is not centred",
    "not-normalised": "w is not normalised",
    "diverged": "it diverges",
    "unknown": "something is wrong",
}


class RuleCard(QFrame):
    def __init__(self, go: Action, back: Action, edit: Action, run_longer: Action) -> None:
        super().__init__()
        self.setAccessibleName("Your rule")
        self.title, self.message = label(style="strong", wrap=True), label(wrap=True)
        self.error, self.note = label(style="error", wrap=True), label(style="small", wrap=True)
        for text in (self.message, self.error):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.numbers = Rows("Your weights and the reference's")
        self.go = button("Go to the step", "Show the first step that differs.", go, "primary")
        self.back = button("Back to my data", "Leave the test data.", back, "link")
        self.edit = button("Edit", "Open the file in your editor. Saving it runs it again.", edit, "link")
        self.prints = button("Prints", "Show or hide what the rule printed.", self._show_prints, "link")
        tip = f"It was still going. Record up to {IN_FULL.steps:,} steps."
        self.longer = button("Run longer", tip, run_longer, "link")
        self.printed = sized(QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap), height=100)
        self.printed.hide()
        self.printed.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        describe(self.printed, "Printed text", "What the rule printed.")
        self._folding = button("Less", "Show more or less of the verdict.", self._fold, "link")
        links = row(self.go, self.back, self.edit, self.prints, self.longer, None, gap=10)
        self._body = framed(column(self.message, self.error, self.numbers, self.note, links, self.printed, gap=4))
        self._plate = framed(column(row(Grow(self.title), self._folding), self._body, gap=2, margin=9), "notice")
        self.setLayout(column(self._plate, margin=(8, 8, 8, 0)))

    def _fold(self) -> None:
        self._body.setHidden(not self._body.isHidden())
        self._folding.setText("More" if self._body.isHidden() else "Less")

    def _show_prints(self) -> None:
        self.printed.setHidden(not self.printed.isHidden())

    def present(self, recording: Recording, attempt: Attempt | None, checking: bool, write: Numbers) -> None:
        """With no attempt, the rule made no step."""
        found = attempt and attempt.diagnosis
        verdict, message, notes = _words(attempt, checking)
        error = _error(recording)
        self.title.setText(f"{recording.title[:60]}: {verdict}")
        put(self.message, "" if recording.error and message == recording.error else message, 330)
        put(self.error, error, 330)
        put(self.note, " ".join(note for note in notes if note != recording.error), 330)
        restyle(self._plate, "bad", bool(error or (found and not found.correct)))
        rows = _compared(found, write) if found else ()
        self.numbers.show_rows(rows)
        self.numbers.setVisible(bool(rows))
        self.go.setVisible(bool(found and not found.correct and found.data and len(found.recording.weights)))
        if found and attempt and found.first_difference is not None:
            step = min(found.first_difference, len(found.recording.weights) - 1)
            rename(self.go, f"Go to step {step:,} on test data" if attempt.needs_probe else f"Go to step {step:,}")
        self.back.setVisible(bool(attempt and attempt.came_from))
        self.edit.setVisible(attempt is None or attempt.path is not None)
        cut_short = recording.ending == "cut" and len(recording.weights) == AT_FIRST.steps + 1
        self.longer.setVisible(cut_short and attempt is not None and attempt.path is not None)
        self.prints.setVisible(bool(recording.printed))
        self.printed.setPlainText(recording.printed)
        if not recording.printed:
            self.printed.hide()


def _words(attempt: Attempt | None, checking: bool) -> tuple[str, str, list[str]]:
    if attempt is None:
        return "it made no step", "", ["The plot still shows what was there before. Save the file to try again."]
    if attempt.path is None:
        return "a recording", "", ["These steps were saved as numbers, and no code runs. They fit only this data."]
    if (found := attempt.diagnosis) is None:
        return ("checking…", "", []) if checking else ("not checked", "", ["Ctrl+R runs it again and checks it."])
    if found.diagnosis == "unknown" and found.message == found.recording.error:
        return "it did not finish", found.message, found.notes
    return _MISTAKES[found.diagnosis] if found.diagnosis else "correct", found.message, found.notes


def _error(recording: Recording) -> str:
    lines = recording.source.split("\n")
    if not 0 < recording.error_line <= len(lines):
        return recording.error
    return f"{recording.error[:220]}\n    {lines[recording.error_line - 1].strip()}"


def _compared(found: Diagnosis, write: Numbers) -> tuple[tuple[str, str], ...]:
    step, yours, expected = found.first_difference, found.yours, found.expected
    if step is None or (yours is None and expected is None):
        return ()
    if yours is not None and expected is not None:
        # Enough digits to show the difference.
        finer = (Numbers(digits) for digits in range(write.digits, 18))
        write = next((more for more in finer if more.vector(yours) != more.vector(expected)), write)
    before = [(f"Step {step - 1:,}", write.vector(found.recording.weights[step - 1]))] if step else []
    reference = [] if expected is None else [("Reference", write.vector(expected))]
    your_step = f"Your step {step:,}", "none: it has stopped" if yours is None else write.vector(yours)
    return *before, your_step, *reference
