"""Every puzzle in the explorer: scenes, goals, counts of paths, and a puzzle with no database."""

import json
import os
import re
import signal
import subprocess
from math import factorial

import pytest
from playwright.sync_api import expect

import naive
from browsing import drag, front, go, says, shows, spot, tab, visit  # noqa: F401
from hopgraph import BudgetError, Puzzle, StateGraph, solve
from hopgraph.progress import silent
from hopgraph.search.solver import with_proof
from hopgraph.web import answers, first_look
from serving import KNIGHTS, Client, built, client, serve, servers  # noqa: F401
from support import HOPGRAPH, G, S, error_of, puzzle_of

# ruff: noqa: F811 (the imported fixtures are used by their names)


BLOCKS = naive.Drawn("AAB./AAC./D...", "blocks", slides="any")
CORNER = "????/??AA/??AA"
CARS = naive.Drawn("AA.B/...B/..../CC..", "vehicles", slides="straight")


def drawing(scene, rows, cols):
    marks = {tuple(at): piece["mark"] for piece in scene["pieces"] for at in piece["squares"]}
    marks |= {tuple(at): "?" for at in scene.get("anything", ())}
    return "/".join(
        "".join(marks.get((row + 1, col + 1), ".") for col in range(cols)) for row in range(rows)
    )


