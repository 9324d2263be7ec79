"""The small language of conditions and watches. It is evaluated on a whole block of steps at once.

Every value is a float, one for each step, and there are no loops, so the work is bounded by the length of the text.
"""

import ast
import difflib
import re
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from linviz.data import Bools, Floats
from linviz.engine import Block, Measure, Run, Stepper
from linviz.errors import InputError

MOST_CHARACTERS = 200

_SPELLINGS = str.maketrans({"−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "^": "**"})


def true(values: Any) -> Bools:
    """Neither 0 nor NaN."""
    return np.asarray(np.abs(values) > 0)


_SUMS = {ast.Add: np.add, ast.Sub: np.subtract, ast.USub: np.negative, ast.UAdd: np.positive}
_PRODUCTS = {ast.Mult: np.multiply, ast.Div: np.divide, ast.FloorDiv: np.floor_divide, ast.Mod: np.mod}
_ORDER = {ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal}
_TRUTH = {ast.Eq: np.equal, ast.NotEq: np.not_equal, ast.Not: lambda values: ~true(values)}
_OPERATORS: dict[Any, Any] = {**_SUMS, **_PRODUCTS, ast.Pow: np.power, **_ORDER, **_TRUTH}
FUNCTIONS: dict[str, np.ufunc] = {name: getattr(np, name) for name in ("abs", "sqrt", "log", "exp", "sign")}
FUNCTIONS |= {"round": np.rint, "min": np.minimum, "max": np.maximum}


def row_numbers(stepper: Stepper[Any], block: Block) -> Floats:
    """The row that caused each step, as it is numbered on screen, or 0."""
    numbers = stepper.data.row_numbers
    return np.where(block.sample < 0, 0.0, block.sample + 1 if numbers is None else numbers[block.sample])


def quantities(stepper: Stepper[Any]) -> dict[str, Measure]:
    """Every name that an expression may use, apart from w."""
    epochs = dict.fromkeys(("epoch", stepper.chapter or "epoch"), lambda block: block.epoch.astype(float))
    places: dict[str, Measure] = {"step": lambda block: block.step.astype(float), **epochs}
    return stepper.measures() | places | {"row": partial(row_numbers, stepper)}


def vocabulary(run: Run) -> str:
    last = run.newest.weights.size - 1
    return ", ".join([*quantities(run.stepper), f"w[0] to w[{last}]" if last else "w[0]"])


class _Evaluator(SimpleEval):  # type: ignore[misc]
    """Only the nodes listed here exist. Python's own `and`, `if` and chains would ask an array for one truth."""

    def __init__(self, value_of: Callable[[str], Floats], weights: Floats) -> None:
        super().__init__(_OPERATORS, FUNCTIONS, lambda node: value_of(node.id))
        self._weights = weights
        kept = {node: self.nodes[node] for node in (ast.Name, ast.UnaryOp, ast.BinOp)}
        self.nodes: dict[type, Callable[[Any], Any]] = kept | {
            ast.Constant: self._number,
            ast.BoolOp: self._joined,
            ast.Compare: self._compared,
            ast.IfExp: lambda node: np.where(true(self._eval(node.test)), *map(self._eval, (node.body, node.orelse))),
            ast.Call: self._called,
            ast.Subscript: self._weight,
        }

    def _eval(self, node: ast.AST) -> Floats:
        return np.asarray(super()._eval(node), float)

    def _number(self, node: ast.Constant) -> float:
        if not isinstance(node.value, int | float):
            raise InputError("Only numbers can be used, not text or other values.")
        return node.value

    def _joined(self, node: ast.BoolOp) -> Bools:
        join = np.logical_and if isinstance(node.op, ast.And) else np.logical_or
        return reduce(join, [true(self._eval(value)) for value in node.values])

    def _compared(self, node: ast.Compare) -> Any:
        if any(type(op) not in _OPERATORS for op in node.ops):
            raise InputError("Compare with <, <=, ==, !=, >= or >.")
        pairs = pairwise(map(self._eval, (node.left, *node.comparators)))
        truths = [self.operators[type(op)](*pair) for op, pair in zip(node.ops, pairs, strict=True)]
        return reduce(np.logical_and, truths)

    def _called(self, node: ast.Call) -> Any:
        name = ast.unparse(node.func)
        if name not in FUNCTIONS:
            raise InputError(f"There is no function “{name}”. The functions are {', '.join(FUNCTIONS)}.")
        function = FUNCTIONS[name]
        if node.keywords or len(node.args) != function.nin:
            raise InputError(f"{name} takes {('one number', 'two numbers')[function.nin - 1]}.")
        return function(*map(self._eval, node.args))

    def _weight(self, node: ast.Subscript) -> Floats:
        size, index = self._weights.shape[1], ast.unparse(node.slice)
        if ast.unparse(node.value) != "w":
            raise InputError("Only w takes an index, as in w[0].")
        if not index.removeprefix("-").isdecimal() or not -size <= int(index) < size:
            raise InputError(f"There is no w[{index}]: the weights are w[0] to w[{size - 1}].")
        return self._weights[:, int(index)]


class Expression:
    """Making one checks it against the run, so `of` never refuses."""

    def __init__(self, text: str, run: Run) -> None:
        self._run = run
        self._quantities: Mapping[str, Measure] = quantities(run.stepper)
        self._tree = _parsed(text)
        try:
            self._evaluate(self._check_name, np.zeros((1, run.newest.weights.size)))
        except InvalidExpression:
            allowed = "numbers, names, + − * / // % **, comparisons, and, or, not and functions"
            raise InputError(f"Only {allowed} can be used.") from None

    def _check_name(self, name: str) -> Floats:
        if name in self._quantities:
            return np.zeros(1)
        if name == "w" or name in FUNCTIONS:
            raise InputError("w needs an index, as in w[0]." if name == "w" else f"{name} is a function: {name}(…).")
        guess = "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(name, self._quantities, 1))
        raise InputError(f"There is no “{name}” in this run.{guess} The names are {vocabulary(self._run)}.")

    @np.errstate(all="ignore")
    def _evaluate(self, value_of: Callable[[str], Floats], weights: Floats) -> Floats:
        return np.broadcast_to(_Evaluator(value_of, weights).eval("", self._tree), len(weights))

    def of(self, block: Block) -> Floats:
        value_of = cache(lambda name: self._quantities[name](block))
        return self._evaluate(value_of, block.weights.reshape(len(block.step), -1))


def _parsed(text: str) -> ast.expr:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"An expression may have at most {MOST_CHARACTERS} characters.")
    source = " ".join(text.translate(_SPELLINGS).split())
    if not source:
        raise InputError("Type an expression, such as step > 10.")
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, MemoryError):  # the parser reports deep nesting as a lack of memory
        hint = " To compare, write ==." if re.search("[^<>=!]=[^=]", source) else ""
        raise InputError(f"This is not a whole expression.{hint}") from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > 100:
        raise InputError("An expression may have at most 100 parts.")
    return tree
