"""Every named query, in the plain sqlite3 shell and through `hopgraph query`, against networkx."""

import json
import random
import re
import shutil
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing

import networkx as nx
import pytest

import naive
from hopgraph import Rules, StateGraph
from hopgraph.sql import queries
from support import ROOT, S, assert_replays, error_of, puzzle_of, rules_of

FOLDER = ROOT / "queries"
NAMES = sorted(path.stem for path in FOLDER.glob("*.sql"))

# Columns from 10 up sort differently as text and as numbers.
PUZZLE = naive.Puzzle(("." * 12,) * 4, pieces=3)
SEEDS = ["2 2 2 9 2 10", "2 3 3 9 3 11", "4 1 4 2 4 3"]
DEPTHS = PUZZLE.depths(*SEEDS, radius=4)
GRAPH = nx.Graph((a, b) for a in DEPTHS for b in PUZZLE.neighbours(a) if b in DEPTHS)
SOME = [SEEDS[0], *random.Random(1).sample(sorted(DEPTHS), 8)]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("queries") / "wide.db"
    StateGraph.build(path, SEEDS, radius=4, rules=rules_of(PUZZLE)).close()
    return path


def in_shell(db, name, **parameters):
    if not shutil.which("sqlite3"):
        pytest.skip("needs the sqlite3 shell")
    script = "".join(f""".parameter set :{key} "'{text}'"\n""" for key, text in parameters.items())
    done = subprocess.run(
        ["sqlite3", "-bail", "-json", "-readonly", db],
        input=script + (FOLDER / f"{name}.sql").read_text(),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "[]")


@pytest.fixture(params=["shell", "hopgraph"])
def ask(request, db, run):
    def ask(name, **parameters):
        if request.param == "shell":
            ends = parameters.keys() & {"position", "start", "goal"}  # which must be canonical
            texts = {
                key: naive.text(naive.squares(re.sub(r"\D", " ", parameters[key]))) for key in ends
            }
            return in_shell(db, name, **parameters | texts)
        flags = [word for item in parameters.items() for word in ("-p", *item)]
        return json.loads(run("query", db, name, "--json", *flags).stdout)

    return ask


def shuffled(position):
    chance = random.Random(position)
    first, *others = sorted(naive.squares(position))
    pair, between = chance.choice([("{} {}", " "), ("({},{})", " "), ("{},{}", ";")])
    return between.join(pair.format(*square) for square in [*others, first])


def column(rows, key, value):
    return {row[key]: row[value] for row in rows}


def twins(position):
    squares = naive.squares(position)
    return frozenset(
        naive.text((5 - row if down else row, 13 - col if across else col) for row, col in squares)
        for down in (False, True)
        for across in (False, True)
    )


def move(before, after):
    (origin,) = naive.squares(before) - naive.squares(after)
    (end,) = naive.squares(after) - naive.squares(before)
    length = abs(origin[0] - end[0]) + abs(origin[1] - end[1])
    return *origin, *end, "step" if length == 1 else "jump"


def test_legal_moves(ask):
    for position in SOME:
        rows = ask("legal_moves", position=shuffled(position))
        expected = sorted((*move(position, to), to, DEPTHS[to]) for to in GRAPH[position])
        assert [tuple(row.values()) for row in rows] == expected


def test_depth_distribution(ask):
    rows = ask("depth_distribution")
    assert column(rows, "depth", "states") == Counter(DEPTHS.values())
    assert rows[-1]["running_total"] == len(DEPTHS)


def test_degree_distribution(ask):
    degrees = Counter(len(PUZZLE.neighbours(position)) for position in DEPTHS)
    assert column(ask("degree_distribution"), "degree", "states") == degrees


def test_hubs(ask):
    classes = Counter(map(twins, DEPTHS))
    best = sorted((len(PUZZLE.neighbours(min(members))) for members in classes), reverse=True)
    rows = ask("hubs", top="300")
    assert [row["degree"] for row in rows] == best[:300]
    assert len({twins(row["position"]) for row in rows}) == 300
    assert all(row["held_in_class"] == classes[twins(row["position"])] for row in rows)
    assert ask("hubs") == rows[:10]


