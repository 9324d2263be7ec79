"""Gather the edits that can be made to some lines of a file."""

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from linviz.debug.rules.line_edits import Edit, Line
from linviz.debug.rules.names import suggests
from linviz.debug.rules.outline import Outline, only_shows
from linviz.debug.rules.source import Kind, parsed


def _terms(nodes: list[ast.AST], outline: Outline) -> tuple[list[str], list[str]]:
    """The variables of a function, and those with the entries that it takes of them."""
    stored = {ast.unparse(n) for n in ast.walk(outline.tree) if isinstance(getattr(n, "ctx", None), ast.Store)}
    stored |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    named = [ast.unparse(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute)]
    named += [node.arg for node in nodes if isinstance(node, ast.arg)]
    named += sorted(name for name in stored if "self" in named and re.fullmatch(r"self\.\w+", name))
    names = [name for name in dict.fromkeys(named) if name in stored and name not in ("self", "_")]
    entries = [ast.unparse(node) for node in nodes if isinstance(node, ast.Subscript) and len(ast.unparse(node)) < 50]
    entries += sorted(name for name in stored if "self" in named and re.fullmatch(r"self\.\w+\[-?\d]", name))
    return names, [*(name for name in names if not suggests(name, "epochs")), *dict.fromkeys(entries)]


def edits(outline: Outline, lines: Collection[int], kind: Kind) -> list[Edit]:
    """Of these lines, the cheapest first."""
    found: dict[tuple[int, str], float] = {}
    functions = [f"self.{s.name}" if s.owner else s.name for s in outline.functions if len(s.parameters) == 1]
    functions = [name for name in functions if "__" not in name and not suggests(name, "bystander")]
    scopes = {outline.scope_at(line): None for line in lines if outline.has_line(line)}
    script = [node for scope in scopes if not scope.function for node in ast.walk(scope.node)]
    solved = re.search(r"([\w.]+) *, *([\w.]+) *= *[\w.]*eigh?\(", outline.source.code)
    eigenpair = (solved[1], solved[2]) if solved else None
    for scope in scopes:
        nodes = list(ast.walk(scope.node))
        names, factors = _terms(nodes if scope.function else script, outline)
        read = {ast.unparse(n) for n in ast.walk(outline.tree) if isinstance(getattr(n, "ctx", None), ast.Load)}
        read |= {ast.unparse(n.target) for n in nodes if isinstance(n, ast.For | ast.AugAssign)}
        unused = {name for name in names if name not in read and not suggests(name, "by-product")}
        unused |= {name for name in names if name not in read and re.search("grad|^d|last|prev|old", name)}
        shown = {
            line
            for node in nodes
            if isinstance(node, ast.Expr) and only_shows(node) and not isinstance(node.value, ast.BinOp)
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }
        for parent in nodes:
            for node in (
                ast.iter_child_nodes(parent)
                if parent is not scope.node or scope.function
                else [parent, *ast.iter_child_nodes(parent)]
            ):
                number = getattr(node, "lineno", 0)
                if number not in lines or number in shown or outline.scope_at(number) is not scope:
                    continue
                text = outline.source.lines[number - 1]
                nearby = " ".join(outline.source.lines[max(number - 3, 0) : number + 2])
                line = Line(number, text.encode(), kind, names, unused, factors, functions, nearby, eigenpair)
                made = (
                    line.of_expression(node, parent)
                    if isinstance(node, ast.expr) and line.holds(node)
                    else line.of_statement(node)
                )
                brackets = line.moved_brackets() if isinstance(node, ast.stmt) else ()
                for cost, _, text in (*made, *brackets, *_indentation(node, parent, outline)):
                    found[number, text] = min(cost, found.get((number, text), cost))
    distinct: dict[tuple[int, str], Edit] = {}
    for edit in sorted((Edit(cost, *key) for key, cost in found.items()), key=lambda edit: edit.cost):
        old, new = _meaning(outline.source.lines[edit.line - 1]), _meaning(edit.text)
        if (new and new != old) or (not old and edit.text != outline.source.lines[edit.line - 1]):
            distinct.setdefault((edit.line, new or edit.text), edit)
    return list(distinct.values())


@lru_cache(64)
def _meaning(line: str) -> str:
    """The same for lines that differ only in idle brackets. Empty if the line cannot be read by itself."""
    code = line.strip()
    for whole in (code, f"{code}\n pass", f"if 1: pass\n{code}\n pass"):
        with suppress(SyntaxError):
            return line[: line.index(code)] + ast.dump(parsed(whole))
    return ""


def _indentation(node: ast.AST, parent: ast.AST, outline: Outline) -> Iterator[Edit]:
    """The last line of a block may belong after it, and the line after a block in it."""
    body = getattr(parent, "body", None)
    if (
        not isinstance(node, ast.stmt)
        or not isinstance(body, list)
        or node not in body
        or node.lineno != node.end_lineno
    ):
        return
    lines, place = outline.source.lines, body.index(node)

    def level_with(other: ast.stmt) -> Edit:
        indent = lines[other.lineno - 1][: other.col_offset]
        return Edit(0.7, node.lineno, indent + lines[node.lineno - 1].lstrip())

    if place and node is body[-1] and isinstance(parent, ast.For | ast.While | ast.If):
        yield level_with(parent)
    if place and isinstance(before := body[place - 1], ast.For | ast.While | ast.If):
        yield level_with((before.orelse or before.body)[-1])
