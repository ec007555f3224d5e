"""The first page keeps what the user did: drafts, clicks, drags and the history."""

import pytest
from playwright.sync_api import expect

from browsing import asked, front, hold_back, link, says, shows, spot, tab, visit  # noqa: F401
from serving import NEAR, OBSTACLES, build
from support import G, S

# ruff: noqa: F811 (the imported fixtures are used by their names)


OFF_THE_BOARD = "4 4 4 5 5 4 6 9"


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


def test_a_new_limit_leaves_drafts_alone_and_swallows_no_click(page):
    type_in(page, "#start input", "4 4 4 5 5")
    type_in(page, "#limit", "6")
    page.click("#next", delay=100)
    says(page, "Not within 6 moves: it takes 7")
    expect(page.locator("#start h2")).to_have_text("After move 1 of 7")
    expect(page.locator("#start input")).to_have_value("4 4 4 5 5")
    page.press("#start input", "Escape")
    type_in(page, "#limit", "4")
    page.locator(".node.closer").first.click(delay=100)
    says(page, "Not within 4 moves: it takes 5")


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


def test_an_invalid_draft_gets_its_message_and_changes_nothing_else(visit):
    page = visit(link(step=3))
    expect(page.locator("#start h2")).to_have_text("After move 3 of 7")
    drawn = page.locator("#start .board").get_attribute("data-position")
    expect(page.locator("#start input")).to_have_value(drawn)
    type_in(page, "#goal input", NEAR)
    type_in(page, "#start input", OFF_THE_BOARD)
    page.keyboard.press("Enter")
    expect(page.locator("#start-error")).to_contain_text("9")
    says(page, "Reachable in 7 moves")
    expect(page.locator("#start h2")).to_have_text("After move 3 of 7")
    expect(page.locator("#steps li")).to_have_count(8)
    expect(page.locator("#start input")).to_have_value(OFF_THE_BOARD)
    expect(page.locator("#goal input")).to_have_value(NEAR)
    shows(page, "start", drawn)
    assert asked(page) == {"step": "3"}


def test_a_paste_replaces_the_text_and_is_one_entry_even_with_enter(page):
    before = entries(page)
    paste_in(page, "#goal input", OFF_THE_BOARD)
    expect(page.locator("#goal-error")).to_contain_text("9")
    paste_in(page, "#goal input", "(5,5) (4,4)\n(4,5) (5,4)\n")
    page.keyboard.press("Enter")
    says(page, "Reachable in 1 move")
    with page.expect_response("**/info.json*"):
        page.keyboard.press("Enter")
    expect(page.locator("#goal input")).to_have_value(NEAR)
    assert entries(page) == before + 1
    page.go_back()
    says(page, "Reachable in 7 moves")


def test_a_walk_along_the_path_is_one_entry_and_back_always_shows(page):
    for keys in "]]]", "][":
        page.locator(f'.node[data-position="{NEAR}"]').click()
        says(page, "Reachable in 6 moves")
        for key in keys:
            page.keyboard.press(key)
        if keys == "]]]":
            page.go_back()
            expect(page.locator("#start h2")).to_have_text("After 1 move")
            expect(page.locator("#start input")).to_have_value(NEAR)
            shows(page, "start", NEAR)
        page.go_back()
        says(page, "Reachable in 7 moves")
        shows(page, "start", S)


def test_a_double_click_on_a_neighbour_walks_once(page):
    before = entries(page)
    page.locator(f'.node[data-position="{NEAR}"]').hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#around-note")).to_contain_text("6 to go")
    page.locator(".node").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert (asked(page)["start"], entries(page)) == (NEAR, before + 1)


def test_a_drag_pauses_play_and_counts(page):
    page.evaluate(  # Playwright's own false clock could not be removed from the shared tab
        """() => {
          window.timers = [null];
          window.setInterval = (tick) => timers.push(tick) - 1;
          window.clearInterval = (id) => id && (timers[id] = null);
        }"""
    )
    page.get_by_role("button", name="Set up").click()
    page.click("#play")
    drawn = page.locator("#start .board").get_attribute("data-position").split()
    page.mouse.move(*spot(page, "start", *map(int, drawn[:2])))
    page.mouse.down()
    page.mouse.move(*spot(page, "start", 1, 1), steps=3)
    assert page.evaluate("timers.forEach(tick => tick?.()), timers.length") > 1
    page.mouse.up()
    shows(page, "start", " ".join(["1", "1", *drawn[2:]]))
    assert asked(page) == {"start": " ".join(["1", "1", *drawn[2:]]), "goal": G}


def test_set_makes_the_step_the_start_and_swap_takes_drafts(page):
    page.click("#next")
    page.click("#start form button")
    says(page, "Reachable in 6 moves")
    start = asked(page)["start"]
    type_in(page, "#goal input", S)
    page.click("#swap")
    says(page, "Reachable in 1 move")
    assert asked(page) == {"start": S, "goal": start}


def test_an_open_page_follows_a_build_with_another_board(page, small_db, tmp_path):
    build(tmp_path / "other.db", OBSTACLES).replace(small_db)
    type_in(page, "#start input", "1 1 1 2")
    type_in(page, "#goal input", "1 1 2 1")
    page.keyboard.press("Enter")
    says(page, "Reachable in 1 move")
    expect(page.locator("#start .axis")).to_have_count(3 + 4)
    for words in "a wall", "a stone", "both diagonals":
        expect(page.locator("#rules")).to_contain_text(words)


def test_tab_goes_from_board_to_board_and_arrows_go_round_the_neighbours(page):
    expect(page.locator("#around-note")).to_contain_text("7 to go")
    page.focus("#start .board")
    for _ in range(7):  # past four buttons, the field and Set
        page.keyboard.press("Tab")
    expect(page.locator("#goal .board")).to_be_focused()
    for key in "Tab", "Tab", "Tab", "ArrowLeft":
        page.keyboard.press(key)
    expect(page.locator(".node").last).to_be_focused()
    last = page.locator(".node").last.get_attribute("data-position")
    page.keyboard.press("Enter")
    shows(page, "start", last)
