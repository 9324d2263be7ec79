"""linviz run: run an algorithm to its end and print the result."""

import argparse
import json
import math
import sys
from typing import Any

from linviz.cli.arguments import Parser, add_algorithm_arguments, chosen_algorithm, chosen_data
from linviz.cli.meter import Meter
from linviz.data.dataset import counted, listed
from linviz.engine.run import Run
from linviz.explain.numbers import Numbers
from linviz.explain.story import Table


def describe(parser: Parser) -> None:
    add_algorithm_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def perform(arguments: argparse.Namespace) -> int:
    algorithm = chosen_algorithm(arguments)
    run = algorithm.run(chosen_data(arguments, algorithm.example, algorithm.needs_labels))
    _finish(run)
    print(json.dumps(_finite(run.result())) if arguments.json else _in_words(run))
    return 0


def _finish(run: Run) -> None:
    """Run it to its end. If that takes a while, say why, and how far it has got."""
    meter = Meter()
    while run.extend() and not meter.due:
        pass
    reason = None if run.finished else run.stepper.why_slow()
    if reason is not None:
        settings = reason.fix.settings.items() if reason.fix else ()
        advice = "".join(f" Try --set {name}={str(value).lower()}." for name, value in settings)
        print(f"linviz: {reason.text}{advice}", file=sys.stderr, flush=True)
    try:
        while run.extend():
            meter.show(f"Step {run.known:,}, {run.stepper.chapter} {run.newest.epoch:,}", to_log=reason is not None)
    finally:
        meter.clear()


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _in_words(run: Run) -> str:
    result, last, write = run.result(), run[-1], Numbers(digits=7, entries=12)
    lines = [
        f"{run.data.name}: {counted(result['rows'], 'row')} of {listed(result['columns'])}",
        *result["notes"],
    ]
    lines += ["", run.stepper.ending(last, write).text, *(found.text for found in run.stepper.findings(last))]
    if "errors" in result:
        lines.append(f"Classes: {listed(result['classes'])}")
        lines.append(f"Weights, bias first: {write.vector(result['weights'])}")
        lines.append(f"Rows misclassified: {result['errors']:,}")
    if "test_errors" in result:
        lines.append(f"Test rows misclassified: {result['test_errors']:,} of {result['test_rows']:,}")
    for table in run.stepper.tables(last, write):
        lines += ["", *_aligned(table)]
    return "\n".join(lines)


def _aligned(table: Table) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    body = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return [table.title, *body, *filter(None, [table.note])]
