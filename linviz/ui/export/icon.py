"""The app's icon in the forms that Windows and macOS want."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from linviz.resources import resource

_SIDE = 1024


def write_icon(path: Path) -> None:
    """As .ico or .icns, in every size that the format holds."""
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(resource("icons/linviz.svg"))).render(painter)
    Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(image.constBits())).save(path)
