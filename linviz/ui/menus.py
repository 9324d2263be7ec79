"""The menu bar. Every action is here with its shortcut and tooltip; a feature adds its own with `add`."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from linviz.ui.widgets import plain_item, plain_tip

Act = Callable[..., object]


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window, self.bar = window, window.menuBar()
        self._menus: dict[str, QMenu] = {}
        self.actions: dict[str, QAction] = {}
        self._handlers: dict[str, list[Callable[[], bool]]] = {}

    def menu(self, path: str) -> QMenu:
        """ "View/Theme" is a menu within View. It is made when first asked for."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = self.menu(parent).addMenu(title) if parent else self.bar.addMenu(f"&{title}")
            self._menus[path].setToolTipsVisible(True)
        return self._menus[path]

    def add(self, path: str, name: str, text: str, keys: str, tip: str, act: Act, on: bool | None = None) -> QAction:
        """`keys` are parted by spaces. With `on` the action is a switch, and `act` gets its new state."""
        action = self.actions[name] = QAction(plain_item(text), self._window)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(f"{tip} ({shortcut})" if shortcut else tip))
        if on is None:
            action.triggered.connect(lambda: any(handler() for handler in self._handlers.get(name, ())) or act())
        else:
            action.setCheckable(True)
            action.setChecked(on)
            action.triggered.connect(lambda: act(action.isChecked()))
        self.menu(path).addAction(action)
        self._window.addAction(action)  # so that the shortcut works while the menu bar is hidden
        return action

    def instead(self, name: str, handler: Callable[[], bool]) -> None:
        """Give an action another meaning, whenever the handler returns True."""
        self._handlers.setdefault(name, []).append(handler)

    def add_choices(self, path: str, name: str, choices: Mapping[str, tuple[str, str, str]], act: Act) -> None:
        """One of several, each (text, keys, tip). Their actions are called `name:value`."""
        group = QActionGroup(self._window)
        for value, (text, keys, tip) in choices.items():
            choose = partial(lambda value, checked: act(value), value)
            group.addAction(self.add(path, f"{name}:{value}", text, keys, tip, choose, on=False))

    def check(self, name: str, value: object) -> None:
        """Show which of several is chosen."""
        for key, action in self.actions.items():
            if key.startswith(f"{name}:"):
                action.setChecked(key == f"{name}:{value}")

    def separate(self, path: str) -> None:
        self.menu(path).addSeparator()
