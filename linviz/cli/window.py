"""linviz [FILE]: open the window."""

import argparse
import gc
import os
import signal
import sys
from pathlib import Path

from linviz.algorithms import ALGORITHMS, PCA
from linviz.cli.arguments import READING_OPTIONS, Parser, add_data_arguments, chosen_data
from linviz.debug.rules.process import chosen_python
from linviz.debug.rules.source import SUFFIXES as CODE_SUFFIXES
from linviz.document.changes import opening
from linviz.document.saving import SUFFIX, KnownVersions
from linviz.document.staging import start_run
from linviz.document.workers import borrow_interpreter, give_interpreter_back
from linviz.errors import InputError
from linviz.numerics.separability import permit_processes
from linviz.system import window_obstacle


def describe(parser: Parser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--python", metavar="EXE", help="the Python that runs your code, if FILE is a .py or .ipynb")
    why = "there is no console, so report a bad file in the window"
    parser.add_argument("--desktop", action="store_true", help=why)


def keep_the_window_responsive() -> None:
    """Settings for the whole process, which `linviz.show` must not force on someone else's."""
    from threadpoolctl import threadpool_limits

    permit_processes()
    # With every core given to one matrix product, the GUI thread's small ones wait behind a worker's.
    threadpool_limits(max(1, (os.cpu_count() or 1) // 2), "blas")


def perform(arguments: argparse.Namespace) -> int:
    path = None if arguments.file is None else Path(arguments.file)
    if arguments.file in ALGORITHMS and path is not None and not path.exists() and not arguments.desktop:
        raise InputError(f"“{path}” is an algorithm, not a file. Did you mean “linviz run {path}”?")
    is_demo = path is not None and path.suffix.lower() == SUFFIX
    python = None if arguments.python is None else chosen_python(arguments.python)
    demo, versions = None, KnownVersions()
    if path is not None and not arguments.desktop and path.suffix.lower() not in CODE_SUFFIXES:
        demo = versions.open(path) if is_demo else opening(chosen_data(arguments, PCA()))
    if path is not None:
        keep_the_window_responsive()
    run = None if demo is None or is_demo else start_run(demo)
    if obstacle := window_obstacle():
        raise InputError(obstacle)

    borrow_interpreter()  # this stops the collector: nothing that start-up makes is garbage
    from PySide6.QtCore import QTimer

    from linviz.ui.app import FinderFiles, application, open_window, wait_until_closed
    from linviz.ui.files.source import Source
    from linviz.ui.help_menu.errors import ErrorReporter

    app = application()
    errors = ErrorReporter()
    errors.take_over()
    window = errors.host = open_window(demo, run)
    if sys.platform == "darwin":  # a filter on the whole application slows every event, so only where it is needed
        app.installEventFilter(FinderFiles(window, window.files.open))
    if path is None:  # the example is too small to need it, so it can wait until the first frame is drawn
        QTimer.singleShot(100, keep_the_window_responsive)
    gc.freeze()
    give_interpreter_back()
    window.files.versions = versions
    window.own_rule.python.given = python
    window.files.recover(reopen=path is None)
    if path is None:
        window.own_rule.mention_draft()
    if path is not None and demo is None:
        window.files.open_together([path, *map(Path, arguments.more_files)])
    elif path is not None and is_demo:
        window.files.opened(path)
    elif path is not None and path.is_file():
        asked = {name: getattr(arguments, name) for name in ("label", "columns", "names")}
        asked["header"] = arguments.header and arguments.header == "yes"
        origin = (path, *map(Path, arguments.more_files)) if arguments.more_files else path
        window.files.came_from(Source(origin, {name: getattr(arguments, name) for name in READING_OPTIONS}, asked))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would not notice Ctrl+C; unsaved work is recovered
    wait_until_closed(window)
    return 0
