"""All shortest paths, against reference values and networkx."""

import csv
import json
import subprocess
import sys
from itertools import islice, pairwise
from math import comb

import networkx as nx
import pytest
from hypothesis import given, strategies as st

import hopgraph
from hopgraph import Paths, Puzzle, Rules, crossovers, paths
from hopgraph.search import engine
from support import G, S, drawn_puzzles, error_of, patterns_of, puzzle_of

CORNERS = "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8"
HARDEST = "IBBxoo/IooLDD/JAALoo/JoKEEM/FFKooM/GGHHHM"


@pytest.fixture(params=["plain", "compiled"])
def either_engine(request, monkeypatch):
    monkeypatch.setattr(engine, "plain_allowance", lambda: 10**12 * (request.param == "plain"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ((S, G), (7, 280, 48, 0)),
        (CORNERS, (24, 175_137_796, 709, 0)),
        (("--puzzle", "klotski"), (81, 256, 191, 0)),
        (("--puzzle", "rush-hour", HARDEST), (60, 907_200, 138, 25)),
        (("--puzzle", "guarini"), (16, 4_726_784, 232, 0)),
    ],
)
def test_reference_values(run, question, expected):
    found = json.loads(run("paths", *question, "--json").stdout)
    assert (found["moves"], found["count"], found["states"], len(found["bottlenecks"])) == expected


def test_a_zone_as_the_goal():
    assert paths(CORNERS[0], "/".join(["." * 8] * 5 + [".....???"] * 3)).moves == 20


@given(drawn=drawn_puzzles(), data=st.data(), is_listed=st.booleans())
def test_any_puzzle_agrees_with_networkx(either_engine, drawn, data, is_listed):
    pattern, rules = data.draw(patterns_of(drawn)), puzzle_of(drawn).rules
    depths = drawn.depths(drawn.start)
    if data.draw(st.booleans()):
        pattern = drawn.drawing(drawn.read(max(sorted(depths), key=depths.get)))
    with pytest.MonkeyPatch.context() as patch:
        if not is_listed:
            patch.setattr(crossovers, "MOST_LISTED", 0)
        found = paths(drawn.start, pattern, rules)
    graph = nx.Graph({each: list(drawn.neighbours(each)) for each in depths})
    ends = [each for each in depths if drawn.matches(each, pattern)]
    moves = min(map(depths.get, ends), default=None)
    expected = [
        tuple(path)
        for end in ends
        if depths[end] == moves
        for path in nx.all_shortest_paths(graph, drawn.start, end)
    ]
    assert (found.moves, found.count) == (moves, len(expected))
    assert sorted(tuple(map(str, path)) for path in found) == sorted(expected)
    assert found.widths == tuple(len(set(layer)) for layer in zip(*expected, strict=True))
    on_all = [each for path in expected[:1] for each in path[1:-1]]
    on_all = [each for each in on_all if all(each in path for path in expected)]
    assert list(map(str, found.bottlenecks)) == on_all
    edges = {frozenset(edge) for path in expected for edge in pairwise(path)}
    network, other = found.to_networkx(), found.to_igraph()
    assert set(map(frozenset, network.edges)) == edges
    assert {frozenset(other.vs[edge.tuple]["name"]) for edge in other.es} == edges
    assert len(network) == other.vcount() == found.states
    for before, after, kind in network.edges(data="kind"):
        assert kind in drawn.moves(before)[after][2]


def test_a_count_beyond_64_bits_is_exact_and_its_paths_are_lazy():
    # Walls keep three pieces apart, so the paths are those of each piece, shuffled together.
    rows = ["." * 6 + "#" + "." * 5 + "#" + "." * 6] * 12
    rules = Rules("\n".join(rows), 3, jumps="none")
    found = paths("1 1 1 8 1 14", "12 6 12 12 12 19", rules)
    shuffles = comb(47, 16) * comb(31, 15)
    assert found.count == shuffles * comb(16, 5) ** 2 * comb(15, 4) > 2**64
    assert len(set(islice(found, 5))) == 5


def test_a_count_of_thousands_of_digits_is_printed(run, monkeypatch):
    huge = Paths(10**5000, None, None, Rules().goal(G), [[0], [1]])
    monkeypatch.setattr(hopgraph, "paths", lambda *ends, **options: huge)
    assert f'"count": 1{"0" * 5000},' in run("paths", S, G, "--json").stdout
    assert run("paths", S, G).stdout.startswith("100" + ",000" * 1666)
    assert "000 shortest paths" in repr(huge)


