import re
from statistics import mean

import pytest
from playwright.sync_api import sync_playwright

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.plots import lesson_votes
from reference_bagging.plots.drawing import BLUE, PALETTE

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
# Blocks of the lesson or the report of which a part is out of sight.
CUT_OFF = """(selector) => [...document.querySelectorAll(selector)]
  .filter((block) => block.scrollWidth > block.clientWidth + 1).map((block) => block.innerText)"""
EIGHT = [1, 2, 2, 4, 6, 7, 7, 9]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards requires a clean console and no other request."""
    noise = []

    def open_page(path, width=1100, **options):
        page = browser.new_page(viewport={"width": width, "height": 900}, **options)
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on(
            "request", lambda request: request.url == path.as_uri() or noise.append(request.url)
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert noise == []


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.html"
    run(*COMMAND, "lesson", "-o", path)
    return path


def facts(page, selector):
    rows = page.locator(f"{selector} tr:visible").all_inner_texts()
    return dict(row.split("\t") for row in rows)


def spot(page, x):
    """The place on the screen of a value of x in the first figure."""
    page.locator("#points").scroll_into_view_if_needed()
    first, second = (page.locator("[data-eight]").nth(k).bounding_box() for k in (0, 1))
    centre = first["x"] + first["width"] / 2
    return centre + (x - 1) * (second["x"] - first["x"]), first["y"] - 60


def assert_cut_at(page, x):
    """The line is at x, and the gain is that of the points on either side of it."""

    def error(values):
        return sum((value - mean(values)) ** 2 for value in values)

    gain = error(EIGHT) - error(EIGHT[: int(x)]) - error(EIGHT[int(x) :])
    shown = facts(page, "#cut-facts")
    assert shown["Question"] == f"x ≤ {int(x) + 0.5}?"
    assert float(shown["Gain"].split("= ")[1]) == pytest.approx(gain, abs=0.005)
    expected, line = spot(page, x)[0], page.locator("rect.handle").bounding_box()
    assert line["x"] + line["width"] / 2 == pytest.approx(expected, abs=1.5)
    return gain


def test_the_threshold_follows_a_mouse(visit, lesson):
    page = visit(lesson)
    page.mouse.move(*spot(page, 6.5))
    assert_cut_at(page, 1.5)  # no button is down
    page.mouse.down()
    gains = {}
    for x in 1.2, 2.4, 3.9, 4.1, 4.9, 5.1, 6.6, 7.8:
        page.mouse.move(*spot(page, x))
        gains[x] = assert_cut_at(page, x)
    assert max(gains.values()) == gains[4.1] == gains[4.9] == 50
    page.mouse.move(*spot(page, 12))
    page.mouse.up()
    assert_cut_at(page, 7.5)


def test_the_threshold_follows_a_finger(visit, lesson):
    page = visit(lesson, 390, has_touch=True, is_mobile=True)
    screen = page.context.new_cdp_session(page)

    def touch(kind, *spots):
        points = [{"x": x, "y": y} for x, y in spots]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    touch("touchStart", spot(page, 1.5))
    for x in 2.5, 3.5, 4.2:
        touch("touchMove", spot(page, x))
    assert_cut_at(page, 4.2)
    touch("touchEnd")
    assert_cut_at(page, 4.5)
    page.touchscreen.tap(*spot(page, 6.3))
    assert_cut_at(page, 6.5)


def test_the_threshold_follows_the_keyboard(visit, lesson):
    page = visit(lesson)
    for key, x in ("ArrowRight", 2.5), ("End", 7.5), ("ArrowLeft", 6.5), ("Home", 1.5):
        page.press("#threshold", key)
        assert_cut_at(page, x)


def cells_of(page):
    script = "all => all.map(c => [c.getAttribute('fill'), +c.getAttribute('fill-opacity')])"
    return page.eval_on_selector_all(".cell", script)


def assert_shows(page, points, trees):
    """The map, the points and the figures are those of the estimators, which use the engine."""
    table = lesson_votes.POINTS[points]()
    X, y, n = table.X, table.y, len(table.y)
    model = rb.BaggingClassifier(n_estimators=trees).fit(X, y)
    alone, bag = page.is_checked("#alone"), model.estimators_samples_[-1]
    voter = model.estimators_[-1] if alone else model
    grid = [[(k % 28 + 0.5) / 4, (k // 28 + 0.5) / 4] for k in range(28 * 28)]
    fills, opacities = zip(*cells_of(page))
    assert list(fills) == [PALETTE[k] for k in voter.predict(grid)]
    leads = [0.54 * abs(a - b) for a, b in voter.predict_proba(grid)]
    assert list(opacities) == pytest.approx(leads, abs=0.011)
    hollow = page.eval_on_selector_all(
        "[data-point]:visible", "all => all.map(p => p.getAttribute('fill') == 'white')"
    )
    assert hollow == [alone and row not in bag for row in range(n)]
    marks = [f"\u00d7{bag.count(row)}" if alone and bag.count(row) > 1 else "" for row in range(n)]
    assert page.locator(f"[data-count={points}]").all_text_contents() == marks
    wrong, unseen = round(n * (1 - voter.score(X, y))), sum(hollow)
    judged = n - model.oob_prediction_.count(None)
    expected = [str(trees), f"{wrong / n:.2%}", f"{model.oob_error_:.2%}", f"{judged} of {n}"]
    if alone:
        name = f"tree {trees - 1} alone"
        expected = [name, f"{unseen} of {n}", f"{wrong} of {unseen}", f"0 of {n - unseen}"]
    assert list(facts(page, "#vote-facts").values()) == expected


def test_many_trees_paint_shades_and_the_lone_point_keeps_a_pale_patch(visit, lesson):
    page = visit(lesson)
    assert_shows(page, "twelve", 1)
    assert {opacity for _, opacity in cells_of(page)} == {0.54}
    assert page.is_disabled("#reset")
    page.focus("#add")
    for key in "Enter", "Space":
        page.keyboard.press(key)
    assert_shows(page, "twelve", 3)
    for key in "Tab", "Tab", "End":
        page.keyboard.press(key)
    assert_shows(page, "twelve", 50)
    fill, opacity = cells_of(page)[19 * 28 + 19]  # at (5, 5)
    assert fill == BLUE and 0.05 < opacity < 0.27
    assert page.is_disabled("#add")
    page.click("#reset")
    assert page.is_enabled("#add")


def test_one_tree_errs_only_on_hollow_points(visit, lesson):
    page = visit(lesson, 390)
    page.check("#alone")
    for trees in range(1, 6):
        assert_shows(page, "twelve", trees)
        page.click("#add")
    page.check("[value=forty]")
    assert_shows(page, "forty", 6)
    assert "across ≤" in page.inner_text("#questions")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_on_noisy_points_only_the_training_error_vanishes(visit, lesson):
    page = visit(lesson)
    page.check("[value=forty]")
    page.press("#trees", "End")
    assert_shows(page, "forty", 50)
    shown = facts(page, "#vote-facts")
    assert shown["Training error"] == "0.00%" and float(shown["OOB error"][:-1]) > 15


def test_feature_draws_make_trees_differ_and_their_vote_better(visit, lesson):
    page, trials = visit(lesson), []
    for m in 8, 3, 1:
        page.check(f"[name=m][value='{m}']")
        alike = page.locator("#trials svg:visible").last.get_attribute("aria-label")
        shown = [*facts(page, "#trials").values(), alike]
        trials.append([int(re.search(r"\d+", text)[0]) for text in shown])
    disagreement, one_tree, vote, same_start = map(list, zip(*trials))
    assert disagreement == sorted(set(disagreement))
    assert same_start == sorted(set(same_start), reverse=True)
    assert max(one_tree) - min(one_tree) <= 5
    assert max(vote[1:]) <= 2 / 3 * vote[0]


def test_exercises_unfold(visit, lesson):
    page = visit(lesson)
    answer = page.locator("details p").first
    assert not answer.is_visible()
    page.locator("summary").first.press("Enter")
    assert "The best is 4.5, which gains 50." in answer.inner_text()


@pytest.mark.parametrize("width", [360, 390, 1100])
def test_nothing_in_the_lesson_is_cut_off(visit, lesson, width):
    page = visit(lesson, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CUT_OFF, "pre, .scroll") == []
    assert page.evaluate(COLLISIONS) == []


def test_no_labels_collide_in_crowded_figures(visit, tmp_path):
    body = "".join(figure.svg for figure in gallery().values())
    (tmp_path / "all.html").write_text(
        f'<meta charset="utf-8"><link rel="icon" href="data:,">{body}'
    )
    page = visit(tmp_path / "all.html")
    assert page.evaluate(COLLISIONS) == []
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(
    ("table", "target"),
    [
        ("boston_train", "medv"),
        ("soybean", "Class"),
        ("births", "births"),
        ("passengers", "Survived"),
    ],
)
def test_a_report_shows_the_summary_and_fits_any_screen(visit, tmp_path, table, target):
    path, options = tmp_path / "report.html", ["--target", target, "--trees", 10]
    printed = run(*COMMAND, "fit", DATA / f"{table}.csv", *options, "--report", path).stdout
    for width in 390, 1100:
        page = visit(path, width)
        shown = page.locator("table").first.inner_text().split()
        assert shown == printed.split()[: len(shown)]
        page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true; })")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(CUT_OFF, "pre, #classes .scroll") == []
        assert page.evaluate(COLLISIONS) == []
        tree = page.locator(".outline:visible, .if-wide svg:visible")
        box = tree.bounding_box()
        assert "if missing" in tree.text_content() and box["x"] + box["width"] <= width


def test_classes_keep_their_names_when_a_phone_swipes_the_table(visit, tmp_path):
    X, y = rb.read_csv(DATA / "soybean.csv", "Class")
    plots.report(rb.RandomForestClassifier(5).fit(X, y), X, y).save(tmp_path / "r.html")
    row = visit(tmp_path / "r.html", 390).locator(".confusion tr").last
    name, last = row.locator("th"), row.locator("td").last
    before = name.bounding_box()["x"]
    assert last.bounding_box()["x"] > 390
    last.scroll_into_view_if_needed()
    assert name.bounding_box()["x"] == pytest.approx(before, abs=1)
    assert before + name.bounding_box()["width"] < last.bounding_box()["x"] < 390


def test_names_stay_text_in_the_report(visit, tmp_path):
    plots.report(*hostile_model(), target=HOSTILE[0]).save(tmp_path / "r.html")
    page = visit(tmp_path / "r.html", 390)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.text_content("h1") == f"Bagging report: {HOSTILE[0]}"
    assert (page.evaluate("window.ran"), page.locator("script, img").count()) == (None, 0)