def test_rim(ask):
    out = {position: len(PUZZLE.neighbours(position) - DEPTHS.keys()) for position in DEPTHS}
    rows = ask("rim", top="100000")
    assert column(rows, "position", "moves_out") == {p: moves for p, moves in out.items() if moves}
    assert ask("rim") == rows[:20]


def test_steps_and_jumps(ask):
    kinds = Counter(move(*edge)[-1] + "s" for edge in GRAPH.edges)
    assert ask("steps_and_jumps") == [{**kinds, "slides": 0}]


@pytest.mark.parametrize("limit", [{}, {"max_depth": "0"}, {"max_depth": "2"}])
def test_cell_occupancy(ask, limit):
    chosen = [p for p, depth in DEPTHS.items() if depth <= int(limit.get("max_depth", 4))]
    rows = ask("cell_occupancy", **limit)
    expected = Counter(square for position in chosen for square in naive.squares(position))
    assert {(row["row"], row["col"]): row["states"] for row in rows} == expected


def test_symmetry_classes(ask):
    sizes = Counter(Counter(map(twins, DEPTHS)).values())
    assert column(ask("symmetry_classes"), "members", "classes") == sizes


def test_path_to_seed(ask):
    for position in SOME:
        path = [row["position"] for row in ask("path_to_seed", position=shuffled(position))]
        assert (path[0], len(path)) == (position, DEPTHS[position] + 1)
        assert path[-1] in SEEDS
        assert nx.is_path(GRAPH, path)


def test_shortest_path_count(ask):
    rooted = nx.compose(GRAPH, nx.star_graph(["root", *SEEDS]))
    for position in SOME:
        paths = len(list(nx.all_shortest_paths(rooted, "root", position)))
        rows = ask("shortest_path_count", position=shuffled(position))
        assert rows == [{"moves": DEPTHS[position], "paths": paths}]


def test_path_counts_are_exact_on_both_sides_of_64_bits(tmp_path):
    puzzle, seed = naive.Puzzle(("." * 12,) * 12, pieces=2, jumps="none"), "1 1 1 2"
    depths, counts = puzzle.depths(seed, radius=44), {seed: 1}
    for position in sorted(depths, key=depths.get)[1:]:
        nearer = (p for p in puzzle.neighbours(position) if depths[p] < depths[position])
        counts[position] = sum(counts[p] for p in nearer)
    by_count = sorted(counts, key=counts.get)
    with StateGraph.build(tmp_path / "g.db", [seed], radius=44, rules=rules_of(puzzle)) as graph:
        for limit in 10**9, 10**18, 2**63, counts[by_count[-1]]:
            first = next(n for n, position in enumerate(by_count) if counts[position] >= limit)
            for position in by_count[first - 1 : first + 1]:
                paths = counts[position] if counts[position] < 2**63 else str(counts[position])
                expected = [{"moves": depths[position], "paths": paths}]
                assert list(graph.query("shortest_path_count", position=position)) == expected
    assert in_shell(tmp_path / "g.db", "shortest_path_count", position=position) == expected


def indexes(direction):
    columns = {
        "states": ["id", "position", "depth", "degree", "rim", "symmetry_class"],
        "edges": ["source", "target", "from_cell", "to_cell"],
        "cells": ["id", "row", "col"],
    }
    return "".join(
        f"CREATE INDEX by_{table}_{n} ON {table} "
        f"({', '.join(f'{name} {direction}' for name in names[n:] + names[:n])});"
        for table, names in columns.items()
        for n in range(len(names))
    )


