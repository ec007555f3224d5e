"""Informed search: its bounds never overestimate, and it gives what the pure search gives."""

import json
import random
import threading
from collections import Counter
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import naive
from hopgraph import BudgetError, Puzzle, Rules, StateGraph, Stopped, crossovers, layers, solve
from hopgraph.kernels.tables import symmetry_table
from hopgraph.search import bounds, crossing, informed, solver
from hopgraph.search.budget import Budget
from hopgraph.search.expansion import targets_of
from hopgraph.search.id_sets import set_of
from support import (
    assert_replays,
    at_most,
    drawn_puzzles,
    error_of,
    patterns_of,
    positions_of,
    puzzle_of,
    puzzles,
    rules_of,
)

CORNERS = "1 1 1 2 2 1 2 2", "18 18 18 19 19 18 19 19"
SIX_MEN = "1 1 1 2 1 3 2 1 2 2 3 1", "7 9 8 8 8 9 9 7 9 8 9 9"
limits = st.none() | st.integers(0, 9)


@st.composite
def chain_puzzles(draw):
    """Boards long enough for the bound on progress to bite, some with walls and stones."""
    height, width = draw(st.sampled_from([(1, 11), (2, 7), (3, 5), (4, 4)]))
    marks = st.sampled_from(draw(st.sampled_from([".", ".", ".........#*", ".....*"])))
    rows = ["".join(draw(marks) for _ in range(width)) for _ in range(height)]
    assume("".join(rows).count(".") > 4)
    return naive.Puzzle(rows, draw(st.integers(1, 3)), draw(st.sampled_from([4, 6, 8])), "chain")


@st.composite
def square_puzzles(draw):
    """Boards that have all eight symmetries."""
    side, marks = draw(st.sampled_from([(4, "ooo"), (5, "oo"), (4, "ab"), (3, "abb"), (5, "a")]))
    rows = ["." * side] * (side - 1) + [marks.ljust(side, ".")]
    jumps = draw(st.sampled_from(["none", "single", "chain"]))
    return naive.Drawn("/".join(rows), directions=draw(st.sampled_from([4, 8])), jumps=jumps)


@contextmanager
def informed_at_once(beam, listed=True, costly_round=crossovers.COSTLY_ROUND):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "SMALL_PUZZLE", 0)
        patch.setattr(solver, "SMALL_SEARCH", 1)
        patch.setattr(crossovers, "COSTLY_ROUND", costly_round)
        if not beam:  # which would otherwise find most of these paths
            patch.setattr(informed, "beam_path", lambda *question: [])
        if not listed:
            patch.setattr(crossovers, "MOST_LISTED", 0)
        yield


def estimates(rules, texts, estimator):
    """(position, estimate) for the result of every move from these positions."""
    states = np.array([rules.position(text).id for text in texts])
    for targets, figures, _ in targets_of(
        rules.model, states, symmetry_table(rules.model, ()), estimator, 1 << 61
    ):
        yield from zip(map(str, map(rules.from_id, targets)), figures.tolist(), strict=True)


def half_turn(puzzle, position):
    height, width = len(puzzle.rows), len(puzzle.rows[0])
    return naive.text((height + 1 - row, width + 1 - col) for row, col in naive.squares(position))


def assert_answers(puzzle, found, start, goals, limit):
    depths = puzzle.depths(start)
    moves = min((depths[goal] for goal in goals if goal in depths), default=None)
    if moves is not None and (limit is None or moves <= limit):
        assert found.moves == moves
        assert str(found.path[-1]) in goals
        assert_replays(puzzle, found.path, start, str(found.path[-1]))
    else:
        assert found.reason in ["too far"] * (limit is not None) + ["disconnected"] * (not moves)


@given(st.data(), drawn_puzzles())
def test_the_matching_never_overestimates(data, drawn):
    drawn = naive.Drawn(
        **drawn.keys | {"slides": "step", "jumps": drawn.jumps.replace("chain", "single")}
    )
    rules, every = puzzle_of(drawn).rules, drawn.positions()
    patterns = data.draw(st.lists(patterns_of(drawn), min_size=1, max_size=2))
    depths = drawn.depths(*(p for p in every if any(drawn.matches(p, each) for each in patterns)))
    model = rules.model
    assert not model.has_long_moves
    estimator = bounds.matching(model, rules.goal(patterns).target.patterns)()
    for position, estimate in estimates(rules, every, estimator):
        assert estimate <= depths.get(position, estimate)


@given(st.data(), puzzles())
def test_the_matching_never_overestimates_for_identical_pieces(data, puzzle):
    assume(puzzle.jumps != "chain")
    rules, goal = rules_of(puzzle), data.draw(positions_of(puzzle))
    estimator = bounds.matching(rules.model, rules.goal(goal).target.patterns)()
    depths = puzzle.depths(goal)
    for position, estimate in estimates(rules, puzzle.positions(), estimator):
        assert estimate <= depths.get(position, estimate)


