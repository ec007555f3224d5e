"""Drawn moves, held against string rewriting: from ids and moves to every search."""

import json
from collections import Counter
from contextlib import contextmanager
from itertools import pairwise
from math import comb
from unittest import mock

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, strategies as st

import naive
from hopgraph import BudgetError, InputError, Puzzle, Rules, crossovers, layers, paths, solve
from hopgraph.kernels.tables import symmetry_table
from hopgraph.search import bounds, engine, expansion, informed, solver
from hopgraph.search.lone_piece import without_dead_ends
from move_tables import PEGS, REFERENCE, SOKOBAN, drawing_of, goals_of, rewritten_puzzles
from support import at_most, error_of, puzzle_file, puzzle_of

# Its placements take two words, and the mask of b lies across their boundary.
WIDE = naive.Rewritten("/".join(["a.b...b"] + ["......."] * 5), {"eat": "ab > .a", "m": "a. > .a"})
WANDERING = naive.Rewritten("a.b/.b./...", {"m0": "b. > .b", "m1": "ab > ba"}, ["m0"])


def some(items, most=12):
    items = sorted(items)
    return items[:: len(items) // most + 1]


def using(name):
    return mock.patch.object(engine, "plain_allowance", lambda: 10**12 if name == "plain" else -1)


@contextmanager
def informed_without_beams():
    with (
        mock.patch.multiple(solver, SMALL_PUZZLE=0, SMALL_SEARCH=1),
        mock.patch.object(informed, "beam_path", lambda *question: []),
    ):
        yield


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_values(name):
    puzzle, moves, count, states, edges, *_ = REFERENCE[name]
    for method in solver.METHODS:
        assert solve(puzzle.start, puzzle.goal, method=method).moves == moves
    assert paths(puzzle.start, puzzle.goal).count == count
    reached = [
        state
        for depth in range(len(layers(puzzle.start).counts))
        for state in layers(puzzle.start, show=depth).ids
    ]
    degrees, _ = expansion.expand(puzzle.rules.model, np.array(reached))
    assert (len(reached), degrees.sum()) == (states, edges)


def test_the_classic_puzzle_can_be_drawn():
    drawn = Rules("4x4", moves={"step": "o. > .o", "jump": "oo. > .oo"})
    assert not drawn.model.directed
    every = np.arange(1820)
    ours, classic = (expansion.expand(each.model, every)[1] for each in (drawn, Rules("4x4")))
    assert ours.tolist() == classic.tolist()
    assert len(ours) == 2 * 9984


def test_the_central_game():
    pegs = Puzzle.load("peg-solitaire")
    assert solve(pegs.start, pegs.goal, max_states=500_000).moves == 31
    assert solve(pegs.start, pegs.goal, max_moves=30, max_states=500_000).reason == "too far"
    assert layers(pegs.start, radius=7).counts == (1, 4, 12, 60, 296, 1338, 5648, 21842)


@pytest.mark.slow
def test_all_of_english_peg_solitaire():
    pegs = Puzzle.load("peg-solitaire")
    assert sum(layers(pegs.start).counts) == 187_636_299
    assert paths(pegs.start, pegs.goal).count == 40_861_647_040_079_968


@given(rewritten_puzzles())
@example(WIDE)
@example(WANDERING)
def test_ids_moves_and_their_compiled_forms(naive_puzzle):
    puzzle = puzzle_of(naive_puzzle)
    rules, model = puzzle.rules, puzzle.rules.model
    assert Puzzle(**puzzle.to_dict()) == puzzle
    assert Rules(**rules.to_dict()) == rules
    texts = some(naive_puzzle.depths(naive_puzzle.start, radius=6))
    if naive_puzzle is not WIDE:
        assert rules.states == len(naive_puzzle.positions())
        texts += some(naive_puzzle.positions())
    positions, rows = list(map(rules.position, texts)), []
    for text, position in zip(texts, positions, strict=True):
        assert position.id == naive_puzzle.id(text)
        assert rules.from_id(position.id) == rules.position(str(position)) == position
        moves, expected = rules.moves(position), naive_puzzle.moves(text)
        assert sorted(drawing_of(move.result, naive_puzzle) for move in moves) == sorted(expected)
        for move in sorted(moves, key=lambda move: move.result.id):
            assert (move.kind, *move.route) in expected[drawing_of(move.result, naive_puzzle)]
            cells = map(rules.board.cells.get, move.route)
            rows.append([position.id, move.result.id, *cells, model.move_names.index(move.kind)])
    ids = np.array([position.id for position in positions])
    assert expansion.expand(model, ids)[1].tolist() == rows
    cells, images = expansion.cells_and_images(model, ids)
    masks = expansion.masks_of(model, ids)
    assert expansion.texts_of(model, cells, masks) == list(map(str, positions))
    for position, own in zip(positions, images.T.tolist(), strict=True):
        assert set(own) == {image.id for image in position.images()}


@given(rewritten_puzzles(most_ids=600))
@example(naive.Rewritten("a./..", {"m": ["a.# > .a#", "a.. > .a.", "a.a > .aa"]}))
@example(naive.Rewritten("a..a.", {"m": ["a.# > .a#", "a.. > .a.", "a.a > .aa"]}))
@example(naive.Rewritten("a..a.", {"m": ["a.# > .a#", "a.. > .a."]}))
@example(WANDERING)
def test_direction_predecessors_and_symmetries_follow_from_the_table(naive_puzzle):
    rules = puzzle_of(naive_puzzle).rules
    model, texts = rules.model, naive_puzzle.positions()
    number = naive_puzzle.id
    edges = {(number(a), number(b)) for a in texts for b in naive_puzzle.neighbours(a)}
    reverses, ids = {(b, a) for a, b in edges}, np.array(list(map(number, texts)))
    assert model.directed == bool(naive_puzzle.free or edges != reverses)
    assert set(map(tuple, expansion.expand(model.backward, ids)[1][:, :2].tolist())) == reverses
    for images in expansion.cells_and_images(model, ids)[1].tolist():
        image = dict(zip(ids.tolist(), images, strict=True))
        assert {(image[a], image[b]) for a, b in edges} == edges


def test_symmetries_that_the_directions_alone_would_miss():
    both_ways = {"right": "a. > .a", "left": ".a > a."}
    assert len(Puzzle("a..", directions=[[0, 1]], moves=both_ways).start.images()) == 2
    assert len(Puzzle("a..", directions=[[0, 1]], moves={"right": "a. > .a"}).start.images()) == 1


@at_most(100)
@given(st.data(), rewritten_puzzles(), st.none() | st.integers(0, 6), st.booleans())
def test_every_search_agrees(data, naive_puzzle, limit, listed):
    start, rules = naive_puzzle.start, puzzle_of(naive_puzzle).rules
    goals = data.draw(st.lists(goals_of(naive_puzzle), min_size=1, max_size=2))
    fitting = {
        p for p in naive_puzzle.positions() if any(naive_puzzle.matches(p, g) for g in goals)
    }
    assert sorted(drawing_of(each, naive_puzzle) for each in rules.goal(goals)) == sorted(fitting)
    fitting = {p for p in naive_puzzle.positions() if any(naive_puzzle.wins(p, g) for g in goals)}
    every = np.array(list(map(naive_puzzle.id, naive_puzzle.positions())))
    found = every[expansion.fitting(rules.goal(goals).target, every)]
    assert set(found.tolist()) == set(map(naive_puzzle.id, fitting))
    depths = naive_puzzle.depths(start)
    moves = min((depths[end] for end in fitting & depths.keys()), default=None)

    def check(found):
        if moves is None or (limit is not None and moves > limit):
            reasons = ["too far"] * (limit is not None) + ["disconnected"] * (moves is None)
            assert found.reason in reasons
            return
        path = [drawing_of(each, naive_puzzle) for each in found.path.stops]
        assert (len(path) - 1, path[0], path[-1] in fitting) == (moves, start, True)
        assert all(after in naive_puzzle.neighbours(before) for before, after in pairwise(path))

    with mock.patch.object(crossovers, "MOST_LISTED", 10**6 * listed):
        for method in solver.METHODS:
            with using("plain"):
                found = solve(start, goals, rules, max_moves=limit, method=method)
            with using("compiled"):
                assert solve(start, goals, rules, max_moves=limit, method=method) == found
            check(found)
        with mock.patch.multiple(solver, SMALL_PUZZLE=0, SMALL_SEARCH=1):
            check(solve(start, goals, rules, max_moves=limit))
        with informed_without_beams():
            check(solve(start, goals, rules, max_moves=limit))


@pytest.mark.parametrize("start", ["ab../..../....", "a.b./..../....", ".a../.b../...."])
def test_a_mirror_image_as_the_goal_does_not_reverse_one_way_moves(start):
    naive_puzzle = naive.Rewritten(start, {"m": ["a. > .a", "b. > .b", "ab. > .ab"]})
    puzzle, depths = puzzle_of(naive_puzzle), naive_puzzle.depths(start)
    with informed_without_beams():
        for goal in puzzle.start.images():
            assert solve(puzzle.start, goal).moves == depths[drawing_of(goal, naive_puzzle)]


def test_the_bound_from_the_goal_follows_moves_backwards():
    moves, down_and_right = {"m": ["a. > .a", "b. > .b"]}, [[0, 1], [1, 0]]
    level = Puzzle("ab../..../....", "..../..../..ab", directions=down_and_right, moves=moves)
    with informed_without_beams():
        assert solve(level.start, level.goal).moves == 8


@given(st.data(), rewritten_puzzles(), st.sampled_from(["plain", "compiled"]))
def test_all_paths_agree_with_networkx(data, naive_puzzle, name):
    start, goal = naive_puzzle.start, data.draw(goals_of(naive_puzzle))
    depths = naive_puzzle.depths(start)
    graph = nx.DiGraph({each: list(naive_puzzle.neighbours(each)) for each in depths})
    ends = [each for each in depths if naive_puzzle.wins(each, goal)]
    moves = min(map(depths.get, ends), default=None)
    nearest = [end for end in ends if depths[end] == moves]
    expected = [path for end in nearest for path in nx.all_shortest_paths(graph, start, end)]
    with using(name), mock.patch.object(crossovers, "MANY_STATES", 10**6 * (name == "plain")):
        found = paths(start, goal, puzzle_of(naive_puzzle).rules)
        every = [[drawing_of(each, naive_puzzle) for each in path.stops] for path in found]
    assert (found.moves, found.count, sorted(every)) == (moves, len(expected), sorted(expected))
    assert found.widths == tuple(len(set(layer)) for layer in zip(*expected, strict=True))


@given(st.data(), rewritten_puzzles())
def test_layers_from_a_position_and_from_a_goal(data, naive_puzzle):
    goal, rules = data.draw(goals_of(naive_puzzle)), puzzle_of(naive_puzzle).rules
    fitting = [each for each in naive_puzzle.positions() if naive_puzzle.matches(each, goal)]
    for source, starts in (naive_puzzle.start, [naive_puzzle.start]), (goal, fitting):
        depths, found = naive_puzzle.depths(*starts), layers(source, rules, show="last")
        assert dict(enumerate(found.counts)) == Counter(depths.values())
        last = {drawing_of(each, naive_puzzle) for each in found.positions()}
        assert last == {each for each in depths if depths[each] == found.shown}


def test_layers_from_a_count(run):
    found = json.loads(run("layers", "o=1", "--puzzle", "peg-triangle", "--json").stdout)
    assert found["counts"] == [15]


def test_seeds_with_different_numbers_of_pegs_are_counted_once():
    rules = Puzzle("oo.o.", moves=PEGS).rules
    assert layers(["oo.o.", "..oo."], rules).counts == (2, 2)


def with_goals(naive_puzzle):
    return st.tuples(
        st.just(naive_puzzle), st.lists(goals_of(naive_puzzle), min_size=1, max_size=2)
    )


@at_most(120)
@given(rewritten_puzzles(most_ids=600).flatmap(with_goals))
# Two free steps cost less than one leap.
@example((naive.Rewritten("a......", {"m0": "a. > .a", "m1": "a.. > ..a"}, ["m0"]), ["??????a"]))
# The empty squares are fewer by the piece that stays, as well as by those that are added.
@example((naive.Rewritten("a...", {"m": "a. > ba"}), [".=0"]))
# One move both brings a piece nearer and adds another, so the two bounds must not be added.
@example((naive.Rewritten("a...", {"m": "a. > ba"}), ["bbba"]))
# A free move adds pieces.
@example((naive.Rewritten("a......", {"m0": "a. > ba", "m1": "a. > .a"}, ["m0"]), ["b=4"]))
def test_no_bound_overestimates_and_no_dead_end_is_alive(question):
    naive_puzzle, goals = question
    rules, texts = puzzle_of(naive_puzzle).rules, naive_puzzle.positions()
    model, target, number = rules.model, rules.goal(goals).target, naive_puzzle.id
    graph = nx.DiGraph({number(p): list(map(number, naive_puzzle.neighbours(p))) for p in texts})
    ends = {number(p) for p in texts if any(naive_puzzle.matches(p, goal) for goal in goals)}
    ids, no_symmetries = np.array(graph), symmetry_table(model, ())
    for own, edges in (model.backward, graph), (model, graph.reverse()):
        true = nx.multi_source_dijkstra_path_length(edges, ends)
        estimator = bounds.to_patterns(own, target.patterns)()
        for targets, estimates, _ in expansion.targets_of(
            own, ids, no_symmetries, estimator, 1 << 61
        ):
            for state, estimate in zip(targets.tolist(), estimates.tolist(), strict=True):
                assert estimate <= true.get(state, estimate)
    kept = expansion.expand(without_dead_ends(target).model, ids)[1][:, :2]
    assert {edge for edge in graph.edges if edge[1] in true} <= set(map(tuple, kept.tolist()))


def estimates_after(puzzle):
    model, found = puzzle.rules.model, {}
    estimator = bounds.to_patterns(model, puzzle.goal.target.patterns)()
    start, no_symmetries = np.array([puzzle.start.id]), symmetry_table(model, ())
    for targets, estimates, _ in expansion.targets_of(
        model, start, no_symmetries, estimator, 1 << 61
    ):
        found |= zip(map(str, map(puzzle.rules.from_id, targets)), estimates.tolist(), strict=True)
    return found


def test_the_bounds_count_pegs_and_pushes():
    assert set(estimates_after(Puzzle.load("peg-solitaire")).values()) == {30}
    level = Puzzle("PB....", "????B?", moves=SOKOBAN)
    assert estimates_after(level) == {".PB...": 2}


def test_auto_pushes_no_box_into_a_corner():
    level = Puzzle(".BP/...", "?B?/P??", moves=SOKOBAN)
    pruned = without_dead_ends(level.goal.target).model
    assert len(level.rules.moves(level.start)) == 2
    assert len(pruned.neighbours(pruned.placements(level.start.cells))) == 1


def test_a_path_says_what_was_pushed_and_taken(run):
    assert (
        " 1. jump: o (1,3) to (1,1), taking (1,2)\n"
        in run("solve", ".oo", "o..", "--puzzle", "peg-solitaire").stdout
    )
    level = Puzzle("P.B.", "???B", moves=SOKOBAN, free=["walk"])
    path = solve(level.start, level.goal).path
    assert list(map(str, path.moves)) == ["push: P (1,2) to (1,3), moving (1,3) to (1,4)"]
    scene = path.scenes()[1]
    assert (scene.walk, scene.pushed) == ((((1, 1), (1, 2)),), (((1, 3), (1, 4)),))


def test_judge_and_explain(run):
    start, middle = "TTT.FFF", "TFTFTF."
    cases = f"{start} {middle}\n{middle} {start}\n"
    for name in "plain", "compiled":
        with using(name):
            done = run("judge", "--puzzle", "toads-and-frogs", "--case", "pair", input=cases)
        assert done.stdout == "YES\nNO\n"
    found = json.loads(run("solve", "--puzzle", "peg-triangle", "--explain", "--json").stdout)
    assert {trace["moves"] for trace in found["explain"].values()} == {13}


def test_free_moves_that_wander_count_against_the_budget():
    moves = {"wander": "a. > .a", "eat": "ab > .a"}
    level = Puzzle("aaaa../....../....../....../.....b", "b=0", moves=moves, free=["wander"])
    for question in solve, paths:
        with pytest.raises(BudgetError, match="free moves needs more than 5,000 states"):
            question(level.start, level.goal, max_states=5000)
    with pytest.raises(BudgetError, match="free moves needs more than 5,000 states"):
        layers(level.start, max_states=5000)
    # The other three end anywhere, except on both of the squares from which b can be taken.
    assert layers(level.start, radius=1).counts == (1, comb(29, 3) - 27)


def test_a_board_may_be_64_wide():
    level = Puzzle("PB" + "." * 62, "?" * 63 + "B", moves=SOKOBAN)
    assert solve(level.start, level.goal).moves == 62
    assert solve("1 1", "64 64", Rules("64x64", 1)).moves == 126
    with pytest.raises(InputError, match="64x64"):
        Rules("65x2")


@pytest.mark.parametrize(
    ("keys", "move", "message"),
    [
        ({}, "oo. > .o", "move 'm': 'oo. > .o': it has 3 squares before and 2 after"),
        ({}, "o.# > #.o", "move 'm': 'o.# > #.o': a wall never moves"),
        ({}, "o?. > ?.o", "a ? never moves"),
        ({}, "o~# > ~#o", "a wall never moves"),
        ({}, "o. > o.", "move 'm': 'o. > o.': it changes nothing"),
        ({}, "~. > .~", "it changes nothing"),
        ({}, "o. > oo", "move 'm': 'o. > oo': it has no mover"),
        ({}, "o. > ..", "it has no mover"),
        ({}, "o~ > .o", "~ must stand once on each side"),
        ({}, "o. .o", "before and after one >"),
        ({}, "o./.. > ../.o", "unknown mark '/'"),
        ({}, [], "move 'm': it needs a drawing in quotes"),
        ({"jumps": "single"}, "o. > .o", "[moves] takes the place of jumps"),
        ({"slides": "any"}, "o. > .o", "[moves] takes the place of slides"),
        ({"pieces": "blocks", "start": "a."}, "a. > .a", "[moves] are for single squares"),
        ({"free": ["n"]}, "o. > .o", "free names 'n', but the moves are m"),
        ({"free": ["m"]}, "o. > .o", "every move is free"),
        ({"goal": "o=1"}, "o. > .o", "no move changes that number"),
        ({"goal": "o=4"}, "oo. > ..o", "no position fits"),
        ({"goal": "z=1"}, "oo. > ..o", "one of the puzzle's marks: o"),
    ],
)
def test_a_faulty_move_gets_one_line(run, tmp_path, keys, move, message):
    file = tmp_path / "p.toml"
    file.write_text(f"{puzzle_file(**{'start': 'oo.', **keys})}[moves]\n{puzzle_file(m=move)}")
    assert message in error_of(run("layers", "--puzzle", file))


@pytest.mark.parametrize("key", ['goal = "..o"', 'start = "oo."', 'free = ["m"]', "directions = 6"])
def test_a_key_below_the_moves_is_named(run, tmp_path, key):
    file = tmp_path / "p.toml"
    file.write_text(f'start = "oo."\n[moves]\nm = "oo. > ..o"\n{key}\n')
    assert f"{key.split()[0]} stands below [moves]" in error_of(run("solve", "--puzzle", file))
