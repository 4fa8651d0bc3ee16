import html
import shlex
from inspect import getsource

import pytest
from playwright.sync_api import sync_playwright

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.engine import bootstrap
from reference_bagging.plots import vote_grid
from reference_bagging.plots.drawing import PALETTE

from ..plots.gallery import HOSTILE, gallery, hostile_model
from ..support import COMMAND, DATA, run
from .conftest import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Labels that overlap each other or leave their figure.
COLLISIONS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")]
    .map((text) => [text.textContent, text.getBoundingClientRect()]).filter(([, box]) => box.width);
  return boxes.flatMap(([name, a], i) => [
    ...(a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 1
      ? [name] : []),
    ...boxes.slice(0, i).filter(([, b]) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2
    ).map(([other]) => `${name} / ${other}`),
  ]).map((problem) => `${svg.getAttribute("aria-label")}: ${problem}`);
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards requires a clean console and no other request."""
    noise = []

    def open_page(path, width=1100):
        page = browser.new_page(viewport={"width": width, "height": 900})
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on(
            "request", lambda request: request.url == path.as_uri() or noise.append(request.url)
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    assert noise == []


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.html"
    run(*COMMAND, "lesson", "-o", path)
    return path


def assert_shows(page, points, trees, m):
    X, y = vote_grid.POINTS[points]()
    model = rb.RandomForestClassifier(trees, max_features=m).fit(X, y)
    shown = [page.text_content(f"#{name}") for name in ("count", "training", "oob-error")]
    assert shown == [str(trees), f"{1 - model.score(X, y):.2%}", f"{model.oob_error_:.2%}"]
    alone = page.is_checked("#alone")
    grid = [[(k % 28 + 0.5) / 4, (k // 28 + 0.5) / 4] for k in range(28 * 28)]
    voter = model.estimators_[-1] if alone else model
    cells = page.eval_on_selector_all(
        ".cell", "all => all.map(c => ['fill', 'fill-opacity'].map(a => c.getAttribute(a)))"
    )
    assert [fill for fill, _ in cells] == [PALETTE[k] for k in voter.predict(grid)]
    leads = [0.54 * abs(a - b) for a, b in voter.predict_proba(grid)]
    assert [float(opacity) for _, opacity in cells] == pytest.approx(leads, abs=0.011)
    hollow = page.eval_on_selector_all(
        "[data-point]:visible", "all => all.map(p => p.getAttribute('fill') == 'white')"
    )
    assert hollow == [alone and row not in model.estimators_samples_[-1] for row in range(len(y))]


def test_the_vote_grid_by_mouse(visit, lesson):
    page = visit(lesson)
    assert_shows(page, "twelve", 1, 2)
    page.click("#add", click_count=4)
    assert_shows(page, "twelve", 5, 2)
    page.click("text=Forty noisy points >> nth=0")
    page.click("text=Feature draws (a random forest)")
    assert_shows(page, "forty", 5, 1)
    page.click("text=Show only the last tree")
    assert_shows(page, "forty", 5, 1)
    assert page.is_visible("#tree")
    page.click("#reset")
    assert_shows(page, "forty", 1, 1)


def test_the_vote_grid_by_keyboard(visit, lesson):
    page = visit(lesson)
    page.focus("#add")
    for key in "Enter", "Space":
        page.keyboard.press(key)
    assert_shows(page, "twelve", 3, 2)
    for key in "Tab", "Tab", "End":
        page.keyboard.press(key)
    assert_shows(page, "twelve", 50, 2)
    assert page.text_content("#training") == "0.00%"  # as the exercise says
    for key in "ArrowLeft", "Tab", "Space", "Tab", "Space", "Tab", "ArrowDown":
        page.keyboard.press(key)
    assert_shows(page, "forty", 49, 1)


def test_exercises_unfold_and_the_code_is_the_source(visit, lesson):
    page = visit(lesson)
    answer = page.locator("details p").first
    assert not answer.is_visible()
    page.locator("summary").first.press("Enter")
    assert (answer.is_visible(), "0.344" in answer.text_content()) == (True, True)
    assert html.escape(getsource(bootstrap.bootstrap)) in lesson.read_text()


@pytest.mark.parametrize("width", [360, 1100])
def test_the_lesson_fits_the_screen(visit, lesson, width):
    page = visit(lesson, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(COLLISIONS) == []


def test_no_labels_collide_in_crowded_figures(visit, tmp_path):
    body = "".join(figure.svg for figure in gallery().values())
    (tmp_path / "all.html").write_text(
        f'<meta charset="utf-8"><link rel="icon" href="data:,">{body}'
    )
    page = visit(tmp_path / "all.html")
    assert page.evaluate(COLLISIONS) == []
    assert page.evaluate("window.ran") is None


def test_the_report_shows_the_summary_and_a_command_that_remakes_it(visit, tmp_path):
    path = tmp_path / "the report.html"
    printed = run(
        *COMMAND, "fit", DATA / "soybean.csv", "--target", "Class", "--trees", 4, "--report", path
    ).stdout
    page, before = visit(path, 360), path.read_text()
    facts = page.locator("table").first.inner_text().split()
    assert facts == printed.split()[: len(facts)]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(COLLISIONS) == []
    command = shlex.split(page.text_content("pre"))
    path.unlink()
    run(*COMMAND, *command[1:])
    assert path.read_text() == before


def test_names_stay_text_in_the_report(visit, tmp_path):
    plots.report(*hostile_model(), target=HOSTILE[0]).save(tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    assert page.text_content("h1") == f"Bagging report: {HOSTILE[0]}"
    assert (page.evaluate("window.ran"), page.locator("script, img").count()) == (None, 0)