def test_on_tiles_the_matching_is_the_manhattan_distance():
    tiles = Puzzle.load("eight-puzzle")
    estimator = bounds.matching(tiles.rules.model, tiles.goal.target.patterns)()
    found = dict(estimates(tiles.rules, [str(tiles.start)], estimator))
    assert found == {"867/2.4/351": 22, "867/254/.31": 20, "867/254/31.": 20}


@given(st.data(), chain_puzzles(), st.integers(0, 4))
def test_no_chain_makes_more_progress_than_its_bound(data, puzzle, moves_left):
    rules = rules_of(puzzle)
    start, goal = (rules.position(data.draw(positions_of(puzzle))) for _ in range(2))
    line = crossing.Line.between(rules.model, start.cells, [goal.cells])
    assume(line)
    best = {each: line.progress([rules.position(each).cells]) for each in puzzle.positions()}
    around = {each: puzzle.neighbours(each) for each in best}
    for _ in range(moves_left):
        best = {each: max(best[other] for other in [each, *around[each]]) for each in best}
    for position, estimate in estimates(rules, best, line.estimator(moves_left, line.flags())()):
        assert -estimate >= best[position] if moves_left else -estimate == best[position]


@at_most(150)
@given(st.data(), puzzles() | chain_puzzles(), limits, st.booleans(), st.sampled_from([0, 10**6]))
def test_auto_agrees_with_the_naive_search(data, puzzle, limit, beam, costly_round):
    every = puzzle.positions()
    start = data.draw(st.sampled_from(every[:1]) | positions_of(puzzle))
    depths = puzzle.depths(start)
    goals = {data.draw(positions_of(puzzle)), max(depths, key=depths.get), half_turn(puzzle, start)}
    with informed_at_once(beam, costly_round=costly_round):
        for goal in sorted(goals & set(every)):
            found = solve(start, goal, rules_of(puzzle), max_moves=limit)
            assert_answers(puzzle, found, start, [goal], limit)


@at_most(40)
@given(st.data(), square_puzzles())
def test_the_goal_may_be_any_image_of_the_start(data, drawn):
    """A quarter turn takes the start to the goal, but not the goal back to the start."""
    rules, start = puzzle_of(drawn).rules, data.draw(st.sampled_from(drawn.positions()))
    with informed_at_once(beam=False):
        for goal in sorted(drawn.orbit(start)):
            assert_answers(drawn, solve(start, goal, rules), start, [goal], None)


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("top", [True, False])
@pytest.mark.parametrize("left", [True, False])
@pytest.mark.parametrize(("row", "rest"), [("??...", "....."), ("o????", "?????")])
def test_a_zone_has_fewer_symmetries_than_its_pieces(row, rest, top, left, listed):
    """One sort of goal says only what must be empty, and the other only where pieces must be."""
    drawn = naive.Drawn("...../..o../.o.o./..o../.....", jumps="single")
    rows = [row if left else row[::-1]] * 2 + [rest] * 3
    zone = "/".join(rows if top else rows[::-1])
    corners = "o...o/...../...../...../o...o"  # it has every symmetry, and is never the nearer goal
    goals = [each for each in drawn.positions() if drawn.matches(each, zone)]
    with informed_at_once(beam=False, listed=listed):
        found = solve(drawn.start, [zone, corners], puzzle_of(drawn).rules)
    assert_answers(drawn, found, drawn.start, goals, None)


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 400), marks=pytest.mark.slow)])
def test_auto_agrees_with_the_pure_search_on_long_crossings(seeds):
    """These are large enough for the ends to make unequal progress, and to need a second run."""
    for chance in map(random.Random, seeds):
        height, width = chance.choice([(6, 6), (4, 8), (3, 10), (7, 7)])
        grid = [["."] * width for _ in range(height)]
        for _ in range(chance.choice([0, 0, 1, 3])):
            row, col = chance.randrange(height), chance.randrange(width)
            grid[row][col] = grid[-1 - row][-1 - col] = chance.choice("#*")
        pieces, jumps = chance.choice([3, 4]), chance.choice(["chain", "chain", "chain", "single"])
        rules = Rules("\n".join(map("".join, grid)), pieces, chance.choice([4, 6, 8]), jumps)
        in_line = sorted(rules.board.squares, key=sum)
        start, goal = in_line[:pieces], chance.sample(in_line[-3 * pieces :], pieces)
        if chance.random() < 0.3:
            goal = [(height + 1 - row, width + 1 - col) for row, col in start]
        pure = solve(start, goal, rules, method="bidirectional")
        with informed_at_once(beam=chance.random() < 0.2):
            found = solve(start, goal, rules)
            assert (found.moves, found.reason) == (pure.moves, pure.reason), (rules, start, goal)
            if pure:
                assert solve(start, goal, rules, max_moves=pure.moves).moves == pure.moves
                assert solve(start, goal, rules, max_moves=pure.moves - 1).reason == "too far"


