"""Puzzle files: published figures, faulty files, and what a file lends to the commands."""

import json
import sqlite3
from contextlib import closing

import pytest

import naive
from hopgraph import Puzzle, Rules, StateGraph, layers, solve, sources
from support import ROOT, G, S, error_of, puzzle_file, puzzle_of

KLOTSKI = {"start": "BAAC/BAAC/DEEF/DGHF/I..J", "goal": "????/????/????/?AA?/?AA?"}
KLOTSKI |= {"pieces": "blocks"}
RUSH_HOUR = {"pieces": "vehicles", "slides": "straight", "empty": "o", "wall": "x"}
RUSH_HOUR |= {"goal": "??????/??????/????AA/??????/??????/??????"}
SIXTEEN = {"start": "bbb##/bbb##/bb.ww/##www/##www", "goal": "www##/www##/ww.bb/##bbb/##bbb"}


def large(*row):
    return pytest.param(*row, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("keys", "moves", "states", "edges"),
    [
        (KLOTSKI | {"slides": "any"}, 81, 25_955, 47_151),
        large(KLOTSKI | {"slides": "straight"}, 90, 25_955, 44_423),
        large(KLOTSKI, 116, 25_955, 41_948),
        (RUSH_HOUR | {"start": "IBBxoo/IooLDD/JAALoo/JoKEEM/FFKooM/GGHHHM"}, 60, 2332, 7733),
        large(
            RUSH_HOUR | {"start": "BB.C../.D.CEE/.DAAFG/H.IIFG/H.JKK./LLJ..."},
            *(15, 541_934, 4_174_704),
        ),
        large({"start": "867/254/3.1", "goal": "123/456/78."}, 31, 181_440, 241_920),
        ({"start": "b.b/.../w.w", "goal": "w.w/.../b.b", "directions": "knight"}, 16, 280, 640),
        (
            {"start": "bbb/.../.../www", "goal": "www/.../.../bbb", "directions": "knight"},
            *(16, 18_480, 70_560),
        ),
        ({"start": ".123456", "goal": ".654321", "jumps": "single"}, 21, 5040, 7920),
        large(SIXTEEN | {"jumps": "single"}, 46, 218_790, 489_060),
        (
            {"start": "1111/0000/1110/0010", "goal": "1010/0101/1010/0101", "empty": "0"},
            *(4, 12_870, 82_368),
        ),
        (
            {"start": "ab../.#../..*./...c", "goal": "c.../.#../..*./..ba"}
            | {"slides": "straight", "jumps": "single"},
            *(7, 2184, 11_376),
        ),
    ],
)
def test_known_figures(tmp_path, keys, moves, states, edges):
    puzzle = Puzzle(**keys)
    assert solve(puzzle.start, puzzle.goal).moves == moves
    with StateGraph.build(tmp_path / "g.db", puzzle=puzzle, radius="none") as graph:
        assert (graph.info().states, graph.info().edges) == (states, edges)
        assert graph.reach(puzzle.start, puzzle.goal).moves == moves


def test_klotski_has_65880_arrangements():
    assert Puzzle.load("klotski").rules.states == 65_880


def test_the_sample_with_its_pieces_told_apart(run):
    assert solve(S, G, Rules(labelled=True)).moves == 9
    assert layers(S, Rules(labelled=True), radius=4).counts == (1, 16, 150, 1035, 5497)
    for copies in 1, 60:  # plain, and compiled
        for limit, verdict in (8, "NO\n"), (9, "YES\n"):
            result = run("judge", "--labelled", "--max-moves", limit, input=f"{S} {G}\n" * copies)
            assert result.stdout == verdict * copies


def test_all_pieces_inside_a_zone():
    zone = "/".join(["." * 8] * 5 + [".....???"] * 3)
    assert solve("1 1 1 2 2 1 2 2", zone).moves == 20


