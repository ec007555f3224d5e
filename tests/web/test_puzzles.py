"""Every puzzle in the explorer: scenes, goals, counts of paths, and a puzzle with no database."""

import json
import os
import re
import signal
import subprocess

import pytest

import naive
from hopgraph import Puzzle, StateGraph
from hopgraph.progress import silent
from hopgraph.web import served
from serving import KNIGHTS, Client, built
from support import HOPGRAPH, G, S, error_of, puzzle_of

BLOCKS = naive.Drawn("AAB./AAC./D...", "blocks", slides="any")
IN_CORNER = "????/??AA/??AA"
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
        (BLOCKS, IN_CORNER),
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


def test_a_large_puzzle_gets_a_region():
    puzzle = Puzzle.load("solitaire")
    with (
        served.temporary("s", puzzle, silent, most_whole=4000) as (path, *_),
        StateGraph.open(path) as graph,
    ):
        assert (graph.info().radius, graph.info().states) == (3, 866)
    assert not path.parent.exists()


@pytest.mark.parametrize(
    ("ending", "status"),
    [(signal.SIGINT, 0), pytest.param(signal.SIGTERM, 143, marks=pytest.mark.slow)],
)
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
    assert "no such database" in error_of(run("serve", "missing.db"))
    assert "its own rules" in error_of(run("serve", small_db, "--puzzle", "klotski"))
