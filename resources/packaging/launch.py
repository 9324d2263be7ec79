"""Where the packaged app starts."""

import multiprocessing
import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

multiprocessing.freeze_support()

# Compiled loops are kept outside the app, which may be read-only or signed, and apart from those of other builds.
build = str(int(Path(sys.executable).stat().st_mtime))
os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("linviz", appauthor=False) / build))
# Other programs, such as ffmpeg, must not load the app's libraries. The app's own child then sets itself up afresh.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
if sys.platform == "darwin":  # Finder's PATH lacks Homebrew's ffmpeg
    os.environ["PATH"] = os.environ.get("PATH", os.defpath) + ":/opt/homebrew/bin:/usr/local/bin"

from linviz.cli import COMMANDS, main  # noqa: E402

words = sys.argv[1:]
double_clicked = not words or (len(words) == 1 and words[0] not in COMMANDS and not words[0].startswith("-"))
sys.exit(main(["--desktop"] * double_clicked + words))
