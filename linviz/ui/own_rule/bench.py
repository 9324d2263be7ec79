"""The code that is open in a window: running it, checking it, and knowing when the user has left it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from linviz.debug.rules import RecordedRule, Recording
from linviz.debug.rules.source import Source
from linviz.document import Demo, Job, JobSlot
from linviz.errors import InputError, Progress
from linviz.ui.host import Host
from linviz.ui.own_rule.attempts import Attempt, Attempts, Wanted, built_in, retraces, same_rows
from linviz.ui.own_rule.giving import what_it_gives
from linviz.ui.own_rule.open_file import OpenFile
from linviz.ui.own_rule.programs import Code

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis


class Bench(QObject):
    changed = Signal()

    def __init__(self, host: Host, attempts: Attempts, python: Callable[[], Path | None]) -> None:
        super().__init__(host.window())
        self._host, self._session, self._python = host, host.session, python
        self.attempts = attempts
        self.file: OpenFile | None = None
        self.attempt: Attempt | None = None  # of the run on stage, if that is the file's or a saved recording
        self.code: Code | None = None  # the latest that was tried
        self.failure: InputError | None = None  # why that left nothing to put on stage
        self.running = False
        self.choice: str | None = None
        self._check = JobSlot(self._session.workers, self._session.refuse)
        self._session.changed.receive(self._follow)
        self._session.refused.receive(self._refused)
        self._session.workers.changed.connect(self._note_work_ended)
        self._take_stage()

    @property
    def recording(self) -> Recording | None:
        rule = self._session.shown.algorithm
        return rule.recording if self.attempt is not None and isinstance(rule, RecordedRule) else None

    @property
    def is_open(self) -> bool:
        return self.file is not None or bool(self.recording and self.recording.source)

    @property
    def printed(self) -> str:
        return str(getattr(self.failure or self.recording, "printed", ""))

    @property
    def checking(self) -> bool:
        return self._check.busy

    def open(self, source: Source, then: Callable[[], object] | None = None) -> None:
        before = self._session.demo
        was_users = before.generator is None and self.attempts.of(before) is None and len(before.data.X) > 0

        def arrived() -> None:
            now, attempt = self._session.shown, self.attempt
            on_example = attempt and not attempt.on_own_data and (attempt.given is None or now.generator is not None)
            if on_example and was_users and before.data is not now.data:
                words = f"“{before.data.name}” will not do for this code, so here is an example."
                self._session.notify(f"{words} Undo brings it back.")
            if then is not None:
                then()

        if self.file is not None and self.file.path == source.path:
            self.file.take(source)
        else:
            self._switch_to(source)
            self.attempt = None
        self.run(then=arrived)

    def _switch_to(self, source: Source | None) -> None:
        if (left := self.file) is not None:
            left.close()
            if left.unsaved:
                words = f"Your unsaved edits to “{left.path.name}” are kept, and come back when you open it."
                remedy = "Open and run it", partial(self._host.files.open, left.path)
                self._say_soon(words, remedy)
        self.file = None if source is None else OpenFile(self, self._session, source)
        self.attempts.open_path = None if source is None else source.path
        self.code = self.failure = self.choice = None
        self.running = False
        if self.file is not None:
            self.file.changed.connect(self.changed)
            self.file.saved.connect(self.run)
            self.file.locked.connect(self._offer_copy)

    def _offer_copy(self) -> None:
        words = "The file is read-only, so it was left as it is. Your edits are still here."
        self._host.notice.say(words, bad=True, remedy=("Save a copy…", self._save_copy))

    def _save_copy(self) -> None:
        if (file := self.file) is None:
            return
        stem, suffix = file.path.stem, file.path.suffix
        if path := self._host.files.ask_path("Save a copy, and run it", f"Code (*{suffix})", f"{stem} copy{suffix}"):
            try:
                file.move_edits_to(path)
            except InputError as problem:
                self._session.refuse(problem)
            else:
                self._host.files.open(path)

    def _say_soon(self, words: str, remedy: tuple[str, Callable[[], object]] | None = None) -> None:
        """Once the change that is under way has cleared the last notice."""
        QTimer.singleShot(0, self, partial(self._host.notice.say, words, remedy=remedy))

    def run(
        self,
        wanted: Wanted = "same",
        longer: bool = False,
        demo: Demo | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Run the file as it is on disk. Unless told otherwise, on the same data and to the same step."""
        if self.file is None:
            return
        attempt, session = self.attempt, self._session
        self.code = code = Code(self.file.source, self._python(), self.choice)
        self.running = True
        self._check.cancel()
        self.attempts.programs.keep_only(code, attempt.code if attempt else None)
        again = attempt is not None and demo is None and wanted == "same"
        in_full = longer or (again and attempt is not None and attempt.in_full)
        start = demo or replace(session.demo, step=session.step if again else 0)

        def work(progress: Progress) -> Demo:
            try:
                return self.attempts.recorded(start, code, wanted, in_full, progress)
            except InputError as problem:
                raise _NoSteps(problem) from None

        # Undo is for data and options. It could not take back a change to the file.
        session.change(work, "visit" if again else "setting", title="Running your code", then=then)
        self.changed.emit()

    def choose(self, choice: str | None) -> None:
        self.choice = choice
        self.run()

    def close(self) -> None:
        """A built-in rule takes over the data."""
        demo, had_run = self._session.demo, self.attempt is not None
        was_running, self.attempt = self.running, None
        self._check.cancel()
        self._switch_to(None)
        self.attempts.programs.keep_only()
        if isinstance(demo.algorithm, RecordedRule):
            self._session.change(replace(demo, algorithm=built_in(demo.algorithm.needs_labels), step=0))
            return  # the panes go when that arrives, so that the usual panels are laid out and painted only once
        if was_running and not had_run:
            self._session.change(demo, "visit")  # which stops the code
        self.changed.emit()

    def shut_down(self) -> None:
        self.blockSignals(True)  # or the panes would start work that nothing is left to end
        self.attempt = None
        if self.file is not None:
            self.file.close()
            self.file = None
        self.attempts.programs.keep_only()

    def _refused(self, error: InputError) -> None:
        if isinstance(error, _NoSteps):
            self.failure, self.running = error.problem, False
            QTimer.singleShot(0, self, self._host.notice.hide)  # the verdict says the same, with the line
        self.changed.emit()

    def _follow(self, before: Demo) -> None:
        demo, earlier, by_hand = self._session.shown, self.attempt, self._session.kind in ("setting", "edit")
        if demo.same_run(before):
            return
        new_data = by_hand and demo.data is not before.data and self.attempts.of(demo) is None
        same_rule = demo.algorithm == before.algorithm or isinstance(before.algorithm, RecordedRule)
        if new_data and same_rule and self.file is not None and earlier is None:
            QTimer.singleShot(0, self, partial(self.run, "screen"))  # it made no step, but may on this data
            return
        if new_data and earlier and not earlier.code and demo.generator != demo.algorithm.example:
            self._say_soon("The recorded steps fit only their own data, so this is a built-in rule. Undo goes back.")
        self._take_stage()

    def _take_stage(self) -> None:
        """What is on stage decides which file is open, if any."""
        attempt = self.attempts.of(self._session.shown)
        code = attempt.code if attempt else None
        if (code.source.path if code else None) != (self.file.path if self.file else None):
            self._switch_to(code.source if code else None)
            if self.file is not None:
                self.file.look()  # Undo has brought back a file that may have changed since
        self.attempt, self.code, self.failure, self.running = attempt, code, None, False
        self.choice = code.choice if code else None
        self.attempts.programs.keep_only(code)
        self._check.cancel()
        if attempt and code and not attempt.checked and self._session.run is not None:
            self._start_check(attempt, code)
        self.changed.emit()

    def _start_check(self, attempt: Attempt, code: Code) -> None:
        followed = attempt.followed
        assert followed is not None

        def take(found: Diagnosis, is_evidence: bool, on_this_data: bool) -> None:
            attempt.diagnosis, attempt.is_evidence, attempt.needs_probe = found, is_evidence, not on_this_data
            self.changed.emit()
            self._session.redraw()

        def tell(job: Job, found: Diagnosis) -> None:
            if found.reference:
                found.reference.finish(job.progress, until=len(followed.recording.weights) + 1)
            shown_on = found.followed.data if found.followed else followed.data
            job.post(take, found, retraces(found, followed), same_rows(shown_on, followed.data))

        def work(job: Job) -> None:
            with self.attempts.programs.lend(code) as program:
                found = program.diagnose(attempt.given, job.progress)
                tell(job, found)
                if found.searchable:
                    job.title, job.fraction = "Looking for the line", 0
                    found = program.locate(found, job.progress)
                    with suppress(InputError):  # a replay that fails must not cost the fix
                        attempt.giving = what_it_gives(program, found, job.progress)
                    tell(job, found)

        self._check.start("Checking your code", work, lambda _: setattr(attempt, "checked", True))

    def _note_work_ended(self) -> None:
        ended = self._check.job is not None and not self._check.busy
        if ended:
            self._check.job = None
        if self.running and not any(job.title.startswith("Running") for job in self._session.workers.jobs):
            self.running, ended = False, True
        if ended:
            self.changed.emit()

    def show_evidence(self, then: Callable[[], object]) -> None:
        """Put on stage the run in which the mistake shows, unless it is there."""
        attempt = self.attempt
        if attempt is None or attempt.diagnosis is None or attempt.diagnosis.followed is None:
            return
        if attempt.is_evidence:
            then()
        else:
            self._session.change(self.attempts.evidence(self._session.demo, attempt), then=then)

    def leave_probe(self) -> None:
        if self.attempt is not None and (own := self.attempt.came_from) is not None:
            demo = replace(self._session.demo.with_run_of(own), look=own.look, step=0)
            self.run(demo=demo)


class _NoSteps(InputError):
    """Tells a run of the open file that failed from whatever else the session refuses."""

    def __init__(self, problem: InputError) -> None:
        super().__init__(str(problem))
        self.problem = problem
