import json
import shutil
from collections import Counter

import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import Rules, StateGraph
from support import G, S, at_most, error_of, positions_of, puzzles, rules_of


def rows(path, sql):
    with StateGraph.open(path) as graph:
        return graph.db.execute(sql).fetchall()


@at_most(40)
@given(st.data(), puzzles(200), st.none() | st.integers(0, 4))
def test_every_row_agrees_with_the_naive_rules(tmp_path, data, puzzle, radius):
    seeds = data.draw(st.lists(positions_of(puzzle), min_size=radius is not None, max_size=3))
    depths = puzzle.depths(*seeds, radius=radius)
    held = set(puzzle.positions() if radius is None else depths)
    around = {position: puzzle.neighbours(position) for position in held}
    edges = {frozenset((a, b)) for a in held for b in around[a] & held}
    request = {"radius": radius, "all_states": radius is None, "rules": rules_of(puzzle)}
    with StateGraph.build(tmp_path / "x.db", seeds, replace=True, **request) as graph:
        assert set(graph.db.execute("SELECT position, depth, degree, rim FROM states")) == {
            (p, depths.get(p), len(around[p]), not around[p] <= held) for p in held
        }
        moves = graph.db.execute(
            """SELECT a.position, b.position, from_row, from_col, to_row, to_col
               FROM moves JOIN states a ON a.id = source JOIN states b ON b.id = target"""
        ).fetchall()
        assert len(moves) == 2 * len(edges) == 2 * graph.info().edges
        for before, after, *ends in moves:
            assert naive.squares(before) - {tuple(ends[:2])} | {tuple(ends[2:])} == naive.squares(
                after
            )

        attributes = {
            p: {"position": p, "depth": depths.get(p), "degree": len(around[p])}
            | {
                "state_id": graph.rules.position(p).id,
                "symmetry_class": graph.rules.position(p).images()[0].id,
            }
            | {"rim": int(not around[p] <= set(held))}
            for p in held
        }
        nx_graph, ig_graph = graph.to_networkx(), graph.to_igraph()
        assert dict(nx_graph.nodes(data=True)) == {
            name: {key: value for key, value in node.items() if value is not None}
            for name, node in attributes.items()
        }
        assert {frozenset(edge) for edge in nx_graph.edges} == edges
        assert {v["name"]: v.attributes() for v in ig_graph.vs} == {
            p: {"name": p, **values} for p, values in attributes.items()
        }
        assert Counter(frozenset(ig_graph.vs[e.tuple]["name"]) for e in ig_graph.es) == Counter(
            edges
        )


@pytest.mark.slow
def test_the_classic_graph(run, classic_db):
    assert json.loads(run("info", classic_db, "--json").stdout) == {
        "rules": {"board": "8x8", "pieces": 4, "directions": 4, "jumps": "single"},
        "seeds": [],
        "radius": None,
        "states": 635_376,
        "edges": 4_411_520,
        "rim": 0,
        "format_version": 4,
        "directed": False,
    }
    assert rows(classic_db, "SELECT count(*) / 2, sum(kind = 'jump') / 2 FROM moves") == [
        (4_411_520, 175_680)
    ]
    assert dict(rows(classic_db, "SELECT degree, count(*) FROM states GROUP BY 1")) == {
        6: 8, 7: 32, 8: 253, 9: 968, 10: 4900, 11: 19264, 12: 60574, 13: 137752,
        14: 198268, 15: 156000, 16: 57357,
    }  # fmt: skip
    assert rows(classic_db, "SELECT count(DISTINCT symmetry_class) FROM states") == [(79_920,)]
    assert rows(classic_db, "SELECT row, col FROM pieces WHERE state = 142701") == [
        (4, 4),
        (4, 5),
        (5, 4),
        (6, 5),
    ]
    assert classic_db.stat().st_size <= 250_000_000


