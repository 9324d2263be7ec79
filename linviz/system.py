"""Find what Qt needs from a Linux system, before Qt aborts over it with a cryptic message."""

import ctypes
import os
import sys

# library: Debian's package
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_XCB = {"cursor": 0, "icccm": 4, "image": 0, "keysyms": 1, "randr": 0, "render-util": 0, "shape": 0}
_XCB |= {"sync": 1, "xfixes": 0, "xkb": 1}
_FOR_X11 = {f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}" for name, version in _XCB.items()}
_FOR_X11 = {"libX11-xcb.so.1": "libx11-xcb1", **_FOR_X11, "libxkbcommon-x11.so.0": "libxkbcommon-x11-0"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def uses_x11() -> bool:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    return sys.platform.startswith("linux") and platform.startswith("xcb")


def missing_packages(x11: bool) -> list[str]:
    needed = _ALWAYS | (_FOR_X11 if x11 else {}) if sys.platform.startswith("linux") else {}
    return [package for library, package in needed.items() if not _loads(library)]


def advice(packages: list[str]) -> str:
    return f"Qt needs system libraries that are missing. Run: sudo apt-get install {' '.join(packages)}"


def window_obstacle() -> str | None:
    """Why no window can open, if none can."""
    if uses_x11() and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on. “linviz run” and “linviz export” need none."
    return advice(packages) if (packages := missing_packages(uses_x11())) else None
