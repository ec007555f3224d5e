"""The explorer's pages, in a real browser."""

import re
import sqlite3
from contextlib import closing
from itertools import pairwise
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import naive
from browsing import (
    PHONE,
    asked,
    go,
    hold_back,
    link,
    played,
    says,
    shows,
    spot,
)
from hopgraph import Puzzle, Rules, StateGraph
from serving import CORNER, FAR_CORNER, MARKUP, NEAR, OBSTACLES, build, built
from support import G, S, rules_of

OFF_THE_BOARD = "4 4 4 5 5 4 6 9"


def test_pieces_move_by_drag_click_and_keyboard_and_back_undoes_it(visit):
    page = visit()
    says(page, "Reachable in 7 moves")
    page.mouse.move(*spot(page, "start", 6, 5))
    page.mouse.down()
    page.mouse.move(*spot(page, "start", 5, 5), steps=3)
    page.mouse.up()
    says(page, "Reachable in 6 moves")
    played(page, 1)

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


@pytest.mark.slow
def test_the_path_steps_plays_and_survives_a_reload(visit):
    page = visit()
    says(page, "Reachable in 7 moves")
    page.click("#next")
    for key in "]]][":
        page.keyboard.press(key)
    played(page, 3)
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


def test_a_bad_position_or_limit_is_explained_beside_its_field_as_text(visit):
    page = visit(link(start=MARKUP, goal=G, moves=MARKUP, limit="few"))
    expect(page.locator("#limit-error")).to_contain_text("whole number")
    expect(page.locator("#start-error")).to_contain_text("<img")
    expect(page.locator("#start input")).to_have_value(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    page.fill("#limit", "8")
    page.fill("#start input", "(6,5) (4,4) (5,4) (4,5)")
    page.keyboard.press("Enter")
    says(page, "Reachable in 7 moves")
    expect(page.locator("#start input")).to_have_value(S)
    expect(page.locator("#start-error")).to_be_empty()


def test_the_verdict_minds_the_limit_and_the_budget(visit):
    page = visit(link(limit=6), budgets={"search_states": 5000})
    says(page, "Not within 6 moves: it takes 7")
    go(page, link(start=CORNER, goal=FAR_CORNER, limit=4))
    says(page, "Not within 4 moves")
    page.fill("#limit", "")
    page.keyboard.press("Enter")
    says(page, "No answer")
    expect(page.locator("#verdict p")).to_contain_text("5,000 states")


@pytest.mark.slow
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
    go(page, "/db?sql=select+position(0)")
    page.click("a.position")
    shows(page, "start", "1 1 1 2 1 3 1 4")


@pytest.mark.slow
def test_a_phone_keeps_the_verdict_in_sight_takes_taps_and_never_scrolls_sideways(visit):
    page = visit(size=(360, 640), scheme="dark")
    says(page, "Reachable in 7 moves")
    page.locator("#goal input").scroll_into_view_if_needed()
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*spot(page, "start", 6, 5))
    page.touchscreen.tap(*spot(page, "start", 5, 5))
    says(page, "Reachable in 6 moves")
    few = "/db/states?_size=3"
    for address, drawn in (None, ".node"), ("/-/overview", "#hubs .tile"), (few, "td svg"):
        if address:
            go(page, address)
        expect(page.locator(drawn).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_results_are_legible_on_a_phone_in_the_dark(visit):
    page = visit("/db/cells?_size=1", size=(360, 640), scheme="dark")
    ink, paper = page.locator("td.col-row").first.evaluate(
        """cell => {
          const colour = (of, name) => getComputedStyle(of)[name].match(/\\d+/g).map(Number);
          let under = cell;
          while (colour(under, "backgroundColor")[3] === 0) under = under.parentElement;
          return [colour(cell, "color"), colour(under, "backgroundColor")];
        }"""
    )
    assert min(ink) > 128 > 64 > max(paper)


@pytest.mark.slow
def test_a_large_board_gives_the_verdict_first_and_crops_its_small_boards(visit, tab, tmp_path):
    start, goal = "1 1 1 2 2 1 2 2", "18 18 18 19 19 18 19 19"
    StateGraph.build(tmp_path / "go.db", [start], radius=0, rules=Rules("19x19")).close()
    release = hold_back(tab, re.compile(r"path\.json(?!.*max_moves=8)|marks\.json"))
    page = visit(link(start=start, goal=goal, limit=8), tmp_path / "go.db")
    says(page, "Not within 8 moves")
    expect(page.locator("#verdict p")).to_have_text("Looking for a longer path…")
    widths = page.locator(".node .piece").evaluate_all(
        "pieces => pieces.map(piece => piece.getBoundingClientRect().width)"
    )
    release()
    assert min(widths) > 6


@pytest.mark.slow
def test_many_neighbours_are_legible_on_pages_with_the_closer_first(visit, tmp_path):
    puzzle, start = naive.Puzzle(pieces=8, directions=8), "2 2 2 5 2 7 4 4 5 2 5 7 7 3 7 6"
    neighbours = sorted(puzzle.neighbours(start))
    StateGraph.build(tmp_path / "kings.db", [start], radius=0, rules=rules_of(puzzle)).close()
    page = visit(link(start=start, goal=neighbours[-1]), tmp_path / "kings.db")
    expect(page.locator("#around-note")).to_have_text("64 legal moves; 1 to go")
    seen = []
    for first in 1, 17, 33, 49:
        expect(page.locator("#around .pager span")).to_have_text(f"{first} to {first + 15} of 64")
        seen += page.locator(".node .frame").evaluate_all(
            "frames => frames.map(frame =>"
            " [frame.closest('a').dataset.position, frame.getBoundingClientRect().width])"
        )
        page.get_by_label("Next neighbours").click()
    positions, widths = zip(*seen, strict=True)
    assert (positions[0], sorted(positions)) == (neighbours[-1], neighbours)
    assert min(widths) > 48
    page.get_by_label("Previous neighbours").click()
    page.locator(".node").last.click()
    shows(page, "start", positions[-1])
    expect(page.locator("#around .pager span")).to_have_text(re.compile("^1 to "))


@pytest.mark.slow
def test_the_chart_lists_its_counts_and_tells_small_ones_apart(visit, small_db):
    counts = [0, 2949, 108_000_000, 30_000_000_000, 44]  # pairs one move apart are the edges
    with StateGraph.open(small_db) as graph:
        graph.distances(all_pairs=True)
    with closing(sqlite3.connect(small_db)) as db, db:
        db.execute("DELETE FROM pair_distances")
        db.executemany("INSERT INTO pair_distances VALUES (?, ?)", enumerate(counts))
        db.execute("DELETE FROM hopgraph_edits")  # so that they pass for hopgraph's own
    page = visit("/-/overview")
    expect(page.locator("#pairs dd")).to_have_text([f"{count:,}" for count in counts])

    def heights():
        return [float(bar.get_attribute("height")) for bar in page.locator("#pairs .column").all()]

    assert all(taller > lower + 20 for lower, taller in pairwise(sorted(heights())))
    page.locator("#pairs").get_by_label("log scale").uncheck()
    assert heights() == [0, 1, 1, 190, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("db", "degree", "states", "row"), [("small_db", 14, 70, 4), ("classic_db", 10, 4900, 1)]
)
def test_facets_counts_and_csv(visit, request, db, degree, states, row):
    page = visit("/db/states?_size=3", request.getfixturevalue(db))
    page.locator("th.col-degree svg").click()
    page.get_by_text("Facet by this").click()
    page.locator(".facet-info li", has_text=f"{states:,}").get_by_role(
        "link", name=str(degree)
    ).click()
    expect(page.locator("main h3").first).to_contain_text(f"{states:,} rows")
    go(page, f"/db/moves?_size=3&_facet=kind&from_row={row}")
    found = [
        int(re.sub(r"\D", "", each)) for each in page.locator(".facet-info li").all_inner_texts()
    ]
    assert len(found) == 2
    expect(page.locator("main h3").first).to_contain_text(f"{sum(found):,} rows")
    go(page, "/db?" + urlencode({"sql": f"select id from states where degree = {degree}"}))
    page.get_by_role("link", name="CSV", exact=True).click()
    assert len(page.locator("pre").inner_text().split()) == 1 + states


@pytest.mark.slow
def test_all_the_edges_of_the_full_database_download_whole(visit, classic_db):
    page = visit("/db/edges", classic_db)
    page.get_by_label("download file").check()
    page.get_by_label("stream all rows").check()
    with page.expect_download(timeout=300_000) as download:
        page.get_by_role("button", name="Export CSV").click(timeout=300_000)
    with open(download.value.path(), "rb") as file:
        assert sum(1 for _ in file) == 1 + 2 * 4_411_520


# The first page keeps what the user did: drafts, clicks, drags and the history.


@pytest.fixture
def page(visit):
    page = visit()
    says(page, "Reachable in 7 moves")
    return page


def entries(page):
    return page.evaluate("history.length")


def type_in(page, selector, text):
    page.click(selector)
    page.keyboard.type(text)


def paste_in(page, selector, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.click(selector)
    page.keyboard.press("Control+V")


def test_both_typed_fields_count_as_one_change(page):
    before = entries(page)
    type_in(page, "#start input", NEAR)
    type_in(page, "#goal input", S)
    page.keyboard.press("Enter")
    says(page, "Reachable in 1 move")
    assert (asked(page), entries(page)) == ({"start": NEAR, "goal": S}, before + 1)


@pytest.mark.slow
def test_a_new_limit_leaves_drafts_alone_and_swallows_no_click(page):
    type_in(page, "#start input", "4 4 4 5 5")
    type_in(page, "#limit", "6")
    page.click("#next", delay=100)
    says(page, "Not within 6 moves: it takes 7")
    played(page, 1)
    expect(page.locator("#start input")).to_have_value("4 4 4 5 5")
    page.press("#start input", "Escape")
    type_in(page, "#limit", "4")
    page.locator(".node.closer").first.click(delay=100)
    played(page, 2)
    says(page, "Not within 4 moves: it takes 7")


@pytest.mark.slow
def test_a_slow_reply_leaves_typing_alone(page):
    release = hold_back(page, "**/position.json*")
    type_in(page, "#start input", "44455455")
    page.keyboard.press("Enter")
    type_in(page, "#goal input", "4 4 4 5")
    release()
    says(page, "Reachable in 6 moves")
    page.keyboard.type(" 5 4 6 5")
    expect(page.locator("#goal input")).to_have_value(S)
    expect(page.locator("#start input")).to_have_value(NEAR)


@pytest.mark.slow
def test_marks_that_arrive_during_a_click_do_not_swallow_it(visit, tab):
    release = hold_back(tab, "**/marks.json*")
    page = visit()
    node = page.locator(f'.node[data-position="{NEAR}"]')
    node.hover()
    page.mouse.down()
    with page.expect_response("**/marks.json*"):
        release()
    page.wait_for_timeout(100)
    page.mouse.up()
    says(page, "Reachable in 6 moves")


def test_an_invalid_draft_gets_its_message_and_changes_nothing_else(page):
    page.locator("#steps button").nth(3).click()
    played(page, 3)
    address = page.url
    drawn = page.locator("#start .board").get_attribute("data-position")
    expect(page.locator("#start input")).to_have_value(drawn)
    type_in(page, "#goal input", NEAR)
    type_in(page, "#start input", OFF_THE_BOARD)
    page.keyboard.press("Enter")
    expect(page.locator("#start-error")).to_contain_text("9")
    says(page, "Reachable in 4 moves")
    played(page, 3)
    expect(page.locator("#steps li")).to_have_count(8)
    expect(page.locator("#start input")).to_have_value(OFF_THE_BOARD)
    expect(page.locator("#goal input")).to_have_value(NEAR)
    shows(page, "start", drawn)
    assert page.url == address


def test_a_paste_replaces_the_text_and_is_one_entry_even_with_enter(page):
    before = entries(page)
    paste_in(page, "#goal input", OFF_THE_BOARD)
    expect(page.locator("#goal-error")).to_contain_text("9")
    paste_in(page, "#goal input", "(5,5) (4,4)\n(4,5) (5,4)\n")
    page.keyboard.press("Enter")
    says(page, "Reachable in 1 move")
    page.keyboard.press("Enter")
    expect(page.locator("#goal input")).to_have_value(NEAR)
    assert entries(page) == before + 1
    page.go_back()
    says(page, "Reachable in 7 moves")


@pytest.mark.slow
def test_a_walk_along_the_path_is_one_entry_and_back_always_shows(page):
    for keys in "]]]", "][":
        page.locator(f'.node[data-position="{NEAR}"]').click()
        says(page, "Reachable in 6 moves")
        for key in keys:
            page.keyboard.press(key)
        played(page, 4 if keys == "]]]" else 1)
        if keys == "]]]":
            page.go_back()
            expect(page.locator("#start h2")).to_have_text("After 1 move")
            expect(page.locator("#start input")).to_have_value(NEAR)
            shows(page, "start", NEAR)
        page.evaluate("history.back()")
        says(page, "Reachable in 7 moves")
        shows(page, "start", S)


@pytest.mark.slow
def test_a_double_click_on_a_neighbour_walks_once(page):
    before = entries(page)
    page.locator(f'.node[data-position="{NEAR}"]').hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#around-note")).to_contain_text("6 to go")
    page.locator(".node").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    shows(page, "start", NEAR)
    assert entries(page) == before + 1


@pytest.mark.slow
def test_a_drag_pauses_play_and_counts(page):
    page.evaluate(  # Playwright's own false clock could not be removed from the shared tab
        """() => {
          const [set, clear] = [setTimeout, clearTimeout];
          window.held = new Set();
          window.setTimeout = (tick, ms) => (ms === 600 ? held.add(tick) && tick : set(tick, ms));
          window.clearTimeout = (id) => held.delete(id) || clear(id);
        }"""
    )
    page.get_by_role("button", name="Set up").click()
    page.click("#play")
    played(page, 1)
    assert page.evaluate("held.size") == 1
    drawn = page.locator("#start .board").get_attribute("data-position").split()
    page.mouse.move(*spot(page, "start", *map(int, drawn[:2])))
    page.mouse.down()
    page.mouse.move(*spot(page, "start", 1, 1), steps=3)
    assert page.evaluate("held.size") == 0
    page.mouse.up()
    shows(page, "start", " ".join(["1", "1", *drawn[2:]]))
    assert asked(page) == {"start": " ".join(["1", "1", *drawn[2:]])}


@pytest.mark.slow
def test_set_makes_the_step_the_start_and_swap_takes_drafts(page):
    page.click("#next")
    page.click("#start form button")
    played(page, 0)
    says(page, "Reachable in 6 moves")
    start = asked(page)["start"]
    type_in(page, "#goal input", S)
    page.click("#swap")
    says(page, "Reachable in 1 move")
    assert asked(page) == {"goal": start}


@pytest.mark.slow
def test_an_open_page_follows_a_build_with_another_board(page, small_db, tmp_path):
    build(tmp_path / "other.db", OBSTACLES).replace(small_db)
    type_in(page, "#start input", "1 1 1 2")
    type_in(page, "#goal input", "1 1 2 1")
    page.keyboard.press("Enter")
    says(page, "Reachable in 1 move")
    expect(page.locator("#start .axis")).to_have_count(3 + 4)
    for words in "a wall", "a stone", "diagonals too":
        expect(page.locator("#rules")).to_contain_text(words)


@pytest.mark.slow
def test_tab_goes_from_board_to_board_and_arrows_go_round_the_neighbours(page):
    expect(page.locator("#around-note")).to_contain_text("7 to go")
    page.focus("#start .board")
    for _ in range(9):  # past six buttons, the field and Set
        page.keyboard.press("Tab")
    expect(page.locator("#goal .board")).to_be_focused()
    for key in "Tab", "Tab", "Tab", "ArrowLeft":
        page.keyboard.press(key)
    expect(page.locator(".node").last).to_be_focused()
    last = page.locator(".node").last.get_attribute("data-position")
    page.keyboard.press("Enter")
    shows(page, "start", last)


@pytest.mark.slow
def test_an_empty_result_is_legible_in_the_dark_and_waits_for_its_parameters(visit):
    page = visit("/db/states?depth=99", scheme="dark")
    for address in None, "/db?sql=select+1+where+:n+>+'5'&n=1":
        if address:
            go(page, address)
        expect(page.get_by_text("0 results")).to_have_css("background-color", "rgb(25, 31, 41)")
        expect(page.get_by_text("0 results")).to_be_visible()
    for address in "/db?sql=select+1+where+:n", "/db/legal_moves":
        go(page, address)
        expect(page.get_by_text("0 results")).to_be_hidden()


@pytest.mark.slow
def test_the_overview_says_that_a_graph_is_directed_and_keeps_its_place(visit, tmp_path):
    page = visit("/-/overview", built(tmp_path, Puzzle.load("toads-and-frogs")), size=PHONE)
    expect(page.locator("#direction")).to_contain_text("is directed")
    page.locator("#hubs .tile").last.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    page.reload()
    expect(page.locator("#hubs .tile").last).to_be_in_viewport()
    assert page.evaluate("scrollY") == place > PHONE[1]
