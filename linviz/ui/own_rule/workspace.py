"""The window while code is open: its panes, and the Code menu that comes and goes with them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from linviz.data.builtin import BUILTIN
from linviz.data.generators import GENERATORS
from linviz.debug.rules.trail import Trail
from linviz.ui.host import Host, Panes
from linviz.ui.layouts import splitter
from linviz.ui.own_rule.attempts import IN_FULL
from linviz.ui.own_rule.bench import Bench
from linviz.ui.own_rule.source_side import SourceSide
from linviz.ui.own_rule.transport import Transport
from linviz.ui.own_rule.verdict_side import VerdictSide
from linviz.ui.widgets import plain_item


class Workspace(QObject):
    def __init__(
        self, host: Host, bench: Bench, edit_elsewhere: Callable[[], object], close: Callable[[], object]
    ) -> None:
        super().__init__(host.window())
        self._host, self._bench, self._actions = host, bench, host.menus.actions
        self._own_actions = self._add_menu(edit_elsewhere, close)
        self.source = SourceSide(host, bench)
        self.verdict = VerdictSide(host, bench, self.source)
        self.transport = Transport(host.player, self._actions)
        left = splitter(Qt.Orientation.Vertical, {self.source.card: 650, self.source.variables: 330})
        self._panes = Panes(left, self.verdict.card, self.transport, self._position)
        for pane in (left, self.verdict.card, self.transport):
            pane.setParent(host.window())  # so that they go with the window, even if they are never shown
            pane.hide()
        self._shown = False
        self._save_keys = self._actions["save"].shortcuts()
        self._take_over()
        self.source.editor.editing_wanted.connect(self._edit)
        self.source.stepping.moved.connect(host.timeline.follow)
        host.session.looked.connect(lambda: self.verdict.follow() if self._shown else None)
        bench.changed.connect(self.follow)
        self.follow()

    def _add_menu(self, edit_elsewhere: Callable[[], object], close: Callable[[], object]) -> list[str]:
        menus, bench, earlier = self._host.menus, self._bench, set(self._actions)
        add, separate = partial(menus.add, "Code"), partial(menus.separate, "Code")
        for name, key, how, tip in (
            ("into", "F7", Trail.into, "Go to the very next line that runs, even inside a call."),
            ("out", "F6", Trail.out, "Finish this function, and stop in the one that called it."),
        ):
            add(f"step {name}", f"Step {name}", key, tip, partial(self._move, how, 1))
            add(
                f"back {name}",
                f"Step {name}, backward",
                f"Shift+{key}",
                "The same, in reverse.",
                partial(self._move, how, -1),
            )
        separate()
        add(
            "edit code",
            "Edit here",
            "Ctrl+Shift+E",
            "Type in the source. Esc goes back to stepping.",
            self._edit,
            False,
        )
        add(
            "save code",
            "Save and run",
            "Ctrl+S",
            "Save the file, and return to this moment of the new run.",
            self._save,
        )
        add("edit elsewhere", "Open in my editor", "Ctrl+Shift+O", "Saving there runs it again here.", edit_elsewhere)
        separate()
        add(
            "go to mistake",
            "Go to this moment",
            "Ctrl+G",
            "Show where it first goes wrong.",
            lambda: self.verdict.go_to_mistake(),
        )
        add("reveal", "Show the line", "Ctrl+Shift+G", "Give away a little more.", lambda: self.verdict.reveal())
        tip = "Change that line, save the file and run it. Undo in the editor takes it back."
        add("apply fix", "Make the change", "Ctrl+Shift+K", tip, lambda: self.verdict.apply_fix())
        separate()
        add("choose guess", "Change what is followed…", "Ctrl+Shift+F", "Choose other weights.", self._offer_choices)
        add("other data", "Try other data…", "Ctrl+Shift+D", "Run the same code on other points.", self._offer_data)
        add("leave probe", "Back to my data", "Ctrl+Shift+B", "Leave the test data.", bench.leave_probe)
        tip = f"It was still going. Record up to {IN_FULL:,} steps."
        add("run longer", "Run longer", "Ctrl+Shift+N", tip, partial(bench.run, longer=True))
        tip = "Show what the code printed, or its variables again."
        add("prints", "Prints", "Ctrl+Shift+P", tip, lambda: self.source.variables.flip())
        separate()
        add("close code", "Close the code", "Ctrl+W", "Go back to the usual window, with the same data.", close)
        menus.menu("Code").setTitle("C&ode")  # Compare has the C
        menus.bar.insertMenu(menus.menu("View").menuAction(), menus.menu("Code"))
        return [name for name in self._actions if name not in earlier]

    def _take_over(self) -> None:
        """The Run menu's keys mean lines of this code, while it is on screen."""
        source = self.source
        meanings: dict[str, Callable[[], object]] = {
            "next line": partial(self._move, Trail.over, 1),
            "last line": partial(self._move, Trail.over, -1),
            "break on line": source.toggle_breakpoint,
        }

        def while_shown(act: Callable[[], object]) -> bool:
            if self._shown:
                act()
            return self._shown

        for name, act in meanings.items():
            self._host.menus.instead(name, partial(while_shown, act))
        for way, play, go_on in ((1, "play", "continue"), (-1, "reverse", "continue back")):
            self._host.menus.instead(play, partial(source.stepping.hit_within_step, way))
            self._host.menus.instead(go_on, partial(self._go_on, way))
        self._actions["clear breakpoints"].triggered.connect(lambda: source.set_breakpoints(set()))

    def follow(self) -> None:
        bench, actions = self._bench, self._actions
        is_open, followed = bench.is_open, bench.attempt and bench.attempt.followed
        for name in self._own_actions:
            actions[name].setEnabled(is_open)
        for name in ("edit code", "save code", "edit elsewhere"):
            actions[name].setEnabled(bench.file is not None)
        actions["choose guess"].setEnabled(bool(followed and followed.choices) or bench.choice is not None)
        actions["prints"].setEnabled(is_open and bool(bench.printed))
        self._host.menus.menu("Code").menuAction().setVisible(is_open)
        if is_open != self._shown:
            self._shown = is_open
            self._host.show_panes(self._panes if is_open else None)
        # With no steps of this code, the plot would show some other run.
        self._host.show_run(not is_open or bench.attempt is not None)
        self.source.follow()
        self.verdict.follow()
        self._share_save_key()
        self._host.timeline.follow()

    def _share_save_key(self) -> None:
        """Ctrl+S saves the code while that is being edited, and otherwise the demo."""
        file = self._bench.file
        editing = file is not None and (file.unsaved or self.source.editor.editing)
        self._actions["save"].setShortcuts([] if editing else self._save_keys)
        self._actions["save code"].setShortcut(QKeySequence("Ctrl+S" if editing else ""))

    def _position(self) -> tuple[str, str]:
        """The words beside the slider, and the widest that they get."""
        session, line = self._host.session, self.source.line
        if self._bench.attempt is None:
            return "No steps", "No steps"
        where = "" if line is None else f" · {self.source.where(line)}"
        if not session.known and line is not None:  # one call to eig, say, which has no updates to count
            return self.source.where(line).capitalize(), self.source.where(self.source.last_line) + "00"
        when = f"After update {session.step:,}" if session.step else "At the start"
        last_line = self.source.where(self.source.last_line)
        return when + where, f"After update {session.known:,} · {last_line}0"

    def _edit(self, on: bool) -> None:
        self.source.set_editing(on)
        self._share_save_key()

    def _save(self) -> None:
        if self._bench.file is not None:
            self._bench.file.save()

    def _move(self, how: Callable[[Trail, int, int], int | None], way: int) -> None:
        self.source.stepping.move(how, way)

    def _go_on(self, way: int) -> bool:
        """With no breakpoint in the source, those of the Breakpoints tab have their turn."""
        if not self._shown or (not self.source.breakpoints and self._host.session.shown.breakpoints):
            return False
        if (hit := self.source.stepping.next_hit(way)) is not None:
            self.source.stepping.go(hit)
        elif self.source.breakpoints:
            self._host.session.notify(f"No breakpoint is hit {'after' if way > 0 else 'before'} this line.")
        else:
            self._host.session.notify("There is no breakpoint. Click a line's number, or press F9.")
        return True

    def _offer_choices(self) -> None:
        bench = self._bench
        followed, menu = bench.attempt.followed if bench.attempt else None, self._new_menu()
        for choice in followed.choices if followed else ():
            action = menu.addAction(plain_item(choice), partial(bench.choose, choice))
            action.setCheckable(True)
            action.setChecked(followed is not None and choice == followed.choice)
        if bench.choice is not None:
            menu.addSeparator()
            menu.addAction("Let linviz guess", partial(bench.choose, None))
        _pop_up(menu, self.source.card.change)

    def _offer_data(self) -> None:
        bench, host, menu = self._bench, self._host, self._new_menu()
        labelled = bench.attempt is None or host.session.shown.algorithm.needs_labels
        if bench.attempt is not None and bench.attempt.has_own_data:
            menu.addAction("The file's own data", partial(bench.run, "own"))
            menu.addSeparator()
        made = {name: kind.title for name, kind in GENERATORS.items() if kind.labelled == labelled or not bench.attempt}
        for titles in (made, BUILTIN):
            for name, title in titles.items():
                menu.addAction(plain_item(title), partial(host.choose_data, name))
            menu.addSeparator()
        menu.addAction("Open a data file…", self._actions["open"].trigger)
        if not self._actions["left panel"].isChecked():
            menu.addAction("Show the data panel", self._actions["left panel"].trigger)
        _pop_up(menu, self.verdict.card.buttons["other data"])

    def _new_menu(self) -> QMenu:
        menu = QMenu(self._host.window())
        menu.aboutToHide.connect(menu.deleteLater)
        return menu


def _pop_up(menu: QMenu, under: QWidget) -> None:
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()))
