"""linviz mark: turn a class's files of answers into a table of marks."""

import argparse
import sys
from pathlib import Path

from linviz.cli.arguments import Parser
from linviz.document.saving import open_demo
from linviz.errors import InputError
from linviz.export.answers import mark_answers
from linviz.export.marks import check_table_path


def describe(parser: Parser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON.linviz", help="the lesson that the homework was made from")
    parser.add_argument("answers", nargs="+", type=Path, metavar="ANSWERS", help="files of answers, or folders of them")
    parser.add_argument("-o", "--output", type=Path, metavar="MARKS.csv", help="write a row for each student")


def perform(arguments: argparse.Namespace) -> int:
    if arguments.output:
        check_table_path(arguments.output)
    own = [path for path in (arguments.lesson, arguments.output) if path]
    marks = mark_answers(open_demo(arguments.lesson), arguments.answers, passing_over=own)
    for problem in marks.problems:
        print(f"linviz: {_printable(problem)}", file=sys.stderr)
    if not marks.students:
        raise InputError("There are no answers to this lesson among those files, so no marks were written.")
    if arguments.output:
        marks.write(arguments.output)
    print(marks.summary)
    for tally in marks.tallies():
        counts = f"{tally.right:,} right, {tally.wrong:,} wrong, {tally.blank:,} blank"
        usual = f" But {tally.usual_mistake}." if tally.usual_mistake else ""
        print(f"\n{_printable(tally.title)}\n    {counts}. {tally.answer}{_printable(usual)}")
    if not arguments.output:
        print()
        for sheet, rights, _ in marks.students:
            print(f"{sum(rights):3}  {_printable(sheet.name)}")
    return 0


def _printable(text: str) -> str:
    """A student's words must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
