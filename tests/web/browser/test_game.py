"""One history of moves, which the address, Back, Undo, Restart and the score all read."""

import pytest
from playwright.sync_api import expect

from browsing import centre, drag, go, has_marks, hold_back, link, marker, played, says, shows, spot
from hopgraph import Puzzle
from serving import built

MICROBAN = "####/# .#/#  ###/#*@  #/#  $ #/#  ###/####"
OTHER_GOAL = "####/#  #/#  ###/#*@ .#/#  $ #/#  ###/####"
ROOM = Puzzle("P.../.B../....", "????/????/???B", moves={"walk": "P. > .P", "push": "PB. > .PB"})

on_both_pages = pytest.mark.parametrize(
    ("address", "board"), [("/", "start"), pytest.param("/-/map", "here", marks=pytest.mark.slow)]
)


@pytest.fixture
def row(tmp_path):
    return built(tmp_path, Puzzle("o...", "...o"))


def step(page, origin, target, board="start"):
    drag(page, board, (1, origin), (1, target))
    shows(page, board, f"1 {target}")


@pytest.mark.slow
def test_a_walk_back_to_the_start_counts_for_restart_the_limit_the_link_and_the_score(visit, row):
    page = visit(link(limit=4), row)
    says(page, "Reachable in 3 moves")
    step(page, 1, 2)
    step(page, 2, 1)
    says(page, "Not within 4 moves: it takes 5")
    played(page, 2)
    walked = page.url
    page.click("#restart")
    played(page, 0)
    says(page, "Reachable in 3 moves")
    go(page, walked)
    says(page, "Not within 4 moves: it takes 5")
    played(page, 2)
    page.locator("#steps button").last.click()
    played(page, 5)
    go(page, page.url + "&")  # a new page, which has only the address
    says(page, "Solved in 5 moves")
    expect(page.locator("#verdict p")).to_have_text("The fewest is 3. That is over the limit of 4.")
    go(page, link(moves="0.7"))
    played(page, 1)
    expect(page.locator("#start .trouble")).to_contain_text("move 2 in the address is not legal")


@on_both_pages
@pytest.mark.slow
def test_back_never_makes_a_move_that_was_undone(visit, row, address, board):
    page = visit("/db/cells", row)
    go(page, address)
    shows(page, board, "1 1")
    for square in 1, 2, 3:
        step(page, square, square + 1, board)
    page.go_back()
    shows(page, board, "1 3")
    page.go_forward()
    shows(page, board, "1 4")
    for key in "uu":
        page.keyboard.press(key)
    shows(page, board, "1 2")
    page.evaluate("history.back()")
    shows(page, board, "1 1")
    step(page, 1, 2, board)
    page.click("#undo")
    page.evaluate("history.back()")
    expect(page.locator("h1")).to_have_text("cells")


@pytest.mark.slow
def test_with_no_server_the_board_and_the_list_agree_and_play_resumes(visit, row):
    page = visit(link(start="1 2"), row)
    has_marks(page, 2)
    page.route("**/*.json*", lambda route: route.abort())
    step(page, 2, 1)
    expect(page.locator("#start .trouble")).to_contain_text("the server does not answer")
    drag(page, "start", (1, 1), (1, 2))
    expect(page.locator("#start .piece")).to_have_attribute(
        "style", "transform: translate(1px, 1px);"
    )
    played(page, 1)
    expect(page.locator("#steps li")).to_have_count(2)
    page.unroute_all()
    step(page, 1, 2)
    played(page, 2)


@pytest.mark.slow
def test_a_replaced_database_brings_its_own_goal(visit, row, tmp_path):
    page = visit(db=row)
    has_marks(page, 3)
    step(page, 1, 2)
    has_marks(page, 2)
    built(tmp_path, Puzzle("o...", "..o."), replace=True)
    page.evaluate("dispatchEvent(new Event('focus'))")
    shows(page, "goal", "1 3")
    played(page, 0)


