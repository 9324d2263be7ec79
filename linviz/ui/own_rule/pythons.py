"""Which Python runs the user's code. It is a setting of this machine, and is never saved in a demo."""

from collections.abc import Callable
from pathlib import Path

from linviz.ui.host import Host
from linviz.ui.widgets import plain_item

_MENU = "File/Python for my code"


class PythonChoice:
    def __init__(self, host: Host, changed: Callable[[], object]) -> None:
        self._host, self._changed = host, changed
        self.given: Path | None = None  # on the command line, for this window only
        tip = "A virtual environment beside the file if there is one, and otherwise linviz's own Python."
        choices = {"auto": ("Automatic", "", tip), "chosen": ("Choose…", "Ctrl+Shift+Y", "Pick a python program.")}
        host.menus.add_choices(_MENU, "python", choices, self._choose)
        host.menus.menu(_MENU).aboutToShow.connect(self._show)
        self._show()

    def path(self) -> Path | None:
        """None leaves it automatic."""
        saved = str(self._host.settings.value("python", ""))
        return self.given or (Path(saved) if saved else None)

    def _choose(self, which: str) -> None:
        path = self._host.files.ask_program("Choose the Python that runs your code") if which == "chosen" else None
        if path is not None or which == "auto":
            self.given = None
            self._host.settings.setValue("python", str(path or ""))
            self._changed()
        self._show()

    def _show(self) -> None:
        path, menus = self.path(), self._host.menus
        menus.check("python", "auto" if path is None else "chosen")
        menus.actions["python:chosen"].setText("Choose…" if path is None else plain_item(f"{path}…"))
