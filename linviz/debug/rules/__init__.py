"""The user's own rule: run it in a child process, play what it did, and judge it.

`record` and `diagnose` run the user's code and wait for it, so call them off the GUI thread, and only for a
file that the user has opened on purpose. Everything that they return is plain data.
"""

from linviz.debug.rules.diagnosis import Diagnosis, diagnose
from linviz.debug.rules.playback import RecordedRule, replay
from linviz.debug.rules.process import Limits
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.running import record, rule_kind
from linviz.debug.rules.source import template

__all__ = ["Diagnosis", "Limits", "RecordedRule", "Recording", "diagnose", "record", "replay", "rule_kind", "template"]
