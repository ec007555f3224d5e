"""The explorer and the map as places to play, in a real browser."""

import re
from math import factorial
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from browsing import (
    DESKTOP,
    PHONE,
    asked,
    centre,
    drag,
    go,
    hold_back,
    link,
    marker,
    middle,
    pixels,
    resize,
    says,
    shows,
    spot,
)
from hopgraph import BudgetError, Puzzle, Rules, StateGraph, solve
from hopgraph.search.solver import with_proof
from hopgraph.web import answers
from serving import CORNER, FAR_CORNER, KNIGHTS, NEAR, built
from support import G, S, puzzle_of
from web.test_directed import case
from web.test_map import CELLS
from web.test_puzzles import BLOCKS, CARS, IN_CORNER

KEYS = {"u": "ArrowUp", "d": "ArrowDown", "l": "ArrowLeft", "r": "ArrowRight"}
JAM = Puzzle("...B/AA.B/..../....", "????/??AA/????/????", pieces="vehicles", slides="straight")


def piece(page, board, mark):
    return page.locator(f"#{board} .board .piece", has_text=mark)


def is_at(page, board, mark, row, col):
    style = re.compile(rf"translate\({col}px, {row}px\)")
    expect(piece(page, board, mark)).to_have_attribute("style", style)


def fill_of(locator):
    colour = locator.locator(".body").first.evaluate("body => getComputedStyle(body).fill")
    return [int(part) for part in re.findall(r"\d+", colour)]


@pytest.mark.slow
def test_a_drop_on_a_mark_makes_its_move_wherever_the_block_is_held(visit, klotski):
    page = visit(link(start="BCDF/BCDF/GHEE/AA.I/AA.J"), klotski)
    for held in (4.5, 1.5), (4, 1), (5.3, 2.3):
        page.keyboard.press("u")
        says(page, "Reachable in 1 move")
        expect(page.locator("#around-note")).to_contain_text("1 to go")
        x, y = spot(page, "start", *held)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 8, y)
        page.mouse.move(*centre(page.locator(".target.closer circle")), steps=2)
        page.mouse.up()
        says(page, "Solved in 1 move")
        expect(page.locator("#verdict p")).to_have_text("No solution is shorter.")


def test_an_illegal_drop_is_refused_and_only_play_wins(visit, tmp_path):
    page = visit(db=built(tmp_path, JAM))
    says(page, "Reachable in 2 moves")
    red, green, blue = fill_of(piece(page, "start", "A"))
    assert red > 2 * max(green, blue) and fill_of(piece(page, "start", "B"))[0] < 100
    outline = page.locator("#start .goal-place")
    assert centre(outline) == pytest.approx(spot(page, "start", 2, 3.5), abs=2)
    drag(page, "start", (1, 4), (2, 4))
    says(page, "Reachable in 2 moves")
    drag(page, "start", (2, 1), (2, 3))
    expect(page.locator("#start .refusal")).to_contain_text("A cannot move there")
    is_at(page, "start", "A", 2, 1)
    drag(page, "start", (2, 4), (3, 4))
    drag(page, "start", (2, 1), (2, 3))
    says(page, "Solved in 3 moves")
    expect(page.locator("#verdict p")).to_have_text("The fewest is 2.")
    page.keyboard.press("u")
    expect(page.locator("#start h2")).to_have_text("After 2 moves")
    says(page, "Reachable in 1 move")
    page.get_by_role("button", name="Set up").click()
    expect(page.locator("#start .board")).to_have_css("border-top-color", re.compile(r"rgb\("))
    drag(page, "start", (2, 1), (2, 3))
    says(page, "The start is the goal")


