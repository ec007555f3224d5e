import json
import os
import sys
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from hopgraph import Puzzle, Rules, StateGraph, solve
from hopgraph.cli import cli
from hopgraph.model.directions import NAMED
from hopgraph.pictures import page, strips
from hopgraph.pictures.boards import Lattice, draw_board
from support import G, S, error_of


def test_a_distribution_has_its_bars_and_the_8_move_line(run, small_db, tmp_path):
    assert run("distances", small_db, "--plot", tmp_path / "d.svg").exit_code == 0
    picture = (tmp_path / "d.svg").read_text()
    assert picture.count("fill: #3b7dd8") == 4
    assert "100.0% of those held within 8 moves" in picture
    assert "stroke-dasharray" in picture


def test_a_variant_of_solitaire_has_the_8_move_line_as_its_text_does(run, whole_db, svg):
    assert "within 8 moves" in run("distances", whole_db, "--from", "id:0", "--plot", svg).stdout
    assert any(each.endswith("within 8 moves") for each in texts(svg))


def test_hubs_are_drawn_as_boards(run, small_db, tmp_path):
    for name in "h.svg", "h.PNG":
        assert run("hubs", small_db, "--top", 3, "--plot", tmp_path / name).exit_code == 0
    assert (tmp_path / "h.svg").read_text().count("fill: #3b7dd8") == 3 * 4
    assert (tmp_path / "h.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("flags", "missing", "status", "message"),
    [
        (["--plot", "d.png"], "matplotlib", 1, 'pip install ".[plot]"'),
        (["--scheduler", "tcp://127.0.0.1:1"], "distributed", 1, 'pip install ".[cluster]"'),
        (["--plot", "d.gif"], "", 2, "end it in .png, .svg or .pdf"),
        (["--plot", "nowhere/d.png"], "", 2, "there is no folder nowhere"),
    ],
)
def test_what_would_fail_later_fails_before_the_work(
    run, small_db, monkeypatch, flags, missing, status, message
):
    monkeypatch.setitem(sys.modules, missing, None)
    before = small_db.read_bytes()
    result = run("distances", small_db, "--all-pairs", *flags)
    assert message in error_of(result, status)
    assert (result.stdout, small_db.read_bytes()) == ("", before)


def texts(file):
    """What an SVG says. It must be well formed."""
    return [each.text for each in ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}text")]


def drawn(run, file, *words):
    result = run(*words, file)
    assert result.exit_code == 0, result.output
    return texts(file)


@pytest.fixture
def guarini_db(tmp_path):
    StateGraph.build(tmp_path / "g.db", puzzle=Puzzle.load("guarini"), radius="none").close()
    return tmp_path / "g.db"


@pytest.fixture
def svg(tmp_path):
    return tmp_path / "picture.svg"


def test_other_puzzles_have_marks_and_no_8_move_line(run, guarini_db, svg):
    assert not any(
        "within 8" in each for each in drawn(run, svg, "distances", guarini_db, "--plot")
    )
    words = drawn(run, svg, "hubs", guarini_db, "--top", 1, "--plot")
    assert (words.count("b"), words.count("w")) == (2, 2)


def test_a_path_is_a_strip_with_every_move(run, small_db, svg):
    for command in ["solve"], ["reach", small_db]:
        words = drawn(run, svg, *command, S, G, "--plot")
        titles = [each for each in words if each.startswith(("start", "move"))]
        assert titles == ["start", *(f"move {number}" for number in range(1, 8))]
        assert "A shortest path of 7 moves" in words
        assert words.count("8") == 2 * 8  # the last row and column of each board


def test_the_strip_of_all_paths_names_the_bottlenecks(run, svg):
    words = drawn(run, svg, "paths", "1 1", "1 3", "--board", "2x3", "--plot")
    assert words.count("bottleneck") == 1
    words = drawn(run, svg, "paths", "1 1", "2 2", "--board", "2x3", "--plot")
    assert {"The first of 2 shortest paths of 2 moves", "one of 2 states"} <= set(words)


