import json
import sqlite3
from collections import Counter
from contextlib import closing
from math import comb

import igraph
import networkx
import numpy as np
import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import Rules, StateGraph
from hopgraph.analysis import betweenness
from hopgraph.analysis.twins import Twins
from hopgraph.arrays import Adjacency, Digraph
from support import S, at_most, error_of, positions_of, puzzles, rules_of


def assert_measures_agree(graph, puzzle, held):
    """Hold every measure against networkx and igraph, on a graph made by the naive rules."""
    region = networkx.Graph({p: puzzle.neighbours(p) for p in held}).subgraph(held).copy()
    other = igraph.Graph.from_networkx(region, vertex_attr_hashable="name")
    lengths = dict(networkx.all_pairs_shortest_path_length(region))
    eccentricity = {p: max(row.values()) for p, row in lengths.items()}
    scale = 2 / max((len(held) - 1) * (len(held) - 2), 1)
    expected = [
        ("degree", {p: len(puzzle.neighbours(p)) for p in held}),
        ("closeness", networkx.closeness_centrality(region)),
        ("betweenness", networkx.betweenness_centrality(region)),
        ("eccentricity", eccentricity),
        *(
            (by, dict(zip(other.vs["name"], scores, strict=True)))
            for by, scores in [
                ("betweenness", np.array(other.betweenness()) * scale),
                ("eccentricity", other.eccentricity()),
                ("pagerank", other.pagerank()),
            ]
        ),
        # networkx.pagerank itself needs SciPy; this is its matrix, solved directly.
        ("pagerank", dict(zip(region, stationary(networkx.google_matrix(region)), strict=True))),
    ]
    for by, scores in expected:
        found = graph.hubs(by, top=len(held), grouped=False)
        assert {str(hub.position): hub.score for hub in found.hubs} == pytest.approx(
            scores, abs=1e-9
        )
        ranked = [hub.score for hub in found.hubs]
        assert ranked == pytest.approx(sorted(ranked, reverse=by != "eccentricity"), abs=1e-9)
        assert sum(hub.twins for hub in graph.hubs(by, top=len(held)).hubs) == len(held)

    pairs = graph.distances(all_pairs=True)
    counts = Counter(moves for a, row in lengths.items() for b, moves in row.items() if a < b)
    assert Counter(dict(enumerate(pairs.counts))) == counts
    assert pairs.unreachable == comb(len(held), 2) - counts.total()
    assert (pairs.diameter, pairs.radius) == (
        max(eccentricity.values()),
        min(eccentricity.values()),
    )
    assert lengths[str(pairs.farthest[0])][str(pairs.farthest[1])] == pairs.diameter
    return pairs


def stationary(matrix):
    return np.linalg.solve(np.eye(len(matrix)) - matrix.T + 1, np.ones(len(matrix)))


@at_most(25)
@given(st.data(), puzzles(most_states=150), st.none() | st.integers(0, 4))
def test_every_measure_on_random_regions(tmp_path, data, puzzle, radius):
    seeds = data.draw(st.lists(positions_of(puzzle), min_size=1, max_size=3))
    held = puzzle.positions() if radius is None else list(puzzle.depths(*seeds, radius=radius))
    request = {"radius": radius, "all_states": radius is None, "rules": rules_of(puzzle)}
    with StateGraph.build(tmp_path / "x.db", seeds, replace=True, **request) as graph:
        assert_measures_agree(graph, puzzle, held)


