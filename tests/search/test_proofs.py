"""Invariants call no reachable goal impossible, and pattern databases never overestimate."""

import json
from contextlib import contextmanager
from itertools import permutations
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import naive
from hopgraph import BudgetError, Puzzle, StateGraph, crossovers, layers, paths, solve, solve_many
from hopgraph.kernels.tables import symmetry_table
from hopgraph.search import abstractions, bounds, informed, invariants, solver, table_cache
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import targets_of
from move_tables import goals_of, rewritten_puzzles
from support import assert_replays, at_most, drawn_puzzles, patterns_of, puzzle_of

FRENCH = "##ooo##/#ooooo#/ooooooo/ooo.ooo/ooooooo/#ooooo#/##ooo##"
TILES = ["12/3.", "123/45.", "12#/345/#.#", "123./#4*5", "12/34/5.", "1234."]
CROWDED = [*TILES, "112/23.", "ab./ba.", "abc/d..", "aab/b.c/c##", "ab/c.", "aba/b.b/aba"]


@st.composite
def tile_puzzles(draw, starts, jumps=("none",)):
    directions = draw(
        st.sampled_from([4, 4, 4, 6, 8, "knight", [[0, 1], [0, -1], [1, 1], [-1, -1]]])
    )
    keys = {"jumps": draw(st.sampled_from(jumps)), "slides": draw(st.sampled_from(["step", "any"]))}
    return naive.Drawn(draw(st.sampled_from(starts)), directions=directions, **keys)


@contextmanager
def tables_at_once(most_ids):
    with (
        mock.patch.multiple(solver, SMALL_PUZZLE=0, SMALL_SEARCH=1),
        mock.patch.multiple(crossovers, TABLE_SIZES=[most_ids], FILLED_PER_SEARCHED=10**9),
        mock.patch.object(crossovers, "LEAST_COVER", 0),
    ):
        yield


def proof(puzzle, goal):
    return invariants.separating(puzzle.start.id, puzzle.rules.goal(goal).target)


