"""The two ways in which work stops early: bad input, and a change of mind."""

from collections.abc import Callable


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line that names the cause."""


class OptionError(InputError):
    """An option has a bad value. `option` lets a form show the message beside the right field."""

    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option


class TooLarge(InputError):
    """Sound input that is past one of linviz's limits."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work that called it."""


# Long work reports the fraction done now and then. The callback may raise Cancelled.
Progress = Callable[[float], None]


def unwatched(fraction: float) -> None:
    """The progress callback for work that nobody is watching."""
