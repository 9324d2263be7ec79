"""Read a file without running it: which parts may be learners, and which top-level statements each of them needs."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from linviz.debug.rules.names import suggests
from linviz.debug.rules.source import Kind, Source, parsed
from linviz.debug.rules.tracer.running import top_level

MODULE = "<module>"
SOLVERS = {"eig", "eigh", "eigs", "eigsh", "svd", "svds"}
_AXIS_WORDS = re.compile(
    r"pca|(?<!w)eig(?!h\w)|oja|power.?(it|m)|principal|component|sanger|axis\b(?! *[=(])|varian", re.I
)
_SETTINGS = re.compile(r"seed|chdir|\.path\.|environ|set_default|seterr|simplefilter|setrecursionlimit")
CENTRES = re.compile(r"mean|average|cent(er|re)|standardi|scaler|zscore|\bcov\b|corrcoef", re.IGNORECASE)
_ONLY_SHOWS = {"print", "plt", "pyplot", "sns", "display", "pprint", "logging", "ax", "axes", "axs", "fig"}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Scope:
    """A function, a method or one top-level statement."""

    node: ast.stmt
    owner: ast.ClassDef | None = None
    nested: bool = False  # in another function, so it cannot be called from outside

    @property
    def function(self) -> ast.FunctionDef | None:
        return self.node if isinstance(self.node, ast.FunctionDef) else None

    @property
    def name(self) -> str:
        return self.function.name if self.function else MODULE

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def first_line(self) -> int:
        return min(part.lineno for part in (self.node, *getattr(self.node, "decorator_list", ())))

    @property
    def lines(self) -> range:
        return range(self.first_line, (self.node.end_lineno or 0) + 1)

    @cached_property
    def parameters(self) -> list[ast.arg]:
        if self.function is None:
            return []
        bound = self.owner is not None and "staticmethod" not in map(ast.unparse, self.function.decorator_list)
        return [*self.function.args.posonlyargs, *self.function.args.args][bound:]

    @cached_property
    def names(self) -> set[str]:
        return names_in(self.node)

    @cached_property
    def changes(self) -> set[str]:
        return _changed_by(self.node)

    @cached_property
    def free_names(self) -> set[str]:
        """Parameters and local variables are left out, or a function's X would ask for the file's X."""
        if not isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return {node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)}
        free: set[str] = set()
        for part in self.node.body if isinstance(self.node, ast.ClassDef) else [self.node]:
            nodes = list(ast.walk(part))
            own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
            own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
            own -= {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
            own -= {name for n in nodes if isinstance(n, ast.arguments) for name in names_in(n)}
            free |= {n.id for n in nodes if isinstance(n, ast.Name)} - own
        outer = (*getattr(self.node, "bases", ()), *self.node.decorator_list)
        return free.union(*map(names_in, outer))

    @cached_property
    def solves_at(self) -> int:
        """The line of its first call to eig or svd; 0 if it has none."""
        calls = (node for node in _own_nodes(self.node) if isinstance(node, ast.Call))
        return next((call.lineno for call in calls if names_in(call.func) & SOLVERS), 0)

    @cached_property
    def loops(self) -> list[ast.stmt]:
        return [node for node in _own_nodes(self.node) if isinstance(node, ast.For | ast.While)]


@dataclass(frozen=True)
class Learner:
    host: Scope  # it holds the loop, or the call to eig
    kinds: tuple[Kind, ...]  # the likelier first
    is_evident: bool  # its name or its weights' name says that it learns


def names_in(node: ast.AST) -> set[str]:
    named = (part for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute))
    return {part.id if isinstance(part, ast.Name) else part.attr for part in named}


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All that is inside, but for the functions and classes defined there."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _own_nodes(child)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def only_shows(node: ast.AST) -> bool:
    if not isinstance(node, ast.Expr) or isinstance(node.value, ast.Yield | ast.YieldFrom):
        return False
    return not isinstance(node.value, ast.Call | ast.Attribute) or _root(node.value) in _ONLY_SHOWS


def _changed_by(statement: ast.AST) -> set[str]:
    """The names that it binds, and those whose contents it may alter."""
    changed: set[str] = set()
    for node in _own_nodes(statement):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return {node.name}
        if isinstance(node, ast.alias):
            changed.add((node.asname or node.name).partition(".")[0])
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            changed.add(_root(node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and not only_shows(node):
            changed.update(map(_root, node.value.args))
            changed.update([_root(node.value)] if isinstance(node.value.func, ast.Attribute) else [])
    return changed


def _updates(node: ast.AST) -> bool:
    """Whether it makes a variable from its own old value, by more than counting."""
    if isinstance(node, ast.AugAssign):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.BinOp | ast.Call | ast.ListComp | ast.Tuple | ast.List)
    return isinstance(node, ast.Attribute) and node.attr in ("step", "sub_", "add_")


class Outline:
    def __init__(self, source: Source) -> None:
        """Raises SyntaxError."""
        self.source, self.tree = source, parsed(source.code)
        self.statements = [Scope(node) for node in top_level(self.tree)]
        self.functions = list(self._functions(self.tree, None, False))

    def _functions(self, node: ast.AST, owner: ast.ClassDef | None, nested: bool) -> Iterator[Scope]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.FunctionDef):
                yield Scope(child, owner, nested)
                yield from self._functions(child, None, True)
            elif isinstance(child, ast.stmt):
                yield from self._functions(child, child if isinstance(child, ast.ClassDef) else owner, nested)

    def text_of(self, lines: Iterable[int]) -> str:
        return "\n".join(self.source.lines[line - 1] for line in lines)

    def title_of(self, scope: Scope) -> str:
        return scope.title if scope.function else f"the code at {self.source.where(scope.first_line)}"

    def has_line(self, line: int) -> bool:
        return any(line in statement.lines for statement in self.statements)

    def scope_at(self, line: int) -> Scope:
        return next(scope for scope in (*reversed(self.functions), *self.statements) if line in scope.lines)

    def _called_by(self, scope: Scope) -> list[Scope]:
        def is_called(other: Scope) -> bool:
            if other.owner and other.name in ("__init__", "__call__", "forward"):
                return other.owner.name in scope.names or other.name in scope.names
            # Of methods with one name, a class means its own.
            return other.name in scope.names and not (scope.owner and other.owner and self._hides(scope, other))

        is_definition = scope.function is None and isinstance(scope.node, _DEFINITIONS)
        return [] if is_definition else [other for other in self.functions if other is not scope and is_called(other)]

    def _hides(self, caller: Scope, method: Scope) -> bool:
        return method.owner is not caller.owner and any(s.name == method.name for s in self.methods_of(caller.owner))

    def methods_of(self, owner: ast.ClassDef | None) -> list[Scope]:
        """Its own, and then those that it inherits from classes in the file."""
        bases = {ast.unparse(base) for base in owner.bases} - {owner.name} if owner else set()
        inherited = [scope for scope in self.functions if scope.owner and scope.owner.name in bases]
        return [scope for scope in self.functions if owner and scope.owner is owner] + inherited

    @cached_property
    def _reach(self) -> dict[Scope, list[Scope]]:
        calls = {scope: self._called_by(scope) for scope in (*self.functions, *self.statements)}
        reach = {}
        for scope in calls:
            reach[scope] = found = [scope]
            for reached in found:
                found.extend(other for other in calls[reached] if other not in found)
        return reach

    def reached_from(self, scope: Scope) -> list[Scope]:
        """Itself, and every function that it may call."""
        return self._reach[scope]

    def callers(self, scope: Scope) -> list[Scope]:
        """The top-level statements that may lead to it."""
        return [statement for statement in self.statements if scope in self._reach[statement]]

    def needed_for(
        self, targets: list[Scope], names: Iterable[str] = (), given: Collection[str] = ()
    ) -> tuple[int, ...]:
        """The lines of the targets, and of all earlier statements that they or these names depend on.

        The names in `given` have their values already, so what would make them is left out.
        """
        wanted, kept = set(names), set(targets)
        last = targets[-1].first_line if targets else len(self.source.lines)
        earlier = [statement for statement in self.statements if statement.first_line <= last]
        earlier = [statement for statement in earlier if not self._is_replaced(statement, given)]
        while True:
            for statement in kept:
                wanted |= statement.free_names
            more = [s for s in earlier if s not in kept and self._matters(s, wanted, bool(targets))]
            if not more:
                return tuple(sorted(statement.node.lineno for statement in kept))
            kept.update(more)

    def _is_replaced(self, statement: Scope, given: Collection[str]) -> bool:
        """A script's `X = X - X.mean(0)` is a part of its PCA, and must stay."""
        if isinstance(statement.node, _DEFINITIONS) or not (changed := statement.changes & set(given)):
            return False
        reads = isinstance(statement.node, ast.AugAssign) or changed & names_in(
            getattr(statement.node, "value", self.tree)
        )
        return not (reads and CENTRES.search(ast.unparse(statement.node)))

    def script_for(
        self, entry: Scope, kind: Kind, given: Collection[str] = ()
    ) -> tuple[tuple[int, ...], tuple[int, int]]:
        """The statements to run for a learner at the top level, and the span of lines that is its own."""
        targets = self.following_from(entry) if kind == "pca" else [entry]
        return self.needed_for(targets, given=given), (entry.node.lineno, targets[-1].node.lineno)

    def needed_to_call(self, entry: Scope, given: Collection[str] = ()) -> tuple[int, ...]:
        """Its name must mean it, though a later cell may give the name to a library's class or to another version."""
        name = entry.owner.name if entry.owner else entry.name
        later = (statement for statement in self.statements if statement.first_line > entry.first_line)
        rebinding = {each.node.lineno for each in later if name in each.changes}
        return tuple(line for line in self.needed_for([], [name], given) if line not in rebinding)

    def _matters(self, statement: Scope, wanted: set[str], files_own_run: bool) -> bool:
        node = statement.node
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            return True
        if isinstance(node, _DEFINITIONS):
            return bool(_changed_by(node) & wanted)
        if isinstance(node, ast.Expr | ast.Assign) and _SETTINGS.search(
            ast.unparse(getattr(node, "targets", [node])[0])
        ):
            return not only_shows(node)
        changed = _changed_by(node) - self._modules
        changed |= self._modules & {n.asname or n.name for n in ast.walk(node) if isinstance(n, ast.alias)}
        for function in self._reach[statement][1:]:
            local = {argument.arg for argument in ast.walk(function.node) if isinstance(argument, ast.arg)}
            local |= {n.id for n in ast.walk(function.node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
            local -= {name for n in ast.walk(function.node) if isinstance(n, ast.Global) for name in n.names}
            changed |= set().union(*map(_changed_by, getattr(function.node, "body", ()))) - local - self._modules
        return bool(changed & wanted) and (files_own_run or not self._trains(statement))

    @cached_property
    def _modules(self) -> set[str]:
        imports = (node for node in ast.walk(self.tree) if isinstance(node, ast.Import))
        return set().union(*map(_changed_by, imports))

    def _trains(self, statement: Scope) -> bool:
        return any(self._loop_updates(scope) and suggests(scope.title, "learner") for scope in self._reach[statement])

    def following_from(self, statement: Scope) -> list[Scope]:
        """It, and the later statements that use what it makes."""
        found, made = [statement], statement.changes - self._modules
        for later in self.statements[self.statements.index(statement) + 1 :]:
            if later.names & made and not only_shows(later.node) and not isinstance(later.node, _DEFINITIONS):
                found.append(later)
                made |= later.changes - self._modules
        return found

    def _loop_updates(self, scope: Scope) -> int:
        """2 if a loop of its own changes something named like weights, 1 if it changes anything, and otherwise 0."""
        nodes = [node for loop in scope.loops for node in _own_nodes(loop)]
        called = set().union(*(names_in(node.func) for node in nodes if isinstance(node, ast.Call)))
        helpers = [helper for other in self.functions if other.name in called for helper in self._reach[other]]
        updates = [node for node in (*nodes, *(n for h in helpers for n in ast.walk(h.node))) if _updates(node)]
        targets = [
            ast.unparse(t) for node in updates for t in getattr(node, "targets", [getattr(node, "target", node)])
        ]
        named = any(suggests(part.partition("[")[0], "weights") for target in targets for part in target.split(","))
        return 2 if named or any(isinstance(node, ast.Attribute) for node in updates) else int(bool(updates))

    def has_steps(self) -> bool:
        """Whether the file takes the explicit form, and does not merely have a variable of that name."""
        for statement in self.statements:
            node = statement.node
            if "steps" in _changed_by(node) and isinstance(node, ast.FunctionDef | ast.Assign | ast.ImportFrom):
                value = getattr(node, "value", None)
                if value is None or isinstance(value, ast.Name | ast.Attribute | ast.Lambda) or _is_partial(value):
                    return isinstance(node, ast.ImportFrom) or "yield" in self.source.code or bool(statement.function)
        return False

    @cached_property
    def learners(self) -> list[Learner]:
        """The likeliest first."""
        ranked: list[tuple[float, Learner]] = []
        scripts = [statement for statement in self.statements if not isinstance(statement.node, _DEFINITIONS)]
        for host in (*self.functions, *scripts):
            solves = bool(host.solves_at)
            if not solves and not (updates := self._loop_updates(host)):
                continue
            score = 3.0 if solves else 1.5 * updates + 0.5 * (len(host.loops) > 1)
            score += suggests(host.name, "learner") + 0.3 * bool(host.owner and suggests(host.owner.name, "learner"))
            aside = suggests(host.name, "bystander") or suggests(host.name, "by-product")
            aside = aside and not re.search("fit|train|perceptron|scent|pocket|pca", host.name.lower())
            score -= 1.5 * aside
            score += 0.4 * bool(self.callers(host))
            # A loop that only calls another learner again and again is an experiment.
            inner = [other for other in self._reach[host][1:] if suggests(other.name, "learner")]
            score -= 1.6 * any(self._loop_updates(other) == 2 and len(other.loops) > 1 for other in inner)
            text = self.text_of(line for scope in self._reach[host] for line in scope.lines) + host.title
            about_axes = _AXIS_WORDS.search(text) or ("norm" in text and not re.search(r"label|\by\b|target", text))
            about_axes = about_axes and not any(part.arg in ("y", "Y", "labels") for part in host.parameters)
            kinds: tuple[Kind, ...] = ("pca", "classifier") if about_axes else ("classifier", "pca")
            kinds = ("pca",) if solves else kinds
            # A notebook may build a class up over several cells, and the last is the whole one.
            score -= 0.1 * sum(
                other.title == host.title and other.first_line > host.first_line for other in self.functions
            )
            is_evident = not aside and (solves or updates == 2) and score >= 3
            ranked.append((score, Learner(host, kinds, is_evident)))
        return [learner for _, learner in sorted(ranked, key=lambda pair: -pair[0])]

    def entries(self, host: Scope) -> list[Scope]:
        """The functions that call the host, outermost first, and then the host."""
        callers = [scope for scope in self.functions if scope is not host and host in self._reach[scope]]
        return [*sorted(callers, key=lambda scope: -len(self._reach[scope])), host]

    def ways_in(self, host: Scope, kind: Kind) -> list[Scope]:
        """Where the data may come in. A PCA is often spread over functions, and the outermost shows the most."""
        entries = self.entries(host)
        if kind == "classifier":
            return [host, *entries[-2:-1]]
        with_data = [entry for entry in entries if entry.parameters and not suggests(entry.name, "bystander")]
        with_data = [entry for entry in with_data if entry.owner or not host.owner]  # a class is whole in itself
        return list(dict.fromkeys([*with_data[-3:], host]))


def _is_partial(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and "partial" in names_in(value.func)
