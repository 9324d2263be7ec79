"""Name a file safely, and write it whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from linviz.errors import InputError


class ReadOnly(InputError):
    """The file is there, and is marked as not to be changed."""


def file_stem(title: str) -> str:
    """A name to suggest, with only the characters that every system allows."""
    return "".join(letter for letter in title if letter.isalnum() or letter in " -_")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. It takes the place of `path` only if the block succeeds."""
    target = path.resolve()
    temporary = target.with_name(f".linviz-{secrets.token_hex(4)}{target.suffix}")
    try:
        # Renaming over a file asks only for the folder's permission, and root needs none at all.
        if target.is_file() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise ReadOnly(f"“{path.name}” is read-only, so it was left as it is. Choose another name.")
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"Could not write “{path}”: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()
