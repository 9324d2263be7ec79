"""Demos to and from .linviz files. docs/demos.md describes the format."""

import threading
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from linviz.algorithms import named
from linviz.data import Dataset, Label
from linviz.data.generators import GENERATORS
from linviz.data.limits import check_size
from linviz.debug.breakpoints import MOST_BREAKPOINTS, Breakpoint
from linviz.debug.rules import RecordedRule
from linviz.document.archive import read_archive, write_archive
from linviz.document.demo import END, PARTS, PIN_NAMES, Demo, Fork, Pin, Stop
from linviz.document.migration import from_version_1
from linviz.document.privacy import notes_to_save
from linviz.engine import Algorithm
from linviz.errors import InputError, TooLarge
from linviz.views import Look

SUFFIX = ".linviz"
VERSION = 2

T = TypeVar("T")


def save_demo(demo: Demo, path: Path) -> None:
    # Stops and pins that show the same data, or the same recording, share one copy.
    tables: dict[Dataset, int] = {}
    rules: dict[RecordedRule, int] = {}
    body = _written_demo(demo.as_saved(), tables, rules)
    shared = {"data": list(map(_written_data, tables)), "recordings": [rule.to_saved() for rule in rules]}
    write_archive(path, {"format": "linviz", "version": VERSION, "demo": body} | shared)


def open_demo(path: Path) -> Demo:
    try:
        document = read_archive(path)
        version = _checked(document["version"], int)
        if document["format"] == "linviz" and 1 <= version <= VERSION:
            tables = dict(enumerate(map(_read_data, document["data"])))
            rules = dict(enumerate(map(RecordedRule.from_saved, document["recordings"])))
            return _read_demo(from_version_1(document["demo"]) if version == 1 else document["demo"], tables, rules)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Could not read “{path}”: {error.strerror}.") from None
    except TooLarge as error:
        raise TooLarge(f"“{path.name}” cannot be opened. {error}") from None
    except InputError as error:
        raise InputError(f"“{path.name}” is damaged: {str(error).rstrip('.')}.") from None
    except Exception:  # zipfile, zlib, json and numpy each fail in several ways of their own
        raise InputError(f"“{path.name}” is damaged, or is not a linviz demo.") from None
    if version > VERSION:
        raise InputError(f"“{path.name}” was saved by a newer linviz (format {version}). Update linviz to open it.")
    raise InputError(f"“{path.name}” is not a linviz demo.")


def _written_demo(demo: Demo, tables: dict[Dataset, int], rules: dict[RecordedRule, int]) -> dict[str, Any]:
    generator = demo.generator
    algorithm: dict[str, Any] = {"name": demo.algorithm.name, "options": demo.algorithm.settings()}
    if isinstance(demo.algorithm, RecordedRule):
        algorithm = {"name": RecordedRule.name, "recording": rules.setdefault(demo.algorithm, len(rules))}
    return {
        "data": tables.setdefault(demo.data, len(tables)),
        "generator": generator and {"name": generator.name, "options": generator.settings()},
        "classes": demo.classes,
        "algorithm": algorithm,
        "step": demo.step,
        "between_beats": demo.between_beats,
        "look": demo.look.settings(),
        "breakpoints": [breakpoint.settings() for breakpoint in demo.breakpoints],
        "watches": demo.watches,
        "title": demo.title,
        "stops": [vars(stop) | {"demo": _written_demo(stop.demo, tables, rules)} for stop in demo.stops],
        "fork": demo.fork and asdict(demo.fork),
        "pins": [{"name": pin.name, "demo": _written_demo(pin.demo, tables, rules)} for pin in demo.pins],
        "side_by_side": demo.side_by_side,
    }


def _read_demo(saved: dict[str, Any], tables: dict[int, Dataset], rules: dict[int, RecordedRule]) -> Demo:
    generator, step = saved["generator"], _checked(saved["step"], int)
    look = Look().changed(saved["look"])
    if step < END or not (look.zoom == "fit" or _is_box(look.zoom)):
        raise InputError("its step or zoom is impossible")
    if max(len(saved["breakpoints"]), len(saved["watches"])) > MOST_BREAKPOINTS:
        raise InputError(f"it has more than {MOST_BREAKPOINTS} breakpoints or watches")
    names = [pin["name"] for pin in saved["pins"]]
    if len(set(names) & set(PIN_NAMES)) != len(names):
        raise InputError("its pinned runs are misnamed")
    return Demo(
        data=tables[saved["data"]],
        algorithm=_read_algorithm(saved["algorithm"], rules),
        generator=None if generator is None else GENERATORS[generator["name"]]().changed(generator["options"]),
        classes=_labels(saved["classes"]),
        step=step,
        between_beats=_checked(saved["between_beats"], bool),
        look=look,
        breakpoints=tuple(Breakpoint().changed(settings) for settings in saved["breakpoints"]),
        watches=tuple(_texts(saved["watches"])),
        title=_checked(saved["title"], str),
        stops=tuple(_read_stop(stop, _read_demo(stop["demo"], tables, rules)) for stop in saved["stops"]),
        fork=None if saved["fork"] is None else _read_fork(saved["fork"]),
        pins=tuple(Pin(pin["name"], _read_demo(pin["demo"], tables, rules)) for pin in saved["pins"]),
        side_by_side=_checked(saved["side_by_side"], bool),
    )


