"""The user's own code as a demo, for `linviz export`."""

import argparse
import sys

from linviz.algorithms import PCA, Perceptron
from linviz.cli.arguments import chosen_data
from linviz.debug.rules import Limits, RecordedRule
from linviz.debug.rules.process import chosen_python
from linviz.debug.rules.program import Program
from linviz.debug.rules.source import Source
from linviz.document import END, Demo
from linviz.errors import InputError


def followed_demo(arguments: argparse.Namespace) -> Demo:
    if arguments.set:
        raise InputError("Code holds its own settings, so it takes no --set.")
    with Program(Source.read(arguments.algorithm), arguments.python and chosen_python(arguments.python)) as program:
        algorithm = Perceptron() if program.kind() == "classifier" else PCA()
        data = chosen_data(arguments, algorithm)  # which checks the data options too
        followed = program.record(data if arguments.file else None, steps=Limits.steps)
    print(f"linviz: {followed.following}{'' if followed.sure else ', but that is a guess'}.", file=sys.stderr)
    return Demo(followed.data, RecordedRule.of(followed.recording), step=END)
