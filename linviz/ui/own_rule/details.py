"""The stack and the variables at each line, which take a replay to find. They are fetched in pages, a little ahead."""

from collections.abc import Callable

from linviz.debug.rules.trail import Detail
from linviz.document import Job, JobSlot, Session
from linviz.errors import InputError
from linviz.ui.own_rule.attempts import Attempt
from linviz.ui.own_rule.programs import Programs

_PAGE, _MOST_PAGES = 300, 24
_AHEAD = 100  # events


class Details:
    def __init__(self, session: Session, programs: Programs, arrived: Callable[[], object]) -> None:
        self._programs, self._arrived = programs, arrived
        self._job = JobSlot(session.workers, self._fail)
        self._attempt: Attempt | None = None
        self._pages: dict[int, list[Detail]] = {}
        self._fetching: int | None = None
        self.problem = ""  # why the last page came back empty

    def load(self, attempt: Attempt | None) -> None:
        self._job.cancel()
        self._attempt, self._pages, self._fetching, self.problem = attempt, {}, None, ""

    def at(self, event: int) -> Detail | None:
        page = self._pages.get(event // _PAGE, [])
        return page[event % _PAGE] if event % _PAGE < len(page) else None

    def awaits(self, event: int) -> bool:
        return event // _PAGE not in self._pages

    def fetch(self, event: int) -> None:
        """One page at a time, never cancelled: that would end the child, and a held key would never see a value."""
        attempt = self._attempt
        if attempt is None or attempt.code is None or attempt.followed is None or self._fetching is not None:
            return
        code, followed, events = attempt.code, attempt.followed, len(attempt.followed.trail.lines)
        near = [near for near in (event, event + _AHEAD, event - _AHEAD) if 0 <= near < events and self.awaits(near)]
        if not near:
            return
        self._fetching = first = near[0] // _PAGE

        def work(job: Job) -> list[Detail]:
            with self._programs.lend(code) as program:
                return program.details(followed, first * _PAGE, min((first + 1) * _PAGE, events), job.progress)

        self._job.start("", work, self._take)

    def _take(self, page: list[Detail]) -> None:
        assert self._fetching is not None
        self._pages = dict(list(self._pages.items())[1 - _MOST_PAGES :]) | {self._fetching: page}
        self._fetching = None
        self._arrived()

    def _fail(self, error: InputError) -> None:
        self.problem = str(error)
        self._take([])