def test_a_build_makes_its_folder_and_has_a_radius_of_8(run, tmp_path):
    db = tmp_path / "new folder" / "x.db"
    built = run("build", db, "--seed", "1 1", "--board", "1x30")
    assert built.stdout == f"Built {db}: 9 states, 8 edges\n"
    assert run("build", db, "--seed", "1 30").stdout == f"Grew {db}: 18 states, 16 edges\n"


@pytest.mark.slow
def test_the_region_around_one_end_and_then_both(run, tmp_path):
    db = tmp_path / "new folder" / "x.db"
    assert run("build", db, "--seed", S).stdout == f"Built {db}: 131,815 states, 790,275 edges\n"
    assert rows(
        db,
        """SELECT count(*) / 2 FROM edges
           JOIN states a ON a.id = source JOIN states b ON b.id = target
           WHERE a.depth = 8 AND b.depth = 8""",
    ) == [(125_629,)]
    assert run("build", db, "--seed", G).stdout == f"Grew {db}: 191,870 states, 1,177,103 edges\n"


def test_a_request_already_met_writes_nothing(run, small_db):
    before = small_db.stat()
    result = run("build", small_db, "--seed", "6 5 5 4 4 5 4 4", "--radius", 2)
    assert result.stdout.startswith("Nothing to add")
    assert "never shrinks" in result.stderr
    assert (small_db.stat().st_ino, small_db.stat().st_mtime_ns) == (
        before.st_ino,
        before.st_mtime_ns,
    )


def test_a_database_remembers_its_rules_and_radius(run, tmp_path):
    db = tmp_path / "x.db"
    run("build", db, "--seed", "1 1 2 2", "--board", "9x5", "--jumps", "chain", "--radius", 1)
    grown = json.loads(run("build", db, "--seed", "9 5 9 4", "--json").stdout)
    assert (Rules(**grown["rules"]), grown["radius"]) == (Rules("9x5", 2, jumps="chain"), 1)
    assert "holds 2 pieces on 9x5" in error_of(run("build", db, "--all", "--jumps", "none"))
    assert "has 3 pieces, but 2 are in play" in error_of(run("build", db, "--seed", "1 1 2 2 3 3"))


def test_ten_pieces_take_only_the_room_of_the_states_reached(tmp_path):
    seed = "1 1 1 2 1 3 1 4 2 1 2 2 2 3 3 1 3 2 4 1"
    with StateGraph.build(tmp_path / "x.db", [seed], radius=4, rules=Rules("9x9", 10)) as graph:
        near = Counter(naive.Puzzle(["." * 9] * 9, 10).depths(seed, radius=3).values())
        assert graph.distances().counts[:4] == tuple(near.values())
        assert graph.verify().ok


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing to build"),
        (["--all", "--radius", 3], "takes no --radius"),
        (["--seed", "1 1 1 1"], "given twice"),
        (["--seeds", "missing.txt"], "cannot read missing.txt"),
    ],
)
def test_a_bad_request_creates_nothing(run, tmp_path, flags, message):
    assert message in error_of(run("build", tmp_path / "db" / "x.db", *flags))
    assert list(tmp_path.iterdir()) == []


def test_a_build_that_would_fill_the_disk_does_not_start(run, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=200_000_000))
    assert "the disk has 200 MB free" in error_of(
        run("build", tmp_path / "x.db", "--all"), status=1
    )
    assert list(tmp_path.iterdir()) == []


def test_explore_can_be_run_twice(run, tmp_path):
    tour = "explore", tmp_path / "x.db", S, G, "--radius", 2
    first, second = run(*tour).stdout.splitlines(), run(*tour).stdout.splitlines()
    assert first[0].startswith("Built") and second[0].startswith("Nothing to add")
    assert first[1:] == second[1:]
    assert {"YES: 7 moves", "Hubs by degree (exact; scope: stored graph)"} <= set(first)
    parts = json.loads(run(*tour, "--json").stdout)
    assert (parts["reach"]["moves"], parts["distances"]["counts"]) == (7, [2, 32, 267])