def test_a_file_of_the_classic_rules_keeps_their_ids_and_text():
    puzzle = Puzzle.load("solitaire")
    assert (puzzle.rules, puzzle.rules.to_dict()) == (Rules(), Rules().to_dict())
    assert (str(puzzle.start), puzzle.start.id, str(puzzle.goal)) == (S, 142701, G)


@pytest.mark.parametrize(
    "name", [name for name, path in sources.built_in().items() if path.suffix == ".toml"]
)
def test_a_printed_puzzle_reads_back_however_it_is_saved(run, tmp_path, name):
    copy = tmp_path / "mine.toml"
    for encoding in "utf-8", "utf-8-sig", "utf-16":
        copy.write_text(run("puzzles", name).stdout, encoding, newline="\r\n")
        assert Puzzle.load(copy) == Puzzle.load(name)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"slide": "any"}, "unknown key 'slide'; did you mean slides?"),
        ({"captures": True}, "unknown key 'captures'; a move that cannot be undone must be drawn"),
        ({"start": 5}, "start must be text in quotes"),
        ({"start": "ab/."}, "start: row 2 has 1 square, but row 1 has 2"),
        ({"start": " ab\n  ..\n"}, "start: row 2 is not indented as row 1 is"),
        ({"start": "8 9/10 11/12 99"}, "row 2 has 4 squares, but row 1 has 2"),
        ({"start": "a-."}, "start: row 1, column 2: unknown mark '-'"),
        ({"start": "ab?"}, "start: row 1, column 3: ? belongs in a goal's pattern"),
        ({"start": "..."}, "start: there is no piece"),
        ({"start": "12/30"}, 'start: no square is empty; if 0 stands for one, add empty = "0"'),
        ({"start": "/".join(["ab" * 16 + "."] * 32)}, "at most 1,000 pieces, not 1,024"),
        ({"start": "A.A", "pieces": "blocks"}, "row 1, column 3: this A does not touch"),
        ({"start": "AA/B.", "pieces": "vehicles"}, "row 2, column 1: B is no vehicle"),
        ({"start": "AA/..", "pieces": "vehicles", "goal": "../AA"}, "has left its own row"),
        ({"start": "AAB.", "pieces": "blocks", "goal": "A???"}, "is not drawn whole"),
        ({"start": "AAB.", "pieces": "blocks", "jumps": "single"}, "jumps are for single squares"),
        ({"pieces": "blocks", "distinct": "Z"}, "distinct names 'Z'"),
        ({"distinct": "a"}, "distinct is for blocks"),
        ({"goal": 5}, "goal must be a drawing in quotes"),
        ({"goal": "c??"}, "goal: 'c??': c at row 1, column 1 is no piece of the start"),
        ({"goal": ".oo"}, "goal: '.oo': o at row 1, column 2 is no piece of the start"),
        ({"goal": ".b."}, "it has 0 pieces marked a, but the start has 1"),
        ({"goal": "..?"}, "no position fits"),
        ({"goal": "ab#"}, "row 1, column 3 has '#', but is open"),
        ({"directions": [[0, 1]]}, "directions has [0, 1] but not [0, -1]"),
        ({"slides": "ice"}, "for sliding until blocked, draw the move"),
        ({"empty": "x", "wall": "x"}, "wall cannot be 'x'"),
        ({"max_moves": -1}, "max_moves must be a whole number"),
    ],
)
def test_a_faulty_file_gets_one_line(run, tmp_path, monkeypatch, keys, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text(puzzle_file(**{"start": "ab."} | keys))
    error = error_of(run("solve", "--puzzle", "a"))
    assert error.startswith("a: ")
    assert message in error


@pytest.mark.parametrize(
    ("arguments", "moves"),
    [
        (["--puzzle", "frogs"], 21),
        (["goal", "start", "--puzzle", "frogs"], 21),
        (["123456708", "--puzzle", "eight-puzzle"], 1),
        (["[1,2,3,4,5,6,7,0,8]", "--puzzle", "eight-puzzle"], 1),
        (["12/3.", "12/.3", "--puzzle", "eight-puzzle"], 1),
        (["44455465", "--puzzle", "solitaire"], 7),
        (["1 1 1 2", "1 1 1 3", "--puzzle", "solitaire"], 1),
        (["--puzzle", "solitaire", "--labelled", "--max-moves", 9], 9),
        (["XX../XX../..../..../....", "--puzzle", "klotski"], 1),
        (["XX../XX../..../..../....", "--puzzle", "klotski", "--slides", "step"], 4),
        (["oo./...", ".../.oo"], 3),
        (["110/000", "0 0 0\n0 1 1"], 3),
        (["110000", "....oo", "--board", "2x3"], 3),
        (["oo./...", ".../.oo", "--labelled"], 4),
        (["1 1 1 2", ".../.BA", "--labelled", "--board", "2x3"], 3),
        (["1 1", "2 3", "--directions", "knight"], 1),
    ],
)
def test_defaults_and_notations(run, arguments, moves):
    assert json.loads(run("solve", *arguments, "--json").stdout)["moves"] == moves


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["goal", "--puzzle", "klotski"], "one position is needed here"),
        (["start", G], "the word start needs a puzzle"),
        (["1 1 1 3 3 1 3 3", "--puzzle", "guarini"], "does not say which piece is which"),
        (["12/3b", "12/b3"], "no square is empty"),
        (
            ["ab./...", ".../.oo", "--jumps", "none"],
            "o at row 2, column 2 is no piece of the start",
        ),
        (["." * 12 + "AAA.BB" + "." * 18, "--puzzle", "rush-hour"], "A at row 3, column 5 is not"),
        (["." * 12 + "BB.XX." + "." * 18, "--puzzle", "rush-hour"], "could be B or X"),
        (["--puzzle", "klotski", "--board", "5x5"], "takes no --board"),
        (["--puzzle", "guarini", "--labelled"], "--labelled is for identical pieces"),
    ],
)
def test_nothing_is_guessed(run, arguments, message):
    assert message in error_of(run("solve", *arguments))


