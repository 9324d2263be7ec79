"""Programs in the shapes that students write."""

import json

SLIP = "side * self.w @ x + self.b"
MENDED = "side * (self.w @ x + self.b)"
UNIT = f"""import numpy as np


class Unit:
    def margin(self, x, side):
        return {SLIP}

    def learn(self, rows, sides):
        self.w, self.b = np.zeros(rows.shape[1]), 0.0
        for sweep in range(30):
            for x, side in zip(rows, sides):
                if self.margin(x, side) <= 0:
                    self.w = self.w + side * x
                    self.b = self.b + side


rows = np.array([[2.0, 1], [1, -2], [-1, 2], [-2, -3], [0, 3], [3, -1]])
sides = np.array([1, -1, 1, -1, 1, -1])
Unit().learn(rows, sides)
"""
RIGHT_UNIT = UNIT.replace(SLIP, MENDED)
RETURN_LINE, TEST_LINE, UPDATE_LINE = 6, 12, 13

LINE_FIT = """import numpy as np


def descend(x, t, rate=0.05):
    slope, level = 0.0, 0.0
    for turn in range(400):
        miss = slope * x + level - t
        slope, level = slope - rate * np.mean(miss * x), level - rate * np.mean(miss)
    return slope, level


hours = np.array([0.5, 1, 2, 2.5, 3, 4, 5])
marks = np.array([2.4, 2.7, 5.3, 5.6, 7.4, 8.7, 11.2])
descend(hours, marks)
"""


def notebook(*cells):
    code = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": cell.splitlines(True)} for cell in cells]
    words = {"cell_type": "markdown", "metadata": {}, "source": ["# Week 3"]}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [words, *code]})
