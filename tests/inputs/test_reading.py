"""What people write is read as they meant it, or refused with the cause, and is shown as read."""

import io
import json
import pickle

import numpy as np
import pytest

from hopgraph import InputError, Puzzle, Rules, StateGraph, solve
from hopgraph.grid import scenes
from hopgraph.grid.puzzle import GridPuzzle
from hopgraph.inputs.levels import puzzle_of, read_levels
from support import G, S, error_of, puzzle_file

EIGHT, FIFTEEN = ("--puzzle", "eight-puzzle"), ("--puzzle", "fifteen-puzzle")
TILES = "1 2 3 4 5 6 7 8 9 10 0 11 13 14 15 12"
NEAR = "1234/5678/9A.B/DEFC"
XSB = "  ####\n###  #\n#@$ .#\n#  ###\n####"


def moves(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line)["moves"] for line in result.stdout.splitlines()]


def levels(name, text):
    """Each level's name, line, and start or fault."""
    puzzle, found = Puzzle.load(name), []
    for level in read_levels(io.BytesIO(text.encode()), "file", puzzle, lambda _: None):
        assert pickle.loads(pickle.dumps(level)) == level
        try:
            found.append((*level[:2], str(puzzle_of(level, puzzle, lambda _: None).start)))
        except InputError:
            found.append((*level[:2], "fault"))
    return found


@pytest.mark.parametrize(
    ("arguments", "right"),
    [
        ([*EIGHT, "1 2 3 4 5 6 7 x 8", "1 2 3 4 5 6 7 8 x"], 1),
        ([*EIGHT, "[[1,2,0],[4,5,3]]", "[[1,2,3],[4,5,0]]"], 1),
        ([*EIGHT, "[[1 2 3]\n [4 5 6]\n [7 _ 8]]"], 1),
        (["--directions", "knight", "--jumps", "none", "0.0/.../1.1", "1.1/.../0.0"], 16),
        (["--puzzle", "rush-hour", ".....o/.....o/rr...o/....../....../......"], 2),
        ([*FIFTEEN, TILES], 2),
        ([*FIFTEEN, " 1  2  3  4\n 5  6  7  8\n 9 10  0 11\n13 14 15 12"], 2),
        ([*FIFTEEN, "01 02 03 04 05 06 07 08 09 10 00 11 13 14 15 12"], 2),
        (["  move 1\n  1 2 3\n1 + o @\n2 . . .", "1 1 1 2"], 1),
        (["--puzzle", "sokoban", XSB], 2),
        (["--puzzle", "sokoban-pushes", "; 1\n#####\n#@$.#\n#####\nTitle: One"], 1),
        (["--puzzle", "sokoban", "######/#@_$.#/######"], 2),
    ],
)
def test_the_right_number_of_moves(run, arguments, right):
    assert moves(run("solve", *arguments, "--json")) == [right]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*EIGHT, TILES, TILES], "it has 16 squares, and the board is 3x3"),
        (["1 1", "1o/..", "--board", "2x2"], "1 and o would both mean a piece"),
        (["--puzzle", "rush-hour", "o...../....../AA..../....../....../......"], "read as a piece"),
        (["--puzzle", "sokoban", "######/#@$..#/######"], "1 of the boxes ($ or *) and 2 of the"),
        (["--puzzle", "sokoban", "######/#@$.@#/######"], "it has 2 players"),
        (["--puzzle", "sokoban", "#####\n#@$. \n####"], "its walls leave a way out"),
        (["--puzzle", "sokoban", "######\n#@$x.#\n######"], "unknown mark 'x'"),
    ],
)
def test_an_error_names_the_cause(run, arguments, message):
    assert message in error_of(run("solve", *arguments))


def test_a_list_keeps_its_shape():
    with pytest.raises(InputError, match="the drawing is 3x2, and the board 2x3"):
        Puzzle("123/45.").rules.position("[[1,2],[3,4],[5,0]]")


