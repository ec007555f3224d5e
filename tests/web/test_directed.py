"""Puzzles with drawn moves on the map and in the explorer: the routes and the layers."""

import re

import numpy as np
import pytest

import naive
from hopgraph import Puzzle, StateGraph
from pictures.test_plot import texts
from serving import array, built

PUSHING = {"walk": "P. > .P", "push": "PB. > .PB"}
CASES = {
    "room": ("P.../.B../....", "????/????/???B", PUSHING, ()),
    "pushes": ("P.../.B../....", "????/????/???B", PUSHING, ("walk",)),
    "pegs": (".ooo/oooo/oooo", "o=2", {"jump": "oo. > ..o"}, ()),
    "row": (".oooo.oo", "o=2", {"jump": "oo. > ..o", "sweep": "ooo. > ...o"}, ()),
}


def case(name):
    """The puzzle, its oracle, and each reachable position's moves to the goal, or None."""
    start, goal, moves, free = CASES[name]
    oracle = naive.Rewritten(start, {key: [value] for key, value in moves.items()}, free)
    left = {
        each: min(
            (n for at, n in oracle.depths(each).items() if oracle.matches(at, goal)), default=None
        )
        for each in oracle.depths(start)
    }
    return Puzzle(start, goal, moves=moves, **{"free": list(free)} if free else {}), oracle, left


@pytest.mark.parametrize("name", CASES)
def test_marks_and_lost_states_agree_with_the_oracle(serve, tmp_path, name):
    puzzle, oracle, left = case(name)
    client = serve(built(tmp_path, puzzle))
    held = [str(puzzle.rules.from_id(state)) for state in array(client, "ids", "<i8")]
    assert array(client, "lost").tolist() == [left[each] is None for each in held]
    assert [(held[a], held[b]) for a, b in array(client, "edges", "<u4").reshape(-1, 2)] == [
        (a, b) for a in held for b in held if b in oracle.neighbours(a)
    ]
    lost = sum(moves is None for moves in left.values())
    assert 0 < lost == client.ask("/-/map.json")["lost"] < len(left)
    assert client.ask("/-/distances.json", kind="goal")["lost"] == lost
    winnable = [each for each in held if left[each] is not None]
    for position in [
        *winnable[:: len(winnable) // 10 + 1],
        next(p for p in held if left[p] is None),
    ]:
        marks = {
            each: "loses"
            if left[each] is None
            else ("level", "farther", "closer")[np.sign(left[each] - left[position])]
            for each in oracle.neighbours(position)
            if left[position] is not None
        }
        assert client.ask("/-/marks.json", position=position, goal="goal")["marks"] == marks
        here = client.ask("/-/map/position.json", position=position)
        assert (here["marks"], here["lost"]) == (marks, left[position] is None)
        results = [move["result"] for move in here["moves"]]
        assert {frozenset((results[a], results[b])) for a, b in here["links"]} == {
            frozenset((a, b)) for a in results for b in results if b in oracle.neighbours(a)
        }


def test_nothing_is_called_lost_without_proof(serve, tmp_path):
    puzzle, _, left = case("room")
    client = serve(built(tmp_path, puzzle, radius=2))
    assert client.ask("/-/map.json")["lost"] == 0
    position = ".P../.B../...."
    assert not client.ask("/-/map/position.json", position=position)["marks"]

    position = "..../.BP./...."
    assert left["..../BP../...."] is None
    asked = {"position": position, "goal": "goal"}
    assert client.ask("/-/marks.json", **asked)["marks"]["..../BP../...."] == "loses"
    puzzle, _, left = case("pegs")
    (tmp_path / "pegs").mkdir()
    client = serve(built(tmp_path / "pegs", puzzle, radius=0), loss_states=1)
    marks = [client.ask("/-/marks.json", position=p, goal="goal")["marks"] for p in list(left)[:30]]
    unproved = [at for each in marks for at in each if each[at] == "farther"]
    assert unproved and all(left[at] is None for at in unproved)


@pytest.mark.parametrize("name", ["pegs", "row"])
def test_without_cycles_every_move_leads_down_and_the_lost_lie_outside(tmp_path, name):
    puzzle, oracle, left = case(name)
    with StateGraph.open(built(tmp_path, puzzle)) as graph:
        found = graph.map()
    places = {
        str(puzzle.rules.from_id(state)): place
        for state, place in zip(found.ids.tolist(), found.places.tolist(), strict=True)
    }
    assert len(set(map(tuple, places.values()))) == len(places)
    assert all(places[a][1] < places[b][1] for a in places for b in oracle.neighbours(a))
    for y in {y for _, y in places.values()}:
        layer = sorted((x, left[at] is None) for at, (x, row) in places.items() if row == y)
        assert re.fullmatch("L*w*L*", "".join("wL"[is_lost] for _, is_lost in layer))
    depths = oracle.depths(oracle.start)
    assert found.band == sum(left[at] == found.moves - depths[at] for at in depths)


def test_the_triangles_map_counts_its_layers(run, tmp_path):
    file = tmp_path / "triangle.svg"
    assert run("map", built(tmp_path, Puzzle.load("peg-triangle")), file).exit_code == 0
    assert {"2,247 lost states", "after 13 moves", "4 goal states"} <= set(texts(file))


@pytest.mark.parametrize(
    ("name", "radius", "view", "said"),
    [
        ("lunar-lockout", 0, "layout", "start"),
        ("lunar-lockout", "none", "layout", "12 lost states"),
        ("sokoban", 3, "layout", "a move that cannot"),
        ("sokoban-pushes", "none", "layout", "254 lost states"),
        ("sokoban-pushes", "none", "distances", "none"),
    ],
)
def test_a_directed_map_is_drawn_whole_or_in_part(run, tmp_path, name, radius, view, said):
    db, file = built(tmp_path, Puzzle.load(name), radius), tmp_path / "map.svg"
    assert run("map", db, file, "--view", view).exit_code == 0
    assert said in texts(file)
