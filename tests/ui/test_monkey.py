"""Random use of the whole window. MONKEY_ACTIONS and MONKEY_SEED make a longer or another run."""

import collections
import faulthandler
import gc
import itertools
import os
import random
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDesktopServices, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QTabBar,
)

from linviz.debug.rules import template
from linviz.numerics.compiling import no_compiling
from linviz.ui.app import open_window
from linviz.ui.files.documents import Documents
from linviz.ui.own_rule.editor import SourceEditor
from linviz.ui.plot import Plot
from tests.ui.code_samples import LINE_FIT, RIGHT_UNIT, UNIT, notebook

ACTIONS, SEED = int(os.environ.get("MONKEY_ACTIONS", 600)), int(os.environ.get("MONKEY_SEED", 1))
TEXTS = [
    *["", "0", "1", "2", "3", "-1", "0.1", "0.5", "40", "4000", "1e-300", "1e300", "nan", "auto", "random", "1,5"],
    *["1, 0", "1, 1, 1", "0, 0, 0", "errors < 3", "angle < 1 and epoch > 1", "<b>x", "{updates}"],
]
FILES = {
    "plain.csv": "a,b,class\n1,2,p\n2,1,p\n5,6,q\n6,4,q\n",
    "one column.txt": "1.5\n2.5\n7\n",
    "constant.csv": "a,b,class\n1,1,p\n1,1,q\n1,1,p\n",
    "far.csv": "a,b,c,class\n1e9,2e-9,3,p\n1000000001,1e-9,4.5,q\n1000000003,5e-9,1,r\n1000000002,3e-9,2,p\n",
    "broken.csv": "a,b\n1,x\n",
    "broken.linviz": "PK",
    "rule.py": template("classifier"),
    "axis rule.py": template("pca"),
    "unit.py": UNIT,
    "line fit.py": LINE_FIT,
    "nothing.py": "total = (1 +\n",
    "cells.ipynb": notebook(*RIGHT_UNIT.split("\n\n\n")),
}
CODE = [name for name in FILES if name.endswith((".py", ".ipynb"))]
CODE_ACTIONS = ["next line", "last line", "step into", "step out", "back into", "continue", "continue back"]
CODE_ACTIONS += ["break on line", "go to mistake", "reveal", "apply fix", "edit code", "save code", "reverse"]