def test_a_declared_mark_beats_the_usual_one_and_survives_storing():
    empty, filled = (Puzzle("XXX/ooo", goal, empty="o") for goal in ("ooo/???", "XXX/???"))
    assert [solve(each.start, each.goal).moves for each in (empty, filled)] == [3, 0]
    for puzzle in empty, filled:
        assert Puzzle(**puzzle.to_dict()) == puzzle
    assert (
        GridPuzzle.stored(filled.rules.to_dict(), filled.to_dict() | {"goal": ["ooo/???"]})
        == filled
    ), "as it used to be stored"


def test_a_distinct_block_is_known_by_its_mark():
    with pytest.raises(InputError, match="A at row 1, column 1 is not drawn whole"):
        Puzzle("AA.B/....", "A.BB/....", pieces="blocks", distinct="AB")


def test_tiles_in_python():
    puzzle, flat = Puzzle.load("fifteen-puzzle"), list(map(int, TILES.split()))
    array = np.array(flat)
    for tiles in flat, array, array.reshape(4, 4), array.reshape(4, 4).tolist():
        assert str(puzzle.level(tiles).start) == str(puzzle.rules.goal(tiles)) == NEAR
        assert solve(tiles, puzzle.goal).moves == 2
    assert Rules("2x2", 2).position([[1, 2], [2, 1]]).squares == ((1, 2), (2, 1))


@pytest.mark.parametrize("note", ["\u201cfirst", "a\uff0cb", f"a\uff0c{G}"])
def test_punctuation_in_a_column_of_notes_shifts_nothing(run, note):
    table = "note,start,goal\n" + f"{note},{S},{G}\n" * 3
    assert moves(run("solve", "--pairs", "-", "--json", input=table)) == [7] * 3


def test_a_row_or_a_level_may_begin_with_a_wall(run, tmp_path):
    (file := tmp_path / "p.toml").write_text(puzzle_file(start="#ab..", goal="#..ab"))
    request = "solve", "--puzzle", file, "--json"
    assert moves(run(*request, "--pairs", "-", input="start,goal\n#ab..,#a.b.\n")) == [1]
    assert moves(run(*request, "--starts", "-", input="# first\n#ab..\n#a.b.\n")) == [4, 3]


@pytest.mark.parametrize(("goal", "carried"), [("??a/?#?", "??a/???"), ("..a/.#.", "..a/...")])
def test_a_goal_with_walls_carries_over_to_a_level_without_them(goal, carried):
    assert Puzzle("a../.#.", goal).level(".a./...").goal == Puzzle("a../...", carried).goal


def test_an_answer_shows_what_was_read(run):
    result = run("solve", "21/3.", "12/3.", "--directions", 4)
    assert "NO: disconnected" in result.stdout
    assert "1 2 1    1 1 2\n2 3 .    2 3 .\n" in result.stdout
    assert "Rules: 3 pieces of 3 kinds on 2x2, 4 directions, single jumps.\n" in result.stdout
    assert "add --jumps none" in result.stderr
    assert run("solve", "21/3.", "12/3.", "--jumps", "none").stderr == ""


def test_a_start_in_which_nothing_can_move_says_so(run, tmp_path):
    (file := tmp_path / "p.toml").write_text(puzzle_file(start="12/3e", goal="12/e3"))
    assert "nothing can move" in (noted := error_of(run("solve", "--puzzle", file)))
    assert "`empty`" in noted


def test_the_piece_that_the_goal_means_is_named(run):
    level = "....../....../BB.AA./....../....../......"
    result = run("solve", "--puzzle", "rush-hour", level)
    assert "the goal's A is taken to be the level's A, and not B" in result.stderr


@pytest.mark.parametrize(
    ("name", "flag"), [("klotski", "--starts"), ("klotski", "--pairs"), ("solitaire", "--pairs")]
)
def test_a_printed_board_reads_back(run, name, flag):
    puzzle = Puzzle.load(name)
    after = puzzle.rules.moves(puzzle.start)[0].result
    panels = run("solve", "--puzzle", name, "start", after).stdout.split("\n\n")[1].splitlines()
    second = panels[0].index("move") - 2
    text = "".join(line[:second] + "\n" for line in panels)
    text += "\n" + "".join(line[second:] + "\n" for line in panels)
    if flag == "--starts":
        starts = [puzzle.rules.position(start) for _, _, start in levels(name, text)]
        assert starts == [puzzle.start, after]
    else:
        assert moves(run("solve", "--puzzle", name, flag, "-", "--json", input=text)) == [1]


