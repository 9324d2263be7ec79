"""What the tests of pages share."""

import base64
import gzip
import json
import re
from dataclasses import replace

import linviz
from linviz.document import END, Demo, Stop
from linviz.export.homework import fingerprint
from linviz.export.request import Options
from linviz.export.writing import export
from linviz.ui.export.painter import QtPainter

HOSTILE = "</script><img src=x onerror=alert(1)> $a $title"
# Seven corrections, of points 1, 3, 3, 3, 1, 3 and 3, which end on w = (1, 1) and b = −3.
BY_HAND = Demo(linviz.Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), linviz.Perceptron())


def at(step, *more, **fields):
    return Stop(replace(BY_HAND, step=step), *more, **fields)


def lesson_of(*stops, title="By hand"):
    return replace(BY_HAND, title=title, stops=stops)


QUIZ = lesson_of(
    at(0, HOSTILE, headline="A score is $w \\cdot x + b$", parts=(), notes="Only for the speaker"),
    at(0, question="final_updates"),
    at(1, question="point"),
    at(4, question="weights", explanation="Take it away."),
    at(0, question="choice", headline="A rate of 2 changes…", choices=("the line", "only the length of w"), correct=1),
    at(0, question="end"),
    at(END, "It took {updates} corrections."),
    title=HOSTILE,
)


def write(demo, path, steps=None, **options):
    """Returns the notes for its author."""
    return export(demo, path, Options(**options), steps, painter=QtPainter())


def contents_of(page):
    text = page if isinstance(page, str) else page.read_text("utf-8")
    return json.loads(gzip.decompress(base64.b64decode(re.search(r'application/gzip">([^<]*)', text)[1])))


def answers_file(path, name, answers, encoding="utf-8", **fields):
    """As the page saves one for QUIZ."""
    about = {"linviz": "answers", "lesson": fingerprint(QUIZ), "notation": "wb", "sitting": "1", "saved": "2030"}
    path.write_text(json.dumps(about | {"name": name, "answers": answers} | fields), encoding)
