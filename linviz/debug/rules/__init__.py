"""The user's own code: follow it in a child process, play what it did, and judge it.

`program.Program` does all that runs the code. It is left to be imported when it is needed, which keeps it off the way
to the first window.
"""

from typing import Any

from linviz.debug.rules.playback import RecordedRule, replay
from linviz.debug.rules.process import Limits
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.source import template

__all__ = ["Limits", "RecordedRule", "Recording", "record", "replay", "rule_kind", "template"]


def record(*arguments: Any, **options: Any) -> Recording:
    """See `program.record`."""
    from linviz.debug.rules import program

    return program.record(*arguments, **options)


def rule_kind(*arguments: Any, **options: Any) -> Any:
    """See `program.rule_kind`."""
    from linviz.debug.rules import program

    return program.rule_kind(*arguments, **options)
