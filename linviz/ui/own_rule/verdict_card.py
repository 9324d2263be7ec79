"""The card under the plot: the verdict, and then the line and the change when the user asks for them."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QFrame

from linviz.narration import Story
from linviz.ui.drawing.canvas import Canvas, text_width
from linviz.ui.drawing.maths import set_label
from linviz.ui.layouts import Grow, column, framed, row, scrolling
from linviz.ui.own_rule.editor import code_font
from linviz.ui.own_rule.verdict import Compared, Verdict
from linviz.ui.widgets import Painted, action_button, label, put, rename

_ROW, _NUMBERS_ROW, _MATHS_SIZE = 21, 24, 18
_BUTTONS = {
    "go to mistake": "Go to this moment",
    "reveal": "Show the line",
    "apply fix": "Make the change",
    "leave probe": "Back to my data",
    "run longer": "Run longer",
    "other data": "Try other data",
}


class VerdictCard(QFrame):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("Verdict")
        self._actions = actions
        self.settings, self.headline = label(style="heading", wrap=True, indent=0), label(style="headline", wrap=True)
        self.message, self.error = label(style="quiet", wrap=True), label(style="error", wrap=True)
        self.hint, self.note = label(wrap=True), label(style="small", wrap=True)
        for text in (self.message, self.error):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.numbers, self.change = Painted("Your weights and the right ones"), Painted("The change")
        self.story, self.story_numbers = label(wrap=True), Painted("This update's numbers")
        self._story = framed(column(self.story, self.story_numbers, gap=3, margin=(0, 4, 0, 0)))
        self.buttons = {name: action_button(text, actions[name]) for name, text in _BUTTONS.items()}
        said = self.settings, self.headline, self.message, self.error, self.numbers, self.note
        self._said = framed(column(*said, gap=3))
        self._area = scrolling(column(self._said, self._story, None, gap=3, margin=(15, 4, 15, 0)))
        # What has been revealed stays beside its buttons, however long the words above are.
        below = column(self.hint, self.change, row(*self.buttons.values(), None), gap=6, margin=(15, 0, 15, 10))
        self.setLayout(column(Grow(self._area), below, gap=4, margin=1))

    def present(self, verdict: Verdict, hint: str, change: tuple[str, str] | None) -> None:
        put(self.settings, verdict.settings.upper() or "VERDICT", 160)
        put(self.headline, verdict.headline, 160)
        put(self.message, verdict.message, 600)
        put(self.error, verdict.error, 450)
        put(self.note, verdict.note, 600)
        put(self.hint, hint)
        _show_numbers(self.numbers, verdict.numbers)
        self.change.setVisible(change is not None)
        if change is not None:
            self.change.present(2 * _ROW + 6, "\n".join(change), partial(_paint_change, *change))
        self._offer()
        self._make_room()

    def _make_room(self) -> None:
        """The card grows for its words, but never takes the plot's place."""
        if (layout := self._said.layout()) is not None:
            layout.invalidate()
            needed = layout.totalHeightForWidth(max(200, self.width() - 32)) + 6
            self._area.setMinimumHeight(min(needed, self.window().height() // 4))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._make_room()

    def _offer(self) -> None:
        """A button for each action that applies. The next thing to do stands out."""
        for name, made in self.buttons.items():
            made.setVisible(self._actions[name].isEnabled())
        for name in ("go to mistake", "reveal"):
            rename(self.buttons[name], self._actions[name].text())

    def stress(self, name: str) -> None:
        for each, made in self.buttons.items():
            if made.objectName() != (style := "primary" if each == name else ""):
                made.setObjectName(style)
                made.style().unpolish(made)
                made.style().polish(made)

    def tell(self, story: Story | None) -> None:
        """The latest update, while there is no mistake to tell of."""
        self._story.setVisible(story is not None)
        if story is not None:
            self.story.setText(f"{story.headline}. {story.detail}")
            colours = {"cause": "cause", "plain": "muted", "result": "ink"}
            rows = [Compared("", f"{line.left} {line.right}", colours[line.role]) for line in story.formula[-3:]]
            _show_numbers(self.story_numbers, rows)


def _show_numbers(shown: Painted, rows: Sequence[Compared]) -> None:
    def paint(canvas: Canvas, rect: QRectF) -> None:
        left = max((text_width(each.name, 13) + 22 for each in rows if each.name), default=0)
        for place, each in enumerate(rows):
            y = (place + 0.5) * _NUMBERS_ROW
            canvas.text((0, y), each.name, "muted", (0, 0.5), size=13)
            end = (_paint_code if each.is_code else _paint_maths)(canvas, each, left, y, rect.width() - left)
            canvas.text((end + 14, y), each.remark, "muted", (0, 0.5), size=13, room=max(0, rect.width() - end - 14))

    shown.setVisible(bool(rows))
    text = "\n".join(f"{each.name}  {each.value}  {each.remark}".rstrip() for each in rows)
    shown.present(len(rows) * _NUMBERS_ROW, text, paint)


def _paint_maths(canvas: Canvas, line: Compared, x: float, y: float, room: float) -> float:
    """Smaller if it must be. Like `_paint_code`, it returns where it ends."""
    size = int(_MATHS_SIZE * min(1, room / (set_label(line.value, _MATHS_SIZE).width or 1)))
    setting = set_label(line.value, max(size, 9))
    setting.paint(canvas, x, y + 5, line.colour)
    return x + setting.width


def _paint_code(canvas: Canvas, line: Compared, x: float, y: float, room: float) -> float:
    metrics = QFontMetricsF(code_font())
    text = metrics.elidedText(line.value, Qt.TextElideMode.ElideRight, room)
    canvas.painter.setFont(code_font())
    canvas.painter.setPen(canvas.theme.colour(line.colour))
    canvas.painter.drawText(QRectF(x, y - _ROW / 2, room, _ROW), Qt.AlignmentFlag.AlignVCenter, text)
    return x + metrics.horizontalAdvance(text)


def _paint_change(old: str, new: str, canvas: Canvas, rect: QRectF) -> None:
    """The old line over the new one, each with what differs picked out."""
    painter, theme, metrics = canvas.painter, canvas.theme, QFontMetricsF(code_font())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("well"))
    painter.drawRoundedRect(rect, 6, 6)
    painter.setFont(code_font())
    edits = [code[1:] for code in SequenceMatcher(None, old[:400], new[:400]).get_opcodes() if code[0] != "equal"]
    # A long line is moved left until its first difference is in sight.
    fitting = int((rect.width() - 36) / metrics.horizontalAdvance("0"))
    skipped = max(0, min(edits[0][0] - 12, max(len(old), len(new)) - fitting + 1)) if edits else 0
    for place, (sign, text, colour) in enumerate((("−", old, "cause"), ("+", new, "exact"))):
        top, lead = 3 + place * _ROW, "…" if skipped else ""
        for edit in edits:
            start, end = (28 + metrics.horizontalAdvance(lead + text[skipped:at]) for at in edit[2 * place :][:2])
            painter.fillRect(QRectF(start, top + 2, end - start, _ROW - 4), theme.colour(colour, 0.22))
        for x, words, role in ((10, sign, colour), (28, lead + text[skipped:400], "ink")):
            painter.setPen(theme.colour(role))
            painter.drawText(QRectF(x, top, rect.width() - x - 6, _ROW), Qt.AlignmentFlag.AlignVCenter, words)
