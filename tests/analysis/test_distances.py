import json
from collections import Counter
from contextlib import closing
from math import comb

import networkx
import numpy as np
import pytest

from hopgraph import Rules, StateGraph, solve
from hopgraph.analysis.batches import Runner
from hopgraph.analysis.sampling import sample_pairs
from hopgraph.store import columns
from hopgraph.store.reader import Store
from support import G, S, damage, error_of


def numbers(text):
    return [int(word) for word in text.split()]


def test_from_the_seeds(run, sample_db):
    found = json.loads(run("distances", sample_db, "--json").stdout)
    assert found["counts"] == numbers("2 32 267 1427 5385 14919 32179 56137 81522")
    assert (found["scope"], found["exact"]) == ("puzzle", True)


@pytest.mark.slow
def test_from_a_position_of_the_classic_graph(run, classic_db):
    found = json.loads(run("distances", classic_db, "--from", S, "--json").stdout)
    assert found["counts"] == numbers(
        "1 16 134 715 2755 8158 19405 38053 62578 86911 102140 101516 85264 60558 36114 18292"
        " 8151 3162 1055 306 77 14 1"
    )
    assert (found["scope"], found["unreachable"]) == ("puzzle", 0)


def test_from_a_position(run, small_db):
    found = json.loads(run("distances", small_db, "--from", S, "--json").stdout)
    assert (found["counts"], found["scope"]) == ([1, 16, 134, 715], "stored")
    assert "is not held" in error_of(run("distances", small_db, "--from", G))


def test_without_seeds_the_error_names_both_flags(run, whole_db):
    assert error_of(run("distances", whole_db)).endswith("give --from or --all-pairs")


def test_table_and_csv(run, small_db):
    assert run("distances", small_db, "--csv").stdout == "moves,states\n0,1\n1,16\n2,134\n3,715\n"
    lines = run("distances", small_db).stdout.splitlines()
    assert lines[4:6] == [
        "    2     134   17.4%  " + "\u2588" * 11,
        "    3     715  100.0%  " + "\u2588" * 57,
    ]


