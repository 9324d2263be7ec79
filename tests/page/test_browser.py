"""Pages in Chromium, used as a student would. Any console error or network request fails the test."""

import ast
import base64
import io
import json
import linecache
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect, sync_playwright
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

import linviz
from linviz.cli import main
from linviz.document import Demo
from linviz.document.questions.answers import read_numbers
from linviz.document.saving import save_demo
from linviz.document.staging import final_stage
from linviz.export.request import Steps
from linviz.resources import resource
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.theme import Theme
from tests.page.pages import BY_HAND, HOSTILE, QUIZ, contents_of, write

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
WATCH_HEADLINE = """() => {
    window.told = [];
    new MutationObserver(() => told.push(headline.textContent)).observe(headline, { childList: true });
}"""
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def visit(browser):
    @contextmanager
    def visiting(path, link="", **device):
        complaints = []
        with browser.new_context(offline=True, **device) as context:
            page = context.new_page()
            page.set_default_timeout(20_000)
            page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
            page.on("pageerror", complaints.append)
            page.on("dialog", lambda dialog: complaints.append(dialog.dismiss()))
            own = (path.as_uri(), "data:", "blob:")
            page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
            page.goto(path.as_uri() + link)
            yield page
        assert not complaints

    expect.set_options(timeout=20_000)
    return visiting


