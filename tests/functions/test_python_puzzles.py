"""Puzzles whose moves are a Python function."""

import csv
import json
from itertools import permutations

import networkx
import pytest
from hypothesis import given

import hopgraph
from hopgraph import BudgetError, InputError, Puzzle, StateGraph, sources
from support import at_most, drawn_puzzles, error_of, puzzle_of


def hanoi(pegs, discs):
    def moves(state):
        for a, b in permutations(range(pegs), 2):
            if a in state and (b not in state or state.index(a) < state.index(b)):
                top = state.index(a)
                yield f"{a}>{b}", (*state[:top], b, *state[top + 1 :])

    return Puzzle((0,) * discs, (pegs - 1,) * discs, moves=moves, reversible=True)


def lock():
    def moves(state):
        for wheel in range(4):
            for sign, turn in ("+", 1), ("-", 9):
                after = state[:wheel] + str((int(state[wheel]) + turn) % 10) + state[wheel + 1 :]
                if after not in ("0201", "0101", "0102", "1212", "2002"):
                    yield f"{wheel}{sign}", after

    return Puzzle("0000", "0202", moves=moves)


def edited(folder, name, old="", new=""):
    text = sources.text_of(name)
    assert old in text
    (path := folder / f"{name}.py").write_text(text.replace(old, new) if old else text)
    return path


# The fewest moves, shortest paths, states, moves between them, and the farthest state's distance.
FIGURES = {
    "jugs": (lambda _: Puzzle.load("jugs"), (6, 1, 16, 58, 7)),
    "hanoi": (lambda _: Puzzle.load("hanoi"), (31, 1, 243, 726, 31)),
    "four pegs": (lambda _: hanoi(4, 7), (25, 2468, 16384, 97536, 25)),
    "missionaries": (lambda _: Puzzle.load("missionaries"), (11, 4, 16, 34, 12)),
    "lights": (lambda _: Puzzle.load("lights-out"), (5, 120, 512, 4608, 9)),
    "lights 4x4": (
        lambda folder: Puzzle.load(edited(folder, "lights-out", "SIDE = 3", "SIDE = 4")),
        (4, 48, 4096, 65536, 7),
    ),
    "lock": (lambda _: lock(), (6, 58, 9995, 79924, 20)),
}


LARGE = "four pegs", "lights 4x4"


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in LARGE)) for name in FIGURES]
)
def test_known_figures(tmp_path, name):
    make, expected = FIGURES[name]
    puzzle = make(tmp_path)
    with StateGraph.build(tmp_path / "x.db", puzzle=puzzle) as graph:
        (moves,) = graph.sql("select count(*) as n from moves")
        fewest = hopgraph.solve(puzzle.start, puzzle.goal).moves
        count = hopgraph.paths(puzzle.start, puzzle.goal).count
        farthest = len(hopgraph.layers(puzzle.start).counts) - 1
        assert (fewest, count, graph.info().states, moves["n"], farthest) == expected
    with StateGraph.open(tmp_path / "x.db") as graph:  # now without the code
        assert graph.reach("start", "goal").moves == fewest and graph.verify().ok


@at_most(25)
@given(drawn_puzzles(most_ids=200))
def test_a_grid_puzzle_written_as_a_function_has_the_same_graph(tmp_path_factory, drawn):
    grid, folder = puzzle_of(drawn), tmp_path_factory.mktemp("g")

    def moves(text):
        return [(move.kind, str(move.result)) for move in grid.rules.moves(text)]

    listing = """select a.position as a, b.position as b, kind, a.depth, a.degree, a.rim from moves
                 join states a on a.id = source join states b on b.id = target order by 1, 2"""
    with (
        StateGraph.build(folder / "a.db", puzzle=grid, radius=3) as drawn_graph,
        StateGraph.build(
            folder / "b.db", puzzle=Puzzle(str(grid.start), moves=moves), radius=3
        ) as graph,
    ):
        assert list(graph.sql(listing)) == list(drawn_graph.sql(listing))