def test_an_animation_has_a_frame_for_each_position(run, tmp_path):
    assert run("solve", S, G, "--plot", tmp_path / "p.gif").exit_code == 0
    with Image.open(tmp_path / "p.gif") as animation:
        assert animation.n_frames == 8


def test_a_path_that_is_not_proved_shortest_is_not_titled_so(run, svg):
    question = "solve", "1 1 1 2 2 1 2 2", "7 7 7 8 8 7 8 8", "--any", "--json", "--plot", svg
    found = json.loads(run(*question).stdout)
    assert not found["shortest"]
    title = f"A path of {found['moves']} moves, not proved shortest"
    assert any(each.endswith(title) for each in texts(svg))


def test_a_long_path_is_sampled_and_says_so(svg):
    rules = Rules("1x9", 1)
    strips.path(solve("1 1", "1 9", rules).path, rules.look(), svg, "A title", most_boards=3)
    words = texts(svg)
    assert [each for each in words if each.startswith("move")] == ["move 4", "move 8"]
    assert any(each.startswith("3 of its 9 positions") for each in words)


def test_without_a_path_an_old_picture_stays(run, svg):
    svg.write_text("old")
    result = run("solve", S, G, "--max-moves", 2, "--plot", svg)
    assert (result.exit_code, svg.read_text()) == (0, "old")
    assert "was not written" in result.stderr


@pytest.mark.parametrize("words", [["solve", "1 3"], ["paths", "1 3"], ["layers"]])
def test_a_closed_pipe_loses_no_picture(svg, words, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    command, *goal = words
    with suppress(BrokenPipeError), open(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(os, "dup2", lambda *_: None)  # the command would silence pytest's own output
        with pytest.raises(SystemExit) as ending:
            cli([command, "1 1", *goal, "--board", "1x3", "--plot", str(svg)])
    assert (ending.value.code, svg.exists()) == (141, True)


def test_six_directions_lead_to_equally_near_squares():
    lattice = Lattice.of(Rules("5x5", 2, 6).from_id(0).require_scene())
    around = [lattice.centre((3 + down, 3 + right)) for down, right in NAMED[6]]
    assert np.allclose(np.linalg.norm(around - lattice.centre((3, 3)), axis=1), 1)


@pytest.mark.parametrize("directions", [4, 6])
def test_a_block_is_drawn_whole_and_apart_from_its_like(directions):
    puzzle = Puzzle("AA./BB.", pieces="blocks", directions=directions)
    figure, lattice = page.blank(5, 5, "", ""), Lattice.of(puzzle.start.require_scene())
    draw_board(figure, puzzle.start.require_scene(), Puzzle.of(puzzle.rules).look(), 0, 0, unit=1)
    figure.canvas.draw()

    def is_blue(square):
        x, y = (lattice.centre(square) * page.DPI).astype(int)
        return np.asarray(figure.canvas.buffer_rgba())[y, x, :3].tolist() == [0x3B, 0x7D, 0xD8]

    assert [*map(is_blue, [(1.3, 1.4), (1.5, 1.5), (1, 3)])] == [True, False, False]


def test_a_title_stays_text(run, tmp_path, svg):
    (tmp_path / "p.toml").write_text(
        'title = "$\\\\x$ <b>\\u0001 \u534e"\nstart = "a."\ngoal = ".a"'
    )
    for command in "solve", "paths", "layers":
        words = drawn(run, svg, command, "--puzzle", tmp_path / "p.toml", "--plot")
        assert any(each.startswith("$\\x$ <b> \u534e: ") for each in words)


def test_layers_are_drawn_even_when_the_budget_ends_them(run, svg):
    assert "866 states within 3 moves" in drawn(run, svg, "layers", S, "--radius", 3, "--plot")
    assert svg.read_text().count("fill: #3b7dd8") == 4
    assert run("layers", S, "--max-states", 500, "--plot", svg).exit_code == 1
    assert any("incomplete" in each for each in texts(svg))


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ([S, G], "65,509 states visited one way, 3,868 from both ends"),
        ([S, S], "1 state visited one way, 1 from both ends"),
        (["1 1", "1 3", "--board", ".#."], "1 state visited one way, 2 from both ends"),
    ],
)
def test_an_explanation_is_drawn(run, svg, words, title):
    assert title in drawn(run, svg, "solve", *words, "--explain", "--plot")


