"""What the architecture promises, and import-linter cannot see."""

import ast
import re
from pathlib import Path

import pytest

import linviz

PACKAGE = Path(linviz.__file__).parent
ABOVE_THE_RULES = ("debug", "views", "document", "export", "ui", "cli")


def nodes_of(*packages):
    for path in (path for package in packages for path in sorted((PACKAGE / package).rglob("*.py"))):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            yield f"{path.relative_to(PACKAGE)}:{getattr(node, 'lineno', 0)}", node


@pytest.mark.parametrize("pattern", [r"isinstance\(.*, .*\w*(Stepper|State)\b.*\)", r".*weights\[1:\]"])
def test_nothing_asks_for_a_steppers_type_or_takes_weights_apart(pattern):
    found = [
        place
        for place, node in nodes_of(*ABOVE_THE_RULES)
        if isinstance(node, ast.Call | ast.Subscript) and re.fullmatch(pattern, ast.unparse(node))
    ]
    assert not found


def test_no_view_and_no_widget_names_a_rule_with_a_kernel():
    words = ("dual", "svm", "Dual", "SVM")
    named = (
        place for place, node in nodes_of("views", "ui") if getattr(node, "value", getattr(node, "id", "")) in words
    )
    assert not list(named)


def test_only_the_session_and_the_player_emit_their_signals():
    calls = [(place, ast.unparse(node)) for place, node in nodes_of("") if isinstance(node, ast.Attribute)]
    assert not [place for place, call in calls if re.search(r"(session|player)\.\w+\.emit$", call)]
