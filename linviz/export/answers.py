"""Mark the files of answers that a homework page saves."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from linviz.data import counted
from linviz.document import Demo
from linviz.document.questions import Question
from linviz.errors import InputError, Progress, unwatched
from linviz.export.homework import fingerprint, questions_of
from linviz.export.marks import write_table
from linviz.export.shots import stop_shots
from linviz.narration.notation import STYLES
from linviz.typesetting.linear import in_plain_text

_MOST_BYTES, _MOST_FILES = 1_000_000, 20_000
_DRAWN = ("line", "axis")


class Sheet(NamedTuple):
    """One student's file."""

    file: str
    name: str
    answers: tuple[str, ...]
    notation: str
    sitting: str  # the same in all that one browser saves, which tells a second try from a namesake
    saved: str


class Marked(NamedTuple):
    sheet: Sheet
    rights: tuple[bool, ...]
    notes: tuple[str, ...]


class Tally(NamedTuple):
    """How the class did on one question."""

    title: str
    answer: str
    right: int
    wrong: int
    blank: int
    usual_mistake: str  # if several made it


@dataclass(frozen=True)
class Marks:
    questions: list[Question]
    students: list[Marked]
    problems: list[str]  # each names a file

    def tallies(self) -> Iterator[Tally]:
        for place, question in enumerate(self.questions):
            missed = [each.sheet.answers[place].strip() for each in self.students if not each.rights[place]]
            mistakes = Counter(_plainly(question, typed) for typed in missed if typed)
            usual, count = next(iter(mistakes.most_common(1)), ("", 0))
            usual = f"{count:,} said {usual}" if count > 1 and question.form not in _DRAWN else ""
            title = f"Q{place + 1}. {in_plain_text(question.prompt)}"
            right = len(self.students) - len(missed)
            yield Tally(title, question.answer, right, mistakes.total(), missed.count(""), usual)

    @property
    def summary(self) -> str:
        mean = sum(sum(each.rights) for each in self.students) / (len(self.students) or 1)
        return f"{counted(len(self.students), 'student')}, with a mean of {mean:.1f} out of {len(self.questions)}."

    def write(self, path: Path) -> None:
        numbers = range(1, len(self.questions) + 1)
        header = ["name", "score", "out_of", *(f"q{n}" for n in numbers), *(f"q{n}_answer" for n in numbers)]
        rows = (
            (sheet.name, sum(rights), len(rights), *map(int, rights), *sheet.answers, sheet.file, " ".join(notes))
            for sheet, rights, notes in self.students
        )
        write_table(path, [*header, "file", "notes"], rows)


def mark_answers(
    lesson: Demo, paths: Iterable[Path], progress: Progress = unwatched, passing_over: Iterable[Path] = ()
) -> Marks:
    """`paths` are files, or folders to search. A file that cannot be marked is named, and the rest go on."""

    @cache
    def questions_in(notation: str) -> list[Question]:  # which decides, for one, whether w holds the bias
        written = replace(lesson, look=replace(lesson.look, notation=notation))
        return list(questions_of(stop_shots(written, progress)).values())

    wanted, files = fingerprint(lesson), _files(paths)
    for path in passing_over:
        files.pop(path.absolute(), None)
    count, sheets, problems = sum(bool(stop.question) for stop in lesson.stops), [], []
    if not count:
        raise InputError("This lesson has no questions, so there is nothing to mark.")
    for path, name in files.items():
        progress(0)
        try:
            sheets.append(_read(path, name, wanted, count))
        except InputError as error:
            problems.append(f"“{name}” {error}")
    usual = Counter(sheet.notation for sheet in sheets).most_common(1)
    questions = questions_in(usual[0][0] if usual else lesson.look.write.notation.style)
    students: list[Marked] = []
    latest = _latest(sheets, problems)
    for sheet in latest:
        progress(len(students) / len(latest))
        try:
            students.append(_marked(sheet, questions_in(sheet.notation)))
        except InputError:
            problems.append(f"“{sheet.file}” is in a notation in which these questions cannot be asked.")
    return Marks(questions, _with_namesakes(students, problems), problems)


