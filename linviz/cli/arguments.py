"""The arguments that several commands share, and what they mean."""

import argparse
import csv
from pathlib import Path
from typing import Any, NoReturn

from linviz.algorithms import ALGORITHMS, named
from linviz.data import Dataset, Generator
from linviz.data.reading import load
from linviz.engine import Algorithm
from linviz.errors import InputError

_DATA_OPTIONS = ("label", "columns", "names", "classes", "sheet", "header", "decimal")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def _names(text: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def add_data_arguments(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file, or a built-in set such as iris")
    group = parser.add_argument_group("data options (a column is its name or its number, from 1)")
    group.add_argument("--label", metavar="COLUMN", help="the column of classes, or none")
    group.add_argument("--columns", metavar="A,B,...", type=_names, help="the columns to learn from")
    group.add_argument("--names", metavar="COLUMN", help="the column that names the rows, or none")
    group.add_argument("--classes", metavar="A,B,...", type=_names, help="the classes, in order; one may be rest")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--header", choices=["yes", "no"], help="whether the first row holds names")
    group.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark")


def add_algorithm_arguments(parser: Parser) -> None:
    parser.add_argument("algorithm", metavar="ALGORITHM", help=", ".join(ALGORITHMS))
    add_data_arguments(parser)
    how = "an option; “linviz options” lists them"
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=how)


def chosen_algorithm(arguments: argparse.Namespace) -> Algorithm:
    settings = {}
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set needs NAME=VALUE, not “{setting}”.")
        settings[name.strip().replace("-", "_")] = value
    return named(arguments.algorithm).changed(settings)


def is_data_file(arguments: argparse.Namespace, path: Path) -> bool:
    """Whether writing to this path would destroy the data that the arguments name."""
    return bool(arguments.file) and path.exists() and Path(arguments.file).exists() and path.samefile(arguments.file)


def chosen_data(arguments: argparse.Namespace, example: Generator, labelled: bool) -> Dataset:
    """The file that the arguments name, or else the example."""
    source = arguments.file
    given: dict[str, Any] = {name: getattr(arguments, name) for name in _DATA_OPTIONS}
    if source is not None:
        given["header"] = None if arguments.header is None else arguments.header == "yes"
        return load(source, labelled=labelled, **given)
    for name, value in given.items():
        if value is not None and name != "classes":
            raise InputError(f"--{name} describes a file, but no file was given.")
    data = example.make()
    return data if arguments.classes is None else data.with_classes(arguments.classes)
