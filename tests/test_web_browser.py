"""The explorer's pages, in a real browser."""

import os
import shutil
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import naive
from hopgraph import StateGraph
from support import G, S
from test_web import CORNER, FAR_CORNER, MARKUP, OBSTACLES, build, serve  # noqa: F401

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(browser, serve, small_db):  # noqa: F811
    """Open a page. A script error, or a request to any other server, fails the test."""
    pages, faults = [], []

    def visit(address="/", db=small_db, budgets=None, **device):
        home = str(serve(db, **(budgets or {})).base_url)
        page = browser.new_page(base_url=home, reduced_motion="reduce", **device)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda note: "Security Policy" in note.text and faults.append(note.text))
        page.on("request", lambda sent: sent.url.startswith((home, "data:")) or faults.append(sent))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


def link(**parameters):
    return f"/?{urlencode(parameters)}"


def spot(page, board, row, col):
    page.locator(f"#{board} .board").scroll_into_view_if_needed()
    return page.locator(f"#{board} .board").evaluate(
        "(svg, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());"
        " return [p.x, p.y] }",
        [col, row],
    )


def shows(page, board, position):
    expect(page.locator(f"#{board} .board")).to_have_attribute("data-position", position)


def says(page, headline):
    expect(page.locator("#verdict h1")).to_have_text(headline)


def test_pieces_move_by_drag_click_and_keyboard_and_back_undoes_it(visit):
    page = visit()
    says(page, "Reachable in 7 moves")
    page.mouse.move(*spot(page, "start", 6, 5))
    page.mouse.down()
    page.mouse.move(*spot(page, "start", 5, 5), steps=3)
    page.mouse.up()
    says(page, "Reachable in 6 moves")
    assert parse_qs(urlsplit(page.url).query) == {"start": ["4 4 4 5 5 4 5 5"], "goal": [G]}

    page.mouse.click(*spot(page, "goal", 2, 4))
    page.mouse.click(*spot(page, "goal", 1, 1))
    expect(page.locator("#goal input")).to_have_value("1 1 3 3 3 6 4 6")
    for key in "Enter", "ArrowUp", "ArrowRight", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#goal input")).to_have_value("2 2 3 3 3 6 4 6")

    for _ in range(3):
        page.go_back()
    says(page, "Reachable in 7 moves")
    shows(page, "start", S)
    shows(page, "goal", G)


def test_the_path_steps_plays_and_survives_a_reload(visit):
    page = visit()
    says(page, "Reachable in 7 moves")
    page.click("#next")
    for key in "]]][":
        page.keyboard.press(key)
    expect(page.locator("#start h2")).to_have_text("After move 3 of 7")
    page.reload()
    expect(page.locator("#around-note")).to_contain_text("4 to go")
    page.locator("#steps button").nth(5).click()
    page.click("#play")
    shows(page, "start", G)
    expect(page.locator("#play")).to_have_text("Play")


def test_marks_and_the_neighbourhood_on_a_board_with_obstacles(visit, tmp_path):
    start, goal = "1 1 2 1", "1 4 3 4"
    depths = OBSTACLES.depths(goal)
    page = visit(link(start=start, goal=goal), build(tmp_path / "stones.db", OBSTACLES))
    neighbours = OBSTACLES.neighbours(start)
    expect(page.locator(".node:not(.unmarked)")).to_have_count(len(neighbours))
    page.mouse.click(*spot(page, "start", 1, 1))
    own = [depths[each] - depths[start] for each in neighbours if (2, 1) in naive.squares(each)]
    for change, mark in (-1, "closer"), (0, "level"), (1, "farther"):
        expect(page.locator(f".target.{mark}")).to_have_count(own.count(change))
    for obstacle in (1, 3), (2, 2):
        page.mouse.click(*spot(page, "start", *obstacle))
        shows(page, "start", start)
    page.locator(".node.closer").first.click()
    says(page, f"Reachable in {depths[start] - 1} moves")


def test_a_bad_position_is_explained_beside_its_field_as_text(visit):
    page = visit(link(start=MARKUP, goal=G, step=MARKUP))
    expect(page.locator("#start-error")).to_contain_text("<img")
    expect(page.locator("#start input")).to_have_value(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    page.fill("#start input", "(6,5) (4,4) (5,4) (4,5)")
    page.keyboard.press("Enter")
    says(page, "Reachable in 7 moves")
    expect(page.locator("#start input")).to_have_value(S)
    expect(page.locator("#start-error")).to_be_empty()


def test_the_verdict_minds_the_limit_and_the_budget(visit):
    page = visit(link(limit=6), budgets={"search_states": 5000})
    says(page, "Not within 6 moves: it takes 7")
    page.goto(link(start=CORNER, goal=FAR_CORNER, limit=4))
    says(page, "Not within 4 moves")
    page.fill("#limit", "")
    page.keyboard.press("Enter")
    says(page, "No answer")
    expect(page.locator("#verdict p")).to_contain_text("5,000 states")
    page.goto(link(limit="few"))
    expect(page.locator("#limit-error")).to_contain_text("whole number")


def test_the_overview_and_the_tables_lead_to_the_explorer(visit, small_db):
    page = visit("/-/overview")
    expect(page.locator("#depths .column")).to_have_count(4)
    expect(page.locator("#pairs pre")).to_contain_text("--all-pairs")
    expect(page.locator("#hubs .tags")).to_contain_text("scope: stored graph")
    page.get_by_role("button", name="closeness").click()
    expect(page.locator("#hubs pre")).to_contain_text("--by closeness")
    with StateGraph.open(small_db) as graph:
        best = graph.hubs("closeness").hubs[0].position
    page.reload()
    expect(page.locator("#pairs .chart")).to_be_visible()
    page.locator("#hubs .tile").first.click()
    shows(page, "start", str(best))
    page.goto("/db?sql=select+position(0)")
    page.click("a.position")
    shows(page, "start", "1 1 1 2 1 3 1 4")


def test_a_phone_can_tap_pieces_and_never_scrolls_sideways(visit):
    page = visit(viewport={"width": 360, "height": 740}, has_touch=True, color_scheme="dark")
    says(page, "Reachable in 7 moves")
    page.touchscreen.tap(*spot(page, "start", 6, 5))
    page.touchscreen.tap(*spot(page, "start", 5, 5))
    says(page, "Reachable in 6 moves")
    for address, drawn in ("/", ".node"), ("/-/overview", "#hubs .tile"), ("/db/states", "td svg"):
        page.goto(address)
        expect(page.locator(drawn).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
