"""What runs beside the user's code, and reports what that code does.

The user's own Python runs this folder, so it needs only numpy and Python 3.9, and imports nothing else of linviz.
It makes no decisions: a `Plan` says what to run and what to report.
"""
