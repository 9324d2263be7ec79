"""The arguments that several commands share, and what they mean."""

import argparse
import csv
import re
from pathlib import Path
from typing import Any, NoReturn

from linviz.algorithms import ALGORITHMS, named
from linviz.data import Dataset
from linviz.data.reading import load
from linviz.engine import Algorithm
from linviz.errors import InputError

READING_OPTIONS = ("sheet", "decimal", "encoding", "transpose", "labels", "missing")
_DATA_OPTIONS = ("label", "columns", "names", "classes", "header", *READING_OPTIONS)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def _names(text: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def add_data_arguments(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file, or a built-in set such as iris")
    parser.add_argument("more_files", nargs="*", metavar="FILE", default=[], help="with several, each is one class")
    parser._negative_number_matcher = re.compile(r"-[0-9.]")  # or --missing -99,-999 would seem to be two options
    group = parser.add_argument_group("data options (a column is its name or its number, from 1)")
    group.add_argument("--label", metavar="COLUMN", help="the column of classes, or none")
    group.add_argument("--columns", metavar="A,B,...", type=_names, help="the columns to learn from")
    group.add_argument("--names", metavar="COLUMN", help="the column that names the rows, or none")
    group.add_argument("--classes", metavar="A,B,...", type=_names, help="the classes, in order; one may be rest")
    group.add_argument("--sheet", metavar="NAME", help="the sheet, table or array, in a file that has several")
    group.add_argument("--header", choices=["yes", "no"], help="whether the first row holds names")
    group.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark")
    group.add_argument("--transpose", action="store_true", default=None, help="the samples are in the columns")
    group.add_argument("--labels", metavar="FILE", help="a second file that holds the labels")
    group.add_argument("--missing", metavar="VALUE,...", type=_names, help="codes for a gap, such as -99")
    group.add_argument("--encoding", metavar="NAME", help="of a text file, such as cp1250")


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
    files = [Path(name) for name in (arguments.file, *arguments.more_files, arguments.labels) if name]
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def chosen_data(arguments: argparse.Namespace, algorithm: Algorithm) -> Dataset:
    """The files that the arguments name, or else the algorithm's example."""
    source = [arguments.file, *arguments.more_files] if arguments.more_files else arguments.file
    given: dict[str, Any] = {name: getattr(arguments, name) for name in _DATA_OPTIONS}
    if source is not None:
        given["header"] = None if arguments.header is None else arguments.header == "yes"
        labelled = algorithm.needs_labels
        return load(source, labelled=labelled, prefer_two=labelled and not algorithm.many_classes, **given)
    for name, value in given.items():
        if value is not None and name != "classes":
            raise InputError(f"--{name} describes a file, but no file was given.")
    data = algorithm.example.make()
    return data if arguments.classes is None else data.with_classes(arguments.classes)
