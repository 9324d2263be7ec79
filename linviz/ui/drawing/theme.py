"""Colours and type. One colour means one thing, in the plot, the formula and the pseudo-code."""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase

from linviz.resources import resource

# role: (light, dark)
COLOURS = {
    "window": ("#f3f4f8", "#12141b"),
    "paper": ("#ffffff", "#1c1f29"),
    "well": ("#f4f5f9", "#252937"),
    "border": ("#dde1ea", "#343a4c"),
    "grid": ("#eceef3", "#272b38"),
    "ink": ("#1c2030", "#eceef5"),
    "muted": ("#626c82", "#9ba4ba"),
    "faint": ("#d3d8e3", "#414860"),
    "accent": ("#4f46e5", "#958ffa"),
    "wash": ("#eae8fd", "#312f5c"),
    "cause": ("#cf2573", "#ff70ae"),
    "exact": ("#00895f", "#35d0a0"),
    "guess": ("#a8480a", "#ffa869"),
    "error": ("#bb2018", "#ff8d85"),
}
# Okabe and Ito's colours, with their yellow and black adjusted to show on both backgrounds.
# Two more give each of ten digits its own.
_CLASS_COLOURS = (
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#a39a00", "#555b68", "#882255", "#8a5a2b"),
    ("#4aa8e8", "#f0b230", "#2bc49a", "#dd93bc", "#a5dcf7", "#f07b26", "#f0e442", "#b9becb", "#d65f8f", "#c19a6b"),
)
CLASS_COLOURS = len(_CLASS_COLOURS[0])


@cache
def font_family() -> str:
    """Inter ships with linviz, so that a lecture looks the same on every machine."""
    faces = [QFontDatabase.addApplicationFont(str(path)) for path in sorted(resource("fonts").glob("*.otf"))]
    return QFontDatabase.applicationFontFamilies(faces[0])[0]


@cache
def maths_family() -> str:
    face = QFontDatabase.addApplicationFont(str(resource("fonts/STIXTwoMath-Regular.ttf")))
    return QFontDatabase.applicationFontFamilies(face)[0]


@dataclass(frozen=True)
class Theme:
    dark: bool = False

    def hex(self, role: str | int) -> str:
        return COLOURS[role][self.dark] if isinstance(role, str) else _CLASS_COLOURS[self.dark][role % CLASS_COLOURS]

    def colour(self, role: str | int, alpha: float = 1) -> QColor:
        return QColor(_colour(self.hex(role), alpha))


@lru_cache(maxsize=256)
def _colour(name: str, alpha: float) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(min(1.0, max(0.0, alpha)))
    return colour


def font(pixels: float, bold: bool = False) -> QFont:
    return _font(font_family(), pixels, bold, threading.get_ident())  # Qt's fonts must not be shared between threads


def maths_font(pixels: float) -> QFont:
    return _font(maths_family(), pixels, False, threading.get_ident())


@lru_cache(maxsize=128)
def _font(family: str, pixels: float, bold: bool, thread: int) -> QFont:
    chosen = QFont(family)
    chosen.setPixelSize(max(1, round(pixels)))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text has the same width at every scale, so an export is laid out like the screen.
    # Even vertical hinting would push the bar of a mathematical θ to its top.
    hinting = QFont.HintingPreference
    chosen.setHintingPreference(hinting.PreferVerticalHinting if family == font_family() else hinting.PreferNoHinting)
    # Inter's contextual brackets and signs have no characters, so a PDF's text would lose its minus signs.
    chosen.setFeature(QFont.Tag("calt"), 0)
    return chosen
