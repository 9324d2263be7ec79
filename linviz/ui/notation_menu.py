"""The Notation menu, which the Explain panel's chooser opens too."""

from functools import partial

from linviz.narration.notation import LETTERS, STYLES
from linviz.ui.host import Host
from linviz.views.look import NOTATION_OPTIONS, Look

_PATH = "View/Notation"


def add_notation_menu(host: Host) -> None:
    menus, session, settings, options = host.menus, host.session, host.settings, Look.options()

    def choose(name: str, value: str) -> None:
        settings.setValue(name, value)
        session.set_look(**{name: value})

    def remembered() -> dict[str, str]:
        """Anything unknown, as from another version, is passed over."""
        usual = {name: options[name].default for name in NOTATION_OPTIONS} | {"notation": "wb"}
        saved = {name: str(settings.value(name)) for name in usual}
        return usual | {name: value for name, value in saved.items() if f"{name}:{value}" in menus.actions}

    def follow() -> None:
        if session.look.notation == "auto":  # a demo from a file has its own
            session.set_look(**remembered())
        for name in NOTATION_OPTIONS:
            menus.check(name, getattr(session.look, name))

    styles = {name: (title, "", tip) for name, (title, tip) in STYLES.items()}
    menus.add_choices(_PATH, "notation", styles, partial(choose, "notation"))
    menus.separate(_PATH)
    for name, letters in zip(NOTATION_OPTIONS[1:], LETTERS.values(), strict=True):
        choices = {letter: (letter, "", options[name].help) for letter in letters}
        menus.add_choices(f"{_PATH}/{options[name].label}", name, choices, partial(choose, name))
    host.explain.chooser.setMenu(menus.menu(_PATH))
    session.looked.connect(follow)
    follow()
