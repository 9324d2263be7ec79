"""linviz run: run an algorithm to its end and print the result."""

import argparse
import json
import math
import sys
from typing import Any

from linviz.cli.arguments import Parser, add_algorithm_arguments, chosen_algorithm, chosen_data
from linviz.cli.meter import Meter
from linviz.data import counted, listed
from linviz.engine import Run
from linviz.narration import Numbers, Table, narrator

_MOST_PREDICTIONS = 50


def describe(parser: Parser) -> None:
    add_algorithm_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def perform(arguments: argparse.Namespace) -> int:
    algorithm = chosen_algorithm(arguments)
    run = algorithm.run(chosen_data(arguments, algorithm))
    _finish(run)
    print(json.dumps(_finite(run.result())) if arguments.json else _in_words(run))
    return 0


def _finish(run: Run) -> None:
    """Run it to its end. If that takes a while, say why, and how far it has got."""
    meter = Meter()
    while run.extend() and not meter.due:
        pass
    reason = None if run.finished else narrator(run).why_slow()
    if reason is not None:
        settings = reason.fix.settings.items() if reason.fix else ()
        advice = "".join(f" Try --set {name}={str(value).lower()}." for name, value in settings)
        print(f"linviz: {reason.text}{advice}", file=sys.stderr, flush=True)
    chapter, to_log = run.stepper.chapter or "run", reason is not None
    try:
        run.finish(lambda _: meter.show(f"Step {run.known:,}, {chapter} {run.newest.epoch:,}", to_log))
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
    words = narrator(run, write)
    lines = [f"{run.data.name}: {counted(result['rows'], 'row')} of {listed(result['columns'])}", *result["notes"]]
    lines += ["", words.ending(last).text, *(found.text for found in words.findings(last))]
    if "errors" in result:
        lines.append(f"Classes: {listed(result['classes'])}")
        titles = {"weights": "Weights, bias first", "alphas": "α for each row"}
        lines += [f"{title}: {write.vector(result[key])}" for key, title in titles.items() if result.get(key)]
        if result["weights"] is None:
            lines.append(f"Bias: {write(run.model(last).bias)}")
        lines.append(f"Rows misclassified: {result['errors']:,}")
    if "test_errors" in result:
        lines.append(f"Test rows misclassified: {result['test_errors']:,} of {result['test_rows']:,}")
    if "true_error" in result:
        lines.append(f"True error, against the target line: {write(result['true_error'])}")
    for table in [*words.tables(last), *_predictions(result, write)]:
        lines += ["", *_aligned(table)]
    return "\n".join(lines)


def _predictions(result: dict[str, Any], write: Numbers) -> list[Table]:
    if not (answers := result.get("unlabelled")):
        return []
    rows = tuple(
        (f"{answer['row']:,}", str(answer["class"]) if "class" in answer else write.vector(answer["scores"]))
        for answer in answers[:_MOST_PREDICTIONS]
    )
    note = f"These are the first of {len(answers):,}. --json gives them all." if len(answers) > len(rows) else ""
    return [Table("Rows with no label", ("Row", "Predicted" if "class" in answers[0] else "Scores"), rows, note)]


def _aligned(table: Table) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    body = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return [table.title, *body, *filter(None, [table.note])]
