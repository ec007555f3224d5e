"""`solve --any`: a path that need not be a shortest one."""

import json
from itertools import pairwise
from unittest import mock

import numpy as np
from hypothesis import given, strategies as st

import naive
from hopgraph import Puzzle, replay, solve
from hopgraph.model.target import Target
from hopgraph.search import frozen, informed, solver
from hopgraph.search.lone_piece import without_dead_ends
from hopgraph.search.solver import Solver
from move_tables import SOKOBAN, rewritten_puzzles
from support import at_most, drawn_puzzles, puzzle_of

LEVEL_38 = """
------####-
#######-@#-
#-----$--#-
#---$##-$#-
##$#...#-#-
-#-$...--#-
-#-#.-.#-##
-#---#-#$-#
-#$--$----#
-#--#######
-####------
"""


def hurried():
    return mock.patch.object(solver, "SMALL_SEARCH", 1)


@st.composite
def rooms_in_pushes(draw):
    squares = "".join(draw(st.permutations("PBB#........")))
    return naive.Rewritten(f"{squares[:4]}/{squares[4:8]}/{squares[8:]}", SOKOBAN, ["walk"])


@at_most(60)
@given(
    drawn_puzzles() | rewritten_puzzles() | rooms_in_pushes(),
    st.sampled_from([None, None, 2]),
    st.data(),
)
def test_there_is_a_path_exactly_where_bfs_has_one(drawn, limit, data):
    depths, rules = drawn.depths(drawn.start), puzzle_of(drawn).rules
    goal = data.draw(st.sampled_from(sorted(depths)) | st.sampled_from(drawn.positions()))
    fewest = solve(drawn.start, goal, rules, method="bfs", max_moves=limit).moves
    with hurried(), mock.patch.object(informed, "beam_path", return_value=[]):
        found = solve(drawn.start, goal, rules, method="any", max_moves=limit)
    assert found.reachable == (fewest is not None)
    if found:
        assert found.at_least <= fewest <= found.moves <= (limit or found.moves)
        assert found.shortest == (found.at_least == found.moves)
        assert replay(found.path.to_text("squares"), drawn.start, goal, rules).solved


@at_most(60)
@given(rewritten_puzzles() | rooms_in_pushes(), st.data())
def test_a_path_of_the_reversed_puzzle_is_one_of_the_puzzle(rewritten, data):
    """Its states differ where moves are free: it stops before a push, and the puzzle after one."""
    puzzle, depths = puzzle_of(rewritten), rewritten.depths(rewritten.start)
    goal = data.draw(st.sampled_from(sorted(depths)))
    model, start = puzzle.rules.model, puzzle.start.id
    home, end = Target.of_state(model.undoing, start), puzzle.rules.position(goal).id
    back = Solver.checked("bfs", None, None).find(end, home).path
    path = [model.placements_of(start), *model.redone(list(map(model.placements_of, back)))]
    assert len(back) - 1 <= depths[goal]
    assert all(after in [here, *model.neighbours(here)] for here, after in pairwise(path))
    assert puzzle.rules.goal(goal).target.fits(path[-1])


def test_a_sokoban_level_that_is_easy_only_backward():
    """Level 38 of XSokoban, by Thinking Rabbit. From the start alone, 400,000 states do not do."""
    level = Puzzle.load("sokoban-pushes").level(LEVEL_38)
    with hurried():
        found = solve(level.start, level.goal, method="any", max_states=150_000)
    assert found.at_least <= found.moves
    assert replay(found.path.to_text("lurd"), level.start, level.goal, max_states=1).solved


def test_the_24_puzzle():
    tiles, start = Puzzle.load("twenty-four-puzzle"), "389AF/24D.O/1C7J5/6GHKE/IBMLN"
    found = solve(start, tiles.goal, method="any")
    assert found.at_least <= 62 <= found.moves <= 2 * 62
    assert replay(found.path.to_text("lurd"), start, tiles.goal, max_states=1).solved


def lost_by_freezing(puzzle, positions):
    are_lost = frozen.test_for(without_dead_ends(puzzle.goal.target))
    return are_lost(np.array([puzzle.rules.position(each).cells for each in positions])).tolist()


@st.composite
def rooms(draw):
    def drawn(marks):
        squares = draw(st.permutations(marks.ljust(12, ".")))
        return "/".join("".join(squares[at : at + 4]) for at in (0, 4, 8))

    goal = drawn("BBB").replace(".", "?")
    moves = {"walk": "P. > .P", "push": "PB. > .PB"}
    return Puzzle(drawn("PBBB"), goal, moves=moves), [drawn("PBBB") for _ in range(12)]


@at_most(30)
@given(rooms())
def test_no_frozen_position_can_be_won(room):
    puzzle, positions = room
    for position, is_lost in zip(positions, lost_by_freezing(puzzle, positions), strict=True):
        assert not (is_lost and solve(position, puzzle.goal, puzzle.rules, method="bfs"))


def test_two_boxes_along_a_wall_are_frozen():
    moves = {"walk": "P. > .P", "push": "PB. > .PB"}
    puzzle = Puzzle(".B.B./...../P....", "B???B/?????/?????", moves=moves)
    assert lost_by_freezing(puzzle, [".BB../...../P....", str(puzzle.start)]) == [True, False]


def test_a_python_puzzle_goes_by_its_bound():
    def moves(n):
        return [("+1", n + 1), ("-1", n - 1), ("+9", n + 9)]

    puzzle = Puzzle(0, 800, moves=moves, bound=lambda n: abs(800 - n) / 9)
    with hurried():
        found = solve(puzzle.start, puzzle.goal, method="any")
    assert found.at_least <= 90 <= found.moves and found.assumes == ("bound",)


def test_every_form_of_output_says_that_a_path_is_not_proved_shortest(run):
    question = "solve", "--puzzle", "fifteen-puzzle", "--any"
    start = "D54A/9C8E/2371/.F6B"
    found = json.loads(run(*question, start, "--json").stdout)
    assert found["shortest"] is False and found["at_least"] < found["moves"]
    assert "not proved shortest" in run(*question, start).stdout
    assert "not proved shortest" in run(*question, start, "--notation", "lurd").stderr
    for more in [start], ["--starts", "-"]:
        header, row = run(*question, *more, "--csv", input=start).stdout.splitlines()
        assert dict(zip(header.split(","), row.split(","), strict=True))["shortest"] == "False"
