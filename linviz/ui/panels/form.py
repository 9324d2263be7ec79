"""A form built from declared options."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QLineEdit, QWidget

from linviz.errors import InputError, OptionError
from linviz.narration.notation import spelled
from linviz.options import Choice, Configurable, Option, Switch
from linviz.ui.layouts import column, empty, framed, row, sized
from linviz.ui.widgets import check_box, combo, delayed, describe, fill, label, put, restyle

_LABEL_WIDTH = 86


class OptionsForm(QWidget):
    """Shows one group of a Configurable's options, or one option. `apply(name, value)` may refuse."""

    def __init__(self, group: str, apply: Callable[[str, Any], None]) -> None:
        super().__init__()
        self._group, self._apply = group, apply
        self._options: dict[str, Option] = {}
        self._values: dict[str, Any] = {}
        self.fields: dict[str, QWidget] = {}
        self._errors: dict[str, QLabel] = {}
        self._titles: dict[str, QLabel] = {}
        self._rows = column(gap=5)
        self.setLayout(self._rows)
        self._typing = delayed(self, 400, self._commit_typed)
        self._typed = ""  # the field that has text which is not yet applied

    def present(self, source: Configurable | None, automatic: Mapping[str, str] | None = None) -> None:
        """Show these values, and forget any refusal. `automatic` says what "auto" now stands for."""
        declared = {} if source is None else source.options()
        options = {n: o for n, o in declared.items() if self._group in (n, o.group)}
        if options != self._options:
            self._build(options)
        self._values = {name: getattr(source, name) for name in options}
        for name, value in self._values.items():
            field, kind = self.fields[name], options[name].kind
            self._complain(name, "")
            if isinstance(field, QCheckBox):
                field.setChecked(value)
            elif isinstance(field, QComboBox):
                field.setCurrentIndex(field.findData(value))
            elif isinstance(field, QLineEdit) and self._typed != name and not (field.hasFocus() and field.isModified()):
                field.setText("" if value == options[name].default == "auto" else kind.text(value))
                field.setCursorPosition(0)
        self.explain_automatic(automatic or {})
        self.setVisible(bool(options))

    def explain_automatic(self, automatic: Mapping[str, str]) -> None:
        for name, field in self.fields.items():
            if isinstance(field, QLineEdit):
                default = self._options[name].kind.text(self._options[name].default)
                known = name in automatic and self._values[name] == self._options[name].default
                text = f"{default}: {automatic[name]}" if known else default
                field.setPlaceholderText(text if len(text) <= 15 else default)

    def use_letters(self, letters: Mapping[str, str]) -> None:
        for name, title in self._titles.items():
            option, field = self._options[name], self.fields[name]
            title.setText(spelled(option.label, letters))
            if isinstance(field, QComboBox) and isinstance(option.kind, Choice):
                for place, text in enumerate(option.kind.titles.values()):
                    field.setItemText(place, spelled(text, letters))

    def refuse(self, error: InputError) -> bool:
        """Show the error beside its field, if that is in this form."""
        if not isinstance(error, OptionError) or error.option not in self.fields:
            return False
        name, text = error.option, str(error)
        self._complain(name, self._options[name].label + text.removeprefix(name) if text.startswith(name) else text)
        if isinstance(field := self.fields[name], QCheckBox):
            field.setChecked(self._values[name])
        return True

    def _complain(self, name: str, text: str) -> None:
        put(self._errors[name], text)
        restyle(self.fields[name], "bad", bool(text))

    def _build(self, options: dict[str, Option]) -> None:
        self._typed, self._options, self.fields, self._errors = "", options, {}, {}
        self._titles = {}
        empty(self._rows)
        # The rate is what a teacher changes most, wherever its class declares it.
        for name in sorted(options, key=lambda name: name != "rate"):
            option = options[name]
            field = self.fields[name] = self._field(name, option)
            if isinstance(field, QCheckBox):
                self._rows.addWidget(field)
            else:
                title = self._titles[name] = sized(label(option.label, toolTip=field.toolTip()), _LABEL_WIDTH)
                self._rows.addWidget(framed(row(title, field, gap=2)))
            self._errors[name] = label(style="error", wrap=True)
            self._rows.addWidget(self._errors[name])

    def _field(self, name: str, option: Option) -> QWidget:
        if isinstance(option.kind, Switch):
            return check_box(option.label, option.label, option.help, partial(self._commit, name))
        if isinstance(option.kind, Choice):
            chooser = combo(option.label, option.help, partial(self._commit, name))
            fill(chooser, [(title, value) for value, title in option.kind.titles.items()], option.default)
            return chooser
        edit = describe(QLineEdit(), option.label, option.help)
        edit.textEdited.connect(lambda: self._note_typing(name))
        edit.editingFinished.connect(self._commit_typed)
        edit.returnPressed.connect(edit.clearFocus)  # so that Space plays again
        return edit

    def _note_typing(self, name: str) -> None:
        if self._typed != name:
            self._commit_typed()
        self._typed = name
        self._typing.start()

    def _commit_typed(self) -> None:
        self._typing.stop()
        name, self._typed = self._typed, ""
        if isinstance(field := self.fields.get(name), QLineEdit):
            self._commit(name, field.text() if field.text().strip() else self._options[name].default)

    def _commit(self, name: str, value: Any) -> None:
        if name in self.fields:
            try:
                self._complain(name, "")
                self._apply(name, value)
            except OptionError as error:
                self.refuse(error)
