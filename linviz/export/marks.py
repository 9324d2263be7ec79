"""The verdicts on a class's submissions, as a table."""

import csv
from collections.abc import Iterable
from pathlib import Path

from linviz.debug.rules.diagnosis import Diagnosis
from linviz.debug.rules.marking import VERDICTS, mistake_of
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


def write_marks(verdicts: Iterable[Diagnosis], path: Path) -> None:
    # The byte-order mark makes Excel read it as UTF-8.
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER)
        for found in verdicts:
            fix = found.fix
            verdict = found.file, VERDICTS[found.correct], found.family, found.diagnosis, mistake_of(found)
            place = (fix.cell, fix.line, fix.old.strip(), fix.new.strip()) if fix else (None,) * 4
            cells = *verdict, *place, found.following, found.message, " ".join(found.notes)
            writer.writerow("" if cell is None else inert(cell) for cell in cells)
