"""The user's own rule: run it in a child process, play what it did, and judge it.

`record` and `diagnosis.diagnose` run the user's code and wait for it, so call them off the GUI thread, and only for a
file that the user has opened on purpose. Everything that they return is plain data. The diagnosis is left to be
imported when it is needed, which keeps it off the way to the first window.
"""

from linviz.debug.rules.playback import RecordedRule, record, replay, rule_kind
from linviz.debug.rules.process import Limits
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.source import template

__all__ = ["Limits", "RecordedRule", "Recording", "record", "replay", "rule_kind", "template"]
