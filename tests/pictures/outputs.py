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
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import linviz.views
from linviz.cli import main
from linviz.demo.document import Demo
from linviz.demo.saving import save_demo
from linviz.resources import resource
from linviz.ui.app import open_window
from linviz.ui.drawing.theme import Theme, font_family
from linviz.views.look import Look
from linviz.views.view import Frame, View

OUTPUTS = ["window", "presenter", "copy", "png", "svg", "pdf", "gif", "mp4"]
__all__ = ["font_family"]


def rgb(role, dark):
    return np.array(list(bytes.fromhex(Theme(dark).hex(role)[1:])), float)


def demo(algorithm, X, y=None, *, step, **look):
    return Demo(linviz.Dataset.of(X, y, columns=["width", "depth"]), algorithm, step=step, look=Look(**look))


@contextmanager
def made_up_view(marks_at, box, *names, note=""):
    """Gives a demo at step 1 whose large plot shows `marks_at(step)`."""

    class MadeUp(View):
        offered = classmethod(lambda cls, stepper: {"made-up": "Made up"})

        def frame(self, moment, aspect):
            return Frame(box, *names, note=note)

        def marks(self, moment, viewport):
            return list(marks_at(moment.shown.step))

    with patch.object(linviz.views, "VIEWS", (*linviz.views.VIEWS, MadeUp)):
        yield demo(linviz.Perceptron(), [[3, 3], [1, 1]], [1, -1], step=1, main="made-up")


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


class Screen:
    """A real window, used with keys and the mouse."""

    def __init__(self, demo):
        self.window = open_window(demo)
        self.window.resize(1280, 800)
        self.window.set_motion(False)
        self.window.set_theme("light")
        assert QTest.qWaitForWindowActive(self.window)
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.window.files.may_close = lambda: True
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        QApplication.processEvents()
        for _ in range(6000):
            if not self.window.session.workers.jobs:
                break
            QTest.qWait(10)
        QApplication.processEvents()

    def press(self, keys):
        QTest.keySequence(self.window, QKeySequence(keys))
        self.settle()

    def scroll_and_drag(self, x, y, by):
        """Zoom in by a notch at this pixel of `grab`'s picture, and then pull the plot `by` some pixels."""
        handle, start = self.window.windowHandle(), QPoint(round(x / 2), round(y / 2))
        widget = self.window.childAt(start)
        at, none = QPointF(widget.mapFrom(self.window, start)), Qt.KeyboardModifier.NoModifier
        turn = (QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(widget, QWheelEvent(at, widget.mapToGlobal(at), *turn))
        QTest.mousePress(handle, Qt.MouseButton.LeftButton, none, start)
        QTest.qWait(20)  # pyqtgraph drops mouse moves that follow each other too quickly
        QTest.mouseMove(handle, start + QPoint(*by) / 2)
        QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, none, start + QPoint(*by) / 2)
        self.settle()

    def grab(self, density=2):
        image = QImage(self.window.size() * density, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(density)
        self.window.render(image)
        return pixels_of(image)


def _on_screen(demo, output, theme):
    with Screen(replace(demo, step=demo.step - 1)) as screen:
        density = 1 if output == "presenter" else 2  # the presenter enlarges everything by itself
        if output == "presenter":
            screen.press("F5")
            screen.window.resize(1600, 900)
            screen.settle()
        screen.grab(density)
        screen.press("Right")
        if theme != "light":
            screen.grab(density)
            screen.window.set_theme(theme)
        if output == "copy":
            screen.window.exports.options = screen.window.exports.options.changed({"layout": "all"})
            screen.press("Ctrl+Shift+C")
            image = QApplication.clipboard().image()
            QApplication.clipboard().clear()
            return pixels_of(image)
        return screen.grab(density)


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


def draw(demo, output):
    """Rows of RGB pixels. `output` is one of OUTPUTS, perhaps with "dark " before it."""
    theme, kind = output.split() if " " in output else ("light", output)
    if kind in ("window", "presenter", "copy"):
        return _on_screen(demo, kind, theme)
    film = ["--scale", "2", "--speed", "10"] if kind in ("gif", "mp4") else []
    data = exported(demo, kind, "--layout", "all", "--theme", theme, *film)
    if kind == "pdf":
        return pdf_pages(data)[-1]
    if kind == "mp4":
        return _last_frame_of_mp4(data)
    if kind == "svg":  # Qt's own SVG reader ignores clipping, so it would not show what a browser shows
        data = resvg_py.svg_to_bytes(data.decode(), width=1920, dpi=96, font_dirs=[str(resource("fonts"))])
    with Image.open(io.BytesIO(data)) as image:
        image.seek(getattr(image, "n_frames", 1) - 1)
        return np.array(image.convert("RGB"))
