"""Replaces the stock hook, which takes all of Arrow: its headers, its cloud clients and its servers."""

hiddenimports = ["pyarrow.vendored.docscrape", "pyarrow.vendored.version", "pyarrow._compute_docstrings"]
