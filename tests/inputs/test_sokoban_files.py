"""Sokoban levels, collections and solutions, as they are published."""

import io
import json

import pytest

from hopgraph import InputError, Puzzle, replay, solve
from hopgraph.inputs.levels import puzzle_of, read_levels
from support import error_of

SOKOBAN = Puzzle.load("sokoban")
ONE, TWO = "#####\n#@$.#\n#####", "######\n#@ $.#\n######"
SLC = """<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels>
  <Title>Set</Title>
  <LevelCollection Copyright="Nobody">
    <Level Id="Caf\xe9 &amp; 1" Width="5" Height="3">
      <L>#####</L>
      <L>#@$.#</L>
      <L>#####</L>
    </Level>
    <Level Id="2"><L> #####</L><L>##@$ #</L><L>#.   #</L><L>######</L></Level>
  </LevelCollection>
</SokobanLevels>
"""


def read(text, encoding="utf-8"):
    return list(read_levels(io.BytesIO(text.encode(encoding)), "file", SOKOBAN, pytest.fail))


def moves(level):
    played = SOKOBAN.level(level) if isinstance(level, str) else puzzle_of(level, SOKOBAN, print)
    return solve(played.start, played.goal).moves


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("{}\n\n{}", ["", ""]),
        ("; a\n{}\n; b\n{}", ["a", "b"]),
        ("; a\n\n{}\n\n; b\n\n{}", ["a", "b"]),
        ("{}\n; a\n\n{}\n; b", ["a", "b"]),
        ("{}\n; a\n{}\n; b", ["a", "b"]),
        ("{}\n\n; a\n\n{}\n\n; b", ["a", "b"]),
        ("; The set\n\n{}\n; a\n\n{}\n; b", ["a", "b"]),
        ("{}\nAuthor: X\nTitle: a\n\n{}\nAuthor: X\nTitle: b", ["a", "b"]),
        ("{}\nAuthor: X\nTitle: a\n{}\nAuthor: X\nTitle: b", ["a", "b"]),
        ("Title: Set\n\n{}\nTitle: a\n\n{}\nTitle: b", ["a", "b"]),
        ("Title: Set\n\n{}\nTitle: a\n\n{}", ["a", ""]),
        ("The set\n\n{}\n\nTitle: a\n\n{}\n\nTitle: b", ["a", "b"]),
        ("Title: a\nAuthor: X\n{}\n\nTitle: b\nAuthor: X\n{}", ["a", "b"]),
        ("; 12\n'Duh!'\n\n{}\n\n; 13\n\n{}", ["12 'Duh!'", "13"]),
        ("; 11\n\n{}\n\n; 12\n\n; Tiny\n{}", ["11", "12 Tiny"]),
        ("Level 1\n{}\n-----\nLevel 2\n{}\n.....", ["Level 1", "Level 2"]),
        ("1\n{}\n\n2\n{}", ["1", "2"]),
        ("{}\n-----\n{}", ["", ""]),
        ("#########\n\n# by X\n{}\n\n{}", ["", ""]),
        (":: notes ::\n" * 50 + "\na\n\n{}\n\nSolution\nR\n\nb\n\n{}\n\nSolution\nrR", ["a", "b"]),
        ("{}\nTitle: a\nComment:\n####\n#@$#\n\n....\nComment-End:\n\n{}\nTitle: b", ["a", "b"]),
        ("Comment:\n#@$#\nComment-End:\n\na\n{}\nComment:\n\nb\n{}\nComment: easy", ["a", "b"]),
    ],
)
def test_each_level_has_its_own_name(layout, names):
    levels = read(layout.format(ONE, TWO))
    assert [(level.name, moves(level)) for level in levels] == list(zip(names, [1, 2], strict=True))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("above", [0, 60_000])
def test_a_title_is_read_as_written(encoding, above):
    title = "Se\xf1or \u201cCaf\xe9\u201d"
    assert read("    \n" * above + f"; {title}\n{ONE}\n", encoding)[0].name == title


