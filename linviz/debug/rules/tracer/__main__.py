"""Start the server, in a Python that may have no linviz. The one argument is the folder for plans and reports."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    here = Path(__file__).parent
    # These modules must not hide the user's own, so they leave the path and become a package.
    sys.path[:] = [entry for entry in sys.path if Path(entry) != here]
    sys.modules["linviz_tracer"] = package = ModuleType("linviz_tracer")
    package.__path__ = [str(here)]
    importlib.import_module("linviz_tracer.server").serve(Path(sys.argv[1]))