class Monkey:
    def __init__(self, folder, taste_for_code):
        self.random, self.folder, self.taste_for_code = random.Random(SEED), folder, taste_for_code
        self.window = open_window()
        self.closed = []
        self.log = collections.deque(maxlen=25)

    def visible(self, kind):
        return [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]

    def pick(self, items):
        item = self.random.choice(items) if items else None
        self.log.append(item and f"{type(item).__name__} {item.objectName()} {item.property('accessibleName') or ''}")
        return item

    def spot(self, widget):
        return QPoint(self.random.randint(1, max(1, widget.width())), self.random.randint(1, max(1, widget.height())))

    def menu(self):
        self.pick([action for name, action in self.window.menus.actions.items() if name != "quit"]).trigger()

    def transport(self):
        self.pick(
            [self.window.menus.actions[name] for name in ("play", "step", "back", "end", "undo", "faster")]
        ).trigger()

    def button(self):
        if button := self.pick(self.visible(QAbstractButton)):
            button.click()

    def choose(self):
        if (box := self.pick(self.visible(QComboBox))) and box.count():
            index = self.random.randrange(box.count())
            self.log.append(box.itemText(index))
            if box.model().flags(box.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                box.setCurrentIndex(index)
                box.activated.emit(index)

    def type(self):
        if field := self.pick(self.visible(QLineEdit)):
            field.selectAll()
            self.log.append(text := self.random.choice(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Backspace)
            QTest.keyClicks(field, text)
            QTest.keyClick(field, Qt.Key.Key_Return)

    def drag(self):
        self._drag(plot.viewport() if (plot := self.pick(self.visible(Plot))) else None)

    def poke(self):
        kind = self.random.choice([QTabBar, QAbstractItemView, type(self.window.timeline.scrubber)])
        widget = self.pick(self.visible(kind))
        self._drag(widget.viewport() if isinstance(widget, QAbstractItemView) else widget)

    def _drag(self, widget):
        if widget is not None:
            button = self.random.choice([Qt.MouseButton.LeftButton] * 5 + [Qt.MouseButton.RightButton])
            QTest.mousePress(widget, button, pos=(place := self.spot(widget)))
            for _ in range(self.random.randrange(3)):
                QTest.mouseMove(widget, place := self.spot(widget))
            QTest.mouseRelease(widget, button, pos=place)

    def wheel(self):
        if plot := self.pick(self.visible(Plot)):
            at, turn = QPointF(self.spot(plot)), QPoint(0, self.random.choice([-2400, -120, 120, 2400]))
            none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(plot.viewport(), QWheelEvent(at, plot.mapToGlobal(at), QPoint(), turn, *none))

    def resize(self):
        self.window.resize(self.random.randint(500, 1440), self.random.randint(300, 900))

    def open(self):
        self.log.append(name := self.random.choice([*FILES, "out.linviz"]))
        self.window.files.open(self.folder / name)

    def code(self):
        """Step, edit and save the code that is open, or open some."""
        editors, path = self.visible(SourceEditor), self.window.own_rule.path
        choice = self.random.randrange(12)
        self.log.append(choice)
        if not editors or choice == 0:
            self.log.append(name := self.random.choice(CODE))
            self.window.files.open(self.folder / name)
            self.await_work()
        elif choice == 1:
            self._drag(self.random.choice([editors[0].gutter, editors[0].viewport()]))
        elif choice == 2:
            QTest.keyClicks(editors[0], self.random.choice(["# ", " ", "-", "("]))
            QTest.keyClick(editors[0], self.random.choice([Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Backspace]))
        elif choice == 3 and path is not None and path.name in FILES:
            path.write_text(FILES[path.name] + "\n" * self.random.randrange(3), "utf-8")
        elif choice == 4:
            self.await_work()
        else:
            self.pick([self.window.menus.actions[name] for name in CODE_ACTIONS]).trigger()

    def await_work(self):
        """For a while, since random use would otherwise nearly always move on before the code has run."""
        for _ in range(100):
            if self.window.session.workers.jobs:
                QTest.qWait(15)

    def dismiss(self):
        for dialog in self.visible(QDialog):
            dialog.reject()

    def wait(self):
        QTest.qWait(self.random.choice([5, 20, 60]))

    def reopen(self):
        """Close the window in the middle of whatever it is doing."""
        self.close()
        self.window = open_window()

    def close(self):
        self.window.files.may_close = lambda: True
        assert self.window.close()
        self.closed.append(weakref.ref(self.window.session.stage))
        self.window.deleteLater()
        self.window = None
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def act(self):
        weights = {self.menu: 16, self.transport: 14, self.button: 12, self.choose: 18, self.type: 7, self.drag: 9}
        weights |= {self.poke: 5, self.wheel: 1, self.resize: 1, self.open: 2, self.dismiss: 4, self.wait: 10}
        weights[self.code] = self.taste_for_code
        action = self.random.choices([*weights, self.reopen], [*weights.values(), 0.3])[0]
        self.log.append(action.__name__)
        action()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def reject_what_blocks():
    for widget in (QApplication.activePopupWidget(), QApplication.activeModalWidget()):
        if widget is not None:
            widget.close()


@pytest.mark.parametrize("taste_for_code, share", [(1, 1), (120, 0.25)], ids=["everything", "code"])
def test_random_use_raises_nothing_and_leaks_nothing(qtbot, tmp_path, monkeypatch, taste_for_code, share):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    names = itertools.cycle(FILES)

    def ask_path(self, title, kinds, name=None):
        return tmp_path / (next(names) if name is None else "out." + name.rpartition(".")[2])

    monkeypatch.setattr(Documents, "ask_path", ask_path)
    monkeypatch.setattr(Documents, "ask_folder", lambda self, title: tmp_path)
    monkeypatch.setattr(Documents, "ask_program", lambda self, title: Path(sys.executable))
    children, start = [], subprocess.Popen

    def start_child(*given, **named):
        children.append(child := start(*given, **named))
        return child

    monkeypatch.setattr(subprocess, "Popen", start_child)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    widgets = len(QApplication.allWidgets())
    unblocker = QTimer(interval=400)
    unblocker.timeout.connect(reject_what_blocks)
    unblocker.start()
    monkey = Monkey(tmp_path, taste_for_code)
    try:
        with qtbot.captureExceptions() as errors, no_compiling():
            for count in range(int(share * ACTIONS)):
                faulthandler.dump_traceback_later(120, exit=True, file=2)  # a hang must fail too
                monkey.act()
                if errors:
                    raise AssertionError(f"action {count}, after {list(monkey.log)}") from errors[0][1]
    finally:
        faulthandler.cancel_dump_traceback_later()
        unblocker.stop()
        monkey.close()
    qtbot.waitUntil(lambda: gc.collect() is not None and not any(stage() for stage in monkey.closed), timeout=20_000)
    assert len(QApplication.allWidgets()) <= widgets
    assert all(child.poll() is not None for child in children)
