import json
import subprocess
import sys
from functools import partial
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import BudgetError, InputError, Rules, crossovers, paths, solve, solve_many
from hopgraph.search import engine as engines, solver
from hopgraph.search.bulk import count_moves
from support import (
    G,
    S,
    assert_replays,
    drawn_puzzles,
    error_of,
    patterns_of,
    positions_of,
    puzzle_of,
    puzzles,
    rules_of,
)

OBSTACLES = "..*...\n.#..*.\n...#..\n.*....\n..#.*.\n......"
limits = st.none() | st.integers(0, 9)


def solve_with(engine, *args, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crossovers, "MOVES_ONCE_LOADED", 10**12 if engine == "plain" else -1)
        if engine == "hashed":  # as the compiled search is for a large puzzle
            patch.setattr(crossovers, "MOST_OWNERS", 0)
        return solve(*args, **options)


@given(st.data(), puzzles(), limits, st.sampled_from(solver.METHODS))
def test_both_engines_agree_with_the_naive_search(data, puzzle, limit, method):
    start = data.draw(positions_of(puzzle))
    depths = puzzle.depths(start)
    for goal in [data.draw(positions_of(puzzle)), max(depths, key=depths.get)]:
        question = start, goal, rules_of(puzzle)
        found = solve_with("plain", *question, max_moves=limit, method=method)
        for engine in "compiled", "hashed":
            assert solve_with(engine, *question, max_moves=limit, method=method) == found
        if goal in depths and (limit is None or depths[goal] <= limit):
            assert (found.moves, found.reason) == (depths[goal], None)
            assert_replays(puzzle, found.path, start, goal)
        else:
            assert (found.reachable, found.moves, found.path) == (False, None, ())
            possible = ["too far"] * (limit is not None) + ["disconnected"] * (goal not in depths)
            assert found.reason in possible


@given(st.data(), puzzles())
def test_the_bound_drops_no_path_within_the_limit(data, puzzle):
    rules, start = rules_of(puzzle), data.draw(positions_of(puzzle))
    depths = puzzle.depths(start)
    goals = puzzle.positions()
    cases = np.array([(rules.position(start).id, rules.position(goal).id) for goal in goals])
    true = np.array([depths.get(goal, -1) for goal in goals])
    for limit in range(true.max() + 2):
        found = np.concatenate(list(count_moves(rules.model, cases, limit, 10**6)))
        assert found.tolist() == np.where(true <= limit, true, -1).tolist()


@given(positions_of(naive.Puzzle()), positions_of(naive.Puzzle()), st.randoms())
def test_order_direction_and_symmetry_change_no_distance(start, goal, chance):
    moves = solve(start, goal).moves
    assert solve(goal, start).moves == moves
    assert (
        solve(*(chance.sample(sorted(naive.squares(p)), 4) for p in (start, goal))).moves == moves
    )
    for turn in (lambda r, c: (c, r), lambda r, c: (9 - r, c)):
        turned = ([turn(*square) for square in naive.squares(p)] for p in (start, goal))
        assert solve(*turned).moves == moves


@pytest.mark.parametrize(("limit", "moves"), [(0, None), (6, None), (7, 7), (8, 7), (None, 7)])
def test_the_sample_on_both_sides_of_the_limit(limit, moves):
    assert solve(S, G, max_moves=limit).moves == moves


def test_a_position_is_no_moves_from_itself():
    found = solve(S, S, max_moves=0)
    assert (found.moves, [str(p) for p in found.path], found.visited) == (0, [S], 1)


def test_visited_counts_distinct_states():
    assert solve(S, G, max_moves=3, method="bfs").visited == 1 + 16 + 134 + 715
    assert solve(S, G, max_moves=2).visited == 2 * (1 + 16)
    assert solve(S, G).visited * 5 < solve(S, G, method="bfs").visited


def test_the_hash_table_grows_without_losing_a_state():
    ends = "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8"
    assert solve_with("hashed", *ends) == solve_with("compiled", *ends)


def test_corner_to_corner():
    assert solve("1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8").moves == 24


@pytest.mark.parametrize(
    ("directions", "moves"), [(4, [56, 28, 15]), (6, [56, 28, 15]), (8, [28, 15, 12])]
)
def test_across_9x9(directions, moves):
    ends = "1 1 1 2 2 1 2 2", "8 8 8 9 9 8 9 9"
    for jumps, expected in zip(["none", "single", "chain"], moves, strict=True):
        found = solve(*ends, Rules("9x9", 4, directions, jumps))
        assert found.moves == expected
        assert_replays(naive.Puzzle(["." * 9] * 9, 4, directions, jumps), found.path, *ends)


@pytest.mark.parametrize(("directions", "moves"), [(4, [24, 12, 7]), (6, [12, 7, 6])])
def test_across_5x5(directions, moves):
    ends = "1 4 1 5 2 4 2 5", "4 1 4 2 5 1 5 2"
    found = [solve(*ends, Rules("5x5", 4, directions, j)) for j in ("none", "single", "chain")]
    assert [each.moves for each in found] == moves


