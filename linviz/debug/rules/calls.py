"""Ways to call a learner that the file itself does not call. Each is a Python expression in `_X` and `_y`."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

from linviz.debug.rules.inputs import Inputs
from linviz.debug.rules.names import suggests, words
from linviz.debug.rules.outline import Outline, Scope, names_in
from linviz.debug.rules.source import Kind

Options = list[tuple[float, str]]  # how unusual each is, and its expression

_ONES = "_np.ones(len(_X))"
_TENSOR = "__import__('torch').tensor({}, dtype=__import__('torch').float32)"
_FRAME = "__import__('pandas').DataFrame({})"
_CENTRED = "(_X - _X.mean(0))"
_COVARIANCE = f"({_CENTRED}.T @ {_CENTRED} / len(_X))"
_SIGNS_OF = {
    "torch": r"torch|\.t\(\)|\.backward|\.mm\(",
    "pandas": r"\.(i?loc|values|columns|iterrows|to_numpy|drop|cov\(\)|corr\(\))",
}
# A −1 that is no index, a sign, or a label that multiplies something other than a logarithm.
_SIGNED = re.compile(r"(?<![\[:(])-\s?1\b(?![\]:])|sign\b|(?m:^(?!.*log).*\b([yY]|label|target)\w*(\[\w+\])? *\*[^*])")
_MOST_COMBINED = 5000


class _Shape(NamedTuple):
    """How the data is handed over. {y} stands for the labels."""

    cost: float
    points: str
    labels: Options
    ones: int = 0  # columns that are added


_ACTIVATIONS: Options = [
    (0, "(lambda z: 1 * (z >= 0))"),
    (0.2, "(lambda z: 2 * (z >= 0) - 1)"),
    (0.4, "(lambda z: z)"),
    (0.6, "(lambda z: 1 / (1 + _np.exp(-z)))"),
]
_VECTOR, _COLUMN, _ROW, _LIST = "{y}", "{y}[:, None]", "{y}[None]", "{y}.tolist()"
_WITH_LABELS = [
    _Shape(0, "_X", [(0, _VECTOR), (1, _COLUMN)]),
    _Shape(1.2, f"_np.c_[{_ONES}, _X]", [(0, _VECTOR), (1, _COLUMN)], 1),
    _Shape(1.5, "_X.T", [(0, _ROW), (0.5, _VECTOR)]),
    _Shape(1.6, "_X.tolist()", [(0, _LIST)]),
    _Shape(1.5, "_X[:, :, None]", [(0, _VECTOR)]),
    _Shape(2, "_X[:, 0]", [(0, _VECTOR)]),
    _Shape(2.2, _FRAME.format("_X"), [(0, "__import__('pandas').Series({y})")]),
    _Shape(2.2, "_np.asmatrix(_X)", [(0, "_np.asmatrix({y}).T")]),
    _Shape(2.5, f"_np.c_[{_ONES}, _X].tolist()", [(0, _LIST)], 1),
    _Shape(0.9, _TENSOR.format("_X"), [(0, _TENSOR.format(_VECTOR)), (0.3, _TENSOR.format(_COLUMN))]),
]
_LABELS_INSIDE = [
    _Shape(0, "_np.c_[_X, {y}]", []),
    _Shape(0.3, "[[*x, t] for x, t in zip(_X.tolist(), {y}.tolist())]", []),
    _Shape(0.5, "list(zip(_X, {y}.tolist()))", []),
    _Shape(1, "list(zip(_X.tolist(), {y}.tolist()))", []),
    _Shape(1, f"_np.c_[{_ONES}, _X, {{y}}]", [], 1),
    _Shape(1.2, "_np.c_[{y}, _X]", []),
    _Shape(1.4, "list(zip(_X[:, :, None], {y}.tolist()))", []),
    _Shape(1.5, _FRAME.format("_np.c_[_X, {y}]"), []),
    _Shape(1.6, _FRAME.format("_np.c_[{y}, _X]"), []),
    _Shape(1.5, f"_np.c_[{_ONES}, _X] * _y[:, None]", [], 1),
]
_CLOUDS = [
    _Shape(0, "_X", []),
    _Shape(1, "_X.T", []),
    _Shape(1.2, _COVARIANCE, []),
    _Shape(1.5, _FRAME.format("_X"), []),
    _Shape(1.6, "_X.tolist()", []),
    _Shape(2, "_np.asmatrix(_X)", []),
    _Shape(0.9, _TENSOR.format("_X"), []),
]


@dataclass(frozen=True)
class Call:
    expression: str  # after a line of assignments, if globals are given; for a script, that line is all
    width: int  # of the data on which to try it
    cost: float
    is_centred: bool = False
    globals: tuple[str, ...] = ()

    @property
    def gives_covariance(self) -> bool:
        return _COVARIANCE in self.expression

    def centred(self) -> "Call":
        if self.gives_covariance:
            return self
        return replace(self, expression=re.sub(r"\b_X\b(?!\.shape)", _CENTRED, self.expression), is_centred=True)


class _Parameters:
    """Those of the learner and of its class's constructor, each with the role that it seems to have."""

    def __init__(self, outline: Outline, entry: Scope, kind: Kind, known: Mapping[str, float], inputs: Inputs) -> None:
        self.kind, self.known, self.inputs = kind, known, inputs
        makers = (scope for scope in outline.methods_of(entry.owner) if scope.name == "__init__")
        self.maker = None if inputs.skips_constructor else next(makers, None)
        self.scopes = [scope for scope in dict.fromkeys((self.maker, entry)) if scope]
        self._nodes = [
            node for scope in self.scopes for part in outline.reached_from(scope) for node in ast.walk(part.node)
        ]
        self.defaults = {name: value for scope in self.scopes for name, value in _defaults(scope).items()}
        names = list(dict.fromkeys(parameter.arg for scope in self.scopes for parameter in scope.parameters))
        needed = [*(name for name in names if self._is_needed(name)), *inputs.attributes, *inputs.globals]
        self.roles = {name: self._named_role(name) for name in needed}
        self.roles |= dict.fromkeys(inputs.globals[: kind == "pca"], "points")
        for role in ("points", "weights") if kind == "pca" else ("points", "labels", "weights"):
            unknown = [name for name in needed if self.roles[name] == "array"]
            if unknown and role not in self.roles.values():
                self.roles[unknown[0]] = role
        vague = [name for role in ("number", "labels") for name in needed if self.roles[name] == role]
        if vague and "points" not in self.roles.values():
            self.roles[vague[0]] = "points"

    def _is_needed(self, name: str) -> bool:
        """Data that defaults to None is needed all the same."""
        default = self.defaults.get(name)
        if self.kind == "pca" and suggests(name, "components") and (default or "").isdigit():
            return default not in ("1", "2", "3")  # the probes have no more axes than that
        if self.kind == "pca" and suggests(name, "epochs") and (default or "").isdigit():
            return len(default or "") < 2  # too few turns to be judged
        return default is None or (default == "None" and self._named_role(name) in ("points", "labels"))

    def _is_array(self, name: str) -> bool:
        for node in self._nodes:
            match node:
                case (
                    ast.Subscript(value=held) | ast.For(iter=held) | ast.Attribute(held, "shape" | "T" | "dot" | "mean")
                ):
                    used = [held]
                case ast.BinOp(left, ast.MatMult(), right):
                    used = [left, right]
                case ast.Call(function, used) if names_in(function) & {
                    "len",
                    "zip",
                    "enumerate",
                    "dot",
                    "array",
                    "cov",
                }:
                    pass
                case _:
                    continue
            if any(ast.unparse(part).removeprefix("self.") == name for part in used):
                return True
        return False

    def _counts(self, name: str) -> bool:
        calls = (node for node in self._nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "range")
        return any(name in names_in(call) for call in calls)

    def _named_role(self, name: str) -> str:
        said = set(words(name))
        if suggests(name, "count") and len(said) > 1:
            if "batch" in said:
                return "batch"
            if said & {"samples", "points", "examples", "rows", "data", "instances"}:
                return "rows"
            roles = ("epochs", "rate", "components")
            return next((role for role in roles if suggests(name, role)), "width")
        array = self._is_array(name)
        if name == "num" and self.kind == "pca":
            return "components"
        if name == "T" and not array:
            return "epochs"
        order = ("switch", "weights", "bias", "labels", "penalty", "epochs", "rate", "tolerance", "points")
        for role in (*order, "components", "width"):
            if suggests(name, role) and (role in ("weights", "bias", "labels", "points") or not array):
                return "components" if role == "width" and self.kind == "pca" else role
        return "batch" if "batch" in said else "array" if array else "number"

    def _is_too_few(self, name: str) -> bool:
        return self.kind == "pca" and self.roles[name] == "epochs" and self.known[name] < 10

    def _words_for(self, name: str) -> list[str]:
        """Those that a parameter is compared with, as in `if method == "batch"`."""
        found = ["linear"] * ("kernel" in name.lower())
        for node in self._nodes:
            match node:
                case ast.Compare(left, _, [ast.Constant(str(word))]) if ast.unparse(left).removeprefix("self.") == name:
                    found.append(word)
        return list(dict.fromkeys(found))

    def options(self, name: str, shape: _Shape) -> Options:
        role, width = self.roles[name], f"(_X.shape[1] + {shape.ones})"
        role = "batch" if role == "components" and self.kind != "pca" else role
        is_setting = role not in ("points", "labels", "weights", "bias", "width", "rows")
        if is_setting and name in self.inputs.literals:
            return [(0, self.inputs.literals[name])]
        if is_setting and name in self.known and not self._is_too_few(name):
            return [(0, f"{self.known[name]:.15g}")]
        if any(isinstance(node, ast.If | ast.IfExp) and ast.unparse(node.test) == name for node in self._nodes):
            return [(0, "False"), (0.3, "True")]
        if any(isinstance(node, ast.Call) and ast.unparse(node.func) in (name, f"self.{name}") for node in self._nodes):
            return _ACTIVATIONS
        if words := self._words_for(name):
            return [(0.5 * place, repr(word)) for place, word in enumerate(words[:2])]
        match role:
            case "points":
                return [(0, shape.points)]
            case "labels":
                return shape.labels or [(0, "None" if self.kind == "pca" else _VECTOR)]
            case "weights":
                return self._starts(name, width)
            case "epochs" if name in self.inputs.attributes:  # `self.iterations` may be those of one epoch
                return [(0, "50"), (0.3, "len(_X)")]
            case "width":
                return [(0, width), (0.7, f"{width} + 1")]
            case "components":
                return [(0, "min(2, _X.shape[1])"), (1.5, "0.95")]
            case "number" if self.kind == "pca" and not self._counts(name):
                return [(0, "2"), (0.5, "len(_X)"), (0.7, width), (1, "None")]
            case "number" if self._counts(name):
                epochs = [] if "epochs" in self.roles.values() or name in "nmN" else [(0.0, "50")]
                return [*epochs, (0.1, "len(_X)"), (0.4, width), (0.8, "2")]
            case "number" if name in ("d", "D", "p"):
                return [(0, width), (0.5, "0.01")]
            case "number":
                return [(0, "0.01"), (0.5, "len(_X)"), (0.7, width), (1, "None")]
        usual = {
            "bias": "0.0",
            "rate": "0.01",
            "epochs": "50",
            "tolerance": "1e-9",
            "penalty": "0.01",
            "batch": "4",
        }
        if self.kind == "pca":
            # Oja's rule overflows at the other rate. So does a long power iteration, if it normalises only at the end.
            has_rate = any(suggests(each, "rate") for each in (*self.roles, *self.defaults))
            usual |= {"rate": "0.001", "epochs": "200" if has_rate else "40"}
        return [(0, (usual | {"rows": "len(_X)", "switch": "False", "array": "_X"})[role])]

    def _starts(self, name: str, width: str) -> Options:
        fill = (
            "_np.linspace(1, 2, {0}) / _np.linalg.norm(_np.linspace(1, 2, {0}))"
            if self.kind == "pca"
            else "_np.zeros({})"
        )
        forms = [(0.0, "({})"), (0.6, "({})[:, None]"), (0.8, "({}).tolist()"), (1.2, "({})[None]")]
        forms += [(2, "_np.asmatrix({})"), (2, _TENSOR)]
        sizes = [(0.0, width), (0.4, f"{width} + 1")][: 1 if self.kind == "pca" else 2]
        vectors = [(a + b, form.format(fill.format(size))) for a, form in forms for b, size in sizes]
        return [*vectors, (1.5 if self._is_array(name) else 0.2, "0.0")]


