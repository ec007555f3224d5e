"""The gallery, and the spaces that have no pieces to drag."""

import pytest
from playwright.sync_api import expect

from browsing import PHONE, go, link, played, says, shows
from hopgraph import Puzzle, sources
from hopgraph.web.served import Served
from serving import MARKUP, built, graph_db


@pytest.mark.slow
def test_a_python_puzzle_is_chosen_in_the_gallery_and_played_by_its_buttons(visit):
    page = visit(db="gallery", size=PHONE)
    expect(page.locator("#puzzles .tile")).to_have_count(len(sources.built_in()))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    page.get_by_role("link", name="Water jugs").click()
    says(page, "Reachable in 6 moves")
    expect(page.locator("#start .board")).to_have_text("[0,0]")
    expect(page.locator(".moves button")).to_have_text(["▲fill A", "▼fill B"])
    for name in "fill B", "pour B", "empty A", "pour B", "fill B", "pour B":
        page.locator(".moves .closer", has_text=name).click()
    says(page, "Solved in 6 moves")
    page.get_by_role("link", name="Map").click()
    expect(page.locator("#won")).to_contain_text("Solved in 6 moves")


@pytest.mark.slow
def test_a_collection_is_opened_and_gone_through(visit, tmp_path):
    file = tmp_path / "mine.xsb"
    file.write_text(f"; {MARKUP}\n#####\n#@$.#\n#####\n\n; Two\n######\n#@ $.#\n######\n")
    page = visit(db="gallery")
    page.set_input_files("#file", file)
    expect(page.locator("#collection li")).to_have_text([MARKUP, "Two"])
    page.locator("#collection a").first.click()
    says(page, "Reachable in 1 move")
    page.keyboard.press("ArrowRight")
    says(page, "Solved in 1 move")
    page.get_by_label("Next level").click()
    says(page, "Reachable in 2 moves")
    expect(page.locator("#levels span")).to_have_text("2 of 2: Two")
    page.get_by_role("link", name="Puzzles").click()
    page.select_option("#puzzle", "eight-puzzle")
    page.fill("#level", "")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#own .error")).to_have_text("the text holds no levels")
    page.select_option("#puzzle", "hanoi")
    page.fill("#level", "BCCCC")
    page.get_by_role("button", name="Play").click()
    says(page, "Reachable in 1 move")
    expect(page.locator("#start .piece")).to_have_count(5)


def test_each_state_may_draw_a_board_of_its_own_and_a_losing_move_is_marked(visit, tmp_path):
    puzzle = Puzzle(
        1,
        3,
        moves=lambda n: [("grow", n + 1), ("burst", 0)] if 0 < n < 3 else [],
        draw=lambda n: ["#" + "x" * n],
    )
    page = visit(db=Served.of(built(tmp_path, puzzle), puzzle))
    expect(page.locator(".moves .loses")).to_have_text("✕burst")
    page.locator(".moves .closer").press("Enter")
    expect(page.locator("#start .board")).to_have_attribute("viewBox", "0 0 3 1")
    expect(page.locator(".moves button:focus")).to_contain_text("grow")
    page.locator(".moves .loses").click()
    says(page, "Lost: no path leads to the goal now")
    page.click("#play")
    expect(page.locator("#start .trouble")).to_have_text("No path leads from here to the goal.")
    played(page, 2)


def test_a_graph_shows_a_vertex_its_neighbours_and_the_path_and_finds_names(visit, tmp_path):
    edges = [("Ayr", MARKUP), (MARKUP, "York"), ("Ayr", "constructor"), ("York", "New York")]
    page = visit(link(start="Ayr", goal="York"), graph_db(tmp_path, edges))
    says(page, "Reachable in 2 moves")
    expect(page.locator(".moves button")).to_have_text([f"▼{MARKUP}", "▲constructor"])
    expect(page.locator("#steps li")).to_have_count(3)
    page.locator(".node.closer").click()
    shows(page, "start", MARKUP)
    page.fill("#goal input", "york")
    expect(page.locator("#goal option").last).to_have_attribute("value", "New York")
    page.keyboard.press("Enter")
    expect(page.locator("#goal-error")).to_contain_text("did you mean 'York'?")
    go(page, "/-/overview")
    expect(page.locator("#hubs .tile").first).to_be_visible()
    go(page, "/db/edges?source=York")
    page.get_by_role("link", name="New York").click()
    shows(page, "start", "New York")
