"""The hidden command in which a user's rule runs. A packaged app has no other way to start Python."""

import argparse
from pathlib import Path

from linviz.cli.arguments import Parser
from linviz.debug.rules.tracer.server import serve


def describe(parser: Parser) -> None:
    parser.add_argument("folder", type=Path)


def perform(arguments: argparse.Namespace) -> int:
    serve(arguments.folder)
    return 0
