"""Teaching: presenter mode, and playing, writing and choosing lessons."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linviz.ui.lessons.lessons_menu import Lessons

if TYPE_CHECKING:
    from linviz.ui.window import MainWindow


def install(window: MainWindow) -> Lessons:
    return Lessons(window)
