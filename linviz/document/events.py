"""How a model tells its listeners of a change, and what it needs from the front end that runs it."""

import sys
from collections.abc import Callable
from typing import Any, Protocol


class Signal:
    """Only its owner emits it. A listener that fails is reported, and the others are still told."""

    def __init__(self) -> None:
        self._listeners: dict[Callable[..., object], bool] = {}  # whether each takes the value

    def connect(self, listener: Callable[[], object]) -> None:
        self._listeners[listener] = False

    def receive(self, listener: Callable[[Any], object]) -> None:
        """Like `connect`, for a listener that takes the value."""
        self._listeners[listener] = True

    def disconnect(self, listener: Callable[..., object]) -> None:
        self._listeners.pop(listener, None)

    def emit(self, value: object = None) -> None:
        for listener, takes_value in list(self._listeners.items()):
            try:
                listener(value) if takes_value else listener()
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)


class Timer(Protocol):
    def start(self) -> None: ...
    def stop(self) -> None: ...


class EventLoop(Protocol):
    def post(self, action: Callable[[], object]) -> None:
        """Any thread may call this. The action is done soon, on the loop's own thread."""

    def timer(self, seconds: float, action: Callable[[], object]) -> Timer:
        """Once started, it does the action at this interval."""