EDITS = {
    "ascending indexes": indexes("ASC"),
    "descending indexes": indexes("DESC"),
    "statistics": indexes("DESC") + "ANALYZE;",
    "reversed scans": "PRAGMA reverse_unordered_selects = ON;",
    "more columns": "".join(
        f"ALTER TABLE {table} ADD COLUMN {name};"
        for table, names in [
            ("states", "source target kind moves paths value state place amount carry"),
            ("edges", "id position depth kind moves paths value state place amount carry"),
        ]
        for name in names.split()
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_no_answer_depends_on_how_the_database_is_tuned(small_db, edit):
    with closing(sqlite3.connect(small_db)) as connection:
        (far,) = connection.execute("SELECT position FROM states ORDER BY depth DESC").fetchone()
        given = {"position": far, "start": S, "goal": far}

        def answers():
            return {
                name: connection.execute(
                    query.sql, dict.fromkeys(query.optional) | given
                ).fetchall()
                for name, query in queries.every().items()
            }

        before = answers()
        connection.executescript(EDITS[edit])
        assert answers() == before
        assert [name for name in before if not before[name]] == ["losing_moves"]


@pytest.mark.parametrize("name", ["reachable", "meet_in_the_middle"])
def test_reachability_on_both_sides_of_the_limit(request, ask, name):
    start = list(nx.bfs_tree(GRAPH, SEEDS[0]))[-1]  # far out, so that paths are long
    lengths = nx.shortest_path_length(GRAPH, start)
    by_length = {length: position for position, length in sorted(lengths.items())}
    true = PUZZLE.depths(start)

    def check(goal, limit):
        given = {} if limit is None else {"max_moves": str(limit)}
        (row,) = ask(name, start=shuffled(start), goal=shuffled(goal), **given)
        most = 99 if limit is None else limit
        stored = lengths[goal] if lengths.get(goal, 100) <= most else None
        if "shell" in request.node.name:  # it has only the stored edges, and these have a rim
            verdict = None if stored is None else 1, None
        else:
            verdict = (1, true[goal]) if true[goal] <= most else (0, None)
        assert (row["reachable"], row["moves"]) == verdict
        assert (row["max_moves"], row["stored_moves"]) == (limit, stored)
        if meeting := row.get("meeting"):
            assert lengths[meeting] + nx.shortest_path_length(GRAPH, meeting, goal) == stored

    for moves in 0, 1, 4, 7, 9:
        for limit in None, moves, max(moves - 1, 0):
            check(by_length[moves], limit)
    assert SEEDS[2] not in lengths
    check(SEEDS[2], None)


@pytest.mark.parametrize("name", ["reachable", "meet_in_the_middle"])
def test_a_huge_limit_does_not_run_away(tmp_path, name):
    StateGraph.build(tmp_path / "apart.db", ["1 1", "1 5"], rules=Rules("..#..", 1)).close()
    (row,) = in_shell(tmp_path / "apart.db", name, start="1 1", goal="1 5", max_moves="9" * 18)
    assert row["reachable"] == 0


@pytest.mark.parametrize(
    "text", ["", "4 4 4 5 5 4 6", S + " 7", S + ".5", "-4 4 4 5 5 4 6 5", "words"]
)
def test_the_shell_finds_no_row_for_what_is_no_position(small_db, text):
    assert in_shell(small_db, "path_to_seed", position=text) == []


@pytest.mark.parametrize("name", [n for n in NAMES if queries.named(n).required])
def test_a_lookup_by_position_scans_no_table(small_db, name):
    """The plan has a branch for directed graphs, which alone have an index by target."""
    query = queries.named(name)
    with closing(sqlite3.connect(small_db)) as connection:

        def instructions():
            done = []
            connection.set_progress_handler(lambda: done.append(1), 1)
            (far,) = connection.execute(
                "SELECT max(position) FROM states WHERE depth = 2"
            ).fetchone()
            done.clear()
            given = {"position": far, "start": S, "goal": far, "max_moves": 2}
            assert connection.execute(query.sql, given).fetchall()
            return len(done)

        without_index = instructions()
        connection.execute("CREATE INDEX edges_by_target ON edges (target)")
        assert without_index < instructions() + 1000  # a scan of the edges takes over 10,000
        plan = connection.execute(
            "EXPLAIN QUERY PLAN " + query.sql, dict.fromkeys(query.parameters, "1")
        )
        steps = "\n".join(step for *_, step in plan)
    assert "states_by_position (position=?)" in steps
    assert not re.search(r"SCAN (states|edges|cells|a|b)\b|(states|edges) USING AUTOMATIC", steps)


DRAWN = [
    naive.Drawn("12../..*3", slides="straight", jumps="single"),
    naive.Drawn("CCB./.AB./...#", "blocks", slides="any"),
]


@pytest.mark.parametrize("drawn", DRAWN, ids=["digits", "blocks"])
def test_the_queries_where_positions_are_drawings(tmp_path, drawn):
    depths = drawn.depths(drawn.start)
    far, db = max(sorted(depths), key=depths.get), tmp_path / "drawn.db"
    legal = {position: drawn.moves(position) for position in depths}
    whole = nx.Graph({position: list(results) for position, results in legal.items()})
    with StateGraph.build(db, puzzle=puzzle_of(drawn), radius="none") as graph:

        def ask(name, **given):
            rows = list(graph.query(name, **given))
            assert not shutil.which("sqlite3") or in_shell(db, name, **given) == rows
            return rows

        moves = ask("legal_moves", position=far)
        assert sorted(row["result"] for row in moves) == sorted(whole[far])
        path = [row["position"] for row in ask("path_to_seed", position=far)]
        assert_replays(drawn, path, far, drawn.start)
        paths = len(list(nx.all_shortest_paths(whole, drawn.start, far)))
        assert ask("shortest_path_count", position=far) == [{"moves": depths[far], "paths": paths}]
        for name in "reachable", "meet_in_the_middle":
            assert ask(name, start=drawn.start, goal=far, max_moves="30")[0]["moves"] == depths[far]
        order = ["step", "slide", "jump"]
        kinds = Counter(min(legal[a][b][2], key=order.index) for a, b in whole.edges)
        assert ask("steps_and_jumps") == [{f"{kind}s": kinds[kind] for kind in order}]
        covered = Counter(s for p in depths for _, piece in drawn.read(p) for s in piece)
        assert {(r["row"], r["col"]): r["states"] for r in ask("cell_occupancy")} == covered
        assert list(graph.query("path_to_seed", position="start")) == [
            {"depth": 0, "position": drawn.start}
        ]


def test_the_list_names_every_query_within_80_columns(run):
    lines = run("query").stdout.splitlines()
    assert [line.split()[0] for line in lines[::2]] == NAMES
    assert max(map(len, lines)) <= 80
    listed = {row["name"]: row for row in json.loads(run("query", "--json").stdout)}
    assert list(listed) == NAMES
    assert listed["reachable"]["required"] == ["start", "goal"]
    assert listed["reachable"]["optional"] == ["max_moves"]


def test_the_queries_about_seeds_declare_it():
    declared = [name for name in NAMES if "-- Needs: seeds" in queries.named(name).sql]
    assert declared == ["depth_distribution", "path_to_seed", "shortest_path_count"]


@pytest.mark.parametrize("name", ["path_to_seed", "shortest_path_count"])
def test_a_query_about_seeds_says_when_there_are_none(run, whole_db, name):
    result = run("query", whole_db, name, "-p", "position", "1 1 1 2 2 1 2 2")
    assert "needs seeds, but the database has none" in error_of(result)


def test_a_query_s_text_can_be_given_to_sql(run, small_db):
    text = run("query", "--show", "hubs").stdout
    assert run("sql", small_db, text).stdout == run("query", small_db, "hubs").stdout != ""
    assert "no parameter :tpo" in error_of(run("sql", small_db, text, "-p", "tpo", 1))


@pytest.mark.parametrize("name", NAMES)
def test_show_prints_a_query_that_describes_its_parameters(run, db, name):
    text = (FOLDER / f"{name}.sql").read_text()
    assert run("query", "--show", name).stdout == run("query", db, name, "--show").stdout == text
    assert set(re.findall(r":([a-z_]+)", text)) == queries.named(name).parameters.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "there is no query 'nothing'"),
        (["legal_moves"], "give -p position VALUE"),
        (["legal_moves", "-p", "position", "11121314"], "is not held"),
        (["legal_moves", "-p", "position", "1 1"], "has 1 piece"),
        (["hubs", "-p", "top", "-1"], "top must be a whole number"),
        (["hubs", "-p", "best", "1"], "has no parameter 'best'; it takes top"),
    ],
)
def test_a_mistake_is_an_error_and_not_an_empty_result(run, small_db, arguments, message):
    assert message in error_of(run("query", small_db, *arguments))