@pytest.mark.parametrize(
    ("address", "board", "mode"),
    [
        ("/?goal=start", "start", "Legal moves"),
        pytest.param("/?goal=start", "start", "Set up", marks=pytest.mark.slow),
        pytest.param("/-/map", "here", "", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_quick_drags_all_count_and_blocks_keep_their_letters(visit, klotski, address, board, mode):
    page = visit(address, klotski)
    shows(page, board, "BAAC/BAAC/DEEF/DGHF/I..J")
    if mode:
        expect(page.locator("#around-note")).to_contain_text("to go")
        page.get_by_role("button", name=mode).click()
    release = hold_back(page, "**/position.json*")
    drag(page, board, (4, 2), (5, 2))
    drag(page, board, (4, 3), (4, 2))
    drag(page, board, (5, 4), (5, 3))
    release()
    shows(page, board, "BAAC/BAAC/DEEF/DG.F/HIJ.")
    for is_reloaded in False, True:
        if is_reloaded:
            page.reload()
        is_at(page, board, "G", 5, 2)
        is_at(page, board, "H", 4, 2)


@pytest.mark.slow
def test_small_boards_name_their_move(visit, tmp_path):
    StateGraph.build(tmp_path / "go.db", ["9 9"], radius=0, rules=Rules("19x19", 1)).close()
    page = visit(link(start="9 9", goal="9 11"), tmp_path / "go.db")
    expect(page.locator("#steps small")).to_contain_text(["", "9,9 → 9,10", "9,10 → 9,11"])
    expect(page.locator(".node.closer .caption")).to_have_text("9,9 → 9,10")


@pytest.mark.slow
def test_a_history_that_refuses_updates_loses_no_step(visit):
    page = visit()
    says(page, "Reachable in 7 moves")
    page.evaluate(
        "() => { history.pushState = history.replaceState = () => {"
        " throw new DOMException('too often', 'SecurityError') } }"
    )
    for key in "]]]":
        page.keyboard.press(key)
    expect(page.locator("#around-note")).to_contain_text("4 to go")
    page.evaluate("delete history.pushState, delete history.replaceState")
    page.wait_for_url(re.compile(r"moves=\d+\.\d+\.\d+$"))


@pytest.mark.slow
def test_a_burst_of_steps_asks_only_about_the_last(visit):
    page = visit(link(start=S, goal=G))
    expect(page.locator("#around-note")).to_contain_text("7 to go")
    page.evaluate(
        """() => {
          const send = window.fetch;
          window.sent = [];
          window.fetch = (url, options) => {
            if (!options.signal?.aborted) sent.push(url.split("?")[0]);
            return send(url, options);
          };
          for (const key of "]]]]]][[[")
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        }"""
    )
    expect(page.locator("#around-note")).to_contain_text("4 to go")
    assert sorted(page.evaluate("sent")) == ["/-/marks.json", "/-/paths.json", "/-/position.json"]


def test_a_step_whose_moves_cannot_be_fetched_says_why(visit):
    page = visit(link(start=S, goal=G))
    expect(page.locator("#around-note")).to_contain_text("7 to go")
    page.route("**/position.json*", lambda route: route.abort(), times=1)
    page.click("#next")
    expect(page.locator("#around-note")).to_contain_text("the server does not answer")
    page.click("#next")
    expect(page.locator("#around-note")).to_contain_text("5 to go")


def test_the_marks_do_not_repeat_a_search_that_ran_out_of_budget(visit, tab):
    seen = []
    tab.route("**/marks.json*", lambda route: (seen.append(route), route.continue_()))
    page = visit(link(start=CORNER, goal=FAR_CORNER, limit=2), budgets={"search_states": 500})
    expect(page.locator("#around-note")).to_contain_text("ran out of budget")
    assert not seen


@pytest.mark.slow
def test_on_a_phone_messages_are_in_sight_and_nothing_overflows(visit, tmp_path):
    page = visit(size=PHONE)
    says(page, "Reachable in 7 moves")
    page.fill("#start input", "4 4 4 5 5 4 6 9")
    page.evaluate("scrollTo(0, 0)")
    page.keyboard.press("Enter")
    expect(page.locator("#refused")).to_contain_text("The start has not changed")
    for message in "#refused", "#start-error":
        expect(page.locator(message)).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("Escape")
    expect(page.locator("#refused")).to_be_empty()
    page.evaluate("document.querySelector('#paths').textContent = '999,'.repeat(30)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    go(page, "/db/states?_size=3&_facet=position&position__not=" + "x" * 80)
    expect(page.locator(".facet-links a").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.slow
def test_the_map_never_calls_a_stand_in_the_goal(visit, tmp_path):
    page = visit("/-/map", built(tmp_path, Puzzle("12/3.", "21/3.")))
    expect(page.locator("#stand-in")).to_contain_text("goal is out of reach")
    expect(page.locator("#here .facts")).to_have_text("the start, 6 to the farthest state")
    for moves in range(1, 7):
        page.click("#next")
        expect(page.locator("#here .facts")).to_contain_text(f"{moves} move")
    expect(page.locator("#here .facts")).to_contain_text("at the farthest state")
    expect(page.locator("#won")).to_be_empty()
    for view in "Distances", "Graph":
        page.get_by_role("button", name=view).click()
        words = page.locator("#totals, #scale, #keys, #here .facts").all_inner_texts()
        assert "goal" not in " ".join(words)
    page.click("#explore")
    says(page, "No path, however long")


@pytest.mark.slow
def test_the_question_travels_and_back_undoes_a_move_on_the_map(visit):
    goal = "4 4 4 5 5 5 5 6"
    page = visit(link(start=S, goal=goal))
    expect(page.locator("#around-note")).to_contain_text("2 to go")
    drag(page, "start", (6, 5), (5, 5))
    says(page, "Reachable in 1 move")
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="Map").click()
    shows(page, "here", NEAR)
    assert (asked(page)["start"], asked(page)["goal"]) == (S, goal)
    expect(page.locator("#here .goal-place")).to_have_count(4)
    drag(page, "here", (5, 4), (5, 6))
    expect(page.locator("#won")).to_have_text("Solved in 2 moves.")
    page.go_back()
    shows(page, "here", NEAR)
    page.get_by_role("link", name="Explorer", exact=True).click()
    says(page, "Reachable in 1 move")
    page.click("#restart")
    shows(page, "start", S)
    shows(page, "goal", goal)
    go(page, f"/-/map?{urlencode({'start': G})}")
    expect(page.locator("#trouble")).to_contain_text("is not held")
    expect(page.locator("#here .facts")).to_contain_text("off the map")


@pytest.mark.slow
def test_black_and_white_knights_are_black_and_white(visit, knights):
    page = visit(db=knights)
    says(page, "Reachable in 16 moves")
    black, white = (fill_of(piece(page, "start", mark)) for mark in "bw")
    assert max(black) < 60 < 240 < min(white)


@pytest.mark.slow
def test_the_map_outlives_a_failed_request_and_a_resize(visit, knights):
    page = visit("/-/map", knights, size=(1200, 800))
    start = marker(page)
    page.route("**/state.json*", lambda route: route.abort())
    page.mouse.click(start.real, start.imag)
    expect(page.locator("#trouble")).to_contain_text("does not answer")
    page.unroute_all()
    page.press("canvas", "Enter")
    expect(page.locator("#trouble")).to_be_hidden()
    page.click("#restart")
    shows(page, "here", KNIGHTS.start)
    page.click("#in")
    offset = marker(page) - middle(page)
    resize(page, 1200, 798)
    assert abs(marker(page) - middle(page) - offset) < 8 < abs(start - middle(page)) / 4


@pytest.mark.parametrize(("address", "button"), [("/-/map", "Next"), ("/-/overview", "closeness")])
@pytest.mark.slow
def test_an_open_page_never_mixes_figures_from_before_and_after_a_build(
    visit, small_db, address, button
):
    page = visit(address)
    expect(page.locator("#here .piece, #hubs .tile").first).to_be_visible()
    with StateGraph.build(small_db, [G], radius=1) as graph:
        states = graph.info().states
    page.get_by_role("button", name=button).click()
    expect(page.locator("#totals, .figures")).to_contain_text(f"{states:,}")


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
@pytest.mark.slow
def test_the_meeting_a_cells_boards_and_the_colours_are_in_sight(visit, knights, size):
    page = visit("/-/map", knights, size=size)
    expect(page.locator("#colour")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Distances").click()
    expect(page.locator("#remarks")).to_contain_text("They meet")
    words = r"meet (\d+) moves? from the start and (\d+) from the goal, in (\d+) states"
    there, onward, states = map(int, re.search(words, page.inner_text("#remarks")).groups())
    assert (there + onward, states) == (16, CELLS[there, onward])
    cell = marker(page)
    page.mouse.click(cell.real, cell.imag)
    expect(page.locator("#cell .thumbnail")).to_be_in_viewport(ratio=1)


# Each family of puzzles


@pytest.mark.slow
def test_blocks_are_dragged_whole_towards_the_puzzles_pattern(visit, tmp_path):
    page = visit(db=built(tmp_path, puzzle_of(BLOCKS, goal=IN_CORNER, max_moves=1, title="<b>Box")))
    moves = min(n for at, n in BLOCKS.depths(BLOCKS.start).items() if re.search("AA/..AA$", at))
    says(page, f"Not within 1 move: it takes {moves}")
    expect(page.locator("#rules strong")).to_have_text("<b>Box")
    expect(page.locator("#start .piece")).to_have_text(["B", "C", "D", "A"])
    expect(page.locator("#goal .anything")).to_have_count(8)
    expect(page.locator("#swap")).to_be_disabled()
    page.get_by_role("button", name="Set up").click()
    drag(page, "start", (2, 2), (2, 3))  # onto other blocks
    expect(page.locator("#start .refusal")).to_have_text("A has no room there.")
    drag(page, "start", (3, 1), (3, 4))
    shows(page, "start", "AAB./AAC./...D")
    drag(page, "start", (2, 2), (3, 2))
    shows(page, "start", "..B./AAC./AA.D")
    drag(page, "goal", (3, 4), (3, 2))
    shows(page, "goal", "????/AA??/AA??")
    says(page, "The start is the goal")
    go(page, "/-/overview")
    expect(page.locator("#hubs .tile").first.locator(".piece")).to_have_count(4)


@pytest.mark.slow
def test_a_vehicle_keeps_to_its_line_and_a_list_shows_each_goal(visit, tmp_path):
    goals = ["??AA/????/????/????", "????/????/????/??CC"]
    page = visit(db=built(tmp_path, puzzle_of(CARS, goal=goals)))
    says(page, "Reachable in 1 move")
    expect(page.locator("#paths")).to_have_text("the only one")
    expect(page.locator("#around-note")).to_contain_text("1 to go")
    page.mouse.click(*spot(page, "start", 4, 1))
    expect(page.locator(".target")).to_have_text([re.compile("level"), re.compile("closer")])
    page.locator(".target.closer").click()
    shows(page, "start", "AA.B/...B/..../..CC")
    drag(page, "start", (1, 1), (3, 2))
    shows(page, "start", ".AAB/...B/..../..CC")
    page.get_by_label("Next goal").click()
    drag(page, "goal", (4, 3), (4, 2))
    shows(page, "goal", f"{goals[0]} or ????/????/????/?CC?")


def test_six_directions_lie_on_a_hexagonal_lattice(visit, tmp_path):
    page = visit(db=built(tmp_path, Puzzle(".../.o./...", "o../.../...", directions=6)))
    expect(page.locator("#around-note")).to_contain_text("2 to go")
    page.locator("#start .piece").click()
    expect(page.locator(".target")).to_have_count(6)
    centres = [
        complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for each in page.locator("#start .piece .body, .target circle").all()
        for box in [each.bounding_box()]
    ]
    spokes = [abs(centre - centres[0]) for centre in centres[1:]]
    assert max(spokes) - min(spokes) < 1
    page.locator(".target.closer").first.click()
    says(page, "Reachable in 1 move")


@pytest.mark.slow
def test_the_small_boards_of_chinese_checkers_show_every_piece(visit, tmp_path):
    rows = "/........." * 7
    puzzle = Puzzle(f"o........{rows}/........o", f".o.......{rows}/........o", directions=6)
    page = visit(db=built(tmp_path, puzzle, radius=0))
    expect(page.locator("#around-note")).to_have_text("4 legal moves; 1 to go")
    inside = page.locator(".node .body").evaluate_all(
        """pieces => pieces.map(piece => {
          const frame = piece.closest("a").querySelector(".frame");
          const [it, box] = [piece, frame].map(each => each.getBoundingClientRect());
          const isAcross = box.left < it.left && it.right < box.right;
          return isAcross && box.top < it.top && it.bottom < box.bottom;
        })"""
    )
    assert inside == [True] * 4 * 2


@pytest.mark.slow
def test_a_count_of_paths_above_2_to_the_53_is_exact(visit, tmp_path):
    """Two pieces cross a room each, by 8 steps down and 8 to the right, in any order."""
    rooms = ["." * 9 + "#" + "." * 9] * 8
    start, goal = ["o........#o........", *rooms], [*rooms, "........o#........o"]
    page = visit(db=built(tmp_path, Puzzle("/".join(start), "/".join(goal)), radius=0))
    paths = factorial(32) // factorial(8) ** 4
    assert paths > 2**53
    expect(page.locator("#paths")).to_have_text(f"one of {paths:,}")


def test_a_search_out_of_budget_shows_the_path_that_it_saw(visit, small_db, monkeypatch):
    def unfinished(start, goal, **options):
        raise with_proof(BudgetError("out of states"), 5, solve(start, goal).path)

    monkeypatch.setattr(answers, "solve", unfinished)
    page = visit(budgets={"search_states": 10})
    says(page, "Reachable in 7 moves or fewer")
    expect(page.locator("#verdict p")).to_contain_text("from 5 to 7")
    expect(page.locator("#path h2")).to_have_text("Shortest path seen")
    page.locator("#steps button").nth(3).click()
    says(page, "Reachable in 4 moves or fewer")
    for limit, headline in ("6", "No answer"), ("4", "Not within 4 moves"):
        page.fill("#limit", limit)
        page.keyboard.press("Enter")
        says(page, headline)


@pytest.mark.parametrize(("directions", "is_shown"), [(4, True), ("knight", False)])
@pytest.mark.slow
def test_the_overview_shows_the_contests_limit_only_for_its_family(
    visit, tmp_path, directions, is_shown
):
    page = visit("/-/overview", built(tmp_path, Puzzle("oo./.../...", directions=directions)))
    expect(page.locator("#depths")).to_contain_text("mean")
    assert ("within 8 moves" in page.locator("#depths").inner_text()) == is_shown
    expect(page.locator("#depths dd").last).to_be_visible()


@pytest.mark.slow
def test_a_long_list_of_counts_is_folded(visit, tmp_path):
    corridor = ["o" + "." * 18, "#" * 18 + ".", "." * 19, "." + "#" * 18, "." + "#" * 18]
    page = visit("/-/overview", built(tmp_path, Puzzle("/".join(corridor))))
    expect(page.locator("#depths dd")).to_have_count(41)
    expect(page.locator("#depths dd").last).to_be_hidden()
    page.click("#depths summary")
    expect(page.locator("#depths dd").last).to_be_visible()


# Drawn moves


@pytest.mark.slow
def test_sokoban_is_played_on_its_map_by_the_arrow_keys(visit, tmp_path):
    page = visit("/-/map", built(tmp_path, Puzzle.load("sokoban")))
    expect(page.locator("#totals")).to_contain_text("1,492 lost")
    expect(page.locator("#here .goal-place")).to_have_count(2)
    expect(page.locator("#here .facts")).to_contain_text("15 to the goal")
    assert pixels(page, "--nowhere") > 1000
    for key in "ru":
        page.keyboard.press(KEYS[key])
    expect(page.locator("#here .facts")).to_contain_text("lost")
    page.keyboard.press("u")
    expect(page.locator("#here .facts")).to_contain_text("14 to the goal")
    page.locator("#here .piece", has_text="P").click()
    expect(page.locator(".target.loses")).to_have_count(1)
    page.keyboard.press("Escape")
    release = hold_back(page, "**/position.json*")
    for key in "drruulldldrrdru":  # the first is into a wall, and the rest solve it
        page.keyboard.press(KEYS[key])
    release()
    expect(page.locator("#won")).to_contain_text("Solved in 15 moves")
    expect(page.locator("canvas")).to_have_attribute("data-arrows", "false")
    for _ in range(4):
        page.click("#in")
    expect(page.locator("canvas")).to_have_attribute("data-arrows", "true")


@pytest.mark.slow
def test_a_box_is_pushed_by_dragging_it_or_the_player(visit, tmp_path):
    page = visit(db=built(tmp_path, case("room")[0]))
    says(page, "Reachable in 6 moves")
    drag(page, "start", (1, 1), (2, 1))
    drag(page, "start", (2, 1), (2, 2))
    drag(page, "start", (2, 3), (2, 4))
    shows(page, "start", "..../..PB/....")
    (tmp_path / "pushes").mkdir()
    page = visit(db=built(tmp_path / "pushes", case("pushes")[0]), size=PHONE)
    says(page, "Reachable in 3 moves")
    drag(page, "start", (2, 2), (1, 2))
    says(page, "Lost: no path leads to the goal now")
    page.click("#undo")
    shows(page, "start", "P.../.B../....")
    page.touchscreen.tap(*spot(page, "start", 2, 2))
    page.focus("#start .board")
    for key in "rrd":
        page.keyboard.press(KEYS[key])
    says(page, "Solved in 3 moves")


@pytest.mark.slow
def test_pegs_are_jumped_and_a_small_map_shows_its_boards(visit, tmp_path):
    puzzle = Puzzle("oo.o../......", "o=1", moves={"jump": "oo. > ..o"})
    page = visit(db=built(tmp_path, puzzle), size=PHONE)
    says(page, "Reachable in 2 moves")
    expect(page.locator("#goal .facts")).to_have_text("exactly 1 square with o, anywhere")
    expect(page.locator("#steps .taken")).to_have_count(2)
    for square in (1, 1), (1, 3):
        page.touchscreen.tap(*spot(page, "start", *square))
    shows(page, "start", "..oo../......")
    expect(page.locator("#start .piece")).to_have_count(2)
    drag(page, "start", (1, 4), (1, 2))
    says(page, "Solved in 2 moves")
    page.get_by_role("link", name="Map").click()
    shows(page, "here", ".o..../......")
    marker(page)
    expect(page.locator("#boards .thumbnail")).to_have_count(4)
    expect(page.locator("#boards .marked .piece")).to_have_count(1)
    go(page, "/-/overview")
    expect(page.locator("#to-goal dd")).to_have_text(["2", "1", "1"])
