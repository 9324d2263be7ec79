"""The left of the code layout at work: the editor follows the file, and its lights and the variables follow the run."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject

from linviz.debug.rules.source import Source
from linviz.debug.rules.trail import Detail, Trail, Variable
from linviz.ui.host import Host
from linviz.ui.own_rule.attempts import Attempt, followed_paths
from linviz.ui.own_rule.bench import Bench
from linviz.ui.own_rule.details import Details
from linviz.ui.own_rule.editor import Lights
from linviz.ui.own_rule.line_map import LineMap
from linviz.ui.own_rule.source_card import SourceCard
from linviz.ui.own_rule.stepping import Stepping, trail_of_updates
from linviz.ui.own_rule.variables import VariablesCard, shortened
from linviz.ui.widgets import delayed, rename


class SourceSide(QObject):
    def __init__(self, host: Host, bench: Bench) -> None:
        super().__init__(host.window())
        self._host, self._session, self._bench = host, host.session, bench
        self.card, self.variables = SourceCard(host.session, host.menus.actions), VariablesCard()
        self.editor = self.card.editor
        self.breakpoints: set[int] = set()  # lines of the editor's text
        self.faulty: tuple[str, int] | None = None  # a version of the text, and its line to underline
        self.stepping = Stepping(host.player, self._stops)
        self._details = Details(host.session, bench.attempts.programs, self._arrived)
        self._subject: object = None  # whose text the editor holds: a file, or a saved recording
        self._attempt: Attempt | None = None
        self._text = self._run_text = ""  # in the editor, and as it was run
        self._to_editor = LineMap("", "")
        self._filling = False
        self._waiting = delayed(self, 120, partial(self.variables.wait, "Replaying to this line…"))
        self._edited: Source | None = None  # the editor's text, if it is a notebook's
        self.editor.number = self._number
        self.editor.edited.connect(self._typed)
        self.editor.gutter_clicked.connect(self.toggle_breakpoint)
        self.stepping.moved.connect(self._moved)
        host.session.looked.connect(self._follow_digits)
        self._follow_digits()

    @property
    def line(self) -> int | None:
        """Where the run is, in the text as it was run."""
        trail, event, recording = self.stepping.trail, self.stepping.event, self._bench.recording
        if trail is not None and event is not None:
            return int(trail.lines[event]) or None
        return None if recording is None else int(recording.lines[self._session.step]) or None

    @property
    def detail(self) -> Detail | None:
        event = self.stepping.event
        return None if event is None or self._host.player.direction else self._details.at(event)

    @property
    def last_line(self) -> int:
        """Of the text as it was run, which edits may have made longer since."""
        return self._run_text.count("\n") + 1

    def where(self, line: int) -> str:
        """A line of the run, in words."""
        code = self._attempt and self._attempt.code
        return code.source.where(line) if code else f"line {line:,}"

    def _follow_digits(self) -> None:
        self.variables.set_digits(self._session.look.digits + 1)

    def follow(self) -> None:
        bench = self._bench
        file, recording = bench.file, bench.recording
        self._fill(file or recording, file.text if file else recording.source if recording else "")
        if bench.attempt is not self._attempt:
            self._take(bench.attempt)
        self.card.title.setText(f"{file.path.name if file else recording.title if recording else ''}"[:48])
        self.card.save.setVisible(file is not None and file.unsaved)
        self.card.edit.setVisible(file is not None)
        self.card.show_guess(self._guess(), self.variables.followed)
        self.card.change.setVisible(self._host.menus.actions["choose guess"].isEnabled())
        self._ask()
        self.variables.show_prints(bench.printed)
        self.variables.setVisible(bench.failure is None or recording is not None or bool(bench.printed))
        self._save_breakpoints()
        self.show_place()

    def _fill(self, subject: object, text: str) -> None:
        self._filling = True
        if subject is not self._subject:
            self._subject, self.breakpoints = subject, set()
            self.set_editing(False)
            self.editor.load(text)
            self.variables.present(())
        elif text != self._text:
            self.editor.rewrite(text)
        self._filling = False
        self._note_text(text)

    def _typed(self, text: str) -> None:
        if not self._filling and self._bench.file is not None:
            self._note_text(text)
            self._bench.file.edit(text)

    def _note_text(self, text: str) -> None:
        if text != self._text:
            self.breakpoints = set(filter(None, map(LineMap(self._text, text), self.breakpoints)))
            self._text, self._to_editor = text, LineMap(self._run_text, text)
            file = self._bench.file
            self._edited = Source(file.path, text) if file and file.source.is_notebook else None

    def _number(self, line: int) -> int | None:
        """A notebook's lines are counted within their cells, as Jupyter and the verdict count them."""
        if self._edited is None or line > len(self._edited.lines):
            return line
        return None if self._edited.place(line + 1)[1] == 1 else self._edited.place(line)[1]

    def _take(self, attempt: Attempt | None) -> None:
        earlier, self._attempt, recording = self._attempt, attempt, self._bench.recording
        text, trail = recording.source if recording else "", self._trail()
        if attempt is not None and attempt.code is not None:
            text = attempt.code.source.text
        same_file = earlier and earlier.code and attempt and attempt.code and earlier.data is attempt.data
        self.stepping.load(trail, LineMap(self._run_text, text) if same_file else None)
        self._run_text, self._to_editor = text, LineMap(text, self._text)
        self._details.load(attempt)
        self.variables.followed = followed_paths(attempt.followed if attempt else None)
        if attempt is not None and attempt.code is None and (saved := self._session.look.source_breakpoints) != "none":
            self.breakpoints = set(filter(None, map(self._to_editor, map(int, saved))))
        if not self.editor.editing:
            self._reveal()

    def _trail(self) -> Trail | None:
        attempt, recording = self._attempt, self._bench.recording
        if attempt is not None and attempt.followed is not None:
            return attempt.followed.trail
        return trail_of_updates(recording.lines) if recording is not None and recording.source else None

    def _guess(self) -> str:
        attempt = self._attempt
        if attempt is None or attempt.followed is None:
            return "" if attempt is None else "Saved in this demo. It cannot be edited or run."
        data = "the file's own data" if attempt.on_own_data else f"“{attempt.data.name[:40]}”"
        return f"{attempt.followed.following.rstrip('.')}, on {data}."

    def _ask(self) -> None:
        bench, file, attempt = self._bench, self._bench.file, self._attempt
        followed, ask = attempt and attempt.followed, self.card.ask
        if file is None:
            ask("")
        elif file.rival:
            mine = "Save mine", "Write your edits over it. A copy of the other is kept.", partial(file.save, True)
            theirs = "Use the other", "Show the file as it is now. A copy of yours is kept.", file.use_theirs
            ask("The file was changed elsewhere while you had unsaved edits here.", [mine, theirs])
        elif file.copy_note:
            ask(file.copy_note)
        elif followed and not followed.sure and bench.choice is None and bench.failure is None:
            yes = "Yes", "Follow these.", partial(bench.choose, followed.choice)
            no = "Choose others", "Pick from a list.", self._host.menus.actions["choose guess"].trigger
            ask("linviz is not sure of this guess. Are these the weights that your code learns?", [yes, no])
        elif followed and bench.choice and not followed.choice.startswith(bench.choice) and not bench.running:
            again = "Let linviz guess", "Forget that choice.", partial(bench.choose, None)
            ask(f"Its steps cannot be read as “{bench.choice[:120]}”, so linviz follows what is named above.", [again])
        elif attempt and self._run_text != file.source.text and not bench.running and bench.failure is None:
            ask("This run is of an earlier version of the file.", [("Run it again", "Run it as it is now.", bench.run)])
        else:
            ask("")

    def set_editing(self, on: bool) -> None:
        on = on and self._bench.file is not None
        if on and not self.editor.editing:
            self.editor.put_caret(self.editor.lights.faulty or self.editor.lights.line or 1)
            self.editor.setFocus()
        self.editor.set_editing(on)
        self._host.menus.actions["edit code"].setChecked(on)
        rename(self.card.edit, "Done" if on else "Edit")

    def toggle_breakpoint(self, line: int | None = None) -> None:
        line = line or (self.editor.caret_line if self.editor.editing else self.editor.lights.line)
        if line is not None:
            self.set_breakpoints(self.breakpoints ^ {line})

    def set_breakpoints(self, lines: set[int]) -> None:
        self.breakpoints = lines
        self._save_breakpoints()
        self.stepping.look_ahead()
        self.show_place()

    def _save_breakpoints(self) -> None:
        """A demo keeps them in its look, as lines of the source that it keeps."""
        if (stops := tuple(self._stops()) or "none") != self._session.look.source_breakpoints:
            self._session.set_look(source_breakpoints=stops)

    def _stops(self) -> list[int]:
        """The breakpoints as lines of the run."""
        return sorted(filter(None, map(LineMap(self._text, self._run_text), self.breakpoints)))

    def in_editor(self, text: str, line: int) -> int | None:
        """Where a line of some version of the file is now."""
        return (self._to_editor if text == self._run_text else LineMap(text, self._text))(line)

    def _moved(self) -> None:
        if self._bench.is_open and self._bench.attempt is self._attempt:
            before = self.editor.lights.line
            self.show_place()
            if not self.editor.editing or self.editor.lights.line != before:
                self._reveal()

    def _reveal(self) -> None:
        if (line := self._to_editor(self.line or 0)) is not None:
            self.editor.reveal(line)

    def _arrived(self) -> None:
        self.show_place()
        self._session.redraw()

    def show_place(self) -> None:
        detail = self.detail
        stack = detail.stack if detail else []
        callers = frozenset(self._to_editor(line) for _, line in stack[:-1])
        faulty = self.faulty and self.in_editor(*self.faulty)
        returned = shortened(detail.returned, self.variables.digits) if detail and detail.returned else None
        if returned == "None" and (recording := self._bench.recording) and recording.error_line == self.line:
            returned = None  # it raised, and returned nothing
        self.editor.light(
            Lights(self._to_editor(self.line or 0), callers, returned, faulty, frozenset(self.breakpoints))
        )
        if detail is not None or not self._awaited():
            self.card.show_stack([(name, self.where(line)) for name, line in stack])
        self._show_variables(detail)

    def _awaited(self) -> bool:
        event, live = self.stepping.event, self._attempt is not None and self._attempt.code is not None
        return live and event is not None and not self._host.player.direction and self._details.awaits(event)

    def _show_variables(self, detail: Detail | None) -> None:
        event, recording, playing = self.stepping.event, self._bench.recording, self._host.player.direction
        if event is not None and not playing:
            self._details.fetch(event)
        if self._awaited():
            if not self._waiting.isActive():
                self._waiting.start()
            return
        self._waiting.stop()
        if detail is not None:
            self.variables.present(detail.variables)
        elif recording is None:
            self.variables.present(())
        elif playing:
            self.variables.wait("Pause to see them.")
        else:
            kept = [Variable(name, text, ()) for name, text in recording.variables(self._session.step).items()]
            beyond = "Lines are kept only for the first part of a long run." if event is None else self._details.problem
            self.variables.present(kept, beyond or ("" if kept else "None were recorded."))