def _defaults(scope: Scope) -> dict[str, str]:
    defaults = scope.function.args.defaults if scope.function else []
    pairs = zip(reversed(scope.parameters), reversed(defaults), strict=False)
    return {parameter.arg: ast.unparse(value) for parameter, value in pairs}


def calls(outline: Outline, entry: Scope, kind: Kind, known: Mapping[str, float], inputs: Inputs) -> list[Call]:
    """The likeliest first. `known` has the numbers that the file itself gives to parameters."""
    if entry.nested:
        return []
    parameters = _Parameters(outline, entry, kind, known, inputs)
    if "points" not in parameters.roles.values():
        return []
    found = sorted(_all_calls(outline, entry, parameters), key=lambda call: call.cost)
    return list({(call.expression, call.width): call for call in found}.values())


def _all_calls(outline: Outline, entry: Scope, parameters: _Parameters) -> Iterator[Call]:
    text = outline.text_of(line for scope in outline.reached_from(entry) for line in scope.lines)
    if entry.function is None:
        lines = outline.script_for(entry, parameters.kind, parameters.inputs.globals)[0]
        text += "\n".join(ast.unparse(each.node) for each in outline.statements if each.node.lineno in lines)
    if parameters.kind == "pca":
        shapes, widths, codings = _CLOUDS, {4: 0.0, 2: 2, 3: 2.2}, [(0.0, "")]
    else:
        shapes = _WITH_LABELS if "labels" in parameters.roles.values() else _LABELS_INSIDE
        widths = {2: 0.0, 1: 1.6, 3: 1.8, 4: 2}
        signed = bool(_SIGNED.search(text.replace(" - 1", "")))
        codings = [(0.3 * (not signed), "_y"), (0.3 * signed, "((_y + 1) // 2)")]
    for shape in shapes:
        choices = [parameters.options(name, shape) for name in parameters.roles]
        for picked in islice(product(*choices), _MOST_COMBINED):
            expression = _expression(entry, parameters, dict(zip(parameters.roles, picked, strict=True)))
            expression = expression.replace("float32", "float64") if "float64" in outline.source.code else expression
            # Libraries that the code shows no sign of are slow to import, for nothing.
            if any(name in expression and not re.search(signs, text) for name, signs in _SIGNS_OF.items()):
                continue
            cost = shape.cost + sum(cost for cost, _ in picked)
            for (unusual, labels), (width, rare) in product(codings, widths.items()):
                is_vector = shape.points.endswith("[:, 0]")
                if width == 1 or not is_vector:
                    call = Call(expression.replace("{y}", labels), width, cost + unusual + rare * (not is_vector))
                    yield replace(call, globals=parameters.inputs.globals)


