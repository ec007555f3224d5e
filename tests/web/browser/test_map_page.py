"""The map page, served and as a file."""

import re
from itertools import pairwise
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import asked, drag, go, marker, middle, pixels, shows
from hopgraph import Puzzle, Rules, StateGraph
from hopgraph.graph import survey as graph_map
from serving import KNIGHTS, MARKUP, built, graph_db
from support import G, S
from web.test_map import CELLS, ONWARD, THERE

PEGS = {"jump": "oo. > ..o"}


@pytest.mark.slow
def test_the_map_and_the_board_follow_each_other(visit, knights):
    with StateGraph.open(knights) as graph:
        graph.hubs("betweenness")
    page = visit("/-/map", knights)
    shows(page, "here", KNIGHTS.start)
    start = marker(page)
    drag(page, "here", (1, 1), (2, 2))  # a free square, but no knight's move
    drag(page, "here", (1, 1), (2, 3))
    expect(page.locator("#here .facts")).to_have_text("1 move from the start, 15 to the goal")
    assert 5 < abs(marker(page) - start) < 100
    page.mouse.move(start.real, start.imag)
    expect(page.locator("#tip")).to_contain_text("16 to the goal")
    expect(page.locator("#tip .piece")).to_have_count(4)
    page.mouse.click(start.real, start.imag)
    shows(page, "here", KNIGHTS.start)

    band = sum(THERE[each] + ONWARD[each] == 16 for each in THERE)
    assert pixels(page, "--band") > 1000
    page.get_by_label(f"all of them: {band} states").uncheck()
    assert pixels(page, "--band") == 0
    page.select_option("#colour", "betweenness")
    expect(page.locator("#ramp")).not_to_contain_text("moves")
    page.click("#next")
    expect(page.locator("#here .facts")).to_contain_text("15 to the goal")
    page.reload()
    expect(page.locator("#colour")).to_have_value("betweenness")
    expect(page.locator("#here .facts")).to_contain_text("15 to the goal")
    page.click("#as-goal")
    expect(page.locator("#totals")).to_contain_text("1 move from start to goal")


