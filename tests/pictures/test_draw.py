"""`hopgraph draw`, PDF files, colours, and maps that show their boards."""

from itertools import combinations

import pytest

from hopgraph import Puzzle, StateGraph
from hopgraph.pictures import diagram
from pictures.test_plot import texts
from support import G, S, error_of


def test_positions_are_drawn_side_by_side_in_the_terminal(run):
    assert run("draw", "1 1 2 2", "1 2 2 1", "--board", "2x3").output.splitlines() == [
        "",
        "  1        2",
        "  1 2 3    1 2 3",
        "1 o . .  1 . o .",
        "2 . o .  2 o . .",
    ]
    assert "3 w . w" in run("draw", "--puzzle", "guarini").output
    assert "2 . o . o . o" in run("draw", "....../.o.o.o").output


def test_positions_are_drawn_to_a_file(run, tmp_path):
    file = tmp_path / "ends.svg"
    result = run("draw", "start", "goal", file, "--puzzle", "guarini")
    assert result.output.split() == ["Wrote", f"{file}:", "2", "positions"]
    said = texts(file)
    assert (said.count("b"), said.count("w"), "start" in said, "goal" in said) == (4, 4, True, True)
    assert (file.read_text().count("fill: #fbfaf5"), "#3b7dd8" in file.read_text()) == (4, False)


def test_the_piece_that_the_goal_names_is_the_only_red_one(run, tmp_path):
    assert run("draw", tmp_path / "jam.svg", "--puzzle", "rush-hour").exit_code == 0
    picture = (tmp_path / "jam.svg").read_text()
    assert picture.count("fill: #d3302a") == 1
    assert "stroke-dasharray" in picture


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a position"),
        ([S, "board.jpg"], "end it in .png, .svg or .pdf"),
        ([S, "board.gif"], "only a path can be a GIF"),
        ([S, "9 9 1 1 1 2 1 3"], "9"),
        ([S] * 121 + ["many.png"], "at most 120 boards"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(run, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    assert message in error_of(run("draw", *words))
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_whatever_takes_svg_takes_pdf_and_gives_the_same_file_again(run, small_db, tmp_path):
    file = tmp_path / "picture.pdf"
    for command in (
        ("map", small_db, file, "--view", "distances"),
        ("distances", small_db, "--plot", file),
        ("solve", S, G, "--plot", file),
        ("draw", S, file),
    ):
        file.unlink(missing_ok=True)
        assert run(*command).exit_code == 0
        assert file.read_bytes().startswith(b"%PDF")
    assert b"CreationDate" not in file.read_bytes()


def test_a_small_map_shows_every_board_and_none_overlap(run, tmp_path, monkeypatch):
    drawn, draw = [], diagram.draw_bare_board

    def recorded(figure, scene, look, left, top, unit):
        drawn.append(("/".join(scene.rows()), left, top, unit))
        return draw(figure, scene, look, left, top, unit)

    monkeypatch.setattr(diagram, "draw_bare_board", recorded)
    puzzle = Puzzle("oo./.../...", "?.?/???/?oo")
    with StateGraph.build(tmp_path / "two.db", puzzle=puzzle, radius="none") as graph:
        graph.map(tmp_path / "map.svg")
    assert len({board for board, *_ in drawn}) == len(drawn) == 36
    for (_, x, y, unit), (_, other_x, other_y, _) in combinations(drawn, 2):
        assert max(abs(x - other_x), abs(y - other_y)) > 3 * unit > 0.4


def test_a_path_shows_what_was_pushed_and_where_the_goal_is(run, tmp_path):
    file = tmp_path / "path.svg"
    lines = run("solve", "PB..", "???B", "--puzzle", "sokoban", "--plot", file).output.splitlines()
    assert "1 P B . _   1 + P B!_   1 . + P B!" in lines
    assert "! after a piece that was pushed; _ on a goal square, or after the piece on it" in lines
    assert file.read_text().count("stroke-dasharray") == 3


def test_in_a_notebook_a_puzzle_shows_its_goal_squares_and_a_position_has_none():
    puzzle = Puzzle.load("sokoban")
    assert puzzle._repr_svg_().count("stroke-dasharray") == 2
    assert "stroke-dasharray" not in puzzle.start._repr_svg_() + Puzzle("oo..")._repr_svg_()


def test_a_path_shows_what_was_taken(run, tmp_path):
    file = tmp_path / "path.svg"
    ends = "oo.o", ".o.."
    lines = run("solve", *ends, "--puzzle", "peg-solitaire", "--plot", file).output.splitlines()
    assert "1 o o_. o  1 + ^ @ o  1 . @_^ +" in lines
    assert file.read_text().count("fill: #d3302a; stroke: #d3302a") >= 2
    assert Puzzle.load("peg-triangle").start._repr_svg_().count("<circle") == 14