@at_most(40)
@given(st.data(), tile_puzzles(CROWDED, ["none", "none", "single", "chain"]))
def test_parity_calls_no_reachable_goal_impossible(data, drawn):
    puzzle, depths = puzzle_of(drawn), drawn.depths(drawn.start)
    for goal in sorted(depths)[:: len(depths) // 40 + 1]:
        assert proof(puzzle, goal) is None
    pattern = data.draw(patterns_of(drawn))
    assert proof(puzzle, pattern) is None or not any(drawn.matches(p, pattern) for p in depths)


@pytest.mark.parametrize("start", ["123/45.", "12/3.", "12#/345/#.#"])
def test_parity_rules_out_exactly_half(start):
    puzzle = Puzzle(start)
    proofs = [proof(puzzle, goal) for goal in naive.Drawn(start).positions()]
    assert proofs.count("parity") == proofs.count(None) == len(proofs) // 2


@pytest.mark.parametrize("keys", [{"jumps": "single"}, {"directions": 8}])
def test_parity_fails_with_jumps_and_diagonals(keys):
    assert solve(Puzzle("213/45.", **keys).start, "123/45.").reachable


@pytest.mark.parametrize(
    ("start", "moves"),
    [
        ("ab/c.", ["a. > .a", "b. > .b", "c. > .c", "ab > ba"]),  # a swap leaves the gap in place
        ("aa/c.", ["a. > .a", "c. > .c", "a.. > .ba"]),  # b makes as many kinds as there are pieces
    ],
)
def test_parity_is_only_for_distinct_tiles_that_change_places_with_the_gap(start, moves):
    rewritten = naive.Rewritten(start, {"m": moves})
    assert {proof(puzzle_of(rewritten), goal) for goal in rewritten.depths(start)} == {None}


def test_a_list_is_impossible_only_if_all_of_it_is():
    puzzle = Puzzle("213/45.")
    assert proof(puzzle, ["123/45.", "213/54."]) == "parity"
    assert proof(puzzle, ["123/45.", "123/54."]) is None
    assert proof(puzzle, "??3/45.") is None


@at_most(100)
@given(st.data(), rewritten_puzzles(), st.booleans())
def test_sums_of_moves_call_no_reachable_goal_impossible(data, rewritten, listed):
    puzzle, depths = puzzle_of(rewritten), rewritten.depths(rewritten.start)
    goals = data.draw(st.lists(goals_of(rewritten), min_size=1, max_size=2))
    is_reachable = any(rewritten.matches(each, goal) for each in depths for goal in goals)
    with mock.patch.object(crossovers, "MOST_LISTED", 10**6 * listed):
        assert not (is_reachable and proof(puzzle, goals))


def test_the_last_peg_can_end_in_only_five_holes():
    pegs = Puzzle.load("peg-solitaire")
    ends = [each.squares[0] for each in pegs.rules.goal("o=1") if not proof(pegs, each)]
    assert ends == [(1, 4), (4, 1), (4, 4), (4, 7), (7, 4)]


def test_a_loose_pattern_is_ruled_out_by_the_squares_that_it_fixes():
    bishop = Puzzle("a../.../bbb", directions=[[1, 1], [-1, -1]], moves={"m": "a. > .a"})
    with mock.patch.object(crossovers, "MOST_LISTED", 0):
        assert proof(bishop, "???/???/?.?") == "sum of moves"
        assert proof(bishop, "???/?a?/???") is None


@pytest.mark.parametrize(
    ("question", "name", "words"),
    [
        (["--puzzle", "fifteen-puzzle", "1234/5678/9ABC/DFE."], "parity", "parity"),
        (["--puzzle", "peg-solitaire", FRENCH, "o=1"], "sum of moves", "no sum of moves"),
    ],
)
@pytest.mark.parametrize("command", ["solve", "paths"])
def test_impossible_at_once(run, command, question, name, words):
    found = json.loads(run(command, *question, "--max-states", 10, "--json").stdout)
    assert (found["reachable"], found["reason"], found["proof"]) == (False, "disconnected", name)
    assert words in " ".join(run(command, *question).stdout.split())


def test_a_no_from_a_search_names_no_proof():
    found = solve(Puzzle("ab..").start, "ba..")
    assert (found.reason, found.proof, "proof" in found.to_dict()) == ("disconnected", None, False)


def test_reach_needs_no_search_either(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="fifteen-puzzle", radius=1) as graph:
        assert graph.reach("1234/5678/9ABC/DFE.", "goal", max_states=10).proof == "parity"


def table_estimates(drawn, goal):
    rules = puzzle_of(drawn).rules
    model, stages = rules.model, abstractions.stages(rules.goal(goal).target, 10**9)
    assume(stages)
    ids, estimator = (
        np.array(list(map(drawn.id, drawn.positions()))),
        stages[0].estimator(Budget(1)),
    )
    for targets, figures, _ in targets_of(
        model, ids, symmetry_table(model, ()), estimator(), 1 << 61
    ):
        yield from zip(map(str, map(rules.from_id, targets)), figures.tolist(), strict=True)


@given(st.data(), tile_puzzles(CROWDED) | drawn_puzzles(), st.sampled_from([10, 40, 250, 10**5]))
def test_no_table_overestimates(data, drawn, most_ids):
    drawn = naive.Drawn(**drawn.keys | {"jumps": "none"})
    goal = data.draw(st.just(drawn.start) | st.sampled_from(drawn.positions()))
    depths = drawn.depths(goal)
    with tables_at_once(most_ids):
        for position, estimate in table_estimates(drawn, goal):
            assert estimate <= depths.get(position, estimate)
            if drawn.id_limit() <= most_ids:  # one table holds the whole puzzle
                assert estimate == depths.get(position, max(estimate, 255))


def test_the_gap_and_the_mirror_each_tighten_the_bound():
    tiles = Puzzle.load("eight-puzzle")
    model, target, none = (
        tiles.rules.model,
        tiles.goal.target,
        symmetry_table(tiles.rules.model, ()),
    )
    states = layers(tiles.goal, show=20).ids

    def mean(estimator):
        return np.mean(
            np.concatenate([run[1] for run in targets_of(model, states, none, estimator, 99)])
        )

    def tables():
        abstractions.forget()
        return abstractions.stages(target, 10**9)[0].estimator(Budget(1))()

    with tables_at_once(9**3):
        with mock.patch.object(type(model), "are_tiles", False):
            no_gap = tables()
        both = tables()
    one_view = both._replace(weights=both.weights[:1])
    manhattan = bounds.matching(model, target.patterns)()
    assert mean(manhattan) < mean(no_gap) < mean(both) < 21
    assert mean(one_view) < mean(both)


@at_most(40)
@given(st.data(), tile_puzzles(CROWDED) | drawn_puzzles(), st.sampled_from([10, 40, 250]))
def test_auto_agrees_when_tables_are_built_at_once(data, drawn, most_ids):
    depths, rules = drawn.depths(drawn.start), puzzle_of(drawn).rules
    goals = max(sorted(depths), key=depths.get), data.draw(st.sampled_from(drawn.positions()))
    with tables_at_once(most_ids), mock.patch.object(informed, "beam_path", lambda *_: []):
        for goal in goals:
            for found in solve_many([(drawn.start, goal)] * 2, rules):
                assert found.moves == depths.get(goal)
                if found:
                    assert_replays(drawn, found.path, drawn.start, goal)
            count = paths(drawn.start, goal, rules).count
            with mock.patch.multiple(solver, SMALL_PUZZLE=10**9, SMALL_SEARCH=10**9):
                assert paths(drawn.start, goal, rules).count == count


def test_no_table_is_used_where_pieces_jump_over_each_other():
    drawn = naive.Drawn("abc./..../....", jumps="single")
    depths, rules = drawn.depths(drawn.start), puzzle_of(drawn).rules
    with tables_at_once(12), mock.patch.object(informed, "beam_path", lambda *_: []):
        goal = max(sorted(depths), key=depths.get)
        found = solve_many([(drawn.start, goal)] * 2, rules)
        assert [each.moves for each in found] == [depths[goal]] * 2


@at_most(100)
@given(st.data(), st.integers(2, 80))
def test_auto_answers_whatever_the_pure_search_does_in_the_same_budget(data, most):
    puzzle = data.draw(drawn_puzzles() | rewritten_puzzles())
    depths, rules = puzzle.depths(puzzle.start), puzzle_of(puzzle).rules
    goal = data.draw(
        st.just(max(sorted(depths), key=depths.get)) | st.sampled_from(puzzle.positions())
    )
    try:
        most = min(most, solve(puzzle.start, goal, rules, method="bidirectional").visited)
        pure = solve(puzzle.start, goal, rules, method="bidirectional", max_states=most)
    except BudgetError:
        assume(False)
    with tables_at_once(40):
        assert solve(puzzle.start, goal, rules, max_states=most).moves == pure.moves


def test_tables_wait_until_they_pay_and_are_built_once():
    tiles, stages = Puzzle.load("fifteen-puzzle"), []
    solve("928B/.5D7/F14A/3E6C", tiles.goal, progress=lambda stage, *_: stages.append(stage))
    assert "Building tables of distances" not in stages
    abstractions.forget()
    starts = ["".join(each) + "4567.8" for each in permutations("123")]
    goal = Puzzle.load("eight-puzzle").goal
    pure = [solve(start, goal).moves for start in starts]
    with (
        tables_at_once(9**4),
        mock.patch.object(table_cache, "load", return_value=None) as looked_for,
    ):
        found = solve_many([(start, goal) for start in starts])
        assert [each.moves for each in found] == pure
    assert looked_for.call_count == 1


def test_tables_leave_room_in_the_budget():
    target = Puzzle.load("fifteen-puzzle").goal.target
    sizes = [[len(group) for group in stage.groups] for stage in abstractions.stages(target, 10**7)]
    assert sizes == [[5, 5, 5], [6, 6, 3]]
    assert [len(abstractions.stages(target, most)) for most in (10**5, 10**6)] == [0, 1]


def test_visited_is_no_more_than_a_small_puzzle_has():
    tiles = Puzzle.load("eight-puzzle")
    assert solve(tiles.start, tiles.goal) == solve(tiles.start, tiles.goal, method="bidirectional")


@pytest.mark.slow
def test_korfs_hardest_position():
    """Position 88 of Korf, "Depth-first iterative-deepening" (1985), takes 65 moves."""
    tiles = Puzzle("F2CB/ED95/1387/.A64", ".123/4567/89AB/CDEF")
    assert solve(tiles.start, tiles.goal).moves == 65