@pytest.mark.slow
def test_a_pasted_level_brings_its_own_goal(visit, tmp_path):
    page = visit(db=built(tmp_path, Puzzle.load("sokoban").level(MICROBAN), radius=0))
    says(page, "Reachable in 33 moves")
    page.evaluate("text => navigator.clipboard.writeText(text)", OTHER_GOAL.replace("/", "\n"))
    page.click("#start input")
    page.keyboard.press("Control+V")
    says(page, "Reachable in 24 moves")
    go(page, link(start=OTHER_GOAL))
    says(page, "Reachable in 24 moves")


@pytest.mark.slow
def test_arrows_move_the_player_after_any_click_and_no_press_is_dropped(visit, tmp_path):
    page = visit(db=built(tmp_path, ROOM))
    has_marks(page, 6)
    page.click("#goal h2")
    for key in "ArrowRight", "ArrowRight", "u", "ArrowRight", "ArrowRight", "u", "ArrowDown":
        page.keyboard.press(key)
    shows(page, "start", "..../.BP./....")
    played(page, 3)
    go(page, "/-/map")
    shows(page, "here", "P.../.B../....")
    dot = marker(page)
    page.keyboard.press("ArrowRight")
    shows(page, "here", ".P../.B../....")
    page.mouse.click(dot.real, dot.imag)
    shows(page, "here", "P.../.B../....")
    page.keyboard.press("ArrowDown")
    shows(page, "here", "..../PB../....")
    page.get_by_role("button", name="Distances").click()
    page.keyboard.press("ArrowRight")
    shows(page, "here", "..../.PB./....")


@pytest.mark.slow
def test_the_marks_of_a_long_block_stay_where_they_were_shown(visit, tmp_path):
    puzzle = Puzzle("AAA..../.......", "????AAA/???????", pieces="vehicles", slides="straight")
    page = visit(db=built(tmp_path, puzzle))
    for held in 0.7, 3.3:
        has_marks(page, 1)
        page.mouse.click(*spot(page, "start", 1, 2))
        aim = centre(page.locator(".target.closer circle"))
        x, y = spot(page, "start", 1, held)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 8, y)
        assert centre(page.locator(".target.closer circle")) == aim
        page.mouse.move(*aim)
        page.mouse.up()
        says(page, "Solved in 1 move")
        page.keyboard.press("u")


@pytest.mark.slow
def test_a_tile_slides_on_one_click_and_a_robot_on_a_short_drag(visit, tmp_path):
    page = visit(db=built(tmp_path, Puzzle("12/3.", ".1/32")))
    shows(page, "start", "12/3.")
    for square in (1, 1), (1, 2), (1, 1):  # the first has no move
        page.mouse.click(*spot(page, "start", *square))
    says(page, "Solved in 2 moves")
    page = visit(db=built(tmp_path, Puzzle.load("lunar-lockout"), replace=True))
    shows(page, "start", "....o/..o../.o.../...o./....R")
    drag(page, "start", (5, 5), (4.6, 5.05))
    shows(page, "start", "....o/..o.R/.o.../...o./.....")


def test_a_finger_drags_a_piece(visit, row):
    page = visit(db=row, size=(390, 700))
    has_marks(page, 3)
    touch = page.context.new_cdp_session(page)
    for kind, col in ("touchStart", 1), ("touchMove", 1.5), ("touchMove", 2), ("touchEnd", None):
        points = [dict(zip("xy", spot(page, "start", 1, col), strict=True))] if col else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    played(page, 1)


@on_both_pages
def test_the_buttons_wait_until_there_is_a_game(visit, tab, row, address, board):
    release = hold_back(tab, "**/game.json*")
    with tab.expect_request("**/game.json*"):
        page = visit(address, row)
    for button in "next", "play", "undo", "restart":
        page.click(f"#{button}", force=True)
    release()
    shows(page, board, "1 1")
    page.click("#next")
    shows(page, board, "1 2")
