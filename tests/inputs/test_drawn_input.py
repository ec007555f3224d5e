"""Files of drawings: cases for `judge` and `--pairs`, seeds, and collections of levels."""

import io
import json

import pytest
from hypothesis import given

from hopgraph.inputs.levels import puzzle_of as played, read_levels
from hopgraph.inputs.positions import read_positions
from support import S, drawn_puzzles, error_of, puzzle_of

A, B = "BAAC/BAAC/DEEF/DGHF/I..J", "BAAC/BAAC/DEEF/D.HF/IG.J"
LEVEL = "......B.....BXX.C.....C.......DD...."


def in_rows(*drawings, between="", after=""):
    rows = [row for drawing in drawings for row in [*drawing.split("/"), *after.split("/")[1:]]]
    return "".join(between.join(row) + "\n" for row in rows)


def answers(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line)["moves"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("puzzle", "text"),
    [
        ("klotski", f"{A} {B}"),
        ("klotski", f"Two positions\r\n{A}\r\n{B}\r\n"),
        ("klotski", f"# abc\n#abc\n#a/b\n{A} {B} #near\n"),
        ("klotski", f"{A} {B}".replace("/", "").replace("A", "z")),
        ("klotski", f"name;start;goal\nfirst;{A};{B}\n"),
        ("klotski", json.dumps({"start": A, "goal": B})),
        ("klotski", in_rows(A, B)),
        ("klotski", in_rows(A, B, between=" ", after="/")),
        ("eight-puzzle", "123456780 123456708"),
        ("eight-puzzle", "1,2,3,4,5,6,7,8,0\n1,2,3,4,5,6,7,0,8\n"),
        ("eight-puzzle", in_rows("123/456/780", "123/456/708", between=" ", after="/")),
        (
            "english-sixteen",
            "# walls\n" + in_rows("bbb##/bbb##/bb.ww/##www/##www", "bbb##/bbb##/b.bww/##www/##www"),
        ),
    ],
)
def test_one_move_however_it_is_laid_out(run, puzzle, text):
    assert answers(run("solve", "--puzzle", puzzle, "--pairs", "-", "--json", input=text)) == [1]
    flags = "--puzzle", puzzle, "--case", "pair", "--max-moves", 1
    assert run("judge", *flags, input=text).stdout == "YES\n"


@pytest.mark.parametrize(
    "text", ["#1/01 #1/10", "#101 #110", "#1\n01\n#1\n10\n", "# 1\n0 1\n\n# a note\n# 1\n1 0\n"]
)
def test_a_wall_is_no_comment(run, tmp_path, text):
    (file := tmp_path / "toys.toml").write_text('start = "#1/01"\nempty = "0"')
    assert answers(run("solve", "--puzzle", file, "--pairs", "-", "--json", input=text)) == [1]


@given(drawn_puzzles())
def test_whatever_is_printed_reads_back(drawn):
    puzzle = puzzle_of(drawn, goal=drawn.start)
    positions = [puzzle.start, *(move.result for move in puzzle.rules.moves(puzzle.start))]
    for texts in map(str, positions), (position.draw() + "\n" for position in positions):
        stream = io.BytesIO("\n".join(texts).encode())
        batches = read_positions(stream, "file", puzzle.rules, pytest.fail, per_case=1)
        assert [cells for batch in batches for cells in batch] == [p.cells for p in positions]
    stream = io.BytesIO(f"# a level\n{drawn.keys['start']}\n".encode())
    (level,) = read_levels(stream, "file", puzzle, pytest.fail)
    assert played(level, puzzle, pytest.fail).start == puzzle.start


def test_seeds_may_be_drawn(run, tmp_path):
    request = "--puzzle", "klotski", "--seeds", "-", "--radius", 0, "--json"
    result = run("build", tmp_path / "g.db", *request, input=in_rows(A, B, after="/"))
    assert sorted(json.loads(result.stdout)["seeds"]) == ["BAAC/BAAC/DEEF/D.GF/HI.J", A]


@pytest.mark.parametrize(
    ("flags", "first", "message"),
    [
        (["--puzzle", "klotski"], A[:-1], "row 5 has 3 squares"),
        (["--puzzle", "klotski"], A.replace("/", "")[:-1], "the drawing is 1x19"),
        (["--puzzle", "rush-hour"], f"2 {LEVEL} 54", "other columns needs a header"),
        (["--puzzle", "klotski"], "BAAC\nBAAC\n", "has 2 rows of 4 squares"),
        (["--puzzle", "eight-puzzle"], "12345678y 123456708", "y at row 3, column 3 is no piece"),
        (["--board", "2x3", "--pieces", 2], "ox./... .../.oo", "x at row 1, column 2 is no piece"),
    ],
)
def test_a_faulty_first_drawing_is_no_heading(run, flags, first, message):
    error = error_of(run("judge", *flags, input=f"{first}\n{A} {B}\n"))
    assert error.startswith("standard input, line 1: ")
    assert message in error


