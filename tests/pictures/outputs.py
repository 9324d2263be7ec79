"""Every way in which a picture leaves linviz. Only this module knows the window's insides.

Each picture is of the demo's step, reached from the step before, so anything left over from that step would show.
All are drawn at about twice the normal size, at which small type can be read back.
"""

import io
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import imageio_ffmpeg
import numpy as np
import pypdfium2
import resvg_py
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytestqt.qtbot import QtBot

import linviz.views
from linviz.cli import main
from linviz.document.demo import Demo
from linviz.document.saving import save_demo
from linviz.resources import resource
from linviz.ui.app import open_window
from linviz.ui.drawing.theme import Theme, font_family, maths_family
from linviz.views.look import Look
from linviz.views.view import Coordinates, View
from tests.driver import Driver, close_windows

OUTPUTS = ["window", "presenter", "copy", "png", "svg", "pdf", "gif", "mp4"]


def rgb(role, dark):
    return np.array(Theme(dark).colour(role).getRgb()[:3], float)


def demo(algorithm, X, y=None, *, step, **look):
    return Demo(linviz.Dataset.of(X, y, columns=["width", "depth"]), algorithm, step=step, look=Look(**look))


@contextmanager
def made_up_view(marks_at, box, *names, note=""):
    """Gives a demo at step 1 whose large plot shows `marks_at(step)`."""

    class MadeUp(View):
        offered = classmethod(lambda cls, stepper: {"made-up": "Made up"})

        def coordinates(self, moment, aspect):
            return Coordinates(box, *names, note=note)

        def marks(self, moment, viewport):
            return list(marks_at(moment.shown.step))

    with patch.object(linviz.views, "VIEWS", (*linviz.views.VIEWS, MadeUp)):
        yield demo(linviz.Perceptron(), [[3, 3], [1, 1]], [1, -1], step=1, main="made-up")


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def typeset(text, bold, lifted, maths=False):
    """Black on white. An SVG viewer has Inter's signs and brackets `lifted` beside digits, and linviz does not."""
    image = QImage(40 * len(text) + 40, 80, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    font = QFont(maths_family() if maths else font_family(), weight=600 if bold else 400)
    font.setPixelSize(48)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("calt"), lifted)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor("black"))
        painter.drawText(10, 60, text)
    return pixels_of(image)


class Screen(Driver):
    """A window whose pixels can be grabbed. Close it by `with`.

    The presenter enlarges everything by itself, so it is grabbed just as it is shown, kept images and all.
    The ordinary window is drawn afresh, as for a screen of twice the density.
    """

    def __init__(self, demo, presenting=False):
        super().__init__(QtBot(None), open_window(demo))  # the `qtbot` fixture lasts for only one test
        self.density = 1 if presenting else 2
        self.window.player.motion = False
        self.window.set_theme("light")
        assert QTest.qWaitForWindowActive(self.window)
        self.settle()
        if presenting:
            self.press("F5")
        self.window.resize(*(1600, 900) if presenting else (1280, 800))
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.window.set_theme("light")
        close_windows(self.window)
        self.window.settings.clear()

    def zoom_and_drag(self, place, by):
        """Turn the wheel a notch at a `place` in `grab`'s pixels, and then pull the plot `by` some of them."""
        start, end = (QPointF(*pixel / self.density).toPoint() for pixel in (place, place + by))
        handle, button, keys = self.window.windowHandle(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QTest.wheelEvent(handle, start, QPoint(0, 120))
        QTest.mousePress(handle, button, keys, start)
        QTest.qWait(20)  # pyqtgraph drops mouse moves that follow each other too quickly
        QTest.mouseMove(handle, end)
        QTest.mouseRelease(handle, button, keys, end)
        self.settle()

    def grab(self):
        image = QImage(self.window.size() * self.density, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.density)
        self.window.render(image)
        return pixels_of(image)


def _on_screen(demo, kind, theme, layout):
    with Screen(replace(demo, step=demo.step - 1), kind == "presenter") as screen:
        screen.press("Right")
        screen.window.set_theme(theme)
        screen.settle()
        if kind != "copy":
            return screen.grab()
        screen.window.exports.options = screen.window.exports.options.changed({"layout": layout})
        screen.press("Ctrl+Shift+C")
        return pixels_of(QApplication.clipboard().image())


def exported(demo, kind, *options):
    """The bytes that `linviz export` writes."""
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "in.linviz"), Path(folder, f"out.{kind}")
        save_demo(demo, source)
        steps = f"{demo.step - 1}:{demo.step}"
        assert main(["export", str(source), "--steps", steps, *options, "-o", str(target)]) == 0
        return target.read_bytes()


def pdf_pages(data):
    with pypdfium2.PdfDocument(data) as pages:
        return [np.array(page.render(scale=2).to_pil().convert("RGB")) for page in pages]


def _last_frame_of_mp4(data):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "film.mp4")).write_bytes(data)
        about, *_, last = imageio_ffmpeg.read_frames(path, input_params=["-sseof", "-0.2"])
    return np.frombuffer(last, np.uint8).reshape(*about["size"][::-1], 3)


def draw(demo, output, layout="all"):
    """Rows of RGB pixels. `output` is one of OUTPUTS, perhaps with "dark " before it."""
    theme, kind = output.split() if " " in output else ("light", output)
    if kind in ("window", "presenter", "copy"):
        return _on_screen(demo, kind, theme, layout)
    film = ["--scale", "2", "--speed", "10"] if kind in ("gif", "mp4") else []
    data = exported(demo, kind, "--layout", layout, "--theme", theme, *film)
    if kind == "pdf":
        return pdf_pages(data)[-1]
    if kind == "mp4":
        return _last_frame_of_mp4(data)
    if kind == "svg":  # Qt's own SVG reader ignores clipping, so it would not show what a browser shows
        data = resvg_py.svg_to_bytes(data.decode(), width=1920, dpi=96, font_dirs=[str(resource("fonts"))])
    with Image.open(io.BytesIO(data)) as image:
        image.seek(getattr(image, "n_frames", 1) - 1)
        return np.array(image.convert("RGB"))
