"""The right of the code layout at work. A mistake is revealed in stages: the moment, the line, and then the change."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from linviz.ui.host import Host
from linviz.ui.own_rule.bench import Bench
from linviz.ui.own_rule.marks import lost_boundary, reference_marks, row_marks
from linviz.ui.own_rule.source_side import SourceSide
from linviz.ui.own_rule.verdict import verdict_on
from linviz.ui.own_rule.verdict_card import VerdictCard
from linviz.views import Mark, Moment, View, Viewport

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis

_MOMENT, _LINE, _CHANGE = range(3)


class VerdictSide(QObject):
    def __init__(self, host: Host, bench: Bench, source: SourceSide) -> None:
        super().__init__(host.window())
        self._host, self._bench, self._source, self._actions = host, bench, source, host.menus.actions
        self.card = VerdictCard(self._actions)
        self._stage, self._visited = _MOMENT, False
        self._about: object = None  # the version of the code that the stage belongs to
        host.main_card.plot.overlays.append(self._marks)
        host.main_card.plot.lenses.append(self._between_updates)
        host.explain.told.connect(self._tell)

    @property
    def found(self) -> Diagnosis | None:
        """The verdict, if it is about the file as it was last saved."""
        bench = self._bench
        return bench.attempt.diagnosis if bench.attempt and not bench.running and bench.failure is None else None

    def follow(self) -> None:
        bench, actions, found = self._bench, self._actions, self.found
        attempt, recording = bench.attempt, bench.recording
        if bench.code is not self._about:
            self._about, self._stage, self._visited = bench.code, _MOMENT, False
        fix = found and found.fix
        stage = self._stage if fix else _MOMENT
        shows = bool(found and found.correct is not True and found.followed and found.first_difference is not None)
        actions["go to mistake"].setEnabled(shows)
        actions["go to mistake"].setText(
            "Show it on test data" if attempt and attempt.needs_probe else "Go to this moment"
        )
        actions["reveal"].setEnabled(bool(fix) and stage < _CHANGE)
        actions["reveal"].setText("Show the line" if stage == _MOMENT else "Show the change")
        actions["apply fix"].setEnabled(stage == _CHANGE and self._fixed_text() is not None)
        actions["leave probe"].setEnabled(bool(attempt and attempt.came_from))
        cut_short = (
            recording is not None
            and recording.ending == "cut"
            and not (attempt and (attempt.in_full or attempt.came_from))
        )
        actions["run longer"].setEnabled(cut_short and bench.file is not None)
        actions["other data"].setEnabled(bench.file is not None and (attempt is None or attempt.takes_data))

        verdict = verdict_on(bench, self._host.session.look.write, stage >= _LINE)
        line = fix.source_line if fix and stage >= _LINE else verdict.error_line
        text = bench.code.source.text if bench.code else recording.source if recording else ""
        faulty, self._source.faulty = self._source.faulty, (text, line) if line else None
        if self._source.faulty != faulty:
            self._source.show_place()
            self._show_faulty()
        change = (fix.old.strip(), fix.new.strip()) if fix and stage == _CHANGE else None
        self.card.present(verdict, self._hint(stage), change)
        unseen = shows and not self._visited and stage == _MOMENT
        self.card.stress("go to mistake" if unseen else "apply fix" if stage == _CHANGE else "reveal")
        self._tell()

    def _hint(self, stage: int) -> str:
        found = self.found
        if found is None or found.fix is None:
            return "Looking for the line at fault…" if found and found.searchable and self._bench.checking else ""
        if stage == _MOMENT:
            return "A small change to one line makes it pass every test."
        return f"A small change to {self._source.where(found.fix.source_line)} makes it pass every test."

    def _tell(self) -> None:
        found, bench = self.found, self._bench
        calm = bench.attempt is not None and bench.failure is None and (found is None or found.first_difference is None)
        self.card.tell(self._host.explain.story if calm and bench.is_open else None)

    def _show_faulty(self) -> None:
        if (line := self._source.editor.lights.faulty) is not None:
            self._source.editor.reveal(line)

    def go_to_mistake(self) -> None:
        def go() -> None:
            found, trail = self.found, self._source.stepping.trail
            if found is None or found.first_difference is None:
                return
            event = self._giving_event() if self._stage >= _LINE else None
            event = found.event if event is None else event
            if event is not None and trail is not None and event < len(trail.lines):
                self._source.stepping.go(event)
            else:
                self._host.player.jump(min(found.first_difference, self._host.session.known))
            self._visited = True
            self.follow()

        self._bench.show_evidence(go)

    def reveal(self) -> None:
        self._stage = min(self._stage + 1, _CHANGE)
        attempt = self._bench.attempt
        if self._stage == _LINE and attempt and attempt.is_evidence and attempt.giving:
            self.go_to_mistake()  # where the line can be seen to give its value
        self.follow()
        self._show_faulty()

    def _giving_event(self) -> int | None:
        attempt = self._bench.attempt
        return attempt.giving.event if attempt and attempt.giving else None

    def _is_at_fault(self) -> bool:
        """Whether the run is at the wrong moment, or on the way from there to the line that makes it wrong."""
        attempt, event = self._bench.attempt, self._source.stepping.event
        found = attempt.diagnosis if attempt and attempt.is_evidence else None
        if found is None or found.event is None or event is None:
            return False
        giving = self._giving_event()
        return event == found.event or (giving is not None and found.event < event <= giving)

    def _fixed_text(self) -> str | None:
        """None once the user has edited the text that the change was found for."""
        found, file, code = self.found, self._bench.file, self._bench.code
        if found is None or found.fix is None or file is None or code is None or file.text != code.source.text:
            return None
        return found.fix.applied_to(file.text)

    def apply_fix(self) -> None:
        if (text := self._fixed_text()) is not None and (file := self._bench.file) is not None:
            file.edit(text)
            file.save()

    def _between_updates(self, moment: Moment) -> Moment:
        """Once the code has moved on, the last update's point, arrow and ghost would only mislead."""
        if moment.state is None or moment.hurried or self._source.stepping.at_update:
            return moment
        state = replace(moment.state, sample=None)
        return replace(moment, before=state, state=state)

    def _marks(self, view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
        attempt, detail = self._bench.attempt, self._source.detail
        if attempt is None or attempt.code is None or moment.state is None:
            return []
        found, marks = attempt.diagnosis, []
        at_fault = self._is_at_fault()
        if found is not None and not attempt.needs_probe and not attempt.fault_is_elsewhere:
            marks = reference_marks(found, attempt.is_evidence, at_fault, view, moment, viewport)
        row = found.row if found and at_fault else detail.row if detail and not moment.hurried else None
        return marks + row_marks(row, at_fault, view, moment) + lost_boundary(view, moment, viewport)
