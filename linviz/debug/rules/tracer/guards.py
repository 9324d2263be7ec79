"""Keep the user's code from waiting for anyone, and from changing any file. This stops accidents, not attacks."""

from __future__ import annotations

import builtins
import dis
import io
import os
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

ANSWER, MOST_ANSWERS = "1", 200
# Libraries that only show things. linviz is here since a script may well check itself.
STAND_INS = (
    "matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "mlxtend.plotting", "IPython", "ipywidgets",
    "tkinter", "turtle", "tqdm", "linviz",
)  # fmt: skip
_PLOTTING = """
    annotate axes axhline axis axvline bar clf close colorbar contour contourf draw figure gca grid hist imshow ion
    legend pause plot savefig scatter show subplot subplots text title xlabel xlim xticks ylabel ylim yticks
""".split()  # noqa: SIM905
_CHANGES = ("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "os.link", "os.symlink")
_PROGRAMS = ("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile", "subprocess.Popen")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_NATIVE_WRITERS = {"torch": "save", "cv2": "imwrite", "numpy": "savetxt"}  # these do not go through `open`


class Anything:
    """Stands in for a figure, its axes and all else of a plot."""

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def _same(self, *_: Any, **__: Any) -> Anything:
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __add__ = __sub__ = __mul__ = __truediv__ = _same

    def __getattr__(self, name: str) -> Anything:
        if name[:2] == "__":
            raise AttributeError(name)
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (Anything,)

    def __iter__(self) -> Iterator[Anything]:
        """As many as `figure, (left, right) = …` asks for."""
        caller = sys._getframe(1)
        steps = (step for step in dis.get_instructions(caller.f_code) if step.offset == caller.f_lasti)
        return iter([self] * next((step.argval for step in steps if step.opname == "UNPACK_SEQUENCE"), 2))


class _ProgressBar(Anything):
    def __init__(self, items: Any = (), *_: Any, **__: Any) -> None:
        self.items = items

    def __iter__(self) -> Iterator[Any]:
        yield from self.items


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(Anything(), name)


class _Importer:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if any(name == known or name.startswith(known + ".") for known in STAND_INS):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        held: dict[str, Any] = dict.fromkeys(_PLOTTING, Anything())
        if module.__name__.startswith("tqdm"):
            bars = dict.fromkeys(("tqdm", "tqdm_notebook"), _ProgressBar)
            held = {**bars, "trange": lambda *bounds, **_: _ProgressBar(range(*bounds))}
        if module.__name__.endswith("pylab"):  # it is numpy too
            for library in (np.linalg, np.random, np):
                held.update({name: getattr(library, name) for name in library.__all__ if name not in vars(builtins)})
        vars(module).update(held, __all__=list(held))


class Guards:
    """What the code writes goes to a scratch folder, from where it can read it back."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._open = os.path.realpath(scratch), io.open
        self._copies: dict[str, str] = {}
        self.prompts, self.lifted = 0, False

    def install(self) -> None:
        sys.meta_path.insert(0, _Importer())
        for name in [name for name in sys.modules if name.partition(".")[0] in STAND_INS[:-1]]:
            del sys.modules[name]
        vars(builtins).update(open=self._redirected, input=self._answer, display=Anything(), get_ipython=Anything())
        vars(io)["open"] = self._redirected
        vars(time)["sleep"] = vars(sys)["breakpointhook"] = Anything()
        for name in ("mkdir", "remove", "unlink", "rmdir"):
            vars(os)[name] = self._only_in_scratch(getattr(os, name))
        sys.addaudithook(self._audit)

    def reset(self) -> None:
        """Each run finds the files as the user left them."""
        self._copies.clear()
        self.prompts = 0

    def after_imports(self) -> None:
        for library, writer in _NATIVE_WRITERS.items():
            if library in sys.modules:
                setattr(sys.modules[library], writer, Anything())

    def _answer(self, *_: Any) -> str:
        self.prompts += 1
        if self.prompts > MOST_ANSWERS and sys.gettrace() is None:
            raise EOFError
        return ANSWER

    def _is_users(self, path: Any) -> bool:
        if self.lifted or isinstance(path, int) or os.fsdecode(path) == os.devnull:
            return False
        return not os.path.realpath(os.fsdecode(path)).startswith(self._scratch)

    def _redirected(self, file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        writes = set(mode) & set("wax+")
        if (writes or self._copies) and self._is_users(file):
            name = os.path.realpath(os.fsdecode(file))
            if writes and name not in self._copies:
                copy = self._copies[name] = f"{self._scratch}{os.sep}{zlib.crc32(os.fsencode(name))}"
                Path(copy).unlink(missing_ok=True)
                if "w" not in mode and Path(name).is_file():
                    with self._open(name, "rb") as old, self._open(copy, "wb") as new:
                        shutil.copyfileobj(old, new)
            file = self._copies.get(name, file)
        return self._open(file, mode, *more, **options)

    def _only_in_scratch(self, change: Any) -> Any:
        return lambda path, *more, **options: None if self._is_users(path) else change(path, *more, **options)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """The net under all other ways to change a file."""
        if event == "open":
            touched = arguments[:1] if arguments[2] & _WRITING else ()
        elif event in _CHANGES or event == "sqlite3.connect":
            touched = arguments[: 2 if event in ("os.rename", "os.link", "os.symlink") else 1]
        elif event in _PROGRAMS and not is_importing():
            raise PermissionError("linviz does not let the code start other programs")
        else:
            return
        if any(path != ":memory:" and self._is_users(path) for path in touched):
            raise PermissionError("linviz does not let the code change files")


def is_importing() -> bool:
    """Libraries ask the system about itself as they load."""
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
