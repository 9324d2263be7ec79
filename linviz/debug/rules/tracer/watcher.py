"""Watch a learner line by line, and report its tables, and its variables at the heads of its loops.

A turn is `[event, loop, entry, turn, changed variables]`: `entry` counts how often the loop has been entered, and
`turn` how often it has gone round since. Other messages are objects with one key.
"""

from __future__ import annotations

import copy
import ctypes
import dis
import math
import sys
import time
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from . import values
from .describing import described, text_of, unfolded
from .loops import shape_of
from .plan import END, PROJECTED, RETURNED, Plan

MOST_EVENTS = 1_000_000  # in a trail
_RETURNS = {code for name, code in dis.opmap.items() if name in ("RETURN_VALUE", "RETURN_CONST")}
_FEW_TURNS, _ENOUGH_TURNS = 12, 200  # when thinned: of one entry, and of one loop in all


class Stop(BaseException):
    """The run has gone far enough. It holds the ending."""


@dataclass
class Loop:
    line: int
    last_line: int
    entry: int
    turn: int = 0


class Watcher:
    def __init__(
        self,
        plan: Plan,
        send: Callable[[Any], None],
        is_own: Callable[[FrameType], bool],
        allow: Callable[[float], None],
    ) -> None:
        self.plan, self.send, self.is_own, self._allow = plan, send, is_own, allow
        self.frames: list[FrameType] = []  # the learner's, and those that it has called
        self.began = self._renewed = 0.0
        self.events, self.trail = 0, array("i")  # for each event: its line, negative for a return, and its depth
        self.visited: dict[int, list[str]] = {}  # the lines that ran, with the names that they read
        self.loops: dict[int, dict[str, Any]] = {}
        self.inside: list[Loop] = []
        self.turns = self.steps = 0
        self.ending = ""  # why turns are no longer reported
        self.results: tuple[dict[str, Any], FrameType | None, Any] | None = None  # and the value returned
        self.globals: set[str] = set()  # the names that the learner's functions mention
        self._known: dict[str, dict[str, Any]] = {}  # by function: the numbers last sent for each variable
        self._texts: dict[str, str] = {}
        self._tables: dict[tuple[str, str], tuple[Any, Any]] = {}
        self._given: Any = None
        self._most_events = MOST_EVENTS if plan.trail else 0

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        """For `sys.settrace`."""
        code = frame.f_code
        if not self.is_own(frame) or (code.co_name[0] == "<" and code.co_name != "<module>"):
            return None
        if not self.frames and not self._is_learner(frame):
            return None
        self.begin()
        self.globals.update(code.co_names)
        self.frames.append(frame)
        return frame.f_trace or self._tracer(frame)  # a generator goes on where it was

    def _is_learner(self, frame: FrameType) -> bool:
        code, wanted = frame.f_code, self.plan.function
        if wanted is None:
            return code.co_name == "<module>" or bool(self.plan.yields)
        return (code.co_name, code.co_firstlineno) == tuple(wanted)

    def begin(self) -> None:
        if not self.began:
            self.began = time.monotonic()
            self.still_alive()

    def still_alive(self) -> float:
        """Put the deadline off. Return the seconds that the learner has had."""
        now = time.monotonic()
        if now - self._renewed > 0.05:
            self._renewed = now
            self._allow(self.plan.patience)
        return now - self.began

    def _tracer(self, frame: FrameType) -> Any:
        heads, reads = shape_of(frame.f_code)
        plan, visited, inside, trail = self.plan, self.visited, self.inside, self.trail
        is_generator = frame.f_code.co_flags & 0x20
        own: list[Loop] = []
        previous = 0

        def leave(line: int) -> None:
            while own and not own[-1].line <= line <= own[-1].last_line:
                loop = own[-1]
                if previous != loop.line:  # by break or return
                    loop.turn += 1
                    self.loops[loop.line]["broken"] = True
                    self._turn(frame, loop)
                inside.remove(own.pop())

        def trace(frame: FrameType, event: str, value: Any) -> Any:
            nonlocal previous
            line = frame.f_lineno
            if event == "line":
                if own and not own[-1].line <= line <= own[-1].last_line:
                    leave(line)
                if line not in visited:
                    visited[line] = reads.get(line, [])
                    self.moment(frame.f_globals, frame, line, afresh=line in heads)
                if line in heads:
                    if own and own[-1].line == line:
                        own[-1].turn += 1
                    else:
                        own.append(self._enter(frame, line, heads[line]))
                    self._turn(frame, own[-1])
                previous = line
            elif event == "return":
                if not is_generator:
                    leave(0)
                if frame.f_code.co_name == "<module>":  # the end of a statement is no event
                    self.frames.pop()
                    return None
                line = -(line or previous)
            else:
                return trace
            if self.events < self._most_events:
                trail.extend((line, len(self.frames) - 1))
            if plan.details:
                self._detail(frame, event == "return", value)
            self.events += 1
            if not self.events & 31:
                self._check_time()
            if event == "return":
                self.frames.pop()
                if not self.frames and plan.function and not is_generator:
                    self.ended(frame, value)
            return trace

        return trace

    def ended(self, frame: FrameType, value: Any) -> None:
        """The learner returns, or an exception leaves it. Its caller sees which."""
        self.results = frame.f_globals, frame, value
        if not self.plan.call and frame.f_code.co_code[frame.f_lasti] in _RETURNS:
            raise Stop("finished")

    def _check_time(self) -> None:
        plan = self.plan
        if not plan.yields and (self.still_alive() > plan.seconds or self.events > plan.events) and not plan.details:
            raise Stop("cut")

    def _enter(self, frame: FrameType, line: int, last_line: int) -> Loop:
        name = frame.f_code.co_name
        first = {"function": name, "parent": self.inside[-1].line if self.inside else 0, "last_line": last_line}
        facts = self.loops.setdefault(line, {**first, "entries": 0, "most_turns": 0, "reported": 0, "broken": False})
        facts["entries"] += 1
        self.inside.append(Loop(line, last_line, facts["entries"]))
        return self.inside[-1]

    def _turn(self, frame: FrameType, loop: Loop) -> None:
        plan, facts, turn = self.plan, self.loops[loop.line], loop.turn
        if turn > facts["most_turns"]:
            facts["most_turns"] = turn
        if self.ending or (plan.loops is not None and loop.line not in plan.loops):
            return None
        if plan.thinned and (facts["reported"] >= _ENOUGH_TURNS or (turn > _FEW_TURNS and turn & (turn - 1))):
            return None
        facts["reported"] += 1
        self.turns += 1
        detailed = self.turns <= plan.detailed
        known = self._known.setdefault(facts["function"], {})
        changes = self._changes(known, self._read(frame, plan.weights))
        stepped = bool(changes) if plan.weights else True
        if changes and self.steps and not turn and plan.loops and loop.line == plan.loops[0]:
            return self._halt("finished")  # the weights were changed between two calls, so this is another run
        if detailed or not plan.weights:
            changes.update(self._changes(known, self._others(frame, known, detailed)))
        if changes or detailed:
            self.send([self.events, loop.line, loop.entry, turn, changes])
        if stepped and plan.variables:
            self.send_texts(frame)
        self.steps += stepped
        if any(not math.isfinite(sum(known.get(path) or ())) for path in plan.weights if stepped):
            self._halt("overflowed")
        elif self.steps > plan.steps or self.turns >= plan.turns:
            self._halt("cut")
        return None

    def _others(self, frame: FrameType, known: dict[str, Any], detailed: bool) -> dict[str, Any]:
        if self.plan.others is not None:
            return self._read(frame, self.plan.others)
        if not detailed:  # only what was there before the first loop can be the weights
            return self._read(frame, known.get("", ()))
        found = dict(values.paths(self.scope(frame.f_globals, frame)))
        known.setdefault("", [path for path, value in found.items() if values.numbers(value)])
        return found

    def _halt(self, ending: str) -> None:
        self.ending = ending
        if not self.plan.to_the_end or ending == "overflowed":
            raise Stop(ending)

    def _read(self, frame: FrameType, paths: Any) -> dict[str, Any]:
        found, scope = {}, frame.f_locals
        for path in paths:
            try:
                found[path] = eval(values.compiled(path), frame.f_globals, scope)
            except Exception:
                found[path] = None
        return found

    def _changes(self, known: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
        changes = {}
        for path, value in found.items():
            if (now := None if value is None else values.numbers(value)) != known.get(path):
                known[path] = changes[path] = now
        return changes

    def send_texts(self, frame: FrameType) -> None:
        before, now = self._texts, described(self.scope(frame.f_globals, frame))
        self._texts = now
        self.send({"texts": {name: now.get(name) for name in {**before, **now} if before.get(name) != now.get(name)}})

    def scope(self, namespace: dict[str, Any], frame: FrameType | None) -> dict[str, Any]:
        """The local variables, and then those of the file that the learner mentions."""
        if frame is None or frame.f_code.co_name == "<module>":
            return {name: value for name, value in namespace.items() if name[:2] != "__"}
        found = dict(frame.f_locals)
        mentioned = self.globals.union(*(_names_in(namespace.get(name)) for name in self.globals))
        return {**found, **{name: namespace[name] for name in namespace if name in mentioned and name not in found}}

    def moment(
        self, namespace: dict[str, Any], frame: FrameType | None, line: int, afresh: bool, more: Any = None
    ) -> None:
        """A line is about to run for the first time."""
        plan = self.plan
        local = namespace if frame is None else frame.f_locals
        for path, when, numbers in plan.swaps:
            if when == line:
                self._swap(namespace, frame, path, numbers)
        if plan.projection and self._given is None and line != END:
            self._given = copy.deepcopy(eval(plan.projection[0], namespace, local))
        wanted = None if plan.tables is None else {path for path, when in plan.tables if when == line}
        if wanted is not None and not wanted:
            return
        function = frame.f_code.co_name if frame else "<module>"
        for path, value in values.paths({**self.scope(namespace, frame), **(more or {})}):
            if not values.could_be_table(value) or (wanted is not None and path not in wanted):
                continue
            last_value, last = self._tables.get((function, path), (None, None))
            if value is last_value and not afresh and wanted is None and (last is None or last.size > 1000):
                continue
            found = values.table(value)
            self._tables[function, path] = value, found and found["numbers"]
            if found and (wanted or last is None or not np.array_equal(last, found["numbers"])):
                self.send({"table": {**found, "path": path, "line": line, "function": function, "event": self.events}})

    def _swap(self, namespace: dict[str, Any], frame: FrameType | None, path: str, numbers: Any) -> None:
        scope = self.scope(namespace, frame)
        local = namespace if frame is None else frame.f_locals
        old = eval(path, namespace, local)
        changed = {path: values.like(old, numbers)}
        # Where the old number of rows was kept in a variable, the new one must be.
        sizes = dict(zip(values.table(old)["numbers"].shape, numbers.shape))  # type: ignore[index]
        for other, value in values.paths(scope):
            if value is old or (type(value) is int and sizes.get(value, value) != value):
                changed[other] = changed[path] if value is old else sizes[value]
        for other, value in changed.items():
            if other.isidentifier():
                (local if other in local else namespace)[other] = value
            elif not other.endswith("]") or isinstance(eval(other.rpartition("[")[0], namespace, local), dict):
                exec(f"{other} = _new", {**namespace, "_new": value}, local)
        if frame is not None and sys.version_info < (3, 13):  # until then, f_locals is only a copy
            ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), 0)

    def statement(self, namespace: dict[str, Any], line: int) -> None:
        """A top-level statement that comes before the learner's own is one event."""
        self.moment(namespace, None, line, afresh=False)
        if self.events < self._most_events:
            self.trail.extend((line, 0))
        if self.plan.details and self.events >= self.plan.details[0]:
            self._describe([["<module>", line]], self.scope(namespace, None), None)
        self.events += 1

    def _detail(self, frame: FrameType, returns: bool, value: Any) -> None:
        assert self.plan.details
        if self.events >= self.plan.details[0]:
            stack = [[outer.f_code.co_name, outer.f_lineno] for outer in self.frames]
            self._describe(stack, self.scope(frame.f_globals, frame), text_of(value) if returns else None)

    def _describe(self, stack: list[Any], scope: dict[str, Any], returned: str | None) -> None:
        assert self.plan.details
        if self.events >= self.plan.details[1]:
            raise Stop("cut")
        hosts = [frame for frame in self.frames if set(shape_of(frame.f_code).loops) & set(self.plan.loops or ())]
        clues = self._read(hosts[-1], self.plan.others or ()) if hosts else {}
        self.send({"detail": [stack, unfolded(scope), returned, [values.numbers(clue) for clue in clues.values()]]})

    def report_results(self) -> None:
        """What the learner left behind. Call this once tracing is off."""
        if self.results is None:
            return
        namespace, frame, value = self.results
        more = {RETURNED: value}
        if self.plan.projection and frame is not None:
            try:
                more[PROJECTED] = eval(self.plan.projection[1], {**namespace, "_X": self._given}, frame.f_locals)
            except Exception as error:
                self.send({"skipped": [0, f"{type(error).__name__}: {error}"]})
        self._tables.clear()
        self.moment(namespace, frame, END, afresh=True, more=more)
        left = {**more, "self": frame and frame.f_locals.get("self")}
        self.send({"returned": {path: values.numbers(part) for path, part in values.paths(left)}})

    def report_lines(self) -> None:
        trail = np.frombuffer(self.trail, np.intc).reshape(-1, 2)
        self.send({"lines": {"loops": list(self.loops.items()), "reads": list(self.visited.items()), "trail": trail}})


def _names_in(value: Any) -> tuple[str, ...]:
    return value.__code__.co_names if type(value) is type(_names_in) else ()
