import json

import networkx
import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import StateGraph, solve
from hopgraph.graph.reach import VIAS
from support import G, S, assert_replays, damage, error_of, positions_of, puzzles, rules_of


@given(st.data(), puzzles(), st.none() | st.integers(0, 4), st.none() | st.integers(0, 7))
def test_every_adjacency_agrees_with_the_solver_and_with_networkx(
    tmp_path, data, puzzle, radius, limit
):
    rules, anywhere = rules_of(puzzle), positions_of(puzzle)
    seeds = data.draw(st.lists(anywhere, min_size=1, max_size=3))
    held = sorted(puzzle.positions() if radius is None else puzzle.depths(*seeds, radius=radius))
    region = networkx.Graph({p: puzzle.neighbours(p) for p in held}).subgraph(held)
    ends, held_ends = (
        data.draw(st.tuples(anywhere, anywhere)),
        data.draw(st.tuples(*[st.sampled_from(held)] * 2)),
    )
    inside = networkx.single_source_shortest_path_length(region, held_ends[0], limit).get(
        held_ends[1]
    )
    request = {"radius": radius, "all_states": radius is None, "rules": rules, "replace": True}
    with StateGraph.build(tmp_path / "x.db", seeds, **request) as graph:
        for via in VIAS:
            found = graph.reach(*ends, max_moves=limit, via=via)
            assert (found.moves, found.scope) == (
                solve(*ends, rules, max_moves=limit).moves,
                "puzzle",
            )
            assert radius is not None or found.expanded_rules == 0
            if found:
                assert_replays(puzzle, found.path, *ends)
            stored = graph.reach(*held_ends, max_moves=limit, via=via, stored_only=True)
            assert (stored.moves, stored.scope, stored.expanded_rules) == (inside, "stored", 0)
            assert not stored or networkx.is_path(region, list(map(str, stored.path)))


@pytest.mark.slow
@given(positions_of(naive.Puzzle()), positions_of(naive.Puzzle()))
def test_the_classic_graph_needs_no_rules(classic_db, start, goal):
    with StateGraph.open(classic_db) as graph:
        found = graph.reach(start, goal, max_moves=10)
    assert (found.moves, found.expanded_rules) == (solve(start, goal, max_moves=10).moves, 0)
    assert (found.expanded_stored > 0) == (start != goal)


def test_a_shortest_path_may_leave_the_region(tmp_path):
    ends = "3 3 5 5 6 4 7 2", "4 8 5 3 5 7 7 3"
    with StateGraph.build(tmp_path / "x.db", [S]) as graph:
        found = graph.reach(*ends)
        assert found.moves == 8
        assert min(found.expanded_stored, found.expanded_rules) > 0
        assert graph.reach(*ends, stored_only=True, max_moves=8).reason == "too far"
        assert graph.reach(*ends, stored_only=True, max_moves=None).moves == 9


def test_both_ends_may_lie_far_outside(run, small_db):
    ends = "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8"
    assert (
        json.loads(run("reach", small_db, *ends, "--max-moves", "none", "--json").stdout)["moves"]
        == 24
    )
    assert "'1 1 1 2 2 1 2 2' is not held" in error_of(
        run("reach", small_db, *ends, "--stored-only")
    )


@pytest.mark.parametrize("via", VIAS)
def test_each_route_answers_from_the_stored_edges(small_db, via):
    with StateGraph.open(small_db) as graph:
        start = graph.rules.position(S)
        goal = graph.rules.moves(start)[0].result
        assert graph.reach(start, goal, via=via, stored_only=True).moves == 1
        ends = start.id, goal.id
        damage(small_db, f"DELETE FROM edges WHERE source IN {ends} AND target IN {ends}")
        assert graph.reach(start, goal, via=via, stored_only=True).moves > 1


def test_json_and_pairs(run, sample_db):
    lines = run("reach", sample_db, "--pairs", "-", "--json", input=f"{S} {G}\n{G} {G}").stdout
    first, second = map(json.loads, lines.splitlines())
    of_solve = ["reachable", "moves", "path", "reason", "visited", "scope", "max_moves"]
    assert list(first) == [*of_solve, "expanded_stored", "expanded_rules", "steps"]
    assert (first["moves"], first["path"][0], first["path"][-1], second["moves"]) == (7, S, G, 0)


def test_the_budget_is_never_a_no(run, sample_db):
    assert "--max-states" in error_of(run("reach", sample_db, S, G, "--max-states", 100), status=1)


@pytest.mark.parametrize(
    ("via", "stray"),  # igraph and networkx load only the rows that lead to a greater id
    [*((via, "id + 1e12") for via in VIAS), ("sqlite", "-1 - id"), ("arrays", "-1 - id")],
)
def test_a_stray_edge_is_damage_and_never_reaches_a_kernel(run, small_db, via, stray):
    damage(small_db, f"INSERT INTO edges SELECT id, {stray}, 0, 0, 0 FROM states WHERE depth = 1")
    far = "1 1 1 8 8 1 8 8"
    assert "is damaged" in error_of(run("reach", small_db, S, far, "--via", via))