def _read_stop(saved: dict[str, Any], demo: Demo) -> Stop:
    texts = {name: _checked(saved[name], str) for name in ("caption", "question", "headline", "notes", "explanation")}
    parts = tuple(part for part in PARTS if part in _texts(saved["parts"]))
    return Stop(
        demo, parts=parts, choices=tuple(_texts(saved["choices"])), correct=_checked(saved["correct"], int), **texts
    )


def _read_algorithm(saved: dict[str, Any], rules: dict[int, RecordedRule]) -> Algorithm:
    if saved["name"] == RecordedRule.name:
        return rules[saved["recording"]]
    return named(saved["name"]).changed(saved["options"])


def _read_fork(saved: dict[str, Any]) -> Fork:
    fork = Fork(saved["parent"], _checked(saved["step"], int), _checked(saved["time"], int))
    if fork.parent not in ("", *PIN_NAMES) or not 0 <= fork.step <= fork.time < 2**62:
        raise InputError("its fork is impossible")
    return fork


def _written_data(data: Dataset) -> dict[str, Any]:
    check_size(len(data.X), len(data.columns), classes=len(data.classes))  # or it could not be opened again
    plain = ("X", "columns", "codes", "classes", "label", "row_numbers", "name", "credit", "image_shape", "edited")
    names = None if data.row_names is None else list(data.row_names)
    more: dict[str, Any] = {"row_names": names, "notes": notes_to_save(data), "target": data.target}
    more["unlabelled"] = data.unlabelled and _written_data(data.unlabelled)
    return {name: getattr(data, name) for name in plain} | more


def _read_data(saved: dict[str, Any]) -> Dataset:
    X = _checked(saved["X"], np.ndarray)
    rows, width = X.shape
    columns, classes, shape = _texts(saved["columns"]), _labels(saved["classes"]), saved["image_shape"]
    check_size(rows, width, classes=len(classes))
    codes, numbers = _whole_numbers(saved["codes"], rows), _whole_numbers(saved["row_numbers"], rows)
    names = None if saved["row_names"] is None else _texts(saved["row_names"])
    unlabelled = _read_data(saved["unlabelled"]) if saved.get("unlabelled") else None
    target = None if saved.get("target") is None else np.array(saved["target"], np.float64)
    sound = (
        unlabelled is None or (unlabelled.columns == columns and len(unlabelled.X) > 0),
        target is None or (width == 2 and target.shape == (3,) and np.isfinite(target).all() and target[1:].any()),
        X.dtype.kind == "f" and np.isfinite(X).all() and 0 < width == len(columns),
        len(set(classes)) == len(classes),
        not classes if codes is None else ((codes >= 0) & (codes < len(classes))).all(),
        numbers is None or (np.diff(numbers, prepend=0) > 0).all(),
        names is None or len(names) == rows,
        shape is None or (_checked(shape[0], int) > 0 and shape[0] * _checked(shape[1], int) == width),
    )
    if not all(sound):
        raise InputError("its data does not add up")
    details: dict[str, Any] = {name: _checked(saved[name], str) for name in ("label", "name", "credit")}
    details |= {"notes": _texts(saved["notes"]), "edited": _checked(saved["edited"], bool)}
    details |= {"row_numbers": numbers, "row_names": names, "image_shape": shape and (shape[0], shape[1])}
    details |= {"unlabelled": unlabelled, "target": target}
    codes = None if codes is None else codes.astype(np.int32)
    return Dataset(np.ascontiguousarray(X, np.float64), columns, codes, classes, **details)


def _checked(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _texts(values: Any) -> list[str]:
    return [_checked(value, str) for value in _checked(values, list)]


def _labels(values: Any) -> tuple[Label, ...]:
    return tuple(value if isinstance(value, int | float) else _checked(value, str) for value in _checked(values, list))


def _whole_numbers(array: Any, rows: int) -> Any:
    if array is not None and (array.dtype.kind not in "iu" or array.shape != (rows,)):
        raise TypeError(array)
    return None if array is None else array.astype(np.int64)


def _is_box(zoom: Any) -> bool:
    return len(zoom) == 4 and 1e-300 < zoom[1] - zoom[0] < 1e300 and 1e-300 < zoom[3] - zoom[2] < 1e300


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class KnownVersions:
    """The files that one window has opened or saved, each as it was then. Any thread may call it.

    If someone else has changed one since, saving loses neither version.
    """

    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self._lock = threading.Lock()

    def open(self, path: Path) -> Demo:
        stamp = _stamp(path)  # first, so that a change during the reading is noticed too
        demo = open_demo(path)
        with self._lock:
            self._stamps[path.resolve()] = stamp
        return demo

    def save(self, demo: Demo, path: Path) -> Path:
        """Return where it went: beside `path`, if that has changed since it was opened or saved here."""
        with self._lock:
            now = _stamp(path)
            if now is not None and self._stamps.get(path.resolve(), now) != now:
                copies = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
                path = next(copy for copy in copies if not copy.exists())
            save_demo(demo, path)
            self._stamps[path.resolve()] = _stamp(path)
            return path

    def forget(self, path: Path) -> None:
        """For a file that the user has chosen to replace, whatever it holds."""
        with self._lock:
            self._stamps.pop(path.resolve(), None)
