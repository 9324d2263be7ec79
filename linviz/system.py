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
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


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
