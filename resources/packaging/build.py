"""Build the self-contained app for this system: python resources/packaging/build.py [FOLDER]"""

import argparse
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parents[1] / "dist", help="by default, dist")
    folder = parser.parse_args().folder.resolve()
    app = folder / ("linviz.app" if sys.platform == "darwin" else "linviz")
    if find_spec("PyInstaller") is None:
        sys.exit('PyInstaller is missing. Run: pip install ".[app]"')
    if (folder / "linviz").exists() and not (folder / "linviz/_internal").is_dir():  # PyInstaller would delete it
        sys.exit(f"{folder / 'linviz'} exists and is not an earlier build. Choose another folder.")
    with TemporaryDirectory(prefix="linviz-build-") as work:
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={folder}", f"--workpath={work}"]
        if status := subprocess.call([sys.executable, "-m", "PyInstaller", *options, HERE / "linviz.spec"], cwd=work):
            sys.exit(status)
    size = sum(path.stat().st_size for path in app.rglob("*") if path.is_file() and not path.is_symlink())
    print(f"Built {app}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
