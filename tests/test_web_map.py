"""The map: its routes against the oracle, and its page in a real browser."""

from collections import Counter
from contextlib import closing
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import drag, front, go, marker, middle, pixels, shows, tab, visit  # noqa: F401
from hopgraph import Puzzle, Rules, StateGraph
from hopgraph.graph import survey as graph_map
from hopgraph.store.reader import Store
from serving import FAR_CORNER, KNIGHTS, MARKUP, array, built, serve, servers  # noqa: F401
from support import G, S, puzzle_of

# ruff: noqa: F811 (the imported fixtures are used by their names)


GOAL = "w.w/.../b.b"
THERE, ONWARD = KNIGHTS.depths(KNIGHTS.start), KNIGHTS.depths(GOAL)
CELLS = Counter((THERE[each], ONWARD[each]) for each in THERE)


@pytest.fixture
def knights(tmp_path):
    return built(tmp_path, puzzle_of(KNIGHTS, goal=GOAL))


def test_the_routes_agree_with_the_oracle_and_keep_their_keys(serve, knights):
    client, rules = serve(knights), puzzle_of(KNIGHTS).rules
    summary = client.ask("/-/map.json")
    assert " ".join(summary) == (
        "start goal goal_is_farthest why_farthest look scope states edges view why_no_layout "
        "moves path counts lost measures hubs hubs_by"
    )
    assert (summary["view"], summary["moves"], summary["goal"]) == ("layout", 16, GOAL)
    assert {(there, onward): n for there, onward, n in summary["counts"]} == CELLS
    texts = [str(rules.from_id(state)) for state in array(client, "ids", "<i8")]
    assert array(client, "from_start").tolist() == [THERE[each] for each in texts]
    assert array(client, "to_goal").tolist() == [ONWARD[each] for each in texts]
    assert array(client, "degree").tolist() == [len(KNIGHTS.neighbours(each)) for each in texts]
    assert {
        frozenset((texts[a], texts[b])) for a, b in array(client, "edges", "<u4").reshape(-1, 2)
    } == {frozenset((a, b)) for a in texts for b in KNIGHTS.neighbours(a)}
    first, second = (str(rules.from_id(int(state))) for state in summary["path"][3:5])
    here = client.ask("/-/map/position.json", position=first)
    assert (here["from_start"], here["to_goal"], here["onward"]) == (3, 13, second)
    assert here["marks"] == client.ask("/-/marks.json", position=first, goal=GOAL)["marks"]
    (there, onward), size = CELLS.most_common(1)[0]
    cell = client.ask("/-/map/cell.json", from_start=there, to_goal=onward, offset=1)
    assert (cell["count"], len(cell["states"])) == (size, min(size - 1, 24))
    assert {(THERE[s["position"]], ONWARD[s["position"]]) for s in cell["states"]} == {
        (there, onward)
    }


def test_a_layout_is_computed_once_and_never_written_and_a_saved_one_is_used(
    serve, knights, monkeypatch
):
    calls, lay_out = [], graph_map.lay_out
    monkeypatch.setattr(graph_map, "lay_out", lambda *a, **k: calls.append(1) or lay_out(*a, **k))
    client, before = serve(knights), knights.read_bytes()
    assert array(client, "places").tolist() == array(client, "places").tolist()
    assert (calls, knights.read_bytes()) == ([1], before)
    with closing(Store(knights)) as store:
        saved = graph_map.layout(store, 7)
    calls.clear()
    assert array(client, "places").tolist() == saved.places.ravel().tolist()
    assert not calls


def test_statements_know_the_puzzles_start_and_goal(serve, knights):
    rows = serve(knights).rows("select distance('start', 'goal'), position(state_id('goal'))")
    assert rows == [[16, GOAL]]


def test_faults_are_named_and_a_goal_outside_the_region_has_a_stand_in(serve, tmp_path):
    client = serve(built(tmp_path, Puzzle.load("solitaire"), radius=2))
    summary = client.ask("/-/map.json")
    assert (summary["goal_is_farthest"], summary["moves"], summary["scope"]) == (True, 2, "stored")
    assert client.ask("/-/map.json", goal=G)["counts"] == [[0, -1, 1], [1, -1, 16], [2, -1, 134]]
    assert client.ask("/-/map/cell.json", goal=G, from_start=1)["count"] == 16
    assert client.ask("/-/map/position.json", position=G)["from_start"] is None
    assert "is not held" in client.ask("/-/map.json", 400, start=FAR_CORNER)["error"]
    assert client.ask("/-/map.json", 400, goal=MARKUP)["field"] == "goal"
    assert client.ask("/-/map/cell.json", 400, from_start=-1)["field"] == "from_start"
    assert client.get("/-/map/array.bin?name=fame").json()["field"] == "name"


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


def test_states_with_ids_above_2_to_the_53_are_told_apart(visit, tmp_path):
    rules = Rules("19x19", pieces=9)
    seed = rules.from_id(rules.states - 3)
    beside = next(m.result for m in rules.moves(seed) if float(m.result.id) == float(seed.id))
    StateGraph.build(tmp_path / "big.db", [seed], radius=1, rules=rules).close()
    page = visit(f"/-/map?{urlencode({'position': str(beside)})}", tmp_path / "big.db")
    there = marker(page)
    page.click("#restart")
    shows(page, "here", str(seed))
    assert abs(marker(page) - there) > 10
    page.mouse.click(there.real, there.imag)
    shows(page, "here", str(beside))


def test_a_bad_link_is_explained_as_text(visit):
    page = visit(f"/-/map?{urlencode({'goal': MARKUP})}")
    expect(page.locator("#status")).to_contain_text("<img")
    go(page, f"/-/map?{urlencode({'position': MARKUP, 'view': 'distances'})}")
    shows(page, "here", S)
    expect(page.locator("#here-error")).to_contain_text("<img")
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.slow
def test_the_full_database_opens_on_the_distances_view(visit, classic_db):
    page = visit(f"/-/map?{urlencode({'start': S, 'goal': G})}", classic_db)
    expect(page.locator("#totals")).to_have_text(
        "635,376 states · 4,411,520 edges · 7 moves from start to goal"
    )
    expect(page.get_by_role("button", name="Distances")).to_have_attribute("aria-pressed", "true")
    assert pixels(page, "--goal") > 100
