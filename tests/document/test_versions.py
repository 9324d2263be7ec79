"""Files that each version of the format wrote. version_1_lesson.linviz was saved by the release at 53c4302."""

import json
import zipfile
from pathlib import Path

from linviz.debug.breakpoints import line_in
from linviz.document.captions import caption_text
from linviz.document.saving import open_demo, save_demo
from linviz.document.staging import final_stage, start_run
from linviz.narration import narrator
from linviz.typesetting.tex import has_mathematics, unescaped

HERE = Path(__file__).parent


def document(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("demo.json"))


def read(stop):
    return caption_text(stop, final_stage(stop.demo))


def test_version_1_opens_in_its_own_notation_throughout():
    demo = open_demo(HERE / "version_1.linviz")
    parts = [demo, *(part.demo for part in (*demo.stops, *demo.pins))]
    assert len(parts) == 4 and {(part.look.notation, part.between_beats) for part in parts} == {("flipped", False)}
    assert {stop.parts for stop in demo.stops} == {("plot", "change", "headline", "formula", "left")}


def test_a_dollar_of_version_1_stays_a_dollar_however_often_it_is_saved(tmp_path):
    demo = open_demo(HERE / "version_1_lesson.linviz")
    for _ in range(3):
        caption = read(demo.stops[0])
        assert not has_mathematics(caption)
        assert unescaped(caption) == r"Pay $x$ or \$5, or $$: w = (0, 2, 2), so 2 price $ + 2 cost $ = 0."
        save_demo(demo, tmp_path / "again.linviz")
        demo = open_demo(tmp_path / "again.linviz")
    assert document(tmp_path / "again.linviz")["version"] == 2


def test_a_breakpoint_of_version_1_on_any_line_of_any_rule_is_still_on_it():
    stops = open_demo(HERE / "version_1_lesson.linviz").stops[1:]
    assert len(stops) == 16
    for stop in stops:
        run = start_run(stop.demo)
        assert [line_in(run, each.value) for each in stop.demo.breakpoints] == list(narrator(run).code), stop.caption


def test_the_version_2_file_opens_with_everything_in_it():
    demo = open_demo(HERE / "version_2.linviz")
    look, stop = demo.look, demo.stops[1]
    assert (look.notation, look.rate_letter, look.rows_letter, look.axis_letter) == ("theta", "α", "N", "u")
    assert (demo.title, demo.step, demo.between_beats, len(demo.pins)) == ("Forks", 2, True, 2)
    bias = look.write(start_run(stop.demo)[1].weights[0])  # between the beats of step 2, it is still that of step 1
    assert (stop.headline, stop.parts, stop.notes) == ("The $bias$", ("plot", "code"), "Pause here.")
    assert (stop.question, stop.choices, stop.correct, stop.explanation) == ("choice", ("Up", "Down"), 1, "It falls.")
    assert stop.demo.between_beats and read(stop) == rf"For \$5, $\theta_0 = \text{{{bias}}}$."


def test_saving_the_version_2_file_again_keeps_all_that_it_says(tmp_path):
    def assert_within(old, new):
        if isinstance(old, dict):
            for key, value in old.items():
                assert_within(value, new[key])
        elif isinstance(old, list):
            for pair in zip(old, new, strict=True):
                assert_within(*pair)
        else:
            assert old == new

    save_demo(open_demo(HERE / "version_2.linviz"), tmp_path / "again.linviz")
    assert_within(document(HERE / "version_2.linviz"), document(tmp_path / "again.linviz"))