@pytest.mark.parametrize(
    ("board", "states", "pairs"),
    [
        ("4x4", 1820, "9984 54986 181728 376906 482036 359434 150412 34778 4680 328 16 2"),
        pytest.param(
            "6x6",
            58905,
            "384384 2536560 10964128 34524262 83855804 162223136 253661156 320967076 325434348"
            " 260096160 161721832 77926185 29416164 8755138 2019922 342791 38664 2282 68",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_all_pairs_on_smaller_boards(tmp_path, board, states, pairs):
    with StateGraph.build(tmp_path / "x.db", all_states=True, rules=Rules(board)) as graph:
        found = graph.distances(all_pairs=True)
        assert (graph.info().states, graph.info().edges) == (states, numbers(pairs)[0])
    assert list(found.counts) == [0, *numbers(pairs)]
    assert solve(*found.farthest).moves == found.diameter == len(numbers(pairs))
    assert (found.scope, found.exact, found.unreachable) == ("puzzle", True, 0)


@pytest.mark.slow
def test_all_pairs_of_the_classic_graph(tmp_path):
    with StateGraph.build(tmp_path / "x.db", all_states=True) as graph:
        found = graph.distances(all_pairs=True)
        eccentricity, (best,) = graph.hubs("eccentricity"), graph.hubs("closeness", top=1).hubs
    assert list(found.counts) == numbers(
        "0 4411520 30884298 143773312 499982554 1388129012 3212046094 6374600072 11050763492"
        " 16908056248 22929639760 27549227050 29204806953 27135729600 21941861344 15377194924"
        " 9348952711 4968089520 2328450794 962869346 347589629 108152174 28562349 6140972"
        " 990812 103832 4584 44"
    )
    assert (found.diameter, found.radius, round(found.mean, 6)) == (27, 17, 11.848252)
    assert np.bincount(eccentricity.scores)[17:].tolist() == numbers(
        "13 12156 92789 171732 156996 106933 59397 26272 7876 1156 56"
    )
    assert (str(best.position), best.score) == (
        "3 3 3 6 6 3 6 6",
        pytest.approx(635_375 / 6_343_588, rel=1e-12),
    )


def test_a_symmetry_is_used_only_if_the_stored_edges_have_it(tmp_path):
    StateGraph.build(tmp_path / "x.db", all_states=True, rules=Rules("3x3", 2)).close()
    damage(tmp_path / "x.db", "DELETE FROM edges WHERE source IN (0, 2) AND target IN (0, 2)")
    with StateGraph.open(tmp_path / "x.db") as graph:
        assert graph.to_networkx().number_of_edges() == graph.info().edges - 1
        lengths = networkx.all_pairs_shortest_path_length(graph.to_networkx())
        expected = Counter(moves for a, row in lengths for b, moves in row.items() if a < b)
        assert Counter(dict(enumerate(graph.distances(all_pairs=True).counts))) == expected


def test_results_are_saved_and_not_computed_again(run, small_db, monkeypatch):
    questions = [
        ("distances", small_db, "--all-pairs"),
        ("distances", small_db, "--sample", 50),
        *(
            ("hubs", small_db, "--by", by)
            for by in ("closeness", "eccentricity", "betweenness", "pagerank")
        ),
    ]
    first = [run(*question, "--json").stdout for question in questions]
    monkeypatch.setattr(columns, "edge_runs", None)
    assert [run(*question, "--json").stdout for question in questions] == first
    with StateGraph.open(small_db) as graph:
        assert graph.db.execute("SELECT sum(pairs) FROM pair_distances").fetchone() == (
            comb(866, 2),
        )
        best = graph.db.execute(
            "SELECT position FROM centralities JOIN states ON id = state ORDER BY closeness DESC"
        ).fetchone()
    assert best == (json.loads(first[2])["hubs"][0]["position"],)


def test_a_read_only_database_is_analysed_all_the_same(run, small_db):
    before = small_db.read_bytes()
    small_db.chmod(0o444)
    result = run("distances", small_db, "--all-pairs", "--json")
    assert sum(json.loads(result.stdout)["counts"]) == comb(866, 2)
    assert result.stderr.startswith(f"Note: not saved in {small_db}: it is read-only")
    left = {*small_db.parent.iterdir()} - {*small_db.parent.glob("*.all_pairs.checkpoint")}
    assert (small_db.read_bytes(), left) == (before, {small_db})


def test_a_sample_is_labelled_seeded_and_exact_once_it_is_everything(run, small_db):
    def sampled(*flags):
        return json.loads(run("distances", small_db, "--json", "--sample", *flags).stdout)

    first, other = sampled(40), sampled(40, "--random-seed", 1)
    assert (first["exact"], first["sample"], len(first["errors"])) == (
        False,
        40,
        len(first["counts"]),
    )
    assert sampled(40) == first != other
    assert sampled(866)["exact"] is True


@pytest.mark.parametrize(
    "request_",
    [
        {"all_states": True, "rules": Rules("5x5", 3)},
        {"seeds": [S, "1 1 1 2 2 1 2 2"], "radius": 3},  # two components
    ],
)
@pytest.mark.slow
def test_intervals_cover_the_truth(tmp_path, request_):
    with StateGraph.build(tmp_path / "x.db", **request_) as graph:
        true = graph.distances(all_pairs=True)
    with closing(Store(tmp_path / "x.db")) as store, store.snapshot():
        adjacency = columns.digraph(store)
    covered, trials = Counter(), 300
    for seed in range(trials):
        found = sample_pairs(adjacency, 80, seed, 8, Runner(jobs=1))
        for moves, (pairs, error) in enumerate(zip(found.counts, found.errors, strict=True)):
            covered[moves] += abs(pairs - true.counts[moves]) <= error
        covered["mean"] += (
            abs(np.average(range(len(found.counts)), weights=found.counts) - true.mean)
            <= found.mean_error + 1e-9
        )
        within = sum(found.counts[:9]) / (sum(true.counts) + true.unreachable)
        covered["within"] += abs(within - true.within_8) <= found.within_8_error + 1e-9
    # No sample can speak for distances so rare that it holds none of them.
    common = [moves for moves, pairs in enumerate(true.counts) if pairs > sum(true.counts) / 1000]
    assert min(covered[figure] for figure in [*common, "mean", "within"]) >= 0.92 * trials
    assert covered["mean"] < trials  # or the intervals would be uselessly wide
