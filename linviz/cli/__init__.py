"""The command line: arguments in, text or JSON out."""

import io
import os
import sys
from argparse import RawDescriptionHelpFormatter
from importlib import import_module

from linviz.cli.arguments import Parser
from linviz.errors import InputError

# Each is a module here with `describe(parser)` and `perform(arguments)`, imported only when it is used.
COMMANDS = {
    "run": "run an algorithm to its end and print the result",
    "check": "judge scripts or notebooks, and locate their bugs",
    "export": "write a picture, a film, a web page, a table or a demo",
    "mark": "mark the answers that a homework page saved",
    "install-shortcut": "add a launcher for the current user",
    "options": "list the algorithms, or the options of one",
}
_HIDDEN = ("rule-child", "notebook-child")


def main(argv: list[str] | None = None) -> int:
    """Return 0 when the command ran, 2 for bad input, and from `check` 1 for a fault or 3 if it cannot tell."""
    words = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every console can show η
    if words and words[0] in (*COMMANDS, *_HIDDEN):
        name, words = words[0], words[1:]
        parser = Parser(prog=f"linviz {name}", description=COMMANDS.get(name))
    else:
        name, parser = "window", _main_parser()
    command = import_module(f"linviz.cli.{name.replace('-', '_')}")
    command.describe(parser)
    try:
        return int(command.perform(parser.parse_intermixed_args(words)))
    except InputError as error:
        print("linviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except BrokenPipeError:  # as when `head` has read enough; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130


def _main_parser() -> Parser:
    commands = "\n".join(f"  linviz {name:18}{text}" for name, text in COMMANDS.items())
    about = "Open the window, on a data file, a .linviz demo, or a script or notebook to follow."
    others = f"other commands, each with its own --help:\n{commands}"
    return Parser(prog="linviz", description=about, epilog=others, formatter_class=RawDescriptionHelpFormatter)
