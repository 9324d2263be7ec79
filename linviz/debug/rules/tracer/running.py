"""Carry out one plan: run the top-level statements that it names, and then the learner."""

from __future__ import annotations
import __future__

import ast
import inspect
import math
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from .describing import text_of
from .plan import RULE, Plan
from .values import plain
from .watcher import Stop, Watcher

_SEEDERS: list[tuple[ModuleType, Callable[..., None]]] = [(random, random.seed), (np.random, np.random.seed)]
_PACKAGE = "_beside"
OUT_OF_MEMORY = "The code used too much memory"


class Overdue(BaseException):
    """Raised in the user's code from outside, when its time is up."""


class _BadYield(Exception):
    """The message says what was wrong with it."""


def is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__name__ ==" in ast.unparse(node.test)


def top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    """The statements of a file, which fail or succeed one by one. Those under `if __name__ == …` count too."""
    for node in tree.body:
        yield from node.body if isinstance(node, ast.If) and is_main_guard(node) else [node]


@lru_cache(2)
def _compiled(source: str, lines: tuple[int, ...]) -> list[tuple[int, bool, CodeType]]:
    """Each statement's line, whether it is an import, and its code."""
    flags = __future__.annotations.compiler_flag  # so that no annotation can fail
    wanted = (node for node in top_level(ast.parse(source, RULE)) if node.lineno in lines)
    return [
        (
            node.lineno,
            isinstance(node, (ast.Import, ast.ImportFrom)),
            compile(ast.Module([node], []), RULE, "exec", flags, True),
        )
        for node in wanted
    ]


def _fix_chance(seed: int) -> None:
    """Code that sets no seed still takes the same steps, and so gets the same mark, every time."""
    for module, reseed in _SEEDERS:
        reseed(seed)
        vars(module)["seed"] = partial(_reseed, reseed, seed)
    # Where default_rng() and RandomState() get their entropy.
    vars(np.random.bit_generator)["randbits"] = random.Random(seed).getrandbits
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.manual_seed(seed)


def _reseed(reseed: Callable[..., None], fixed: int, *arguments: Any, **options: Any) -> None:
    """The code's own seed wins, unless it is none at all, or the time of day."""
    own = next(iter((*arguments, *options.values())), None)
    is_clock = isinstance(own, (int, float)) and any(abs(own / unit - time.time()) < 60 for unit in (1, 1e3, 1e9))
    reseed(fixed if own is None or is_clock else own)


