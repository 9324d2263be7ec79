"""What a rule did on some data. It is only data: playing it runs no code."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import itemgetter
from typing import Any, Literal, Self, get_args

import numpy as np

from linviz.data import Floats, Ints, frozen
from linviz.debug.rules.source import Kind
from linviz.errors import InputError

# "cut": it was still yielding at the limit. "hung": it had stopped yielding. "misshapen": it yielded no weights.
Ending = Literal["finished", "cut", "overflowed", "hung", "failed", "misshapen"]
History = list[tuple[int, str | None]]  # a variable's text from each step at which it changed; None once it is gone


@dataclass(frozen=True, eq=False, kw_only=True)
class Recording:
    title: str
    kind: Kind | None  # None if the file could not be loaded
    weights: Floats  # a row for each step, and perhaps none; only the last can hold NaN or infinity
    lines: Ints  # the yielding line of each step, from 1; 0 if it is not known
    source: str = ""
    histories: dict[str, History] = field(default_factory=dict)
    ending: Ending = "finished"
    error: str = ""  # one sentence, if the rule hung, failed or yielded no weights
    error_line: int = 0  # from 1; 0 if it is not known
    printed: str = ""
    family: str = ""  # of learner, if it is known
    targets: Floats | None = None  # one for each row, if the code fits real numbers and not classes

    def __post_init__(self) -> None:
        frozen(self.weights)
        frozen(self.lines)

    @property
    def finite_weights(self) -> Floats:
        return self.weights if np.isfinite(self.weights[-1:]).all() else self.weights[:-1]

    def variables(self, step: int) -> dict[str, str]:
        places = {name: bisect_right(history, step, key=itemgetter(0)) for name, history in self.histories.items()}
        texts = {name: self.histories[name][place - 1][1] for name, place in places.items() if place}
        return {name: text for name, text in texts.items() if text is not None}

    def to_saved(self) -> dict[str, Any]:
        histories = {name: [list(change) for change in history] for name, history in self.histories.items()}
        return {entry.name: getattr(self, entry.name) for entry in fields(self)} | {"histories": histories}

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> Self:
        """Check everything, because demos travel between people."""

        def need(name: str, sound: bool) -> None:
            if not sound:
                raise InputError(f"The saved recording is damaged: its “{name}” cannot be used.")

        need("contents", isinstance(saved, Mapping))
        values: dict[str, Any] = {entry.name: saved.get(entry.name) for entry in fields(cls)}
        for name in ("title", "source", "error", "printed"):
            need(name, isinstance(values[name], str))
        for name, choices in (("kind", Kind), ("ending", Ending)):
            need(name, isinstance(values[name], str) and values[name] in get_args(choices))
        weights, lines, histories = values["weights"], values["lines"], values["histories"]
        need("weights", isinstance(weights, np.ndarray) and weights.dtype.kind in "iuf" and weights.ndim == 2)
        need("weights", weights.size > 0 and np.isfinite(weights[:-1]).all())
        need("ending", values["ending"] == "overflowed" or np.isfinite(weights[-1]).all())
        values["family"], targets = saved.get("family", ""), values["targets"]  # neither is in a version 1 demo
        need("family", isinstance(values["family"], str))
        sound = isinstance(targets, np.ndarray) and targets.dtype.kind == "f" and targets.ndim == 1
        need("targets", targets is None or (sound and bool(np.isfinite(targets).all())))
        need("lines", isinstance(lines, np.ndarray) and lines.dtype.kind in "iu" and lines.shape == weights.shape[:1])
        last_line = values["source"].count("\n") + 1
        need("lines", 0 <= lines.min() <= lines.max() <= last_line)
        need("error_line", type(values["error_line"]) is int and 0 <= values["error_line"] <= last_line)
        need("histories", isinstance(histories, dict))
        need("histories", all(isinstance(name, str) and _is_history(item) for name, item in histories.items()))
        values["histories"] = {name: [tuple(change) for change in history] for name, history in histories.items()}
        values["weights"], values["lines"] = weights.astype(float), lines.astype(int)
        return cls(**values)


def _is_history(history: object) -> bool:
    latest = -1
    for change in history if isinstance(history, list) else [None]:
        match change:
            case [int(step), str() | None] if step > latest:
                latest = step
            case _:
                return False
    return True