def test_a_path_first_met_in_a_second_run_is_the_answer():
    ends, rules = ("1 1 1 2 1 3 2 2", "3 7 7 5 7 6 7 7"), Rules("7x7", jumps="chain")
    with informed_at_once(beam=False):
        assert solve(*ends, rules).moves == solve(*ends, rules, method="bidirectional").moves == 15


def test_a_slide_may_outrun_the_bound_for_chains():
    drawn = naive.Drawn("o.##..##../..........", slides="straight", jumps="chain")
    goal = "1 10"
    with informed_at_once(beam=False):
        found = solve(drawn.start, goal, puzzle_of(drawn).rules)
    assert_answers(drawn, found, drawn.start, [goal], None)


def test_pieces_behind_a_wall_need_no_round():
    rules = Rules("\n".join(["....#...."] * 7), 5, jumps="chain")
    found = solve("1 1 1 2 1 3 2 1 2 2", "6 1 6 8 6 9 7 8 7 9", rules)
    assert (found.reason, found.visited) == ("disconnected", solver.SMALL_SEARCH)


@at_most(120)
@given(st.data(), drawn_puzzles(), limits, st.booleans(), st.booleans())
def test_auto_agrees_on_any_pieces_and_patterns(data, drawn, limit, beam, listed):
    patterns = data.draw(st.lists(patterns_of(drawn), min_size=1, max_size=2))
    goals = [p for p in drawn.positions() if any(drawn.matches(p, each) for each in patterns)]
    with informed_at_once(beam, listed):
        found = solve(drawn.start, patterns, puzzle_of(drawn).rules, max_moves=limit)
    assert_answers(drawn, found, drawn.start, goals, limit)


@at_most(100)
@given(st.data(), puzzles() | chain_puzzles())
def test_when_all_paths_are_wanted_none_is_dropped(data, puzzle):
    rules, start = (
        rules_of(puzzle),
        data.draw(st.just(puzzle.positions()[0]) | positions_of(puzzle)),
    )
    ahead = puzzle.depths(start)
    for goal in sorted(
        {max(ahead, key=ahead.get), half_turn(puzzle, start)} & ahead.keys() - {start}
    ):
        behind, moves = puzzle.depths(goal), ahead[goal]
        ends = rules.position(start).id, rules.goal(goal).target
        found = informed.InformedSearch(*ends, moves, Budget(10**6), moves).meeting().all_paths()
        assert {(str(rules.from_id(s)), n) for n, layer in enumerate(found) for s in layer} == {
            (each, ahead[each]) for each in ahead if ahead[each] + behind[each] == moves
        }


@given(st.data(), drawn_puzzles(), st.sampled_from([0, 20, 10**6]))
def test_folded_layers_count_and_list_every_state(data, drawn, ids_per_state):
    sources = sorted(drawn.orbit(drawn.start))  # which every symmetry keeps
    depths = drawn.depths(*sources)
    show = data.draw(st.integers(0, max(depths.values())))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crossovers, "IDS_PER_STATE", ids_per_state)
        found = layers(sources, puzzle_of(drawn).rules, show=show)
    assert dict(enumerate(found.counts)) == Counter(depths.values())
    assert sorted(map(str, found.positions())) == sorted(p for p in depths if depths[p] == show)


@pytest.mark.parametrize("ids_per_state", [20, 100])
def test_a_folded_wave_may_be_packed_halfway(ids_per_state):
    """With diagonals, a state can have a neighbour's image in its own layer."""
    start, puzzle = "2 2 2 3 3 2 3 3", naive.Puzzle(["...."] * 4, 4, 8)
    with mock.patch.object(crossovers, "IDS_PER_STATE", ids_per_state):
        found = layers(start, rules_of(puzzle))
    assert dict(enumerate(found.counts)) == Counter(puzzle.depths(start).values())


@pytest.mark.parametrize("largest", [9, 10**5, 2**62])
def test_a_large_set_has_each_id_once(largest):
    ids = np.random.default_rng(0).integers(largest, size=50_000).repeat(2)
    assert set_of([ids, ids[::-1]]).tolist() == sorted(set(ids.tolist()))


def test_a_wall_is_no_mirror_image_of_a_stone():
    assert layers("1 4", Rules(".#...*.", 1), radius=3).counts == (1, 2, 1)