@pytest.mark.parametrize(
    ("level", "fewest"),
    [
        ("5#|#@$.#|5#", 1),
        ("7#|#@2-$.#|\n7#", 3),
        ("2(6#|)#@-$.#|6#", 2),
        (" ##@##/## $ ##/#  .  #/#######", 1),
        ("  ####\n  @$.#\n######", 1),
        ("######\n#p b.#\n######", 2),
        ("#######\n#Pb B #\n#     #\n#######", 5),
        ("#####\n#@$.#\n#####\n-\n#####", 1),
        ("-----\n-.$@-\n-----", 1),
        ("----\n@$-.\n----", 2),
    ],
)
def test_a_level_reads_alike_alone_and_in_a_file(level, fewest):
    assert moves(level) == fewest
    assert [(each.name, moves(each)) for each in read(f"a\n{level}\n\nb\n{level}")] == [
        ("a", fewest),
        ("b", fewest),
    ]


def test_run_length_levels_may_stand_one_to_a_line():
    assert list(map(moves, read("5#|#@$.#|5#\n6#|#@-$.#|6#\n"))) == [1, 2]
    assert [each.name for each in read("; 1\n#@$.#/#####\n; 2\n#@$.#/#####")] == ["1", "2"]
    assert [each.name for each in read("a 5#|#@$.#|5#\nb 6#|#@-$.#|6#\n")] == ["a", "b"]


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ("XXXXX/X@*.X/XXXXX", "unknown mark 'X'; XSB has # wall, @ player"),
        ("WWWWW/WMO.W/WWWWW", "unknown mark 'W'; XSB has # wall, @ player"),
        ("999999(999999#)|#@$.#", "longer than"),
        ("5#|#@$.#|2(5#", "never closed"),
        ("levels.xsb", "--starts reads a file of levels"),
    ],
)
def test_what_is_no_level_is_refused_with_the_cause(run, level, message):
    assert message in error_of(run("solve", "--puzzle", "sokoban", level))


@pytest.mark.parametrize("faulty", ["#####\n#@$x#\n#####", "XXXXX\nX@*.X\nXXXXX"])
def test_a_faulty_level_is_neither_split_nor_taken_for_notes(faulty):
    first, second, third = read(f"{ONE}\n\n{faulty}\n\n{TWO}")
    assert (moves(first), moves(third)) == (1, 2)
    with pytest.raises(InputError, match="unknown mark"):
        moves(second)


def test_slc():
    levels = read(SLC, "latin-1")
    assert [level[:2] for level in levels] == [("Caf\xe9 & 1", 5), ("2", 10)]
    assert [str(puzzle_of(level, SOKOBAN, print).start) for level in levels] == [
        "#####/#PB.#/#####",
        "######/##PB.#/#....#/######",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SLC.replace("<Sok", '<!DOCTYPE a [<!ENTITY b "c">]>\n<Sok'), "line 2: a DTD"),
        (SLC.replace("</Title>", ""), "line 12: this is not XML"),
        (SLC[:-20], "this is not XML"),
        ("<html></html>", "holds no levels"),
    ],
    ids=range(4),
)
def test_faulty_xml_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_of_seeds_may_be_xsb(run, tmp_path):
    level, request = "  ####\n###  #\n#@$ .#\n######", ("--puzzle", "sokoban", "--json")
    given = run("build", tmp_path / "a.db", *request, "--seed", level)
    filed = run("build", tmp_path / "b.db", *request, "--seeds", "-", input=f"; 1\n{level}\n")
    assert json.loads(filed.stdout) == json.loads(given.stdout)


def test_levels_are_not_paired_off(run):
    assert "--starts" in error_of(run("judge", "--puzzle", "sokoban", input=f"{ONE}\n\n{ONE}"))


@pytest.mark.parametrize(
    "solution",
    [
        "3r2(uL)",
        "3ru\nLuL",
        "rr*ruLuL",
        "[rrruLuL]",
        "(rrruLuL)",
        "r[rr]uL*uL",
        "Solution (7 moves):\nrrruLuL",
        "Solution (pushes: 2, moves: 7): 3r2(uL)",
        "Solution/Moves 7/2\nrrruLuL",
    ],
)
def test_solutions_as_programs_write_them(solution):
    level = SOKOBAN.level(".-$--/.--$-/-@---")
    plain, found = (replay(each, level.start, level.start) for each in ("rrruLuL", solution))
    assert (found.path, found.played) == (plain.path, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("9999(9999r)", "longer than"),
        ("r3", "repeats nothing"),
        ("r 2 u", "right before its letter"),
        ("2(ru", "never closed"),
        ("Solution: r\nSolution: l", "cannot read"),
        ("moves.txt", "is a file's name"),
    ],
)
def test_what_is_no_solution_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        replay(text, SOKOBAN.start, SOKOBAN.goal)
