"""The gallery's server, spaces without a board, and the limits of the map as a file."""

import html
import re
from base64 import urlsafe_b64encode

import pytest

from hopgraph import Puzzle, sources
from hopgraph.web.words import how_to_play
from serving import built, graph_db
from support import damage, error_of


def root_of(name, level):
    return f"/p/{name}~{urlsafe_b64encode(level.encode()).decode().rstrip('=')}/"


def test_every_link_of_a_puzzle_stays_with_that_puzzle(serve):
    client = serve(None)
    pages = "", "-/map", "-/overview", "db", "db/edges?_facet=move_kind&_sort=target", "db/hubs"
    for page in *pages, "db?sql=select+*+from+states", "db/states/1":
        text = client.get(f"/p/jugs/{page}").raise_for_status().text
        for address in map(html.unescape, re.findall(r'(?:href|action)="([^"]*)"', text)):
            path = address.removeprefix(str(client.base_url).rstrip("/"))
            assert re.match(r"/p/jugs/(?!p/)|/-/(assets|static)/|/$|[?#]", path), (page, path)
    assert client.ask("/p/jugs/-/info.json")["states"] == 16
    assert client.ask("/p/hanoi/-/info.json")["states"] == 243
    assert "no puzzle is chosen" in client.ask("/db", 400)


def test_the_browser_names_no_file_and_sends_no_code(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran', 'w')"
    for name in "mine", "mine.py":
        (tmp_path / name).write_text(code)
    (tmp_path / "level.txt").write_text("#@$.#")
    client = serve(None)
    assert "no built-in puzzle" in client.ask("/p/mine/", 404)
    for name in "mine.py", str(tmp_path / "mine.py"):
        reply = client.post("/-/levels.json", params={"puzzle": name}, content="1")
        assert reply.status_code == 404
    for name, level in ("sokoban", "level.txt"), ("solitaire", "level.txt"), ("jugs", code):
        assert client.get(root_of(name, level)).status_code == 400
    assert "they look like [0,0]" in client.ask(root_of("jugs", "[1]"), 400)
    assert "damaged" in client.ask("/p/jugs~_/", 400)
    assert not (tmp_path / "ran").exists()


def test_a_collection_lists_its_faults_and_has_a_limit(serve, client):
    def post(to, content):
        return to.post("/-/levels.json", params={"puzzle": "sokoban"}, content=content)

    assert post(client, "#@$.#").status_code == 405
    own = serve(None)
    text = "; Zoë\r\n#####\r\n#@$.#\r\n#####\r\n\r\n#####\r\n#@$$.#\r\n#####\r\n"
    good, bad = post(own, text.encode("utf-16")).json()["levels"]
    assert good["name"] == "Zoë"
    assert own.ask(f"{good['address']}-/path.json", start="start", goal="goal")["moves"] == 1
    assert "2 of the boxes" in own.ask(bad["address"], 400)
    assert "at most 2,000,000 bytes" in post(own, "#" * 2_000_001).json()["error"]


def test_only_the_newest_databases_are_kept(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    client = serve(None, databases=2)
    for name in "jugs", "missionaries", "jugs", "hanoi":
        client.ask(f"/p/{name}/-/info.json")
    assert sorted(path.name for path in tmp_path.rglob("*.db")) == ["hanoi.db", "jugs.db"]


@pytest.mark.slow
@pytest.mark.parametrize("name", sources.built_in())
def test_every_puzzle_of_the_gallery_opens(serve, name):
    client = serve(None)
    for page in "", "-/map", "-/overview", "db/states", "-/map.json":
        client.ask(f"/p/{name}/{page}")
    assert client.ask(f"/p/{name}/-/map/position.json", position="start")["moves"]


@pytest.mark.parametrize(("words", "moves"), [(["hanoi", "BCCCC"], 1), (["sokoban", "#@ $.#"], 2)])
def test_one_level_is_served(serve_command, words, moves):
    (reply,) = serve_command(["--puzzle", *words], {"url": "/-/path.json?start=start&goal=goal"})
    assert reply.json()["moves"] == moves


def test_a_python_database_without_its_code_ends_at_its_rim(serve, tmp_path):
    client = serve(built(tmp_path, Puzzle.load("jugs"), radius=1))
    here = client.ask("/-/position.json", position="[0,5]")
    assert ([move["kind"] for move in here["moves"]], here["missing"]) == (["empty B"], 2)
    assert here["scene"]["text"] == "[0,5]"
    found = client.get("/-/path.json?start=start&goal=goal").json()
    assert not found["ok"] and "holds no code" in found["error"]


def test_a_goal_of_several_states_goes_by_its_word(serve, tmp_path):
    puzzle = Puzzle(0, [2, 3], moves=lambda n: [("up", min(n + 1, 3))])
    client = serve(built(tmp_path, puzzle))
    goal = client.ask("/-/map.json")["goal"]
    assert client.ask("/-/marks.json", position=0, goal=goal)["marks"] == {"1": "closer"}


def test_a_graph_is_marked_found_and_filtered_by_name(serve, tmp_path):
    client = serve(graph_db(tmp_path, [("007", "7"), ("7", "x7"), ("007", "end")], directed=True))
    marks = client.ask("/-/marks.json", position="007", goal="x7")
    assert (marks["distance"], marks["marks"]) == (2, {"7": "closer", "end": "loses"})
    for _ in "computed", "cached":
        assert client.ask("/-/map.json", start="007", goal="x7")["moves"] == 2
        cell = client.ask("/-/map/cell.json", start="007", goal="x7", from_start=1, to_goal=1)
        assert [each["position"] for each in cell["states"]] == ["7"]
    assert client.ask("/-/find.json", name="7")["positions"] == ["7", "x7", "007"]
    assert [row[1] for row in client.ask("/db/states.json", position="7")["rows"]] == ["7"]
    assert len(client.ask("/db/edges.json", target="end")["rows"]) == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("klotski", "Slide a block as far as you like, round corners too."),
        ("rush-hour", "Drive a vehicle forwards or backwards, as far as you like."),
        ("guarini", "Move a piece as a knight does."),
        ("eight-puzzle", "Move a piece one square up, down, left or right."),
        ("sokoban", "Drag a piece to walk or push. Some moves cannot be undone."),
        ("hanoi", "Choose a move by its name."),
    ],
)
def test_the_rules_are_said_as_a_player_would(name, words):
    assert how_to_play(Puzzle.load(name).rules) == words


def test_a_graph_too_large_for_a_file_is_refused_before_any_work(run, small_db):
    damage(small_db, "update meta set value = 100001 where key = 'states'")
    before, file = small_db.read_bytes(), small_db.with_suffix(".html")
    message = error_of(run("map", small_db, file))
    assert "at most 100,000 states" in message and "--radius" in message
    assert (file.exists(), small_db.read_bytes()) == (False, before)


@pytest.mark.slow
def test_klotskis_file_is_under_three_megabytes(run, tmp_path):
    assert run("map", built(tmp_path, Puzzle.load("klotski")), tmp_path / "k.html").exit_code == 0
    assert (tmp_path / "k.html").stat().st_size < 3_000_000
