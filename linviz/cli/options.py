"""linviz options: list the algorithms, or the options of one."""

import argparse

from linviz.algorithms import ALGORITHMS, named
from linviz.cli.arguments import Parser
from linviz.narration import NARRATORS


def describe(parser: Parser) -> None:
    parser.add_argument("algorithm", nargs="?", metavar="ALGORITHM")


def perform(arguments: argparse.Namespace) -> int:
    if arguments.algorithm is None:
        lines = {name: NARRATORS[name].summary for name in ALGORITHMS}
    else:
        options = named(arguments.algorithm).options().items()
        lines = {f"{name}={option.kind.text(option.default)}": option.help for name, option in options}
    for name, text in lines.items():
        print(f"{name:20}  {text}")
    return 0