@pytest.mark.parametrize(
    ("drawn", "goal"),
    [
        (BLOCKS, CORNER),
        (CARS, "??AA/????/????/???? or ????/????/????/??CC"),
        (KNIGHTS, "w.w/.../b.b"),
    ],
)
def test_scenes_and_marks_agree_with_the_oracle(serve, tmp_path, drawn, goal):
    client = serve(built(tmp_path, puzzle_of(drawn)))
    reached = drawn.depths(drawn.start)
    fits = re.compile(re.escape(goal).replace(r"\?", ".").replace(r"\ or\ ", "|")).fullmatch
    depths = drawn.depths(*filter(fits, reached))
    names = {-1: "closer", 0: "level", 1: "farther"}
    for position in list(reached)[:: len(reached) // 8]:
        scene = client.ask("/-/position.json", position=position)["scene"]
        assert drawing(scene, drawn.height, drawn.width) == position
        assert client.ask("/-/text.json", scene=json.dumps(scene)) == {"text": position}
        assert client.ask("/-/marks.json", position=position, goal=goal)["marks"] == {
            each: names[depths[each] - depths[position]] for each in drawn.neighbours(position)
        }
    read = client.ask("/-/goal.json", goal=goal)
    edited = client.ask("/-/text.json", goal=goal, scene=json.dumps(read["scenes"][0]))
    assert edited == {"text": goal}
    assert " or ".join(drawing(each, drawn.height, drawn.width) for each in read["scenes"]) == goal


def test_a_block_keeps_its_mark_along_a_path_and_among_its_moves(serve, tmp_path):
    client = serve(built(tmp_path, puzzle_of(BLOCKS)))
    found = client.ask("/-/path.json", start=BLOCKS.start, goal="AA../AAB./C..D")
    assert drawing(found["scenes"][-1], 3, 4) == "AA../AAC./D..B"
    here = client.ask("/-/position.json", position=found["path"][-1], marks="ACDB")
    assert drawing(here["scene"], 3, 4) == "AA../AAC./D..B"
    assert {move["text"][0] for move in here["moves"] if move["route"][0] == [3, 4]} == {"B"}


def test_the_routes_for_drawing_keep_their_keys_and_name_their_faults(client):
    assert client.ask("/-/paths.json", start=S, goal=G) == {
        "moves": 7,
        "count": "280",
        "states": 48,
    }
    assert list(client.ask("/-/goal.json", goal=G)) == ["goal", "parts", "scenes", "held", "depth"]
    state = client.ask("/-/state.json", id=142701)
    assert (list(state), state["position"]) == (["position", "id", "scene"], S)
    assert client.ask("/-/state.json", position=S) == state
    off = json.dumps({"pieces": [{"mark": "o", "squares": [[9, 9]]}]})
    for scene in "", "[]", '{"pieces": [1]}', '{"pieces": []}', off:
        assert client.ask("/-/text.json", 400, scene=scene)["field"] == "scene"
    assert client.ask("/-/text.json", 400, goal=G, part=1)["field"] == "part"
    for state in "x", 10**18:
        assert client.ask("/-/state.json", 400, id=state)["field"] == "id"


def test_tables_draw_blocks_and_count_their_squares(serve, tmp_path):
    client = serve(built(tmp_path, puzzle_of(BLOCKS)))
    page = client.ask(
        "/db", sql=f"select '{BLOCKS.start}', board('{BLOCKS.start}'), 'AA../..../....'"
    )
    assert (page.count('class="position"'), page.count('class="drawing"')) == (1, 1)
    shown = client.ask("/db/pieces.json")["filtered_table_rows_count"]
    assert [[shown]] == client.rows("select count(*) + 0 from pieces")


def test_blocks_are_dragged_whole_towards_the_puzzles_pattern(visit, tmp_path):
    page = visit(db=built(tmp_path, puzzle_of(BLOCKS, goal=CORNER, max_moves=1, title="<b>Box")))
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
    page.locator("#steps button").last.click()
    shows(page, "start", G)
    for limit, headline in ("6", "No answer"), ("4", "Not within 4 moves"):
        page.fill("#limit", limit)
        page.keyboard.press("Enter")
        says(page, headline)


def test_a_large_puzzle_gets_a_region(monkeypatch):
    monkeypatch.setattr(first_look, "MOST_WHOLE", 5000)
    monkeypatch.setattr(first_look, "MOST_AROUND", 1000)
    puzzle = Puzzle.load("solitaire")
    with (
        first_look.temporary_database("s", puzzle.rules, puzzle, silent) as path,
        StateGraph.open(path) as graph,
    ):
        assert (graph.info().radius, graph.info().states) == (3, 866)
    assert not path.parent.exists()


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 143)])
def test_a_puzzle_is_served_quietly_and_its_database_goes_with_the_server(tmp_path, ending, status):
    command = [*HOPGRAPH, "serve", "--puzzle", "guarini", "--port", "0"]
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, env=env) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with Client(url) as client:
                assert client.ask("/-/info.json")["states"] == len(KNIGHTS.depths(KNIGHTS.start))
                assert client.ask("/-/path.json", start="start", goal="goal")["moves"] == 16
                for page in "/nothing", "/db/nothing", "/a/b/c/d.e/f", "/-/assets/nothing.js":
                    client.ask(page, 404)
                client.ask("/db", 400, sql="select absent")
                client.ask("/db", 400, sql="select state_id('x')")
                client.ask("/db", 400, sql="select 1", _timelimit="soon")
                client.ask("/db/states", 400, _size="many")
                client.ask("/db/states", 400, _facet="nosuch")
            assert [path.name for path in tmp_path.rglob("*.db")] == ["guarini.db"]
            process.send_signal(ending)
            assert process.communicate(timeout=60) == ("", "")
            assert process.returncode == status
        finally:
            process.kill()
    assert list(tmp_path.iterdir()) == []


def test_serve_takes_a_database_or_rules(run, small_db):
    assert "--puzzle klotski" in error_of(run("serve"))
    assert "its own rules" in error_of(run("serve", small_db, "--puzzle", "klotski"))


@pytest.mark.parametrize(("directions", "is_shown"), [(4, True), ("knight", False)])
def test_the_overview_shows_the_contests_limit_only_for_its_family(
    visit, tmp_path, directions, is_shown
):
    page = visit("/-/overview", built(tmp_path, Puzzle("oo./.../...", directions=directions)))
    expect(page.locator("#depths")).to_contain_text("mean")
    assert ("within 8 moves" in page.locator("#depths").inner_text()) == is_shown
    expect(page.locator("#depths dd").last).to_be_visible()


def test_a_long_list_of_counts_is_folded(visit, tmp_path):
    corridor = ["o" + "." * 18, "#" * 18 + ".", "." * 19, "." + "#" * 18, "." + "#" * 18]
    page = visit("/-/overview", built(tmp_path, Puzzle("/".join(corridor))))
    expect(page.locator("#depths dd")).to_have_count(41)
    expect(page.locator("#depths dd").last).to_be_hidden()
    page.click("#depths summary")
    expect(page.locator("#depths dd").last).to_be_visible()
