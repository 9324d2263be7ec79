"""Make the pictures of the README and the docs with linviz itself. It needs no display: python docs/pictures.py"""

import os
import shutil
import time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright
from PySide6.QtTest import QTest

import linviz
from linviz.data.builtin import dozen
from linviz.document.demo import Demo
from linviz.document.lessons import shipped_lessons
from linviz.export.request import Options, Steps
from linviz.export.writing import export
from linviz.ui.app import application, open_window
from linviz.ui.export.painter import QtPainter

PICTURES = Path(__file__).resolve().parent / "pictures"
HOMEWORK = """import numpy as np


class Unit:
    def margin(self, x, side):
        return side * self.w @ x + self.b

    def learn(self, rows, sides):
        self.w, self.b = np.zeros(rows.shape[1]), 0.0
        for sweep in range(30):
            for x, side in zip(rows, sides):
                if self.margin(x, side) <= 0:
                    self.w += side * x
                    self.b += side


rows = np.array([[2, 1], [1, -2], [-1, 2], [-2, -3], [3, -1]])
Unit().learn(rows, np.array([1, -1, 1, -1, -1]))
"""


def window_picture() -> None:
    window = open_window(Demo.example(linviz.PCA()))
    window.resize(1360, 820)
    while not window.session.settled:
        QTest.qWait(20)
    window.seek(12)
    QTest.qWait(200)
    window.grab().save(str(PICTURES / "window.png"))
    window.close()


def code_picture(folder: Path) -> None:
    """A mistake, at the moment when it shows, with its line given away."""
    window = open_window()
    window.resize(1360, 820)
    (path := folder / "homework.py").write_text(HOMEWORK, "utf-8")
    window.files.open(path)
    for action in ("go to mistake", "reveal", None):
        while window.session.workers.jobs:
            time.sleep(0.02)  # unlike qWait, this lets the workers run
            application().processEvents()
        if action:
            window.menus.actions[action].trigger()
    QTest.qWait(200)
    window.grab().save(str(PICTURES / "code.png"))
    window.close()


def learning_picture() -> None:
    export(
        Demo(dozen(), linviz.Perceptron()),
        PICTURES / "learning.gif",
        Options(scale=0.8),
        Steps(),
        painter=QtPainter(),
    )


def page_picture(folder: Path) -> None:
    """A stop, a question and its answer, each on a phone. It needs Chromium."""
    lesson = next(lesson for lesson in shipped_lessons() if lesson.name == "first-perceptron").demo()
    export(lesson, path := folder / "page.html", Options(), painter=QtPainter())
    asking = next(number for number, stop in enumerate(lesson.stops, 1) if stop.question)
    sheet = Image.new("RGBA", (3 * 414 - 24, 844))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        for place, (stop, theme) in enumerate([(len(lesson.stops), "light"), (asking, "light"), (asking, "dark")]):
            page = browser.new_page(viewport={"width": 390, "height": 844}, color_scheme=theme, reduced_motion="reduce")
            page.goto(f"{path.as_uri()}#stop={stop}")
            page.wait_for_selector("#plot")
            if theme == "dark":
                page.locator("#exercise input").fill("2")
                page.keyboard.press("Enter")
            sheet.paste(Image.open(BytesIO(page.screenshot())), (414 * place, 0))
    sheet.save(PICTURES / "page.png", optimize=True)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as home:  # so that nobody's own layout or theme shows
        os.environ |= {"LINVIZ_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        application()
        window_picture()
        code_picture(Path(home))
        learning_picture()
        page_picture(Path(home))
