import re
from itertools import combinations
from math import comb, dist

import numpy as np
import pytest
from hypothesis import given, strategies as st

import naive
from hopgraph import InputError, Rules, solve
from hopgraph.search.expansion import cells_and_images, expand
from support import G, S, error_of, positions_of, puzzles, rules_of


def test_ids_of_the_sample():
    assert (Rules().position(S).id, Rules().position(G).id) == (142701, 25245)
    assert Rules().states == 635_376


@given(puzzles())
def test_ids_are_the_colexicographic_ranks(puzzle):
    rules = rules_of(puzzle)
    colex = sorted(combinations(sorted(puzzle.open), puzzle.pieces), key=lambda each: each[::-1])
    assert [rules.position(squares).id for squares in colex] == list(range(rules.states))
    assert [rules.from_id(state).squares for state in range(rules.states)] == colex


@pytest.mark.parametrize(
    ("board", "pieces", "directions", "jumps"),
    [
        ("8x8", 4, 4, "single"),
        ("8x8", 32, 6, "chain"),
        ("8x8", 63, 8, "single"),
        ("5x13", 3, 8, "chain"),
        ("9x9", 10, 6, "chain"),
        ("19x19", 10, 8, "single"),
        ("19x19", 355, 4, "chain"),
    ],
)
def test_large_boards_agree_with_the_naive_rules(board, pieces, directions, jumps):
    rules = Rules(board, pieces, directions, jumps)
    puzzle = naive.Puzzle(rules.board.marks, pieces, directions, jumps)
    states = [
        0,
        rules.states - 1,
        *np.random.default_rng(1).integers(rules.states, size=6).tolist(),
    ]
    for state in states:
        position = rules.from_id(state)
        assert rules.position(str(position)).id == state
        compiled = [
            str(rules.from_id(each)) for each in expand(rules.model, np.array([state]))[1][:, 1]
        ]
        plain = [str(move.result) for move in rules.moves(position)]
        assert sorted(compiled) == sorted(plain) == sorted(puzzle.neighbours(str(position)))


@given(puzzles())
def test_both_move_generators_agree_with_the_naive_rules(puzzle):
    rules = rules_of(puzzle)
    degrees, rows = expand(rules.model, np.arange(rules.states))
    expected = []
    for position in map(rules.from_id, range(rules.states)):
        moves = rules.moves(position)
        assert sorted(str(move.result) for move in moves) == sorted(
            puzzle.neighbours(str(position))
        )
        assert degrees[position.id] == len(moves)
        cell = rules.board.cells
        expected += (
            [position.id, m.result.id, cell[m.route[0]], cell[m.route[-1]], m.kind == "jump"]
            for m in moves
        )
    assert rows.tolist() == sorted(expected)


@given(puzzles())
def test_symmetries_keep_the_moves(puzzle):
    rules = rules_of(puzzle)
    states = np.arange(rules.states)
    edges = expand(rules.model, states)[1][:, :2]
    _, images = cells_and_images(rules.model, states)
    for image in images:
        assert sorted(image[edges].tolist()) == edges.tolist()
    assert images.min(axis=0).tolist() == [rules.from_id(s).images()[0].id for s in states]


@pytest.mark.parametrize(
    ("side", "classes"), [(3, 23), (4, 252), (5, 1666), (6, 7509), (7, 26865), (8, 79920)]
)
def test_symmetry_classes_match_oeis_a242279(side, classes):
    rules = Rules(f"{side}x{side}")
    _, images = cells_and_images(rules.model, np.arange(rules.states))
    assert len(set(images.min(axis=0).tolist())) == classes


@pytest.mark.parametrize(
    ("board", "directions", "images"),
    [
        ("5x5", 4, 8),
        ("5x5", 8, 8),
        ("5x5", 6, 4),
        ("4x5", 4, 4),
        ("4x5", 6, 2),
        ("...#\n....", 4, 1),
    ],
)
def test_symmetries_follow_from_the_board_and_directions(board, directions, images):
    assert len(Rules(board, 2, directions).position("1 1 1 2").images()) == images


def test_a_stone_is_jumped_and_a_wall_is_not():
    assert [str(move) for move in Rules(".*.", 1).moves("1 1")] == ["(1,1) jumps to (1,3)"]
    assert Rules(".#.", 1).moves("1 1") == []


def test_a_chain_lists_its_landings(run, tmp_path):
    (tmp_path / "board").write_text(".*.\n##*\n##.\n")
    result = run("solve", "1 1", "3 3", "--board", tmp_path / "board", "--jumps", "chain")
    assert "YES: 1 move\n" in result.stdout
    assert " 1. (1,1) jumps to (1,3), (3,3)\n" in result.stdout


@given(st.data(), puzzles())
def test_rules_round_trip_through_plain_values(data, puzzle):
    rules = rules_of(puzzle)
    again = Rules(**rules.to_dict())
    position = data.draw(positions_of(puzzle))
    assert again == rules
    assert again.position(position) == rules.position(position)


def test_ids_are_ranks_while_those_fit_64_bits():
    assert Rules("9x9", 10).states == comb(81, 10)
    assert [Rules("19x19", pieces).has_rank for pieces in (10, 11)] == [True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": "65x3"}, "1x1 to 64x64, not 65x3"),
        ({"board": "eight"}, "'eight' is neither ROWSxCOLS nor a file"),
        ({"board": "...\n..\n"}, "the board: row 2 has 2 squares, but row 1 has 3"),
        ({"board": "...\n.x.\n"}, "line 2, column 2: unknown mark 'x'"),
        ({"board": "#*"}, "no open square"),
        ({"board": "1x3"}, "4 pieces do not fit on 3 open squares"),
        ({"pieces": 0}, "pieces must be a whole number from 1 up"),
        ({"directions": 5}, "directions must be one of 4, 6, 8, not 5"),
        ({"jumps": "double"}, "jumps must be one of none, single, chain"),
    ],
)
def test_bad_rules_are_named(options, message):
    with pytest.raises(InputError, match=message):
        Rules(**options)


@pytest.mark.parametrize(
    ("position", "message"), [("1 2", "1 2 is a wall"), ("1 3", "1 3 holds a stone")]
)
def test_a_piece_on_an_obstacle_is_named(run, position, message):
    assert message in error_of(run("solve", position, "1 1", "--board", ".#*."))


def test_positions_and_paths_draw_themselves_in_a_notebook():
    assert Rules().position(S)._repr_svg_().count("<circle") == 4
    assert solve(S, G).path._repr_html_().count("<svg") == 8
    assert solve(S, G, max_moves=1)._repr_html_() == "No path: too far."


@pytest.mark.parametrize("drawing", ["..#/*..", ". . # / * . .", "..#/*../", "..#\n*.."])
def test_a_board_is_drawn_with_slashes_or_line_ends(drawing):
    assert Rules(drawing, 1).board.marks == ("..#", "*..")


def test_six_directions_are_drawn_with_every_neighbour_as_near():
    def centre(position):
        return [float(each) for each in re.findall(r'c[xy]="(.*?)"', position._repr_svg_())]

    rules = Rules("3x3", 1, directions=6)
    middle = rules.position("2 2")
    steps = [dist(centre(middle), centre(move.result)) for move in rules.moves(middle)]
    assert steps == pytest.approx([1] * 6, abs=0.01)
