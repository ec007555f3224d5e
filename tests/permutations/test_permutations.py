"""Puzzles whose moves permute the squares."""

import json
import pickle
import string
from itertools import permutations

import pytest
from hypothesis import assume, given, settings, strategies as st

import hopgraph
import naive
from hopgraph import Puzzle, StateGraph
from oracle import allowance, assert_same_answers, assert_same_graph
from support import at_most, error_of, puzzle_file


def pancakes(size, start=None):
    goal = (string.digits[1:] + string.ascii_uppercase)[:size]
    flips = {
        f"flip{top}": "".join(f"({n} {top + 1 - n})" for n in range(1, top // 2 + 1))
        for top in range(2, size + 1)
    }
    return Puzzle(start=start or goal, goal=goal, permutations=flips)


def drawn(position):
    return "/".join(position.scene.rows())


@st.composite
def permuted(draw, height, width, marks, most_cycled=6):
    """Random generators. `marks` are dealt onto the board, and any other square is empty."""
    random = draw(st.randoms(use_true_random=True))
    squares = list(marks.ljust(height * width, "."))
    random.shuffle(squares)
    numbers = [number for number, mark in enumerate(squares, 1) if mark != "#"]
    cycles = {}
    for name in "pqr"[: random.randint(1, 3)]:
        chosen = random.sample(numbers, random.randint(2, min(most_cycled, len(numbers))))
        cut = random.choice([0, *range(2, len(chosen) - 1)])
        cycles[name] = [each for each in (chosen[:cut], chosen[cut:]) if each]
    rows = ("".join(squares[at : at + width]) for at in range(0, len(squares), width))
    return naive.Permuted("/".join(rows), cycles, random.random() < 0.5)


small = st.sampled_from(["123456", "aabbcc", "aab", "12345", "ooo", "1234##", "abbbb#"]).flatmap(
    lambda marks: permuted(2, 3, marks)
)
over_a_word = st.sampled_from(["a" * 66 + "bbc#", "aabbc", "12#"]).flatmap(
    lambda marks: permuted(7, 10, marks, 70)
)
a_word = permuted(8, 8, "a" * 58 + "bbbcc", 64) | permuted(8, 8, "12345678", 64)
wide = st.sampled_from(["abcdef" * 9, string.ascii_letters, "ab#" * 10 + "123456789"]).flatmap(
    lambda marks: permuted(6, 9, marks, 12)
)


@pytest.mark.parametrize(
    ("oracles", "radius"),
    [(small, None), (a_word, 3), (over_a_word, 3), (wide, 3)],
    ids=["small", "a word", "over a word", "wide"],
)
@pytest.mark.parametrize("examples", [4, pytest.param(20, marks=pytest.mark.slow)])
def test_random_generators_agree_with_the_naive_puzzle(tmp_path, oracles, radius, examples):
    @settings(max_examples=examples)
    @given(oracles)
    def check(oracle):
        assert_agrees(oracle, radius, tmp_path / "p.db")

    check()


def assert_agrees(oracle, radius, file):
    puzzle = Puzzle(**oracle.keys)
    assert_same_answers(oracle, puzzle, radius, drawn)
    edges = assert_same_graph(oracle, puzzle, radius, file, drawn)
    assert all(oracle.moves(a)[b] == name for (a, b), name in edges.items())
    assert puzzle.rules.directed or all(edge[::-1] in edges for edge in edges)
    for position in oracle.depths(oracle.start, radius=2) if puzzle.rules.has_rank else ():
        assert puzzle.rules.position(position).id == oracle.id(position)


@at_most(30)
@given(small, st.randoms(use_true_random=True))
def test_a_no_is_right_and_for_distinct_marks_it_is_proved(oracle, random):
    marks = [mark for mark in oracle.start if mark not in "/#"]
    dealt = iter(random.sample(marks, len(marks)))
    goal = "".join(mark if mark in "/#" else next(dealt) for mark in oracle.start)
    found = hopgraph.solve(Puzzle(**oracle.keys).start, goal)
    assert found.moves == oracle.depths(oracle.start).get(goal)
    if len(set(marks)) == len(marks):
        assert found.proof == (None if found else "group")


@at_most(20)
@given(small | wide, st.randoms(use_true_random=True))
def test_a_pattern_is_reached_by_the_fewest_moves(oracle, random):
    depths = oracle.depths(oracle.start, radius=3)
    goal = "".join(m if m == "/" or random.random() < 0.4 else "?" for m in list(depths)[-1])
    assume("?" in goal)
    with allowance(-1):
        found = hopgraph.solve(Puzzle(**oracle.keys).start, goal)
    assert found.moves == min(depths[each] for each in depths if oracle.matches(each, goal))


RING = {"turn": "(1 2 3 4 5 6 7 8 9 10)", "spin": "(1 4)(2 3)"}
DIRECTED = {"turn": "(1 2 3 4 5 6 7)", "swap": "(1 2)"}


@pytest.mark.parametrize(
    ("puzzle", "radius", "counts"),
    [
        (pancakes(5), None, "1 4 12 35 48 20"),
        ("pancakes", None, "1 7 42 251 1191 4281 10561 15011 8520 455"),
        (pancakes(11), 5, "1 10 90 809 6429 43891"),
        ("loopover", None, "1 12 96 736 5208 28674 89497 54741 2475"),
        (
            Puzzle(start="1234567", permutations=DIRECTED),
            None,
            "1 2 3 5 8 13 21 33 52 78 110 151 203 265 337 417 485 530 554 552 499 388 227 83 21 2",
        ),
        (
            Puzzle(start="aaaaabbbbb", permutations=RING, inverses=True),
            None,
            "1 2 3 6 11 17 22 27 30 34 36 27 17 13 5 1",
        ),
        ("pocket-cube", 6, "1 9 54 321 1847 9992 50136"),
        pytest.param(
            "pocket-cube",
            None,
            "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            pancakes(11),
            None,
            "1 10 90 809 6429 43891 252737 1174766 4126515 9981073 14250471 9123648 956354 6",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_reference_layers(puzzle, radius, counts):
    start = (Puzzle.load(puzzle) if isinstance(puzzle, str) else puzzle).start
    assert hopgraph.layers(start, radius=radius).counts == tuple(map(int, counts.split()))


def test_ids_have_no_gaps(tmp_path):
    puzzle = Puzzle(start="aab.c", permutations={"turn": "(1 2 3 4 5)"})
    assert {str(puzzle.rules.from_id(n)) for n in range(60)} == set(
        map("".join, permutations("aab.c"))
    )
    with StateGraph.build(tmp_path / "p.db", puzzle=puzzle, all_states=True) as graph:
        assert (graph.info().states, graph.info().edges) == (60, 60)
    full = Puzzle(start="1234/5678/9ABC/DEFG", permutations={"row": "(1 2 3 4)"}).rules
    assert full.position("GFED/CBA9/8765/4321").id.bit_length() == 45


def test_a_path_has_names_that_replay_reads(run):
    five = pancakes(5, "31524")
    found = hopgraph.paths(five.start, five.goal)
    assert (found.moves, found.count) == (5, 2)
    ends = "--puzzle", "loopover", "--start", "231/456/789"
    assert run("solve", *ends[:2], "312/456/789", "--notation", "names").stdout == "row1'\n"
    assert "1. row1 -> 123/456/789" in run("solve", *ends[:2], ends[3]).stdout
    assert "SOLVED in 2 moves" in run("replay", "row1', row1\u2019 # twice", *ends).stdout
    assert "ILLEGAL: move 2 is 'row4'" in run("replay", "row1 row4", *ends).stdout


def test_a_single_swap_is_outside_loopovers_group(run):
    question = "solve", "--puzzle", "loopover", "213/456/789"
    found = json.loads(run(*question, "--json").stdout)
    assert (found["reason"], found["proof"], found["visited"]) == ("disconnected", "group", 1)
    assert "the goal is outside the group" in run(*question).stdout


def test_a_quotient_folds_by_the_symmetries_that_keep_the_moves():
    loopover = Puzzle.load("loopover")
    assert sum(hopgraph.layers(loopover.start, quotient=True).counts) == 362_880 // 8
    one_way = loopover.to_dict()["permutations"]
    assert len(Puzzle(start="123/456/789", permutations=one_way).start.images()) == 2


def test_a_database_keeps_the_rules(run, tmp_path):
    db = tmp_path / "cube.db"
    assert "64 states" in run("build", db, "--puzzle", "pocket-cube", "--radius", 2).stdout
    assert "385 states" in run("build", db, "--radius", 3).stdout
    moves = "select distinct from_row, to_col, kind from moves where kind like 'U%' order by 3"
    assert run("sql", db, moves, "--csv").stdout.split()[1:] == [",,U", ",,U'", ",,U2"]
    with StateGraph.open(db) as graph:
        assert (
            graph.puzzle == Puzzle.load("pocket-cube") == pickle.loads(pickle.dumps(graph.puzzle))
        )
    assert "takes no --jumps" in error_of(run("build", db, "--jumps", "chain"))


@pytest.mark.parametrize(
    ("keys", "table", "message"),
    [
        ({}, 'm = "(1 2 1)"', "permutation 'm': it has square 1 twice"),
        ({}, 'm = "(1 2)(2 3)"', "permutation 'm': it has square 2 twice"),
        ({}, 'm = "(1 7)"', "permutation 'm': square 7 is off the board, which has 6 squares"),
        ({}, 'm = "(0 1)"', "square 0 is off the board"),
        ({}, 'm = "(123)"', "with spaces between them"),
        ({}, 'm = "(1 6)"', "permutation 'm': square 6, at row 2, column 3, is a wall"),
        ({}, 'm = "(1)(2)"', "permutation 'm': it changes nothing"),
        ({}, 'm = ""', "permutation 'm': it changes nothing"),
        ({}, 'm = "(1 2"', "it needs cycles of square numbers"),
        ({}, "m = [2, 1, 3]", "it needs cycles of square numbers"),
        ({}, '"=m" = "(1 2)"', "a name is one word"),
        ({}, "", "permutations must be a table"),
        ({}, 'm = "(1 2)"\n[moves]\nn = "a. > .a"', "[permutations] takes the place of [moves]"),
        ({}, 'm = "(1 2)"\ninverses = true', "inverses stands below [permutations]"),
        ({"inverses": "yes"}, 'm = "(1 2)"', "inverses must be true or false"),
        ({"inverses": True}, 'm = "(1 2 3)"\n"m\'" = "(1 2)"', "m' must undo m"),
        ({"inverse": True}, 'm = "(1 2)"', "unknown key 'inverse'; did you mean inverses?"),
        ({"jumps": "single"}, 'm = "(1 2)"', "jumps does not go with [permutations]"),
        ({"goal": "abc/dd#"}, 'm = "(1 2)"', "goal: 'abc/dd#': it has 2 pieces marked d"),
    ],
)
def test_a_faulty_file_gets_one_line(run, tmp_path, keys, table, message):
    file = tmp_path / "p.toml"
    file.write_text(f"{puzzle_file(start='abc/de#', **keys)}[permutations]\n{table}\n")
    assert message in error_of(run("layers", "--puzzle", file))
