"""The Edit, Run and View menus."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from linviz.algorithms import ALGORITHMS
from linviz.document import END
from linviz.document.changes import with_scores_classified
from linviz.models import Subspace
from linviz.narration import NARRATORS
from linviz.ui.appearance import THEMES
from linviz.ui.host import Host
from linviz.ui.notation_menu import add_notation_menu
from linviz.ui.panels.plot_card import tool_button
from linviz.ui.tools import TOOLS
from linviz.views.look import SCALES, Look


def add_edit_menu(host: Host, show_table: Callable[[], object]) -> None:
    menus, session, tools = host.menus, host.session, host.main_card.tools
    undo = menus.add("Edit", "undo", "Undo", "Ctrl+Z", "Take back the last change to data or options.", session.undo)
    redo = menus.add("Edit", "redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", "Make it again.", partial(session.undo, False))
    menus.separate("Edit")
    menus.add("Edit", "paste", "Paste cells", "Ctrl+V", "Use cells copied from a spreadsheet.", host.files.paste)
    menus.add("Edit", "table", "Table of points…", "Ctrl+T", "Type or change points in a table.", show_table)
    menus.separate("Edit")
    menus.add_choices("Edit", "tool", TOOLS, tools.choose)
    for name in TOOLS:
        host.main_card.header.addWidget(tool_button(menus.actions[f"tool:{name}"]))
    menus.actions["table"].setIconText("Table")
    host.main_card.header.addWidget(tool_button(menus.actions["table"]))

    def follow() -> None:
        undo.setEnabled(bool(session.history.past))
        redo.setEnabled(bool(session.history.future))
        if session.kind == "document" and not len(session.shown.data.X) and tools.tool == "move":
            tools.choose("draw")
        menus.check("tool", tools.tool)

    session.changed.connect(follow)
    tools.changed.connect(lambda: menus.check("tool", tools.tool))
    follow()


def add_run_menu(host: Host, choose_algorithm: Callable[[str], object]) -> None:
    menus, session, player = host.menus, host.session, host.player
    add = partial(menus.add, "Run")
    add("play", "Play or pause", "Space", "Play or pause.", player.toggle)
    add("reverse", "Play backward", "Shift+Space", "Play toward the start.", partial(player.toggle, -1))
    menus.separate("Run")
    add("step", "Step", "Right PgDown", "Forward by one update.", partial(player.step, 1))
    add("back", "Step back", "Left PgUp", "Back by one update.", partial(player.step, -1))
    add("next beat", "Next beat", ".", "Forward to a mistake, then to its correction.", partial(player.beat, 1))
    add("last beat", "Previous beat", ",", "Back by half a correction.", partial(player.beat, -1))
    add("next epoch", "Next epoch or component", "Shift+Right", "Forward to where it begins.", partial(player.skip, 1))
    add("last epoch", "Previous epoch or component", "Shift+Left", "Back to where it begins.", partial(player.skip, -1))
    add("start", "Go to the start", "Home", "Back to step 0, with the same start vector.", partial(player.jump, 0))
    add("end", "Go to the end", "End", "Forward to the last step.", partial(player.jump, END))
    menus.separate("Run")

    def set_by_beats(on: bool) -> None:
        player.by_beats = on
        host.settings.setValue("beats", "on" if on else "off")

    player.by_beats = host.settings.value("beats") == "on"
    tip = "Step and Back, and so a clicker, go by beats: first the mistake, then the change."
    add("by beats", "Stop between the beats", "", tip, set_by_beats, player.by_beats)
    add("faster", "Faster", "]", "Raise the speed.", partial(player.change_speed, 1))
    add("slower", "Slower", "[", "Lower the speed.", partial(player.change_speed, -1))
    add("cancel", "Cancel long work", "Ctrl+.", "Stop what is being computed or read.", lambda: host.timeline.cancel())
    menus.separate("Run")
    keys = {"pca": "Ctrl+1", "perceptron": "Ctrl+2"}
    for name, algorithm in ALGORITHMS.items():
        words, choose = NARRATORS[name], partial(choose_algorithm, name)
        menus.add(f"Run/Algorithm/{words.group}", name, algorithm.title, keys.get(name, ""), words.summary, choose)

    def classify() -> None:
        if session.run is not None and isinstance(session.run.first_model, Subspace):
            session.change(with_scores_classified(session.demo, session.run.first_model.count))

    send = add("scores", "Send the scores to a classifier", "", "Learn the classes from the PCA scores.", classify)

    def follow() -> None:
        demo = session.shown
        send.setEnabled(not demo.algorithm.needs_labels and len(demo.data.classes) > 1)

    session.changed.connect(follow)
    follow()


def add_view_menu(host: Host, panels: Mapping[str, QWidget], set_theme: Callable[[str], object]) -> None:
    menus, session = host.menus, host.session
    add, options = partial(menus.add, "View"), Look.options()

    def fit() -> None:
        host.main_card.plot.held = None
        session.set_look(zoom="fit")

    def set_motion(on: bool) -> None:
        host.player.motion = on
        host.settings.setValue("motion", "on" if on else "off")

    def digits(more: int) -> None:
        session.set_look(digits=min(17, max(1, session.look.digits + more)))

    def turn(degrees: float) -> None:
        session.set_look(yaw=(session.look.yaw + degrees + 180) % 360 - 180)

    host.main_card.header.addWidget(tool_button(add("fit", "Fit", "F", "Show all the data.", fit)))
    add("zoom in", "Zoom in", "+ =", "Look closer.", partial(host.main_card.plot.zoom_by, 0.8))
    add("zoom out", "Zoom out", "-", "Look from further away.", partial(host.main_card.plot.zoom_by, 1.25))
    add("turn", "Turn the 3-D view", "T", "Turn it by 15°. Dragging turns it too.", partial(turn, 15))
    choices = {value: (title, "", options["scales"].help) for value, title in SCALES.items()}
    menus.add_choices("View/Scales", "scales", choices, lambda value: session.set_look(scales=value, zoom="fit"))
    menus.separate("View")
    for name, key in (("exact", "X"), ("future", "U")):
        switch = partial(lambda name, on: session.set_look(**{name: on}), name)
        add(name, options[name].label, key, options[name].help, switch, True)
    tip = "Ease from step to step. Off, each step appears at once."
    add("motion", "Motion", "", tip, set_motion, host.player.motion)
    add("more digits", "More digits", "Ctrl+]", "Show numbers with one more digit.", partial(digits, 1))
    add("fewer digits", "Fewer digits", "Ctrl+[", "Show numbers with one digit fewer.", partial(digits, -1))
    add_notation_menu(host)
    menus.separate("View")
    for (name, panel), key in zip(panels.items(), ("F2", "F3", "F4"), strict=True):
        add(name, name.capitalize(), key, "Show or hide it.", panel.setVisible, True)
    for card, key in zip(host.small_cards, ("Ctrl+Shift+Left", "Ctrl+Shift+Right"), strict=True):
        add(f"enlarge {card.slot}", f"Enlarge the {card.slot} plot", key, "Swap it with the large one.", card.enlarge)
    themes = {name: (title, "", "The window's colours.") for name, title in THEMES.items()}
    menus.add_choices("View/Theme", "theme", themes, set_theme)

    def follow() -> None:
        menus.check("scales", session.look.scales)
        menus.actions["exact"].setChecked(session.look.exact)
        menus.actions["future"].setChecked(session.look.future)

    session.looked.connect(follow)
    follow()