def _files(paths: Iterable[Path]) -> dict[Path, str]:
    """Each with the name to call it by. Hidden files are a system's own."""
    files: dict[Path, str] = {}
    for given in paths:
        for path in given.rglob("*") if given.is_dir() else [given]:
            name = path.relative_to(given) if path != given else path
            hidden = path != given and any(part.startswith((".", "__MACOSX")) for part in name.parts)
            if not hidden and not path.is_dir():
                files.setdefault(path.absolute(), str(name))
            if len(files) > _MOST_FILES:
                raise InputError(f"“{given}” holds over {_MOST_FILES:,} files. Choose the folder of the answers.")
    return dict(sorted(files.items()))


def _read(path: Path, name: str, wanted: str, count: int) -> Sheet:
    if path.suffix.lower() == ".zip":
        raise InputError("is an archive. Unpack it, and mark its folder.")
    if not path.is_file():
        raise InputError("is not an ordinary file." if path.exists() else "was not found.")
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES)
        saved = json.loads(data)
    except OSError as error:
        raise InputError(f"could not be read: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise InputError("is damaged." if path.suffix == ".json" else "is not a file of answers.") from None
    match saved:
        case {"linviz": "answers", "lesson": str(lesson)} if lesson != wanted:
            title = " ".join(str(saved.get("title")).split())[:60]
            raise InputError(f"answers another lesson, or other questions than this one now has: “{title}”.")
        case {"linviz": "answers", "lesson": str(), "name": str(student), "answers": list(answers)}:
            notation, student = str(saved.get("notation")), " ".join(student.split())[:400]
            if student and notation in STYLES and [type(typed) for typed in answers] == [str] * count:
                typed = tuple(answer[:400] for answer in answers)
                return Sheet(name, student, typed, notation, str(saved.get("sitting")), str(saved.get("saved")))
        case {"linviz": "answers"}:
            pass
        case _:
            raise InputError("is not a file of answers.")
    raise InputError("is damaged.")


def _latest(sheets: list[Sheet], problems: list[str]) -> list[Sheet]:
    """Of the files that one student saved, the last. Of copies, the one with the shortest name."""
    kept: dict[tuple[str, str], Sheet] = {}
    for sheet in sorted(sheets, key=lambda sheet: (sheet.saved, -len(sheet.file)), reverse=True):
        if (later := kept.setdefault((sheet.name.casefold(), sheet.sitting), sheet)) is not sheet:
            how = "repeats" if later.answers == sheet.answers else "is an earlier try than"
            problems.append(f"“{sheet.file}” {how} “{later.file}”, so it is not counted.")
    return sorted(kept.values(), key=lambda sheet: (sheet.name.casefold(), sheet.file))


def _marked(sheet: Sheet, questions: list[Question]) -> Marked:
    rights, notes = [], []
    for number, (question, typed) in enumerate(zip(questions, sheet.answers, strict=True), 1):
        try:
            rights.append(bool(question.check(typed).right))
        except InputError:
            rights.append(False)
            notes.append(f"The answer to q{number} cannot be read.")
    return Marked(sheet, tuple(rights), tuple(notes))


def _with_namesakes(students: list[Marked], problems: list[str]) -> list[Marked]:
    """One name from two browsers may be two people, so neither loses a mark."""
    first: dict[str, Sheet] = {}
    for sheet, _, _ in students:
        if (other := first.setdefault(sheet.name.casefold(), sheet)) is not sheet:
            problems.append(
                f"“{sheet.file}” repeats the name in “{other.file}”, from another browser. Both are marked."
            )
    counts, note = Counter(each.sheet.name.casefold() for each in students), "Another file has the same name."
    return [each._replace(notes=each.notes + (note,) * (counts[each.sheet.name.casefold()] > 1)) for each in students]


def _plainly(question: Question, typed: str) -> str:
    """So that 1,2 and (1, 2) count as the same mistake."""
    try:
        numbers = question.key.read(typed) if question.key and question.form != "choice" else ()
    except InputError:
        numbers = ()
    written = ", ".join(f"{number + 0:.10g}" for number in numbers).replace("-", "−")
    return f"({written})" if len(numbers) > 1 else written or " ".join(typed.split())[:40]
