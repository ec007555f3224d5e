"""Numbers of shortest paths: saved, exported, and in the query `levels`. And SQL's path()."""

import csv
import json
import sqlite3
from contextlib import closing
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from hopgraph import InputError, Puzzle, Rules, StateGraph
from hopgraph.search.budget import Budget
from hopgraph.search.solver import Solver
from hopgraph.sql import queries
from hopgraph.sql.distance_cache import DistanceCache
from support import G, S, damage, error_of

GRAPHS = {
    "symmetric goal": {"puzzle": Puzzle(start="oo./.../...", goal="???/?o?/???", jumps="single")},
    "goal with one mirror": {
        "puzzle": Puzzle(start="oo../..../....", goal="????/.??./.??.", jumps="single")
    },
    "lopsided goal": {"puzzle": Puzzle(start="oo./.../...", goal=".../.../.oo", jumps="single")},
    "one-way": {"puzzle": "toads-and-frogs"},
    "free moves": {"puzzle": "sokoban-pushes"},
    "python": {"puzzle": "jugs"},
    "python, reversible": {"puzzle": "missionaries"},
}


@pytest.fixture(scope="module", params=GRAPHS)
def graph(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("levels") / "g.db"
    with StateGraph.build(path, **GRAPHS[request.param]) as built:
        yield built


def values(rows):
    return [tuple(row.values()) for row in rows]


def counted(graph):
    """Each state's moves to the goal and its shortest paths, by listing them all."""
    turned = graph.to_networkx().to_directed().reverse()
    won = values(graph.sql("select position(state) from hopgraph_goals"))
    turned.add_edges_from(("end", goal) for (goal,) in won)
    lengths = nx.shortest_path_length(turned, "end")
    return {
        name: (moves - 1, len(list(nx.all_shortest_paths(turned, "end", name))))
        for name, moves in lengths.items()
        if moves
    }


def test_saved_and_exported_counts_are_those_of_networkx(graph, tmp_path):
    graph.distances(to="goal", save="goal")
    rows = values(graph.sql("select position(state), moves, paths from saved_distances"))
    assert {name: (moves, paths) for name, moves, paths in rows} == (true := counted(graph))
    assert graph.verify().ok
    graph.export(tmp_path / "s.csv", states=True, to="goal")
    with (tmp_path / "s.csv").open() as file:
        exported = {row["position"]: row["paths"] for row in csv.DictReader(file)}
    assert exported == dict.fromkeys(exported, "") | {name: str(n) for name, (_, n) in true.items()}


def test_levels_has_one_start_for_each_class_only_if_the_goal_is_symmetric(graph):
    true, classes = counted(graph), {}
    images = {name: list(map(str, graph.rules.position(name).images())) for name in true}
    won = {name for name in true if true[name][0] == 0}
    is_symmetric = all(won.issuperset(images[name]) for name in won)
    for name, numbers in true.items():
        classes.setdefault((images[name][0] if is_symmetric else name, *numbers), []).append(name)
    every = {
        (min(names, key=lambda name: graph.rules.position(name).id), *key[1:], len(names))
        for key, names in classes.items()
    }
    rows = values(graph.query("levels"))
    assert sorted(rows) == sorted(row for row in every if row[1])
    assert rows == sorted(rows, key=lambda row: (-row[1], row[2]))
    assert values(graph.query("levels", top=2)) == rows[:2]
    for moves, paths in (0, 1), rows[0][1:3], (99, 1):
        found = values(graph.query("levels", moves=moves, paths=paths))
        assert set(found) == {row for row in every if row[1:3] == (moves, paths)}


def test_mirror_images_that_tie_by_chance_are_two_levels(tmp_path):
    """Both are 2 moves from the goal by one path, but no symmetry keeps the goal in place."""
    with StateGraph.build(tmp_path / "g.db", all_states=True, rules=Rules("3x5", 1)) as graph:
        assert values(graph.query("levels", to="1 2", moves=2, paths=1)) == [
            ("1 4", 2, 1, 1),
            ("3 2", 2, 1, 1),
        ]
        assert values(graph.query("levels", to="2 3", moves=3)) == [("1 1", 3, 3, 4)]


def test_levels_takes_no_end_that_free_moves_could_finish(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="sokoban-pushes") as graph:
        with pytest.raises(InputError, match="needs the puzzle's goal where moves are free"):
            graph.query("levels", to="start")
        query = queries.named("levels")
        given = dict.fromkeys(query.optional) | {"to": str(graph.puzzle.start), "moves": 0}
        assert not graph.db.execute(query.sql, given).fetchall()


@pytest.mark.parametrize("form", ["--csv", "--json"])
@pytest.mark.parametrize("puzzle", ["rush-hour", "jugs"])
def test_solve_reads_the_levels(run, tmp_path, puzzle, form):
    run("build", tmp_path / "g.db", "--puzzle", puzzle)
    pack = run("query", tmp_path / "g.db", "levels", "-p", "moves", 3, "-p", "top", 2, form).stdout
    solved = run("solve", "--puzzle", puzzle, "--starts", "-", "--jobs", 1, "--json", input=pack)
    assert [json.loads(line)["moves"] for line in solved.stdout.splitlines()] == [3, 3]


def test_part_of_a_puzzle_has_levels_only_around_its_seeds(run, small_db):
    with StateGraph.open(small_db) as graph:
        assert sum(row["twins"] for row in graph.query("levels", moves=3)) == 715
        rim = next(graph.query("levels", to=S))["position"]
    assert "holds only part" in error_of(run("query", small_db, "levels", "-p", "to", rim))
    with closing(sqlite3.connect(small_db)) as shell:
        query = queries.named("levels")
        assert not shell.execute(query.sql, dict.fromkeys(query.optional) | {"to": rim}).fetchall()


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_counts_are_exact_at_any_size(tmp_path, kind):
    """Each of 45 diamonds in a row triples the count."""
    edges = [e for n in range(45) for way in "abc" for e in pairwise([n + 1, f"{n}{way}", n])]
    true = [3**n if 3**n < 2**63 else str(3**n) for n in range(46)]
    with StateGraph.from_graph(tmp_path / "g.db", kind(edges)) as graph:
        graph.distances(to=0, save="end")
        saved = graph.sql("select paths from saved_distances where moves % 2 = 0 order by moves")
        assert [row["paths"] for row in saved] == true and graph.verify().ok
        graph.export(tmp_path / "s.npz", states=True, to=0)
        assert str(3**45) in np.load(tmp_path / "s.npz")["paths"]
        listed = {row["position"]: row["paths"] for row in graph.query("levels", to=0)}
        assert (listed["37"], listed["38"], listed["45"]) == (3**37, None, None)
        with pytest.raises(InputError, match="no goal and no seeds"):
            graph.query("levels")


def test_a_wrong_count_is_noticed(run, small_db):
    run("distances", small_db, "--from", S, "--save", "s")
    with closing(sqlite3.connect(small_db)) as connection, connection:
        connection.execute("update saved_distances set paths = 9 where moves = 1")
    assert "has been edited" in error_of(run("export", small_db, small_db.with_suffix(".dot")))
    damage(small_db, "select 1")
    assert "differ from fresh ones" in run("verify", small_db).stdout


@pytest.mark.parametrize("way", [1, -1], ids=["to one end", "from one end"])
def test_a_column_of_paths_is_shortest_and_shares_its_searches(graph, monkeypatch, way):
    searches, between = [], Solver.between
    monkeypatch.setattr(Solver, "between", lambda *a: searches.append(1) or between(*a))
    ((end,),) = values(graph.sql("select id from states where depth = 3 limit 1"))
    pairs = [
        (state, end)[::way] for (state,) in values(graph.sql("select id from states limit 70"))
    ]
    with StateGraph.open(graph.path) as fresh:  # which has no Python code, only stored edges
        cache = DistanceCache(fresh.rules, Budget(10**6), first_ball=0)
        answers = [(cache.path(*pair), cache.distance(*pair)) for pair in pairs]
    if not (graph.rules.model and graph.rules.model.freely_changed):
        assert len(searches) < len(pairs) / 2
    for pair, (path, moves) in zip(pairs, answers, strict=True):
        start, goal = map(graph.rules.from_id, pair)
        assert moves == graph.reach(start, goal).moves
        assert bool(path) == (moves is not None)
        if moves:
            assert (path[0], path[-1], len(path)) == (start, goal, moves + 1)
            for before, after in pairwise(path.stops):
                assert after in [move.result for move in graph.rules.moves(before)]


def test_a_path_goes_past_the_stored_states(run, small_db):
    sql = "select count(*), path(null, 1), path(:a, :a) from json_each(path(:a, :b))"
    with StateGraph.open(small_db) as graph:
        assert values(graph.sql(sql, {"a": S, "b": G})) == [(8, None, f'["{S}"]')]
    with StateGraph.build(small_db, puzzle="toads-and-frogs", replace=True) as graph:
        assert values(graph.sql("select path('goal', 'start')")) == [(None,)]


@pytest.mark.slow
def test_the_reference_values_of_the_eight_puzzle(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="eight-puzzle") as graph:
        graph.distances(to="goal", save="goal")
        sql = """select sum(moves = 20), sum(moves = 20 and paths = 1), sum(paths), max(paths)
                 from saved_distances"""
        assert values(graph.sql(sql)) == [(16_993, 9_756, 500_881, 64)]
        assert sum(row["twins"] for row in graph.query("levels", moves=20, paths=1)) == 9_756
