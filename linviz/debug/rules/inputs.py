"""What a learner needs beside its parameters: a command line, unset attributes, or globals from a missing file."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from linviz.debug.rules.names import suggests
from linviz.debug.rules.outline import Outline, Scope
from linviz.debug.rules.source import Kind, Source

_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data")
_MOST_SOURCES = 4  # variables of a PCA script that are tried as its data


@dataclass(frozen=True)
class Inputs:
    attributes: tuple[str, ...] = ()
    globals: tuple[str, ...] = ()
    skips_constructor: bool = False
    literals: Mapping[str, str] = field(default_factory=dict)  # that the constructor would give to attributes


def command_line(source: Source) -> tuple[str, ...]:
    """For a script that takes the names of its files as arguments: the data beside it, and then names to write to."""
    count = max(map(int, re.findall(r"\bargv\[(\d)]", source.code)), default=0)
    beside = source.path.absolute().parent.iterdir() if count else ()
    names = sorted(path.name for path in beside if path.suffix.lower() in _DATA_SUFFIXES)
    names.sort(key=lambda name: ("train" not in name.lower(), not re.search("data|input|test", name.lower())))
    tests = [name for name in names[1:] if "test" in name.lower()]
    return (names[0], *tests[:1], *(f"output{k}.txt" for k in range(count)))[:count] if names else ()


def input_sets(outline: Outline, entry: Scope, kind: Kind, failed: Collection[int]) -> Iterator[Inputs]:
    """The likeliest first. `failed` has the lines of the top-level statements that could not run."""
    if entry.function is not None:
        makers = [method for method in outline.methods_of(entry.owner) if method.name == "__init__"][:1]
        made = [scope for maker in makers for scope in outline.reached_from(maker)]
        yield Inputs()
        if unset := _unset(outline, entry, made):
            yield Inputs(unset)
        if makers and entry not in makers:  # it may read a file, or want a table with certain columns
            yield Inputs(_unset(outline, entry, []), skips_constructor=True, literals=_literals(makers[0]))
    lost = [name for each in outline.statements if each.node.lineno in failed for name in sorted(each.changes)]
    if kind == "pca" and entry.function is None:
        # The earlier its data comes in, the more of its work is judged.
        yield from (Inputs(globals=(name,)) for name in list(dict.fromkeys(lost))[:_MOST_SOURCES])
    elif data := _data_among(lost, outline, entry):
        yield Inputs(globals=data)


def _data_among(lost: list[str], outline: Outline, entry: Scope) -> tuple[str, ...]:
    """The rest, such as the weights and the number of rows, can be made from these."""
    read = set().union(*(scope.free_names for scope in outline.reached_from(entry)))
    data = (name for name in lost if name in read and (suggests(name, "points") or suggests(name, "labels")))
    return tuple(name for name in dict.fromkeys(data) if not suggests(name, "count"))


def _own_attribute(node: ast.AST) -> str:
    is_own = isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "self"
    return node.attr if is_own and isinstance(node, ast.Attribute) else ""


def _unset(outline: Outline, entry: Scope, made: list[Scope]) -> tuple[str, ...]:
    """The attributes that the method reads, and that neither it nor those in `made` give a first value."""
    if entry.owner is None:
        return ()
    reached = outline.reached_from(entry)
    known = {method.name for method in outline.methods_of(entry.owner)}
    for node in (node for scope in (*made, *reached) for node in ast.walk(scope.node)):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and ast.unparse(node.value) != "None":
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            whole = (part for target in targets for part in getattr(target, "elts", [target]))
            known |= set(map(_own_attribute, whole)) - set(map(_own_attribute, ast.walk(node.value)))
    if any(ast.unparse(base) != "object" for base in entry.owner.bases):
        return ()  # they may be inherited
    read = (_own_attribute(node) for scope in reached for node in ast.walk(scope.node))
    # One that the file never sets anywhere is a fault, and not an input.
    stored = {
        node.attr for node in ast.walk(outline.tree) if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store
    }
    unset = [name for name in dict.fromkeys(read) if name in stored - known]
    in_class = {
        target.id for node in entry.owner.body for target in getattr(node, "targets", ()) if hasattr(target, "id")
    }
    return tuple(name for name in unset if name not in in_class or suggests(name, "points") or suggests(name, "labels"))


def _literals(maker: Scope) -> dict[str, str]:
    found = {}
    for node in ast.walk(maker.node):
        match node:
            case ast.Assign([target], ast.Constant(int() | float()) | ast.List([]) as value) if _own_attribute(target):
                found[_own_attribute(target)] = ast.unparse(value)
    return found