def says(page, part, text):
    expect(page.locator(f"#{part}")).to_contain_text(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.tap()


def picture_of(page):
    address = page.locator("#plot").evaluate("canvas => canvas.toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def place_of(page, path, stop, row):
    """Where a point is on a phone's screen."""
    contents, plot = contents_of(path), page.locator("#plot").bounding_box()
    scene = next(scene for scene in contents["tracks"][0]["scenes"] if scene["stop"] == stop)
    scale = plot["width"] / contents["sizes"][1][0] / contents["unit"]
    return plot["x"] + scale * scene["places"][1][0][row], plot["y"] + scale * scene["places"][1][1][row]


def test_a_run_is_stepped_played_and_linked_to(visit, tmp_path):
    write(BY_HAND, path := tmp_path / "run.html", variants="rate=1,2")
    with visit(path, "#step=4") as page:
        says(page, "position", "Step 4 of 7")
        says(page, "facts", "Boundary")
        expect(page.locator("#code [aria-current]")).to_contain_text("←")
        expect(page.locator("#formula canvas")).to_have_attribute("aria-label", re.compile(r"= \(0, 0\)"))
        page.evaluate(WATCH_HEADLINE)
        page.keyboard.press("ArrowRight")
        stage = final_stage(BY_HAND)
        says(page, "spoken", f"Step 5 of 7. {stage.moment(5).story(stage.run).headline}")
        assert stage.moment(5, 0.25).story(stage.run).headline in page.evaluate("told")  # the first beat, on the way
        page.get_by_role("button", name="rate 2").click()
        expect(page.locator("#formula canvas")).to_have_attribute("aria-label", re.compile(r"= \(6, 6\)"))
        page.keyboard.press("ArrowLeft")
        expect(page).to_have_url(re.compile("#variant=2&step=4$"))
        page.select_option("#speed", "16")
        page.get_by_role("button", name="Play").click()
        says(page, "remark", "Converged")
        page.locator("#slider").click(position={"x": 4, "y": 15})
        says(page, "position", "Step 0 of 7")
        page.set_viewport_size({"width": 360, "height": 640})
        page.keyboard.press("End")
        says(page, "position", "Step 7 of 7")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("name", "dark"), [("pca", False), ("one-vs-rest", True)])
def test_the_plot_is_the_windows(name, dark, visit, tmp_path):
    demo, theme = Demo.example(linviz.ALGORITHMS[name]()), Theme(dark)
    write(demo, path := tmp_path / "run.html", Steps(12, 12))
    stage, image = final_stage(demo), QImage(1400, 960, QImage.Format.Format_RGBA8888)
    image.fill(theme.colour("paper"))
    with QPainter(image) as painter:
        painter.scale(2, 2)
        Figure.of(stage.views["main"], stage.moment(12), QRectF(0, 3, 700, 477)).paint(painter, theme)
    with visit(path) as page:
        says(page, "position", "Step 12")
        page.emulate_media(color_scheme="dark" if dark else "light")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        drawn = picture_of(page)
    ours = Image.alpha_composite(Image.new("RGBA", drawn.size, theme.hex("paper")), drawn)
    theirs = Image.frombytes("RGBA", (1400, 960), bytes(image.constBits()))
    blurred = [np.asarray(each.resize((700, 480)).filter(ImageFilter.BoxBlur(2)), int) for each in (ours, theirs)]
    difference = np.abs(blurred[0] - blurred[1])
    assert difference.max() < 56 and difference.mean() < 1  # the two set type a little differently


def test_practice_is_checked_at_once_and_survives_a_reload(visit, tmp_path):
    write(QUIZ, path := tmp_path / "quiz.html")
    assert "speaker" not in json.dumps(contents_of(path))
    with visit(path, **PHONE) as page:
        says(page, "caption", HOSTILE)
        assert page.title() == HOSTILE and not page.locator("img").count()
        press(page, "Next")
        expect(page.locator("#position")).to_have_text("Stop 2 of 7  ·  Step 0")
        page.get_by_label("Type a number").fill("many")
        press(page, "Check")
        says(page, "exercise", "such as 3")
        page.get_by_label("Type a number").fill("6")
        press(page, "Check")
        says(page, "verdict", "Corrections in all: 7. You said 6.")
        says(page, "facts", "Step 7, point 3")
        press(page, "Next")
        page.touchscreen.tap(*place_of(page, path, 3, 2))
        says(page, "tip", "Row 3")
        press(page, "Check")
        says(page, "verdict", "Right! Point 3")
        press(page, "Next")
        page.get_by_label("Type 2 numbers").fill("w = (0, −0)")
        page.keyboard.press("Enter")
        says(page, "caption", "Take it away.")
        press(page, "Next")
        page.get_by_role("button", name="only the length").tap()
        press(page, "Check")
        press(page, "Next")
        (x, y), (_, lower), before = place_of(page, path, 6, 0), place_of(page, path, 6, 2), picture_of(page).tobytes()
        page.mouse.move(x - 60, (y + lower) / 2)
        page.mouse.down()
        page.mouse.move(x + 40, (y + lower) / 2)
        page.mouse.up()
        assert picture_of(page).tobytes() != before
        press(page, "Check")
        says(page, "verdict", "Your line misclassifies 0 rows")
        page.reload()
        says(page, "position", "Stop")
        page.keyboard.press("End")
        says(page, "exercise", "4 of 5 right")


def test_homework_is_answered_saved_and_marked(visit, tmp_path, capsys):
    save_demo(QUIZ, lesson := tmp_path / "quiz.linviz")
    path = tmp_path / "homework.html"
    assert main(["export", str(lesson), "--homework", "-o", str(path)]) == 0
    assert "Stop 7 gives away" in capsys.readouterr().err
    with visit(path, "#stop=2", **PHONE) as page:
        for typed in ("7", "2", "0 0"):
            page.locator("#exercise input").press_sequentially(typed)
            page.keyboard.press("Enter")
        expect(page.locator("#verdict")).to_be_hidden()
        page.get_by_role("button", name="only the length").tap()
        page.keyboard.press("End")
        says(page, "exercise", "4 of 5 answered")
        press(page, "Save my answers")
        says(page, "exercise", "Type your name first.")
        page.get_by_label("Your name").press_sequentially("Étudiante 1")
        with page.expect_download() as saving:
            press(page, "Save my answers")
        saving.value.save_as(tmp_path / "answers" / saving.value.suggested_filename)
    assert main(["mark", str(lesson), str(tmp_path / "answers"), "-o", str(tmp_path / "marks.csv")]) == 0
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[1].startswith("Étudiante 1,3,5,1,0,1,1,0,")


def test_the_page_reads_numbers_as_python_does(browser):
    def in_python(typed, count, thousands):
        try:
            return list(read_numbers(typed, count, thousands))
        except linviz.InputError:
            return None

    parts = [
        *"0125",
        "12",
        "500",
        ".",
        ",",
        ", ",
        ";",
        " ",
        "-",
        "−",
        "+",
        "/",
        "e",
        "(",
        ")",
        "]",
        "w=",
        "^T",
        "，",
        "x",
    ]
    random = np.random.default_rng(0)
    typed = ["".join(random.choice(parts, random.integers(1, 7))) for _ in range(3000)] + ["1,500", "(1,5; −3/4)"]
    cases = [(text, count, thousands) for text in typed for count, thousands in ((1, False), (1, True), (2, False))]
    source = re.search(r"function readNumbers.*?\n}", resource("page/exercises.js").read_text("utf-8"), re.DOTALL)[0]
    with browser.new_page() as page:
        reading = f"cases => JSON.stringify(JSON.parse(cases).map(each => ({source})(...each)))"
        read = json.loads(page.evaluate(reading, json.dumps(cases)))
    assert not [case for case, numbers in zip(cases, read, strict=True) if numbers != in_python(*case)]
    assert sum(map(bool, read)) > 500


def test_the_example_notebook_plays_in_a_sandboxed_frame(visit, tmp_path):
    cells, names, outputs = json.loads(Path("docs/example.ipynb").read_text("utf-8"))["cells"], {"__name__": "cell"}, []
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        file, (*statements, last) = f"<{cell['id']}>", ast.parse("".join(cell["source"])).body
        linecache.cache[file] = 0, None, cell["source"], file  # as IPython does
        exec(compile(ast.Module(statements, []), file, "exec"), names)
        outputs.append(eval(compile(ast.Expression(last.value), file, "eval"), names)._repr_html_())
    path, inner = tmp_path / "notebook.html", "".join(outputs).replace("&", "&amp;").replace('"', "&quot;")
    path.write_text(
        f'<meta charset="utf-8"><iframe sandbox="allow-scripts" width=1000 height=2200 srcdoc="{inner}"></iframe>',
        "utf-8",
    )
    with visit(path, viewport={"width": 1100, "height": 2300}) as page:
        output = page.frame_locator("iframe")
        first, second, verdict = (output.locator("iframe").nth(place).content_frame for place in range(3))
        first.get_by_role("button", name="End").click()
        says(first, "position", "Step 7 of 7")
        says(second, "position", "Step 0 of")
        says(second, "code", "def train(X, y):")
        expect(output.locator("pre").last).to_contain_text("+ b = b + label")
        says(verdict, "position", "Step 1 of")