def test_the_json_of_layers_is_a_collection(run):
    printed = run("layers", "goal", *EIGHT, "--radius", 2, "--show", 2, "--json").stdout
    assert moves(run("solve", *EIGHT, "--starts", "-", "--json", input=printed)) == [2] * 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"7 {TILES}\n8 {TILES[2:]}\n9 {TILES}", [("7", 1), None, ("9", 3)]),
        (f"a 4 {TILES.replace(' ', ',')} 2\n1234/5678\nb {NEAR}", [("a", 1), None, ("b", 3)]),
        ("4\n 1  2  3  4\n 5  6  7  8\n 9 10  0 11\n13 14 15 12\n" * 2, [("", 2), ("", 7)]),
        (f"Easy one\n{NEAR}\n\nNo. 2\n{NEAR}".replace("/", "\n"), [("Easy one", 2), ("No. 2", 8)]),
        (f"moves,name,start\n2,a,{TILES}\n2,b,\n2,c,{NEAR}", [("a", 2), None, ("c", 4)]),
        (f'{{"id": 1, "board": "{NEAR}"}}\n{{"id": 2\n["{NEAR}"]', [("1", 1), None, ("", 3)]),
        (f'name,board\na,"{NEAR}"\n'.replace("/", "\n"), [("a", 2)]),
        (f"name,start\n(text),(tiles)\nb,{NEAR}", [None, ("b", 3)]),
        (json.dumps([list(map(int, TILES.split()))] * 2), [("", 1), ("", 1)]),
    ],
)
def test_a_collection_has_names_and_lines_and_outlasts_a_fault(text, expected):
    found = levels("fifteen-puzzle", text)
    assert [(name, line) if start == NEAR else None for name, line, start in found] == expected


def test_sokoban_levels_as_they_are_published():
    text = f"Set\n\n; 1\n\n{XSB}\n\n; 2\n#####\n#@$ #\n#####\n\n#####\n#+*$#\n#####\nTitle: Last\n"
    assert levels("sokoban", text + "Author: Nobody\n") == [
        ("1", 5, "######/###..#/#PB..#/#..###/######"),
        ("2", 12, "fault"),
        ("Last", 16, "#####/#PBB#/#####"),
    ]


def test_any_puzzle_with_one_pusher_takes_xsb():
    moves = {"walk": "m. > .m", "push": ["mc. > .mc", "mcc. > .mcc"]}
    level = Puzzle("mcc.", moves=moves).level("######/#@$*.#/######")
    assert (str(level.goal), solve(level.start, level.goal).moves) == ("??????/???cc?/??????", 1)


def test_a_box_that_is_shut_away_makes_a_no():
    level = Puzzle.load("sokoban").level("#########/#@$..#$*#/#########")
    assert str(level.start) == "#########/#PB..#B##/#########"
    assert solve(level.start, level.goal).reason == "disconnected"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"max_moves = " + b"9" * 5000, "more than 64 bits"),
        (b"max_moves = 0x" + b"f" * 5000, "more than 64 bits"),
        (b"a" + b".a" * 3000 + b" = 1", "line 2: a key has too many dots"),
        (b"[a" + b' . "a"' * 40_000, "line 2: a key has too many dots"),
        (b"title = " + b"[" * 200 + b"]" * 200, "nested too deeply"),
        (b'pieces = "' + b"x" * 100_000 + b'"', "pieces must be one of"),
        (b"x" * 100_000 + b" = 1", "unknown key"),
        ('title = "Caf\xe9"'.encode("latin-1"), "save the file as UTF-8"),
    ],
    ids=range(8),
)
def test_a_bad_file_gets_one_short_line(run, tmp_path, line, message):
    (file := tmp_path / "p.toml").write_bytes(b'start = "o."\n' + line)
    assert message in (error := error_of(run("solve", "--puzzle", file)))
    assert len(error) < 500


