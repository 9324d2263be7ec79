import pytest

from linviz.algorithms import ALGORITHMS, named
from linviz.algorithms.perceptron import Perceptron
from linviz.data.dataset import Dataset
from linviz.debug import search
from linviz.debug.breakpoints import Breakpoint, lead_up, line_of, lit_line, on_line, trigger
from linviz.debug.search import Place, Search
from linviz.debug.sheets import gradient_sheet, rows_sheet, steps_sheet, variables_sheet
from linviz.errors import Cancelled, InputError
from linviz.narration import narrator
from linviz.narration.numbers import Numbers


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(search, "page_size", lambda run: 7)


def example(name, **options):
    algorithm = named(name).changed(options)
    return algorithm.run(algorithm.example.make())


def textbook():
    return Perceptron().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def searching(run, kind, value):
    return Search(run, [trigger(Breakpoint(kind=kind, value=value), run)])


def walk(found, place, way):
    places = []
    while hit := found.next_hit(place, way):
        places.append(place := hit.place)
    return places[::way]


@pytest.mark.parametrize(
    ("kind", "value", "rule"),
    [
        ("condition", "errors < 9 and epoch > 2", lambda run, s: run.stepper.errors(run[s]) < 9 and run[s].epoch > 2),
        ("row", "51", lambda run, s: run[s].sample == 50),
        ("event", "epoch", lambda run, s: run[s].outcome or run[s + 1].epoch > run[s].epoch),
        ("event", "worse", lambda run, s: run.stepper.errors(run[s]) > run.stepper.errors(run[s - 1])),
    ],
)
def test_both_ways_and_the_tally_agree_with_every_step_tried(kind, value, rule):
    run = example("perceptron")
    forward = walk(searching(run, kind, value), Place(0), 1)  # of a run that is still to be computed
    wanted = [Place(step) for step in range(1, len(run)) if rule(run, step)]
    assert forward == wanted != []
    assert walk(searching(run, kind, value), Place(run.known), -1) == [p for p in wanted if p.step < run.known]
    *_, tally = searching(run, kind, value).tallies()
    assert (tally.counts, tally.marks, tally.complete) == ((len(wanted),), tuple(p.step for p in wanted), True)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("perceptron", {"max_epochs": 3}),
        ("perceptron", {"order": "shuffle", "max_epochs": 2}),
        ("perceptron", {"order": "restart", "max_epochs": 2}),
        ("pocket", {"max_epochs": 2}),
        *((name, {}) for name in ("power", "batch", "logistic", "gaussian", "one-vs-one")),
    ],
)
def test_line_breakpoints_stop_wherever_stepping_lights_the_line(name, options):
    run, lit = example(name, **options), {}
    for step in range(len(run)):
        lit |= {Place(step - 1, index): story.line for index, story in enumerate(lead_up(run, step, Numbers()))}
        lit[Place(step)] = lit_line(run, step)
    for number, line in enumerate(narrator(run).code, 1):
        found, wanted = searching(run, "line", str(number)), [place for place in lit if lit[place] == line]
        assert walk(found, Place(0), 1) == [place for place in wanted if place != Place(0)]
        assert walk(found, Place(run.known), -1) == [place for place in wanted if place != Place(run.known)]
        assert list(found.tallies())[-1].counts == (len({step + (index >= 0) for step, index in wanted}),)


def test_deflation_and_divergence():
    run = example("pca")
    assert [run[place.step].event for place in walk(searching(run, "event", "deflate"), Place(0), 1)] == ["deflate"]
    assert walk(searching(run, "event", "diverge"), Place(0), 1) == []
    run = example("least-squares", rate=10)
    assert walk(searching(run, "event", "diverge"), Place(0), 1) == [Place(len(run) - 1)]


def test_going_back_begins_at_the_present_step_and_can_be_cancelled():
    run, cleared = example("perceptron"), []
    found = searching(run, "condition", "step == 110")
    assert found.next_hit(Place(len(run) - 1), -1, cleared=cleared.append).place == Place(110)
    assert cleared == [133, 126, 119, 112]

    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        found.next_hit(Place(100), -1, cancel)


@pytest.mark.parametrize(
    ("kind", "value"),
    [("condition", "errors"), ("row", "3"), ("row", "0"), ("row", "²"), ("event", "worse"), ("line", "5: w ← w + η z")],
)
def test_what_does_not_suit_pca_is_refused(kind, value):
    run = example("pca")
    len(run)
    with pytest.raises(InputError):
        trigger(Breakpoint(kind=kind, value=value), run, run.sample(20))


def test_a_line_breakpoint_follows_its_text():
    value = on_line({"first": "a", "give": "  yield w"}, "give").value
    assert line_of(value, {"1": "new", "2": "a", "3": "  yield w"}) == "3"
    assert line_of(value, {"1": "a", "2": "b"}) is None


def whole(sheet):
    return sheet.rows(0, sheet.length)


def test_sheets_of_the_textbook_example():
    run = textbook()
    assert len(run) == 8
    variables = {name: rest for name, *rest in whole(variables_sheet(run, 2))}
    assert (variables["w[1]"], variables["errors"], variables["row"]) == ([2, 3], [1, None], [3, 1])
    rows = rows_sheet(run, 1, by=2, falling=True)
    assert whole(rows) == [(2, 1, 22, 1), (1, 1, 19, 1), (3, -1, 7, 1)]
    assert [rows.marked(line) for line in whole(rows)] == [False, False, True]
    assert rows.place_of(1) == 1
    assert steps_sheet(run).rows(4, 6) == [(4, "update", 3, 3, 2), (5, "update", 4, 1, 1)]


def test_rows_sort_by_name():
    run = named("pca").run(Dataset.of([[0, 1], [2, 5], [4, 3]], row_names=["Utah", "Iowa", "Ohio"]))
    assert [line[:2] for line in whole(rows_sheet(run, 0, by=1))] == [(2, "Iowa"), (3, "Ohio"), (1, "Utah")]


def test_projections_have_the_variance_of_the_step():
    run = example("pca")
    projections = [line[-1] for line in whole(rows_sheet(run, len(run) - 3))]
    assert sum(value**2 for value in projections) / len(projections) == pytest.approx(run[-3].variance)


@pytest.mark.parametrize("name", ["pca", "logistic", "least-squares", "huber", "one-hot"])
def test_the_two_gradients_agree(name):
    _, analytic, numerical, _ = zip(*whole(gradient_sheet(example(name), 2)), strict=True)
    assert numerical == pytest.approx(analytic, rel=1e-5, abs=1e-6) and any(analytic)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_fills_its_sheets(name):
    run = example(name)
    for step in (0, 2, len(run) - 1):
        for sheet in (variables_sheet(run, step), rows_sheet(run, step)):
            assert {len(line) for line in whole(sheet)} == {len(sheet.header)}
    sheet = steps_sheet(run, whole=True)
    assert sheet.rows(run.known, run.known + 1)[0][-1] == run[-1].weights.flat[-1]