def test_every_measure_on_a_corridor_more_than_255_moves_long(tmp_path):
    turns = ["#" * 21 + ".", "." + "#" * 21]
    snake = ["." * 22 if row % 2 == 0 else turns[row // 2 % 2] for row in range(23)]
    puzzle = naive.Puzzle(snake, pieces=1)
    with StateGraph.build(tmp_path / "x.db", all_states=True, rules=rules_of(puzzle)) as graph:
        assert assert_measures_agree(graph, puzzle, puzzle.positions()).diameter == 274


@pytest.mark.slow
def test_every_measure_on_a_graph_more_than_255_moves_across(tmp_path):
    turns = ["#" * 18 + ".", "." + "#" * 18]
    snake = ["." * 19 if row % 2 == 0 else turns[row // 2 % 2] for row in range(19)]
    puzzle, seed = naive.Puzzle(snake, pieces=2, jumps="none"), "1 1 1 2"
    rules = rules_of(puzzle)
    with StateGraph.build(tmp_path / "x.db", [seed], radius=1000, rules=rules) as graph:
        found, other = graph.distances(all_pairs=True), graph.to_igraph()
        assert found.diameter == 394
        assert graph.hubs("eccentricity").scores[::97].tolist() == other.eccentricity(
            other.vs[::97]
        )

    # The same length, thin enough for networkx: two pieces kept together by a chain of seeds.
    line = [rules.from_id(v) for v in other.get_shortest_path(seed, "19 1 19 2")]
    with StateGraph.build(tmp_path / "y.db", line, radius=0) as graph:
        assert assert_measures_agree(graph, puzzle, list(map(str, line))).diameter == 394


def test_ties_on_degree_on_a_small_board(run, whole_db):
    puzzle = naive.Puzzle(["...."] * 4)
    merits = [Counter(puzzle.depths(each, radius=2).values()) for each in puzzle.positions()]
    ranked = sorted(((merit[1], merit[2]) for merit in merits), reverse=True)
    found = json.loads(run("hubs", whole_db, "--ungrouped", "--top", 30, "--json").stdout)
    assert [(hub["score"], hub["two_away"]) for hub in found["hubs"]] == ranked[:30]
    assert found["tied"] == sum(degree == ranked[0][0] for degree, _ in ranked)


@pytest.mark.slow
def test_ties_on_degree_are_counted_and_broken(run, classic_db):
    found = json.loads(run("hubs", classic_db, "--json").stdout)
    assert (found["tied"], found["scope"], found["exact"]) == (57_357, "puzzle", True)
    two_away = [
        Counter(naive.Puzzle().depths(hub["position"], radius=2).values())[2]
        for hub in found["hubs"]
    ]
    assert [hub["two_away"] for hub in found["hubs"]] == two_away == sorted(two_away, reverse=True)
    assert len({Rules().position(hub["position"]).images()[0] for hub in found["hubs"]}) == 10


def test_the_tie_break_looks_at_every_contender(run, small_db):
    puzzle = naive.Puzzle()
    sizes = {p: Counter(puzzle.depths(p, radius=2).values()) for p in puzzle.depths(S, radius=3)}
    best = sorted(((size[1], size[2]) for size in sizes.values()), reverse=True)
    hubs = json.loads(run("hubs", small_db, "--top", 30, "--json").stdout)["hubs"]
    assert [(hub["score"], hub["two_away"]) for hub in hubs] == best[:30]
    tied = sum(degree == 16 for degree, _ in best)
    assert f"{tied} states tie at degree 16" in run("hubs", small_db).stdout


def test_twins_are_listed_once_unless_ungrouped(run, tmp_path):
    run("build", tmp_path / "x.db", "--all", "--board", "3x3", "--pieces", 1)
    question = "hubs", tmp_path / "x.db", "--csv"
    assert (
        run(*question).stdout == "position,score,twins,two_away\n2 2,4,1,4\n1 2,3,4,3\n1 1,2,4,3\n"
    )
    assert len(run(*question, "--ungrouped").stdout.splitlines()) == 1 + 9


def test_sampled_betweenness_says_so_and_its_errors_cover_the_truth(run, small_db):
    with StateGraph.open(small_db) as graph:
        true = graph.hubs("betweenness", top=20)
        covered = []
        for seed in range(40):
            found = graph.hubs("betweenness", top=866, sample=100, random_seed=seed)
            estimates = {hub.position: hub for hub in found.hubs}
            covered += (
                abs(estimates[h.position].score - h.score) <= estimates[h.position].error
                for h in true.hubs
            )
        assert np.mean(covered) >= 0.93
        assert (found.exact, found.sample, found.saved) == (False, 100, False)
        assert graph.hubs("betweenness", top=20) == true  # the exact scores were not overwritten
    text = " ".join(run("hubs", small_db, "--by", "betweenness", "--sample", 20).stdout.split())
    assert "estimated from 20 sources" in text
    assert "within the error" in text


@pytest.mark.parametrize(("size", "is_quick"), [(100_000, True), (100_001, False)])
def test_exact_betweenness_is_quick_up_to_ten_billion_edge_visits(size, is_quick):
    ring = Adjacency.of_edges(size, np.arange(size), np.roll(np.arange(size), 1))
    assert betweenness.is_quick(Digraph(ring, ring.transposed()), Twins.none(size)) == is_quick


def test_betweenness_is_sampled_where_exact_would_be_slow(small_db, monkeypatch):
    monkeypatch.setattr(betweenness, "is_quick", lambda graph, twins: False)
    with StateGraph.open(small_db) as graph:
        assert graph.hubs("betweenness").sample == 500
        assert graph.hubs("betweenness", exact=True).exact


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sample", 5], "--sample goes with betweenness"),
        (["--exact", "--sample", 5], "exclude each other"),
    ],
)
def test_flags_that_do_not_fit(run, small_db, flags, message):
    assert message in error_of(run("hubs", small_db, *flags))


@pytest.mark.parametrize(
    "damage", ["twin_of = -5", "pagerank = 'x'", "state = -state - 1", "pagerank = NULL"]
)
def test_garbled_saved_scores_are_computed_again(small_db, damage):
    with StateGraph.open(small_db) as graph:
        first = graph.hubs("pagerank")
        with closing(sqlite3.connect(small_db)) as db, db:
            db.execute(f"UPDATE centralities SET {damage} WHERE state % 7 = 0")
        assert graph.hubs("pagerank") == first


def test_the_tie_break_in_a_puzzle_too_large_for_a_byte_a_state(tmp_path):
    puzzle, seed = naive.Puzzle(["." * 9] * 9, 10), "1 1 1 2 1 3 1 4 2 1 2 2 2 3 3 1 3 2 4 1"
    with StateGraph.build(tmp_path / "x.db", [seed], radius=2, rules=rules_of(puzzle)) as graph:
        (hub,) = graph.hubs(top=1).hubs
    sizes = Counter(puzzle.depths(str(hub.position), radius=2).values())
    assert (hub.score, hub.two_away) == (sizes[1], sizes[2])