def test_a_pattern_brings_its_board_but_not_its_pieces(run):
    result = run("layers", "o??/???", "--pieces", 2, "--radius", 0, "--json")
    assert json.loads(result.stdout)["counts"] == [5]


@pytest.mark.parametrize(
    "keys", [{"start": "x."}, {"start": "10", "empty": "0"}, {"start": "xo", "empty": "o"}]
)
def test_a_file_s_marks_never_hide_the_usual_notations(keys):
    puzzle = Puzzle(**keys)
    for text in "1 1", "o.", "o .", keys["start"]:
        assert puzzle.rules.position(text) == puzzle.start
    assert puzzle.level(puzzle.start).start == puzzle.level("1 1").start == puzzle.start


def test_a_format_2_database_opens_whole_and_grows(run, tmp_path):
    db, drawn = tmp_path / "old.db", naive.Drawn("AAC/BB./#..", "blocks", slides="straight")
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((ROOT / "tests" / "data" / "format-2.sql").read_text())
    before = db.read_bytes()
    with StateGraph.open(db) as graph:
        assert (graph.info().format_version, graph.verify().ok) == (2, True)
        assert graph.puzzle == puzzle_of(drawn, goal="???/???/?AA", title="Two dominoes")
        held = {row["position"]: row["depth"] for row in graph.db["states"].rows}
        assert held == drawn.depths(drawn.start, radius=2)
        saved = [row["pairs"] for row in graph.db["pair_distances"].rows]
        assert list(graph.distances(all_pairs=True).counts) == saved
    assert db.read_bytes() == before, "the saved results were used as they are"
    assert json.loads(run("build", db, "--all", "--json").stdout)["states"] == len(
        drawn.positions()
    )
    assert run("verify", db).exit_code == 0
    notes = run("sql", db, "select position(state) as p, note from notes", "--csv").stdout
    assert notes == "p,note\nAAC/BB./#..,the start\n"


