"""Random drawn puzzles, held against the naive definition: from ids and moves to databases."""

import csv
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, strategies as st

import naive
from hopgraph import Puzzle, Rules, StateGraph, crossovers, layers, solve
from hopgraph.graph.reach import VIAS
from hopgraph.model.moves import MOVE_KINDS
from hopgraph.search import expansion, solver
from support import assert_replays, at_most, drawn_puzzles, patterns_of, puzzle_of

# The second sort has over 64 cells, which is more than one machine word.
PUZZLES = st.one_of(*[drawn_puzzles(most_ids=400)] * 4, drawn_puzzles(most_ids=200, sides=(9, 9)))
COINCIDING = naive.Drawn("ab../.a*.", directions=[[0, 1], [0, -1], [0, 2], [0, -2]], jumps="chain")
WIDE = naive.Drawn(
    "/".join(["AA......B", "A...#....", *["........."] * 5, "........*"]),
    "blocks",
    slides="straight",
)
FEW = at_most(20)


def some(items, most=8):
    items = sorted(items)
    return items[:: len(items) // most + 1]


def kind_of(kinds):
    """A move that can be made in several ways goes by the plainest."""
    return min(kinds, key=["step", "slide", "jump"].index)


def graph_of(drawn, held):
    return nx.Graph({position: drawn.neighbours(position) & set(held) for position in held})


@given(PUZZLES)
@example(COINCIDING)
@example(WIDE)
def test_texts_ids_moves_and_symmetries(drawn):
    puzzle = puzzle_of(drawn)
    rules, positions = puzzle.rules, drawn.positions()
    assert str(puzzle.start) == drawn.start
    assert rules.states == len(positions)
    for text in some(positions):
        position = rules.position(text)
        assert (str(position), position.id) == (text, drawn.id(text))
        assert rules.from_id(position.id) == rules.position(position.draw()) == position
        assert set(map(str, position.images())) == drawn.orbit(text)
        moves, expected = rules.moves(position), drawn.moves(text)
        assert sorted(str(move.result) for move in moves) == sorted(expected)
        for move in moves:
            origin, end, kinds = expected[str(move.result)]
            assert (move.route[0], move.route[-1]) == (origin, end)
            assert move.kind == kind_of(kinds)


@given(drawn_puzzles())
def test_plain_values_give_the_same_puzzle_back(drawn):
    puzzle = puzzle_of(drawn)
    assert Puzzle(**puzzle.to_dict()) == puzzle
    assert Rules(**puzzle.rules.to_dict()) == puzzle.rules == puzzle.level(puzzle.start).rules


@given(PUZZLES)
@example(COINCIDING)
@example(WIDE)
def test_the_compiled_code_agrees_with_the_plain(drawn):
    rules = puzzle_of(drawn).rules
    model, positions = rules.model, list(map(rules.position, some(drawn.positions(), 30)))
    ids, cell = np.array([position.id for position in positions]), rules.board.cells
    degrees, rows = expansion.expand(rules.model, ids)
    assert degrees.tolist() == [len(rules.moves(position)) for position in positions]
    assert rows.tolist() == [
        [position.id, move.result.id, cell[move.route[0]], cell[move.route[-1]], kind]
        for position in positions
        for move in sorted(rules.moves(position), key=lambda move: move.result.id)
        for kind in [MOVE_KINDS.index(move.kind)]
    ]
    cells, images = expansion.cells_and_images(rules.model, ids)
    assert expansion.texts_of(rules.model, cells) == list(map(str, positions))
    assert expansion.ids_of(rules.model, cells).tolist() == ids.tolist()
    for position, its_images in zip(positions, images.T.tolist(), strict=True):
        assert set(its_images) == {image.id for image in position.images()}
        after = model.neighbours(model.placements(position.cells))
        assert list(map(model.cells_of, after)) == [m.result.cells for m in rules.moves(position)]


def solve_with(engine, *args, listed, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crossovers, "MOVES_ONCE_LOADED", 10**12 if engine == "plain" else -1)
        if not listed:  # as for a pattern that very many positions fit
            patch.setattr(crossovers, "MOST_LISTED", 0)
        return solve(*args, **options)


@given(st.data(), PUZZLES, st.none() | st.integers(0, 6), st.booleans())
def test_every_search_finds_the_nearest_of_some_patterns(data, drawn, limit, listed):
    rules, positions = puzzle_of(drawn).rules, drawn.positions()
    depths = drawn.depths(drawn.start)
    patterns = data.draw(st.lists(patterns_of(drawn), min_size=1, max_size=2))
    fitting = {p for p in positions if any(drawn.matches(p, pattern) for pattern in patterns)}
    goal = rules.goal(patterns)
    assert sorted(map(str, goal)) == sorted(fitting)
    assert all((position in goal) == (position in fitting) for position in some(positions))
    ids = np.array(list(map(drawn.id, some(positions))))
    assert expansion.fitting(goal.target, ids).tolist() == [p in fitting for p in some(positions)]

    farthest = max(sorted(depths), key=depths.get)
    for target, ends in (patterns, fitting), (farthest, {farthest}):
        moves = min((depths[end] for end in ends & depths.keys()), default=None)
        for method in solver.METHODS:
            options = {"max_moves": limit, "method": method, "listed": listed}
            found = solve_with("plain", drawn.start, target, rules, **options)
            assert solve_with("compiled", drawn.start, target, rules, **options) == found
            if moves is not None and (limit is None or moves <= limit):
                assert (found.moves, str(found.path[-1]) in ends) == (moves, True)
                assert_replays(drawn, found.path, drawn.start, str(found.path[-1]))
            else:
                reasons = ["too far"] * (limit is not None) + ["disconnected"] * (moves is None)
                assert (found.reachable, found.reason in reasons) == (False, True)


@given(st.data(), PUZZLES)
def test_layers_from_a_position_and_from_a_pattern(data, drawn):
    rules, pattern = puzzle_of(drawn).rules, data.draw(patterns_of(drawn))
    fitting = [position for position in drawn.positions() if drawn.matches(position, pattern)]
    for source, starts in (drawn.start, [drawn.start]), (pattern, fitting):
        depths, found = drawn.depths(*starts), layers(source, rules, show="last")
        assert dict(enumerate(found.counts)) == Counter(depths.values())
        assert set(map(str, found.positions())) == {p for p in depths if depths[p] == found.shown}


@contextmanager
def built(drawn, radius):
    """A database, and the depth of each position that it should hold."""
    extent = {"all_states": True} if radius == "all" else {"radius": radius}
    depths = drawn.depths(drawn.start, radius=radius if isinstance(radius, int) else None)
    held = dict.fromkeys(drawn.positions() if radius == "all" else ()) | depths
    with (
        tempfile.TemporaryDirectory() as folder,
        StateGraph.build(Path(folder, "g.db"), puzzle=puzzle_of(drawn), **extent) as graph,
    ):
        yield graph, held


RADII = st.sampled_from(["all", "none", 2])


@FEW
@given(PUZZLES, RADII)
@example(COINCIDING, "all")
@example(WIDE, 2)
def test_the_tables_and_views(drawn, radius):
    with built(drawn, radius) as (graph, held), closing(sqlite3.connect(graph.path)) as db:
        assert graph.verify().ok
        assert graph.puzzle == puzzle_of(drawn)
        assert {text for (text,) in db.execute("SELECT position FROM states")} == held.keys()
        for text in some(held):
            state, moves = drawn.id(text), drawn.moves(text)
            row = "SELECT position, depth, degree, rim, symmetry_class FROM states WHERE id = ?"
            least, is_rim = min(map(drawn.id, drawn.orbit(text))), not moves.keys() <= held.keys()
            assert db.execute(row, [state]).fetchone() == (
                (text, held[text], len(moves), is_rim, least)
            )
            assert set(db.execute("SELECT * FROM moves WHERE source = ?", [state])) == {
                (state, drawn.id(after), *origin, *end, kind_of(kinds))
                for after, (origin, end, kinds) in moves.items()
                if after in held
            }
            columns = "row, col" if drawn.identical else "row, col, mark"
            pieces = db.execute(f"SELECT {columns} FROM pieces WHERE state = ?", [state])
            assert sorted(pieces) == sorted(
                square if drawn.identical else (*square, mark)
                for mark, squares in naive.pieces_by_mark(drawn.drawing(drawn.read(text))).items()
                for square in squares
            )
            functions = "SELECT state_id(:t) AS a, position(:i) AS b, distance(:s, :i) AS c"
            (row,) = graph.sql(functions, {"t": text, "i": state, "s": drawn.start})
            assert tuple(row.values()) == (state, text, held[text])


@FEW
@given(st.data(), drawn_puzzles(most_ids=150), RADII)
def test_questions_to_a_database(data, drawn, radius):
    pattern, depths = data.draw(patterns_of(drawn)), drawn.depths(drawn.start)
    nearest = min((depths[p] for p in depths if drawn.matches(p, pattern)), default=None)
    farthest = max(sorted(depths), key=depths.get)
    with built(drawn, radius) as (graph, held):
        for via in VIAS:
            assert graph.reach(drawn.start, pattern, via=via).moves == nearest
            path = graph.reach(drawn.start, farthest, via=via).path
            assert len(path) - 1 == depths[farthest]
            assert_replays(drawn, path, drawn.start, farthest)

        expected = graph_of(drawn, held)
        assert nx.utils.edges_equal(graph.to_networkx().edges, expected.edges)
        graph.export(edges := graph.path.with_suffix(".csv"))
        _, *rows = csv.reader(edges.read_text().splitlines())
        assert nx.utils.edges_equal([row[:2] for row in rows], expected.edges)
        lengths = nx.shortest_path_length(expected)
        pairs = Counter(moves for _, row in lengths for moves in row.values() if moves)
        counts = graph.distances(all_pairs=True).counts
        assert {moves: 2 * count for moves, count in enumerate(counts) if count} == pairs
        scores = nx.betweenness_centrality(expected)
        for hub in graph.hubs("betweenness", exact=True, grouped=False).hubs:
            assert hub.score == pytest.approx(scores[str(hub.position)])
        assert graph.hubs().hubs[0].score == max(len(drawn.neighbours(p)) for p in held)