@pytest.mark.parametrize(
    ("ends", "keys", "moves"),
    [
        (CORNERS, (19, 4, 4, "single"), 68),
        (CORNERS, (19, 4, 4, "none"), 136),
        (SIX_MEN, (9, 6, 6, "chain"), 23),
    ],
)
def test_hard_crossings_on_both_sides_of_the_limit(ends, keys, moves):
    side, *rest = keys
    rules = Rules(f"{side}x{side}", *rest)
    found = solve(*ends, rules, max_states=1_000_000)
    assert found.moves == moves
    assert_replays(naive.Puzzle(["." * side] * side, *rest), found.path, *ends)
    assert solve(*ends, rules, max_moves=moves - 1, max_states=1_000_000).reason == "too far"


def test_the_15_puzzle():
    tiles = Puzzle("928B/.5D7/F14A/3E6C", "1234/5678/9ABC/DEF.")
    assert solve(tiles.start, tiles.goal).moves == 45


@pytest.mark.slow
def test_chinese_checkers(run):
    assert run("solve", "--puzzle", "chinese-checkers").stdout.startswith("YES: 27 moves\n")


def test_reach_judge_and_sql_gain_from_it_too(run, tmp_path):
    with StateGraph.build(tmp_path / "g.db", CORNERS[:1], rules=Rules("19x19"), radius=2) as graph:
        assert graph.reach(*CORNERS, max_moves=None).moves == 68
        assert list(graph.sql("select distance(?, ?) as moves", CORNERS)) == [{"moves": 68}]
    for limit, verdict in (67, "NO\n"), (68, "YES\n"), ("none", "YES\n"):
        flags = "--board", "19x19", "--max-moves", limit, "--max-states", 200_000
        assert run("judge", *flags, input="\n".join(CORNERS)).stdout == verdict


@given(st.data(), puzzles(), limits, st.integers(0, 30))
def test_reach_may_hand_over_to_it_at_any_state(tmp_path, data, puzzle, limit, by_rules):
    start, goal = data.draw(positions_of(puzzle)), data.draw(positions_of(puzzle))
    request = {"radius": 1, "rules": rules_of(puzzle), "replace": True}
    with (
        StateGraph.build(tmp_path / "g.db", [start], **request) as graph,
        informed_at_once(beam=False),
        mock.patch.object(crossovers, "MOST_BY_RULES", by_rules),
    ):
        assert_answers(puzzle, graph.reach(start, goal, max_moves=limit), start, [goal], limit)


def test_out_of_budget_it_says_what_it_knows(run):
    rules = Rules("9x9", 6, 6, "chain")
    with pytest.raises(BudgetError) as raised:
        solve(*SIX_MEN, rules, max_states=20_000)
    at_least, path = raised.value.at_least, raised.value.path
    assert 15 < at_least <= 23 <= len(path) - 1
    assert_replays(naive.Puzzle(["." * 9] * 9, 6, 6, "chain"), path, *SIX_MEN)

    question = "solve", *SIX_MEN, "--puzzle", "chinese-checkers", "--max-states", 20_000
    result = run(*question)
    assert f"at least {at_least} moves away and at most {len(path) - 1}," in error_of(result, 1)
    assert result.stdout.startswith(f"The best path found has {len(path) - 1} moves;")
    assert json.loads(run(*question, "--json").stdout) == {
        "complete": False,
        "at_least": at_least,
        "at_most": len(path) - 1,
        "best_path": list(map(str, path)),
    }


def test_a_pure_search_out_of_budget_says_how_far_it_came():
    with pytest.raises(BudgetError, match="at least 4 moves away, but") as raised:
        solve("4 4 4 5 5 4 6 5", "2 4 3 3 3 6 4 6", method="bfs", max_states=1000)
    assert (raised.value.at_least, raised.value.path) == (4, None)


def test_layers_out_of_budget_leaves_those_finished(run):
    with pytest.raises(BudgetError) as raised:
        layers("4 4 4 5 5 4 6 5", max_states=1000)
    assert (raised.value.layers.counts, raised.value.layers.complete) == ((1, 16, 134, 715), False)
    result = run("layers", "4 4 4 5 5 4 6 5", "--max-states", 1000, "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (1, raised.value.layers.to_dict())


def test_the_budget_of_layers_counts_only_what_is_held():
    assert sum(layers(Puzzle.load("klotski").start, max_states=3000).counts) == 25_955


@pytest.mark.parametrize("method", solver.METHODS)
def test_a_search_reports_progress_and_can_be_stopped(method):
    stop, puzzle = threading.Event(), Puzzle.load("chinese-checkers")
    with pytest.raises(Stopped):
        solve(puzzle.start, puzzle.goal, method=method, stop=stop, progress=lambda *_: stop.set())
