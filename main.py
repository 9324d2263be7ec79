#!/usr/bin/env python3
"""Start linviz from a checkout, installing what it needs the first time. With --test, run the tests."""

from __future__ import annotations

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def missing(requirements: list[str]) -> list[str]:
    def installed(name: str) -> bool:
        return any(importlib.metadata.distributions(name=name))

    return [name for name in (re.split(r"[^\w.-]", line)[0] for line in requirements) if not installed(name)]


def call(*command: str | Path) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"linviz could not be set up: this command failed:\n  {' '.join(map(str, command))}")


def ensure_system_libraries(testing: bool, window: bool) -> None:
    from linviz.system import advice, missing_packages, uses_x11

    packages = missing_packages(x11=testing or (window and uses_x11()))
    may_install = sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get")
    if may_install and testing:  # one test drives the real window
        packages += [package for package, tool in (("xvfb", "Xvfb"), ("xdotool", "xdotool")) if not shutil.which(tool)]
    if packages and not may_install:
        sys.exit(advice(packages))
    if packages:
        print(f"Installing system packages: {' '.join(packages)}", file=sys.stderr)
        call("apt-get", "update", "-qq")
        call("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", *packages)


def main(arguments: list[str]) -> int:
    import tomllib

    testing = arguments[:1] == ["--test"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["test"] * testing
    if absent := missing(requirements):
        if Path(sys.prefix).resolve() != VENV.resolve():
            if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
                print(f"linviz needs packages that are not installed. Making {VENV} for them.", file=sys.stderr)
                call(sys.executable, "-m", "venv", VENV)
            return subprocess.call([PYTHON, __file__, *arguments])
        print(f"Installing {', '.join(absent)}. This happens once.", file=sys.stderr)
        call(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)

    from linviz import cli

    if arguments[:1] not in (
        ["run"],
        ["check"],
        ["mark"],
        ["options"],
        ["install-shortcut"],
        ["--help"],
    ):  # these need no Qt
        ensure_system_libraries(testing, window=arguments[:1] != ["export"])
    if testing:
        in_parallel = ["--numprocesses", "auto", "--maxprocesses", "4"]
        return subprocess.call([sys.executable, "-m", "pytest", *in_parallel, *arguments[1:]], cwd=ROOT)
    return cli.main(arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("linviz needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))
