"""Small edits to one line, of the kinds by which people slip. The likelier a slip, the lower its cost."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from linviz.debug.rules.names import suggests
from linviz.debug.rules.source import Kind

SIMPLIFIES = 2.0  # an edit that costs this much may turn one sound method into another

_OPERATORS: dict[str, dict[str, float]] = {
    "+": {"-": 0, "*": 1.2}, "-": {"+": 0, "*": 1.3, "/": 1.5}, "*": {"+": 1, "/": 0.8, "@": 0.8, "-": 1.2, "**": 1.5},
    "/": {"*": 0.8, "-": 1.4}, "//": {"/": 0.3}, "@": {"*": 1}, "**": {"*": 1}, "^": {"**": 0.3}, "%": {"/": 1.5},
    "+=": {"-=": 0, "=": 0.8, "*=": 1.6}, "-=": {"+=": 0, "=": 0.9, "/=": 1.4}, "*=": {"+=": 1, "/=": 0.8, "-=": 1},
    "/=": {"*=": 0.9, "-=": 1.2}, "=": {"+=": 0.1, "-=": 0.2, "/=": 1.5},
    "<": {"<=": 0, ">": 0.2, ">=": 0.5, "!=": 1}, "<=": {">": 0.3, ">=": 0.2, "<": 0.6, "==": 1.2},
    ">": {">=": 0.1, "<": 0.2, "<=": 0.2, "!=": 0.5, "==": 0.9}, ">=": {"<=": 0.2, "<": 0.3, ">": 0.6, "==": 1.2},
    "==": {"!=": 0.1, "<=": 0.7, ">=": 0.9, ">": 1, "<": 1}, "!=": {"==": 0.1, "<": 1.3, ">": 1.3},
    "and": {"or": 0.4}, "or": {"and": 0.4},
}  # fmt: skip
_CONFUSED = (
    ("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sum", "mean"), ("any", "all"), ("zeros", "ones"),
    ("std", "var"), ("mean", "median"), ("mean", "std"), ("dot", "multiply"), ("dot", "outer"), ("inner", "outer"),
    ("add", "subtract"), ("sort", "argsort"), ("hstack", "vstack"), ("fliplr", "flipud"), ("exp", "log"),
    ("column_stack", "vstack"), ("add_", "sub_"), ("mean", "max"), ("mean", "min"),
)  # fmt: skip
_REDUCTIONS = {"mean", "sum", "std", "var", "average", "norm", "flip", "max", "min"}
_SOUND_TO_DROP = {"abs", "absolute", "fabs", "sign", "int", "transpose", "sqrt", "sigmoid"}


class Edit(NamedTuple):
    cost: float
    line: int
    text: str  # the whole line as it becomes


@dataclass(frozen=True)
class Line:
    number: int
    bytes: bytes  # ast counts columns in bytes
    kind: Kind
    names: list[str]  # the variables nearby
    unused: set[str]  # those that are never read
    factors: list[str]  # those, and the entries that are taken of them
    functions: list[str]  # the file's own, of one argument
    nearby: str  # the lines above and below, which often do the same for the bias, or in the other branch
    eigenpair: tuple[str, str] | None  # the names that are given to what eig returns

    @cached_property
    def beside(self) -> set[str]:
        return set(re.findall(r"[\w.]+", self.nearby))

    def holds(self, node: ast.AST) -> bool:
        return getattr(node, "lineno", 0) == getattr(node, "end_lineno", 0) == self.number

    def text(self, node: ast.expr) -> str:
        return self.bytes[node.col_offset : node.end_col_offset].decode()

    def operand(self, node: ast.expr) -> str:
        loose = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.IfExp | ast.BoolOp)
        return f"({self.text(node)})" if loose else self.text(node)

    def _spliced(self, cost: float, start: int, end: int | None, text: str) -> Edit:
        return Edit(cost, self.number, (self.bytes[:start] + text.encode() + self.bytes[end:]).decode())

    def put(self, cost: float, node: ast.expr | ast.stmt, text: str) -> Edit:
        return self._spliced(cost, node.col_offset, node.end_col_offset, text)

    def operators(self, left: ast.expr, right: ast.expr) -> Iterator[Edit]:
        if getattr(left, "end_lineno", 0) != self.number or right.lineno != self.number:
            return
        start = left.end_col_offset or 0
        between = self.bytes[start : right.col_offset].decode()
        old = between.strip("() \t")
        for new, cost in _OPERATORS.get(old, {}).items():
            yield self._spliced(cost, start, right.col_offset, between.replace(old, new))

    def swapped(self, cost: float, first: ast.expr, second: ast.expr) -> Edit:
        between = self.bytes[first.end_col_offset : second.col_offset].decode()
        return self._spliced(
            cost, first.col_offset, second.end_col_offset, self.text(second) + between + self.text(first)
        )

    def moved_brackets(self) -> Iterator[Edit]:
        """A closing bracket comes one or two terms too soon, or too late."""
        text = self.bytes.decode()
        code = text.partition("#")[0].rstrip().removesuffix(":")
        ends = [found.start() for found in re.finditer(r"(?<=[\w)\]])(\s*[-+*/@](?!=)|\s*$)", code)]
        for old in (place for place, letter in enumerate(code) if letter == ")"):
            for new in [end for end in ends if end < old][-2:] + [end for end in ends if end > old + 1][:2]:
                moved = (
                    f"{text[:new]}){text[new:old]}{text[old + 1 :]}"
                    if new < old
                    else f"{text[:old]}{text[old + 1 : new]}){text[new:]}"
                )
                yield Edit(0.6, self.number, moved)

    def of_statement(self, node: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                # To spoil a count is to switch off whatever it steers.
                is_count = isinstance(node, ast.Assign) and suggests(ast.unparse(target), "count")
                yield from (
                    edit._replace(cost=edit.cost + SIMPLIFIES * is_count) for edit in self.operators(target, value)
                )
                if self.holds(node):
                    yield from self._of_value(target, value, isinstance(node, ast.AugAssign))
            case ast.Return(value) if value and self.holds(node):
                yield from self._of_value(None, value, False)
            case ast.If(test) | ast.While(test) if self.holds(test):
                is_switch = isinstance(test, ast.Attribute)
                cost = SIMPLIFIES if is_switch else 0.3 if isinstance(test, ast.Name) else 0.9
                yield self.put(cost, test, f"not {self.operand(test)}")
            case ast.Expr(ast.Attribute() as method) if self.holds(node):
                yield self.put(0, method, f"{self.text(method)}()")
            case ast.Expr(ast.BinOp(ast.Name() | ast.Attribute() as first) as value) if self.holds(node):
                yield self.put(0, value, f"{self.text(first)} = {self.text(value)}")  # it is worked out, and then lost
            case ast.Break() | ast.Continue() if self.holds(node):
                yield self.put(1, node, "continue" if isinstance(node, ast.Break) else "break")

    def _of_value(self, target: ast.expr | None, value: ast.expr, adds: bool) -> Iterator[Edit]:
        """Something has been left out of the whole."""
        text, whole = self.text(value), self.operand(value)
        if isinstance(value, ast.Constant | ast.List | ast.Tuple | ast.ListComp):
            return
        yield self.put(1.1, value, f"-{whole}")
        if target is not None and not adds and self.text(target) not in re.findall(r"[\w.]+", text):
            yield from (self.put(1.3, value, f"{self.text(target)} {sign} {whole}") for sign in "+-")
        if self.kind == "pca":
            yield self.put(1.2, value, f"{whole} - {whole}.mean(axis=0)")
            yield self.put(1.2, value, f"{whole} / np.linalg.norm({text})")
        yield self.put(0.8 if isinstance(value, ast.Name | ast.Attribute) else 3, value, f"{whole}.copy()")
        yield from (self.put(1.3, value, f"{name}({text})") for name in self.functions)

    def of_expression(self, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
        text = self.text(node)
        match node:
            case ast.BinOp(left, operator, right):
                yield from self._of_operation(node, left, operator, right)
            case ast.Compare(left, _, [right]):
                yield from self.operators(left, right)
                for factor in self.factors:
                    yield self.put(0.7 if _is_label(factor) else 1.8, left, f"{factor} * {self.operand(left)}")
            case ast.BoolOp(_, [left, right, *_]):
                yield from self.operators(left, right)
            case ast.UnaryOp(ast.USub() | ast.Not(), operand):
                yield self.put(0.3, node, self.text(operand))
                yield from [self.put(0.5, node, "0")] * (text == "-1")
            case ast.IfExp(_, body, other):
                yield self.swapped(0.5, body, other)
            case ast.Tuple([first, second, *rest]) if self.holds(second):
                yield self.swapped(0.7, first, second)
                yield from [self.swapped(0.9, second, rest[0])] if rest else []
            case ast.Constant(bool(value)):
                yield self.put(SIMPLIFIES if isinstance(parent, ast.arguments) else 0.5, node, str(not value))
            case ast.Constant(int(value) | float(value)) if value in (0, 1, 2, 0.5):
                others = {0: (1, -1, 0.5), 1: (0, -1, 2), 2: (1, 0.5), 0.5: (0,)}[value]
                others = others[1:] if value == 1 and isinstance(parent, ast.AugAssign) else others  # not `+= 0`
                yield from (self.put(0.6 + 0.1 * place, node, str(other)) for place, other in enumerate(others))
                if isinstance(parent, ast.Subscript):
                    yield from (self.put(1, node, name) for name in self.names if len(name) < 4)
            case ast.Call():
                yield from self._of_call(node)
            case ast.Subscript():
                yield from self._of_subscript(node)
            case ast.Attribute(value, "T"):
                yield self.put(0.7, node, self.text(value))
        if isinstance(node, ast.Attribute) and node.attr[-1].isdigit():  # a column of a data frame's row
            yield from (self.put(0.6, node, text[:-1] + digit) for digit in "0123")
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and isinstance(parent, ast.Subscript):
            yield from (self.put(0.7, node, re.sub(r"\d", digit, text)) for digit in "0123")
        is_called = isinstance(parent, ast.Call) and parent.func is node
        if isinstance(node, ast.Name | ast.Attribute) and text in self.names and not is_called:
            yield from self._of_name(node, parent)
        is_term = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp) and not is_called
        is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
        if is_term and is_read and not isinstance(parent, ast.Attribute | ast.Expr):
            yield from self._of_term(node, parent)

    def _of_name(self, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
        text = self.text(node)
        is_index = isinstance(parent, ast.Subscript) and parent.value is not node
        for name in self.names:
            alike = name[:1] == text[:1] or name[-1] == text[-1] or len(name) == len(text)
            is_twin = len(name) == len(text) > 1 and sum(a != b for a, b in zip(name, text, strict=True)) == 1
            cost = 1.0 if is_twin else 1.4 if is_index and len(name) < 4 else SIMPLIFIES
            # What is worked out and then never used was meant to be.
            if name != text:
                yield self.put((0.3 if name in self.unused else cost) + 0.4 * (not alike), node, name)
        if isinstance(parent, ast.Tuple):
            yield self.put(0.8, node, f"{text}.copy()")
        if _is_label(text):  # the prediction, where the label was meant
            yield from (self.put(1.1, node, other) for other in self.factors if _is_label(other) and other != text)
        if self.eigenpair and text == self.eigenpair[1]:
            yield self.put(1.0, node, f"{text}[:, (-{self.eigenpair[0]}).argsort()]")
        if not isinstance(parent, ast.Subscript):
            indices = re.findall(r"\[[^][]+]", self.bytes.decode())
            yield from (self.put(0.9, node, text + index) for index in dict.fromkeys(indices))
        if is_index:
            yield from (self.put(1.4, node, f"{text} {sign} 1") for sign in "+-")
        if isinstance(parent, ast.Attribute):
            yield self.put(0.9 if self.kind == "pca" else 1.5, node, f"{text}.T")

    def _of_term(self, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
        """Something has been left out beside it."""
        term = self.operand(node)
        if isinstance(parent, ast.Subscript | ast.Slice):
            return
        if isinstance(node, ast.BinOp | ast.Call):
            yield from (self.put(0.8, node, name) for name in sorted(self.unused))
        if self.kind == "pca" or isinstance(parent, ast.Call) or isinstance(getattr(parent, "op", None), ast.MatMult):
            yield self.put(1.0 if self.kind == "pca" else 1.5, node, f"{term}.T")
        is_exponent = isinstance(parent, ast.Call) and self.text(parent.func).endswith(("exp", "sort"))
        if is_exponent or not isinstance(node, ast.BinOp):
            yield self.put(0 if is_exponent else 0.8 if isinstance(parent, ast.keyword) else 1.3, node, f"-{term}")
        if not isinstance(node, ast.BinOp):
            yield self.put(0.5 if "sort" in term else 1.8, node, f"{term}[::-1]")
            yield self.put(1.9, node, f"abs({term})")
        if re.search("dot|@|inner|matmul", term) and isinstance(getattr(parent, "op", None), ast.Mult):
            yield from (self.put(0.7, node, f"({self.text(node)} + {name})") for name in self.factors if _is_bias(name))
        is_whole = not isinstance(parent, ast.BinOp) or isinstance(parent.op, ast.Add | ast.Sub)
        for factor in self.factors if is_whole else ():
            bracket = "({})" if isinstance(parent, ast.BinOp) else "{}"
            if factor != self.text(node):
                is_near = _is_label(factor) or factor in re.findall(r"[\w.]+", self.bytes.decode())
                is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
                cost = (
                    1.7
                    - (0.5 if is_near else 0.4 * (factor in self.beside))
                    - 0.3 * (is_product or suggests(term, "rate"))
                    - 0.2 * suggests(factor.partition("[")[0], "points")
                )
                yield self.put(cost, node, f"{self.text(node) if is_product else term} * {factor}")
                yield self.put(
                    (0.7 if "dot" in term or "@" in term else 1.3) if _is_bias(factor) else 2.4,
                    node,
                    f"{self.text(node)} + {factor}",
                )
                yield self.put(
                    1.2 if re.search("mean|mu|avg", factor) or _is_label(factor) else 2.4,
                    node,
                    bracket.format(f"{term} - {factor}"),
                )
                yield self.put(1.5 if re.search("norm|len|std", factor) else 2.7, node, f"{term} / {factor}")
        if is_whole and suggests(term, "weights"):  # the shrinking that a penalty brings
            yield from (self.put(1, node, f"{each} * {term}") for each in re.findall(r"\(1\S* *-[^()]+\)", self.nearby))
        if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Div) and node is parent.right:
            yield from (self.put(1.1, node, f"({term} * {name})") for name in self.names if name in self.beside)
        yield from (self.put(1.8, node, f"{name}({self.text(node)})") for name in self.functions if is_whole)

    def _of_operation(self, node: ast.expr, left: ast.expr, operator: ast.operator, right: ast.expr) -> Iterator[Edit]:
        yield from self.operators(left, right)
        if isinstance(operator, ast.Sub | ast.Div | ast.MatMult):
            sign = {ast.Sub: "-", ast.Div: "/", ast.MatMult: "@"}[type(operator)]
            yield self.put(0.05 if sign == "-" else 1, node, f"{self.text(right)} {sign} {self.operand(left)}")
        by_one = isinstance(right, ast.Constant) and (right.value == 1 or isinstance(operator, ast.Pow))
        yield self.put(0.5 if by_one else SIMPLIFIES, node, self.text(left))
        yield self.put(SIMPLIFIES, node, self.text(right))
        if isinstance(operator, ast.Mult):
            yield self.put(1.1, node, f"np.dot({self.text(left)}, {self.text(right)})")
        if isinstance(operator, ast.Add | ast.Sub):
            # Brackets that close at the end of the sum, opened after any operator of its first term; and the reverse.
            for part in ast.walk(left):
                if isinstance(part, ast.BinOp) and part.col_offset == left.col_offset:
                    yield self._bracketed(part.right, node)
            for part in ast.walk(right):
                if isinstance(part, ast.BinOp) and part.col_offset == right.col_offset:
                    yield self._bracketed(left if not isinstance(left, ast.BinOp) else left.right, part.left)
                    yield self._bracketed(left, part.left)
            if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):
                yield self._bracketed(left.right, right.left)
        for side in (left, right):
            start, end = side.col_offset - 1, (side.end_col_offset or 0) + 1
            if isinstance(side, ast.BinOp) and self.bytes[start:end] == f"({self.text(side)})".encode():
                yield self._spliced(1, start, end, self.text(side))

    def _bracketed(self, first: ast.expr, last: ast.expr) -> Edit:
        inside = self.bytes[first.col_offset : last.end_col_offset].decode()
        return self._spliced(0.4, first.col_offset, last.end_col_offset, f"({inside})")

    def _of_call(self, call: ast.Call) -> Iterator[Edit]:
        function, text = self.text(call.func), self.text(call)
        name, keywords = function.rpartition(".")[2], {keyword.arg for keyword in call.keywords}
        for pair in _CONFUSED:
            if name in pair:
                yield self.put(0.9, call.func, function.removesuffix(name) + pair[pair[0] == name])
        additions = ["axis=0", "axis=1"] * (name in _REDUCTIONS and "axis" not in keywords)
        additions += ["rowvar=False"] * (name in ("cov", "corrcoef") and "rowvar" not in keywords)
        additions += ["reverse=True"] * (name in ("sort", "sorted") and "reverse" not in keywords)
        additions += ["descending=True"] * (name == "argsort")
        comma = ", " * bool(call.args or keywords)
        yield from (self.put(0.3, call, f"{text[:-1]}{comma}{addition})") for addition in additions)
        if len(call.args) > 1:
            yield from (self.swapped(0.8, *call.args[k : k + 2]) for k in range(len(call.args) - 1))
        if name == "range" and call.args:
            bound = call.args[min(len(call.args), 2) - 1]
            yield self.put(0.7, bound, f"{self.text(bound)} + 1")
        elif call.args:
            yield self.put(0.9 if name in _SOUND_TO_DROP else SIMPLIFIES, call, self.operand(call.args[0]))
        if isinstance(call.func, ast.Attribute):
            yield self.put(0.9 if name in _SOUND_TO_DROP else SIMPLIFIES, call, self.text(call.func.value))
        yield from (self.put(SIMPLIFIES, call.func, other) for other in self.functions if function in self.functions)

    def _of_subscript(self, node: ast.Subscript) -> Iterator[Edit]:
        held, index = self.operand(node.value), self.text(node.slice)
        if isinstance(node.slice, ast.Tuple):
            yield from (self.put(0.8, node, f"{held}[{self.text(part)}]") for part in node.slice.elts)
            yield self.put(0.9, node, f"{held}[{self.text(node.slice.elts[-1])}].T")
        else:
            yield self.put(0.4 if self.kind == "pca" else 1.5, node, f"{held}[:, {index}]")
            yield self.put(1.1 if self.kind == "pca" else 2.5, node, f"{held}[:, {index}].T")
        others = (factor.partition("[")[2] for factor in self.factors if factor.count("[") == 1 and ":" in factor)
        yield from (self.put(1.1, node, f"{held}[{other}") for other in dict.fromkeys(others))
        yield from (self.put(0.8, node.slice, other) for other in re.findall(r"\[([^][]+)]", self.nearby))
        yield self.put(0.5 if "::-1" in index else SIMPLIFIES, node, held)
        for part in node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]:
            if isinstance(part, ast.Slice) and not part.step:
                lower, upper = (self.text(bound) if bound else "" for bound in (part.lower, part.upper))
                bounds = {f"{upper}:{lower}", "1:", ":-1", f":{lower.lstrip('-')}", f"-{upper}:", f":{upper}"}
                yield from (self.put(0.8, part, other) for other in sorted(bounds))
                yield from (self.put(0.9, part, f":{bound}") for bound in re.findall(r"[a-zA-Z_][\w.]*", upper))


def _is_bias(term: str) -> bool:
    return suggests(term, "bias") or (suggests(term, "weights") and term.endswith(("[0]", "[-1]")))


def _is_label(term: str) -> bool:
    return suggests(term.partition("[")[0], "labels")
