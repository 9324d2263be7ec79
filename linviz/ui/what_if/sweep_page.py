"""Sweep one option, the seed or the data, and plot what comes of it."""

import time
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QLineEdit

from linviz.data import Floats, counted
from linviz.debug.sweeps import RUNS, Result, Trial, every_value, without_chance
from linviz.document import Job, JobSlot, Session
from linviz.document.changes import with_options
from linviz.errors import InputError
from linviz.narration import Finding, Fix, Numbers
from linviz.options import Number
from linviz.ui.debugger.copying import pasteable
from linviz.ui.drawing.figure import Figure
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.plot import ChartWidget
from linviz.ui.what_if.runs_page import written
from linviz.ui.what_if.varied import SEEDS, Varied, variables
from linviz.ui.widgets import Page, button, combo, describe, fill, label, put, rename
from linviz.views.charts import Histogram, MeanByValue, SweepChart


class SweepPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._name = "seed"  # of the option in the form
        self._form_of: tuple[object, ...] = ()
        self._job = JobSlot(session.workers, self._complain)
        self._fix: Fix | None = None
        self._swept: tuple[Varied, int] | None = None  # what is behind `trials`, and the number of its values
        self.trials: list[Trial] = []
        self._done: list[tuple[Any, Result]] = []
        self._measure = ""
        self.view: SweepChart | None = None

        self.option = combo("Option to sweep", "What changes from run to run.", self._choose_option)
        self.start = sized(button("Sweep", "Run once for each value. (Ctrl+Shift+W)", self.toggle, "primary"), 76)
        tips = {"From": "The first value.", "To": "The last value.", "Runs": "How many values, up to 2,000."}
        tips["Seeds"] = "How many data sets of each size to average over."
        self.fields = {name: describe(QLineEdit(), name, tip) for name, tip in tips.items()}
        for field in self.fields.values():
            field.returnPressed.connect(self.begin)
            field.returnPressed.connect(field.clearFocus)
        self._named = {name: framed(row(label(name, "quiet"), field, gap=4)) for name, field in self.fields.items()}
        *ends, seeds = self._named.values()
        self._range = framed(column(row(*ends, gap=4), seeds))
        self.fields["Seeds"].setText("100")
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
        demo = self._session.shown
        choices = variables(demo)
        self._name = self._name if self._name in choices else next(iter(choices), "")
        fill(self.option, [(varied.option.label, name) for name, varied in choices.items()], self._name)
        self.start.setEnabled(bool(choices) or self._job.busy)
        varied = choices.get(self._name)
        numeric = varied is not None and isinstance(varied.option.kind, Number)
        self._range.setVisible(numeric)
        self._named["Seeds"].setVisible(varied is not None and varied.averages)
        self._advice.hide()
        self._complain("" if choices else "A recorded rule has no options to sweep.")
        if varied is not None and numeric and self._form_of != (demo.algorithm.name, self._name):
            self._form_of = (demo.algorithm.name, self._name)
            for field, value in zip(self.fields.values(), varied.usual_range(), strict=False):
                field.setText(f"{value:g}")
        self._light()

    def _choose_option(self, name: object) -> None:
        self._name = str(name)
        self.follow()

    def _complain(self, problem: object) -> None:
        put(self.error, str(problem))

    def _values(self, varied: Varied) -> list[Any]:
        if not isinstance(varied.option.kind, Number):
            return every_value(varied.option)
        kind, typed = replace(varied.option.kind, words=()), []
        kinds = (kind, kind, RUNS, SEEDS) if varied.averages else (kind, kind, RUNS)
        for (name, field), wanted in zip(self.fields.items(), kinds, strict=False):
            try:
                typed.append(wanted.parse(field.text()))
            except ValueError as error:
                raise InputError(f"“{name}” must be {error}.") from None
        return varied.values(kind, *typed)

    def toggle(self) -> None:
        (self._job.cancel if self._job.busy else self.begin)()
        self._follow_work()

    def begin(self) -> None:
        self.follow()
        demo, name = self._session.demo, self._name
        if (varied := variables(demo).get(name)) is None:
            return
        try:
            values = self._values(varied)
        except InputError as problem:
            self._complain(problem)
            return

        def work(job: Job) -> None:
            trials, told = [], time.monotonic()
            if name == "seed" and (finding := without_chance(demo.algorithm, demo.chosen_data(), job.progress)):
                job.post(self._advise, finding)
                return
            for trial in varied.trials(values, job.progress):
                trials.append(trial)
                if time.monotonic() - told > 0.15 or len(trials) == len(values):
                    job.post(self._receive, (varied, len(values)), trials[:])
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

    def _receive(self, swept: tuple[Varied, int], trials: list[Trial]) -> None:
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
        (varied, total), numbers, write = self._swept, self._numbers(), Numbers(self._session.look.digits)
        demo, values = varied.demo, [value for value, _ in self._done]
        converged = np.array([result.outcome == "converged" for _, result in self._done])
        ends = [end(result.numbers[self._measure] for _, result in self._done) for end in (min, max)]
        spread = f"from {written(ends[0], write)} to {written(ends[1], write)}"
        self.view = chart = varied.chart(self._measure, values, numbers, converged)
        if isinstance(chart, Histogram):
            self.summary.setText(f"Mean {write(numbers.mean())}, deviation {write(numbers.std())}, {spread}")
        elif isinstance(chart, MeanByValue):
            means = (f"{write(chart.means[at])} with {counted(int(chart.values[at]), 'point')}" for at in (0, -1))
            self.summary.setText(f"Mean {', and '.join(dict.fromkeys(means))}")
        else:
            self.summary.setText(spread.capitalize() if ends[0] < ends[1] else f"Always {written(ends[0], write)}")
        endings = ", ".join(f"{n:,} {end}" for end, n in Counter(r.outcome for _, r in self._done).most_common())
        runs = (f"{len(self.trials):,} of " if len(self.trials) < total else "") + counted(total, "run")
        hollow = "" if isinstance(chart, Histogram) or all(converged) else " Hollow ones did not converge."
        self.detail.setText(f"{runs} of {demo.algorithm.title} on {demo.data.name}: {endings}.{hollow}")
        self.chart.setAccessibleDescription(self.summary.text())
        self._light()

    def _light(self) -> None:
        """Pick out the run that is on stage, if it is one of these."""
        if self.view is not None and self._swept is not None:
            values, value = [value for value, _ in self._done], self._swept[0].value_in(self._session.shown)
            self.view.light(values.index(value) if value in values else None)
            self.chart.update()

    def _figure(self, rect: QRectF) -> Figure | None:
        return Figure.of(self.view, self._session.moment(True), rect) if self.view else None

    def _open_rank(self, share: float) -> None:
        self._open(int(np.argsort(self._numbers(), kind="stable")[round(share * (len(self._done) - 1))]))

    def _open(self, index: int) -> None:
        assert self._swept is not None
        varied, (value, result) = self._swept[0], self._done[index]
        words = f"{varied.describe(value)}. {self._measure}: {written(result.numbers[self._measure], Numbers())}."
        varied.open(self._session, value, then=lambda: self._session.notify(words))

    def _copy(self) -> None:
        assert self._swept is not None
        varied, titles = self._swept[0], self._titles
        header = (*varied.cells(self._done[0][0]), *titles, "Ending")
        rows = [(*varied.cells(value).values(), *(r.numbers[t] for t in titles), r.outcome) for value, r in self._done]
        QApplication.clipboard().setText(pasteable([header, *rows]))