def test_a_small_question_loads_nothing_heavy():
    code = f"""import sys, hopgraph.cli
hopgraph.cli.cli(["paths", "{S}", "{G}", "--list", "2"], standalone_mode=False)
sys.exit("numpy" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.startswith("280 shortest paths of 7 moves")


def test_the_export_holds_every_path(run, tmp_path):
    run("paths", S, G, "--export", tmp_path / "all.graphml")
    graph = nx.read_graphml(tmp_path / "all.graphml")
    assert (len(graph), len(list(nx.all_shortest_paths(graph, S, G)))) == (48, 280)
    assert (graph.nodes[G]["state_id"], graph.nodes[G]["moves"]) == ("25245", 7)
    assert "cannot tell the format" in error_of(run("paths", S, G, "--export", "all.png"))


def test_no_path_and_no_budget(run, tmp_path):
    result = run("paths", S, G, "--max-moves", 6, "--json", "--export", tmp_path / "none.dot")
    found = json.loads(result.stdout)
    assert (found["moves"], found["count"], found["reason"]) == (None, 0, "too far")
    assert not (tmp_path / "none.dot").exists()
    result = run("paths", S, G, "--max-states", 100, "--json")
    assert result.stdout == run("solve", S, G, "--max-states", 100, "--json").stdout
    assert "raise --max-states" in error_of(result, 1)


def test_listed_paths_as_csv(run):
    rows = list(csv.reader(run("paths", S, G, "--list", 2, "--csv").stdout.splitlines()))
    assert (len(rows), rows[1], rows[-1]) == (17, ["1", "0", S], ["2", "7", G])


def test_the_sample_explained(run, sample_db):
    found = json.loads(run("solve", S, G, "--max-moves", 8, "--explain", "--json").stdout)
    both, one_way = found["explain"]["bidirectional"], found["explain"]["bfs"]
    assert both["visited"] == found["visited"] == 3868
    assert both["meeting"] == found["path"][both["met_at"]]
    assert [each["states"] for each in one_way["layers"][:7]] == [
        1,
        16,
        134,
        715,
        2755,
        8158,
        19405,
    ]
    assert sum(each["states"] for each in both["layers"][:-1]) == 1728
    assert json.loads(run("reach", sample_db, S, G, "--json").stdout)["visited"] == 1728 + 689


@given(drawn=drawn_puzzles(), data=st.data())
def test_explained_layers_are_the_true_ones(drawn, data):
    rules, goal = puzzle_of(drawn).rules, data.draw(st.sampled_from(drawn.positions()))
    found = hopgraph.explain(drawn.start, goal, rules)
    depths = {"start": drawn.depths(drawn.start), "goal": drawn.depths(goal)}
    for method, trace in vars(found).items():
        assert trace.visited == hopgraph.solve(drawn.start, goal, rules, method=method).visited
        assert trace.moves == depths["start"].get(goal)
        for side, moves, states in trace.layers[: -1 if trace.moves else None]:
            assert states == list(depths[side].values()).count(moves)
        if trace.meeting:
            from_ends = [each[str(trace.meeting)] for each in depths.values()]
            assert from_ends == [trace.met_at, trace.moves - trace.met_at]


def test_an_explanation_survives_the_budget(run):
    result = run("solve", S, G, "--explain", "--max-states", 5000)
    assert result.exit_code == 0 and "One way: 3,621 states, and then" in result.stdout
    result = run("solve", S, G, "--explain", "--max-states", 500)
    assert result.exit_code == 1 and "From both ends: 301 states, and then" in result.stdout
    klotski = Puzzle.load("klotski")
    assert hopgraph.explain(klotski.start, klotski.goal).bfs.moves == 81


@pytest.mark.parametrize("command", ["solve", "reach"])
def test_pairs_as_csv(run, small_db, command):
    words = [command, *[small_db] * (command == "reach"), "--pairs", "-", "--max-moves", 6, "--csv"]
    rows = list(csv.reader(run(*words, input=f"{S} {G}\n{S} {S}\n").stdout.splitlines()))
    assert [row[:5] for row in rows] == [
        ["start", "goal", "reachable", "moves", "reason"],
        [S, G, "False", "", "too far"],
        [S, S, "True", "0", ""],
    ]
