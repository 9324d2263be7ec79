"""The hidden command that draws for a notebook. linviz/notebook.py says why it has a process of its own."""

import argparse
import pickle
import sys

from linviz.cli.arguments import Parser
from linviz.cli.export import qt_painter
from linviz.errors import InputError


def describe(parser: Parser) -> None:
    pass


def perform(arguments: argparse.Namespace) -> int:
    try:
        request = pickle.load(sys.stdin.buffer)
    except (AttributeError, ImportError):
        raise InputError("Its algorithm is defined in the notebook. Use linviz.show, or move it to a module.") from None
    artist = qt_painter().artist()
    from linviz.ui.export.notebook import shown

    sys.stdout.buffer.write(shown(artist, *request).encode(errors="replace"))
    return 0
