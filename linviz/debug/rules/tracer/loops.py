"""The loops of a function, read from its bytecode, since a function typed at a prompt has no source."""

from __future__ import annotations

import dis
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

_JUMPS = {*dis.hasjrel, *dis.hasjabs}
_READS = ("LOAD_FAST", "LOAD_NAME", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR", "LOAD_METHOD")


class Shape(NamedTuple):
    loops: dict[int, int]  # the last line of each loop, by its first
    reads: dict[int, list[str]]  # the names that each line reads


def shape_of(code: CodeType) -> Shape:
    return _shape_of(code, tuple(dis.findlinestarts(code)))  # code on other lines can compare as equal


@lru_cache(256)
def _shape_of(code: CodeType, starts: tuple[tuple[int, int | None], ...]) -> Shape:
    line_from, lines, line, before = dict(starts), {}, code.co_firstlineno, ""
    ends: dict[int, int] = {}  # the last offset of each loop, by its first
    reads: dict[int, list[str]] = {}
    for step in dis.get_instructions(code):
        lines[step.offset] = line = line_from.get(step.offset) or line
        if step.opname == "FOR_ITER":
            ends[step.offset] = step.argval - 1
        # Handlers are kept at the end, and jump back into the flow without being loops.
        elif step.opcode in _JUMPS and step.argval < step.offset and before != "POP_EXCEPT":
            ends[step.argval] = max(step.offset, ends.get(step.argval, 0))
        if step.opname.startswith(_READS):
            reads.setdefault(line, []).extend(step.argval if isinstance(step.argval, tuple) else [step.argval])
        elif isinstance(step.argval, CodeType):
            reads.setdefault(line, []).extend((*step.argval.co_names, *step.argval.co_freevars))
        before = step.opname
    loops: dict[int, int] = {}
    for first, last in ends.items():
        inside = [line for offset, line in lines.items() if first <= offset <= last]
        loops[min(inside)] = max(*inside, loops.get(min(inside), 0))
    return Shape(loops, reads)
