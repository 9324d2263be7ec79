"""The demo: how it is changed, staged, played and saved. A window subscribes to this, and none of it knows Qt."""

from linviz.document.demo import END, Demo, Pin, Stop
from linviz.document.player import Player
from linviz.document.session import Session
from linviz.document.staging import Stage
from linviz.document.workers import Job, JobSlot, LatestJob

__all__ = ["END", "Demo", "Job", "JobSlot", "LatestJob", "Pin", "Player", "Session", "Stage", "Stop"]
