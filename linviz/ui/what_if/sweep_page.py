"""Sweep one option or the seed, and plot what comes of it."""

import time
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QLineEdit

from linviz.data import Floats, counted
from linviz.debug.sweeps import RUNS, Result, Trial, every_value, spaced, sweep, sweepable, usual_range, without_chance
from linviz.document import END, Demo, Job, JobSlot, Session
from linviz.document.changes import with_earlier_run, with_options
from linviz.errors import InputError
from linviz.narration import Finding, Fix, Numbers
from linviz.options import Choice, Number
from linviz.ui.debugger.copying import pasteable
from linviz.ui.drawing.figure import Figure
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.plot import ChartWidget
from linviz.ui.what_if.runs_page import written
from linviz.ui.widgets import Page, button, combo, describe, fill, label, put, rename
from linviz.views.charts import ByValue, Histogram, SweepChart


class SweepPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._name = "seed"  # of the option in the form
        self._form_of: tuple[object, ...] = ()
        self._job = JobSlot(session.workers, self._complain)
        self._fix: Fix | None = None
        self._swept: tuple[Demo, str, int] | None = None  # the run, option and number of values behind `trials`
        self.trials: list[Trial] = []
        self._done: list[tuple[Any, Result]] = []
        self._measure = ""
        self.view: SweepChart | None = None

        self.option = combo("Option to sweep", "What changes from run to run.", self._choose_option)
        self.start = sized(button("Sweep", "Run once for each value. (Ctrl+Shift+W)", self.toggle, "primary"), 76)
        tips = {"From": "The first value.", "To": "The last value.", "Runs": "How many runs, up to 2,000."}
        self.fields = {name: describe(QLineEdit(), name, tip) for name, tip in tips.items()}
        for field in self.fields.values():
            field.returnPressed.connect(self.begin)
            field.returnPressed.connect(field.clearFocus)
        self._range = framed(row(*(part for n, f in self.fields.items() for part in (label(n, "quiet"), f)), gap=4))
        self.error, self.remark = label(style="error", wrap=True), label(wrap=True)
        self.mend = button("Fix", "Make this change, and sweep.", self._mend, "link")
        self._advice = framed(column(self.remark, row(self.mend, None), gap=2, margin=9), "ending")

        self.measure = combo("Result to plot", "What the chart shows of each run.", self._choose_measure, "smallTitle")
        chart = ChartWidget("Results of the sweep", "Click a result to open that run.", self._figure)
        self.chart = sized(chart, height=210)
        self.chart.clicked.connect(lambda xy: self.view and self._open(self.view.run_at(xy)))
        self.summary, self.detail = label(style="strong", wrap=True), label(style="small", wrap=True)
        links = [
            button(title, f"Open the run with the {title.lower()} result.", partial(self._open_rank, at), "link")
            for title, at in (("Least", 0), ("Median", 0.5), ("Greatest", 1))
        ]
        copy = button("Copy", "Copy every result, for a spreadsheet.", self._copy, "link")
        opening = row(label("Open", "quiet"), *links, None, copy, gap=10)
        self._results = framed(column(self.measure, self.chart, self.summary, self.detail, opening, gap=3))
        top = row(label("Vary", "quiet"), Grow(self.option), self.start)
        self.setLayout(column(top, self._range, self.error, self._advice, self._results, None))
        for part in (self.error, self._advice, self._results):
            part.hide()
        session.changed.connect(self.follow)
        session.workers.changed.connect(self._follow_work)

    def refresh(self) -> None:
        algorithm = self._session.shown.algorithm
        options = sweepable(algorithm)
        self._name = self._name if self._name in options else next(iter(options), "")
        fill(self.option, [(option.label, name) for name, option in options.items()], self._name)
        self.start.setEnabled(bool(options) or self._job.busy)
        numeric = bool(options) and isinstance(options[self._name].kind, Number)
        self._range.setVisible(numeric)
        self._advice.hide()
        self._complain("" if options else "A recorded rule has no options to sweep.")
        if numeric and self._form_of != (algorithm.name, self._name):
            self._form_of = (algorithm.name, self._name)
            for field, value in zip(self.fields.values(), usual_range(algorithm, self._name), strict=True):
                field.setText(f"{value:g}")
        self._light()

    def _choose_option(self, name: object) -> None:
        self._name = str(name)
        self.follow()

    def _complain(self, problem: object) -> None:
        put(self.error, str(problem))

    def _values(self, demo: Demo) -> list[Any]:
        option = demo.algorithm.options()[self._name]
        if not isinstance(option.kind, Number):
            return every_value(option)
        kind, typed = replace(option.kind, words=()), []
        for (name, field), wanted in zip(self.fields.items(), (kind, kind, RUNS), strict=True):
            try:
                typed.append(wanted.parse(field.text()))
            except ValueError as error:
                raise InputError(f"“{name}” must be {error}.") from None
        return spaced(kind, *typed)

    def toggle(self) -> None:
        (self._job.cancel if self._job.busy else self.begin)()
        self._follow_work()

    def begin(self) -> None:
        self.follow()
        demo, name = self._session.demo, self._name
        if name not in demo.algorithm.options():
            return
        try:
            values = self._values(demo)
        except InputError as problem:
            self._complain(problem)
            return

        def work(job: Job) -> None:
            data, trials, told = demo.chosen_data(), [], time.monotonic()
            if name == "seed" and (finding := without_chance(demo.algorithm, data, job.progress)):
                job.post(self._advise, finding)
                return
            for trial in sweep(demo.algorithm, data, name, values, job.progress):
                trials.append(trial)
                if time.monotonic() - told > 0.15 or len(trials) == len(values):
                    job.post(self._receive, (demo, name, len(values)), trials[:])
                    told = time.monotonic()

        self._results.hide()
        self._job.start("Sweeping", work)
        self._follow_work()

    def _follow_work(self) -> None:
        self.start.setText("Stop" if self._job.busy else "Sweep")

    def _advise(self, finding: Finding) -> None:
        self._fix = finding.fix
        self.remark.setText(finding.text)
        self.mend.setVisible(finding.fix is not None)
        if finding.fix is not None:
            rename(self.mend, finding.fix.label)
        self._advice.show()

    def _mend(self) -> None:
        if self._fix is not None:
            self._session.change(with_options(self._session.demo, self._fix.settings), then=self.begin)

    def _receive(self, swept: tuple[Demo, str, int], trials: list[Trial]) -> None:
        self._swept, self.trials = swept, trials
        self._done = [(trial.value, trial.result) for trial in trials if trial.result]
        if refused := [trial for trial in trials if not trial.result]:
            self._complain(f"{counted(len(refused), 'value')} left out: {refused[0].refusal}")
        self._results.setVisible(bool(self._done))
        if self._done:
            titles = self._titles
            chosen = self._measure if self._measure in titles else titles[0]
            fill(self.measure, [(title, title) for title in titles], chosen)
            self._choose_measure(chosen)

    @property
    def _titles(self) -> list[str]:
        """Of the numbers that every run has."""
        return [title for title in self._done[0][1].numbers if all(title in r.numbers for _, r in self._done)]

    def _numbers(self) -> Floats:
        return np.array([result.numbers[self._measure] for _, result in self._done], float)

    def _choose_measure(self, title: object) -> None:
        assert self._swept is not None
        self._measure = str(title)
        (demo, name, total), numbers, write = self._swept, self._numbers(), Numbers(self._session.look.digits)
        option, values = demo.algorithm.options()[name], [value for value, _ in self._done]
        ends = [end(result.numbers[self._measure] for _, result in self._done) for end in (min, max)]
        spread = f"from {written(ends[0], write)} to {written(ends[1], write)}"
        converged = np.array([result.outcome == "converged" for _, result in self._done])
        if name == "seed":
            self.view = Histogram(self._measure, numbers)
            self.summary.setText(f"Mean {write(numbers.mean())}, deviation {write(numbers.std())}, {spread}")
        else:
            kind = option.kind
            titles = kind.titles if isinstance(kind, Choice) else {False: "Off", True: "On"}
            names = [] if isinstance(kind, Number) else [titles[value] for value in values]
            x = np.array(range(len(names)) if names else values, float)
            ratios = isinstance(kind, Number) and kind.positive
            self.view = ByValue(option.label, x, numbers, converged, ratios, names)
            self.summary.setText(spread.capitalize() if ends[0] < ends[1] else f"Always {written(ends[0], write)}")
        endings = ", ".join(f"{n:,} {end}" for end, n in Counter(r.outcome for _, r in self._done).most_common())
        runs = (f"{len(self.trials):,} of " if len(self.trials) < total else "") + counted(total, "run")
        hollow = "" if name == "seed" or all(converged) else " Hollow ones did not converge."
        self.detail.setText(f"{runs} of {demo.algorithm.title} on {demo.data.name}: {endings}.{hollow}")
        self.chart.setAccessibleDescription(self.summary.text())
        self._light()

    def _light(self) -> None:
        """Pick out the run that is on stage, if it is one of these."""
        if self.view is not None and self._swept is not None:
            (demo, name, _), shown = self._swept, self._session.shown
            values, value = [value for value, _ in self._done], getattr(shown.algorithm, name, None)
            among = value in values and shown.same_run(with_options(demo, {name: value}))
            self.view.light(values.index(value) if among else None)
            self.chart.update()

    def _figure(self, rect: QRectF) -> Figure | None:
        return Figure.of(self.view, self._session.moment(True), rect) if self.view else None

    def _open_rank(self, share: float) -> None:
        self._open(int(np.argsort(self._numbers(), kind="stable")[round(share * (len(self._done) - 1))]))

    def _open(self, index: int) -> None:
        assert self._swept is not None
        (demo, name, _), (value, result) = self._swept, self._done[index]
        wanted = with_options(with_earlier_run(self._session.demo, demo), {name: value})
        option, number = demo.algorithm.options()[name], written(result.numbers[self._measure], Numbers())
        words = f"{option.label} {option.kind.text(value)}. {self._measure}: {number}."
        self._session.change(replace(wanted, step=END), about=(name,), then=lambda: self._session.notify(words))

    def _copy(self) -> None:
        assert self._swept is not None
        titles = self._titles
        rows = [(value, *(r.numbers[title] for title in titles), r.outcome) for value, r in self._done]
        QApplication.clipboard().setText(pasteable([(self._swept[1], *titles, "Ending"), *rows]))