def test_a_long_replay_draws_only_the_move_that_it_shows(run, monkeypatch):
    drawn, scene = [], scenes.scene
    monkeypatch.setattr(scenes, "scene", lambda *given: drawn.append(given) or scene(*given))
    assert "move 200" in run("replay", "100(lr)", *EIGHT, "--start", "123/456/7.8").stdout
    assert len(drawn) < 20


def test_a_superscript_is_no_number(run):
    assert "is not a whole number" in error_of(run("layers", "\xb2", "\xb2"))


def test_the_signs_on_a_printed_board_are_no_pieces():
    board = "  move 1\n  1 2 3 4 5 6\n1 + P B!_ B_^"
    assert str(Puzzle("PB..B.").rules.position(board)) == ".PB.B."


def test_the_browser_draws_and_returns_a_pattern_where_o_means_empty():
    scenes = pytest.importorskip("hopgraph.web.scenes")
    puzzle = Puzzle("XXX/ooo", "XXX/???", empty="o")
    (scene,) = scenes.of_goal(puzzle.goal)
    assert puzzle.rules.goal(scenes.drawing_of(puzzle.rules, json.dumps(scene))) == puzzle.goal


def test_a_level_in_xsb_keeps_its_goal_in_a_database(run, tmp_path):
    run("build", db := tmp_path / "g.db", "--puzzle", "sokoban", "--seed", "#@$-.#")
    assert moves(run("reach", db, "#@$-.#", "--json")) == [2]
    assert moves(run("reach", db, "#@$.-#", "--json")) == [1]
    assert json.loads(run("explore", db, "#@$.-#", "--json").stdout)["reach"]["moves"] == 1
    assert moves(run("map", db, tmp_path / "map.svg", "--start", "#@$.-#", "--json")) == [1]
    with StateGraph.open(db) as graph:
        assert graph.map(start="#@$.-#").moves == 1


def test_the_picture_of_a_level_in_xsb_has_that_levels_goal(run, tmp_path, monkeypatch):
    goals = []
    monkeypatch.setattr("hopgraph.cli.plot.solution", lambda _, goal, *rest: goals.append(goal))
    run("build", db := tmp_path / "g.db", "--puzzle", "sokoban", "--seed", "#@$-.#")
    run("reach", db, "#@$.-#", "--plot", tmp_path / "path.svg")
    assert list(map(str, goals)) == ["???B??"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--puzzle", "peg-triangle", "--jumps", "none"], "takes no --jumps"),
        (["--puzzle", "sokoban", "--slides", "step"], "takes no --slides"),
    ],
)
def test_no_rule_flag_is_ignored(run, flags, message):
    assert message in error_of(run("solve", *flags))


def test_an_empty_board_flag_means_the_default(run):
    """Scripts pass it an unset variable."""
    assert run("solve", "1 1", "8 8", "--board", "").stdout.startswith("YES: 14 moves")


@pytest.mark.parametrize("layout", ["{} {}", "{}\n{}", "start,goal\n{},{}", '["{}", "{}"]'])
@pytest.mark.parametrize("goal", ["o=1", "o????/????#/???##/??###/?####"])
def test_a_pattern_in_a_file_is_refused_as_one(run, layout, goal):
    text = layout.format(Puzzle.load("peg-triangle").start, goal)
    message = error_of(run("judge", "--puzzle", "peg-triangle", input=text))
    assert f"'{goal}' is a pattern, and a file holds only whole positions" in message


def test_a_goal_that_no_build_could_reach_says_so(run, tmp_path):
    db, seed = tmp_path / "g.db", ["--seed", "o.#."]
    for radius, advice in (0, "add some with `build`"), (1, "no moves lead there from its seeds"):
        run("build", db, *seed, "--radius", radius)
        assert error_of(run("distances", db, "--to", "???o")).endswith(advice)


def test_a_lone_board_has_no_line_for_a_title(run):
    assert run("draw", "1 1", "--board", "1x2").stdout == "\n  1 2\n1 o .\n"
