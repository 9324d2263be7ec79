"""Painting with a QPainter, on the screen or into a file: plots, formulas and icons."""
