"""The left panel: the algorithm, the data, and their options."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame

from linviz.algorithms import ALGORITHMS, named
from linviz.data import REST, counted, edits
from linviz.data.builtin import BUILTIN, DOZEN, builtin, dozen
from linviz.data.generators import GENERATORS, Generator
from linviz.document import Session
from linviz.document.changes import takes_two_classes, with_algorithm, with_data, with_options
from linviz.errors import InputError
from linviz.narration import NARRATORS, Numbers, narrator
from linviz.ui.layouts import column, framed, row, scrolling, sized
from linviz.ui.panels.choosers import fill_groups
from linviz.ui.panels.form import OptionsForm
from linviz.ui.widgets import button, combo, fill, label, put

_QUICK = {"pca": "PCA", "perceptron": "Perceptron"}
_MOST_LISTED = 200  # classes in a menu


class Sidebar(QFrame):
    def __init__(self, session: Session, open_file: Callable[[], object], review: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session = session
        self.quick = {
            name: button(title, NARRATORS[name].summary, partial(self.choose_algorithm, name), checkable=True)
            for name, title in _QUICK.items()
        }
        self.algorithms = combo("Algorithm", "Choose the rule that learns.", self.choose_algorithm)
        rules = [(words.group, ALGORITHMS[name].title, words.summary, name) for name, words in NARRATORS.items()]
        fill_groups(self.algorithms, rules)
        self.sources = combo("Data", "Choose generated or built-in data.", self.choose_data)
        groups = {False: "For PCA", True: "With classes"}
        entries = [(groups[made.labelled], made.title, "", name) for name, made in GENERATORS.items()]
        entries.insert([made.labelled for made in GENERATORS.values()].index(True), (groups[True], DOZEN, "", DOZEN))
        fill_groups(self.sources, [*entries, *(("Real data", title, "", name) for name, title in BUILTIN.items())])
        self.generator_form = OptionsForm("main", self._set_generator)
        self.forms = {group: OptionsForm(group, self._set_option) for group in ("main", "transform", "more")}
        self.sides = [
            combo(f"Class {sign}", f"The class whose score should be {word}.", partial(self._choose_class, side))
            for side, (sign, word) in enumerate((("−1", "negative"), ("+1", "positive")))
        ]
        sides = [row(sized(label(box.accessibleName()), 86), box, gap=2) for box in self.sides]
        self._classes = framed(column(*sides, gap=5))
        self.notes = label(style="small", wrap=True)
        self._review = button("Columns and header…", "See how the data was read, and change it.", review, "link")
        self._more = button("", "Show or hide the rarer options.", lambda: self.fold(self._folded.isVisible()), "link")
        self._more.setAccessibleName("More options")
        self._folded = framed(column(self.forms["more"]))
        self._transforms = label("TRANSFORM", "heading")
        open_button = button("Open…", "Open a data file or a demo.", open_file)
        draw_button = button("Draw", "Start from an empty plot, and draw or type your own points.", self.draw)
        rule = label("ALGORITHM", "heading"), row(*self.quick.values()), self.algorithms, self.forms["main"]
        data = label("DATA", "heading"), self.sources, self.generator_form, self._classes, self.notes, self._review
        rest = row(open_button, draw_button), self._transforms, self.forms["transform"], None
        body = column(*rule, self._more, self._folded, *data, *rest, margin=(11, 4, 11, 10))
        self.setLayout(column(scrolling(body), margin=1))
        self.fold(True)
        session.changed.connect(self._follow)
        session.stepped.connect(self._follow_step)
        session.renotated.connect(self._follow_letters)
        self._follow()

    def fold(self, folded: bool) -> None:
        self._folded.setVisible(not folded)
        self._more.setText("More options…" if folded else "Fewer options")

    def refuse(self, error: InputError) -> bool:
        """Show an error beside its field, if it has one."""
        self._follow_choices()
        if self.forms["more"].refuse(error):
            self.fold(False)
            return True
        return self.forms["main"].refuse(error) or self.forms["transform"].refuse(error)

    def choose_algorithm(self, name: object) -> None:
        session, before = self.session, self.session.demo
        self._follow_choices()
        if name == before.algorithm.name:
            return
        demo = with_algorithm(before, named(str(name)))
        displaced = demo.data is not before.data and before.generator is None and before.data is not dozen()
        notice = f"“{before.data.name}” has no classes, so here is an example that has. Undo brings it back."
        session.change(demo, then=partial(session.notify, notice) if displaced else None)

    def choose_data(self, name: object) -> None:
        demo = self.session.demo
        if name in GENERATORS:
            example = demo.algorithm.example
            self._generate(example if example.name == name else GENERATORS[str(name)]())
        else:
            self.session.change(lambda progress: with_data(demo, dozen() if name == DOZEN else builtin(str(name))))

    def draw(self) -> None:
        """Typed points should give the textbook's numbers, so what was set for the last data is put back."""
        demo = with_data(self.session.demo, edits.blank())
        options, for_data = demo.algorithm.options(), ("start", "components", "scores", "held_out")
        defaults = {name: o.default for name, o in options.items() if o.group == "transform" or name in for_data}
        self.session.change(with_options(demo, defaults), "document")

    def _generate(self, generator: Generator) -> None:
        demo = self.session.demo
        self.session.change(lambda progress: with_data(demo, generator.make(), generator))

    def _set_generator(self, name: str, value: Any) -> None:
        generator = self.session.demo.generator
        if generator is not None and (wanted := generator.changed({name: value})) != generator:
            self._generate(wanted)

    def _set_option(self, name: str, value: Any) -> None:
        demo = with_options(self.session.demo, {name: value})
        if demo.algorithm != self.session.demo.algorithm:
            self.session.change(demo, "setting" if self.session.run else "edit", about=(name,))

    def _choose_class(self, side: int, place: int) -> None:
        demo = self.session.demo
        if demo.data.classes != self.session.shown.data.classes:
            return  # other data is on its way, and the menu is about to list its classes
        chosen, name = list(demo.classes or demo.data.classes_in_use[:2]), [*demo.data.classes, REST][place]
        if len(chosen) == 2:
            chosen[1 - side] = chosen[side] if chosen[1 - side] == name else chosen[1 - side]
            chosen[side] = name
            self.session.change(replace(demo, classes=tuple(chosen), step=0))

    def _follow(self) -> None:
        demo = self.session.shown
        self._follow_choices()
        self.generator_form.present(demo.generator)
        for form in self.forms.values():
            form.present(demo.algorithm)
        self._more.setVisible(bool(self.forms["more"].fields))
        self._transforms.setVisible(bool(self.forms["transform"].fields))
        data = demo.data
        size = f"{counted(len(data.X), 'row')}, {counted(len(data.columns), 'column')}."
        put(self.notes, " ".join([size, *data.notes, data.credit]).strip() if demo.generator is None else "", 400)
        self._review.setVisible(demo.generator is None and not data.edited and data is not dozen())
        self._follow_letters()
        self._follow_step()

    def _follow_choices(self) -> None:
        demo = self.session.shown
        for name, quick in self.quick.items():
            quick.setChecked(name == demo.algorithm.name)
        self.algorithms.setPlaceholderText(demo.algorithm.title)
        self.algorithms.setCurrentIndex(self.algorithms.findData(demo.algorithm.name))
        data = demo.data
        edited = data.edited and data.name != edits.DRAWING
        self.sources.setPlaceholderText(f"{data.name} (edited)" if edited else data.name)
        titles = BUILTIN | {DOZEN: DOZEN}
        built_in = next((name for name, title in titles.items() if title == data.name and not data.edited), "")
        self.sources.setCurrentIndex(self.sources.findData(demo.generator.name if demo.generator else built_in or "?"))
        choosing = takes_two_classes(demo.algorithm) and len(data.classes) > 2
        self._classes.setVisible(choosing)
        if choosing:
            names = [*data.classes, REST]
            items = [(str(name), place) for place, name in enumerate(names) if place < _MOST_LISTED or name == REST]
            for box, side in zip(self.sides, demo.classes or demo.data.classes_in_use, strict=False):
                fill(box, items, names.index(side) if side in names else -1)

    def _follow_letters(self) -> None:
        run, write = self.session.run, self.session.look.write
        for form in self.forms.values():
            form.use_letters({} if run is None else narrator(run, write).letters)

    def _follow_step(self) -> None:
        run, moment = self.session.run, self.session.moment(True)
        automatic = {} if run is None else narrator(run, Numbers(2)).automatic(moment.state)
        for form in self.forms.values():
            form.explain_automatic(automatic)