def test_a_map_has_its_key_and_is_the_same_file_again(run, guarini_db, svg):
    words = drawn(run, svg, "map", guarini_db)
    assert "Guarini's knights: 280 states, 640 edges" in words
    key = "moves from the start", "a shortest path: 16 moves", "232 states", "8 hubs by degree"
    assert set(key) <= set(words)
    first, saved = svg.read_bytes(), guarini_db.read_bytes()
    facts = json.loads(run("map", guarini_db, svg, "--json").stdout)
    assert (svg.read_bytes(), guarini_db.read_bytes()) == (first, saved)
    assert (facts["view"], facts["moves"], facts["band"]) == ("layout", 16, 232)
    assert run("verify", guarini_db).exit_code == 0


def test_a_map_is_coloured_by_a_score_once_it_is_saved(run, guarini_db, svg):
    words = "map", guarini_db, "--by", "betweenness"
    assert "hopgraph hubs" in error_of(run(*words, svg))
    run("hubs", guarini_db, "--by", "betweenness", "--sample", 20)
    assert "estimated betweenness" in drawn(run, svg, *words)


def test_a_read_only_database_is_mapped_with_a_note(run, guarini_db, svg):
    guarini_db.chmod(0o444)
    assert "not saved" in run("map", guarini_db, svg).stderr
    assert "1 goal state" in texts(svg)


def test_the_distances_view_counts_both_halves(run, svg, tmp_path):
    run("build", tmp_path / "g.db", "--board", "3x3", "--seed", "1 1")
    words = drawn(run, svg, "map", tmp_path / "g.db", "--view", "distances")
    assert {"farthest state", "9 states", "within 2 moves of the farthest state:"} <= set(words)
    assert words.count("6 states") == 2


@pytest.mark.parametrize("view", ["layout", "distances"])
@pytest.mark.parametrize("radius", [0, 2])
def test_a_map_says_when_the_goal_is_not_held(run, svg, tmp_path, view, radius):
    run("build", tmp_path / "g.db", "--puzzle", "guarini", "--radius", radius)
    words = drawn(run, svg, "map", tmp_path / "g.db", "--view", view)
    assert any(each.endswith("scope: stored graph; no goal is held") for each in words)


def test_python_takes_the_words_that_the_command_does(guarini_db):
    with StateGraph.open(guarini_db) as graph:
        assert graph.map(start="goal", goal="start", view="distances").moves == 16
        assert graph.map(goal="goal", view="distances").goal == graph.puzzle.goal


def test_python_gets_the_arrays_without_a_picture(guarini_db, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with StateGraph.open(guarini_db) as graph:
        found = graph.map(goal="w??/???/???")
        assert graph.map(view="distances").places is None
    assert (found.file, found.places.shape, found.moves) == (
        None,
        (280, 2),
        found.to_goal[found.from_start == 0],
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["map", "DB", "m.gif"], "only a path can be a GIF"),
        (["map", "DB", "m.png", "--start", G], "is not held"),
        (["map", "DB", "m.png", "--goal", G], "is not held"),
        (["map", "DB", "m.png", "--view", "distances", "--by", "goal"], "the layout --view"),
        (["solve", S, G, "--plot", "p.jpg"], "end it in .png, .svg, .pdf or .gif"),
        (["solve", S, G, "--explain", "--plot", "p.gif"], "end it in .png, .svg or .pdf"),
        (["solve", "--pairs", "-", "--plot", "p.png"], "--plot takes one START and GOAL"),
        (["reach", "DB", "--pairs", "-", "--plot", "p.png"], "--plot takes one START and GOAL"),
    ],
)
def test_refusals(run, small_db, monkeypatch, words, message):
    monkeypatch.chdir(small_db.parent)
    assert message in error_of(run(*(small_db if word == "DB" else word for word in words)))
    assert [each.name for each in small_db.parent.iterdir()] == [small_db.name]
