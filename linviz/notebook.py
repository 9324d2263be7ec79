"""Have another process make the HTML that a notebook shows.

Drawing needs a Qt application, and a process can have only one. Were an unseen one started here, no window could be
opened afterwards, whether linviz's or matplotlib's.
"""

import html
import os
import pickle
import subprocess
import sys

COMMAND = "notebook-child"


def displayed(request: tuple[object, ...], plain: str) -> str:
    """`request` is for `ui.export.notebook.shown`. If that fails, the cell shows the `plain` text and why."""
    try:
        made = subprocess.run(
            [sys.executable, "-m", "linviz", COMMAND],
            input=pickle.dumps(request),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            check=True,
        )
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("linviz: ")
    except (OSError, pickle.PicklingError, AttributeError, TypeError) as error:
        reason = str(error)
    else:
        return made.stdout.decode()
    return f"<pre>{html.escape(plain)}\nIt cannot be played here. {html.escape(reason)}</pre>"
