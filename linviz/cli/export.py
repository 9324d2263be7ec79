"""linviz export: write a picture, a film, a web page, a table or a demo, with no display."""

import argparse
import re
import signal
import sys
from dataclasses import replace
from pathlib import Path

from linviz.cli.arguments import Parser, add_algorithm_arguments, chosen_algorithm, chosen_data, is_data_file
from linviz.cli.meter import Meter
from linviz.data import listed
from linviz.debug.rules.source import SUFFIXES
from linviz.document import END, Demo
from linviz.document.privacy import anonymous, personal_contents
from linviz.document.saving import SUFFIX, open_demo
from linviz.document.staging import start_run
from linviz.engine import Run
from linviz.errors import InputError
from linviz.export.request import FORMATS, Options, Steps, format_of
from linviz.export.writing import MOST_STEPS, Painter, export
from linviz.narration.notation import STYLES
from linviz.options import Choice, Switch
from linviz.system import advice, missing_packages
from linviz.views import offered_views

_OWN_ARGUMENTS = ("algorithm", "set", "output", "steps", "anonymous", "notation", "view")
_STEPS = re.compile(r"(\d{0,18})(:?)(\d{0,18})")


def describe(parser: Parser) -> None:
    parser.usage = "linviz export ALGORITHM [FILE] [OPTIONS] -o OUT"
    parser.usage += (
        "\n       linviz export DEMO.linviz [OPTIONS] -o OUT\n       linviz export CODE [FILE] [OPTIONS] -o OUT"
    )
    add_algorithm_arguments(parser)
    group = parser.add_argument_group("export options")
    kinds = " ".join(f".{kind}" for kind in FORMATS)
    group.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help=f"the file to write: {kinds}")
    group.add_argument("--steps", metavar="A:B", help="from step A to step B, both included; a picture shows B")
    group.add_argument("--python", metavar="EXE", help="the Python in which to run CODE, a .py or .ipynb file")
    group.add_argument("--anonymous", action="store_true", help="leave out row names and a rule's source code")
    group.add_argument("--view", metavar="NAME", help="the large plot, such as biplot; docs/views.md lists them")
    group.add_argument("--notation", metavar="|".join(STYLES), help="how formulas are written; a demo has its own")
    for name, option in Options.options().items():
        if isinstance(option.kind, Switch):
            group.add_argument(f"--{name}", action="store_true", default=None, help=option.help)
        else:
            values = "|".join(option.kind.titles) if isinstance(option.kind, Choice) else "NUMBER"
            values = "NAME=A,B,..." if name == "variants" else values
            group.add_argument(f"--{name}", metavar=values, help=option.help)


def perform(arguments: argparse.Namespace) -> int:
    path, kind = arguments.output, format_of(arguments.output)
    given = {name: value for name in Options.options() if (value := getattr(arguments, name)) is not None}
    for name in given:
        if name not in FORMATS[kind].options:
            raise InputError(f"--{name} has no meaning for a .{kind} file.")
    options, steps = Options().changed(given), _steps(arguments.steps)
    if is_data_file(arguments, path):
        raise InputError(f"“{path}” is the data file itself. Export to another name.")
    demo = _demo(arguments)
    if arguments.notation is not None:
        demo = _in_notation(demo, arguments.notation)
    if arguments.anonymous:
        demo = anonymous(demo)
    run = None if demo.stops else start_run(demo)
    if arguments.view is not None:
        demo = _with_view(demo, arguments.view, run, of_stops=steps is None and kind in MOST_STEPS)
    painter = qt_painter() if "layout" in FORMATS[kind].options else None
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the partial file is cleared away
    meter = Meter()
    try:
        notes = export(demo, path, options, steps, run, lambda done: meter.show(f"Exporting {done:4.0%}"), painter)
    finally:
        meter.clear()
        signal.signal(signal.SIGTERM, before)
    for note in notes:
        print(f"linviz: {note}", file=sys.stderr)
    if kind in ("linviz", "html") and (held := personal_contents(demo)):
        what = "demo" if kind == "linviz" else "page"
        print(f"linviz: “{path.name}” holds {listed(held)}. Add --anonymous for a {what} without.", file=sys.stderr)
    return 0


def _in_notation(demo: Demo, style: str) -> Demo:
    if style not in STYLES:
        raise InputError(f"--notation must be {' or '.join(STYLES)}, not “{style[:40]}”.")
    return replace(demo, look=replace(demo.look, notation=style))


def _with_view(demo: Demo, name: str, run: Run | None, of_stops: bool) -> Demo:
    if demo.stops and of_stops:
        raise InputError("Each stop of a lesson has its own view. Choose --steps to use --view.")
    if name not in (offered := offered_views(run or start_run(demo))):
        raise InputError(f"This run has no view “{name[:40]}”. It has {', '.join(offered)}.")
    return replace(demo, look=replace(demo.look, main=name, zoom="fit"))


def _steps(text: str | None) -> Steps | None:
    if text is None:
        return None
    if not (found := _STEPS.fullmatch(text.replace(" ", ""))) or not found[0] or (found[3] and not found[2]):
        raise InputError(f"--steps needs whole numbers, as in 0:20, 10: or 7, not “{text[:40]}”.")
    first, last = found[1], found[3] if found[2] else found[1]
    return Steps(int(first or 0), int(last) if last else END)


def _demo(arguments: argparse.Namespace) -> Demo:
    if arguments.algorithm.lower().endswith(SUFFIXES):
        from linviz.cli.followed import followed_demo

        return followed_demo(arguments)
    if arguments.python:
        raise InputError("--python is for a .py or .ipynb file.")
    if not arguments.algorithm.lower().endswith(SUFFIX):
        algorithm = chosen_algorithm(arguments)
        data = chosen_data(arguments, algorithm)
        generator = algorithm.example if arguments.file is None and arguments.classes is None else None
        return Demo(data, algorithm, generator, step=END)
    for name, value in vars(arguments).items():
        if value and name not in (*_OWN_ARGUMENTS, *Options.options()):
            raise InputError(f"A demo holds its own data, so it takes no {'FILE' if name == 'file' else f'--{name}'}.")
    demo = open_demo(Path(arguments.algorithm))
    if arguments.set:
        raise InputError("A demo holds its own options, so it takes no --set.")
    return demo


def qt_painter() -> Painter:
    if packages := missing_packages(x11=False):
        raise InputError(advice(packages))
    from PySide6.QtWidgets import QApplication

    from linviz.ui.export.painter import QtPainter

    if QApplication.instance() is None:
        QApplication(["linviz", "-platform", "offscreen"])
    return QtPainter()
