"""Functions and classes that are already in this process, as in a notebook: follow a call, or gather their source."""

import ast
import inspect
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from linviz.data import listed
from linviz.debug.rules.guessing import Survey, tested
from linviz.debug.rules.names import family_named
from linviz.debug.rules.outline import Scope, names_in
from linviz.debug.rules.playback import RecordedRule
from linviz.debug.rules.process import LIMITS
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Source, parsed
from linviz.debug.rules.surveying import way_from
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.tracer.watcher import Stop, Watcher
from linviz.debug.rules.ways import Variables
from linviz.engine import Run
from linviz.errors import InputError

_MOST_NUMBERS = 100_000  # in a global array that is written into the gathered source


def _function_of(learner: Any) -> FunctionType:
    while isinstance(learner, partial):
        learner = learner.func
    learner = inspect.getattr_static(learner, "__init__") if isinstance(learner, type) else learner
    function = inspect.unwrap(getattr(learner, "__func__", learner))
    if not isinstance(function, FunctionType):
        raise InputError("linviz.follow needs a function or a method that is written in Python, such as model.fit.")
    return function


def _watched(learner: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[Plan, Report]:
    function, report = _function_of(learner), Report()
    where = function.__code__.co_name, function.__code__.co_firstlineno
    everything: dict[str, Any] = {"tables": None, "loops": None, "others": None, "trail": True}
    plan = Plan(function=where, call="learner()", steps=10**9, seconds=3 * LIMITS.seconds, **everything)
    watcher = Watcher(plan, report.take, lambda frame: frame.f_globals is function.__globals__, lambda seconds: None)
    earlier, ending = sys.gettrace(), "finished"
    sys.settrace(watcher.on_call)
    try:
        result = learner(*arguments, **keywords)
        for _ in result if inspect.isgenerator(result) else ():
            pass
    except Stop as stop:
        ending = stop.args[0]
    finally:
        sys.settrace(earlier)
    watcher.report_results()
    watcher.report_lines()
    report.ending = ending
    return plan, report


def follow_call(
    learner: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any], choice: str | None
) -> Run:
    """The code is called once, so every variable is recorded and the weights are picked out afterwards."""
    function = _function_of(learner)
    plan, report = _watched(learner, arguments, keywords)
    code, title = function.__code__, function.__qualname__.rpartition("<locals>.")[2]
    source = Source(Path(title), "".join(linecache.getlines(code.co_filename, function.__globals__)))
    survey, expected = Survey(report, source.lines if source.text else [], None), family_named(title)
    found = [each for kind in ("classifier", "pca") for each in tested(survey.guesses(kind), report, expected)]
    scored = sorted(found, key=lambda each: -each.score)
    if not scored:
        raise InputError(f"linviz found no data and weights in {title}: no loop that updates them, and no eig or svd.")
    choices = list(dict.fromkeys(f"“{each.guess.words}”" for each in scored))
    if choice is not None and not (scored := [each for each in scored if choice in each.guess.words]):
        raise InputError(f"{title} has no “{choice}”. The choices are {listed(choices)}.")
    guess = scored[0].guess
    way = way_from(scored, Variables(source=source, base=plan, kind=guess.kind, choice=title, guess=guess))
    followed = way.read(plan, report, None, "given")
    if followed is None:
        raise InputError(f"{title} made no step that can be read as {guess.words}.")
    if not way.sure and choice is None:
        warnings.warn(
            f"{followed.following}, but that is a guess. Give following= one of {listed(choices)}.", stacklevel=3
        )
    recording = replace(followed.recording, title=followed.following)
    return RecordedRule.of(recording).run(replace(followed.data, name="Data"))


def source_of(code: str | Path | Callable[..., Any]) -> Source:
    """A file, or else a definition with the imports, definitions and values that it uses."""
    if isinstance(code, str | Path):
        return Source.read(code)
    if inspect.ismethod(code) or not isinstance(code, type | FunctionType):
        code = type(getattr(code, "__self__", code))
    pairs = list(_gathered(code, code.__name__, set()))
    return Source(
        Path.cwd() / code.__name__, "".join(f"{text}\n" for _, text in pairs), tuple(line for line, _ in pairs)
    )


def _definition(thing: Any) -> tuple[FunctionType, ast.stmt, list[str]]:
    """A class in a notebook has no source of its own to ask for, but its methods know their cell."""
    members = (
        [getattr(member, "__func__", member) for member in vars(thing).values()] if isinstance(thing, type) else [thing]
    )
    for function in (inspect.unwrap(member) for member in members if isinstance(member, FunctionType)):
        lines, line = (
            linecache.getlines(function.__code__.co_filename, function.__globals__),
            function.__code__.co_firstlineno,
        )
        cell = Source(Path("cell.ipynb"), "".join(lines))
        for node in ast.walk(parsed(cell.code)):
            is_named = isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == thing.__name__
            if is_named and isinstance(node, ast.stmt) and line in Scope(node).lines:
                return function, node, cell.lines
    raise InputError(f"The source of {thing.__name__} cannot be found. Put it in a file or a notebook's cell.")


def _gathered(thing: Any, name: str, done: set[str]) -> Iterator[tuple[int, str]]:
    """Lines of code, each with its number where it came from."""
    function, node, lines = _definition(thing)
    done.add(name)
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    visible = function.__globals__ | {free: cell.cell_contents for free, cell in cells}
    for used in sorted((names_in(node) & visible.keys()) - done):
        value = visible[used]
        if used in done:
            continue
        is_definition = isinstance(value, type | FunctionType) and value.__name__.isidentifier()
        if is_definition and value.__module__ == thing.__module__:
            yield from _gathered(value, used, done)
        elif text := _restated(used, value):
            done.add(used)
            yield 0, text
    for number in Scope(node).lines:
        text = lines[number - 1]
        yield number, text[node.col_offset :] if not text[: node.col_offset].strip() else text
    if name != thing.__name__:
        yield 0, f"{name} = {thing.__name__}"


def _restated(name: str, value: Any) -> str:
    """One line that gives the name its value again, if there is one."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    if isinstance(value, np.ndarray | np.generic) and value.size <= _MOST_NUMBERS:
        return f"{name} = __import__('numpy').array({value.tolist()!r})"
    if isinstance(value, bool | int | float | str | list | tuple | dict):
        return f"{name} = {value!r}" if len(repr(value)) < 10 * _MOST_NUMBERS and "<" not in repr(value) else ""
    if getattr(value, "__name__", "") == "<lambda>":
        text = linecache.getline(value.__code__.co_filename, value.__code__.co_firstlineno).strip()
        return text if text.startswith(name) else ""
    own_name = getattr(value, "__name__", "")
    for module, held in list(sys.modules.items()) if callable(value) else ():
        if module[0] != "_" and getattr(held, "__dict__", {}).get(own_name) is value:
            return f"from {module} import {own_name} as {name}"
    return ""