@pytest.mark.parametrize(
    ("mark", "rows"),
    [
        ("A", ["1 A-A .   1 + A-A", "2 b . .   2 b . ."]),
        ("曹", ["1 曹曹.   1 + 曹曹", "2 b . .   2 b . ."]),
    ],
)
def test_a_block_shows_whole_and_in_line_without_colour(run, tmp_path, mark, rows):
    keys = {"start": f"{mark}{mark}./b..", "goal": f".{mark}{mark}/b..", "pieces": "blocks"}
    (file := tmp_path / "p.toml").write_text(puzzle_file(**keys))
    assert run("solve", "--puzzle", file).stdout.splitlines()[4:6] == rows


@pytest.mark.parametrize(
    ("start", "goals", "moves"),
    [("ab./...", ["???/??a", "???/b??"], 2), ("#a/..", ["#?/a?", "#./.a"], 1)],
)
def test_a_list_of_goals_reads_back_as_it_is_printed(run, tmp_path, start, goals, moves):
    puzzle = Puzzle(start, goals)
    assert puzzle.rules.goal(str(puzzle.goal)) == puzzle.goal
    (file := tmp_path / "p.toml").write_text(f'start = "{start}"')
    answer = run("solve", "start", puzzle.goal, "--puzzle", file)
    assert answer.stdout.startswith(f"YES: {moves} move")


def test_or_in_a_comment_or_a_row_joins_no_goals():
    for space in " ", "\t", "":
        assert str(Rules().goal(f"{G}{space}# this or that")) == G
    assert str(Puzzle("12#/3..", "21#/3.. or 12#/.3.").goal) == "21#/3.. or 12#/.3."
    assert str(Puzzle("../or", "\n or \n .. \n").goal) == "or/.."


def test_python_takes_a_puzzles_name_and_its_words(tmp_path):
    with StateGraph.build(tmp_path / "g.db", puzzle="guarini", radius=2) as graph:
        assert graph.reach("start", "goal").moves == 16
        assert graph.reach("goal", ["start", "goal"]).moves == 0


@pytest.mark.parametrize(("start", "moves"), [("a#./.#./...", 6), ("a#./.../..#", 4), ("1 1", 6)])
def test_only_a_start_that_drops_every_wall_is_refused(run, tmp_path, start, moves):
    (file := tmp_path / "p.toml").write_text(puzzle_file(start="a#./.#./...", goal="??a/???/???"))
    assert run("solve", start, "--puzzle", file).stdout.startswith(f"YES: {moves} moves")
    assert "draw it as o#./.#./..., and" in error_of(run("solve", "a../.../...", "--puzzle", file))


def test_a_new_goal_for_a_database_is_no_growth_and_gets_a_note(run, tmp_path):
    db, file = tmp_path / "g.db", tmp_path / "p.toml"
    for goal in "?a?/??b", "??a/b??":
        file.write_text(puzzle_file(start="a../b..", goal=goal))
        result = run("build", db, "--puzzle", file, "--radius", "none")
    assert result.stdout == f"Updated {db}: 30 states, 56 edges\n"
    assert result.stderr == f"Note: the goal of {db} was ?a?/??b, and is now ??a/b??\n"
    file.write_text(puzzle_file(start="a../b.."))
    assert run("build", db, "--puzzle", file).stderr.endswith("was ??a/b??, and is now gone\n")


@pytest.mark.parametrize(
    ("command", "flag", "name"),
    [
        ("paths", "--export", "p.csv"),
        ("paths", "--plot", "p.svg"),
        ("solve", "--plot", "p.svg"),
        ("layers", "--plot", "p.svg"),
    ],
)
@pytest.mark.parametrize(
    ("source", "text"), [("--board", "..\n..\n"), ("--puzzle", 'start = "o./.."')]
)
def test_no_output_replaces_the_file_of_the_rules(run, tmp_path, command, flag, name, source, text):
    (file := tmp_path / name).write_text(text)
    assert "would overwrite" in error_of(run(command, "1 1", "2 2", source, file, flag, file))
    assert file.read_text() == text
