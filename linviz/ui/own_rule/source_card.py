"""The card that holds the source: its name, the call stack, what is being followed, and any question about these."""

import html
import re
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy

from linviz.document import Session
from linviz.ui.layouts import Grow, column, empty, framed, row
from linviz.ui.own_rule.editor import SourceEditor
from linviz.ui.widgets import action_button, button, label, plain_tip, put

Answer = tuple[str, str, Callable[[], object]]  # a button's text, its tooltip and what it does
_MOST_FRAMES = 3
_BOLD = "<span style='font-weight:600'>{}</span>"  # the bundled font has no heavier face


class SourceCard(QFrame):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.editor = SourceEditor(session)
        self.title = label(style="title", minimumWidth=1)
        self.stack = label(style="quiet", alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.stack.setAccessibleName("Call stack")
        self.save = action_button("Save and run", actions["save code"], "link")
        self.edit = action_button("Edit", actions["edit code"], "link")
        self.leave = action_button("Close", actions["close code"], "link")
        self.guess = label(style="small", wrap=True, indent=4)
        self.guess.setTextFormat(Qt.TextFormat.RichText)
        self.change = action_button("Change", actions["choose guess"], "link")
        self.question, self._answers = label(wrap=True), row(gap=14)
        self._asked: tuple[str, ...] = ()
        self.banner = framed(column(self.question, row(self._answers, None), gap=2, margin=(9, 7, 9, 4)), "notice")
        header = row(self.title, Grow(self.stack), self.save, self.edit, self.leave, gap=12)
        above = column(header, row(Grow(self.guess), self.change, gap=12), gap=0, margin=(0, 0, 6, 0))
        self.setLayout(column(above, self.banner, Grow(self.editor), gap=5, margin=(10, 8, 8, 6)))

    def show_guess(self, words: str, paths: Sequence[str]) -> None:
        """With the learner and its variables in bold."""
        names = "|".join([r"(?<=^Following )[^:]+", *(rf"(?<= ){re.escape(path)}(?=[,.])" for path in paths)])
        parts = (html.escape(part, quote=False) for part in re.split(f"({names})", words[:260]))
        self.guess.setText("".join(_BOLD.format(part) if place % 2 else part for place, part in enumerate(parts)))
        self.guess.setVisible(bool(words))

    def show_stack(self, stack: Sequence[tuple[str, str]]) -> None:
        """Each frame is a function and where it is, outermost first."""
        names = [name[:28] for name, _ in stack if name != "<module>"]
        self.stack.setText(" › ".join(names if len(names) <= _MOST_FRAMES else ["…", *names[-_MOST_FRAMES:]]))
        self.stack.setToolTip(plain_tip("\n".join(f"{name}, {where}" for name, where in stack[-30:])))

    def ask(self, question: str, answers: Sequence[Answer] = ()) -> None:
        """In the card and not in a dialog, since the answer may need a look at the code."""
        self.banner.setVisible(bool(question))
        if (asked := (question, *(text for text, _, _ in answers))) != self._asked:
            self._asked = asked
            put(self.question, question, 400)
            empty(self._answers)
            for answer in answers:
                self._answers.addWidget(button(*answer, "link"))
