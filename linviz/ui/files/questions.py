"""The few questions that must be answered before a file is written or the window closes."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from linviz.data import listed

_Button, _Role = QMessageBox.StandardButton, QMessageBox.ButtonRole
T = TypeVar("T")


def _box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "linviz", text, parent=parent, textFormat=Qt.TextFormat.PlainText)
    box.finished.connect(box.deleteLater)
    return box


def _choose(parent: QWidget, text: str, answers: dict[str, T], neither: str = "Cancel") -> T | None:
    """The first answer is the default."""
    box = _box(parent, text)
    buttons = [box.addButton(title, _Role.AcceptRole) for title in answers]
    box.setEscapeButton(box.addButton(neither, _Role.RejectRole))
    box.setDefaultButton(buttons[0])
    chosen: list[T] = []
    for button, answer in zip(buttons, answers.values(), strict=True):
        button.clicked.connect(lambda checked=False, answer=answer: chosen.append(answer))
    box.exec()
    return chosen[0] if chosen else None


def save_first(parent: QWidget, what: str) -> bool | None:
    """None if the window should stay open."""
    box = _box(parent, f"Save your {what} before closing?")
    box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
    box.setDefaultButton(_Button.Save)
    answer = box.exec()
    return True if answer == _Button.Save else False if answer == _Button.Discard else None


def leave_out(parent: QWidget, contents: list[str], replaces_original: bool) -> bool | None:
    """Whether to save without a demo's personal contents. None if it should not be saved at all."""
    text = f"This demo holds {listed(contents)}.\n\nAnyone who gets the file can read that."
    answers = {"Leave it out": True, "Keep it": False}
    # Enter must leak nothing, and nor must it strip the very file that was opened.
    return _choose(parent, text, dict(reversed(answers.items())) if replaces_original else answers)


def finish_first(parent: QWidget, paths: list[Path]) -> bool | None:
    """Whether to wait for these exports. None if the window should stay open."""
    text = f"linviz is still writing {listed(f'“{path.name}”' for path in paths)}."
    return _choose(parent, text, {"Quit when it is done": True, "Quit without it": False}, "Stay")
