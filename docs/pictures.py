"""Make the README's pictures with linviz itself. It needs no display: python docs/pictures.py"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtTest import QTest

import linviz
from linviz.document.demo import Demo
from linviz.export.request import Options, Steps
from linviz.export.writing import export
from linviz.ui.app import application, open_window
from linviz.ui.export.painter import QtPainter

PICTURES = Path(__file__).resolve().parent / "pictures"


def window_picture() -> None:
    window = open_window(Demo.example(linviz.PCA()))
    window.resize(1360, 820)
    while not window.session.settled:
        QTest.qWait(20)
    window.seek(12)
    QTest.qWait(200)
    window.grab().save(str(PICTURES / "window.png"))
    window.close()


def learning_picture() -> None:
    export(
        Demo.example(linviz.Perceptron()),
        PICTURES / "learning.gif",
        Options(scale=0.8),
        Steps(130),
        painter=QtPainter(),
    )


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as home:  # so that nobody's own layout or theme shows
        os.environ |= {"LINVIZ_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        application()
        window_picture()
        learning_picture()
