"""linviz check: judge scripts and notebooks, and locate their bugs."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from linviz.algorithms import PCA, Perceptron
from linviz.cli.arguments import Parser, add_data_arguments, chosen_data, is_data_file
from linviz.cli.meter import Meter
from linviz.data import Dataset, counted, listed
from linviz.debug.rules.diagnosis import Diagnosis
from linviz.debug.rules.marking import Data, check_source, code_files, groups, mark
from linviz.debug.rules.process import chosen_python
from linviz.debug.rules.program import unfollowed
from linviz.debug.rules.source import SUFFIXES, Kind, Source
from linviz.debug.rules.variants import signs_of
from linviz.engine import Algorithm
from linviz.errors import InputError
from linviz.narration import Numbers

_OWN_ARGUMENTS = ("code", "json", "python", "output", "following")


def describe(parser: Parser) -> None:
    parser.usage = "linviz check CODE... [FILE] [OPTIONS]"
    parser.add_argument("code", nargs="+", metavar="CODE", help="a .py or .ipynb file, or a folder of them; it is run")
    add_data_arguments(parser)
    parser.add_argument("--python", metavar="EXE", help="the Python to run the code in")
    parser.add_argument(
        "--following", metavar="CHOICE", help="the learner and variables to follow, as a verdict lists them"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("-o", "--output", type=Path, metavar="MARKS.csv", help="write the verdicts as a table")


def perform(arguments: argparse.Namespace) -> int:
    paths = [Path(name) for name in arguments.code]
    if len(paths) > 1 and not paths[-1].is_dir() and paths[-1].suffix.lower() not in SUFFIXES:
        arguments.file = arguments.code[-1]
        paths.pop()
    _check_output(arguments)
    data, python = _data(arguments), arguments.python and chosen_python(arguments.python)
    if len(paths) == 1 and not paths[0].is_dir():
        verdicts = [_one(paths[0], data, python, arguments)]
    else:
        verdicts = _many(code_files(paths), data, python, arguments)
    if arguments.output:
        from linviz.export.marks import write_marks

        write_marks(verdicts, arguments.output)
    found = {verdict.correct for verdict in verdicts}
    return 1 if False in found else 3 if None in found else 0


def _check_output(arguments: argparse.Namespace) -> None:
    path = arguments.output
    if path is not None:
        from linviz.export.marks import check_table_path

        check_table_path(path)
    if path and is_data_file(arguments, path):
        raise InputError(f"“{path}” is the data file itself. Write the marks to another name.")


def _data(arguments: argparse.Namespace) -> Data:
    if arguments.file is None:
        for name, value in vars(arguments).items():
            if value and name not in _OWN_ARGUMENTS:
                raise InputError(f"--{name} describes a data file, but none is given.")
        return None
    # A column is a label or a feature by what learns from the file.
    data: dict[Kind, Dataset | InputError] = {}
    kinds: dict[Kind, Algorithm] = {"classifier": Perceptron(), "pca": PCA()}
    for kind, algorithm in kinds.items():
        try:
            data[kind] = chosen_data(arguments, algorithm)
        except InputError as problem:
            if isinstance(data.get("classifier"), InputError):
                raise
            data[kind] = problem
    return data


def _one(path: Path, data: Data, python: Path | None, arguments: argparse.Namespace) -> Diagnosis:
    meter = Meter()
    try:
        source = Source.read(path)
        found = check_source(source, data, python, arguments.following, lambda _: meter.show(f"Checking {path.name}"))
        found = replace(found, file=str(path))
    except InputError as problem:
        if arguments.json:
            _say(json.dumps(unfollowed(path, problem).result()))
        raise
    finally:
        meter.clear()
    _say(json.dumps(found.result()) if arguments.json else in_words(found))
    return found


def _many(files: list[Path], data: Data, python: Path | None, arguments: argparse.Namespace) -> list[Diagnosis]:
    meter, verdicts = Meter(), []

    def progress(fraction: float) -> None:
        meter.show(f"Checked {round(fraction * len(files)):,} of {len(files):,}")

    for found in mark(files, data, python, progress, arguments.following):
        meter.clear()
        _say(json.dumps(found.result()) if arguments.json else _one_line(found))
        verdicts.append(found)
    if not arguments.json:
        _say("")
        for title, members in groups(verdicts):
            _say(f"{title}, {counted(len(members), 'file')}: {listed((found.file for found in members), 30)}")
    return verdicts


def _say(text: str) -> None:
    """The code's own error text must not steer the terminal."""
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in text), flush=True)


def _verdict(found: Diagnosis) -> str:
    mistake = "wrong" if found.diagnosis == "unknown" else found.diagnosis or ""
    return {True: "correct", None: "cannot tell", False: mistake}[found.correct]


def _one_line(found: Diagnosis) -> str:
    what = f"{found.fix.where} should be: {found.fix.new.strip()}" if found.fix else found.message
    what = f", {found.settings.partition(' · ')[0]}" if found.correct else f". {what}"
    return " ".join(f"{found.file}: {_verdict(found)}{what}".split("\n"))


def _rows(found: Diagnosis, data: Dataset, write: Numbers) -> list[str]:
    if found.recording.kind == "pca":
        return [write.vector(row) for row in data.X]
    labels = signs_of(data) if found.recording.targets is None else found.recording.targets
    return [f"{write.vector(row)} → {label:+g}" for row, label in zip(data.X, labels, strict=True)]


def in_words(found: Diagnosis) -> str:
    lines = [f"{found.recording.title}: {_verdict(found)}. {found.message}"]
    lines += [f"  {text}" for text in (found.following, found.settings) if text]
    if not found.correct and found.data and found.first_difference is not None and len(found.recording.weights):
        write, data, step = Numbers(digits=7, entries=12), found.data, found.first_difference
        place = f", {found.followed.way.source.where(found.line)}" if found.line and found.followed else ""
        lines.append(f"  First difference: step {step:,}{place}, on {data.name}")
        if len(data.X) <= 8:
            lines.append(f"  Rows:      {'  '.join(_rows(found, data, write))}")
        if step:
            lines.append(f"  Before:    {write.vector(found.recording.weights[step - 1])}")
        lines.append(f"  Yours:     {'no such step' if found.yours is None else write.vector(found.yours)}")
        if found.expected is not None:
            lines.append(f"  Reference: {write.vector(found.expected)}")
    if found.fix:
        lines += [f"  One change to {found.fix.where} makes it pass every test:"]
        lines += [f"    - {found.fix.old.strip()}", f"    + {found.fix.new.strip()}"]
    if found.followed and not found.followed.sure and not found.fix:
        lines += [
            "  To follow something else, give --following one of:",
            *(f"    {each}" for each in found.followed.choices),
        ]
    return "\n".join(lines + [f"  Note: {note}" for note in found.notes])
