"""The only part that knows Qt."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # before pyqtgraph can pick another binding
