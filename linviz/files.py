"""Name a file safely, and write it whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from linviz.errors import InputError


def file_stem(title: str) -> str:
    """A name to suggest, with only the characters that every system allows."""
    return "".join(letter for letter in title if letter.isalnum() or letter in " -_")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. It takes the place of `path` only if the block succeeds."""
    target = path.resolve()
    temporary = target.with_name(f".linviz-{secrets.token_hex(4)}{target.suffix}")
    try:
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
