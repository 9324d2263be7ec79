"""The user's own rule in the window: open it, follow its file, and show what is wrong with it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QProcess, QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from linviz.debug.rules import Limits, RecordedRule, template
from linviz.debug.rules.source import Kind
from linviz.document import Demo, Job, JobSlot
from linviz.errors import InputError
from linviz.files import replacing
from linviz.narration import Numbers
from linviz.ui.host import Host
from linviz.ui.own_rule.attempts import AT_FIRST, IN_FULL, Attempt, Attempts, NoSteps, is_on, reference_marks, retraces
from linviz.ui.own_rule.watching import Watch

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis
    from linviz.ui.own_rule.card import RuleCard

_TEMPLATES: dict[Kind, str] = {"classifier": "Classifier…", "pca": "PCA…"}
_KINDS = "Python files (*.py)"


def open_in_editor(path: Path) -> bool:
    """On Windows and macOS the usual way to open a .py file may be to run it, so a text editor is asked for."""
    command = {"win32": ["notepad.exe"], "darwin": ["open", "-t"]}.get(sys.platform)
    if command is None:
        return QDesktopServices.openUrl(QUrl.fromLocalFile(path))
    return bool(QProcess.startDetached(command[0], [*command[1:], str(path)])[0])


class OwnRule(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self._host, self._session = host, host.session
        self._attempts = Attempts()
        self.attempt: Attempt | None = None  # of the recording on stage
        self._failure: NoSteps | None = None  # the latest try, if it left nothing to put on stage
        self._check = JobSlot(self._session.workers, self._session.refuse)
        self._watch = Watch(self)
        self._watch.saved.connect(self.reload)

        host.menus.separate("File")
        add = host.menus.add
        tip = "Run a Python file with a steps function, and check it."
        add("File", "open rule", "Open my own rule…", "Ctrl+Shift+R", tip, self.choose_and_open)
        for kind, title in _TEMPLATES.items():
            tip = "Save a right rule to start from, and open it in your editor."
            add("File/New rule from a template", f"new {kind} rule", title, "", tip, partial(self.new, kind))
        self._again = add("File", "run rule", "Run my rule again", "Ctrl+R", "Record it and check it.", self.reload)
        host.files.openers[".py"] = self.open
        host.main_card.plot.overlays.append(lambda *shown: reference_marks(self.attempt, *shown))
        self._session.preparers.append(self._attempts.up_to_date)
        self._session.changed.receive(self._follow)
        self._session.refused.receive(self._refused)
        self._session.workers.changed.connect(self._note_check_ended)
        self._attempts.of(self._session.shown)
        self._follow(self._session.shown)

    @cached_property
    def card(self) -> RuleCard:
        from linviz.ui.own_rule.card import RuleCard

        card = RuleCard(self.go_to_difference, self.leave_probe, self.edit, partial(self.reload, IN_FULL))
        self._host.add_panel("above tabs", card)
        return card

    @property
    def path(self) -> Path | None:
        """The file that is being followed."""
        return self._failure.path if self._failure else self.attempt.path if self.attempt else None

    def choose_and_open(self) -> None:
        if path := self._host.files.ask_path("Open your rule. It will be run", _KINDS):
            self.open(path)

    def new(self, kind: Kind) -> None:
        path = self._host.files.ask_path("Save the new rule", _KINDS, f"my_{kind}.py")
        if path is None:
            return
        try:
            with replacing(path) as temporary:
                temporary.write_text(template(kind), encoding="utf-8")
        except InputError as problem:
            self._session.refuse(problem)
            return
        self._record(path.absolute(), self.edit)

    def open(self, path: Path) -> None:
        def opened() -> None:
            if before.data is not self._session.shown.data and before.generator is None and len(before.data.X):
                words = f"“{before.data.name}” will not do for this rule, so here is an example. Undo brings it back."
                self._session.notify(words)

        before = self._session.demo
        self._record(path.absolute(), opened)

    def reload(self, limits: Limits = AT_FIRST) -> None:
        if self.path is not None:
            self._record(self.path, None, limits)

    def edit(self) -> None:
        if self.path is not None and not open_in_editor(self.path):
            self._session.notify(f"Open “{self.path}” in your editor. Saving it runs it again.")

    def _record(self, path: Path, then: Callable[[], object] | None, limits: Limits = AT_FIRST) -> None:
        self._watch.trying(path)
        work = partial(self._attempts.opened, self._session.demo, path, limits=limits)
        self._session.change(work, title="Running your rule", then=then)

    def _refused(self, error: InputError) -> None:
        if isinstance(error, NoSteps):
            self._failure = error
            self._present()
            if self.card.isVisible():  # it says the same, with the line
                QTimer.singleShot(0, self, self._host.notice.hide)

    def _follow(self, before: Demo) -> None:
        demo, earlier = self._session.shown, self.attempt
        self.attempt = attempt = self._attempts.of(demo)
        if not demo.same_run(before):
            self._failure = None
        if attempt is not earlier:
            self._check.cancel()
        if attempt and attempt.path and not attempt.checked and self._session.run is not None:
            self._start_check(attempt, attempt.path, demo)
        left_behind = earlier and not earlier.path and not attempt and demo.data is not before.data
        if left_behind and self._session.kind in ("edit", "setting") and demo.generator != demo.algorithm.example:
            words = "The recorded steps fit only their own data, so this is a built-in rule. Undo goes back."
            QTimer.singleShot(0, self, partial(self._session.notify, words))
        self._present()

    def _start_check(self, attempt: Attempt, path: Path, demo: Demo) -> None:
        assert isinstance(demo.algorithm, RecordedRule)
        recording = demo.algorithm.recording

        def work(job: Job) -> tuple[Diagnosis, bool]:
            from linviz.debug.rules.diagnosis import diagnose

            found = diagnose(path, demo.chosen_data(), job.progress)
            if found.reference:
                found.reference.finish(job.progress, until=len(recording.weights) + 1)
            return found, is_on(found, demo)

        def done(result: tuple[Diagnosis, bool]) -> None:
            found, on_own_data = result
            attempt.diagnosis, attempt.needs_probe = found, not on_own_data
            attempt.is_evidence = on_own_data and retraces(found, recording)
            self._present()
            self._session.redraw()

        attempt.checked = True
        self._check.start("Checking your rule", work, done)

    def _note_check_ended(self) -> None:
        if self._check.job is not None and not self._check.busy:
            self._check.job = None
            self._present()

    def _present(self) -> None:
        self._watch.follow(self.path)
        self._again.setEnabled(self.path is not None)
        algorithm, write = self._session.shown.algorithm, Numbers(self._session.look.digits)
        if self._failure is not None:
            self.card.present(self._failure.recording, None, False, write)
        elif isinstance(algorithm, RecordedRule):
            self.card.present(algorithm.recording, self.attempt, self._check.busy, write)
        elif "card" not in self.__dict__:
            return
        self.card.setVisible(self._failure is not None or self.attempt is not None)

    def go_to_difference(self) -> None:
        attempt, demo = self.attempt, self._session.demo
        if attempt is None or attempt.diagnosis is None or attempt.diagnosis.first_difference is None:
            return
        if attempt.is_evidence:
            self._host.player.jump(min(attempt.diagnosis.first_difference, self._session.known))
        else:
            self._session.change(partial(self._attempts.evidence, demo, attempt), title="Running your rule")

    def leave_probe(self) -> None:
        if self.attempt is not None and self.attempt.came_from is not None and self.attempt.path is not None:
            own = self.attempt.came_from
            demo = replace(self._session.demo.with_run_of(own), look=own.look, step=0)
            self._session.change(partial(self._attempts.opened, demo, self.attempt.path), title="Running your rule")
