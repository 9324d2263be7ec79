"""Where a PCA's data and its answer are among its variables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linviz.data import Dataset, Floats
from linviz.debug.rules.cases import Answer
from linviz.debug.rules.layouts import Sample, Swap, column_names
from linviz.debug.rules.report import Moment, Report, Table
from linviz.debug.rules.tracer.plan import END, PROJECTED, RETURNED

_WIDEST = 500  # beyond this, the longer side of a table is taken to count its points


@dataclass(frozen=True)
class CloudLayout:
    moment: Moment
    across: bool
    width: int
    is_covariance: bool = False

    @property
    def moments(self) -> tuple[Moment, ...]:
        return (self.moment,)

    def read(self, report: Report, name: str) -> Sample | None:
        table = report.table(self.moment)
        if table is None or not np.isfinite(X := table.rows(self.across)).all() or X.shape[1] != self.width:
            return None
        if self.is_covariance:  # two points on each axis have just this covariance
            variances, axes = np.linalg.eigh(X)
            X = np.vstack([sign * (axes * np.sqrt(np.maximum(variances, 0) * len(X))).T for sign in (1, -1)])
        names = column_names([] if self.across else table.names, self.width)
        return Sample(Dataset(np.ascontiguousarray(X), names, name=name), np.zeros(0), False, [])


@dataclass(frozen=True, eq=False)
class CloudInlet:
    layout: CloudLayout
    own: Sample

    def swaps(self, X: Floats, signs: Floats) -> tuple[Swap, ...]:
        """These rows in the place of the file's own, centred or standardised if those were."""
        own = self.own.data.X
        spread = own.std(axis=0)
        if (np.abs(own.mean(axis=0)) <= 1e-4 * spread.max()).all():
            X = X - X.mean(axis=0)
            if np.ptp(spread) < 1e-4 * spread.max():
                X = X / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
        X = X.T @ X / len(X) if self.layout.is_covariance else X.T if self.layout.across else X
        return ((*self.layout.moment, X),)


def _is_covariance(numbers: Floats) -> bool:
    square = numbers.ndim == 2 and len(numbers) == numbers.shape[1] and np.allclose(numbers, numbers.T)
    return square and bool(np.linalg.eigvalsh(numbers).min() > -1e-6 * np.abs(numbers).max())


def cloud_layouts(tables: Sequence[Table]) -> Iterator[tuple[float, CloudLayout]]:
    """Each with how usual it is. The earlier a table, the more of the code's work is judged."""
    matrices = [t for t in tables if t.line != END and min(t.rows(False).shape) > 1 and np.isfinite(t.numbers).all()]
    matrices = [table for table in matrices if np.ptp(table.numbers) and not table.words]
    widths: list[int] = []
    for table in matrices:
        m, k = table.numbers.shape
        earlier = widths.count(min(m, k))
        if earlier and np.allclose(table.numbers.mean(axis=int(m > k)), 0):
            continue  # each point has lost its own mean, which is a slip and no preparation
        if _is_covariance(table.numbers):
            if not earlier and m <= _WIDEST and not np.array_equal(table.numbers, np.eye(m)):
                yield -1, CloudLayout(table.moment, False, m, is_covariance=True)
        elif m != k or not (earlier or m > _WIDEST):
            widths.append(min(m, k))
            for unusual, across, width in ((m < k, False, k), (1.5 * (m > k) + 5 * (m > 3 * k) + 0.1, True, m)):
                if width <= max(min(m, k), _WIDEST):
                    yield -0.4 * earlier - unusual, CloudLayout(table.moment, across, width)


@dataclass(frozen=True)
class AnswerPlace:
    moment: Moment
    is_scores: bool
    is_final: bool
    may_be_unsorted: bool = False

    @property
    def words(self) -> str:
        path, what = self.moment[0], "scores" if self.is_scores else "axes"
        if path == PROJECTED:
            return "the scores that its class gives"
        return f"the {what} that it returns" if path.startswith(RETURNED) else f"{what} {path}"

    def read(self, report: Report) -> Answer | None:
        table = report.table(self.moment)
        return Answer(table.numbers, self.is_scores, self.is_final, self.may_be_unsorted) if table else None


def _holds_axes(numbers: Floats, width: int) -> bool:
    table = np.atleast_2d(numbers)
    fitting = [axes for axes in (table, table.T) if axes.shape[1] == width and len(axes) <= width]
    lengths = [np.linalg.norm(axes, axis=side) for axes in fitting for side in (0, 1)]
    return any(np.allclose(length, 1, atol=0.02) for length in lengths) and not np.array_equal(table, np.eye(width))


def _holds_scores(numbers: Floats, X: Floats) -> bool:
    """Whether it is the rows times some matrix, and not the rows themselves, rescaled or rebuilt."""
    table, centred = np.atleast_2d(numbers), X - X.mean(axis=0)
    for scores in (S - S.mean(axis=0) for S in (table, table.T) if len(S) == len(X) and S.shape[1] <= X.shape[1]):
        matrix = np.linalg.lstsq(centred[:500], scores[:500], rcond=1e-9)[0]
        if not scores.any() or not np.allclose(centred @ matrix, scores, atol=1e-4 * np.abs(scores).max()):
            continue
        if (np.abs(matrix) > 1e-6 * np.abs(matrix).max()).sum(axis=0).max() == 1:
            continue
        square = matrix.shape[0] == matrix.shape[1]
        if not square or np.linalg.matrix_rank(scores, 1e-5 * np.abs(scores).max()) == np.linalg.matrix_rank(centred):
            return True
    return False


def answer_place(report: Report, X: Floats, since: int, sorted_at: int | None, has_scores: bool) -> AnswerPlace | None:
    """The furthest that the code takes its axes, after the event `since`. It first sorts anything at `sorted_at`."""
    tables = [t for t in report.tables if t.event > since or t.line == END]
    older = [table.numbers for table in report.tables if table not in tables]
    tables = [
        t for t in tables if np.isfinite(t.numbers).all() and not any(np.array_equal(t.numbers, n) for n in older)
    ]

    def rank(table: Table) -> int:
        kept = table.line == END and table.path.startswith("self.")
        return 3 if table.path == PROJECTED else 2 if table.path.startswith(RETURNED) else int(kept)

    for table_rank in (3, 2, 1, 0):
        ranked = [table for table in tables if rank(table) == table_rank]
        scores = [table for table in ranked if has_scores and _holds_scores(table.numbers, X)]
        axes = [table for table in ranked if _holds_axes(table.numbers, X.shape[1])]
        matrices = [table for table in axes if min(table.rows(False).shape) > 1]
        if not table_rank:  # of local variables, the last to be made; the end only repeats them
            matrices = [table for table in matrices if table.line != END or _first_seen(report, table) is table][::-1]
        narrowest = sorted(matrices, key=lambda table: table.numbers.size == X.shape[1] ** 2)
        for table in (*scores, *narrowest, *axes)[:1]:
            unsorted = sorted_at is None or (not table_rank and _first_seen(report, table).event <= sorted_at)
            return AnswerPlace(table.moment, bool(scores), table_rank > 0, unsorted and not scores)
    return None


def _first_seen(report: Report, table: Table) -> Table:
    return next(other for other in report.tables if np.array_equal(other.numbers, table.numbers))
