"""Edits that are not in their file yet are kept in linviz's own folder, where they outlive a crash."""

import hashlib
import json
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linviz.errors import InputError
from linviz.files import replacing
from linviz.ui.settings import own_folder


class Draft(NamedTuple):
    path: str  # of the file that was being edited
    text: str
    base: str  # the file's text when the edits began
    mentioned: bool = False  # at a launch since


def _place(path: Path | str) -> Path:
    return own_folder() / "drafts" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.json"


def _write(place: Path, text: str) -> Path:
    with suppress(OSError):  # writing will tell why
        place.parent.mkdir(parents=True, exist_ok=True)
    with replacing(place) as temporary:
        temporary.write_text(text, "utf-8", "backslashreplace")
    return place


def _read(place: Path) -> Draft | None:
    try:
        draft = Draft(**json.loads(place.read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return None
    return draft if all(isinstance(text, str) for text in draft[:3]) else None


def keep(draft: Draft) -> None:
    _write(_place(draft.path), json.dumps(draft._asdict()))


def kept(path: Path) -> Draft | None:
    return _read(_place(path))


def discard(path: Path) -> None:
    with suppress(OSError):
        _place(path).unlink()


def unmentioned() -> Draft | None:
    """A draft that no launch has told of yet. It stays, and comes back whenever its file is opened."""
    for place in sorted((own_folder() / "drafts").glob("*.json")):
        if (draft := _read(place)) is not None and not draft.mentioned:
            with suppress(InputError):
                keep(draft._replace(mentioned=True))
            return draft
    return None


def shelve(path: Path, text: str) -> Path:
    """Keep, as an ordinary file, a version that is about to be replaced."""
    name = f"{path.stem[:80]} {time.strftime('%Y-%m-%d %H.%M.%S')} {secrets.token_hex(2)}.py"
    return _write(own_folder() / "unsaved" / name, text)
