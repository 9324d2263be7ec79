"""linviz install-shortcut: add a launcher for the current user."""

import argparse
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_data_path

from linviz.cli.arguments import Parser
from linviz.errors import InputError
from linviz.files import replacing
from linviz.resources import resource

_MIME = "application/x-linviz"
_SUMMARY = "Watch linear models learn, one step at a time"
_HOME = Path(__file__).parents[2]  # started there, “-m linviz” also finds a checkout that was never installed
# The values come through the environment, so that none needs quoting.
_MAKE_LINK = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:TARGET; "
    "$link.Arguments = $env:WORDS; $link.WorkingDirectory = $env:FOLDER; $link.IconLocation = $env:ICON; $link.Save()"
)


def describe(parser: Parser) -> None:
    """It takes no arguments."""


def perform(arguments: argparse.Namespace) -> int:
    install = {"win32": _in_start_menu, "darwin": _in_applications}.get(sys.platform, _in_desktop_menu)
    try:
        print(install())
    except OSError as error:
        raise InputError(f"Could not add the launcher at “{error.filename}”: {error.strerror}.") from None
    return 0


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, "--desktop"]
    windowless = Path(sys.executable).with_name("pythonw.exe") if sys.platform == "win32" else sys.executable
    return [str(windowless), "-m", "linviz", "--desktop"]


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def _quoted(word: str) -> str:
    """One word of a desktop entry's command."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return word if re.fullmatch(r"[\w./-]+", word) else f'"{escaped}"'


def _in_desktop_menu() -> str:
    share = user_data_path()
    icon, launcher = share / "icons/hicolor/scalable/apps/linviz.svg", share / "applications/linviz.desktop"
    entry = {
        "Type": "Application",
        "Name": "linviz",
        "Comment": _SUMMARY,
        "Exec": " ".join([*map(_quoted, _command()), "%f"]),
        "Path": str(_HOME),
        "Icon": str(icon),
        "Terminal": "false",
        "Categories": "Education;Math;",
        "MimeType": f"{_MIME};",
        "StartupWMClass": "linviz",
    }
    lines = ["[Desktop Entry]", *(f"{key}={value}".replace("\\", "\\\\") for key, value in entry.items()), ""]
    _write(icon, resource("icons/linviz.svg").read_bytes())
    _write(launcher, "\n".join(lines).encode())
    _write(share / "mime/packages/linviz.xml", resource("packaging/mime.xml").read_bytes())
    tools = {"update-mime-database": share / "mime", "update-desktop-database": launcher.parent}
    failed = [t for t in tools if not shutil.which(t) or subprocess.run([t, tools[t]], capture_output=True).returncode]
    if failed:
        return f"Added {launcher}. It does not open .linviz files yet, because {failed[0]} is missing or failed."
    return f"Added {launcher}. It also opens .linviz files."


def _in_start_menu() -> str:
    from linviz.ui.export.icon import write_icon

    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/linviz.lnk")
    icon = user_data_path("linviz", appauthor=False, ensure_exists=True) / "linviz.ico"
    write_icon(icon)
    target, *words = _command()
    values = {"LINK": str(link), "TARGET": target, "WORDS": " ".join(words), "FOLDER": str(_HOME), "ICON": str(icon)}
    command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_LINK]
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    if subprocess.run(command, env=os.environ | values, capture_output=True, creationflags=hidden).returncode:
        raise InputError(f"PowerShell could not write “{link}”.")
    return "Added linviz to the Start menu."


def _in_applications() -> str:
    from linviz.ui.export.icon import write_icon

    if getattr(sys, "frozen", False):
        return "This linviz is already an app. Drag it into Applications."
    contents = Path.home() / "Applications/linviz launcher.app/Contents"
    about = {"CFBundleName": "linviz", "CFBundlePackageType": "APPL", "CFBundleIconFile": "linviz.icns"}
    _write(contents / "Info.plist", plistlib.dumps(about | {"CFBundleExecutable": "linviz"}))
    script = f"#!/bin/sh\ncd {shlex.quote(str(_HOME))} && exec {shlex.join(_command())}\n"
    _write(contents / "MacOS/linviz", script.encode())
    (contents / "MacOS/linviz").chmod(0o755)
    (contents / "Resources").mkdir(exist_ok=True)
    write_icon(contents / "Resources/linviz.icns")
    return f"Added {contents.parent}."