def test_round_obstacles():
    found = solve("5 6 6 4 6 5 6 6", "1 1 1 2 1 4 2 1", Rules(OBSTACLES))
    assert (found.moves, found.path[0].id, found.path[-1].id) == (18, 23747, 5)


def test_a_wall_disconnects(run):
    result = run("solve", "1 1", "1 4", "--board", "..#.")
    assert result.exit_code == 0
    assert result.stdout.startswith("NO: disconnected")


@pytest.mark.parametrize("engine", ["plain", "compiled", "hashed"])
def test_the_budget_is_exact_and_never_a_no(engine):
    visited = solve(S, G).visited
    assert solve_with(engine, S, G, max_states=visited).moves == 7
    with pytest.raises(BudgetError, match="raise `max_states`"):
        solve_with(engine, S, G, max_states=visited - 1)


def outcome(engine, question, *args, **options):
    """The answer, or all that the BudgetError says."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engines, "plain_allowance", lambda: 10**12 if engine == "plain" else -1)
        try:
            return question(*args, **options)
        except BudgetError as error:
            return str(error), error.at_least, error.path


@given(st.data(), drawn_puzzles(), st.integers(1, 60), st.booleans())
def test_no_answer_at_the_budget_depends_on_the_engine(data, drawn, most, listed):
    depths, rules = drawn.depths(drawn.start), puzzle_of(drawn).rules
    goal = data.draw(patterns_of(drawn) | st.just(max(sorted(depths), key=depths.get)))
    with mock.patch.object(crossovers, "MOST_LISTED", 10**6 * listed):
        for question in solve, partial(solve, method="bfs"), paths:
            plain, compiled = (
                outcome(engine, question, drawn.start, goal, rules, max_states=most)
                for engine in ("plain", "compiled")
            )
            assert plain == compiled


@pytest.mark.parametrize("engine", ["plain", "compiled"])
def test_paths_needs_no_more_budget_than_a_small_solve(engine):
    question = "1 1 1 2 2 2", "3 3 4 3 3 5", Rules("6x6", 3, jumps="chain")
    assert outcome(engine, paths, *question, max_states=598).count == 41


@pytest.mark.parametrize("most", [100, 700, 2000])
def test_no_verdict_at_the_budget_depends_on_the_engine(run, most):
    def judge():
        done = run("judge", "--max-states", most, input=f"{S}\n{G}\n")
        return done.exit_code, done.output

    assert outcome("plain", judge) == outcome("compiled", judge)


def test_solve_many_is_lazy_and_checks_its_options_at_once():
    assert next(solve_many(iter(lambda: (S, G), None))).moves == 7
    with pytest.raises(InputError, match="max_moves"):
        solve_many([], max_moves=-1)


def test_json(run):
    found = json.loads(run("solve", S, G, "--max-moves", 6, "--json").stdout)
    assert found.pop("visited") > 0
    assert found == {
        "reachable": False,
        "moves": None,
        "path": [],
        "steps": [],
        "reason": "too far",
        "scope": "puzzle",
        "max_moves": 6,
    }


def test_the_path_is_drawn_and_spelt_out(run):
    assert run("solve", "1 1 1 2", "1 3 2 2", "--board", "2x3").stdout == (
        "YES: 2 moves\n"
        "\n"
        "  start     move 1    move 2\n"
        "  1 2 3     1 2 3     1 2 3\n"
        "1 o o .   1 + o @   1 . + o\n"
        "2 . . .   2 . . .   2 . @ .\n"
        "\n"
        " 1. (1,1) jumps to (1,3)\n"
        " 2. (1,2) steps to (2,2)\n"
        "\n"
        "Rules: 2 pieces on 2x3, 4 directions, single jumps.\n"
        "Visited 8 states.\n"
    )


def test_pairs_give_a_line_each(run):
    text = f"{S}\n{G}\n{S}\n{S}\n"
    assert run("solve", "--pairs", "-", input=text).stdout == "YES: 7 moves\nYES: 0 moves\n"
    lines = run("solve", "--pairs", "-", "--json", input=text).stdout.splitlines()
    assert [json.loads(line)["moves"] for line in lines] == [7, 0]


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("2 4 3 3 3 6 4 9", "square 4 9 is off the 8x8 board"),
        ("2 4 3 3 3 6 2 4", "square 2 4 is given twice"),
        ("2 4 3 3 3 6 4", "'2 4 3 3 3 6 4' is incomplete"),
        ("2 4 3 3 3 6", "'2 4 3 3 3 6' has 3 pieces, but 4 are in play"),
        ("-2 4 3 3 3 6 4 6", "'-2' is negative"),
    ],
)
def test_a_bad_position_is_named(run, goal, message):
    assert message in error_of(run("solve", S, goal))


def test_one_question_loads_nothing_heavy(sample_db):
    script = f"""
import sys
from hopgraph.cli import cli
for command in ["solve"], ["reach", {str(sample_db)!r}]:
    cli([*command, {S!r}, {G!r}], standalone_mode=False)
cli(["info", {str(sample_db)!r}], standalone_mode=False)
heavy = {{"numpy", "numba", "igraph", "networkx", "rich", "sqlite_utils"}}
sys.exit(sorted(heavy & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr, result.stdout.count("YES")) == (0, "", 2)