class Run:
    def __init__(
        self,
        plan: Plan,
        path: str,
        send: Callable[[Any], None],
        imported: Callable[[], None],
        allow: Callable[[float], None],
    ) -> None:
        self.plan, self.send, self._imported, self._allow = plan, send, imported, allow
        self.watcher = Watcher(plan, send, _in_rule, allow)
        module = sys.modules["__main__"] = ModuleType("__main__")  # afresh, so that no run can spoil the next
        module.__file__, module.__package__ = path, _PACKAGE
        # A file that was taken out of a package may still say `from .helpers import …`.
        sys.modules.setdefault(_PACKAGE, ModuleType(_PACKAGE)).__path__ = [str(Path(path).absolute().parent)]
        self.namespace = vars(module)
        self._line = 0

    def perform(self) -> tuple[str, str, int, str]:
        """The ending, and for an error its words, its line and its type."""
        try:
            try:
                self._allow(self.plan.loading)
                _fix_chance(self.plan.seed)
                exec(self.plan.setup, {"_np": np, **self.plan.given}, self.namespace)
                ending = self._statements() or self._call()
            finally:
                sys.settrace(None)
        except Stop as stop:
            ending = stop.args[0]
        except _BadYield as error:
            return "misshapen", str(error), self._line, ""
        except BaseException as error:
            return self._failure(error)
        self.watcher.report_results()
        return self.watcher.ending or ending, "", 0, ""

    def _statements(self) -> str:
        plan, watcher = self.plan, self.watcher
        first, last = plan.span
        for line, is_import, code in _compiled(plan.source, tuple(plan.statements)):
            if line < first:
                watcher.statement(self.namespace, line)
            had_torch = "torch" in sys.modules
            try:
                may_learn = first <= line <= last or (plan.function and not plan.call)
                sys.settrace(watcher.on_call if may_learn and not is_import else None)  # tracing slows an import down
                exec(code, self.namespace)
            except Stop:
                raise
            except BaseException as error:
                sys.settrace(None)
                watcher.frames.clear()
                if watcher.began and (plan.function or first == last or isinstance(error, Overdue)):
                    raise
                self.send({"skipped": [line, self._failure(error)[1]]})
                if isinstance(error, Overdue):
                    self._allow(plan.loading / 5)
            sys.settrace(None)
            self._imported()
            if "torch" in sys.modules and not had_torch:
                _fix_chance(plan.seed)
        if first:
            watcher.results = self.namespace, None, None
        return "finished" if first else "unreached" if plan.function and not plan.call else ""

    def _call(self) -> str:
        plan, steps = self.plan, self.namespace.get("steps")
        if not plan.call:
            self.send({"arguments": _needed_arguments(steps) if callable(steps) else -1})
            return "finished"
        code = compile(plan.call, "<call>", "eval")
        self.namespace.update(_np=np, _with=_with, **plan.given)
        if plan.yields:
            self.watcher.begin()
        sys.settrace(self.watcher.on_call if plan.trail or plan.details or not plan.yields else None)
        result = eval(code, self.namespace)
        if plan.yields:
            return self._follow_yields(result)
        for _ in result if inspect.isgenerator(result) else ():
            pass
        return "finished" if self.watcher.began else "unreached"

    def _follow_yields(self, steps: Any) -> str:
        plan, watcher = self.plan, self.watcher
        if not isinstance(steps, Iterable) or (isinstance(steps, np.ndarray) and steps.ndim < 2):
            raise _BadYield("steps has no yield. Yield the weights at the start and after every update")
        step = -1
        weights: list[float] = []
        for step, value in enumerate(steps):
            frame = _yielding_frame(steps)
            self._line = frame.f_lineno if frame else 0
            previous, weights = weights, _weights(value, plan.yields, len(plan.given) == 2)
            self.send([max(watcher.events - 1, 0), self._line, 1, step, {"": weights}])
            if frame and plan.variables:
                watcher.send_texts(frame)
            spent = watcher.still_alive()
            if not all(map(math.isfinite, weights)):
                return "overflowed"
            if step >= plan.steps or (spent > plan.seconds and not plan.details):
                return "cut"
            if step > plan.moving and math.dist(previous, weights) > 1e-5 * math.hypot(*weights):
                return "cut"
        if step < 0:
            raise _BadYield("steps ended without yielding anything. Yield the start first")
        return "finished"

    def _failure(self, error: BaseException) -> tuple[str, str, int, str]:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if _in_rule(frame)]
        if isinstance(error, SyntaxError) and error.filename == RULE:
            lines.append(error.lineno or 0)
        error.__traceback__ = None  # frees the code's memory
        how = "overflowed" if isinstance(error, (OverflowError, FloatingPointError)) else "failed"
        how = "hung" if isinstance(error, Overdue) else how
        return how, _in_words(error), lines[-1] if lines else 0, type(error).__name__


def _with(instance: Any, **attributes: Any) -> Any:
    vars(instance).update(attributes)
    return instance


def _needed_arguments(steps: Any) -> int:
    parameters = inspect.signature(steps).parameters.values()
    return sum(p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters)


def _in_rule(frame: FrameType) -> bool:
    return frame.f_code.co_filename == RULE


def _yielding_frame(generator: Any) -> FrameType | None:
    """The innermost frame in the rule's own file, through any `yield from`."""
    found = None
    while frame := getattr(generator, "gi_frame", None):
        found = frame if _in_rule(frame) else found
        generator = generator.gi_yieldfrom
    return found


def _weights(value: object, width: int, biased: bool) -> list[float]:
    try:
        array = np.asarray(plain(value))
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if value is None or array.dtype.kind not in "biufO":
            raise TypeError
        if array.size == width == max(array.shape, default=1):
            weights: list[float] = array.astype(float).ravel().tolist()
            return weights
        got = f"{array.size} number{'s' * (array.size != 1)}" if array.ndim < 2 else f"an array of shape {array.shape}"
    except (TypeError, ValueError):
        got = text_of(value)[:80]
    wanted = "the bias, then one for each column" if biased else "one for each column"
    raise _BadYield(f"The rule yielded {got}, but it must yield one flat list of {width} numbers: {wanted}")


def _in_words(error: BaseException) -> str:
    if isinstance(error, Overdue):
        return "It took too long"
    if isinstance(error, SystemExit):
        return "The code called exit. To stop, use return"
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return " ".join(traceback.format_exception_only(type(error), error)[0].split())[:400]
