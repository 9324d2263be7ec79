"""The Help window: every shortcut, and the credits and licences."""

from collections.abc import Iterator
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMenuBar, QTabWidget, QTextBrowser, QWidget

from linviz.resources import resource
from linviz.ui.layouts import column, framed, row
from linviz.ui.widgets import button, current_theme


def _keyed(menu: QMenu) -> Iterator[QAction]:
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            yield from _keyed(inner)
        elif action.shortcuts():
            yield action


def _plain(title: str) -> str:
    return escape("&".join(part.replace("&", "") for part in title.split("&&")).removesuffix("…"))


def shortcuts_html(menus: QMenuBar) -> str:
    """Read from the menus, so that it is never out of date."""
    lines, theme = [], current_theme()
    for title in menus.actions():
        menu = title.menu()
        if not isinstance(menu, QMenu) or not (actions := list(_keyed(menu))):
            continue
        lines.append(f"<tr><td colspan=3 style='padding-top: 12px'><h3>{_plain(title.text())}</h3></td></tr>")
        for action in actions:
            keys = [escape(key.toString(QKeySequence.SequenceFormat.NativeText)) for key in action.shortcuts()]
            tip = action.toolTip().partition(">")[2].removesuffix(f" ({keys[0]})</p>")  # it is already escaped
            lines.append(
                f"<tr><td style='color: {theme.hex('accent')}; white-space: nowrap'>{' or '.join(keys)}</td>"
                f"<td style='white-space: nowrap'>{_plain(action.text())}</td>"
                f"<td style='color: {theme.hex('muted')}'>{tip}</td></tr>"
            )
    return f"<style>td {{ padding: 2px 16px 2px 0 }}</style><table>{''.join(lines)}</table>"


def credits_markdown() -> str:
    names = "packaging/LIBRARIES.md", "data/CREDITS.md", "fonts/OFL.txt"
    libraries, data, font = (resource(name).read_text("utf-8") for name in names)
    return f"#{data}\n\n#{libraries}\n\n## The Inter and STIX Two Math typefaces\n\n{font}"


class HelpWindow(QDialog):
    def __init__(self, window: QWidget, menus: QMenuBar) -> None:
        super().__init__(window)
        self.setWindowTitle("linviz help")
        self.tabs = QTabWidget()
        self.tabs.tabBar().setDrawBase(False)
        self.shortcuts, self.credits = self._page("Shortcuts"), self._page("Credits and licences")
        self.shortcuts.setHtml(shortcuts_html(menus))
        self.credits.setMarkdown(credits_markdown())
        close = button("Close", "Close this window.", self.accept)
        self.setLayout(column(framed(column(self.tabs, margin=4), "card"), row(None, close), gap=10, margin=12))
        self.resize(860, min(640, self.screen().availableSize().height() - 80))

    def _page(self, title: str) -> QTextBrowser:
        page = QTextBrowser(openExternalLinks=True)
        page.setObjectName("clear")
        page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page.setAccessibleName(title)
        page.document().setDocumentMargin(12)
        self.tabs.addTab(page, title)
        return page
