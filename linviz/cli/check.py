"""linviz check: judge a rule of the user's own, and name its mistake."""

import argparse
import json

from linviz.algorithms import PCA, Perceptron
from linviz.cli.arguments import Parser, add_data_arguments, chosen_data
from linviz.data import Dataset
from linviz.debug.rules import rule_kind
from linviz.debug.rules.diagnosis import Diagnosis, diagnose
from linviz.debug.rules.process import signs_of
from linviz.errors import InputError
from linviz.narration import Numbers


def describe(parser: Parser) -> None:
    parser.add_argument("rule", metavar="RULE.py", help="a file with steps(X, y) or steps(X); it is run as your code")
    add_data_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def perform(arguments: argparse.Namespace) -> int:
    found = diagnose(arguments.rule, _data(arguments))
    print(json.dumps(found.result()) if arguments.json else _in_words(found))
    return 0 if found.correct else 1


def _data(arguments: argparse.Namespace) -> Dataset | None:
    if arguments.file is None:
        for name, value in vars(arguments).items():
            if value is not None and name not in ("rule", "json"):
                raise InputError(f"--{name} describes a data file, but none is given.")
        return None
    algorithm = Perceptron if rule_kind(arguments.rule) == "classifier" else PCA
    return chosen_data(arguments, algorithm.example, algorithm.needs_labels)


def _in_words(found: Diagnosis) -> str:
    lines = [f"{found.recording.title}: {found.diagnosis or 'correct'}. {found.message}"]
    if not found.correct and found.data and len(found.recording.weights):
        write, data = Numbers(digits=7, entries=12), found.data
        where = f"step {found.first_difference:,}" + (f", line {found.line}" if found.line else "")
        lines.append(f"  First difference: {where}, on {data.name}")
        if len(data.X) <= 8:
            labels = [f" → {sign:+}" for sign in signs_of(data)] if found.recording.kind == "classifier" else [""] * 8
            rows = (write.vector(row) + label for row, label in zip(data.X, labels, strict=False))
            lines.append(f"  Rows:      {'  '.join(rows)}")
        if found.first_difference:
            lines.append(f"  Before:    {write.vector(found.recording.weights[found.first_difference - 1])}")
        lines.append(f"  Yours:     {'no such step' if found.yours is None else write.vector(found.yours)}")
        if found.expected is not None:
            lines.append(f"  Reference: {write.vector(found.expected)}")
    lines += [f"  Note: {note}" for note in found.notes]
    # A rule's own error text must not steer the terminal.
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)
