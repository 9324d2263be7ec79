"""What Enter, Tab and Shift+Tab do while Python is typed."""

from PySide6.QtGui import QTextCursor


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def unit(text: str) -> str:
    """One level of indentation. Python refuses a mixture of tabs and spaces."""
    return "\t" if "\n\t" in f"\n{text}" else "    "


def new_line(cursor: QTextCursor) -> None:
    before = cursor.block().text()[: cursor.positionInBlock()]
    deeper = unit(cursor.document().toPlainText()) if before.rstrip().endswith(":") else ""
    cursor.insertText(f"\n{indent_of(before)}{deeper}")


def shift(cursor: QTextCursor, deeper: bool, level: str) -> None:
    """Move the selected lines by one level."""
    if deeper and not cursor.hasSelection():
        cursor.insertText(level)
        return
    document, start = cursor.document(), cursor.selectionStart()
    first, last = (document.findBlock(place).blockNumber() for place in (start, max(start, cursor.selectionEnd() - 1)))
    cursor.beginEditBlock()
    for block in map(document.findBlockByNumber, range(first, last + 1)):
        edit = QTextCursor(block)
        if deeper:
            edit.insertText(level)
        else:
            removed = min(len(level), len(indent_of(block.text())))
            edit.setPosition(block.position() + removed, QTextCursor.MoveMode.KeepAnchor)
            edit.removeSelectedText()
    cursor.endEditBlock()
