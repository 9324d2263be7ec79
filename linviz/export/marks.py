"""A class's marks as a table, such as the verdicts on its code."""

import csv
from collections.abc import Iterable
from pathlib import Path

from linviz.debug.rules.diagnosis import Diagnosis
from linviz.debug.rules.marking import VERDICTS, mistake_of
from linviz.errors import InputError
from linviz.export.tables import inert
from linviz.files import replacing

_HEADER = (
    "file",
    "verdict",
    "family",
    "diagnosis",
    "group",
    "cell",
    "line",
    "old",
    "new",
    "following",
    "message",
    "notes",
)


def check_table_path(path: Path) -> None:
    """Before any slow work."""
    if path.suffix.lower() != ".csv" or not path.absolute().parent.is_dir():
        raise InputError(f"-o needs a .csv file in a folder that exists, not “{path}”.")


def write_table(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    # The byte-order mark makes Excel read it as UTF-8.
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(["" if cell is None else inert(cell) for cell in cells] for cells in rows)


def write_marks(verdicts: Iterable[Diagnosis], path: Path) -> None:
    write_table(path, _HEADER, map(_row, verdicts))


def _row(found: Diagnosis) -> tuple[object, ...]:
    fix = found.fix
    verdict = found.file, VERDICTS[found.correct], found.family, found.diagnosis, mistake_of(found)
    place = (fix.cell, fix.line, fix.old.strip(), fix.new.strip()) if fix else (None,) * 4
    return *verdict, *place, found.following, found.message, " ".join(found.notes)