@pytest.mark.slow
def test_mouse_keys_and_fingers_pan_and_zoom(visit, knights):
    page = visit("/-/map", knights, size=(360, 740))
    start, centre = marker(page), middle(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def is_at(point):
        assert abs(marker(page) - point) < 4
        page.press("canvas", "0")

    page.mouse.move(centre.real, centre.imag)
    page.mouse.down()
    page.mouse.move(centre.real + 30, centre.imag - 20, steps=4)
    page.mouse.up()
    is_at(start + 30 - 20j)
    page.mouse.move(centre.real, centre.imag)
    page.mouse.wheel(0, -100)
    is_at(centre + (start - centre) * np.exp(0.2))
    for key in "+", "ArrowLeft":
        page.press("canvas", key)
    is_at(centre + (start - centre) * 1.5 + 40)
    touch = page.context.new_cdp_session(page)
    for kind, gap in ("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0):
        points = [{"x": centre.real + x, "y": centre.imag} for x in (-gap, gap) if gap]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    is_at(centre + (start - centre) * 2)
    shows(page, "here", KNIGHTS.start)  # no gesture was taken for a click
    page.press("canvas", "Enter")
    expect(page.locator("#here .facts")).to_contain_text("from the start")


@pytest.mark.slow
def test_past_the_limit_there_is_the_distances_view_and_a_cell_shows_its_boards(
    visit, knights, monkeypatch
):
    monkeypatch.setattr(graph_map, "MOST_STATES", 100)
    position = next(each for each in THERE if (THERE[each], ONWARD[each]) == (2, 14))
    page = visit(f"/-/map?{urlencode({'view': 'layout', 'position': position})}", knights)
    expect(page.locator("#remarks")).to_contain_text("at most 100 states")
    expect(page.get_by_role("button", name="Graph")).to_be_disabled()
    cell = marker(page)
    page.mouse.click(cell.real, cell.imag)
    expect(page.locator("#cell h2")).to_contain_text(f"{CELLS[2, 14]} states: 2 moves")
    expect(page.locator("#cell .thumbnail")).to_have_count(CELLS[2, 14])
    page.get_by_label(position, exact=True).click()
    shows(page, "here", position)


@pytest.mark.slow
def test_states_with_ids_above_2_to_the_53_are_told_apart(visit, tmp_path):
    rules = Rules("19x19", pieces=9)
    seed = rules.from_id(rules.states - 3)
    beside = next(m.result for m in rules.moves(seed) if float(m.result.id) == float(seed.id))
    StateGraph.build(tmp_path / "big.db", [seed], radius=1, rules=rules).close()
    page = visit(f"/-/map?{urlencode({'position': str(beside)})}", tmp_path / "big.db")
    there = marker(page)
    page.click("#restart")
    expect(page.locator("#here .facts")).to_have_text(re.compile("^the start"))
    assert abs(marker(page) - there) > 10
    page.mouse.click(there.real, there.imag)
    shows(page, "here", str(beside))


def test_a_bad_link_is_explained_as_text(visit):
    page = visit(f"/-/map?{urlencode({'goal': MARKUP})}")
    expect(page.locator("#status")).to_contain_text("<img")
    go(page, f"/-/map?{urlencode({'position': MARKUP, 'view': 'distances'})}")
    shows(page, "here", S)
    expect(page.locator("#here .trouble")).to_contain_text("<img")
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.slow
def test_the_full_database_opens_on_the_distances_view(visit, classic_db):
    page = visit(f"/-/map?{urlencode({'start': S, 'goal': G})}", classic_db)
    expect(page.locator("#totals")).to_have_text(
        "635,376 states · 4,411,520 edges · 7 moves from start to goal"
    )
    expect(page.get_by_role("button", name="Distances")).to_have_attribute("aria-pressed", "true")
    assert pixels(page, "--goal") > 100


@pytest.mark.slow
def test_states_that_the_start_cannot_reach_do_not_look_lost(visit, tmp_path):
    page = visit("/-/map", built(tmp_path, Puzzle(".ooo/oooo/oooo", "o=2", moves=PEGS)))
    assert pixels(page, "--apart") == 0
    page.click("#next")
    expect(page.locator("#here .facts")).to_contain_text("1 move from the start")
    page.click("#as-start")
    expect(page.locator("#ramp")).to_contain_text("no path from the start")
    assert min(pixels(page, "--apart"), pixels(page, "--nowhere")) > 20


@pytest.mark.slow
def test_play_says_why_it_cannot_and_keeps_the_game(visit, tmp_path):
    puzzle = Puzzle("oo.o../......", "o=1", moves=PEGS)
    page = visit("/-/map", built(tmp_path, puzzle))
    shows(page, "here", "oo.o../......")
    drag(page, "here", (1, 1), (1, 3))
    drag(page, "here", (1, 3), (1, 5))
    expect(page.locator("#won")).to_have_text("Solved in 2 moves. No solution is shorter.")
    page.click("#play")
    expect(page.locator("#here .trouble")).to_have_text("This is the goal.")

    page = visit("/-/map", built(tmp_path, Puzzle("ooo./....", "o=1", moves=PEGS), replace=True))
    shows(page, "here", "ooo./....")
    drag(page, "here", (1, 2), (1, 4))
    page.click("#play")
    expect(page.locator("#here .trouble")).to_contain_text("the game is lost")
    shows(page, "here", "o..o/....")
    page.click("#undo")
    shows(page, "here", "ooo./....")


def test_a_part_of_a_graph_claims_no_more_than_it_stores(visit, tmp_path):
    puzzle = Puzzle(".ooo/oooo/oooo", "o=2", moves=PEGS)
    page = visit("/-/map?view=distances", built(tmp_path, puzzle, radius=0))
    expect(page.locator("#remarks")).to_contain_text("states with no stored path to the goal")
    shows(page, "here", ".ooo/oooo/oooo")
    drag(page, "here", (1, 3), (1, 1))
    page.click("#play")
    expect(page.locator("#here .trouble")).to_contain_text("off the map")
    shows(page, "here", "o..o/oooo/oooo")
    assert asked(page)["view"] == "distances" and "moves" in asked(page)


def test_the_target_shows_when_it_is_not_stored_and_lies_under_the_letters(visit, tmp_path):
    page = visit("/-/map", built(tmp_path, Puzzle.load("chinese-checkers"), radius=1))
    expect(page.locator("#stand-in")).to_contain_text("not stored")
    expect(page.locator("#here .board .goal-place")).to_have_count(10)
    expect(page.locator("#here .board .piece")).to_have_count(10)
    assert page.locator("#here .board :is(.piece, .goal-place)").last.get_attribute("class") == (
        "piece plain"
    )


# The map as a file. Its `visit` fails on any request but for the file itself.


@pytest.mark.slow
def test_a_file_is_played_to_a_win_as_the_served_map_is(visit, run, tmp_path):
    puzzle = Puzzle("AB./CDD", "???/DD?", pieces="blocks", slides="any", title=MARKUP)
    db, file = built(tmp_path, puzzle), tmp_path / "blocks.html"
    assert run("map", db, file).exit_code == 0
    seen = []
    for address in "/-/map", file.as_uri():
        page = visit(address, db)
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("#here .facts")).to_have_text("the start, 4 to the goal")
        drag(page, "here", (1, 2), (1, 3))
        expect(page.locator("#here .facts")).to_have_text("1 move from the start, 3 to the goal")
        page.locator("#here .piece", has_text="A").click()
        expect(page.locator(".target.closer")).to_have_count(1)
        for _ in range(3):
            page.click("#next")
        expect(page.locator("#won")).to_have_text("Solved in 4 moves. No solution is shorter.")
        page.keyboard.press("u")
        page.reload()
        expect(page.locator("#here .facts")).to_contain_text("1 to the goal")
        marker(page)
        letters = page.locator("#here .board .piece").evaluate_all(
            "all => all.map(each => each.textContent + each.style.transform).sort()"
        )
        page.get_by_role("button", name="Distances").click()
        cell = marker(page)
        page.mouse.click(cell.real, cell.imag)
        expect(page.locator("#cell .thumbnail").first).to_be_visible()
        seen.append([letters, *page.locator("#totals, #cell h2, #remarks").all_inner_texts()])
        expect(page.locator("main img")).to_have_count(0)
    assert seen[0] == seen[1]


def test_a_file_of_a_graph_finds_names_and_keeps_them_text(visit, run, tmp_path):
    names = "</script><script>alert(1)</script>", MARKUP, "__proto__", "Zoë"
    db, file = graph_db(tmp_path, pairwise(names)), tmp_path / "g.html"
    assert run("map", db, file, "--start", names[0], "--goal", "Zoë").exit_code == 0
    page = visit(file.as_uri())
    for name in names[1:3]:
        page.locator(".moves .closer", has_text=name).click()
        shows(page, "here", name)
    page.fill("#find input", "zo")
    expect(page.locator("#find option")).to_have_attribute("value", "Zoë")
    page.keyboard.press("Enter")
    expect(page.locator("#here .trouble")).to_contain_text('no state "zo"')
    shows(page, "here", "__proto__")
    page.fill("#find input", "Zoë")
    page.keyboard.press("Enter")
    expect(page.locator("#here .facts")).to_contain_text("at the goal")


def test_a_file_of_a_region_says_which_moves_it_lacks(visit, run, tmp_path):
    db, file = built(tmp_path, Puzzle("o..", "..o"), radius=1), tmp_path / "part.html"
    assert run("map", db, file).exit_code == 0
    page = visit(file.as_uri())
    shows(page, "here", "1 1")
    drag(page, "here", (1, 1), (1, 2))
    expect(page.locator(".missing")).to_contain_text("1 legal move out of the stored graph")
    drag(page, "here", (1, 2), (1, 3))
    expect(page.locator(".refusal")).to_have_text(re.compile("cannot move there on this map"))