def _expression(entry: Scope, parameters: _Parameters, picked: Mapping[str, tuple[float, str]]) -> str:
    def arguments(scope: Scope | None) -> str:
        given = [parameter.arg for parameter in scope.parameters] if scope else []
        values = {name: picked[name][1] for name in given if name in picked}
        known = {name: f"{parameters.known[name]:.15g}" for name in given if name in parameters.known}
        settings = {name: value for name, value in known.items() if suggests(name, "rate") or suggests(name, "epochs")}
        return ", ".join(f"{name}={value}" for name, value in (settings | values).items())

    inputs = parameters.inputs
    setup = "; ".join(f"{name} = {picked[name][1]}" for name in inputs.globals) + "\n" * bool(inputs.globals)
    if entry.owner is None:
        return setup + (f"{entry.name}({arguments(entry)})" if entry.function else "")
    name = entry.owner.name
    made = f"{name}.__new__({name})" if inputs.skips_constructor else f"{name}({arguments(parameters.maker)})"
    if inputs.attributes:
        hidden = {each: f"_{name}" * each.startswith("__") + each for each in inputs.attributes}
        made = f"_with({made}, {', '.join(f'{hidden[each]}={picked[each][1]}' for each in hidden)})"
    private = f"_{entry.owner.name}" * bool(re.fullmatch(r"__\w*[^_]", entry.name))
    return setup + (made if entry is parameters.maker else f"{made}.{private}{entry.name}({arguments(entry)})")


def projection(outline: Outline, entry: Scope) -> str | None:
    """A call of the method with which a class of PCA takes scores, if it has one."""
    for method in outline.methods_of(entry.owner):
        said = set(words(method.name))
        if said & {"transform", "project", "reduce"} and not said & {"inverse", "fit", "back", "un"}:
            if method in outline.reached_from(entry) or entry in outline.reached_from(method):
                continue
            needed = [p.arg for p in method.parameters if p.arg not in _defaults(method)]
            values = ("2" if suggests(name, "components") or suggests(name, "width") else "_X" for name in needed)
            return f"self.{method.name}({', '.join(values)})"
    return None