@pytest.mark.parametrize(
    ("puzzle", "text", "moves"),
    [
        ("rush-hour", f"# card level\n1 {LEVEL} 2\n\n2 {LEVEL} 2\n", [2, 2]),
        ("rush-hour", f"name,level\r\nfirst,{LEVEL}\r\n", [2]),
        ("rush-hour", f"#{LEVEL[1:]}\n# {LEVEL}\n{LEVEL} # or {LEVEL}\n", [2, 2]),
        ("rush-hour", "7 " + LEVEL.replace(".", "o").replace("X", "A")[:-1] + "x 54", [2]),
        ("rush-hour", f"550e8400-e29b-41d4-a716-446655440000 {LEVEL}", [2]),
        ("rush-hour", json.dumps({"level": LEVEL}), [2]),
        ("klotski", "small [ZYX.AA..AA......... 1 名前", [1]),
        ("klotski", "https://example.org/a/b\n.... / .AA. / .AA. / .... / ....", [1]),
        ("eight-puzzle", "Solutions\npuzzle04 3 0,1,3,4,2,5,7,8,6 4\npuzzle004 013425786", [4, 4]),
        ("eight-puzzle", "0 1 3 4 2 5 7 8 6\n013 425 786\n013/425/786\n", [4, 4, 4]),
        ("solitaire", f"{S}\n44455465\n(4,4) (4,5) (5,4) (6,5)\n", [7, 7, 7]),
    ],
)
def test_levels_as_collections_write_them(run, puzzle, text, moves):
    assert answers(run("solve", "--puzzle", puzzle, "--starts", "-", "--json", input=text)) == moves


@pytest.mark.parametrize(
    ("puzzle", "text", "message"),
    [
        ("rush-hour", f"{LEVEL[:-1]}\n{LEVEL}", "holds no level"),
        ("rush-hour", f"{LEVEL[:-9].lower()}\n{LEVEL}", "holds no level"),
        ("rush-hour", f"#{LEVEL}\n{LEVEL}", "holds no level"),
        ("rush-hour", f"{LEVEL} {LEVEL}", "could be the level"),
        ("rush-hour", LEVEL.replace("X", "."), "A at row 3, column 5 is no piece of the start"),
        ("rush-hour", "Only a heading", "holds no level"),
        ("eight-puzzle", "puzzle01 2 1,0,3,2 1\n013425786", "holds no level"),
        ("eight-puzzle", "123/456/7.7", "the level does not match the puzzle's goal: '123/456/78."),
        ("solitaire", f"4 4 4 5 5 4 6\n{S}", "holds no level"),
    ],
)
def test_a_faulty_level_is_never_skipped(run, puzzle, text, message):
    result = run("solve", "--puzzle", puzzle, "--starts", "-", input=text)
    error = result.stderr.splitlines()[-1]  # the levels after it may have notes
    assert (result.exit_code, result.stdout.split(":")[0]) == (
        2,
        "" if "heading" in text else "ERROR",
    )
    assert error.startswith("Error: standard input, line 1: ")
    assert message in error


def test_a_column_of_level_numbers_is_named_as_the_cause(run):
    result = run("solve", "--puzzle", "rush-hour", "--starts", "-", input=f"level,x\n1,{LEVEL}")
    assert error_of(result).endswith("the level is a number; put the boards under start")


TOYS = "1111/0000/1110/0010", "1010/0101/1010/0101"
TOY_RULES = "--board", "4x4", "--pieces", 8


@pytest.mark.parametrize("between", ["", " "])
@pytest.mark.parametrize("ends", [TOYS, TOYS[::-1]])
def test_ones_and_zeros_a_row_to_a_line(run, ends, between):
    text = in_rows(*ends, between=between, after="/")
    assert answers(
        run("solve", *TOY_RULES, "--jumps", "none", "--pairs", "-", "--json", input=text)
    ) == [4]


@pytest.mark.parametrize(
    ("flags", "head", "message"),
    [
        (TOY_RULES[:2], "", "has 8 pieces, but 4 are in play"),
        ((), "", "give the drawing's size with --board"),
        (TOY_RULES, "1\n", "take no case count"),
    ],
)
def test_ones_and_zeros_are_refused_with_the_cause(run, flags, head, message):
    result = run("judge", *flags, input=head + in_rows(*TOYS, after="/"))
    assert result.stdout == ""
    assert message in error_of(result)


@pytest.mark.parametrize(("board", "cases"), [("2x2", 10), ("3x3", 100), ("4x4", 1000)])
def test_a_case_count_is_no_row_of_ones_and_zeros(run, board, cases):
    text = f"{cases}\n" + "1 1\n1 2\n" * cases
    assert run("judge", "--board", board, "--pieces", 1, input=text).stdout == "YES\n" * cases


@pytest.mark.parametrize(
    ("flags", "seed"),
    [
        (["--puzzle", "rush-hour"], LEVEL),
        (["--puzzle", "rush-hour"], "IBB.../I..LDD/JAAL../J.KEEM/FFK..M/..HHHM"),  # no wall
        ([], "oo./.#./..."),
    ],
)
@pytest.mark.parametrize("layout", ["{}\n", "n,position\n1,{}\n", '["{}"]'])
def test_the_first_seed_in_a_file_is_the_level(run, tmp_path, flags, seed, layout):
    request = *flags, "--radius", 1, "--json"
    given = run("build", tmp_path / "a.db", *request, "--seed", seed)
    read = run("build", tmp_path / "b.db", *request, "--seeds", "-", input=layout.format(seed))
    assert json.loads(read.stdout) == json.loads(given.stdout)


def test_the_first_seed_in_a_file_brings_its_colours_as_an_argument_does(run, tmp_path):
    seeds, flags = ("ab./...", ".../.ba"), ("--jumps", "single", "--json")
    text = "from seeds/first.txt\n" + "\n".join(seeds)
    by_file = run("build", tmp_path / "a.db", "--seeds", "-", *flags, input=text)
    by_flags = run("build", tmp_path / "b.db", "--seed", seeds[0], "--seed", seeds[1], *flags)
    assert json.loads(by_file.stdout) == json.loads(by_flags.stdout)
