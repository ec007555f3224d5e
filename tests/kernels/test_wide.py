"""Puzzles that have too many states for 64-bit ids."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from unittest import mock

import numpy as np
import pytest
from hypothesis import Phase, given, settings, strategies as st

import hopgraph
import naive
from hopgraph import BudgetError, DatabaseError, InputError, Puzzle, Rules, StateGraph, crossovers
from hopgraph.kernels import rewrite_tables
from hopgraph.questions import replay
from oracle import allowance, assert_same_answers, assert_same_graph
from support import damage, error_of

TILES = "12345/6789A/BCDEF/GHIJK/LMNO."
SOKOBAN = {"walk": "P. > .P", "push": "PB. > .PB"}
ROWS_OF_BOXES = ("#" + "*" * 30 + "#\n") * 2 + "#" * 32
TOUR = {"start": "/".join(["P" + "." * 7, *["." * 8] * 7]), "moves": {"hop": "P. > xP"}}
TOUR["directions"] = "knight"


@st.composite
def dealt(draw, side, pieces):
    """A square board with these pieces in random places. A piece is a drawing, or a wall."""
    random, marks = draw(st.randoms(use_true_random=True)), {}
    for piece in pieces:
        own = {square: mark for square, mark in naive.marks_of(piece).items() if mark != "."}
        for _ in range(200):  # a piece that finds no room is left out
            down, right = random.randrange(side), random.randrange(side)
            placed = {(row + down, col + right): mark for (row, col), mark in own.items()}
            if max(map(max, placed)) <= side and not placed.keys() & marks.keys():
                marks |= placed
                break
    lines = range(1, side + 1)
    return "/".join("".join(marks.get((row, col), ".") for col in lines) for row in lines)


CARS = [(m * 2 if n % 2 else f"{m}/{m}") for n, m in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ")]
BLOCKS = [
    shape.replace("o", m)
    for m, shape in zip("ABCDEFGHIJKLMNOPQR", ["o", "oo", "o/o"] * 6, strict=True)
]
FAMILIES = {
    "hops": dealt(5, "aabbcdefghijklmnopq#*").map(lambda s: naive.Drawn(s, jumps="chain")),
    "blocks": dealt(6, BLOCKS[::-1]).map(
        lambda s: naive.Drawn(s, "blocks", "".join(sorted(set(s) - set("./PQR"))), slides="any")
    ),
    "vehicles": dealt(9, CARS).map(lambda s: naive.Drawn(s, "vehicles", slides="straight")),
    "sokoban": dealt(9, "P" + "B" * 22 + "##").map(lambda s: naive.Rewritten(s, SOKOBAN)),
    "pushes": dealt(9, "P" + "B" * 42).map(lambda s: naive.Rewritten(s, SOKOBAN, ["walk"])),
    "captures": dealt(9, "oooxx" * 3).map(
        lambda s: naive.Rewritten(s, {"take": ["ox. > ..o", "xo. > ..x"], "join": "oo. > ..o"})
    ),
}


SLIDING = "blocks", "vehicles"  # their kernels take long to compile, and no other test needs them


@pytest.mark.parametrize(
    "family",
    [pytest.param(each, marks=[pytest.mark.slow] * (each in SLIDING)) for each in FAMILIES],
)
@settings(max_examples=2, phases=[Phase.generate])
@given(data=st.data())
def test_random_wide_puzzles_agree_with_the_naive_ones(tmp_path, family, data):
    oracle = data.draw(FAMILIES[family])
    puzzle, radius = Puzzle(**oracle.keys), 5 if family == "sokoban" else 2
    assert not puzzle.rules.has_rank
    radius -= family in ("blocks", "vehicles", "pushes")  # which are slow to play naively
    assert_same_answers(oracle, puzzle, radius)
    assert_same_graph(oracle, puzzle, radius, tmp_path / "w.db")


def rows_of(graph, statement):
    return [tuple(row.values()) for row in graph.sql(statement)]


def enlarged(drawing):
    """The drawing, walled off in the corner of a board that has 2,000 more empty squares."""
    rows = [(row + "#").ljust(50, "#") for row in drawing.split("/")]
    return "/".join([*rows, "#" * 50, *["." * 50] * 40])


def test_a_small_puzzle_on_a_large_board_has_the_same_graph(tmp_path):
    def graph_of(name, start):
        with StateGraph.build(tmp_path / name, puzzle=Puzzle(start=start), radius="none") as graph:
            edges = rows_of(
                graph,
                "select a.position, b.position as after, a.depth, from_row, from_col, to_row "
                "from moves join states a on a.id = source join states b on b.id = target",
            )
            return graph.rules.has_rank, graph.distances().counts, set(edges)

    has_rank, counts, edges = graph_of("small.db", "abcd/ef#./####")
    larger = {(enlarged(a), enlarged(b), *rest) for a, b, *rest in edges}
    assert has_rank
    assert len(edges) > 10
    assert graph_of("large.db", enlarged("abcd/ef#./####")) == (False, counts, larger)


def test_reference_layers():
    tiles = 1, 2, 4, 10, 26, 64, 159, 366, 862, 1904, 4538, 10238, 24098, 53186, 123435, 268416
    assert hopgraph.layers(Puzzle.load("twenty-four-puzzle").goal, radius=15).counts == tiles
    assert hopgraph.layers(Puzzle(**TOUR).start, radius=6).counts == (1, 2, 10, 50, 268, 1268, 5834)


def test_informed_search_solves_the_24_puzzle():
    puzzle = Puzzle.load("twenty-four-puzzle")
    found = hopgraph.paths(puzzle.start, puzzle.goal)
    assert found.moves == 28
    assert hopgraph.replay(next(iter(found)).to_text("lurd"), puzzle.start, puzzle.goal).solved
    assert hopgraph.solve(TILES.replace("12", "21"), puzzle.goal).proof == "parity"
    assert puzzle.rules.model.registry.size < 1000  # the searches have not left their states here


def test_a_search_that_outgrows_its_registry_is_the_same_search(monkeypatch):
    tiles, goal = Puzzle.load("twenty-four-puzzle").rules, "?" * 12 + "." + "?" * 11 + "O"
    with allowance(10**9):
        plain = hopgraph.solve(TILES, goal, tiles, method="bfs")
    monkeypatch.setattr(crossovers, "FIRST_KEYS", 1)
    with allowance(-1):
        assert hopgraph.solve(TILES, goal, tiles, method="bfs") == plain
    assert plain.moves == 4


def test_free_moves_are_exact_even_if_all_hashes_collide(monkeypatch):
    monkeypatch.setattr(
        rewrite_tables, "Random", lambda seed: mock.Mock(getrandbits=lambda bits: 0)
    )
    start = "P..B...../.B...B.../........./" + "/".join(["BBBBBBBB."] * 5)
    oracle = naive.Rewritten(start, SOKOBAN, ["walk"])
    puzzle = Puzzle(**oracle.keys | {"start": start + "/#########/........."})
    assert not puzzle.rules.has_rank
    assert hopgraph.layers(puzzle.start, radius=1).counts == (1, len(oracle.neighbours(start)))


def test_the_budget_counts_every_state_that_the_registry_holds():
    tiles = Puzzle.load("twenty-four-puzzle")
    assert sum(hopgraph.layers(tiles.goal, radius=8, max_states=1494).counts) == 1494
    with pytest.raises(BudgetError, match="more than 1,493 states") as raised:
        hopgraph.layers(tiles.goal, radius=8, max_states=1493)
    assert len(raised.value.layers.counts) == 8
    with pytest.raises(BudgetError, match="more than 1,000 states"):
        hopgraph.solve(tiles.start, tiles.goal, method="bidirectional", max_states=1000)
    assert tiles.rules.budget(None, 40_000_000) * (25 + 11 + 16) == pytest.approx(1e9)


@pytest.mark.parametrize(
    "keys",
    [
        TOUR,
        {"start": "/".join(["oooooooo.", *["o" * 9] * 8]), "moves": {"jump": "oo. > ..o"}},
        {"start": "ABCDE/FGHIJ/KL.MN/OPQRS/TUVWX"},
        {"start": "AA.B/C..B/C.DD/....", "pieces": "blocks"},
        {"start": "aa../..../..../...b", "jumps": "single"},
        {"start": "..../.oo./.oo./...."},
    ],
)
def test_a_quotient_counts_each_class_at_its_nearest_member(keys):
    start, seen, counts = Puzzle(**keys).start, set(), []
    for moves in range(5):
        layer = hopgraph.layers(start, radius=moves, show=moves).positions()
        classes = {frozenset(each.images()) for each in layer} - seen
        seen, counts = seen | classes, [*counts, len(classes)]
    found = hopgraph.layers(start, radius=4, show=4, quotient=True)
    assert list(found.counts) == counts
    assert {frozenset(each.images()) for each in found.positions()} == classes


def test_the_quotient_of_the_classic_puzzle(run):
    found = json.loads(run("layers", "4 4 4 5 5 4 6 5", "--quotient", "--json").stdout)
    assert (sum(found["counts"]), found["complete"], found["quotient"]) == (79_920, True, True)
    assert "252 symmetry classes" in run("layers", "oooo/..../..../....", "--quotient").stdout
    assert "needs a board" in error_of(run("layers", "--puzzle", "jugs", "--quotient"))


def test_a_large_sokoban_level_is_drawn_and_replayed(run):
    rows = ["#" * 44, "#@$." + "-" * 39 + "#", *["#" + "*-" * 21 + "#"] * 40, "#" * 44]
    level = "--puzzle", "sokoban", "--start", "\n".join(rows)
    assert run("draw", *level[:2], level[3]).stdout.count("B") == 841
    assert "SOLVED in 1 move\nThat is the fewest" in run("replay", "R", *level).stdout


def test_replay_judges_a_large_level_briefly_unless_it_is_given_a_budget(monkeypatch):
    monkeypatch.setattr(replay, "BRIEF_BUDGET", 2)
    level = Puzzle.load("sokoban").level("#" * 32 + "\n#@$---." + "-" * 24 + "#\n" + ROWS_OF_BOXES)
    games = (hopgraph.replay("R", level.start, level.goal, max_states=n) for n in (None, 10_000))
    assert [(game.played, game.fewest) for game in games] == [(1, None), (1, 4)]


def test_an_id_is_only_a_databases(run, tmp_path):
    with pytest.raises(InputError, match="ids only in a database"):
        Rules("19x19", 11).position("id:0")
    db = tmp_path / "t.db"
    run("build", db, "--puzzle", "twenty-four-puzzle", "--seed", TILES, "--radius", 2)
    assert run("sql", db, "select position(0)", "--csv").stdout.split()[1] == TILES
    assert "YES: 2 moves" in run("reach", db, "id:0", "id:6").stdout
    assert "from 0 to 6" in error_of(run("reach", db, "id:0", "id:999"))


@pytest.fixture
def tiles_db(tmp_path):
    StateGraph.build(tmp_path / "t.db", [TILES], puzzle="twenty-four-puzzle", radius=6).close()
    return tmp_path / "t.db"


def test_a_database_answers_within_its_rim_and_past_it(tiles_db, tmp_path):
    with StateGraph.open(tiles_db) as graph:
        assert graph.reach("start", "goal").moves == 28
        wrong = "select count(*) from states where distance(id, 'goal') != depth"
        assert rows_of(graph, wrong) == [(0,)]
        assert graph.distances().counts == (1, 2, 4, 10, 26, 64, 159)
        assert graph.hubs(top=1).hubs[0].score == 4
        graph.export(tmp_path / "s.npz", states=True, to="goal")
        saved = np.load(tmp_path / "s.npz")
        marks = ("/".join(map("".join, board)) for board in saved["marks"][saved["boards"]])
        assert list(marks) == list(saved["position"])
        assert saved["best"][1] in ("5,5-4,5", "5,5-5,4")
        assert graph.verify().ok


def test_growth_by_another_seed_keeps_the_ids(tiles_db):
    def ids():
        with closing(sqlite3.connect(tiles_db)) as db:
            return dict(db.execute("select position, id from states"))

    before = ids()
    with StateGraph.build(tiles_db, ["start"]) as graph:
        assert graph.verify().ok
    assert before.items() < ids().items()
    assert sorted(ids().values()) == list(range(len(ids())))


def test_the_views_know_a_wide_states_pieces_and_class(tmp_path):
    with StateGraph.build(tmp_path / "k.db", puzzle=Puzzle(**TOUR), radius=3) as graph:
        pieces = Counter(rows_of(graph, "select state, row, col, mark from pieces"))
        states = rows_of(graph, "select id, position, symmetry_class from states")
        assert pieces == Counter(
            (state, *square, mark)
            for state, text, _ in states
            for square, mark in naive.marks_of(text).items()
            if mark != "."
        )
        assert [row[2] for row in states] == [
            graph.rules.from_id(row[0]).images()[0].id for row in states
        ]
        assert graph.hubs(top=1).hubs[0].twins == 2


@pytest.mark.parametrize(
    "script", ["update states set cell_1 = 99 where id = 9", "delete from states where id = 9"]
)
def test_damage_is_an_error_and_a_repair_mends_it(tiles_db, script):
    damage(tiles_db, script)
    with StateGraph.open(tiles_db) as graph:
        assert not graph.verify().ok
        with pytest.raises(DatabaseError, match="damaged"):
            graph.hubs()
    with StateGraph.build(tiles_db, repair=True) as graph:
        assert graph.verify().ok


def test_contests_take_wide_rules(run):
    start = " ".join(f"1 {col}" for col in range(1, 12))
    rules, case = ("--board", "19x19", "--pieces", 11), f"{start} {start.replace('1 5', '3 5')} "
    assert run("judge", *rules, "--max-moves", 2, input=case).stdout == "YES\n"
    assert run("judge", *rules, "--max-moves", 1, input=case).stdout == "NO\n"
    cases = run("cases", *rules, "--count", 2, "--moves", 2, "--max-states", 20_000).stdout
    assert run("judge", *rules, "--answer", "moves", input=cases).stdout == "2\n2\n"