def test_every_command_works_on_the_jugs(run, tmp_path):
    file, db = edited(tmp_path, "jugs"), tmp_path / "jugs.db"

    def answer(*words):
        return json.loads(run(*words, "--json").stdout)

    assert answer("explore", db, "--puzzle", file)["reach"]["moves"] == 6
    assert answer("reach", db, "[0,0]", "(3, 4)")["path"][-1] == "[3,4]"
    assert answer("distances", db, "--all-pairs")["diameter"] == 7
    assert answer("sql", db, "select max(position ->> 1) as b from states") == [{"b": 5}]
    assert answer("sql", db, "select distance('[0,0]', '[3,4]') as d") == [{"d": 6}]
    names = run("solve", "--puzzle", file, "--notation", "names").stdout.strip()
    assert names == "fill B, pour B, empty A, pour B, fill B, pour B"
    assert run("replay", "--puzzle", file, names).exit_code == 0
    assert run("export", db, tmp_path / "s.csv", "--states", "--to", "goal").exit_code == 0
    first = next(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert (first["position"], first["moves"], first["best"]) == ("[0,0]", "6", "fill B")
    assert run("export", db, tmp_path / "g.graphml").exit_code == 0
    assert networkx.read_graphml(tmp_path / "g.graphml")["[0,0]"]["[0,5]"]["kind"] == "fill B"
    assert run("map", db, tmp_path / "m.svg").exit_code == 0
    assert ">[3,4]<" in (tmp_path / "m.svg").read_text()
    assert "needs a board" in error_of(run("export", db, tmp_path / "q.dot", "--quotient"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_collection_of_starts(run, tmp_path, jobs):
    (starts := tmp_path / "starts.txt").write_text("[0,0]\n[2,5]\n[0,4]\n")
    done = run("solve", "--puzzle", "jugs", "--starts", starts, "--jobs", jobs, "--json")
    assert [json.loads(line)["moves"] for line in done.stdout.splitlines()] == [6, 1, 0]


MAZE = """
start, goal = "start", "goal"
DOORS = {"hall": ["start"], "start": ["level"], "level": ["goal"], "goal": []}
def moves(room):
    return [(door, door) for door in DOORS[room]]
"""


@pytest.fixture
def ask(run, tmp_path):
    def ask(code, flag, text):
        (file := tmp_path / "p.py").write_text(code)
        return run("solve", "--puzzle", file, flag, "-", "--json", input=text)

    return ask


@pytest.mark.parametrize(
    ("flag", "text", "line"),
    [
        ("--starts", "start\nhall\n", 1),
        ("--starts", "# rooms\nlevel\nhall\n", 2),
        ("--pairs", "start\tgoal\nhall\tgoal\n", 1),
        ("--pairs", "start,goal\nhall,goal\n", 1),
    ],
)
def test_a_state_is_never_taken_for_a_header(ask, flag, text, line):
    assert f"line {line}: " in (error := error_of(ask(MAZE, flag, text)))
    assert "could be a header or data" in error


@pytest.mark.parametrize(
    ("code", "flag", "text", "fewest"),
    [
        (MAZE, "--starts", "hall\nstart\n", [3, 2]),
        (MAZE, "--starts", "start,name\nstart\nhall ,b\n", [2, 3]),
        (MAZE, "--starts", '{"start": "start"}\n', [2]),
        (MAZE, "--pairs", "start goal\n", [2]),
        (MAZE + "start = 'hall'", "--pairs", "start,goal\nstart,level\n", [1]),
        (MAZE + "start = 'hall'", "--starts", "hall\nstart\n", [3, 2]),
        (sources.text_of("hanoi"), "--starts", "position\nACCCC\nstart\n", [1, 31]),
        (sources.text_of("jugs"), "--starts", "start\n[2, 5]\n", [1]),
    ],
    ids=range(8),
)
def test_a_file_with_one_reading_is_read(ask, code, flag, text, fewest):
    assert [json.loads(row)["moves"] for row in ask(code, flag, text).stdout.splitlines()] == fewest


def test_a_header_is_never_taken_for_states(ask):
    assert "the columns are 'from,to'" in error_of(
        ask(sources.text_of("hanoi"), "--pairs", "from,to")
    )
    repeated = ask(MAZE + "start = 'hall'", "--pairs", "start,goal\nstart,goal\n")
    assert "line 2: 'start,goal' could be a header or data" in error_of(repeated)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("goals = [3]", "defines goals, which nothing uses; did you mean goal?"),
        (
            "def is_goal(n): return n == 3",
            "defines is_goal, which nothing uses; did you mean goal?",
        ),
        ("GOAL = 3\nlimit = GOAL", "defines no goal; rename GOAL to goal"),
        ("target = 3", "defines no goal; write one, as in `def goal(state):`"),
        ("goal = 3\nmax_move = 2", "did you mean max_moves?"),
        ("goal = 3\nreversable = True", "did you mean reversible?"),
    ],
)
def test_a_misspelt_name_is_named(run, tmp_path, more, message):
    (file := tmp_path / "p.py").write_text(f"start = 0\nmoves = lambda n: [('up', n + 1)]\n{more}")
    assert error_of(run("solve", "--puzzle", file)).endswith(message)


def test_a_helper_may_resemble_a_name(tmp_path):
    (file := tmp_path / "p.py").write_text(
        "from math import *\nstart, goals, found, tiles = 0, [2], 0, 'ab'\ngoal = goals\n"
        "MAX_MOVES = 5\nmoves = lambda n: [('up', min(n + 1, MAX_MOVES))]\ndef draw_board(n): ..."
    )
    puzzle = Puzzle.load(file)
    assert hopgraph.solve(puzzle.start, puzzle.goal).moves == 2


def test_too_many_moves_are_never_cut_short():
    puzzle = Puzzle(0, -1, moves=lambda n: [("up", n + 1)] * (1 if n < 1100 else 1_000_002))
    with pytest.raises(InputError, match=r"moves\(1100\) yields more than 1,000,000 moves"):
        hopgraph.solve(puzzle.start, puzzle.goal)


def test_growth_needs_the_same_code_and_keeps_the_ids(run, tmp_path):
    file, db = edited(tmp_path, "jugs"), tmp_path / "jugs.db"
    ids = "sql", db, "select id, position from states order by id", "--csv"
    run("build", db, "--puzzle", file, "--radius", 2)
    before = run(*ids).stdout
    assert "--puzzle" in error_of(run("build", db, "--radius", 4))
    assert "--puzzle" in error_of(run("reach", db, "start", "[3,4]"))
    assert run("reach", db, "start", "goal", "--puzzle", file).stdout.startswith("YES: 6 moves")
    file.write_text(file.read_text().replace('"fill A"', '"top up A"'))
    assert "moves differ" in error_of(run("build", db, "--puzzle", file, "--radius", 4))
    assert run(*ids).stdout == before
    assert run("build", db, "--puzzle", "jugs", "--seed", "[1,1]", "--radius", 9).exit_code == 0
    assert run(*ids).stdout.startswith(before) and run(*ids).stdout != before


def test_an_exception_shows_the_users_line_and_the_state(run, tmp_path):
    (file := tmp_path / "p.py").write_text(
        "start = 3\ngoal = 9\ndef moves(n):\n    yield 'down', n - 1 + 0 // n\n"
    )
    done = run("build", tmp_path / "x.db", "--puzzle", file)
    assert done.exit_code == 2 and not (tmp_path / "x.db").exists()
    assert "0 // n" in done.stderr and "ZeroDivisionError" in done.stderr
    assert "moves(0)" in done.stderr and "hopgraph/" not in done.stderr


@pytest.mark.parametrize(
    ("moves", "claims", "message"),
    [
        (lambda s: [("up", [s[0] + 1])], {}, "use a tuple"),
        (lambda s: [(s[0] + 1,)], {}, "yield a name and a state"),
        (lambda s: None, {}, "returns None"),
        (lambda s: [("up", (s[0] + 1,))], {"reversible": True}, "no move leads back"),
        (lambda s: [("up", (s[0] + 1,))], {"bound": lambda s: 9}, "bound"),
    ],
)
def test_a_faulty_function_or_claim_is_named(moves, claims, message):
    puzzle = Puzzle((0,), (3,), moves=moves, **claims)
    with pytest.raises(InputError, match=message):
        hopgraph.solve(puzzle.start, puzzle.goal)


@pytest.mark.parametrize(("start", "goal"), [(1, "10"), ("0000", 202), ((0, 0), "[3,4]")])
def test_a_goal_in_the_wrong_quotes_is_refused(start, goal):
    with pytest.raises(InputError, match="quote both or neither"):
        Puzzle(start, goal, moves=lambda state: [])


def test_an_endless_space_runs_out_of_budget():
    puzzle = Puzzle(0, -1, moves=lambda n: [("up", n + 1)])
    with pytest.raises(BudgetError):
        hopgraph.solve(puzzle.start, puzzle.goal, max_states=500)


def test_an_answer_lists_the_claims_that_it_relied_on():
    jugs, hanoi_ = Puzzle.load("jugs"), Puzzle.load("hanoi")
    assert "assumes" not in hopgraph.solve(jugs.start, jugs.goal).to_dict()
    assert hopgraph.solve(hanoi_.start, hanoi_.goal).to_dict()["assumes"] == ["reversible"]
