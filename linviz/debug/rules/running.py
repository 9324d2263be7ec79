"""Find out what kind of rule a file holds, and record it on some data."""

from pathlib import Path

from linviz.data.dataset import Dataset
from linviz.debug.rules.playback import check_data
from linviz.debug.rules.process import Limits, Trial, perform
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.source import Kind, Source
from linviz.errors import Progress, unwatched

LIMITS = Limits()


def kind_or_failure(source: Source, limits: Limits, progress: Progress) -> Kind | Recording:
    """The kind of rule, or else a recording that tells why the file does not load."""
    arguments = source.plain_arguments()
    if arguments is not None:
        return source.kind_with(arguments)
    (loading,) = perform(source, None, [Trial(None)], limits, lambda _: progress(0))
    return loading.kind or loading


def rule_kind(path: str | Path, progress: Progress = unwatched, limits: Limits = LIMITS) -> Kind | None:
    """None if the file does not load: `record` tells why. Only a file with no plain `def steps` is run."""
    kind = kind_or_failure(Source.read(path), limits, progress)
    return None if isinstance(kind, Recording) else kind


def record(path: str | Path, data: Dataset, progress: Progress = unwatched, limits: Limits = LIMITS) -> Recording:
    """Run the rule on the data. Whatever the rule does, the steps that it made are returned."""
    source = Source.read(path)
    kind = kind_or_failure(source, limits, progress)
    if isinstance(kind, Recording):
        return kind
    check_data(kind, data)
    return perform(source, kind, [Trial(data, limits.steps, variables=True)], limits, progress)[0]
